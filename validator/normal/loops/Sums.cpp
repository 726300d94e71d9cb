// The rules for a fold of one sum, minimum or maximum.

#include "validator/normal/Views.h"
#include "validator/normal/loops/OpenLoop.h"

namespace tosatv {

using enum Rewrite;

bool isNeutralElement(Op op, Term element, Term init) {
  if (!element.isConst())
    return false;
  if (op != Op::Add)
    return init.isConst() && apply(op, init, element) == init;
  if (!element.sort().isFloat())
    return element.isValue(0);
  // A sum is -0.0 only if both its operands are.
  Term negativeZero = realLike(element, -0.0);
  return isIEEE(element.sort()) &&
         (element == negativeZero ||
          (element.isValue(0) && init.isConst() && init != negativeZero));
}

/// x, if `step` is `op` of `old` and x in either order, and else null.
static Term combinedWith(Op op, Term step, Term old) {
  std::optional<Binary> operands = Binary::of(op, step);
  return operands ? operands->otherThan(old) : Term();
}

/// Combining a neutral element, as with padding, is skipping the iteration.
Term skipNeutralElements(const OpenLoop &loop) {
  Term step = loop.steps[0], old = loop.accumulators[0];
  Op op = step.op();
  if (op != Op::Add && op != Op::Min && op != Op::Max)
    return {};
  Term element = combinedWith(op, step, old);
  if (!element || !element.is(Op::Select) || element.uses(old))
    return {};
  auto [condition, then, otherwise] = *Select::of(element);
  Binder rest = loop;
  if (isNeutralElement(op, then, loop.inits[0]))
    rest.steps[0] = select(~condition, apply(op, old, otherwise), old);
  else if (isNeutralElement(op, otherwise, loop.inits[0]))
    rest.steps[0] = select(condition, apply(op, old, then), old);
  return rest.steps[0].is(Op::Select) ? loop.by(SkipNeutral, loop.again(rest))
                                      : Term();
}

/// A sum that is never -0.0 cannot tell which zero is added to it.
Term ignoreZeroSigns(const OpenLoop &loop) {
  Term old = loop.accumulators[0],
       element = combinedWith(Op::Add, loop.steps[0], old);
  if (!element || !old.sort().isFloat() ||
      !isNeutralElement(Op::Add, like(old, 0), loop.inits[0]))
    return {};
  Term plainer = FloatRules::upToZeroSign(element);
  if (plainer == element)
    return {};
  Binder rest = loop;
  rest.steps[0] = old + plainer;
  return loop.by(IgnoreZeroSigns, loop.again(rest));
}

Term findAddend(Term step, Term accumulator, bool regroupsFloats) {
  bool isFloat = step.sort().isFloat();
  if (isFloat ? !regroupsFloats : !step.sort().isInt() || step.sort().isBool())
    return {};
  if (std::optional<Select> choice = Select::of(step);
      choice && !choice->condition.uses(accumulator)) {
    Term then = findAddend(choice->then, accumulator, regroupsFloats),
         otherwise = findAddend(choice->otherwise, accumulator, regroupsFloats);
    return then && otherwise ? select(choice->condition, then, otherwise)
                             : Term();
  }
  if (isFloat) {
    if (step == accumulator)
      return realLike(step, -0.0);
    Term other = combinedWith(Op::Add, step, accumulator);
    return other && !other.uses(accumulator) ? other : Term();
  }
  if (Linear(step).coefficientOf(accumulator) != 1)
    return {};
  Term addend = step - accumulator;
  return addend.uses(accumulator) ? Term() : addend;
}

/// An integer sum from x is x plus the sum from 0.
Term startSumAtZero(const OpenLoop &loop) {
  Term init = loop.inits[0];
  if (init.isValue(0) || init.sort().isFloat() ||
      !loop.context.addendOf(loop.steps[0], loop.accumulators[0]))
    return {};
  Binder rest = loop;
  rest.inits[0] = like(init, 0);
  return loop.by(StartSumAtZero, init + loop.again(rest));
}

} // namespace tosatv
