// The dot products of section 2.3: convolutions and the matrix product.

#include "semantics/tosa/DotProduct.h"
#include "semantics/translate/Variables.h"

using namespace mlir;
using namespace mlir::tosa;

namespace tosatv {

static void requireSameChannels(Translator &b, Term ofInput, Term ofWeight) {
  b.require(eq(ofInput, ofWeight),
            "the input and the weights must have the same channels");
}

/// Spatial dimension `d` of a convolution, counted from 0.
template <typename OpType>
static Slide slideOf(Translator &b, OpType op, size_t d, Term inputSize,
                     Term kernelSize) {
  ConvolutionWindow window{indicesOfAttribute(b, "pad", op.getPad()),
                           indicesOfAttribute(b, "stride", op.getStride()),
                           indicesOfAttribute(b, "dilation", op.getDilation())};
  return window.slide(b, d, inputSize, kernelSize);
}

/// CONV2D, section 2.3.3.
static Tensor conv2d(Translator &b, Conv2DOp op) {
  Tensor input = operandOfRank(b, op.getInput(), 4),
         weight = operandOfRank(b, op.getWeight(), 4);
  auto [batches, inHeight, inWidth, inChannels] = input.sizes<4>();
  auto [outChannels, height, width, channels] = weight.sizes<4>();
  requireSameChannels(b, inChannels, channels);
  Slide rows = slideOf(b, op, 0, inHeight, height),
        cols = slideOf(b, op, 1, inWidth, width);
  DotProduct dot(b, op, outChannels);

  auto sumAt = [&](Term n, Term oy, Term ox, Term oc) {
    return dot.sum(
        {height, width, channels}, oc, [&](Term ky, Term kx, Term ic) {
          Term y = oy * rows.stride - rows.padBefore + ky * rows.dilation;
          Term x = ox * cols.stride - cols.padBefore + kx * cols.dilation;
          return Tap{rows.contains(y) & cols.contains(x), input(n, y, x, ic),
                     weight(oc, ky, kx, ic)};
        });
  };
  return dot.finish(b.tensor(
      {batches, rows.outputSize, cols.outputSize, outChannels}, sumAt));
}

/// CONV3D, section 2.3.4.
static Tensor conv3d(Translator &b, Conv3DOp op) {
  Tensor input = operandOfRank(b, op.getInput(), 5),
         weight = operandOfRank(b, op.getWeight(), 5);
  auto [batches, inDepth, inHeight, inWidth, inChannels] = input.sizes<5>();
  auto [outChannels, depth, height, width, channels] = weight.sizes<5>();
  requireSameChannels(b, inChannels, channels);
  Slide planes = slideOf(b, op, 0, inDepth, depth),
        rows = slideOf(b, op, 1, inHeight, height),
        cols = slideOf(b, op, 2, inWidth, width);
  DotProduct dot(b, op, outChannels);

  auto sumAt = [&](Term n, Term od, Term oy, Term ox, Term oc) {
    auto tapAt = [&](Term kd, Term ky, Term kx, Term ic) {
      Term d = od * planes.stride - planes.padBefore + kd * planes.dilation;
      Term y = oy * rows.stride - rows.padBefore + ky * rows.dilation;
      Term x = ox * cols.stride - cols.padBefore + kx * cols.dilation;
      return Tap{planes.contains(d) & rows.contains(y) & cols.contains(x),
                 input(n, d, y, x, ic), weight(oc, kd, ky, kx, ic)};
    };
    return dot.sum({depth, height, width, channels}, oc, tapAt);
  };
  return dot.finish(b.tensor({batches, planes.outputSize, rows.outputSize,
                              cols.outputSize, outChannels},
                             sumAt));
}

/// DEPTHWISE_CONV2D, section 2.3.5.
static Tensor depthwiseConv2d(Translator &b, DepthwiseConv2DOp op) {
  Tensor input = operandOfRank(b, op.getInput(), 4),
         weight = operandOfRank(b, op.getWeight(), 4);
  auto [batches, inHeight, inWidth, inChannels] = input.sizes<4>();
  auto [height, width, channels, multiples] = weight.sizes<4>();
  requireSameChannels(b, inChannels, channels);
  Slide rows = slideOf(b, op, 0, inHeight, height),
        cols = slideOf(b, op, 1, inWidth, width);
  Term outChannels = channels * multiples;
  DotProduct dot(b, op, outChannels);

  auto sumAt = [&](Term n, Term oy, Term ox, Term oc) {
    Term c = oc / multiples, m = oc % multiples;
    return dot.sum({height, width}, oc, [&](Term ky, Term kx) {
      Term y = oy * rows.stride - rows.padBefore + ky * rows.dilation;
      Term x = ox * cols.stride - cols.padBefore + kx * cols.dilation;
      return Tap{rows.contains(y) & cols.contains(x), input(n, y, x, c),
                 weight(ky, kx, c, m)};
    });
  };
  return dot.finish(b.tensor(
      {batches, rows.outputSize, cols.outputSize, outChannels}, sumAt));
}

namespace {
/// A spatial dimension of a transposed convolution, along which the stride
/// spreads the input out.
struct Spread {
  Spread(Translator &b, TransposeConv2DOp op, size_t d, Term inputSize,
         Term kernelSize)
      : padBefore(op.getOutPad()[2 * d]), stride(op.getStride()[d]) {
    int64_t padAfter = op.getOutPad()[2 * d + 1];
    b.requireStatically(stride >= 1, "a stride must be positive");
    b.require(kernelSize + std::min(padBefore, padAfter) > 0,
              "padding must not remove a whole kernel");
    outputSize = (inputSize - 1) * stride + padBefore + padAfter + kernelSize;
  }

