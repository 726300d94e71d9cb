// Finds, for each fold or loop of `after`, the one of `before` that it equals.
//
// `unify` replaces an unknown only by a term that was proved equal to it, so
// its result may stand in for its argument. What it proves of a whole named
// map, it keeps as a lemma, which makes a network's proof linear in its layers.
//
// Say `before` has `A[i, j] = sum(k: x[i, k] * w[k, j])`, and `after` computes
// the transpose `B[j, i]`. To compare `relu(A[i, j])` with `relu(B[j, i])`,
// `findLayout` proposes `B[p, q] = A[q, p]`. The prover shows that for all `p`
// and `q`, and each later read within the bounds of `B` becomes a read of `A`.
#pragma once

#include "validator/prove/Clues.h"
#include "validator/prove/Guesses.h"
#include "validator/prove/Proof.h"

namespace tosatv {

class Prover;

class Matcher {
public:
  Matcher(Prover &prover, Proof &proof, Faults &faults, Clues &clues)
      : prover(prover), proof(proof), context(proof.context), faults(faults),
        clues(clues) {}

  /// `b`, with each unknown that equals one of `a` replaced by it. Against a
  /// constant, as for a condition, the facts supply the candidates.
  Term unify(Term a, Term b);

private:
  Term applyLemma(Term head, function_ref<bool()> isInside);
  Term findMatch(Term head, ArrayRef<Term> all, function_ref<bool()> isInside);
  bool proveLemma(Term a, Term b);
  bool equalUnknowns(Term a, Term b);

  Prover &prover;
  Proof &proof;
  Simplifier &context;
  Faults &faults;
  Clues &clues;
  /// For a named map of `after`: its element, as a read of one of `before`.
  TermMap lemmas;
  llvm::DenseSet<std::pair<Term, Term>> triedLemmas;
};

} // namespace tosatv
