// Operators on shapes. Only CONST_SHAPE is in the specification 1.0.

#include "semantics/core/Windows.h"
#include "semantics/tosa/Tosa.h"
#include "semantics/translate/Variables.h"

using namespace mlir;
using namespace mlir::tosa;

namespace tosatv {

template <typename OpType, typename Function>
static void addSizewise(OpTable &ops, Function function) {
  ops.add(tosaDraft, [function](Translator &b, OpType op) {
    Objects operands = b[op->getOperands()];
    Shape result;
    for (auto [x, y] :
         llvm::zip_equal(operands.front().shape, operands.back().shape)) {
      result.push_back(function(b, x, y));
      b.require(between(result.back(), INT64_MIN, INT64_MAX),
                "a size must fit in 64 bits");
    }
    return result;
  });
}

static void requireDivision(Translator &b, Term x, Term y) {
  b.require((x >= 0) & (y >= 1),
            "a dividend must not be negative, and a divisor must be positive");
}

/// How many bits `x`, which is not negative, needs.
static Term bitLength(Term x) {
  return like(x, 64) - toIndex(apply(Op::Clz, fromIndex(x)));
}

static Shape sliceShape(Translator &b, SliceShapeOp op) {
  Shape input = b[op.getInput()].shape, result;
  Term start = toIndex(b.definite(onlyElement(b, op.getStart()), "an index"));
  Term size = toIndex(b.definite(onlyElement(b, op.getSize()), "a size"));
  int64_t length = op.getType().getRank();
  b.require(eq(size, length) & (size > 0),
            "the size must be positive, and the length of the result");
  for (int64_t i = 0; i < length; ++i)
    result.push_back(sizeAt(b, input, start + i));
  return result;
}

static void assertEqualShape(Translator &b, draft::AssertEqualShapeOp op) {
  Shape first = b[op->getOperand(0)].shape, second = b[op->getOperand(1)].shape;
  b.requireStatically(first.size() == second.size(),
                      "the shapes must have one length");
  Term broadcasts = b.boolean(op.attribute<BoolAttr>().getValue());
  for (auto [x, y] : llvm::zip_equal(first, second))
    b.require(eq(x, y) | (broadcasts & (eq(x, 1) | eq(y, 1))),
              "the asserted sizes must agree");
}

void addTosaShapeOps(OpTable &ops) {
  ops.add("2.18.1", [](Translator &b, ConstShapeOp op) {
    Shape sizes = indicesOfAttribute(
        b, "values", llvm::to_vector(op.getValues().getValues<int64_t>()));
    // A shape of rank 0 is written with one value, which means nothing.
    sizes.resize(op.getType().getRank());
    return sizes;
  });
  ops.add(tosaDraft, [](Translator &b, DimOp op) {
    return Shape{sizeAt(b, b[op.getInput1()].shape, b.index(op.getAxis()))};
  });
  ops.add(tosaDraft, [](Translator &b, ConcatShapeOp op) {
    Shape result;
    for (const Object &part : b[op.getInput()])
      result.append(part.shape);
    return result;
  });
  ops.add(tosaDraft, sliceShape);
  ops.add(tosaDraft, assertEqualShape);

  addSizewise<AddShapeOp>(ops,
                          [](Translator &, Term x, Term y) { return x + y; });
  addSizewise<SubShapeOp>(ops,
                          [](Translator &, Term x, Term y) { return x - y; });
  // A product wraps, though a sum must not.
  addSizewise<MulShapeOp>(ops, [](Translator &, Term x, Term y) {
    return toIndex(fromIndex(x) * fromIndex(y));
  });
  addSizewise<MinShapeOp>(
      ops, [](Translator &, Term x, Term y) { return min(x, y); });
  addSizewise<MaxShapeOp>(
      ops, [](Translator &, Term x, Term y) { return max(x, y); });
  addSizewise<DivFloorShapeOp>(ops, [](Translator &b, Term x, Term y) {
    requireDivision(b, x, y);
    return x / y;
  });
  addSizewise<DivCeilShapeOp>(ops, [](Translator &b, Term x, Term y) {
    requireDivision(b, x, y);
    return ceilDiv(x, y);
  });
  addSizewise<ModShapeOp>(ops, [](Translator &b, Term x, Term y) {
    requireDivision(b, x, y);
    return x % y;
  });
  addSizewise<Exp2ShapeOp>(ops, [](Translator &b, Term x, Term) {
    b.require(between(x, 0, 62), "an exponent must be from 0 to 62");
    return toIndex(fromIndex(b.index(1)) << fromIndex(x));
  });
  addSizewise<Log2FloorShapeOp>(ops, [](Translator &b, Term x, Term) {
    b.require(x >= 1, "a logarithm needs a positive size");
    return bitLength(x) - 1;
  });
  addSizewise<Log2CeilShapeOp>(ops, [](Translator &b, Term x, Term) {
    b.require(x >= 1, "a logarithm needs a positive size");
    return bitLength(x - 1);
  });

  ops.reads<ConstShapeOp>({"values"});
  ops.reads<draft::AssertEqualShapeOp>({"allow_broadcast"});
  ops.reads<DimOp>({"axis"});
}

} // namespace tosatv
