// Proves that a rewrite is one that the fast-math flags of `before` permit.
#pragma once

#include "semantics/term/FastMath.h"
#include "validator/prove/Prover.h"

namespace tosatv {

class Permits {
public:
  explicit Permits(Prover &prover)
      : prover(prover), context(prover.proof.context) {}

  /// As `Prover::refines`. The normal forms must keep flags and their operands.
  bool refines(Normal before, Normal after, ArrayRef<Term> shape);
  /// Whether each value that `b` may have is one that `a` may.
  bool allows(Term a, Term b);

  /// Its steps hold over the reals.
  Journal journal;

private:
  bool compute(Term a, Term b);
  bool allowsEach(ArrayRef<Term> a, ArrayRef<Term> b, bool commutes);
  bool allowsSameForm(Term a, Term b);
  bool allowsSameLoop(Term a, Term b);
  bool allowsSameOp(Term a, Term b);
  bool allowsContraction(Term a, Term b);
  bool allowsReciprocal(Term a, Term b);
  bool allowsOtherZero(Term a, Term b);
  bool allowsApproximation(Term a, Term b);
  bool allowsReassociation(Term a, Term b);
  bool staysDefined(Term before, Term after);

  Term flagged(unsigned flags, Op op, ArrayRef<Term> operands);
  bool hasFlags(Term term);
  Term withoutFlags(Term term);

  Prover &prover;
  Simplifier &context;
  llvm::DenseMap<std::pair<Term, Term>, bool> known, maps;
  llvm::DenseMap<Term, bool> flaggedTerms;
};

} // namespace tosatv
