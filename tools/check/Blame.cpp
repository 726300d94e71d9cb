// The search counts its runs of the passes and its validations, and never reads
// the clock. If one of those runs out of time, the search stops and says so. It
// does not go on from a guess, which a faster machine might not make.

#include "tools/check/Blame.h"

#include "encoder/lowering/Structure.h"
#include "tools/check/Outline.h"
#include "tools/check/Traits.h"
#include "validator/decide/Batch.h"
#include "validator/input/Printable.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/ADT/StringExtras.h"

#include <fmt/format.h>

using namespace mlir;

namespace tosatv {
namespace {

/// The function at some point of the run, or null if there is none to be had.
using State = FunctionOpInterface;

/// Ends the search.
struct Stopped : std::exception {
  explicit Stopped(std::string reason) : reason(std::move(reason)) {}
  std::string reason;
};

/// The steps that a search may take under a time limit of `seconds`.
int64_t stepsFor(double seconds) {
  return 100 + static_cast<int64_t>(10 * seconds);
}

/// The last good state and the first bad one, with their numbers.
struct Boundary {
  int64_t low, high;
  State good, bad;
};

class Bisection {
public:
  Bisection(Checker &checker, Chunk input, const Passes &passes,
            const FunctionPair &pair, Severity severity, StringRef suspect)
      : checker(checker), input(input), passes(passes), pair(pair),
        origin(pair.before), suspect(suspect), severity(severity),
        maxSteps(stepsFor(checker.limits.seconds)) {}

  Inquest run(Mismatch kind);

private:
  std::optional<Blame> search(Mismatch kind);
  /// Counts a step on `function`, or throws if there is none left.
  void spend(State function);
  std::vector<Action> trace(Chunk chunk);
  State stateIn(const PassOutput &output, State like);
  State stateAt(Cutoff cutoff) {
    spend(pair.before);
    return stateIn(checker.optimizer.run(input, passes, cutoff), pair.before);
  }
  std::optional<Mismatch> refute(State before, State after);
  void show(State before, State after, Mismatch kind);
  bool accuse(State before, State after);
  void narrow(Boundary &boundary, function_ref<Cutoff(int64_t)> cutoffOf);
  bool accuseOp(State state, const Passes &flags,
                function_ref<Cutoff(Chunk)> cutoffFor);
  bool accuseFolder(State state);
  bool accuseRewrite(const Boundary &pass, int64_t number,
                     ArrayRef<Action> patterns, int64_t first);

