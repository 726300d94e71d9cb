// Indices are polynomials over quotients. A remainder is written with its
// quotient, so that splitting and merging dimensions cancel by themselves.
#pragma once

#include "validator/normal/RuleFamily.h"
#include "validator/normal/TermFacts.h"

namespace tosatv {

class IndexRules : RuleFamily {
public:
  IndexRules(Simplifier &context, StepLog &log, TermFacts &facts)
      : RuleFamily(context, log), facts(facts) {}

  /// A strict operator on indices.
  Term simplify(Op op, Sort sort, ArrayRef<Term> operands);
  /// `linear < 0`, or null if a coefficient has overflowed.
  Term isBelowZero(Linear linear);

private:
  Term isZero(Linear linear);
  Term divide(Linear dividend, Wide divisor);
  Term divide(Term dividend, Term divisor);

  TermFacts &facts;
};

} // namespace tosatv
