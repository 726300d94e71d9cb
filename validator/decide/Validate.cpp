#include "validator/decide/Validate.h"

#include "validator/decide/Triage.h"
#include "validator/refute/Describe.h"
#include "validator/refute/Steer.h"

#include "llvm/ADT/ScopeExit.h"

#include <fmt/format.h>

using namespace mlir;

namespace tosatv {
namespace {

enum class Effort : uint8_t { Quick, Full };

/// Proofs and searches take turns, each cheap before it is costly.
class Decision {
public:
  Decision(Pair &pair, const ValidationOptions &options, Deadline deadline,
           Solver &solver, FunctionResult &result)
      : pair(pair), options(options), deadline(deadline), solver(solver),
        result(result) {}

  void run(Effort effort);

private:
  bool prove(Attempt attempt, Deadline limit);
  std::string findAuditFailure(const Attempt &attempt,
                               const ProofOutcome &proof);
  bool proveWithEachChoice(bool isThorough, Deadline limit);
  bool refute(function_ref<std::optional<Witness>()> find);
  bool refuteWith(unsigned numInputs, uint64_t budget, Deadline limit);
  bool refuteBySteering(Deadline limit);
  bool proveBounded();

  Pair &pair;
  const ValidationOptions &options;
  Deadline deadline;
  Solver &solver;
  FunctionResult &result;

