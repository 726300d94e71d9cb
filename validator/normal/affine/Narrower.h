// Simplifies a term by what is known at each place in it: some assumptions, the
// conditions of the choices on the way there, and the bounds of the loops
// around it. The normal form knows none of these. Given i < n,
//
//   i + 8 <= n ? fold(j < min(8, n - i): ...) : x[min(i, n - 1)]
//
// becomes
//
//   i + 8 <= n ? fold(j < 8: ...) : x[i]
//
// The result equals the term wherever the assumptions hold.
#pragma once

#include "validator/normal/affine/Constraints.h"

namespace tosatv {

class Narrower {
public:
  explicit Narrower(Simplifier &context) : known(context), context(context) {}

  Term operator()(Term term);

  /// Adds to `known`, in the simplest form that the earlier conditions allow.
  void assume(Term condition);

  /// Leaves the rest of the term as it is.
  void stop() { isStopped = true; }

  /// Add to this before the first term.
  Constraints known;
  /// The index of a read is written as one of these, if it equals one.
  Terms preferred;
  /// Gives what a read is to become, or null. `known` holds what applies there.
  std::function<Term(Term)> replaceRead;

private:
  class Place;

  Term rebuild(Term term);
  Term under(Term condition, Term term);
  Term decide(Term condition);
  Term narrowConjunction(Term condition);
  Term narrowIndex(Term index);
  Term narrowRead(Term original, Terms operands);
  Term narrowBinder(Term term);
  bool mayAsk() const;

  Simplifier &context;
  TermMap results;
  bool isStopped = false;
};

} // namespace tosatv