  int64_t padBefore, stride;
  Term outputSize;
};
} // namespace

/// TRANSPOSE_CONV2D, section 2.3.10.
static Tensor transposeConv2d(Translator &b, TransposeConv2DOp op) {
  Tensor input = operandOfRank(b, op.getInput(), 4),
         weight = operandOfRank(b, op.getWeight(), 4);
  auto [batches, inHeight, inWidth, inChannels] = input.sizes<4>();
  auto [outChannels, height, width, channels] = weight.sizes<4>();
  requireSameChannels(b, inChannels, channels);
  Spread rows(b, op, 0, inHeight, height), cols(b, op, 1, inWidth, width);
  bool hasGaps = rows.stride > 1 || cols.stride > 1;
  DotProduct dot(b, op, outChannels);

  auto sumAt = [&](Term n, Term oy, Term ox, Term oc) {
    return dot.sum(
        {height, width, channels}, oc, [&](Term ky, Term kx, Term ic) {
          Term y = oy - rows.padBefore - ky, iy = y / rows.stride;
          Term x = ox - cols.padBefore - kx, ix = x / cols.stride;
          Term onRow = eq(y % rows.stride, 0), onCol = eq(x % cols.stride, 0);
          return Tap{onRow & inBounds(iy, inHeight) & onCol &
                         inBounds(ix, inWidth),
                     input(n, iy, ix, ic), weight(oc, ky, kx, ic),
                     /*isGap=*/hasGaps ? ~onRow | ~onCol : Term()};
        });
  };
  return dot.finish(b.tensor(
      {batches, rows.outputSize, cols.outputSize, outChannels}, sumAt));
}

/// MATMUL, section 2.3.7.
static Tensor matmul(Translator &b, MatMulOp op) {
  Tensor left = operandOfRank(b, op.getA(), 3),
         right = operandOfRank(b, op.getB(), 3);
  auto [batches, height, channels] = left.sizes<3>();
  auto [rightBatches, rightChannels, width] = right.sizes<3>();
  b.require(eq(batches, rightBatches) & eq(channels, rightChannels),
            "the batch and inner sizes must agree");
  Number acc(b, op.getType());
  Factor lefts(b, op.getA(), op.getAZp(), acc),
      rights(b, op.getB(), op.getBZp(), acc);

  return b.tensor({batches, height, width}, [&](Term n, Term h, Term w) {
    return b.fold({channels}, acc.sumInit(), [&](Term sum, Term c) {
      Term x = lefts.centre(left(n, h, c)), y = rights.centre(right(n, c, w));
      return acc.add(sum, acc.multiply(x, y));
    });
  });
}

static Tensor matmulTransposed(Translator &b, draft::MatMulTOp op) {
  auto [first, second, firstZp, secondZp] = op.lastOperands<4>();
  Tensor left = operandOfRank(b, first, 3), right = operandOfRank(b, second, 3);
  auto [batches, height, channels] = left.sizes<3>();
  auto [rightBatches, width, rightChannels] = right.sizes<3>();
  b.require(eq(channels, rightChannels), "the inner sizes must agree");
  b.require(eq(rightBatches, batches) | eq(rightBatches, 1),
            "the second batch must be the first, or 1");
  Term isShared =
      rightBatches == batches ? b.boolean(false) : eq(rightBatches, 1);
  Number acc(b, op->getResult(0));
  Factor lefts(b, first, firstZp, acc), rights(b, second, secondZp, acc);

  return b.tensor({batches, height, width}, [&](Term n, Term h, Term w) {
    Term d = select(isShared, b.index(0), n);
    return b.fold({channels}, acc.sumInit(), [&](Term sum, Term c) {
      Term x = lefts.centre(left(n, h, c)), y = rights.centre(right(d, w, c));
      return acc.add(sum, acc.multiply(x, y));
    });
  });
}

void addTosaConvolutionOps(OpTable &ops) {
  ops.add("2.3.3", conv2d);
  ops.add("2.3.4", conv3d);
  ops.add("2.3.5", depthwiseConv2d);
  ops.add("2.3.7", matmul);
  ops.add("2.3.10", transposeConv2d);
  ops.add(tosaDraft, matmulTransposed);

  ops.reads<Conv2DOp, Conv3DOp, DepthwiseConv2DOp>(
      {"acc_type", "dilation", "pad", "stride"});
  ops.reads<TransposeConv2DOp>({"acc_type", "out_pad", "stride"});
  ops.waives<Conv2DOp, Conv3DOp, DepthwiseConv2DOp, TransposeConv2DOp>(
      "local_bound", "it bears only on the error bound");
}

} // namespace tosatv
