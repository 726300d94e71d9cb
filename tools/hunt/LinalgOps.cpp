// Makes the named ops of the Linalg dialect.

#include "tools/hunt/OpMakers.h"

#include "llvm/ADT/StringExtras.h"

#include <fmt/format.h>

using llvm::StringRef;

namespace tosatv::hunt {

Shape anyPermutation(Draft &d, int64_t size) {
  Shape order = llvm::to_vector(llvm::seq(size));
  d.shuffle(order);
  return order;
}

static std::string operandsOf(llvm::ArrayRef<Value> inputs, const Value &out) {
  return fmt::format(
      "ins({} : {}) outs({})",
      llvm::join(llvm::map_range(inputs, [](const Value &x) { return x.name; }),
                 ", "),
      llvm::join(llvm::map_range(inputs, [](const Value &x) { return x.type; }),
                 ", "),
      out.typed());
}

static Value named(Draft &d, const llvm::Twine &op,
                   llvm::ArrayRef<Value> inputs, const Value &out) {
  return d.write(fmt::format("linalg.{} {} -> {}", op.str(),
                             operandsOf(inputs, out), out.type),
                 out);
}

/// For an op that casts its operands.
static Scalar resultFor(Draft &d, Scalar element) {
  return element == index || d.oneIn(2) ? element
         : element.isFloat()            ? f32
                                        : d.pickFrom({i32, i32, f32});
}

static std::string anyCast(Draft &d) {
  return d.oneIn(3) ? " {cast = #linalg.type_fn<cast_unsigned>}" : "";
}

static Made fill(Draft &d, StringRef op, const Value &x) {
  return named(d, op, d.scalar(x.element), x);
}

static Made copy(Draft &d, StringRef op, const Value &x) {
  Value out = d.destination(resultFor(d, x.element), x.shape, false);
  return named(d, op + anyCast(d), x, out);
}

static Made elementwise(Draft &d, StringRef op, const Value &x) {
  std::vector inputs{x};
  if (op != "abs" && op != "negf")
    inputs.insert(inputs.begin() + d.pick(2), d.operand(x.element, x.shape));
  Value out = d.destination(x.element, x.shape, false);
  if (op != "elementwise")
    return named(d, op, inputs, out);
  return named(d,
               fmt::format("elementwise kind = #linalg.elementwise_kind<{}>",
                           d.pickFrom({"add", "sub", "mul", "max_signed"})),
               inputs, out);
}

static Made map(Draft &d, StringRef, const Value &x) {
  Value other = d.operandLike(x), out = d.empty(x.element, x.shape, x.declared);
  return d.write(fmt::format("linalg.map {{ {} }} {}",
                             anyCombiner(d, x.element, true),
                             operandsOf({x, other}, out)),
                 out);
}

static Made transpose(Draft &d, StringRef, const Value &x) {
  if (x.rank() == 0)
    return {};
  Shape order = anyPermutation(d, x.rank()), shape, declared;
  for (int64_t from : order) {
    shape.push_back(x.shape[from]);
    declared.push_back(x.declared[from]);
  }
  Value out = d.empty(x.element, shape, declared);
  return d.write(fmt::format("linalg.transpose {} permutation = [{}]",
                             operandsOf(x, out), listOf(order)),
                 out);
}

static Made broadcast(Draft &d, StringRef, const Value &x) {
  Shape shape = x.shape, declared = x.declared, added;
  for (int64_t place = d.pick(x.rank() + 1); place <= std::ssize(shape);
       place += 1 + d.pick(6)) {
    shape.insert(shape.begin() + place, 1 + d.pick(3));
    declared.insert(declared.begin() + place, d.declare({shape[place]})[0]);
    added.push_back(place);
  }
  Value out = d.empty(x.element, shape, declared);
  return d.write(fmt::format("linalg.broadcast {} dimensions = [{}]",
                             operandsOf(x, out), listOf(added)),
                 out);
}

static Made reduce(Draft &d, StringRef, const Value &x) {
  Shape shape, declared, reduced;
  for (int64_t i = 0; i < x.rank(); ++i)
    if (d.oneIn(2)) {
      reduced.push_back(i);
    } else {
      shape.push_back(x.shape[i]);
      declared.push_back(x.declared[i]);
    }
  Value out = d.operandLike(Draft::tensor(x.element, shape, declared));
  return d.write(fmt::format("linalg.reduce {{ {} }} {} dimensions = [{}]",
                             anyCombiner(d, x.element, false),
                             operandsOf(x, out), listOf(reduced)),
                 out);
}

static Made matmul(Draft &d, StringRef op, const Value &x) {
  if (x.rank() != (op == "batch_matmul" ? 3 : 2))
    return {};
  Shape shape = x.shape, other = x.shape;
  other[x.rank() - 2] = x.shape.back();
  other.back() = shape.back() = 1 + d.pick(3);
  std::string name = op.str();
  if (op == "matvec") {
    shape.pop_back();
    other.pop_back();
  } else if (op == "matmul" && d.oneIn(3)) {
    std::swap(other[0], other[1]);
    name += " indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, "
            "n, k) -> (n, k)>, "
            "affine_map<(m, n, k) -> (m, n)>]";
  }
  std::vector inputs{x, d.operand(x.element, other)};
  Value out = d.destination(resultFor(d, x.element), shape, true);
  return named(d, name + (op == "matvec" ? "" : anyCast(d)), inputs, out);
}

/// The ops over the two middle dimensions of four.
static Made window(Draft &d, StringRef op, const Value &x) {
  if (x.rank() != 4)
    return {};
  Shape shape = x.shape, kernel, strides, dilations;
  for (int64_t i : {1, 2}) {
    int64_t length = kernel.emplace_back(1 + d.pick(2)),
            dilation = dilations.emplace_back(1 + d.oneIn(4)),
            span = (length - 1) * dilation + 1;
    if (span > shape[i])
      return {};
    shape[i] = (shape[i] - span) / strides.emplace_back(1 + d.oneIn(3)) + 1;
  }
  if (!op.starts_with("pooling"))
    kernel.push_back(x.shape[3]);
  if (op.starts_with("conv"))
    kernel.push_back(shape[3] = 1 + d.pick(2));
  if (op.ends_with("hwcm"))
    kernel.push_back(shape.emplace_back(1 + d.oneIn(3)));
  std::vector inputs{x, d.operand(x.element, kernel)};
  Value out = d.destination(resultFor(d, x.element), shape, true);
  return named(d,
               fmt::format("{} {{strides = dense<[{}]> : tensor<2xi64>, "
                           "dilations = dense<[{}]> : tensor<2xi64>}}",
                           op.str(), listOf(strides), listOf(dilations)),
               inputs, out);
}

/// The tiled dimensions, the tiles and the order of the outer dimensions, often
/// those of the last pack or unpack.
static Layout anyPacking(Draft &d, int64_t rank, int64_t numTiles) {
  if (d.lastPack && std::ssize(d.lastPack->third) == rank && !d.oneIn(4))
    return *d.lastPack;
  Layout packing{{},
                 anyPermutation(d, rank),
                 {},
                 d.oneIn(3) ? anyPermutation(d, rank)
                            : llvm::to_vector(llvm::seq(rank))};
  packing.first.resize(numTiles);
  for (int64_t i = 0; i < numTiles; ++i)
    packing.second.push_back(1 + d.pick(3));
  return packing;
}

static std::string describe(Draft &d, const Layout &packing) {
  d.lastPack = packing;
  return fmt::format("{}inner_dims_pos = [{}] inner_tiles = [{}]",
                     llvm::is_sorted(packing.third) && d.oneIn(2)
                         ? ""
                         : "outer_dims_perm = [" + listOf(packing.third) + "] ",
                     listOf(packing.first), listOf(packing.second));
}

static Made pack(Draft &d, StringRef, const Value &x) {
  if (x.rank() == 0)
    return {};
  Layout packing = anyPacking(d, x.rank(), 1 + d.pick(x.rank()));
  Shape outer = x.shape, shape, declared;
  bool pads = d.oneIn(4);
  for (auto [dimension, tile] :
       llvm::zip_equal(packing.first, packing.second)) {
    pads |= outer[dimension] % tile != 0;
    outer[dimension] = (outer[dimension] + tile - 1) / tile;
  }
  for (int64_t from : packing.third) {
    shape.push_back(outer[from]);
    declared.push_back(x.declared[from] == hidden ? hidden : outer[from]);
  }
  shape.append(packing.second);
  declared.append(packing.second);
  std::string padding =
      pads ? " padding_value(" + d.scalar(x.element).typed() + ")" : "";
  Value out = d.empty(x.element, shape, declared);
  return d.write(fmt::format("linalg.pack {}{} {} into {} : {} -> {}", x.name,
                             padding, describe(d, packing), out.name, x.type,
                             out.type),
                 out);
}

static Made unpack(Draft &d, StringRef, const Value &x) {
  if (x.rank() < 2)
    return {};
  int64_t numTiles = d.lastPack ? std::ssize(d.lastPack->first)
                                : 1 + d.pick(x.rank() / 2),
          rank = x.rank() - numTiles;
  if (rank < numTiles)
    return {};
  Layout packing = anyPacking(d, rank, numTiles);
  packing.second.assign(x.declared.begin() + rank, x.declared.end());
  if (llvm::is_contained(packing.second, hidden))
    return {};
  Shape shape(rank), declared(rank);
  for (auto [i, to] : llvm::enumerate(packing.third)) {
    shape[to] = x.shape[i];
    declared[to] = x.declared[i];
  }
  for (auto [dimension, tile] :
       llvm::zip_equal(packing.first, packing.second)) {
    shape[dimension] =
        shape[dimension] * tile - (d.oneIn(2) ? d.pick(tile) : 0);
    declared[dimension] =
        declared[dimension] == hidden ? hidden : shape[dimension];
  }
  Value out = d.empty(x.element, shape, declared);
  return d.write(fmt::format("linalg.unpack {} {} into {} : {} -> {}", x.name,
                             describe(d, packing), out.name, x.type, out.type),
                 out);
}

llvm::ArrayRef<OpMaker> linalgMakers() {
  constexpr llvm::StringLiteral consumers =
      "linalg.generic linalg.add linalg.transpose linalg.pack "
      "tensor.extract_slice tensor.expand_shape "
      "tensor.collapse_shape tensor.pad tensor.cast tensor.dim";
  static constexpr OpMaker makers[] = {
      {"linalg.abs", floats, elementwise},
      {"linalg.add", numbers, elementwise},
      {"linalg.batch_matmul", numbers, matmul, consumers},
      {"linalg.broadcast", signless, broadcast,
       "linalg.transpose linalg.elementwise linalg.reduce"},
      {"linalg.conv_2d_nhwc_hwcf", numbers, window},
      {"linalg.copy", numbers, copy, consumers},
      {"linalg.depthwise_conv_2d_nhwc_hwc", numbers, window},
      {"linalg.depthwise_conv_2d_nhwc_hwcm", numbers, window},
      {"linalg.div", numbers, elementwise},
      {"linalg.elementwise", numbers, elementwise},
      {"linalg.fill", signless, fill, consumers},
      {"linalg.generic", signless, linalgGeneric, consumers},
      {"linalg.map", numbers, map, consumers},
      {"linalg.matmul", numbers, matmul, consumers},
      {"linalg.matvec", numbers, matmul},
      {"linalg.max", numbers, elementwise},
      {"linalg.mul", numbers, elementwise},
      {"linalg.negf", floats, elementwise},
      {"linalg.pack", signless, pack,
       "linalg.unpack linalg.transpose linalg.generic tensor.cast"},
      {"linalg.pooling_nhwc_max", numbers, window},
      {"linalg.pooling_nhwc_sum", numbers, window},
      {"linalg.reduce", numbers, reduce, consumers},
      {"linalg.sub", numbers, elementwise},
      {"linalg.transpose", signless, transpose,
       "linalg.elementwise linalg.broadcast linalg.pack linalg.unpack"},
      {"linalg.unpack", signless, unpack,
       "linalg.pack linalg.transpose linalg.generic tensor.extract_slice"}};
  return makers;
}

} // namespace tosatv::hunt
