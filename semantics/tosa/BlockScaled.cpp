// Tensors whose last dimension is cut into blocks that share a power of two.

#include "semantics/term/Arithmetic.h"
#include "semantics/tosa/Tosa.h"

using namespace mlir;
using namespace mlir::tosa;

namespace tosatv {

/// An mxint8 is an 8-bit integer that counts 64ths.
constexpr int64_t mxint8Unit = 64;

static Term decode(Term x, Sort to) {
  return x.sort().isFloat() ? floatCast(x, to)
                            : convert(Op::SIToFP, x, to) / mxint8Unit;
}

static Term encode(Term x, Sort to) {
  if (to.isFloat())
    return floatCast(x, to);
  Term whole = round(x * mxint8Unit, llvm::RoundingMode::NearestTiesToEven);
  return convert(Op::FPToSI, min(max(whole, -127), 127), to);
}

static bool holdsNaN(Sort element) {
  return element.isFloat() && hasNaN(element);
}

/// `product`, of `scale` and some elements. Under a scale of NaN, an element
/// that cannot be NaN itself has any value, which must not hide the NaN.
static Term scaled(Term product, Term scale, bool elementsHoldNaN) {
  return elementsHoldNaN ? product
                         : select(isNaN(scale),
                                  withAnyNaN(realLike(product, NAN)), product);
}

/// The shape of the scales of `data`.
static Shape scaleShapeOf(Translator &b, const Tensor &data,
                          int64_t blockSize) {
  b.requireStatically(data.rank() > 0,
                      "a block-scaled tensor needs a dimension");
  b.require(eq(data.shape.back() % blockSize, 0),
            "the block size must divide the last dimension");
  Shape shape = data.shape;
  shape.back() = shape.back() / blockSize;
  return shape;
}

static Terms withLast(Indices index, Term last) {
  Terms result(index);
  result.back() = last;
  return result;
}

/// The result keeps its subnormals under every reading.
static Tensor castFrom(Translator &b, CastFromBlockScaledOp op) {
  Tensor data = b[op.getInputData()], scales = b[op.getInputScale()];
  int64_t blockSize = BlockSizeAttr::getBlockSizeValue(op.getBlockSize());
  b.requireSameShape(scales.shape, scaleShapeOf(b, data, blockSize),
                     "there must be one scale for each block");
  return b.tensor(data.shape, [&](Indices i) {
    Term scale =
        floatCast(scales(withLast(i, i.back() / blockSize)), Sort::f32());
    return floatCast(scaled(decode(data(i), Sort::f32()) * scale, scale,
                            holdsNaN(data.element())),
                     b.elementOf(op));
  });
}

/// The least power of two that keeps `greatest` from overflowing `element`.
static Term scaleFor(Term greatest, Sort element, Sort scale) {
  double largest = 127.0 / mxint8Unit, ulp = 1.0 / mxint8Unit;
  if (element.isFloat()) {
    largest = largestFinite(element);
    ulp = largest - toDouble(element, fromDouble(element, largest) - 1);
  }
  // Only in this format does the tie above the largest value round down to it.
  bool tieFits = element == Sort::floating(APFloat::Float8E4M3FN());
  Term ratio = greatest / realLike(greatest, largest + ulp / 2);
  Term limit = realLike(ratio, largestFinite(scale));
  // With `abs`, a lowering of this plainly makes no scale of a negative number.
  Term power = floatCast(abs(min(tieFits ? ratio : ratio * 2, limit)), scale,
                         tieFits ? llvm::RoundingMode::TowardPositive
                                 : llvm::RoundingMode::TowardZero);
  return select(isFinite(greatest), power, realLike(power, NAN));
}

static Objects castTo(Translator &b, CastToBlockScaledOp op) {
  Tensor input = b[op.getInputData()];
  Number in(b, op.getInputData());
  Sort element = b.elementOf(op.getOutputData()), wide = Sort::f64();
  int64_t blockSize = BlockSizeAttr::getBlockSizeValue(op.getBlockSize());
  Tensor scales = b.tensor(scaleShapeOf(b, input, blockSize), [&](Indices i) {
    Term greatest =
        b.fold(b.index(blockSize), b.constant(input.element(), 0),
               [&](Term acc, Indices k) {
                 return max(acc, abs(in.flush(input(withLast(
                                     i, i.back() * blockSize + k[0])))));
               });
    return scaleFor(floatCast(greatest, wide), element,
                    b.elementOf(op.getOutputScale()));
  });
  Tensor data = b.tensor(input.shape, [&](Indices i) {
    Term quotient = in.to(wide, input(i)) /
                    floatCast(scales(withLast(i, i.back() / blockSize)), wide);
    Term stored = encode(quotient, element);
    if (holdsNaN(element))
      return stored;
    return select(isNaN(quotient),
                  anyValue(b, "an element under a scale of NaN",
                           like(stored, 0), input(i)),
                  stored);
  });
  return {data, scales};
}

static Tensor matmulTransposed(Translator &b, MatmulTBlockScaledOp op) {
  Tensor left = operandOfRank(b, op.getAData(), 3),
         right = operandOfRank(b, op.getBData(), 3);
  Tensor leftScales = b[op.getAScale()], rightScales = b[op.getBScale()];
  int64_t blockSize = BlockSizeAttr::getBlockSizeValue(op.getBlockSize());
  b.requireSameShape(leftScales.shape, scaleShapeOf(b, left, blockSize),
                     "there must be one scale for each block");
  b.requireSameShape(rightScales.shape, scaleShapeOf(b, right, blockSize),
                     "there must be one scale for each block");
  b.require(eq(left.shape[2], right.shape[2]), "the inner sizes must agree");
  b.require(eq(right.shape[0], left.shape[0]) | eq(right.shape[0], 1),
            "the second batch must be the first, or 1");
  Number out(b, op.getType());
  bool elementsHoldNaN = holdsNaN(left.element()) && holdsNaN(right.element());
  return b.tensor(
      {left.shape[0], left.shape[1], right.shape[1]}, [&](Indices i) {
        Term batch = select(eq(right.shape[0], 1), b.index(0), i[0]);
        return b.fold(
            leftScales.shape[2], out.sumInit(), [&](Term total, Indices block) {
              Term sum = b.fold(
                  b.index(blockSize), out.sumInit(), [&](Term acc, Indices k) {
                    Term c = block[0] * blockSize + k[0];
                    return out.add(
                        acc,
                        out.multiply(decode(left(i[0], i[1], c), out.sort),
                                     decode(right(batch, i[2], c), out.sort)));
                  });
              Term scale = out.multiply(
                  floatCast(leftScales(i[0], i[1], block[0]), out.sort),
                  floatCast(rightScales(batch, i[2], block[0]), out.sort));
              return out.add(total, scaled(out.multiply(sum, scale), scale,
                                           elementsHoldNaN));
            });
      });
}

void addTosaBlockScaledOps(OpTable &ops) {
  ops.add(tosaDraft, castFrom);
  ops.add(tosaDraft, castTo);
  ops.add(tosaDraft, matmulTransposed);

  ops.reads<CastFromBlockScaledOp, CastToBlockScaledOp, MatmulTBlockScaledOp>(
      {"block_size"});
}

} // namespace tosatv
