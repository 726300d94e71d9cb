// Makes a `linalg.generic`: first its loops and maps, and then its payload.

#include "tools/hunt/OpMakers.h"

#include "llvm/ADT/StringExtras.h"

#include <fmt/format.h>

using llvm::StringRef;

namespace tosatv::hunt {
namespace {

/// For each dimension of an operand, the loops whose sum indexes it.
using Map = std::vector<Shape>;

/// The first map is that of `x`, and the last that of the output.
struct Nest {
  int64_t addLoop(int64_t size, bool isReduction) {
    sizes.push_back(size);
    reduces.push_back(isReduction);
    return std::ssize(sizes) - 1;
  }
  Shape shapeOf(const Map &map) const;
  std::string describe() const;

  Shape sizes;
  std::vector<bool> reduces;
  std::vector<Map> maps;
};

} // namespace

Shape Nest::shapeOf(const Map &map) const {
  Shape shape;
  for (const Shape &loops : map) {
    shape.push_back(1);
    for (int64_t loop : loops)
      shape.back() += sizes[loop] - 1;
  }
  return shape;
}

std::string Nest::describe() const {
  auto namesOf = [](const auto &loops, StringRef separator) {
    return llvm::join(
        llvm::map_range(loops,
                        [](int64_t loop) { return fmt::format("d{}", loop); }),
        separator);
  };
  std::vector<std::string> texts, kinds;
  for (const Map &map : maps) {
    auto results = llvm::map_range(map, [&](const Shape &loops) {
      return loops.empty() ? "0" : namesOf(loops, " + ");
    });
    texts.push_back(fmt::format("affine_map<({}) -> ({})>",
                                namesOf(llvm::seq(std::ssize(sizes)), ", "),
                                llvm::join(results, ", ")));
  }
  for (bool isReduction : reduces)
    kinds.emplace_back(isReduction ? "\"reduction\"" : "\"parallel\"");
  return fmt::format("{{indexing_maps = [{}], iterator_types = [{}]}}",
                     llvm::join(texts, ", "), llvm::join(kinds, ", "));
}

/// A product of matrices or vectors, perhaps in batches.
static Nest contraction(Draft &d, const Value &x) {
  Nest nest;
  nest.maps.resize(3);
  auto &left = nest.maps[0], &right = nest.maps[1], &out = nest.maps[2];
  for (auto [i, size] : llvm::enumerate(llvm::drop_end(x.shape))) {
    Shape loop{nest.addLoop(size, false)};
    left.push_back(loop);
    out.push_back(loop);
    if (static_cast<int64_t>(i) + 2 < x.rank())
      right.push_back(loop);
  }
  std::optional<Shape> column;
  if (!d.oneIn(6))
    out.push_back(column.emplace(Shape{
        nest.addLoop(d.oneIn(2) ? x.shape.back() : 1 + d.pick(3), false)}));
  left.push_back(right.emplace_back(Shape{nest.addLoop(x.shape.back(), true)}));
  if (column)
    right.push_back(*column);
  for (Map *map : {&right, &out})
    if (d.oneIn(4))
      d.shuffle(*map);
  return nest;
}

/// Elementwise work, with broadcasts, reductions and sliding windows.
static Nest anyNest(Draft &d, const Value &x) {
  Nest nest;
  bool reduces = d.oneIn(3), slides = d.oneIn(5);
  Map own(x.rank()), kernel, all, out;
  for (int64_t i : d.oneIn(3) ? anyPermutation(d, x.rank())
                              : llvm::to_vector(llvm::seq(x.rank()))) {
    int64_t size = x.shape[i],
            window = slides && d.oneIn(2) ? 1 + d.pick(size) : 0;
    if (window)
      own[i] = {nest.addLoop(size - window + 1, false),
                kernel.emplace_back(Shape{nest.addLoop(window, true)})[0]};
    else if (size > 1 || !d.oneIn(6))
      own[i] = {nest.addLoop(size, reduces && d.oneIn(2))};
  }
  if (d.oneIn(4))
    nest.addLoop(1 + d.pick(3), false);
  for (auto [loop, isReduction] : llvm::enumerate(nest.reduces)) {
    all.push_back({static_cast<int64_t>(loop)});
    bool isIdle = nest.sizes[loop] == 1 &&
                  llvm::is_contained(own, all.back()) && d.oneIn(4);
    if (!isReduction && !isIdle)
      out.push_back(all.back());
  }
  if (!out.empty() && d.oneIn(8))
    out.push_back(d.anyOf(out));
  if (d.oneIn(4))
    d.shuffle(out);

  nest.maps.push_back(own);
  if (!kernel.empty())
    nest.maps.push_back(kernel);
  for (int64_t count = kernel.empty() ? d.pickFrom({0, 0, 1, 1, 2}) : 0;
       count > 0; --count) {
    Map &map = nest.maps.emplace_back(d.oneIn(2) ? own : all);
    if (!map.empty() && d.oneIn(4))
      map.erase(map.begin() + d.pick(std::ssize(map)));
    if (d.oneIn(4))
      d.shuffle(map);
  }
  nest.maps.push_back(out);
  return nest;
}

namespace {

/// The ops of a region. Each method gives the name of a scalar.
class Payload {
public:
  Payload(Draft &d, Scalar element) : d(d), element(element) {}

