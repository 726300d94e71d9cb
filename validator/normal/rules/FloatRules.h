// Rules for floats. Each is exact in IEEE arithmetic, apart from the bits of a
// NaN; where those can be seen, `Quiet` hides them.
#pragma once

#include "validator/normal/rules/ExtremeRules.h"

namespace tosatv {

class FloatRules : RuleFamily {
public:
  FloatRules(Simplifier &context, StepLog &log, ExtremeRules &extremes)
      : RuleFamily(context, log), extremes(extremes) {}

  /// A strict operator on floats.
  Term simplify(Op op, Sort sort, ArrayRef<Term> operands, uint64_t payload);

  /// `term`, up to the sign of a zero: without the additions of +0.0 in it.
  static Term upToZeroSign(Term term, int depth = 4);

private:
  Term simplifySum(Term a, Term b);
  Term simplifyProduct(Op op, Term a, Term b);
  bool isNeverNegativeZero(Term term, Term assumed = {}, int depth = 6);

  ExtremeRules &extremes;
};

} // namespace tosatv
