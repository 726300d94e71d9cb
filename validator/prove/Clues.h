// What a failed proof leaves behind, for the report and for the search.
#pragma once

#include "encoder/smt/Solver.h"

namespace tosatv {

/// A comparison that went to the solver whole.
struct OpenClaim {
  Term before, after;
  Terms known;
};

struct Clues {
  /// Where claims looked false. Variables of a result's index are those of
  /// `Simplifier::elementIndices`.
  std::vector<Model> models;
  /// The earliest named map of `after` that matched nothing.
  Term firstUnmatched;
  /// The loops of `after` in a comparison that failed.
  TermSet unmatchedLoops;
  /// The first one in the last result that was compared.
  OpenClaim openClaim;
  /// The last guess for an induction that failed: where the first iteration of
  /// a loop of `after` begins in one of `before`, and how far each one goes.
  std::optional<std::pair<Term, Term>> triedProgress;
  bool solverGaveUp = false;
};

} // namespace tosatv
