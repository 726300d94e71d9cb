// Makes variables, and names those of a binder so that equal binders are one.
#pragma once

#include "validator/normal/RuleFamily.h"
#include "validator/normal/TermFacts.h"

namespace tosatv {

class Binders : RuleFamily {
public:
  Binders(Simplifier &context, StepLog &log, TermFacts &facts)
      : RuleFamily(context, log), facts(facts) {}

  // `Simplifier` has these too, and says what they do.
  Term indexBelow(Term bound);
  Terms indicesBelow(ArrayRef<Term> bounds);
  Terms elementIndices(ArrayRef<Term> bounds);
  Term accumulator(Sort sort, bool keepsShape);
  Term rangedLeaf(Op op, Sort sort, uint64_t payload, Interval values);
  Term placeholder(Term replaced, unsigned number);
  Binder open(Term binder);
  Term asGiven(Binder binder);
  Term asGiven(const Binder &loop, size_t wanted);

  /// Closes `binder`, with its variables named by level and place.
  Term canonical(Binder binder);
  static bool keepsShape(Term accumulator);
  /// The level in a variable's name, or 0 if it is a new one.
  static unsigned levelOf(Term variable);

private:
  Term boundedVariable(uint64_t name, Term bound);

  TermFacts &facts;
};

} // namespace tosatv
