// Rules for bit vectors. Arithmetic on indices goes back to being an index
// wherever the ranges show that it does not wrap.
#pragma once

#include "validator/normal/TermFacts.h"
#include "validator/normal/rules/ExtremeRules.h"

namespace tosatv {

class IntegerRules : RuleFamily {
public:
  IntegerRules(Simplifier &context, StepLog &log, TermFacts &facts,
               ExtremeRules &extremes)
      : RuleFamily(context, log), facts(facts), extremes(extremes) {}

  /// A strict operator on integers.
  Term simplify(Op op, Sort sort, ArrayRef<Term> operands);

private:
  bool isLongSum(Term term);
  Term throughIndices(Op op, Term a, Term b);
  Term simplifyConversion(Op op, Sort sort, Term a);
  Term simplifyComparison(Op op, Term a, Term b);
  Term simplifyProduct(Term a, Term b);
  Term simplifyShift(Op op, Term a, Term b);

  TermFacts &facts;
  ExtremeRules &extremes;
  TermSet longSums;
};

} // namespace tosatv
