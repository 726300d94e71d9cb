// Decides equalities of scalars, by evaluation or in the solver. Loops and
// computed tensors are unknowns here.
#pragma once

#include "validator/prove/Clues.h"
#include "validator/prove/Proof.h"
#include "validator/prove/Simulation.h"

namespace tosatv {

class ScalarProver {
public:
  ScalarProver(Proof &proof, Solver &solver, Clues &clues)
      : proof(proof), context(proof.context), solver(solver), clues(clues) {}

  /// Whether the facts make `a` and `b` alike. A failure leaves clues.
  bool decide(Term a, Term b, Likeness likeness);
  /// See Extremes.h.
  bool equalAsExtremes(Term a, Term b, Likeness likeness);
  /// The same, knowing that a fold without iterations gives its start.
  bool decideWithEmptyFolds(Term a, Term b, Likeness likeness);
  /// Runs a claim about constants at each value of its indices.
  std::optional<bool> evaluate(Term claim);
  /// Whether `claim` follows from `given`, with little work and no clues. The
  /// caller enters that in the journal.
  bool follows(ArrayRef<Term> given, Term claim) {
    return solve(given, claim, Query::OnTheSide);
  }

  Work workEnumerated() const { return enumerated; }

private:
  enum class Query : uint8_t { OnTheSide, Whole };

  bool solve(ArrayRef<Term> given, Term claim, Query query);
  Solver::Answer ask(ArrayRef<Term> known, Term claim, Precision precision,
                     Query query, Model *model);
  std::optional<bool> enumerate(ArrayRef<Term> given, Term claim,
                                const Simulation &simulation);
  void keep(Model model);
  Term sweep(Term a, Term b);
  bool equalLocally(Term a, Term b, Likeness likeness);
  Term findSufficient(ArrayRef<Term> known, Term claim);
  TermMap findEqualIndices(ArrayRef<Term> given, Term claim);
  bool solveByCases(ArrayRef<Term> given, Term claim, Term condition);
  bool holdsWithout(const TermSet &details, Term claim);

  Proof &proof;
  Simplifier &context;
  Solver &solver;
  Clues &clues;
  /// Claims that hold, or were not shown to, without any facts.
  llvm::DenseMap<Term, bool> localClaims;
  unsigned numGiveUps = 0, numOpenCases = 0;
  Work enumerated = 0;
};

} // namespace tosatv
