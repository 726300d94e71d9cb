#include "validator/decide/Decision.h"

#include "validator/decide/Messages.h"
#include "validator/decide/Triage.h"
#include "validator/refute/Describe.h"
#include "validator/refute/RealReplay.h"
#include "validator/refute/Steer.h"
#include "validator/rounding/Accuracy.h"
#include "validator/support/Limits.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/SaveAndRestore.h"

#include <fmt/format.h>

namespace tosatv {

void Decision::announce(const FunctionResult &soFar,
                        llvm::StringRef what) const {
  if (audience == Audience::User)
    sendInterim(soFar, what);
}

/// Most proofs need none.
Search &Decision::search() {
  if (!startedSearch)
    startedSearch.emplace(pair);
  return *startedSearch;
}

/// The audit of the steps leaves out how terms get into normal form, and how
/// the claims add up. So both functions are run too, as their semantics wrote
/// them.
std::string Decision::findAuditFailure(const Attempt &attempt,
                                       const ProofOutcome &proof) {
  if (!proof.audit.failure.empty() || attempt.bound ||
      attempt.audit == AuditMode::Off)
    return proof.audit.failure;
  Search rerun(pair);
  for (unsigned number = 0, numCutShort = 0;
       number < limits::numAuditRuns && numCutShort < 2; ++number) {
    if (rerun.tryInput(rerun.generate(number), {}, limits::auditRunFuel,
                       Budget::unlimited()))
      return "each step passed, but the functions differ when they are run";
    numCutShort += std::exchange(rerun.wasCutShort, false);
  }
  return "";
}

/// For a bounded attempt, the caller sets the verdict.
bool Decision::prove(Attempt attempt, Work work) {
  auto timer = timePhase(result, "prove");
  attempt.audit = options.audit;
  attempt.work = work;
  attempt.auditWork = purse.forLargeRuns;
  attempt.enumerationWork = attempt.boundsErrors ? purse.forManyRuns
                            : attempt.isThorough ? purse.forLargeRuns / 2
                                                 : limits::quickEnumerationWork;
  auto onGoal = [&](const Goal &goal) {
    FunctionResult soFar;
    soFar.reason = goal.reason;
    soFar.notes = goal.notes;
    if (nearMiss)
      soFar.notes.push_back(*nearMiss);
    announce(soFar, activity);
  };
  ProofOutcome outcome = tryToProve(pair, attempt, solver, onGoal);
  purse.forLargeRuns -= attempt.isThorough ? outcome.enumerationWork : 0;
  purse.forManyRuns -= attempt.boundsErrors ? outcome.enumerationWork : 0;
  if (outcome.worstError || outcome.proved)
    result.worstError = outcome.worstError;
  for (auto [rule, count] : llvm::zip_equal(allRewrites(), outcome.ruleUses))
    if (count > 0)
      result.ruleUses[rule.name.str()] += count;
  if (!outcome.proved) {
    llvm::append_range(hints, outcome.hints);
    result.lacksWork |= outcome.lacksWork;
    hasMatchedLayers |= outcome.hasMatchedLayers;
    if (attempt.choices == choices.front() && !attempt.bound &&
        attempt.takesShortcuts) {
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
  result.usesTolerance = outcome.usesTolerance;
  for (const std::string &assumption : outcome.assumptions)
    if (!llvm::is_contained(result.assumes, assumption))
      result.assumes.push_back(assumption);
  result.reason = outcome.reason;
  result.notes = outcome.notes;
  for (auto [number, chosen] :
       llvm::zip_equal(pair.choicesOf(Side::Before), attempt.choices))
    if (!chosen.follows && !outcome.vacuous)
      result.assumes.push_back(pair.describeChoice(number, chosen.value));
  return true;
}

bool Decision::proveWithEachChoice(bool isThorough, Budget budget) {
  for (const SmallVector<Chosen> &chosen :
       llvm::drop_begin(choices, isThorough ? 0 : 1)) {
    if (search().defeats(chosen))
      continue;
    if (budget.isSpent()) {
      result.lacksWork = true;
      break;
    }
    Attempt attempt{chosen, isThorough, {}};
    bool triesBoth = isThorough && pair.workspace.hasShortcuts();
    if (prove(attempt, triesBoth ? budget.left() / 2 : budget.left()))
      return true;
    attempt.takesShortcuts = false;
    if (triesBoth && prove(attempt, budget.left()))
      return true;
  }
  return false;
}

bool Decision::proveBounded(Budget budget) {
  bool hasSizes =
      llvm::any_of(pair.workspace.symbols, [](const Symbol &symbol) {
        return symbol.kind == Symbol::Size;
      });
  bool hasLoops = false;
  for (const Program *program : {&pair.before, &pair.after})
    hasLoops |= llvm::any_of(postOrder(program->checks),
                             [](Term term) { return term.is(Op::While); });
  if ((!hasSizes && !hasLoops) ||
      !prove({choices.front(), true, options.unroll}, budget.left()))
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

/// The models of a proof that leaves out all but the worst kinds of difference.
std::vector<Hint> Decision::hintsOnOrdinaryInputs(Work work) {
  Reading narrow = pair.workspace.reading;
  for (Knob knob :
       {Knob::IgnoreZeroSign, Knob::NoSpecialValues, Knob::NarrowIndices})
    narrow.pin(knob, true);
  // These knobs add no symbols, so the models fit both pairs.
  Pair ordinary(pair.before.function, pair.after.function, narrow, pair.ranks,
                std::nullopt, options.variables);
  return tryToProve(ordinary,
                    {.choices = choices.front(),
                     .bound = {},
                     .audit = AuditMode::Off,
                     .work = work},
                    solver, [](const Goal &) {})
      .hints;
}

std::optional<Witness> Decision::findWorse(Severity than, Budget budget) {
  Search worse(pair, static_cast<Severity>(static_cast<int>(than) - 1));
  constexpr Work fuel = limits::smallRunFuel;
  std::optional<Witness> witness =
      worse.tryInputs(limits::numWorseInputs, fuel, Budget(budget.share(0.5)));
  if (!witness)
    witness = worse.tryHints(hints, fuel, budget);
  if (!witness && !budget.isSpent() && !options.readingOfAfter &&
      pair.workspace.recursive.empty())
    witness =
        worse.tryHints(hintsOnOrdinaryInputs(budget.left() / 2), fuel, budget);
  return witness;
}

/// Whether the functions are equal over the reals, and defined there on this
/// ordinary input. No worse witness is then looked for: each would be an
/// overflow or a cancellation.
bool Decision::isRoundingAlone(const Witness &witness) {
  const Difference &difference = witness.difference;
  if (!options.triages || difference.kind != Mismatch::Value ||
      (difference.severity != Severity::Rounding &&
       difference.severity != Severity::WrongResult) ||
      !mayHoldOverReals(pair.workspace.reading, result) ||
      (isLarge && difference.severity == Severity::WrongResult))
    return false;
  announce(result, "trying a proof over the reals");
  result.holdsOverReals =
      holdsOverReals(pair.before.function, pair.after.function, options,
                     Budget(purse.forStages).share(limits::realExcuseShare));
  if (result.holdsOverReals != true ||
      difference.severity == Severity::Rounding)
    return result.holdsOverReals == true;
  try {
    return realElementOf(pair.before, witness.inputs, difference,
                         limits::smallRunFuel)
        .has_value();
  } catch (const OverBudget &) {
    return false;
  }
}

/// Each step from the witness to its report may be the last, so each sends what
/// there is.
bool Decision::refute(function_ref<std::optional<Witness>()> find) {
  auto exchange = [&] {
    if (streamlined)
      streamlined->exchange();
  };
  exchange();
  llvm::scope_exit restore(exchange);
  std::optional<Witness> witness;
  {
    auto timer = timePhase(result, "search");
    witness = find();
  }
  if (!witness)
    return false;
  result.verdict = Verdict::Refuted;
  if (audience == Audience::Triage)
    return true;

  auto timer = timePhase(result, "shrink");
  // The first input may have zeros that hide a rounding.
  if (witness->difference.severity == Severity::ZeroSign && options.triages &&
      !isLarge && mayHoldOverReals(pair.workspace.reading, result)) {
    Search other(pair, Severity::Rounding);
    if (std::optional<Witness> ordinary = other.tryInput(
            other.generate(Search::secondOrdinaryInput), {},
            limits::smallRunFuel, Budget(limits::smallRunFuel * 8));
        ordinary && ordinary->difference.severity == Severity::Rounding)
      witness = std::move(ordinary);
  }
  Witness small;
  Work forWorse = Budget(purse.forStages).share(limits::worseWitnessShare);
  for (bool isFirst = true; witness; isFirst = false) {
    describeRefutation(pair, *witness, result);
    bool isRounding = isFirst && isRoundingAlone(*witness);
    announce(result, "shrinking the input");
    small = shrink(pair, isRounding ? *witness : std::move(*witness),
                   Budget(Budget(purse.forStages).share(limits::shrinkShare)));
    if (isRounding && small.difference.severity == Severity::SpecialValues)
      small = std::move(*witness);
    if (Datum &status = small.difference.after;
        streamlined && small.difference.kind == Mismatch::Undefined)
      status.bits =
          streamlined->findBrokenRule(status.bits, small.inputs, small.cost);
    describeRefutation(pair, small, result);
    if (isRounding) {
      result.severity = Severity::Rounding;
      break;
    }
    if (small.difference.severity <= options.severeEnough || isLarge ||
        pair.workspace.reading.tolerance)
      break;
    announce(result, "looking for a worse input");
    Budget budget(forWorse);
    witness = findWorse(small.difference.severity, budget);
    forWorse = budget.left();
  }
  result.triage = describeDistance(pair, small);
  if (std::string folder = options.reproducers.lookup(pair.before.function);
      !folder.empty()) {
    announce(result, "writing the reproducer");
    writeReproducer(folder, pair, small, result);
  }
  announce(result, "tracing the difference");
  traceRefutation(pair, small, result);
  return true;
}

bool Decision::runInputs(unsigned count, Work fuel, Budget budget) {
  constexpr double generatedShare = 0.75;
  return refute([&] {
    std::optional<Witness> witness =
        search().tryInputs(count, fuel, Budget(budget.share(generatedShare)));
    // One long run must not cost the models their turn.
    Budget rest(search().isTooLarge ? 2 * fuel : std::max(budget.left(), fuel));
    return witness ? witness : search().tryHints(hints, fuel, rest);
  });
}

/// The stage's share says only until when another input may start.
bool Decision::runLarge(const Stage &stage, Budget budget) {
  // A replay over the reals has normal forms of its own.
  if (!streamlined && !pair.workspace.context.isOverReals &&
      !pair.workspace.reading.tolerance.followsSpec)
    streamlined.emplace(pair, solver,
                        limits::streamlineWorkPerTerm *
                            pair.workspace.context.size());
  return refute([&] {
    return search().tryInputs(suspect ? 1 : stage.numInputs, budget.left() / 2,
                              Budget(budget.share(stage.share)));
  });
}

/// Does its work once, when a proof has first found a suspect.
bool Decision::steer(Budget budget) {
  if (!suspect || nearMiss)
    return false;
  return refute([&, &target = *suspect] {
    Steered steered = tosatv::steer(pair, target, search(), budget);
    nearMiss = result.notes.emplace_back(
        target.value.getLoc(),
        fmt::format("the results differ if an element of this is {}, but no "
                    "input was found that shows it",
                    formatValue(scalarTypeOf(target.value.getType()),
                                steered.nearest)));
    return steered.witness;
  });
}

bool Decision::boundErrors(Budget budget) {
  const Tolerance &tolerance = pair.workspace.reading.tolerance;
  if (!tolerance)
    return false;
  Work work = budget.left();
  for (const SmallVector<Chosen> &chosen : choices) {
    if (prove({.choices = chosen, .bound = {}, .boundsErrors = true}, work))
      return true;
    if (result.worstError || budget.isSpent())
      break;
  }
  // Measuring ends at the first result that is too far off, which may not be
  // the worst.
  bool hasFailed = result.worstError.has_value();
  if (pair.before.outputs.size() > 1)
    result.worstError.reset();
  return hasFailed && refute([&] {
           return search().tryHints(hints, limits::smallRunFuel, Budget(work));
         });
}

/// The `math` dialect states no error bounds, so both functions call whichever
/// library they are linked with. A pass that is wrong for one library is wrong.
bool Decision::runWithOneLibrary(unsigned count, Budget budget) {
  std::vector<Term> calls = postOrder(pair.before.roots());
  llvm::erase_if(calls, [](Term term) { return !term.is(Op::Math); });
  // A pass may fold a call with the library of its own host.
  auto takesInput = [](Term call) {
    return llvm::any_of(postOrder(call), [](Term term) {
      return term.is(Op::Symbol) && !term.sort().isIndex();
    });
  };
  if (calls.empty() || isLarge || pair.roundsMathCorrectly ||
      hasTosaFloats(pair.before) || pair.workspace.context.isOverReals ||
      pair.workspace.reading.tolerance || !llvm::all_of(calls, takesInput))
    return false;
  llvm::SaveAndRestore correctly(pair.roundsMathCorrectly, true);
  bool isRefuted = refute([&] {
    return Search(pair).tryInputs(count, limits::smallRunFuel, budget);
  });
  if (isRefuted && result.counterexample)
    result.counterexample->choices.emplace_back(
        "a math library that rounds correctly");
  return isRefuted;
}

bool Decision::runStage(const Stage &stage, Budget budget) {
  switch (stage.method) {
  case Method::Prove:
    return prove({choices.front(), false, {}}, budget.left());
  case Method::ProveOtherChoices:
    return proveWithEachChoice(/*isThorough=*/false, budget);
  case Method::ProveThoroughly:
    hints.clear();
    return proveWithEachChoice(/*isThorough=*/true, budget);
  case Method::ProveBounded:
    hints.clear();
    return proveBounded(budget);
  case Method::RunBriefly: {
    bool isRefuted = runInputs(stage.numInputs, limits::smallRunFuel, budget);
    isLarge = search().wasCutShort;
    return isRefuted;
  }
  case Method::RunAtLength:
    return runInputs(stage.numInputs,
                     std::max(budget.left() / 2, limits::smallRunFuel), budget);
  case Method::RunLarge:
    return isLarge && !(suspect && streamlined) && runLarge(stage, budget);
  case Method::RunLargeEarly:
    return isLarge && hasMatchedLayers && runLarge(stage, budget);
  case Method::Steer:
    return !isLarge && steer(budget);
  case Method::SteerLarge:
    return isLarge && steer(budget);
  case Method::BoundErrors:
    return boundErrors(budget);
  case Method::RunWithOneLibrary:
    return runWithOneLibrary(stage.numInputs, budget);
  }
  llvm_unreachable("each method has a case");
}

void Decision::run(ArrayRef<Stage> stages) {
  for (const Stage &stage : stages) {
    activity = stage.activity;
    announce(result, activity);
    bool runsLarge = stage.method == Method::RunLarge ||
                     stage.method == Method::RunLargeEarly;
    Work &left = runsLarge                            ? purse.forLargeRuns
                 : stage.method == Method::SteerLarge ? purse.forManyRuns
                                                      : purse.forStages;
    Work granted = runsLarge ? left : Budget(left).share(stage.share),
         start = workSoFar();
    Budget budget(granted);
    bool isSettled = runStage(stage, budget);
    // What a stage needs beyond its share comes of the functions' size, and the
    // later stages would need that too.
    left -= granted - budget.left();
    result.work += workSoFar() - start;
    if (isSettled)
      return;
  }
}

} // namespace tosatv
