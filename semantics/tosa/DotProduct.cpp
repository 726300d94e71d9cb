#include "semantics/tosa/DotProduct.h"

using namespace mlir;

namespace tosatv {

Factor::Factor(Translator &b, Value operand, Value zeroPoint, const Number &acc)
    : own(b, operand), acc(acc),
      zero(own.to(acc.sort, own.zeroPoint(zeroPoint))) {}

Term Factor::centre(Term element) const {
  Term wide = own.to(acc.sort, element);
  return acc.isFloat() ? wide : acc.subtract(wide, zero);
}

void DotProduct::placeBias() {
  b.require(eq(bias.shape[0], outChannels) | eq(bias.shape[0], 1),
            "there must be one bias, or one for each output channel");
  // Integers give one result either way. Their checks follow the pseudocode.
  bool isLikelyFirst = !isa<tosa::DepthwiseConv2DOp>(b.op());
  biasFirst = acc.isFloat() ? b.chooses(Knob::BiasFirst, isLikelyFirst)
                            : b.boolean(false);
}

Term DotProduct::biasAt(Term oc, Sort sort) {
  Term isShared =
      bias.shape[0] == outChannels ? b.boolean(false) : eq(bias.shape[0], 1);
  return biases.to(sort, bias(select(isShared, b.index(0), oc)));
}

Term DotProduct::start(Term oc) {
  return select(biasFirst, biasAt(oc, acc.sort), acc.sumInit());
}

Term DotProduct::accumulate(Term sum, const Tap &tap) {
  auto addProduct = [&](Term value) {
    return acc.add(sum, acc.multiply(value, weights.centre(tap.weight)));
  };
  auto overInput = [&] { return addProduct(inputs.centre(tap.input)); };
  // Only a float weight can show whether it was multiplied by zero.
  if (!acc.isFloat())
    return b.ifElse(tap.isReal, overInput, [&] { return sum; });

  Term next = b.ifElse(tap.isReal, overInput, [&] {
    return select(b.chooses(Knob::MultiplyPadding), addProduct(like(sum, 0)),
                  sum);
  });
  return tap.isGap && b.reads(Knob::SkipStrideGaps)
             ? select(tap.isGap, sum, next)
             : next;
}

Tensor DotProduct::finish(const Tensor &sums) {
  return b.tensor(sums.shape, [&](Indices i) {
    Term sum = acc.to(out.sort, sums(i));
    return select(biasFirst, sum, out.add(sum, biasAt(i.back(), out.sort)));
  });
}

} // namespace tosatv