  Checker &checker;
  Chunk input;
  const Passes &passes;
  const FunctionPair &pair;
  /// What each state is compared with.
  State origin;
  StringRef suspect;
  /// A step whose fault is milder than this is not the one to name.
  Severity severity;
  Blame blame;
  /// The last step that was accused.
  std::pair<State, State> shown;
  std::vector<OwningOpRef<ModuleOp>> slices;
  int64_t steps = 0, maxSteps;
};

} // namespace

static std::string textOf(State function) {
  std::string text;
  llvm::raw_string_ostream out(text);
  if (function)
    function->print(
        out, OpPrintingFlags().useLocalScope().elideLargeElementsAttrs(64));
  return text;
}

static ModuleOp rootOf(Operation *op) {
  while (op->getParentOp())
    op = op->getParentOp();
  return cast<ModuleOp>(op);
}

static void showStep(Blame &blame, State before, State after) {
  blame.before = textOf(before);
  blame.after = textOf(after);
  if (!before || blame.before != blame.after)
    return;
  // The step has changed something that the function uses.
  for (const FunctionPair &other : pairFunctions(rootOf(before), rootOf(after)))
    if (other.isInternal && textOf(other.before) != textOf(other.after)) {
      blame.before += "\n" + textOf(other.before);
      blame.after += "\n" + textOf(other.after);
    }
}

void Bisection::spend(State function) {
  if (steps >= maxSteps)
    throw Stopped(fmt::format(
        "the limit of {} steps ran out; --timeout raises it", maxSteps));
  // A step on a large function counts as several.
  constexpr int64_t opsPerStep = 200;
  int64_t ops = 0;
  function->walk([&](Operation *) { ++ops; });
  steps += 1 + ops / opsPerStep;
}

static void stopAtLimit(const PassOutput &output) {
  if (output.limit != PassOutput::Limit::None)
    throw Stopped("the passes did not end: " +
                  StringRef(output.text).split('\n').first.str());
}

std::vector<Action> Bisection::trace(Chunk chunk) {
  spend(pair.before);
  Trace trace = checker.optimizer.trace(chunk, passes);
  stopAtLimit(trace.output);
  // A slice may well crash a pass that the whole function does not.
  if (trace.output.status == PassOutput::Crashed && blame.pass.empty())
    throw Stopped("the passes crashed when they were traced: " +
                  trace.output.text);
  return std::move(trace.actions);
}

State Bisection::stateIn(const PassOutput &output, State like) {
  stopAtLimit(output);
  if (!output.isOk())
    return nullptr;
  if (ModuleOp module =
          checker.read("<step>", Outline(output.text).isolate(like.getName()))
              .module)
    for (const FunctionPair &other : pairFunctions(rootOf(like), module))
      if (other.before == like)
        return other.after;
  return nullptr;
}

std::optional<Mismatch> Bisection::refute(State before, State after) {
  if (!before || !after)
    return std::nullopt;
  spend(before);
  ValidationOptions options = checker.validation;
  options.dumpPrefix.clear();
  options.triages = false;
  options.severeEnough = severity;
  options.reproducers.clear();
  FunctionResult result =
      validateAll({{pair.name, before, after}}, options, checker.limits)[0];
  if (result.verdict == Verdict::Unknown && result.timedOut)
    throw Stopped(fmt::format("the time limit of {} s ran out on a step; "
                              "--timeout raises it",
                              checker.limits.seconds));
  // Such a validation has tried all that it could, which takes long.
  constexpr int64_t maxUndecided = 8;
  if (result.verdict == Verdict::Unknown || result.verdict == Verdict::Bounded)
    steps += maxSteps / maxUndecided;
  return result.counterexample && result.verdict == Verdict::Refuted &&
                 result.severity <= severity
             ? std::optional(result.counterexample->kind)
             : std::nullopt;
}

void Bisection::show(State before, State after, Mismatch kind) {
  blame.kind = kind;
  showStep(blame, before, after);
  shown = {before, after};
}

bool Bisection::accuse(State before, State after) {
  std::optional<Mismatch> kind = refute(before, after);
  if (!kind)
    return false;
  show(before, after, *kind);
  return true;
}

void Bisection::narrow(Boundary &boundary,
                       function_ref<Cutoff(int64_t)> cutoffOf) {
  while (boundary.high - boundary.low > 1) {
    int64_t middle = (boundary.low + boundary.high) / 2;
    State state = stateAt(cutoffOf(middle));
    auto isSame = [&](State other) {
      std::optional<FunctionResult> same =
          state && other ? compareStructure({"", state, other}) : std::nullopt;
      return same && same->verdict == Verdict::Unchanged;
    };
    bool isBad = isSame(boundary.bad) ||
                 (!isSame(boundary.good) && refute(origin, state));
    (isBad ? boundary.high : boundary.low) = middle;
    (isBad ? boundary.bad : boundary.good) = state;
  }
}

/// A copy of the module in which `function` returns what its op number `index`
/// makes, and does nothing else that it need not.
static func::FuncOp slice(func::FuncOp function, size_t index,
                          OwningOpRef<ModuleOp> &owner) {
  IRMapping copies;
  owner = cast<ModuleOp>(rootOf(function)->clone(copies));
  auto copy = cast<func::FuncOp>(copies.lookup(function.getOperation()));
  Block &body = copy.front();
  Operation &op = *std::next(body.begin(), static_cast<ptrdiff_t>(index));
  while (&body.back() != &op)
    body.back().erase();
  OpBuilder builder = OpBuilder::atBlockEnd(&body);
  func::ReturnOp::create(builder, op.getLoc());
  returnOnly(copy, op.getResults());
  return copy;
}

/// Finds the first op whose own result `flags` get wrong.
bool Bisection::accuseOp(State state, const Passes &flags,
                         function_ref<Cutoff(Chunk)> cutoffFor) {
  std::optional<Cutoff> cutoff;
  auto function = dyn_cast_if_present<func::FuncOp>(state.getOperation());
  if (!function || !function.getBody().hasOneBlock())
    return false;
  for (auto [index, op] : llvm::enumerate(function.front())) {
    if (op.getNumResults() == 0 || op.hasTrait<OpTrait::ConstantLike>())
      continue;
    OwningOpRef<ModuleOp> &module = slices.emplace_back();
    State part = slice(function, index, module);
    std::string text;
    llvm::raw_string_ostream out(text);
    module->print(out, OpPrintingFlags().printGenericOpForm());
    text = Outline(text).isolate(part.getName());
    Chunk chunk{"<step>", text};
    if (!cutoff)
      cutoff = cutoffFor(chunk);
    spend(part);
    State changed = stateIn(checker.optimizer.run(chunk, flags, *cutoff), part);
    // The fault is then in the callee, and would taint each later op too.
    if (isa<CallOpInterface>(op) && refute(part, changed))
      return false;
    if (!isa<CallOpInterface>(op) && accuse(part, changed)) {
      blame.op = op.getName().getStringRef().str();
      return true;
    }
  }
  return false;
}

bool Bisection::accuseFolder(State state) {
  // Folds are no actions, so they are what is left of this with no patterns.
  if (!accuseOp(state, {"--canonicalize"}, [](Chunk) { return Cutoff{-1, 0}; }))
    return false;
  blame.step = Blame::Step::Folder;
  return true;
}

/// `patterns` are those that pass `number` of the run tried, after `first`
/// others.
bool Bisection::accuseRewrite(const Boundary &pass, int64_t number,
                              ArrayRef<Action> patterns, int64_t first) {
  // A dialect conversion fails without its patterns.
  State folded = stateAt({number, first});
  if (!folded)
    return false;
  if (refute(origin, folded))
    return accuseFolder(pass.good);

  Boundary step{0, std::ssize(patterns), folded, pass.bad};
  narrow(step, [&](int64_t count) { return Cutoff{number, first + count}; });
  if (step.high - step.low != 1)
    return false;
  spend(pair.before);
  State rewritten =
      stateIn(checker.optimizer.snapshot(input, passes, first + step.high),
              pair.before);
  if (!accuse(step.good, rewritten)) {
    if (rewritten && accuseFolder(rewritten))
      return true;
    if (!accuse(step.good, step.bad))
      return false;
    blame.includesFolds = true;
  }
  blame.step = Blame::Step::Pattern;
  blame.pattern = patterns[step.low].name;
  blame.op = patterns[step.low].op;
  return true;
}

std::optional<Blame> Bisection::search(Mismatch kind) {
  std::vector<Action> actions = trace(input);
  // Of each pass that runs, its place in `actions` and its number in the run.
  std::vector<std::pair<int64_t, int64_t>> runs;
  int64_t count = 0;
  for (auto [i, action] : llvm::enumerate(actions)) {
    count += action.isPass;
    if (action.isPass && !action.name.empty())
      runs.emplace_back(i, count);
  }
  if (runs.empty())
    return std::nullopt;

  Boundary pass{0, std::ssize(runs), pair.before, pair.after};
  if (suspect.empty()) {
    narrow(pass,
           [&](int64_t number) { return Cutoff{runs[number - 1].second}; });
    if (pass.high - pass.low != 1)
      return std::nullopt;
    show(pass.good, pass.bad, kind);
    if (pass.low != 0 && !accuse(pass.good, pass.bad))
      return std::nullopt;
  } else {
    const auto guilty = llvm::find_if(runs, [&](auto run) {
      if (actions[run.first].name != suspect)
        return false;
      pass.good = stateAt({run.second - 1});
      pass.bad = stateAt({run.second});
      return accuse(pass.good, pass.bad);
    });
    if (guilty == runs.end())
      return std::nullopt;
    pass.low = guilty - runs.begin();
    origin = pass.good;
  }

  auto [place, number] = runs[pass.low];
  blame.pass = actions[place].name;
  ArrayRef<Action> patterns =
      ArrayRef(actions).drop_front(place + 1).take_until(
          [](const Action &action) { return action.isPass; });
  if (accuseRewrite(pass, number, patterns, place + 1 - number))
    return blame;
  // A slice must not be refuted for the fault of a later pass.
  auto untilThatPass = [&](Chunk slice) {
    Cutoff cutoff{0};
    int64_t started = 0;
    for (const Action &action : trace(slice)) {
      started += action.isPass;
      if (action.isPass && action.name == blame.pass)
        cutoff.passes = started;
    }
    return cutoff;
  };
  // It goes through the earlier passes, and so is the step only without them.
  Blame whole = blame;
  if (accuseOp(pair.before, passes, untilThatPass) &&
      llvm::any_of(ArrayRef(runs).take_front(pass.low), [&](auto run) {
        return actions[run.first].name != blame.pass;
      })) {
    whole.op = blame.op;
    whole.kind = blame.kind;
    return whole;
  }
  return blame;
}

Inquest Bisection::run(Mismatch kind) {
  Inquest inquest;
  try {
    inquest.blame = search(kind);
    // Several mild faults may add up to a worse one.
    if (!inquest.blame &&
        std::exchange(severity, Severity::Signature) != Severity::Signature)
      inquest.blame = search(kind);
  } catch (const Stopped &stopped) {
    inquest = {blame.pass.empty() ? std::nullopt : std::optional(blame),
               stopped.reason};
  }
  if (inquest.blame)
    inquest.blame->traits =
        traitsOfStep(*inquest.blame, shown.first, shown.second);
  return inquest;
}

Inquest findBlame(Checker &checker, Chunk input, const Passes &passes,
                  const FunctionPair &pair, const FunctionResult &refutation,
                  StringRef suspect) {
  auto job = [&](size_t) {
    std::string text;
    llvm::raw_string_ostream(text) << toJSON(
        Bisection(checker, input, passes, pair,
                  refutation.severity.value_or(Severity::Signature), suspect)
            .run(refutation.counterexample ? refutation.counterexample->kind
                                           : Mismatch::Value));
    return text;
  };
  // Each step has limits of its own. This one is for a hang between them.
  WorkerLimits limits = supervising(checker.limits);
  limits.seconds =
      std::min(limits.seconds, 20 * std::max(checker.limits.seconds, 30.0));
  Inquest inquest;
  runInWorkers(1, limits, job, [&](size_t, const WorkerOutcome &outcome) {
    inquest = llvm::expectedToOptional(llvm::json::parse<Inquest>(outcome.text))
                  .value_or(Inquest{std::nullopt,
                                    outcome.exitStatus == Sources::overrunStatus
                                        ? checker.sources.describeOverrun()
                                        : outcome.text});
  });
  return inquest;
}

Blame blameStep(const Chain &chain) {
  Blame blame;
  blame.pass = chain.pass;
  showStep(blame, chain.functions.before, chain.functions.after);
  if (chain.result.counterexample)
    blame.kind = chain.result.counterexample->kind;
  return blame;
}

void printStep(llvm::raw_ostream &out, const Blame &blame) {
  constexpr size_t context = 6, maxLines = 24;
  SmallVector<StringRef> before, after;
  StringRef(blame.before).trim().split(before, '\n');
  StringRef(blame.after).trim().split(after, '\n');
  size_t same =
      std::mismatch(before.begin(), before.end(), after.begin(), after.end())
          .first -
      before.begin();
  size_t first = same > context ? same - context : 0;
  for (auto [side, lines] : {std::pair("before", ArrayRef(before)),
                             std::pair("after", ArrayRef(after))}) {
    out << "  just " << side << " that step:\n" << (first ? "    ...\n" : "");
    for (StringRef line : lines.drop_front(first).take_front(maxLines))
      out << "    " << printable(line) << "\n";
    if (lines.size() > first + maxLines)
      out << "    ...\n";
  }
}

} // namespace tosatv
