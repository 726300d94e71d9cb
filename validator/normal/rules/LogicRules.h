// Rules for conditions, which are made of sorted conjunctions and negations.
#pragma once

#include "validator/normal/rules/IndexRules.h"

namespace tosatv {

class LogicRules : RuleFamily {
public:
  LogicRules(Simplifier &context, StepLog &log, IndexRules &indices)
      : RuleFamily(context, log), indices(indices) {}

  /// A strict operator on two conditions.
  Term simplify(Op op, Term a, Term b);
  /// The conjunction of `parts`, of which none is a conjunction.
  Term conjoin(Terms parts);

private:
  Term negate(Term condition);
  Term simplifyXor(Term a, Term b);

  // Each of these takes the sorted parts of a conjunction, and some of them.
  Term dropKnownConjuncts(const Terms &parts, Term a);
  Term resolve(const Terms &parts, Term a, ArrayRef<Term> others);
  Term combineBounds(const Terms &parts, Term a, ArrayRef<Term> others);
  Term keepTighterBound(const Terms &parts, Term a, Term b);
  Term meetBounds(const Terms &parts, Term a, Term b);
  Term replace(Terms parts, ArrayRef<Term> old, Term replacement);

  IndexRules &indices;
};

} // namespace tosatv
