// Rules for maps, and for reads of tensors.
#pragma once

#include "validator/normal/Binders.h"

namespace tosatv {

class MapRules : RuleFamily {
public:
  MapRules(Simplifier &context, StepLog &log, TermFacts &facts,
           Binders &binders)
      : RuleFamily(context, log), facts(facts), binders(binders) {}

  // Each of these two is a step of its own.

  /// Closes a `Map` or an `All`.
  Term close(const Binder &map);
  /// The element of a `Map` or a `Named` map.
  Term instantiate(Term map, ArrayRef<Term> at);

  /// A read of anything but a `Map`.
  Term simplifyRead(ArrayRef<Term> operands);

private:
  Term simplify(Binder map);
  Term dropUnusedDimensions(Binder all);
  Term nameFolds(const Binder &map);
  bool isLarge(Term element);
  Term name(const Binder &map, Term body);

  TermFacts &facts;
  Binders &binders;
  /// The value of each read of a map so far.
  TermMap inlinedReads;
  /// Those of them that added to `Simplifier::numExposures`.
  TermSet exposingReads;
};

} // namespace tosatv
