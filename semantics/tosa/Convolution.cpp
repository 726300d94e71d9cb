// The dot products of section 2.3: convolutions and the matrix product.

#include "semantics/tosa/Tosa.h"

using namespace mlir;
using namespace mlir::tosa;

namespace tosatv {
namespace {

/// One term of a convolution's sum.
struct Tap {
  Terms input, weight;
  /// False where the input position is padding.
  Term isReal;
  /// Whether it lies between two positions that a stride has spread.
  Term isGap;
};

/// What all the convolutions do once they know their taps.
template <typename OpType> class Convolution {
public:
  Convolution(Translator &b, OpType op, size_t rank)
      : input(operandOfRank(b, op.getInput(), rank)),
        weight(operandOfRank(b, op.getWeight(), rank)), b(b), op(op) {}

  /// The output's size along a spatial dimension, counted from 0.
  Term outputSize(size_t d, Term kernel) {
    ArrayRef<int64_t> pad = op.getPad().slice(2 * d, 2);
    b.requireStatically(
        pad[0] >= 0 && pad[1] >= 0 && op.getDilation()[d] >= 1,
        "padding must not be negative, and a dilation must be positive");
    return slidingSize(b, input.shape[d + 1],
                       (kernel - 1) * op.getDilation()[d] + 1, pad[0] + pad[1],
                       op.getStride()[d]);
  }

  /// The tap at `kernel` of the output at `out`, which is batch then position.
  Tap tapAt(Indices out, Indices kernel, Term channel, Terms weightIndex) {
    Tap tap{
        {out[0]}, std::move(weightIndex), b.boolean(true), b.boolean(false)};
    for (auto [d, k] : llvm::enumerate(kernel)) {
      tap.input.push_back(out[d + 1] * op.getStride()[d] - op.getPad()[2 * d] +
                          k * op.getDilation()[d]);
      if (op.getPad()[2 * d] != 0 || op.getPad()[2 * d + 1] != 0)
        tap.isReal =
            tap.isReal & inBounds(tap.input.back(), input.shape[d + 1]);
    }
    tap.input.push_back(channel);
    return tap;
  }

  Tensor sum(Indices shape, Indices taps,
             function_ref<Tap(Indices out, Indices k)> tapOf) {
    Number in(b, op.getInput()), weights(b, op.getWeight()),
        biases(b, op.getBias());
    Number acc(b, op.getAccType()), out(b, op.getType());
    Term inputZero = in.to(acc.sort, in.zeroPoint(op.getInputZp()));
    Term weightZero = weights.to(acc.sort, weights.zeroPoint(op.getWeightZp()));
    Tensor bias = operandOfRank(b, op.getBias(), 1);
    b.require(eq(bias.shape[0], shape.back()) | eq(bias.shape[0], 1),
              "there must be one bias, or one for each output channel");
    // Integers give one result either way. Their checks follow the pseudocode.
    Term biasFirst =
        acc.isFloat() ? b.chooses(Knob::BiasFirst, !isa<DepthwiseConv2DOp>(op))
                      : b.boolean(false);

    auto step = [&](Term sum, const Tap &tap) {
      auto add = [&](Term value) {
        Term factor = weights.to(acc.sort, weight(tap.weight));
        return acc.add(
            sum, acc.multiply(value, acc.isFloat()
                                         ? factor
                                         : acc.subtract(factor, weightZero)));
      };
      auto real = [&] {
        Term value = in.to(acc.sort, input(tap.input));
        return add(acc.isFloat() ? value : acc.subtract(value, inputZero));
      };
      Term next = b.ifElse(tap.isReal, real, [&] {
        return acc.isFloat() ? select(b.chooses(Knob::MultiplyPadding),
                                      add(like(sum, 0)), sum)
                             : sum;
      });
      return acc.isFloat() && b.workspace.reading.skipsStrideGaps()
                 ? select(tap.isGap, sum, next)
                 : next;
    };
    auto biasAt = [&](Indices i, Sort sort) {
      Term isShared = bias.shape[0] == shape.back() ? b.boolean(false)
                                                    : eq(bias.shape[0], 1);
      return biases.to(sort, bias(select(isShared, b.index(0), i.back())));
    };
    Tensor totals = b.tensor(shape, [&](Indices i) {
      return b.fold(
          taps, select(biasFirst, biasAt(i, acc.sort), acc.sumInit()),
          [&](Term sum, Indices k) { return step(sum, tapOf(i, k)); });
    });
    return b.tensor(shape, [&](Indices i) {
      Term total = acc.to(out.sort, totals(i));
      return select(biasFirst, total, out.add(total, biasAt(i, out.sort)));
    });
  }

  void requireChannels(Term channels) {
    b.require(eq(input.shape.back(), channels),
              "the input and the weights must have the same channels");
  }

  const Tensor input, weight;

private:
  Translator &b;
  OpType op;
};

} // namespace

/// Weights are [output channel, kernel..., input channel].
template <typename OpType, size_t Rank>
static Tensor convolution(Translator &b, OpType op) {
  Convolution conv(b, op, Rank);
  conv.requireChannels(conv.weight.shape.back());
  Shape shape{conv.input.shape[0]};
  for (size_t d = 0; d < Rank - 2; ++d)
    shape.push_back(conv.outputSize(d, conv.weight.shape[d + 1]));
  shape.push_back(conv.weight.shape[0]);
  return conv.sum(shape, Indices(conv.weight.shape).drop_front(),
                  [&](Indices out, Indices k) {
                    Terms weightIndex{out.back()};
                    llvm::append_range(weightIndex, k);
                    return conv.tapAt(out, k.drop_back(), k.back(),
                                      weightIndex);
                  });
}

/// Weights are [height, width, channel, multiple].
static Tensor depthwiseConvolution(Translator &b, DepthwiseConv2DOp op) {
  Convolution conv(b, op, 4);
  Indices kernel = conv.weight.shape;
  conv.requireChannels(kernel[2]);
  Shape shape{conv.input.shape[0], conv.outputSize(0, kernel[0]),
              conv.outputSize(1, kernel[1]), kernel[2] * kernel[3]};
  return conv.sum(shape, kernel.take_front(2), [&](Indices out, Indices k) {
    Term channel = out[3] / kernel[3];
    return conv.tapAt(out, k, channel,
                      {k[0], k[1], channel, out[3] % kernel[3]});
  });
}

static Tensor transposeConvolution(Translator &b, TransposeConv2DOp op) {
  Convolution conv(b, op, 4);
  Indices kernel = conv.weight.shape;
  conv.requireChannels(kernel[3]);
  ArrayRef<int64_t> pad = op.getOutPad(), stride = op.getStride();
  Shape shape{conv.input.shape[0]};
  for (size_t d = 0; d < 2; ++d) {
    b.requireStatically(stride[d] >= 1, "a stride must be positive");
    b.require(kernel[d + 1] + std::min(pad[2 * d], pad[2 * d + 1]) > 0,
              "padding must not remove a whole kernel");
    shape.push_back((conv.input.shape[d + 1] - 1) * stride[d] + pad[2 * d] +
                    pad[2 * d + 1] + kernel[d + 1]);
  }
  shape.push_back(kernel[0]);
  return conv.sum(shape, kernel.drop_front(), [&](Indices out, Indices k) {
    Tap tap{{out[0]},
            {out[3], k[0], k[1], k[2]},
            b.boolean(true),
            b.boolean(false)};
    for (size_t d = 0; d < 2; ++d) {
      Term spread = out[d + 1] - pad[2 * d] - k[d];
      tap.input.push_back(spread / stride[d]);
      tap.isGap = tap.isGap | ne(spread % stride[d], 0);
      tap.isReal = tap.isReal & eq(spread % stride[d], 0) &
                   inBounds(tap.input.back(), conv.input.shape[d + 1]);
    }
    tap.input.push_back(k[2]);
    return tap;
  });
}

static Tensor matmul(Translator &b, MatMulOp op) {
  Tensor left = operandOfRank(b, op.getA(), 3),
         right = operandOfRank(b, op.getB(), 3);
  b.require(eq(left.shape[0], right.shape[0]) &
                eq(left.shape[2], right.shape[1]),
            "the batch and inner sizes must agree");
  Number inLeft(b, op.getA()), inRight(b, op.getB()), out(b, op.getType());
  Term leftZero = inLeft.zeroPoint(op.getAZp()),
       rightZero = inRight.zeroPoint(op.getBZp());
  auto centred = [&](const Number &in, Term value, Term zero) {
    return out.isFloat()
               ? in.to(out.sort, value)
               : out.subtract(in.to(out.sort, value), in.to(out.sort, zero));
  };
  return b.tensor(
      {left.shape[0], left.shape[1], right.shape[2]}, [&](Indices i) {
        return b.fold(left.shape[2], out.sumInit(), [&](Term sum, Indices c) {
          return out.add(
              sum, out.multiply(
                       centred(inLeft, left(i[0], i[1], c[0]), leftZero),
                       centred(inRight, right(i[0], c[0], i[2]), rightZero)));
        });
      });
}

void addTosaConvolutionOps(OpTable &ops) {
  ops.add("2.3.3", convolution<Conv2DOp, 4>);
  ops.add("2.3.4", convolution<Conv3DOp, 5>);
  ops.add("2.3.5", depthwiseConvolution);
  ops.add("2.3.7", matmul);
  ops.add("2.3.10", transposeConvolution);

  ops.reads<Conv2DOp, Conv3DOp, DepthwiseConv2DOp>(
      {"acc_type", "dilation", "pad", "stride"});
  ops.reads<TransposeConv2DOp>({"acc_type", "out_pad", "stride"});
  ops.waives<Conv2DOp, Conv3DOp, DepthwiseConv2DOp, TransposeConv2DOp>(
      "local_bound", "it bears only on the error bound");
}

} // namespace tosatv