  std::string add(const std::string &op) {
    std::string name = fmt::format("%p{}", count++);
    text += fmt::format("    {} = {}\n", name, op);
    return name;
  }
  std::string convert(const std::string &value, Scalar from) {
    if (from == index && element.isFloat())
      return convert(add("arith.index_cast " + value + " : index to i32"), i32);
    if (element == index && from.isFloat())
      return convert(add(fmt::format("arith.fptosi {} : {} to i32", value,
                                     from.name.data())),
                     i32);
    std::string op = anyConversion(d, from, element);
    return op.empty() ? value
                      : add(fmt::format("{} {} : {} to {}", op, value,
                                        from.name.data(), element.name.data()));
  }
  std::string sometimesUnary(const std::string &value, int64_t odds) {
    if (!d.oneIn(odds))
      return value;
    const char *op =
        element.isFloat()
            ? d.pickFrom({"math.absf", "math.absf", "arith.negf", "math.exp"})
            : "math.absi";
    return add(fmt::format("{} {} : {}", op, value, element.name.data()));
  }
  std::string combine(const std::string &op, std::string a, std::string b) {
    if (d.oneIn(3))
      std::swap(a, b);
    return add(fmt::format("{} {}, {} : {}", op, a, b, element.name.data()));
  }

  std::string text;

private:
  Draft &d;
  Scalar element;
  unsigned count = 0;
};

} // namespace

Made linalgGeneric(Draft &d, StringRef, const Value &x) {
  bool contracts = x.rank() > 0 && x.rank() < 4 && d.oneIn(3);
  Nest nest = contracts ? contraction(d, x) : anyNest(d, x);
  Scalar element = x.element.bits < 32 && !d.oneIn(3)
                       ? (x.element.isFloat() ? f32 : i32)
                   : d.oneIn(10) ? d.anyScalar()
                                 : x.element;
  bool reduces = llvm::is_contained(nest.reduces, true),
       accumulates = d.oneIn(5) != reduces;
  std::vector<Value> inputs{x};
  for (const Map &map : llvm::ArrayRef(nest.maps).drop_front().drop_back())
    inputs.push_back(map.empty() && d.oneIn(2)
                         ? d.scalar(x.element)
                         : d.operand(x.element, nest.shapeOf(map)));
  Value out =
      d.destination(element, nest.shapeOf(nest.maps.back()), accumulates);

  Payload payload(d, element);
  std::string names, types, arguments, value,
      suffix = element.isFloat() ? "f" : "i";
  auto anyOp = [&](const char *usual, bool isAny) {
    return contracts && !d.oneIn(6) ? usual + suffix
                                    : anyCombiner(d, element, isAny);
  };
  for (auto [i, input] : llvm::enumerate(inputs)) {
    names += (i ? ", " : "") + input.name;
    types += (i ? ", " : "") + input.type;
    arguments += fmt::format("%in{}: {}, ", i, x.element.name.data());
    if (i > 0 && d.oneIn(10))
      continue;
    std::string next = payload.sometimesUnary(
        payload.convert(fmt::format("%in{}", i), x.element),
        inputs.size() > 1 ? 8 : 2);
    value =
        i == 0 ? next : payload.combine(anyOp("arith.mul", true), value, next);
  }
  if (!nest.sizes.empty() && d.oneIn(8)) {
    std::string position = payload.convert(
        payload.add(fmt::format("linalg.index {} : index",
                                d.pick(std::ssize(nest.sizes)))),
        index);
    value = payload.combine("arith.add" + suffix, value, position);
  }
  if (accumulates)
    value = payload.combine(anyOp("arith.add", !reduces), "%out", value);
  return d.write(fmt::format("linalg.generic {0} ins({1} : {2}) outs({3}) {{\n "
                             " ^bb0({4}%out: {5}):\n{6}"
                             "    linalg.yield {7} : {5}\n  }} -> {8}",
                             nest.describe(), names, types, out.typed(),
                             arguments, element.name.data(), payload.text,
                             value, out.type),
                 out);
}

} // namespace tosatv::hunt
