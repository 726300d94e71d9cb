// Proves claims about terms in normal form. It never refutes: a failure only
// leaves models, which may lead to a counterexample.
#pragma once

#include "encoder/smt/Solver.h"
#include "validator/normal/Normalizer.h"
#include "validator/prove/Facts.h"
#include "validator/support/Deadline.h"

#include "llvm/ADT/MapVector.h"

namespace tosatv {

/// The public methods throw `OutOfTime` at the deadline.
class Prover {
public:
  struct Options {
    /// Whether equal subterms must agree in the bits of their NaNs too.
    bool tracksNaNs = false;
    /// Whether -0.0 and +0.0 are equal as results.
    bool ignoresZeroSign = false;
    /// Unrolls long loops, tries each element of a small tensor by itself, and
    /// gives the solver more time.
    bool isThorough = false;
  };

  Prover(Simplifier &context, Solver &solver, Deadline deadline,
         Options options)
      : facts(context), context(context), solver(solver), deadline(deadline),
        options(options) {}

  bool prove(Term claim);
  /// Whether `after` has the value of `before` at each element that it defines.
  bool refines(Normal before, Normal after, ArrayRef<Term> shape);
  /// The first of `conditions` that contradicts those before it, if any is
  /// found to.
  std::optional<size_t> findContradiction(ArrayRef<Term> conditions);

  Facts facts;
  /// The facts of which some claim was shown from an instance.
  TermSet usedFacts;
  /// The closed ones among those instances, each with its fact.
  llvm::MapVector<Term, Term> usedInstances;
  /// Where claims looked false. Variables of a result's index are those of
  /// `Simplifier::elementIndices`.
  std::vector<Model> models;
  /// The earliest named map of `after` that matched nothing.
  Term firstUnmatched;
  /// The first comparison in the last `refines` that went to the solver whole.
  struct OpenClaim {
    Term before, after;
    Terms known;
  };
  OpenClaim openClaim;
  bool solverGaveUp = false;

private:
  /// How alike two floats must be.
  enum class Likeness : uint8_t { Interchangeable, AsResults };

  // Conclusions.cpp. These enter a claim in the journal, and give true.
  bool conclude(Rewrite rule, Term a, Term b, std::vector<Term> premises);
  bool conclude(Rewrite rule, Term a, Term b, Likeness likeness,
                std::vector<Term> premises);
  Term firstStepsOf(Term status);
  /// Gives `instances`, which `source` has just made.
  std::vector<Term> relyOn(const Facts &source, ArrayRef<Term> instances);

  // Prover.cpp
  bool forAll(ArrayRef<Term> indices, ArrayRef<Term> bounds,
              function_ref<bool(Rewriter &)> goal);
  bool proveQuantified(Term claim);
  bool proveLoopStatus(Term status);
  bool equal(Term a, Term b, Likeness likeness = Likeness::Interchangeable);
  bool equalScalars(Term a, Term b, Likeness likeness);
  bool equalTensors(Term a, Term b);
  bool equalByCases(Term a, Term b, Likeness likeness);
  Term unroll(Term result);
  bool expand(Term &a, Term &b, function_ref<Term(Term)> expansion);

  // Matching.cpp
  Term unify(Term a, Term b);
  Term applyLemma(Term head);
  Term findMatch(Term head, ArrayRef<Term> candidates);
  bool proveLemma(Term a, Term b);
  bool equalUnknowns(Term a, Term b);
  bool matchLoops(Term a, Term b);
  std::optional<Rewrite> alignLoops(const Binder &a, const Binder &b,
                                    bool isStatus);
  bool matchIterations(const Binder &a, const Binder &b, bool isStatus);
  bool matchSteps(const Binder &a, Binder b, ArrayRef<size_t> partners,
                  bool isStatus);
  bool agreeAfterFirstStep(const Binder &a, const Binder &b);
  bool isUnordered(const Binder &loop);

  // Scalars.cpp
  Term claimEqual(Term a, Term b, Likeness likeness);
  bool decide(Term a, Term b, Likeness likeness);
  std::optional<bool> evaluate(Term claim);
  Term sweep(Term a, Term b);
  bool equalLocally(Term a, Term b, Likeness likeness);
  Term findSufficient(ArrayRef<Term> known, Term claim);
  bool holdsWithout(const TermSet &details, Term claim);
  bool solve(ArrayRef<Term> given, Term claim, double seconds, bool keepsModel);

  Simplifier &context;
  Solver &solver;
  Deadline deadline;
  Options options;

  /// For a named map of `after`: its element, as a read of one of `before`.
  TermMap lemmas;
  llvm::DenseSet<std::pair<Term, Term>> failedLemmas;
  /// For a named map that matched nothing: 1, plus the most for one under it.
  llvm::DenseMap<Term, unsigned> distanceFromFault;
  unsigned faultsSeen = 0;
  /// Claims that hold, or were not shown to, without any facts.
  llvm::DenseMap<Term, bool> localClaims;
  unsigned caseDepth = 0, solverTimeouts = 0;
};

/// What a solver takes as unknown under `term`, beyond inputs: reads of
/// computed tensors, the results of loops, and opaque values.
Terms unknownsUnder(Term term);
/// The tensor that an unknown reads, or else the unknown itself.
inline Term sourceOf(Term unknown) {
  return unknown.is(Op::Read) ? unknown[0] : unknown;
}

} // namespace tosatv
