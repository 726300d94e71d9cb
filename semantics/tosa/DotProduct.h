// The arithmetic of the convolutions and the matrix product, with the knobs
// that bear on it. Each op says only which elements meet.
#pragma once

#include "semantics/tosa/Tosa.h"

namespace tosatv {

/// One of the two operands of a dot product.
class Factor {
public:
  Factor(Translator &b, mlir::Value operand, mlir::Value zeroPoint,
         const Number &acc);

  /// An element in the accumulator's type, less the zero point.
  Term centre(Term element) const;

private:
  Number own, acc;
  Term zero;
};

/// One product in the sum of a convolution.
struct Tap {
  /// Whether there is an input under the weight. If not, `input` is not used.
  Term isReal;
  Term input, weight;
  /// If set: whether the weight lies between inputs that a stride has spread.
  Term isGap = {};
};

/// The sum and the bias of a convolution.
class DotProduct {
public:
  template <typename OpType>
  DotProduct(Translator &b, OpType op, Term outChannels)
      : b(b), acc(b, op.getAccType()), out(b, op.getType()),
        biases(b, op.getBias()), inputs(b, op.getInput(), op.getInputZp(), acc),
        weights(b, op.getWeight(), op.getWeightZp(), acc),
        bias(operandOfRank(b, op.getBias(), 1)), outChannels(outChannels) {
    placeBias();
  }

  /// The sum for output channel `oc`. `tapAt` takes an index below each bound.
  template <size_t Rank, typename TapAt>
  Term sum(const Term (&bounds)[Rank], Term oc, TapAt tapAt) {
    return b.fold(Indices(bounds), start(oc), [&](Term sum, Indices k) {
      std::array<Term, Rank> index;
      llvm::copy(k, index.begin());
      return accumulate(sum, std::apply(tapAt, index));
    });
  }
  /// The result of the op, from the tensor of its sums.
  Tensor finish(const Tensor &sums);

private:
  void placeBias();
  Term biasAt(Term oc, Sort sort);
  Term start(Term oc);
  Term accumulate(Term sum, const Tap &tap);

  Translator &b;
  Number acc, out, biases;
  Factor inputs, weights;
  Tensor bias;
  Term outChannels;
  /// Whether a sum starts from its bias, or has it added at the end.
  Term biasFirst;
};

} // namespace tosatv
