// What a proof of refinement has to show, and one attempt to show it.
#pragma once

#include "validator/audit/Audit.h"
#include "validator/obligations/Suspect.h"
#include "validator/pair/Choices.h"
#include "validator/result/Result.h"

namespace tosatv {

struct Attempt {
  SmallVector<Chosen> choices;
  bool isThorough = false;
  /// Limits each dynamic size, and the trips of each while loop.
  std::optional<unsigned> bound;
  AuditMode audit = AuditMode::Sample;
  /// For the proof, which gets more if the functions are large.
  Work work = 0;
  /// For the solver's part in the audit.
  Work auditWork = 0;
  bool takesShortcuts = true;
  Work enumerationWork = 0;
  /// Whether it uses the tolerance, and not only exact equality.
  bool boundsErrors = false;
};

/// Where to look for a counterexample.
struct Hint {
  llvm::DenseMap<size_t, uint64_t> scalars;
  struct Element {
    size_t symbol;
    SmallVector<int64_t> index;
    uint64_t bits;
  };
  std::vector<Element> elements;
  /// The element of the output at which the claim looked false.
  SmallVector<int64_t> index;
};

/// What a proof is trying to show, in the words for its failure.
struct Goal {
  std::string reason;
  std::vector<Note> notes;
};

/// Its goal is the one that was not shown, or else says why a proof is vacuous.
struct ProofOutcome : Goal {
  bool proved = false, vacuous = false;
  /// Whether more work might have got further.
  bool lacksWork = false;
  std::vector<Hint> hints;
  /// Whether the first layer that did not match comes after one that did.
  bool hasMatchedLayers = false;
  std::optional<Suspect> suspect;
  /// Of a proof; it does not stand if this has a failure.
  AuditOutcome audit;
  /// How many steps each rule took part in.
  std::vector<int64_t> ruleUses;
  /// How much of `Attempt::enumerationWork` it used.
  Work enumerationWork = 0;
  /// What else a proof rests on.
  std::vector<std::string> assumptions;
  bool usesTolerance = false;
  std::optional<WorstError> worstError;
};

/// The values that `symbol` may have, if it is an index.
Interval rangeOf(const Workspace &workspace, const Symbol &symbol);

/// What each symbol is in a normal form that a replay runs.
std::vector<Term> symbolsForRuns(const Workspace &workspace,
                                 Simplifier &context);

/// Calls `onGoal` before each part that may take long.
ProofOutcome tryToProve(const Pair &pair, const Attempt &attempt,
                        Solver &solver,
                        function_ref<void(const Goal &)> onGoal);

} // namespace tosatv
