// Makes the ops of the tensor dialect.

#include "tools/hunt/OpMakers.h"

#include "llvm/ADT/StringExtras.h"

#include <fmt/format.h>

using llvm::StringRef;

namespace tosatv::hunt {

/// Some of them may be indices. `declared` says which, if it is given.
static std::string sizesOf(Draft &d, const Shape &numbers,
                           std::optional<Shape> declared = {}) {
  if (!declared)
    declared = d.oneIn(2) ? numbers : d.declare(numbers);
  std::vector<std::string> parts;
  for (auto [number, shown] : llvm::zip_equal(numbers, *declared))
    parts.push_back(d.size(number, shown == hidden));
  return "[" + llvm::join(parts, ", ") + "]";
}

static Made cast(Draft &d, StringRef, const Value &x) {
  Shape declared = x.shape;
  for (int64_t &size : declared)
    size = d.oneIn(2) ? size : hidden;
  Value result = Draft::tensor(x.element, x.shape, declared);
  return d.write(fmt::format("tensor.cast {} to {}", x.typed(), result.type),
                 result);
}

/// Offsets, sizes and strides within `shape`, often those of the last slice.
static Layout anySlice(Draft &d, const Shape &shape) {
  if (d.lastSlice && d.lastSlice->shape == shape && !d.oneIn(3))
    return *d.lastSlice;
  Layout slice{shape, {}, {}, {}};
  for (int64_t size : shape) {
    int64_t offset = slice.first.emplace_back(d.oneIn(2) ? d.pick(size) : 0),
            stride = slice.third.emplace_back(d.oneIn(5) ? 2 : 1),
            most = (size - offset + stride - 1) / stride;
    slice.second.push_back(d.oneIn(2) ? 1 + d.pick(most) : most);
  }
  return d.lastSlice.emplace(slice);
}

static std::string describe(Draft &d, const Layout &slice,
                            const Shape &declared) {
  std::string text = sizesOf(d, slice.first);
  text += sizesOf(d, slice.second, declared);
  return text + sizesOf(d, slice.third);
}

static Made extractSlice(Draft &d, StringRef, const Value &x) {
  Layout slice = anySlice(d, x.shape);
  Shape declared = d.declare(slice.second), shape, kept;
  bool dropsUnits = d.oneIn(3);
  for (auto [size, shown] : llvm::zip_equal(slice.second, declared))
    if (shown != 1 || !dropsUnits || d.oneIn(3)) {
      shape.push_back(size);
      kept.push_back(shown);
    }
  Value result = Draft::tensor(x.element, shape, kept);
  return d.write(fmt::format("tensor.extract_slice {}{} : {} to {}", x.name,
                             describe(d, slice, declared), x.type, result.type),
                 result);
}

/// A slice that `x` fills, in a larger tensor and perhaps of a higher rank.
static Layout sliceAround(Draft &d, const Value &x, Shape &declared) {
  declared = x.declared;
  if (d.lastSlice && d.lastSlice->second == x.shape && !d.oneIn(3))
    return *d.lastSlice;
  Layout slice{{}, {}, x.shape, {}};
  if (d.oneIn(3)) {
    int64_t place = d.pick(x.rank() + 1);
    slice.second.insert(slice.second.begin() + place, 1);
    declared.insert(declared.begin() + place, 1);
  }
  for (int64_t size : slice.second) {
    slice.first.push_back(d.pickFrom({0, 0, 1}));
    slice.third.push_back(d.oneIn(5) ? 2 : 1);
    slice.shape.push_back(slice.first.back() + (size - 1) * slice.third.back() +
                          1 + d.oneIn(3));
  }
  return d.lastSlice.emplace(slice);
}

static Made insertSlice(Draft &d, StringRef, const Value &x) {
  bool isSource = !d.oneIn(3);
  Shape declared;
  Layout slice = isSource ? sliceAround(d, x, declared) : anySlice(d, x.shape);
  Value source = isSource ? x : d.operand(x.element, slice.second),
        dest =
            isSource ? d.destination(x.element, slice.shape, !d.oneIn(4)) : x;
  return d.write(
      fmt::format("tensor.insert_slice {} into {}{} : {} into {}", source.name,
                  dest.name,
                  describe(d, slice, isSource ? declared : source.declared),
                  source.type, dest.type),
      dest);
}

/// As in "[[0, 1], [2]]", for groups of these lengths.
static std::string reassociation(const Shape &lengths) {
  std::vector<std::string> groups;
  int64_t next = 0;
  for (int64_t length : lengths) {
    groups.push_back(
        "[" + listOf(llvm::to_vector(llvm::seq(next, next + length))) + "]");
    next += length;
  }
  return "[" + llvm::join(groups, ", ") + "]";
}

static Made expandShape(Draft &d, StringRef, const Value &x) {
  Shape shape, declared, lengths;
  for (auto [size, shown] : llvm::zip_equal(x.shape, x.declared)) {
    int64_t factor = d.pickFrom({1, 2, 2, 3});
    Shape group = d.oneIn(3)      ? Shape{size}
                  : size % factor ? Shape{1, size}
                                  : Shape{factor, size / factor};
    d.shuffle(group);
    Shape own = shown == hidden ? d.declare(group) : group;
    if (shown == hidden)
      own[d.pick(std::ssize(own))] = hidden;
    lengths.push_back(std::ssize(group));
    shape.append(group);
    declared.append(own);
  }
  if (std::ssize(shape) == x.rank())
    return {};
  Value result = Draft::tensor(x.element, shape, declared);
  return d.write(
      fmt::format("tensor.expand_shape {} {} output_shape {} : {} into {}",
                  x.name, reassociation(lengths), sizesOf(d, shape, declared),
                  x.type, result.type),
      result);
}

static Made collapseShape(Draft &d, StringRef, const Value &x) {
  Shape shape, declared, lengths;
  for (auto [size, shown] : llvm::zip_equal(x.shape, x.declared))
    if (shape.empty() || d.oneIn(2)) {
      shape.push_back(size);
      declared.push_back(shown);
      lengths.push_back(1);
    } else {
      shape.back() *= size;
      declared.back() =
          shown == hidden || declared.back() == hidden ? hidden : shape.back();
      ++lengths.back();
    }
  if (std::ssize(shape) == x.rank())
    return {};
  Value result = Draft::tensor(x.element, shape, declared);
  return d.write(fmt::format("tensor.collapse_shape {} {} : {} into {}", x.name,
                             reassociation(lengths), x.type, result.type),
                 result);
}

/// The head of a region that takes an index.
static std::string indexedBlock(int64_t rank) {
  auto names = llvm::map_range(
      llvm::seq(rank), [](int64_t i) { return fmt::format("%i{}: index", i); });
  return "^bb0(" + llvm::join(names, ", ") + "):";
}

static Made pad(Draft &d, StringRef, const Value &x) {
  Shape low, high, shape = x.shape, declared = x.declared;
  for (int64_t &size : shape) {
    size += low.emplace_back(d.pickFrom({0, 0, 1, 2}));
    size += high.emplace_back(d.pickFrom({0, 0, 1, 2}));
  }
  Shape lowShown = d.oneIn(2) ? low : d.declare(low),
        highShown = d.oneIn(2) ? high : d.declare(high);
  for (auto [shown, size, a, b] :
       llvm::zip_equal(declared, shape, lowShown, highShown))
    shown = shown == hidden || a == hidden || b == hidden ? hidden : size;
  d.lastSlice = {shape, low, x.shape, Shape(x.rank(), 1)};
  Value result = Draft::tensor(x.element, shape, declared),
        value = d.scalar(x.element);
  std::string amounts = d.oneIn(8) ? "nofold low" : "low";
  amounts += sizesOf(d, low, lowShown);
  amounts += " high" + sizesOf(d, high, highShown);
  return d.write(
      fmt::format("tensor.pad {} {} {{ {} tensor.yield {} }} : {} to {}",
                  x.name, amounts, indexedBlock(x.rank()), value.typed(),
                  x.type, result.type),
      result);
}

static Made concat(Draft &d, StringRef, const Value &x) {
  if (x.rank() == 0)
    return {};
  int64_t axis = d.pick(x.rank());
  Shape shape = x.shape, other = x.shape;
  shape[axis] += other[axis] = 1 + d.pick(2);
  Value first = x, second = d.destination(x.element, other, /*isRead=*/true);
  if (d.oneIn(2))
    std::swap(first, second);
  Value result = Draft::tensor(x.element, shape, d.declare(shape));
  return d.write(fmt::format("tensor.concat dim({}) {}, {} : ({}, {}) -> {}",
                             axis, first.name, second.name, first.type,
                             second.type, result.type),
                 result);
}

static std::string anyIndex(Draft &d, const Value &x) {
  Shape position;
  for (int64_t size : x.shape)
    position.push_back(d.pick(size));
  return sizesOf(d, position, Shape(x.rank(), hidden));
}

static Made insert(Draft &d, StringRef, const Value &x) {
  Value element = d.scalar(x.element);
  return d.write(fmt::format("tensor.insert {} into {}{} : {}", element.name,
                             x.name, anyIndex(d, x), x.type),
                 x);
}

/// An element or a size of `x`, as a tensor again.
static Made inspect(Draft &d, StringRef op, const Value &x) {
  if (op == "dim" && x.rank() == 0)
    return {};
  Scalar element = op == "dim" ? index : x.element;
  Value scalar =
      d.write(op == "dim" ? fmt::format("tensor.dim {}, {} : {}", x.name,
                                        d.size(d.pick(x.rank()), true), x.type)
                          : fmt::format("tensor.extract {}{} : {}", x.name,
                                        anyIndex(d, x), x.type),
              {.name = "",
               .type = element.name.str(),
               .element = element,
               .isTensor = false});
  Value result = Draft::tensor(element, {2}, {2});
  if (d.oneIn(2))
    return d.write(
        fmt::format("tensor.splat {} : {}", scalar.name, result.type), result);
  return d.write(fmt::format("tensor.from_elements {}, {} : {}", scalar.name,
                             d.scalar(element).name, result.type),
                 result);
}

/// `x`, backward.
static Made generate(Draft &d, StringRef, const Value &x) {
  if (x.rank() == 0)
    return {};
  std::string position = "%back", last = d.size(x.shape[0] - 1, true);
  for (int64_t i = 1; i < x.rank(); ++i)
    position += fmt::format(", %i{}", i);
  Value result = Draft::tensor(x.element, x.shape, x.shape);
  return d.write(
      fmt::format("tensor.generate {{ {} %back = arith.subi {}, %i0 : index "
                  "%element = tensor.extract {}[{}] : {} tensor.yield %element "
                  ": {} }} : {}",
                  indexedBlock(x.rank()), last, x.name, position, x.type,
                  x.element.name.data(), result.type),
      result);
}

static Made reshape(Draft &d, StringRef, const Value &x) {
  if (x.rank() == 0)
    return {};
  Shape shape = d.oneIn(3) ? Shape{llvm::product_of(x.shape)} : x.shape;
  d.shuffle(shape);
  Value sizes =
            d.constant(index, {std::ssize(shape)}, "[" + listOf(shape) + "]"),
        result = Draft::tensor(x.element, shape, d.declare(shape));
  return d.write(fmt::format("tensor.reshape {}({}) : ({}, {}) -> {}", x.name,
                             sizes.name, x.type, sizes.type, result.type),
                 result);
}

llvm::ArrayRef<OpMaker> tensorMakers() {
  constexpr llvm::StringLiteral readers =
      "tensor.extract tensor.extract_slice tensor.dim";
  static constexpr OpMaker makers[] = {
      {"tensor.cast", signless, cast,
       "tensor.extract_slice tensor.insert_slice tensor.pad "
       "tensor.collapse_shape tensor.expand_shape tensor.concat linalg.generic "
       "linalg.pack linalg.unpack"},
      {"tensor.collapse_shape", signless, collapseShape,
       "tensor.expand_shape tensor.extract_slice tensor.extract tensor.dim "
       "tensor.pad linalg.generic linalg.pack"},
      {"tensor.concat", signless, concat, readers},
      {"tensor.dim", signless, inspect},
      {"tensor.expand_shape", signless, expandShape,
       "tensor.collapse_shape tensor.extract_slice tensor.dim tensor.pad "
       "linalg.generic linalg.unpack"},
      {"tensor.extract", signless, inspect},
      {"tensor.extract_slice", signless, extractSlice,
       "tensor.insert_slice tensor.pad tensor.cast tensor.expand_shape "
       "tensor.dim linalg.generic"},
      {"tensor.generate", signless, generate, readers},
      {"tensor.insert", signless, insert, readers},
      {"tensor.insert_slice", signless, insertSlice, readers},
      {"tensor.pad", signless, pad,
       "tensor.extract_slice tensor.insert_slice tensor.cast "
       "tensor.expand_shape tensor.collapse_shape linalg.pack"},
      {"tensor.reshape", signless, reshape, readers}};
  return makers;
}

} // namespace tosatv::hunt
