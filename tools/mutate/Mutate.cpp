#include "tools/mutate/Mutate.h"

#include "tools/mutate/Editor.h"

#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Support/DebugStringHelper.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace tosatv::mutate {

/// What patterns most often get wrong is here more than once.
constexpr Change variations[] = {
    changeElementType, hideSizes,         changeParameter,   changeFlag,
    changeConstant,    changeElementType, changeSizes,       changeOperands,
    hideSizes,         changeRank,        changeElementType, changeParameter,
    changeConstant,    changeFlag,        changeLeaf,        changeElementType,
    hideSizes,         changeOp,          changeIndexingMap, addUse};
constexpr Change simplifications[] = {bypassOp,   returnLess,  shrinkSizes,
                                      bypassOp,   shrinkSizes, makeSplat,
                                      changeRank, dropInput};

static std::string genericFormOf(ModuleOp module) {
  std::string text;
  llvm::raw_string_ostream out(text);
  module->print(out, OpPrintingFlags().printGenericOpForm());
  return text + "\n";
}

/// How much there is to take in: the ops, the sizes, and then the text.
static auto bulkOf(func::FuncOp function, StringRef text) {
  constexpr int64_t dynamicWeight = 5;
  int64_t ops = 0, sizes = 0;
  function.walk([&](Operation *op) {
    ops += op->hasTrait<OpTrait::ConstantLike>() ? 1 : 2;
    for (Value operand : op->getOperands())
      for (int64_t size : sizesOf(operand).value_or(ArrayRef<int64_t>()))
        sizes += ShapedType::isDynamic(size) ? dynamicWeight : size;
  });
  return std::tuple(ops, sizes, text.size());
}

static func::FuncOp findFunction(ModuleOp module, StringRef name) {
  func::FuncOp found;
  if (module)
    module.walk([&](func::FuncOp function) {
      if (!function.isExternal() && !found &&
          (name == function.getName() ||
           name.ends_with(("::" + function.getName()).str())))
        found = function;
    });
  return found;
}

namespace {

/// A module that verifies, and how it came about.
struct Draft {
  OwningOpRef<ModuleOp> module;
  func::FuncOp function;
  std::string changes;
};

} // namespace

/// The verifier lets the sizes of such an op differ, but no one can write that.
static bool hasNoCustomForm(Operation *op) {
  return op->hasTrait<OpTrait::SameOperandsAndResultType>() &&
         !llvm::all_of(op->getOperandTypes(), [&](Type type) {
           return type == op->getResult(0).getType();
         });
}

/// A named Linalg op has a region that follows from the rest of it. No verifier
/// checks that, but reading the custom form builds it anew.
static OwningOpRef<ModuleOp> withImpliedRegions(ModuleOp module) {
  if (!module
           .walk([](linalg::LinalgOp op) {
             return op.getRegionBuilder() ? WalkResult::interrupt()
                                          : WalkResult::advance();
           })
           .wasInterrupted())
    return module.clone();
  return parseSourceString<ModuleOp>(debugString(module), module.getContext());
}

static std::optional<Draft> tryChange(ModuleOp module, func::FuncOp function,
                                      Change change, Random &random,
                                      uint64_t turn) {
  IRMapping copies;
  OwningOpRef<ModuleOp> copy = cast<ModuleOp>(module->clone(copies));
  Editor editor(cast<func::FuncOp>(copies.lookup(function.getOperation())),
                random, turn);
  std::string done = change(editor);
  if (done.empty())
    return std::nullopt;
  editor.inferTypes();
  if (failed(verify(*copy)) || !editor.ops(hasNoCustomForm).empty())
    return std::nullopt;
  return Draft{std::move(copy), editor.function, done};
}

/// Some faults need two things at once, and one variant can test several.
static void addChanges(Draft &draft, Random &random) {
  constexpr int numTries = 2;
  for (int i = 0; i < numTries && !random.oneIn(3); ++i) {
    Change change = random.anyOf(ArrayRef(variations));
    std::optional<Draft> next =
        tryChange(*draft.module, draft.function, change, random, random.bits());
    if (!next || genericFormOf(*next->module) == genericFormOf(*draft.module))
      continue;
    next->changes = draft.changes + "; " + next->changes;
    draft = std::move(*next);
  }
}

static Variant makeVariant(ModuleOp module, const Request &request) {
  func::FuncOp original = findFunction(module, request.function);
  if (!original)
    return {};
  ScopedDiagnosticHandler silence(module.getContext(), [](Diagnostic &) {});
  bool simplifies = request.aim == Aim::Simplify;
  ArrayRef<Change> changes =
      simplifies ? ArrayRef(simplifications) : ArrayRef(variations);
  std::string old = genericFormOf(module);
  Random random(request.seed);
  size_t place = request.seed % changes.size();
  uint64_t turn =
      request.seed / changes.size() * llvm::count(changes, changes[place]) +
      llvm::count(changes.take_front(place), changes[place]);
  // The seed's own change gets the first tries.
  constexpr int numOwnTries = 5, numTries = 16;
  for (int attempt = 0; attempt < numTries; ++attempt) {
    bool isOwn = attempt < numOwnTries;
    Change change = isOwn ? changes[place] : random.anyOf(changes);
    std::optional<Draft> draft = tryChange(module, original, change, random,
                                           isOwn ? turn : random.bits());
    if (!draft || genericFormOf(*draft->module) == old)
      continue;
    if (simplifies)
      Editor(draft->function, random, 0).sweep();
    else
      addChanges(*draft, random);
    OwningOpRef<ModuleOp> whole = withImpliedRegions(*draft->module);
    if (!whole)
      continue;
    std::string text = genericFormOf(*whole);
    if (simplifies ? bulkOf(draft->function, text) < bulkOf(original, old)
                   : text != old)
      return {text, draft->changes};
  }
  return {};
}

std::vector<Variant> makeVariants(Sources &sources, ArrayRef<Request> requests,
                                  const WorkerLimits &limits) {
  constexpr size_t blockSize = 128;
  std::vector<Variant> variants(requests.size());
  // The first and last request of each worker.
  std::vector<std::pair<size_t, size_t>> blocks;
  for (size_t first = 0; first < requests.size(); first += blockSize)
    blocks.emplace_back(first, std::min(first + blockSize, requests.size()));
  while (!blocks.empty()) {
    auto running = std::exchange(blocks, {});
    auto job = [&](size_t i) {
      llvm::StringMap<ModuleOp> modules;
      for (size_t number : llvm::seq(running[i].first, running[i].second)) {
        const Request &request = requests[number];
        auto [entry, isNew] = modules.try_emplace(request.text);
        if (isNew)
          entry->second =
              sources.tryParse(sources.add("<parent>", request.text)).module;
        Variant variant = makeVariant(entry->second, request);
        sendToParent(variant.changes + '\0' + variant.text);
      }
      return std::string();
    };
    runInWorkers(running.size(), limits, job,
                 [&](size_t i, const WorkerOutcome &outcome) {
                   auto [next, end] = running[i];
                   for (StringRef message : outcome.messages) {
                     auto [changes, text] = message.split('\0');
                     variants[next++] = {text.str(), changes.str()};
                   }
                   // A worker that ran out of time had got somewhere, unless
                   // one request hangs.
                   next += outcome.kind != WorkerOutcome::TimedOut ||
                           outcome.messages.empty();
                   if (next < end)
                     blocks.emplace_back(next, end);
                 });
  }
  return variants;
}

} // namespace tosatv::mutate
