// Proves claims about terms in normal form, by taking them apart into
// equalities of scalars. It never refutes: a failure only leaves clues.
//
// To show that two tensors are equal, it reads both at a symbolic index. The
// matcher replaces each loop of the second by one of the first, and the scalar
// prover decides what is left. Where that fails, it unfolds large maps, narrows
// both terms by the facts, splits cases, groups loops alike by induction, and
// unrolls short loops, in that order, and tries again.
#pragma once

#include "validator/normal/Normalizer.h"
#include "validator/prove/Matching.h"
#include "validator/prove/Scalars.h"
#include "validator/support/Limits.h"

namespace tosatv {

/// The methods throw `OutOfWork` once the context's budget is spent.
class Prover {
public:
  Prover(Simplifier &context, Solver &solver, ProofOptions options)
      : proof(context, options), scalars(proof, solver, clues),
        context(context), matcher(*this, proof, faults, clues) {}
  Prover(const Prover &) = delete;

  bool prove(Term claim);
  /// Whether `after` has the value of `before` at each element that it defines.
  bool refines(Normal before, Normal after, ArrayRef<Term> shape);
  bool equal(Term a, Term b, Likeness likeness = Likeness::Interchangeable);
  /// The same for a lemma, which stands outside the cases that led to it.
  bool equalAfresh(Term a, Term b);

  /// `b`, with each loop that equals one of `a` replaced by it.
  Term unify(Term a, Term b) { return matcher.unify(a, b); }

  /// Counts one attempt at the step of an induction.
  bool mayTryInduction();

  Proof proof;
  Clues clues;
  ScalarProver scalars;

private:
  bool forAll(ArrayRef<Term> indices, ArrayRef<Term> bounds,
              function_ref<bool(Rewriter &)> goal);
  bool proveQuantified(Term claim);
  bool proveLoopStatus(Term status);
  bool equalScalars(Term a, Term b, Likeness likeness);
  bool equalTensors(Term a, Term b);
  bool equalByCases(Term a, Term b, Likeness likeness);
  bool equalByHalves(Term a, Term b, Term index, Likeness likeness);
  bool equalByLanes(Term a, Term b, Term lane, Likeness likeness);
  bool equalAsPolynomials(Term a, Term b, Likeness likeness);
  bool equalRegrouped(Term a, Term b, Likeness likeness);
  bool expand(Term &a, Term &b, function_ref<Term(Term)> expansion);

  Simplifier &context;
  Faults faults;
  Matcher matcher;
  unsigned caseDepth = 0, inductionDepth = 0, numInductions = 0;
  Work identityWork = 0;
  size_t maxPieces = limits::maxPieces;
};

} // namespace tosatv
