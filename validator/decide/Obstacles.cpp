#include "validator/decide/Obstacles.h"

#include "semantics/ops/AllOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Support/DebugStringHelper.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace tosatv {

/// Each by its name, with the first place that has it.
using Obstacles =
    llvm::MapVector<std::string, Location, std::map<std::string, unsigned>>;

/// Visits the ops of both functions, and of all that they call.
static void walkReached(const FunctionPair &functions,
                        function_ref<void(Operation *)> visit) {
  llvm::SetVector<Operation *> reached;
  reached.insert(functions.before);
  reached.insert(functions.after);
  SymbolTableCollection tables;
  for (size_t i = 0; i < reached.size(); ++i)
    reached[i]->walk<WalkOrder::PreOrder>([&](Operation *op) {
      visit(op);
      if (auto call = dyn_cast<CallOpInterface>(op))
        if (Operation *callee = call.resolveCallableInTable(&tables))
          reached.insert(callee);
    });
}

/// An op of an unknown dialect counts as a call.
static bool hasSemantics(Operation *op) {
  return isa<FunctionOpInterface>(op) ||
         allOps().find(op->getName().getStringRef()) ||
         (!op->isRegistered() && op->getNumRegions() == 0);
}

static std::string nameOf(Operation *op) {
  return ("'" + op->getName().getStringRef() + "'").str();
}

static Obstacles findMissing(const FunctionPair &functions) {
  Obstacles missing;
  walkReached(functions, [&](Operation *op) {
    if (!hasSemantics(op))
      missing.try_emplace(nameOf(op), op->getLoc());
    SmallVector<Value> values(op->getResults());
    for (Region &region : op->getRegions())
      llvm::append_range(values, region.getArguments());
    for (Value value : values)
      if (!isSupported(value.getType()))
        missing.try_emplace("the type " + debugString(value.getType()),
                            value.getLoc());
  });
  return missing;
}

static Obstacles findOpaque(const FunctionPair &functions) {
  Obstacles opaque;
  walkReached(functions, [&](Operation *op) {
    if (!hasSemantics(op))
      opaque.try_emplace("the opaque op " + nameOf(op), op->getLoc());
    using enum arith::FastMathFlags;
    if (auto fast = dyn_cast<arith::ArithFastMathInterface>(op);
        fast && fast.getFastMathFlagsAttr())
      if (auto flags =
              bitEnumClear(fast.getFastMathFlagsAttr().getValue(), nnan | ninf);
          flags != none)
        opaque.try_emplace(
            "fastmath<" +
                stringifyFastMathFlags(fast.getFastMathFlagsAttr().getValue()) +
                ">",
            op->getLoc());
  });
  return opaque;
}

void nameObstacles(const FunctionPair &functions, FunctionResult &result) {
  bool isUnsupported = result.verdict == Verdict::Unsupported;
  if (result.crashed || !(isUnsupported || result.verdict == Verdict::Unknown))
    return;
  Obstacles obstacles =
      isUnsupported ? findMissing(functions) : findOpaque(functions);
  obstacles.remove_if([&](const auto &entry) {
    return isUnsupported && StringRef(result.reason).contains(entry.first);
  });
  if (obstacles.empty())
    return;
  result.reason += (isUnsupported ? "; also missing: " : "; in the way: ") +
                   llvm::join(obstacles.keys(), ", ");
  if (!isUnsupported)
    result.notes.emplace_back(obstacles.front().second,
                              "nothing is known of what " +
                                  obstacles.front().first + " gives here");
}

} // namespace tosatv
