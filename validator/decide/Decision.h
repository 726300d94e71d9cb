// Takes one pair of translated functions through the stages of a strategy.
#pragma once

#include "validator/decide/Strategy.h"
#include "validator/decide/Validate.h"
#include "validator/obligations/Streamlined.h"
#include "validator/refute/Search.h"

#include "llvm/ADT/ScopeExit.h"

#include <chrono>

namespace tosatv {

/// Adds the time until it ends to a phase of `result`.
inline auto timePhase(FunctionResult &result, const char *phase) {
  using Clock = std::chrono::steady_clock;
  return llvm::scope_exit([&result, phase, start = Clock::now()] {
    result.phases[phase] +=
        std::chrono::duration<double>(Clock::now() - start).count();
  });
}

/// Who a decision is for. Triage needs only the verdict, and must not replace
/// the interim result that it is about.
enum class Audience : uint8_t { User, Triage };

class Decision {
public:
  Decision(Pair &pair, const ValidationOptions &options, Audience audience,
           Purse &purse, Solver &solver, FunctionResult &result)
      : pair(pair), options(options), audience(audience), purse(purse),
        solver(solver), result(result) {}

  /// Stops at the first stage that settles the verdict.
  void run(ArrayRef<Stage> stages);

  /// Whether the first inputs ran out of fuel.
  bool isLarge = false;

private:
  // Each of these says whether it has settled the verdict.
  bool runStage(const Stage &stage, Budget budget);
  bool prove(Attempt attempt, Work work);
  bool proveWithEachChoice(bool isThorough, Budget budget);
  bool proveBounded(Budget budget);
  bool runInputs(unsigned count, Work fuel, Budget budget);
  bool runLarge(const Stage &stage, Budget budget);
  bool steer(Budget budget);
  bool boundErrors(Budget budget);
  bool runWithOneLibrary(unsigned count, Budget budget);
  bool refute(function_ref<std::optional<Witness>()> find);

  bool isRoundingAlone(const Witness &witness);
  std::optional<Witness> findWorse(Severity than, Budget budget);
  std::vector<Hint> hintsOnOrdinaryInputs(Work work);
  std::string findAuditFailure(const Attempt &attempt,
                               const ProofOutcome &proof);
  void announce(const FunctionResult &soFar, llvm::StringRef what) const;
  Search &search();

  Pair &pair;
  const ValidationOptions &options;
  Audience audience;
  Purse &purse;
  Solver &solver;
  FunctionResult &result;

  std::vector<SmallVector<Chosen>> choices = choicesToTry(pair);
  llvm::StringRef activity;
  /// The search may hold its terms.
  std::optional<Streamlined> streamlined;
  std::optional<Search> startedSearch;
  std::vector<Hint> hints;
  bool hasMatchedLayers = false;
  std::optional<Suspect> suspect;
  std::optional<Note> nearMiss;
};

} // namespace tosatv
