// The state of one proof: what it may take for granted, and what it has
// concluded from what.
#pragma once

#include "validator/prove/Facts.h"

#include "llvm/ADT/MapVector.h"

namespace tosatv {

/// How alike two floats must be.
enum class Likeness : uint8_t { Interchangeable, AsResults };

struct ProofOptions {
  /// Whether equal subterms must agree in the bits of their NaNs too.
  bool tracksNaNs = false;
  /// Whether -0.0 and +0.0 are equal as results.
  bool ignoresZeroSign = false;
  /// Unrolls long loops, tries each element of a small tensor by itself, and
  /// lets the solver work longer on a whole claim.
  bool isThorough = false;
  /// What the solver's queries take their shares of.
  Work solverWork = Budget::unlimited().left();
  /// For trying each value of a few bits. It comes on top of the proof's work.
  Work enumerationWork = 0;
};

class Proof {
public:
  Proof(Simplifier &context, ProofOptions options)
      : context(context), options(options), facts(context) {}

  /// The condition that `a` and `b` are alike.
  Term claimEqual(Term a, Term b, Likeness likeness) const;

  /// These enter a claim in the journal, for the audit, and give true.
  bool conclude(Rewrite rule, Term a, Term b, std::vector<Term> premises);
  bool conclude(Rewrite rule, Term a, Term b, Likeness likeness,
                std::vector<Term> premises);
  /// Gives `instances`, which `source` has just made, and notes their use.
  std::vector<Term> relyOn(const Facts &source, ArrayRef<Term> instances);

  /// `term`, as simple as the facts about indices make it.
  Term narrow(Term term);
  /// The result of a fold, iteration by iteration. Null if there are too many.
  Term unroll(Term result);

  Simplifier &context;
  const ProofOptions options;
  Facts facts;
  /// The facts of which some claim was shown from an instance.
  TermSet usedFacts;
  /// The closed ones among those instances, each with its fact.
  llvm::MapVector<Term, Term> usedInstances;
  /// Whether the current claim is to justify a replacement of one term by
  /// another.
  bool isReplacing = false;
  /// Whether one has involved a loop over tensors. The new term may then stand
  /// where its own function never gets, and read such a tensor past its sizes.
  /// So the proof holds only if `Simplifier::numExposures` stays 0.
  bool hasReplacedLoopTensor = false;
};

/// How many points a domain has at most, if that is not above `limit`.
std::optional<int64_t> sizeWithin(Simplifier &context, ArrayRef<Term> bounds,
                                  int64_t limit);
/// Calls `visit` on each point that may lie in a domain of that `size`, while
/// it gives true.
bool forEachPoint(
    Simplifier &context, ArrayRef<Term> bounds, int64_t size,
    function_ref<bool(ArrayRef<Term> point, Term isInside)> visit);

} // namespace tosatv