  std::vector<SmallVector<Chosen>> choices = choicesToTry(pair);
  std::optional<Search> search;
  std::vector<Hint> hints;
  std::optional<Suspect> suspect;
  std::optional<Note> nearMiss;
};

} // namespace

/// Adds the time until it ends to a phase.
static auto timePhase(FunctionResult &result, const char *phase) {
  return llvm::scope_exit([&result, phase, start = Deadline::Clock::now()] {
    result.phases[phase] +=
        std::chrono::duration<double>(Deadline::Clock::now() - start).count();
  });
}

/// The audit of the steps leaves out how terms get into normal form, and how
/// the claims add up. So both functions are run too, as their semantics wrote
/// them.
std::string Decision::findAuditFailure(const Attempt &attempt,
                                       const ProofOutcome &proof) {
  if (!proof.audit.failure.empty() || attempt.bound ||
      attempt.audit == AuditMode::Off)
    return proof.audit.failure;
  constexpr unsigned numInputs = 20;
  constexpr uint64_t budget = 400'000;
  Search rerun(pair);
  for (unsigned number = 0, numCutShort = 0;
       number < numInputs && numCutShort < 2; ++number) {
    if (rerun.tryInput(rerun.generate(number), {}, budget, deadline))
      return "each step passed, but the functions differ when they are run";
    numCutShort += std::exchange(rerun.wasCutShort, false);
  }
  return "";
}

/// Says whether the attempt has settled the verdict, apart from its bound.
bool Decision::prove(Attempt attempt, Deadline limit) {
  auto timer = timePhase(result, "prove");
  attempt.audit = options.audit;
  ProofOutcome outcome = tryToProve(pair, attempt, solver, limit, deadline);
  for (auto [rule, count] : llvm::zip_equal(allRewrites(), outcome.ruleUses))
    if (count > 0)
      result.ruleUses[rule.name.str()] += count;
  if (!outcome.proved) {
    llvm::append_range(hints, outcome.hints);
    if (attempt.choices == choices.front() && !attempt.bound) {
      result.reason = outcome.reason;
      result.notes = outcome.notes;
      if (nearMiss)
        result.notes.push_back(*nearMiss);
    }
    if (!suspect)
      suspect = std::move(outcome.suspect);
    return false;
  }
  result.audit = outcome.audit.tally;
  if (std::string failure = findAuditFailure(attempt, outcome);
      !failure.empty()) {
    result.crashed = true;
    result.reason = "the proof failed its audit: " + failure;
    result.notes.clear();
    return true;
  }
  if (attempt.bound)
    return !outcome.vacuous;

  result.verdict = Verdict::Proved;
  result.vacuous = outcome.vacuous;
  result.reason = outcome.reason;
  result.notes = outcome.notes;
  for (auto [number, chosen] :
       llvm::zip_equal(pair.choicesOf(Side::Before), attempt.choices))
    if (!chosen.follows && !outcome.vacuous)
      result.assumes.push_back(pair.describeChoice(number, chosen.value));
  return true;
}

bool Decision::proveWithEachChoice(bool isThorough, Deadline limit) {
  for (const SmallVector<Chosen> &chosen :
       llvm::drop_begin(choices, isThorough ? 0 : 1))
    if (!limit.hasPassed() && !search->defeats(chosen) &&
        prove({chosen, isThorough, {}}, limit))
      return true;
  return false;
}

bool Decision::refute(function_ref<std::optional<Witness>()> find) {
  std::optional<Witness> witness;
  {
    auto timer = timePhase(result, "search");
    witness = find();
  }
  if (!witness)
    return false;
  auto timer = timePhase(result, "shrink");
  constexpr double maxShrinkSeconds = 2;
  Witness small =
      shrink(pair, std::move(*witness), deadline.share(0.3, maxShrinkSeconds));
  describeRefutation(pair, small, result);
  result.triage = describeDistance(pair, small);
  if (options.onWitness)
    options.onWitness(pair, small, result);
  return true;
}

bool Decision::refuteWith(unsigned numInputs, uint64_t budget, Deadline limit) {
  return refute([&] {
    std::optional<Witness> witness =
        search->tryInputs(numInputs, budget, limit.share(0.75));
    return witness ? witness : search->tryHints(hints, budget, limit);
  });
}

/// Does its work once, when a proof has first found a suspect.
bool Decision::refuteBySteering(Deadline limit) {
  if (!suspect || nearMiss)
    return false;
  return refute([&, &target = *suspect] {
    Steered steered = steer(pair, target, *search, limit);
    nearMiss = result.notes.emplace_back(
        target.value.getLoc(),
        fmt::format(
            "the results differ if an element of this is {}, but no "
            "input was found that shows it",
            formatValue(getElementTypeOrSelf(target.value), steered.nearest)));
    return steered.witness;
  });
}

bool Decision::proveBounded() {
  bool hasSizes =
      llvm::any_of(pair.workspace.symbols, [](const Symbol &symbol) {
        return symbol.kind == Symbol::Size;
      });
  bool hasLoops = false;
  for (const Program *program : {&pair.before, &pair.after})
    hasLoops |= llvm::any_of(postOrder(program->checks),
                             [](Term term) { return term.is(Op::While); });
  if ((!hasSizes && !hasLoops) ||
      !prove({choices.front(), true, options.unroll}, deadline.share(0.3)))
    return false;
  if (result.crashed)
    return true;
  result.verdict = Verdict::Bounded;
  result.reason = fmt::format("no difference with {} up to {}; beyond that, {}",
                              !hasLoops  ? "dynamic sizes"
                              : hasSizes ? "dynamic sizes and trip counts"
                                         : "trip counts",
                              options.unroll, result.reason);
  return true;
}

void Decision::run(Effort effort) {
  if (prove({choices.front(), false, {}}, deadline.share(0.4)))
    return;
  search.emplace(pair);
  constexpr uint64_t smallBudget = 20'000'000, largeBudget = 400'000'000;
  if (effort == Effort::Quick) {
    if (search->tryInputs(100, smallBudget, deadline.share(0.5)))
      result.verdict = Verdict::Refuted;
    else
      proveWithEachChoice(/*isThorough=*/false, deadline);
    return;
  }
  if (refuteWith(400, smallBudget, deadline.share(0.1, 0.4)) ||
      proveWithEachChoice(/*isThorough=*/false, deadline.share(0.05)))
    return;

  // Where one run is long, a search is still far likelier to end than a proof.
  bool isLarge = search->wasCutShort;
  if (isLarge)
    dropPassingChecks(pair, solver, deadline);
  auto tryFew = [&] {
    return search->tryInputs(suspect ? 1 : 16, deadline.budget(),
                             deadline.share(0.15));
  };
  double steeringShare = isLarge ? 0.85 : 0.2;
  if ((isLarge && refute(tryFew)) ||
      refuteBySteering(deadline.share(steeringShare)))
    return;
  hints.clear();
  if (proveWithEachChoice(/*isThorough=*/true, deadline.share(0.4, 10)) ||
      refuteWith(4000, largeBudget, deadline.share(0.3, 2)) ||
      refuteBySteering(deadline.share(steeringShare)))
    return;
  hints.clear();
  if (!proveBounded())
    refute([&] {
      return search->tryHints(hints, largeBudget, deadline.share(0.5));
    });
}

/// The ranks that unranked arguments are tried at go up to this.
constexpr unsigned maxRank = 6;

static std::vector<SmallVector<unsigned>> ranksToTry(size_t count,
                                                     bool &isExhaustive) {
  constexpr size_t maxIndependent = 3;
  isExhaustive = count <= maxIndependent;
  std::vector<SmallVector<unsigned>> all(1);
  for (size_t i = 0; i < (isExhaustive ? count : 1); ++i)
    for (const SmallVector<unsigned> &shorter : std::exchange(all, {}))
      for (unsigned rank = 0; rank <= maxRank; ++rank) {
        all.push_back(shorter);
        all.back().append(isExhaustive ? 1 : count, rank);
      }
  return all;
}

static FunctionResult decide(func::FuncOp before, func::FuncOp after,
                             const ValidationOptions &options,
                             Deadline deadline, Effort effort) {
  Solver solver(options.dumpPrefix);
  size_t numUnranked =
      llvm::count_if(before.getArgumentTypes(),
                     llvm::IsaPred<UnrankedTensorType, UnrankedMemRefType>);
  bool isForced = true;
  std::vector<SmallVector<unsigned>> allRanks =
      ranksToTry(numUnranked, isForced);
  // Code that asks for a rank may treat any one of them specially.
  if (numUnranked > 0)
    before->getParentOp()->walk([&](Operation *op) {
      isForced &= op->getName().stripDialect() != "rank";
    });

  std::optional<FunctionResult> worst;
  AuditTally audit;
  auto severity = [](const FunctionResult &result) {
    return std::pair(result.verdict, !result.vacuous);
  };
  for (const SmallVector<unsigned> &ranks : allRanks) {
    FunctionResult result;
    std::optional<Pair> pair;
    {
      auto timer = timePhase(result, "translate");
      pair.emplace(before, after, options.reading, ranks,
                   options.readingOfAfter);
    }
    Decision(*pair, options, deadline, solver, result).run(effort);
    const Workspace &workspace = pair->workspace;
    if (result.verdict == Verdict::Proved || result.verdict == Verdict::Bounded)
      llvm::append_range(result.assumes, workspace.assumptions);
    llvm::append_range(result.warnings, workspace.warnings);
    for (const KnobInfo &knob : allKnobs())
      if (workspace.consulted[static_cast<size_t>(knob.knob)])
        result.knobs.push_back(knob.name.str());
    result.phases["solver"] = solver.timeSpent.count();

    // Uses force a rank when they rule out the highest one.
    isForced &= !pair->before.isComplete || !llvm::is_contained(ranks, maxRank);
    if (result.verdict == Verdict::Refuted || result.crashed)
      return result;
    audit += result.audit;
    if (!worst || severity(result) > severity(*worst))
      worst = std::move(result);
    if (worst->verdict == Verdict::Unknown && deadline.hasPassed())
      break;
  }

  FunctionResult result = worst.value_or(FunctionResult());
  result.audit = audit;
  if (result.verdict == Verdict::Proved && numUnranked > 0 &&
      (!isForced || result.vacuous)) {
    result.verdict = Verdict::Bounded;
    result.reason =
        fmt::format("no difference with unranked arguments of {} up to {}",
                    numUnranked > 3 ? "one rank" : "rank", maxRank);
    result.vacuous = false;
  }
  return result;
}

FunctionResult validate(const FunctionPair &functions,
                        const ValidationOptions &options) {
  auto start = Deadline::Clock::now();
  FunctionResult result;
  std::optional<FunctionResult> plain = compareStructure(functions);
  if (plain &&
      !(options.readingOfAfter && isa<func::FuncOp>(functions.before))) {
    result = *plain;
  } else {
    try {
      auto before = cast<func::FuncOp>(functions.before),
           after = cast<func::FuncOp>(functions.after);
      // The rest is for reporting, before the worker is stopped.
      Deadline deadline(options.seconds * 0.9);
      result = decide(before, after, options, deadline, Effort::Full);
      if (options.triages && !result.crashed &&
          (result.verdict == Verdict::Refuted ||
           result.verdict == Verdict::Unknown)) {
        auto timer = timePhase(result, "triage");
        constexpr double maxTriageSeconds = 8;
        triage(result, options.reading, deadline.share(0.5, maxTriageSeconds),
               [&](Reading other, Deadline limit) {
                 ValidationOptions quick{other, 0, options.unroll, "", {}};
                 quick.audit = std::min(options.audit, AuditMode::Sample);
                 return decide(before, after, quick, limit, Effort::Quick);
               });
      }
    } catch (const Unsupported &unsupported) {
      result.verdict = Verdict::Unsupported;
      result.reason = unsupported.reason;
      result.notes.emplace_back(unsupported.location, unsupported.reason);
    } catch (const std::logic_error &broken) {
      result = {};
      result.crashed = true;
      result.reason = std::string("an internal check failed: ") + broken.what();
    }
  }
  result.name = functions.name;
  result.seconds =
      std::chrono::duration<double>(Deadline::Clock::now() - start).count();
  return result;
}

} // namespace tosatv
