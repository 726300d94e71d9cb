#include "validator/decide/Batch.h"

#include "semantics/ops/AllOps.h"
#include "semantics/translate/Symbols.h"
#include "validator/support/Files.h"
#include "validator/upgrade/Upgrade.h"

#include "llvm/ADT/StringExtras.h"

#include <fmt/format.h>

namespace tosatv {

/// `module`, and then each module that holds all that the last one does.
static llvm::SmallVector<mlir::ModuleOp> layersOf(mlir::ModuleOp module) {
  llvm::SmallVector<mlir::ModuleOp> layers{module};
  while (llvm::hasSingleElement(*layers.back().getBody()) &&
         llvm::isa<mlir::ModuleOp>(layers.back().getBody()->front()))
    layers.push_back(
        llvm::cast<mlir::ModuleOp>(layers.back().getBody()->front()));
  return layers;
}

std::vector<FunctionPair> pairUnwrapped(mlir::ModuleOp before,
                                        mlir::ModuleOp after) {
  std::vector<FunctionPair> functions = pairFunctions(before, after);
  // With as many layers on each side, a module was renamed, and not added.
  auto first = layersOf(before), second = layersOf(after);
  if (first.size() != second.size() &&
      llvm::none_of(functions,
                    [](const FunctionPair &pair) { return bool(pair.after); }))
    return pairFunctions(first.back(), second.back());
  return functions;
}

std::vector<FunctionPair> selectFunctions(mlir::ModuleOp before,
                                          mlir::ModuleOp after,
                                          llvm::StringRef name) {
  name.consume_front("@");
  std::vector<FunctionPair> functions = pairUnwrapped(before, after);
  llvm::erase_if(functions, [&](const FunctionPair &pair) {
    return name.empty() ? pair.isInternal : pair.name != name;
  });
  return functions;
}

/// What can be said of each function without semantics. One worker compares
/// them all, which is far cheaper than one each. Those that it does not reach
/// in time get workers of their own, like the changed ones.
static std::vector<std::optional<FunctionResult>>
compareStructures(llvm::ArrayRef<FunctionPair> functions,
                  const WorkerLimits &limits) {
  std::vector<std::optional<FunctionResult>> results(functions.size());
  auto job = [&](size_t) {
    for (const FunctionPair &pair : functions) {
      std::optional<FunctionResult> plain = compareStructure(pair);
      sendToParent(plain ? serialize(*plain) : "");
    }
    return std::string();
  };
  if (functions.size() > 1)
    runInWorkers(1, limits, job, [&](size_t, const WorkerOutcome &outcome) {
      for (auto [result, pair, text] :
           llvm::zip(results, functions, outcome.messages))
        if (!text.empty())
          result = resultOf({WorkerOutcome::Finished, text}, pair.name);
    });
  return results;
}

std::vector<FunctionResult>
validateAll(llvm::ArrayRef<FunctionPair> functions,
            const ValidationOptions &options, const WorkerLimits &limits,
            function_ref<void(size_t, size_t)> onProgress) {
  llvm::SmallVector<mlir::Operation *> all;
  for (const FunctionPair &pair : functions)
    all.append({pair.before, pair.after});
  SymbolIndex symbols(all);
  symbols.build();

  std::vector<FunctionResult> results;
  std::vector<size_t> pending;
  for (std::optional<FunctionResult> &plain :
       compareStructures(functions, limits)) {
    if (!plain)
      pending.push_back(results.size());
    results.push_back(std::move(plain).value_or(FunctionResult()));
  }

  // Each worker would otherwise build this for itself.
  if (pending.size() > 1)
    allOps();
  size_t done = 0;
  auto showProgress = [&] {
    if (onProgress)
      onProgress(done, pending.size());
  };
  showProgress();
  auto job = [&](size_t i) {
    const FunctionPair &pair = functions[pending[i]];
    ValidationOptions own = options;
    if (!own.dumpPrefix.empty())
      own.dumpPrefix += fmt::format("{}-{}-", pending[i], fileStem(pair.name));
    return serialize(validate(pair, own));
  };
  runInWorkers(
      pending.size(), limits, job, [&](size_t i, const WorkerOutcome &outcome) {
        results[pending[i]] = resultOf(outcome, functions[pending[i]].name);
        ++done;
        showProgress();
      });
  for (auto [pair, result] : llvm::zip_equal(functions, results)) {
    result.relation = relationOf(options.reading);
    for (mlir::Operation *side : {pair.before, pair.after})
      if (std::optional<std::string> upgrade = describeUpgrade(side);
          upgrade && !llvm::is_contained(result.warnings, *upgrade))
        result.warnings.push_back(*upgrade);
  }
  return results;
}

} // namespace tosatv
