// MLIR announces each attempt of a pattern, but not its outcome, and no fold.
// So a pattern has fired if its function is not the same afterward. Folds are
// rehearsed on a copy of the function, wherever the greedy driver is about to
// try them: when it starts, and after each pattern that fired.
//
// Say a pattern turns `sub(x, c)` into `add(x, 0)`. The rehearsal that follows
// folds that `add` in the copy, as the driver will in the function itself.

#include "tools/check/Observer.h"

#include "validator/result/Result.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Rewrite/PatternApplicator.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

#include <map>

using namespace mlir;
namespace json = llvm::json;

namespace tosatv {
namespace {

/// Changes with any op of a function.
struct Fingerprint {
  explicit Fingerprint(Operation *function) {
    function->walk([&](Operation *op) {
      ++numOps;
      hash = llvm::hash_combine(
          hash, op, op->getName(), op->getRawDictionaryAttrs(),
          op->hashProperties(), llvm::hash_combine_range(op->getOperands()),
          llvm::hash_combine_range(op->getResultTypes()));
    });
  }

  llvm::hash_code hash{0};
  size_t numOps = 0;
};

class Observer {
public:
  Observer(Watch watch, int log)
      : watch(watch), log(log, /*shouldClose=*/false, /*unbuffered=*/true) {
    write({});
  }

  void handle(function_ref<void()> perform, const tracing::Action &action);

private:
  void runPass(function_ref<void()> perform, const PassExecutionAction &action);
  void runPattern(function_ref<void()> perform, const tracing::Action &action);
  void rehearseFolds(FunctionOpInterface function);
  bool isSmall(FunctionOpInterface function);

  void write(std::initializer_list<json::Value> entry) {
    if (!isBroken)
      log << llvm::formatv("{0}\n", json::Value(entry)).str();
  }
  void report(const Firing &firing);
  /// Runs `step`, and leaves it accused if it ends the run or breaks `scope`.
  /// The step says whether it changed anything.
  void suspect(StringRef name, Operation *scope, function_ref<bool()> step);

