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

Shape scaleShapeOf(Translator &b, Indices data, int64_t blockSize) {
  b.requireStatically(!data.empty(), "a block-scaled tensor needs a dimension");
  b.require(eq(data.back() % blockSize, 0),
            "the block size must divide the last dimension");
  Shape shape(data);
  shape.back() = shape.back() / blockSize;
  return shape;
}

void requireScalesOf(Translator &b, const Tensor &data, const Tensor &scales,
                     int64_t blockSize) {
  b.requireSameShape(scales.shape, scaleShapeOf(b, data.shape, blockSize),
                     "there must be one scale for each block");
}

/// The result keeps its subnormals under every reading.
static Tensor castFrom(Translator &b, CastFromBlockScaledOp op) {
  Tensor data = b[op.getInputData()], scales = b[op.getInputScale()];
  int64_t blockSize = BlockSizeAttr::getBlockSizeValue(op.getBlockSize());
  requireScalesOf(b, data, scales, blockSize);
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
  Tensor scales =
      b.tensor(scaleShapeOf(b, input.shape, blockSize), [&](Indices i) {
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
  requireScalesOf(b, left, leftScales, blockSize);
  requireScalesOf(b, right, rightScales, blockSize);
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

/// Padding has the scale 1, and the scale of a weight over it still counts.
static Tensor conv2d(Translator &b, draft::Conv2DBlockScaledOp op) {
  auto [inputData, inputScale, weightData, weightScale, biasData, pad, stride,
        dilation] = op.lastOperands<8>();
  Tensor input = operandOfRank(b, inputData, 4),
         weight = operandOfRank(b, weightData, 4),
         bias = operandOfRank(b, biasData, 1);
  Tensor inputScales = b[inputScale], weightScales = b[weightScale];
  auto [batches, inHeight, inWidth, inChannels] = input.sizes<4>();
  auto [outChannels, height, width, channels] = weight.sizes<4>();
  int64_t blockSize = op.getBlockSize();
  b.requireStatically(blockSize > 1, "a block must have more than one element");
  b.require(eq(inChannels, channels),
            "the input and the weights must have the same channels");
  b.require(eq(bias.shape[0], outChannels) | eq(bias.shape[0], 1),
            "there must be one bias, or one for each output channel");
  requireScalesOf(b, input, inputScales, blockSize);
  requireScalesOf(b, weight, weightScales, blockSize);
  ConvolutionWindow window{shapeOperand(b, pad, 4), shapeOperand(b, stride, 2),
                           shapeOperand(b, dilation, 2)};
  Slide rows = window.slide(b, 0, inHeight, height),
        cols = window.slide(b, 1, inWidth, width);
  Number out(b, op->getResult(0));
  out.requireFloat();
  Number(b, inputScale).requireFloat();
  Number(b, weightScale).requireFloat();
  bool elementsHoldNaN =
      holdsNaN(input.element()) && holdsNaN(weight.element());
  Term multipliesPadding = rows.isPadded() || cols.isPadded()
                               ? b.chooses(Knob::MultiplyPadding)
                               : b.boolean(false);

  auto resultAt = [&](Term n, Term oy, Term ox, Term oc) {
    auto addBlock = [&](Term total, Term ky, Term kx, Term block) {
      Term y = oy * rows.stride - rows.padBefore + ky * rows.dilation;
      Term x = ox * cols.stride - cols.padBefore + kx * cols.dilation;
      Term isReal = rows.contains(y) & cols.contains(x);
      Term sum =
          b.fold({b.index(blockSize)}, out.sumInit(), [&](Term acc, Term k) {
            Term c = block * blockSize + k;
            Term value = select(isReal, decode(input(n, y, x, c), out.sort),
                                like(acc, 0));
            return select(
                isReal | multipliesPadding,
                out.add(acc, out.multiply(value, decode(weight(oc, ky, kx, c),
                                                        out.sort))),
                acc);
          });
      Term scale = out.multiply(
          select(isReal, floatCast(inputScales(n, y, x, block), out.sort),
                 like(sum, 1)),
          floatCast(weightScales(oc, ky, kx, block), out.sort));
      return out.add(total,
                     scaled(out.multiply(sum, scale), scale, elementsHoldNaN));
    };
    Term sum =
        b.fold({height, width, weightScales.shape[3]}, out.sumInit(), addBlock);
    return out.add(sum, Number(b, biasData)
                            .to(out.sort, bias(select(eq(bias.shape[0], 1),
                                                      b.index(0), oc))));
  };
  return b.tensor({batches, rows.outputSize, cols.outputSize, outChannels},
                  resultAt);
}

void addTosaBlockScaledOps(OpTable &ops) {
  ops.add(tosaDraft, castFrom);
  ops.add(tosaDraft, castTo);
  ops.add(tosaDraft, conv2d);
  ops.add(tosaDraft, matmulTransposed);

  ops.reads<CastFromBlockScaledOp, CastToBlockScaledOp, MatmulTBlockScaledOp,
            draft::Conv2DBlockScaledOp>({"block_size"});
}

} // namespace tosatv
