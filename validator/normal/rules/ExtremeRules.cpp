#include "validator/normal/rules/ExtremeRules.h"

#include "validator/normal/Simplifier.h"
#include "validator/normal/Views.h"

#include <cmath>

namespace tosatv {

using enum Rewrite;

Term ExtremeRules::simplify(Op op, Term a, Term b) {
  if (a.isConst())
    std::swap(a, b);
  if (a == b)
    return by(ExtremeOfItself, a);
  if (a.sort().isFloat()) {
    if (isReal(b, op == Op::Max ? -INFINITY : INFINITY))
      return by(ExtremeOfInfinity, a);
  } else if (Interval x = context.range(a), y = context.range(b);
             x.high <= y.low || y.high <= x.low) {
    return by(ExtremeByRange, (x.high <= y.low) == (op == Op::Min) ? a : b);
  }
  if (!b.isConst() || !(a.is(Op::Min) || a.is(Op::Max)) || !a[1].isConst())
    return {};
  if (a.is(op))
    return by(ExtremeTwice, apply(op, a[0], apply(op, a[1], b)));
  // A clamp takes its maximum first.
  return op == Op::Max ? by(OrderClamp, min(max(a[0], b), max(a[1], b)))
                       : Term();
}

} // namespace tosatv