  Watch watch;
  llvm::raw_fd_ostream log;
  bool isGreedy = false, isBroken = false;
  std::string pass;
  llvm::DenseSet<Operation *> largeFunctions;
  /// The folds that this pass is already known to make.
  llvm::DenseSet<std::pair<Location, OperationName>> folded;
  /// A dialect conversion may put off all that a pattern does until it ends.
  llvm::MapVector<Operation *, Firing> lastAttempts;
};

} // namespace

/// Each step costs a walk of the function.
bool Observer::isSmall(FunctionOpInterface function) {
  constexpr size_t maxOps = 500;
  if (!function || largeFunctions.contains(function))
    return false;
  return Fingerprint(function).numOps <= maxOps ||
         !largeFunctions.insert(function).second;
}

void Observer::report(const Firing &firing) {
  static llvm::StringSet<> tried;
  if (watch == Watch::Firings &&
      (tried.insert(firing.name).second || firing.succeeded))
    write(
        {validText(firing.function), validText(firing.name), firing.succeeded});
}

static bool verifies(Operation *op, bool recursively = true) {
  ScopedDiagnosticHandler silence(op->getContext(), [](Diagnostic &) {});
  if (failed(verify(op, recursively)))
    return false;
  // No verifier looks into an attribute, but the parser does.
  return !op->walk([](Operation *nested) {
              return nested->getAttrDictionary().walk(
                  [](DenseElementsAttr dense) {
                    return dense.getType().hasStaticShape()
                               ? WalkResult::skip()
                               : WalkResult::interrupt();
                  });
            }).wasInterrupted();
}

void Observer::suspect(StringRef name, Operation *scope,
                       function_ref<bool()> step) {
  if (watch != Watch::Suspects) {
    step();
    return;
  }
  write({pass, "", validText(name)});
  // A dialect conversion passes through invalid IR.
  isBroken |= step() && isGreedy && !verifies(scope);
  write({pass, "", ""});
}

void Observer::rehearseFolds(FunctionOpInterface function) {
  if (!isSmall(function) || !function->hasTrait<OpTrait::IsIsolatedFromAbove>())
    return;
  // A symbol that a folder looks up must be missing, and not crash it.
  OwningOpRef<ModuleOp> stage = ModuleOp::create(function.getLoc());
  Operation *copy = function->clone();
  stage->push_back(copy);
  copy->walk([&](Operation *op) {
    if (op == copy || op->hasTrait<OpTrait::ConstantLike>() ||
        isOpTriviallyDead(op))
      return;
    std::string name = nameOfFolder(op->getName().getStringRef());
    OperationName kind = op->getName();
    Location place = op->getLoc();
    suspect(name, copy, [&] {
      SmallVector<Value> results;
      if (failed(OpBuilder(op).tryFold(op, results)))
        return false;
      if (folded.insert({place, kind}).second)
        report({function.getName().str(), name});
      if (!results.empty()) {
        op->replaceAllUsesWith(results);
        op->erase();
      }
      return true;
    });
  });
}

void Observer::runPattern(function_ref<void()> perform,
                          const tracing::Action &action) {
  auto *op = cast<Operation *>(action.getContextIRUnits().front());
  auto function = op->getParentOfType<FunctionOpInterface>();
  if (!isSmall(function))
    return perform();
  std::string text;
  llvm::raw_string_ostream out(text);
  action.print(out);
  Firing firing{function.getName().str(),
                nameOfPattern(StringRef(text).split("pattern: ").second,
                              op->getName().getStringRef())};
  llvm::hash_code before = Fingerprint(function).hash;
  suspect(firing.name, function, [&] {
    perform();
    return firing.succeeded = Fingerprint(function).hash != before;
  });
  report(firing);
  if (!isGreedy)
    lastAttempts[op] = firing;
  else if (firing.succeeded)
    rehearseFolds(function);
}

/// The place of the first op that does not verify. A terminator is only the
/// messenger for its operand.
static std::optional<Location> findInvalid(Operation *root) {
  std::optional<Location> place;
  root->walk([&](Operation *op) {
    if (place || verifies(op, /*recursively=*/false))
      return;
    place = op->hasTrait<OpTrait::IsTerminator>() && op->getNumOperands() > 0
                ? op->getOperand(0).getLoc()
                : op->getLoc();
  });
  return place;
}

void Observer::runPass(function_ref<void()> perform,
                       const PassExecutionAction &action) {
  // The pass manager's own adaptors have no name.
  if (action.getPass().getArgument().empty())
    return perform();
  Operation *root = action.getOp();
  llvm::SaveAndRestore inner(pass, action.getPass().getArgument().str());
  llvm::DenseMap<Location, StringRef> origins;
  if (watch == Watch::Suspects) {
    write({pass, "", ""});
    root->walk([&](Operation *op) {
      origins[op->getLoc()] = op->getName().getStringRef();
    });
  }
  folded.clear();
  auto fingerprints = [&] {
    std::map<std::string, llvm::hash_code> hashes;
    root->walk([&](FunctionOpInterface function) {
      hashes[function.getName().str()] = Fingerprint(function).hash;
    });
    return hashes;
  };
  std::map<std::string, llvm::hash_code> before = fingerprints();
  perform();
  std::map<std::string, llvm::hash_code> after = fingerprints();
  for (const auto &[function, hash] : before)
    report({function, passPrefix.str() + pass, after[function] != hash});

  llvm::DenseSet<Operation *> survivors;
  if (!lastAttempts.empty())
    root->walk([&](Operation *op) { survivors.insert(op); });
  for (const auto &[op, firing] : lastAttempts.takeVector())
    if (!firing.succeeded && !survivors.contains(op))
      report({firing.function, firing.name});
  if (watch == Watch::Suspects && !isBroken)
    if (std::optional<Location> place = findInvalid(root)) {
      write({pass, validText(origins.lookup(*place)), ""});
      isBroken = true;
    }
}

void Observer::handle(function_ref<void()> perform,
                      const tracing::Action &action) {
  if (action.getTag() == PassExecutionAction::tag)
    return runPass(perform, static_cast<const PassExecutionAction &>(action));
  if (action.getTag() == ApplyPatternAction::tag)
    return runPattern(perform, action);
  if (action.getTag() != "GreedyPatternRewriteIteration")
    return perform();
  llvm::SaveAndRestore greedy(isGreedy, true);
  Operation *root =
      cast<Region *>(action.getContextIRUnits().front())->getParentOp();
  root->walk([&](FunctionOpInterface function) { rehearseFolds(function); });
  perform();
}

void observe(MLIRContext &context, Watch watch, int log) {
  context.registerActionHandler(
      [observer = std::make_shared<Observer>(watch, log)](
          function_ref<void()> perform, const tracing::Action &action) {
        observer->handle(perform, action);
      });
}

/// Each line is a list of three. An empty one starts an input.
static std::vector<json::Array> entriesOf(StringRef log) {
  std::vector<json::Array> entries;
  for (StringRef line : llvm::split(log, '\n'))
    if (std::optional<json::Value> value =
            llvm::expectedToOptional(json::parse(line));
        value && value->getAsArray())
      entries.push_back(std::move(*value->getAsArray()));
  return entries;
}

static std::string textOf(const json::Value &value) {
  return value.getAsString().value_or("").str();
}

std::vector<std::vector<Firing>> firingsInLog(StringRef log) {
  std::vector<std::vector<Firing>> inputs;
  for (const json::Array &entry : entriesOf(log))
    if (entry.empty())
      inputs.emplace_back();
    else if (entry.size() == 3 && !inputs.empty())
      inputs.back().push_back(
          {textOf(entry[0]), textOf(entry[1]), entry[2] == true});
  return inputs;
}

Culprit suspectInLog(StringRef log) {
  std::vector<json::Array> entries = entriesOf(log);
  if (entries.empty() || entries.back().size() != 3)
    return {};
  const json::Array &last = entries.back();
  return {textOf(last[0]), textOf(last[1]), textOf(last[2])};
}

} // namespace tosatv
