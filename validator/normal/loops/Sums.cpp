// The rules for a fold of one sum, minimum or maximum.

#include "validator/normal/Views.h"
#include "validator/normal/loops/OpenLoop.h"
#include "validator/normal/loops/Reduction.h"

namespace tosatv {

using enum Rewrite;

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
  if (Combiner{op}.ignores(then, loop.inits[0]))
    rest.steps[0] = select(~condition, apply(op, old, otherwise), old);
  else if (Combiner{op}.ignores(otherwise, loop.inits[0]))
    rest.steps[0] = select(condition, apply(op, old, then), old);
  return rest.steps[0].is(Op::Select) ? loop.by(SkipNeutral, loop.again(rest))
                                      : Term();
}

/// A sum that is never -0.0 cannot tell which zero is added to it.
Term ignoreZeroSigns(const OpenLoop &loop) {
  Term old = loop.accumulators[0],
       element = combinedWith(Op::Add, loop.steps[0], old);
  if (!element || !old.sort().isFloat() ||
      !Combiner{Op::Add}.ignores(like(old, 0), loop.inits[0]))
    return {};
  Term plainer = FloatRules::upToZeroSign(element);
  if (plainer == element)
    return {};
  Binder rest = loop;
  rest.steps[0] = old + plainer;
  return loop.by(IgnoreZeroSigns, loop.again(rest));
}

/// An integer sum from x is x plus the sum from 0.
Term startSumAtZero(const OpenLoop &loop) {
  Term init = loop.inits[0];
  if (init.isValue(0) || !init.sort().isInt())
    return {};
  if (std::optional<Reduction> sum = Reduction::of(loop.context, loop);
      !sum || sum->combiner.op != Op::Add)
    return {};
  Binder rest = loop;
  rest.inits[0] = like(init, 0);
  return loop.by(StartSumAtZero, init + loop.again(rest));
}

} // namespace tosatv
