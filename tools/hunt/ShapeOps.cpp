// Makes arithmetic on shapes: TOSA's, and that of affine maps on indices.

#include "tools/hunt/OpMakers.h"

#include "llvm/ADT/StringSwitch.h"

#include <fmt/format.h>

using llvm::StringRef;

namespace tosatv::hunt {

/// Operands of which `op` makes `size`.
static std::pair<int64_t, int64_t> operandsFor(Draft &d, StringRef op,
                                               int64_t size) {
  int64_t other = 1 + d.pick(3), rest = d.pick(other);
  return llvm::StringSwitch<std::pair<int64_t, int64_t>>(op)
      .Case("add_shape", {size - other, other})
      .Case("sub_shape", {size + other, other})
      .Case("mul_shape", size % other ? std::pair<int64_t, int64_t>(1, size)
                                      : std::pair(other, size / other))
      .Case("div_floor_shape", {size * other + rest, other})
      .Case("div_ceil_shape", {size * other - rest, other})
      .Case("mod_shape", {size + rest * (size + other), size + other})
      .Case("max_shape", {size - rest, size})
      .Default({size, size + rest});
}

static Value writeShape(Draft &d, const std::string &text, int64_t rank) {
  Value result{.name = "",
               .type = fmt::format("!tosa.shape<{}>", rank),
               .isTensor = false};
  return d.write(text + " -> " + result.type, result);
}

/// A reshape of `x` by a shape that `op` computes.
static Made reshapeBy(Draft &d, StringRef op, const Value &x) {
  if (x.rank() == 0)
    return {};
  Shape shape = x.shape, first, second;
  d.shuffle(shape);
  Value sizes;
  if (op == "dim") {
    shape = x.shape;
    std::string names, types;
    for (int64_t axis = 0; axis < x.rank(); ++axis) {
      Value size =
          writeShape(d,
                     fmt::format("tosa.dim {} {{axis = {} : i32}} : ({})",
                                 x.name, axis, x.type),
                     1);
      names += (axis ? ", " : "") + size.name;
      types += (axis ? ", " : "") + size.type;
    }
    sizes = writeShape(
        d, fmt::format("tosa.concat_shape {} : ({})", names, types), x.rank());
  } else {
    for (int64_t size : shape)
      std::tie(first.emplace_back(), second.emplace_back()) =
          operandsFor(d, op, size);
    Value a = d.shapeConstant(first), b = d.shapeConstant(second);
    sizes = writeShape(d,
                       fmt::format("tosa.{} {}, {} : ({}, {})", op.str(),
                                   a.name, b.name, a.type, b.type),
                       x.rank());
  }
  return d.emit("reshape", {x, sizes}, "", x.element, shape);
}

llvm::ArrayRef<OpMaker> shapeMakers() {
  static constexpr OpMaker makers[] = {{"tosa.add_shape", any, reshapeBy},
                                       {"tosa.dim", any, reshapeBy},
                                       {"tosa.div_ceil_shape", any, reshapeBy},
                                       {"tosa.div_floor_shape", any, reshapeBy},
                                       {"tosa.max_shape", any, reshapeBy},
                                       {"tosa.min_shape", any, reshapeBy},
                                       {"tosa.mod_shape", any, reshapeBy},
                                       {"tosa.mul_shape", any, reshapeBy},
                                       {"tosa.sub_shape", any, reshapeBy}};
  return makers;
}

static std::string anyExpression(Draft &d, int depth) {
  if (depth == 0)
    return d.pickFrom({"s0", "s0", "s1"});
  std::string inner = anyExpression(d, depth - 1);
  if (d.oneIn(4))
    return fmt::format("({} {})", inner + d.pickFrom({" +", " -"}),
                       anyExpression(d, d.oneIn(2) ? 0 : depth - 1));
  const char *op =
      d.pickFrom({"+", "-", "*", "*", "floordiv", "ceildiv", "mod"});
  return fmt::format("({} {} {})", inner, op, d.pickFrom({1, 2, 3, 4, 4, 8}));
}

static Made affine(Draft &d, StringRef op, const Value &x) {
  if (x.element != index)
    return {};
  std::string results = anyExpression(d, 1 + static_cast<int>(d.pick(3)));
  if (op != "apply")
    results +=
        ", " + (d.oneIn(2) ? std::to_string(d.pick(9)) : anyExpression(d, 1));
  Value other = d.operandLike(x);
  return d.write(
      fmt::format("affine.{} affine_map<()[s0, s1] -> ({})>()[{}, {}]",
                  op.str(), results, x.name, other.name),
      x);
}

llvm::ArrayRef<OpMaker> affineMakers() {
  static constexpr OpMaker makers[] = {
      {"affine.apply", integers, affine, "affine.min affine.max arith.cmpi"},
      {"affine.max", integers, affine, "affine.apply affine.min"},
      {"affine.min", integers, affine, "affine.apply affine.max"}};
  return makers;
}

} // namespace tosatv::hunt
