// What the prover should try. Nothing here is trusted: a bad guess costs a
// proof, and cannot make one.
#pragma once

#include "validator/normal/Simplifier.h"

namespace tosatv {

/// Those of `all` that the unknown `head` is likeliest to equal, best first.
Terms likelyPartners(Simplifier &context, Term head, ArrayRef<Term> all);

/// A condition under which loops in `a` and `b` may match, or null.
Term guessCase(Simplifier &context, Term a, Term b);

/// The solver is weak at products and quotients. Once a choice under one is
/// made, the simplifier often removes it, as in `(select(c, x, z) - z) * w`.
Term findChoiceInProduct(Term claim);

/// An index with a small bound on whose value a loop in `a` or `b` branches, as
/// code does that was unrolled lane by lane. Null if there is none.
Term guessLane(Term a, Term b);

/// An index with a constant bound that `a` and `b` test over `maxTests` times,
/// as a concatenation of many pieces does. Null if there is none.
Term guessPiecewiseIndex(Term a, Term b, size_t maxTests);

/// Once one layer of a network differs, so do all that follow it. This says how
/// far behind a term's fault lies, so that the prover can give up early.
class Faults {
public:
  /// 0 if nothing under `unknowns` failed to match. Otherwise the length of the
  /// longest chain of failed maps, each under the next.
  unsigned distanceOf(ArrayRef<Term> unknowns);
  unsigned distanceOfMap(Term map) const { return distances.lookup(map); }

  /// Runs `compare`, which tries to match `map`, and notes how that went.
  bool track(Term map, bool isFold, function_ref<bool()> compare);

private:
  llvm::DenseMap<Term, unsigned> distances;
  /// The greatest distance that the current comparison has met.
  unsigned seen = 0;
};

} // namespace tosatv
