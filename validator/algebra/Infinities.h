// Where a term in normal form is infinite, over the reals.
#pragma once

#include "validator/normal/Simplifier.h"
#include "validator/real/Classes.h"

namespace tosatv {

class Infinities {
public:
  Infinities(Simplifier &context, Classes &classes)
      : context(context), classes(classes) {}

  /// The condition that `term`, if it is defined, is that infinity.
  Term where(Term term, bool isNegative);
  /// Whether `condition` is one of those that `where` cannot take apart.
  bool isBasic(Term condition) const { return basic.contains(condition); }

private:
  Term compute(Term term, bool isNegative);
  Term ofProduct(Term a, Term b, bool isNegative);
  Term ofResult(Term term, bool isNegative);
  bool meetsOtherValue(const Binder &loop, Term element, bool isNegative);
  Term test(Term term, bool isNegative);

  Simplifier &context;
  Classes &classes;
  std::array<TermMap, 2> known;
  TermSet basic;
};

} // namespace tosatv
