#include "validator/decide/Validate.h"

#include "validator/decide/Decision.h"
#include "validator/decide/Messages.h"
#include "validator/decide/Obstacles.h"
#include "validator/decide/Triage.h"
#include "validator/pair/Signature.h"
#include "validator/support/Limits.h"

#include <fmt/format.h>

using namespace mlir;

namespace tosatv {

using limits::maxRank;
using Names = llvm::SetVector<std::string, std::vector<std::string>,
                              std::set<std::string>>;

static std::vector<SmallVector<unsigned>> ranksToTry(size_t count,
                                                     bool &isExhaustive) {
  isExhaustive = count <= limits::maxIndependentRanks;
  std::vector<SmallVector<unsigned>> all(1);
  for (size_t i = 0; i < (isExhaustive ? count : 1); ++i)
    for (const SmallVector<unsigned> &shorter : std::exchange(all, {}))
      for (unsigned rank = 0; rank <= maxRank; ++rank) {
        all.push_back(shorter);
        all.back().append(isExhaustive ? 1 : count, rank);
      }
  return all;
}

/// Takes `after` to refine each function that it adds to `recursive`.
static FunctionResult decideOne(func::FuncOp before, func::FuncOp after,
                                const ValidationOptions &options, Purse &purse,
                                Audience audience, ArrayRef<Stage> stages,
                                Names &recursive) {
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
  // Once a rank is undecided, the others are tried only for a refutation.
  Work work = 0, leastUseful = purse.forStages / 16;
  auto severity = [](const FunctionResult &result) {
    return std::pair(result.verdict, !result.vacuous);
  };
  for (const SmallVector<unsigned> &ranks : allRanks) {
    FunctionResult result;
    std::optional<Pair> pair;
    {
      auto timer = timePhase(result, "translate");
      pair.emplace(before, after, options.reading, ranks,
                   options.readingOfAfter, options.variables);
    }
    pair->seed = options.seed;
    const Workspace &workspace = pair->workspace;
    llvm::append_range(result.warnings, workspace.warnings);
    for (const KnobInfo &knob : allKnobs())
      if (workspace.consulted[static_cast<size_t>(knob.knob)])
        result.knobs.push_back(knob.name.str());
    recursive.insert_range(workspace.recursive);
    result.work = work;
    Decision decision(*pair, options, audience, purse, solver, result);
    decision.run(stages);
    result.isLarge = decision.isLarge;
    work = result.work;
    if (result.verdict == Verdict::Proved || result.verdict == Verdict::Bounded)
      llvm::append_range(result.assumes, workspace.assumptions);
    result.phases["solver"] = solver.timeSpent.count();

    // Uses force a rank when they rule out the highest one.
    isForced &= !pair->before.isComplete || !llvm::is_contained(ranks, maxRank);
    if (result.verdict == Verdict::Refuted || result.crashed)
      return result;
    audit += result.audit;
    if (!worst || severity(result) > severity(*worst))
      worst = std::move(result);
    if (worst->verdict == Verdict::Unknown && purse.forStages <= leastUseful)
      break;
  }

  FunctionResult result = worst.value_or(FunctionResult());
  result.audit = audit;
  result.work = work;
  if (result.verdict == Verdict::Proved && numUnranked > 0 &&
      (!isForced || result.vacuous)) {
    result.verdict = Verdict::Bounded;
    result.reason = fmt::format(
        "no difference with unranked arguments of {} up to {}",
        numUnranked > limits::maxIndependentRanks ? "one rank" : "rank",
        maxRank);
    result.vacuous = false;
  }
  return result;
}

/// A recursive call is matched with its like, and not followed. By induction on
/// the depth of calls that is right, if each such function is proved in turn.
static FunctionResult decide(func::FuncOp before, func::FuncOp after,
                             const ValidationOptions &options, Purse &purse,
                             Audience audience, ArrayRef<Stage> stages) {
  Names recursive;
  FunctionResult result =
      decideOne(before, after, options, purse, audience, stages, recursive);
  auto relies = [&] {
    return result.verdict == Verdict::Proved ||
           result.verdict == Verdict::Bounded;
  };
  for (size_t next = 0; next < recursive.size() && relies() && !result.vacuous;
       ++next) {
    std::string name = recursive[next];
    auto find = [&](Operation *from) {
      return SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(
          from, StringAttr::get(from->getContext(), name));
    };
    func::FuncOp first = find(before), second = find(after);
    if (first == before || !first || !second)
      continue;
    FunctionResult own =
        first.isExternal() || second.isExternal() || findMismatch(first, second)
            ? FunctionResult()
            : decideOne(first, second, options, purse, Audience::Triage, stages,
                        recursive);
    for (const std::string &assumption : own.assumes)
      if (!llvm::is_contained(result.assumes, assumption))
        result.assumes.push_back(assumption);
    result.audit += own.audit;
    result.work += own.work;
    if (own.verdict == Verdict::Proved)
      continue;
    result.verdict = Verdict::Unknown;
    result.crashed = own.crashed;
    result.reason =
        "could not show that @" + name + ", which calls itself, stays the same";
    result.notes = {{second.getLoc(), "`after` defines it here"}};
    result.assumes.clear();
  }
  return result;
}

/// The verdict under another reading, which may not support the functions.
static FunctionResult decideAgain(func::FuncOp before, func::FuncOp after,
                                  const ValidationOptions &options,
                                  Reading reading, ArrayRef<Stage> stages,
                                  Work work) {
  ValidationOptions quick{reading, 0, options.unroll};
  quick.audit = std::min(options.audit, AuditMode::Sample);
  quick.variables = options.variables;
  Purse share{work, 0};
  try {
    return decide(before, after, quick, share, Audience::Triage, stages);
  } catch (const Unsupported &) {
    return {};
  }
}

bool holdsOverReals(func::FuncOp before, func::FuncOp after,
                    const ValidationOptions &options, Work work) {
  Reading real = options.reading;
  real.pin(Knob::RealArithmetic, true);
  FunctionResult result =
      decideAgain(before, after, options, real, realExcuseStrategy(), work);
  return result.verdict == Verdict::Proved && !result.vacuous;
}

FunctionResult validate(const FunctionPair &functions,
                        const ValidationOptions &given) {
  ValidationOptions options = given;
  options.variables = functions.variables;
  using Clock = std::chrono::steady_clock;
  auto start = Clock::now();
  FunctionResult result;
  result.notes.emplace_back(functions.before->getLoc(), "`before` is here");
  sendInterim(result, "comparing the text of the functions");
  std::optional<FunctionResult> plain = compareStructure(functions);
  if (plain &&
      !(options.readingOfAfter && isa<func::FuncOp>(functions.before))) {
    result = *plain;
  } else {
    sendInterim(std::exchange(result, {}), "translating the functions");
    try {
      auto before = cast<func::FuncOp>(functions.before),
           after = cast<func::FuncOp>(functions.after);
      Purse purse = Purse::forTimeout(options.seconds);
      result =
          decide(before, after, options, purse, Audience::User, fullStrategy());
      if (options.triages && !result.crashed &&
          (result.verdict == Verdict::Refuted ||
           result.verdict == Verdict::Unknown)) {
        auto timer = timePhase(result, "triage");
        triage(result, options.reading, Budget(purse.forStages),
               [&](Reading other, ArrayRef<Stage> stages, Work work) {
                 return decideAgain(before, after, options, other, stages,
                                    work);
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
    nameObstacles(functions, result);
  }
  result.name = functions.name;
  result.relation = relationOf(options.reading);
  result.seconds = std::chrono::duration<double>(Clock::now() - start).count();
  return result;
}

} // namespace tosatv
