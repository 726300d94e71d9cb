#include "validator/decide/Batch.h"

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

/// A tool may have wrapped only one of the files in a module.
static std::vector<FunctionPair> pairUnwrapped(mlir::ModuleOp before,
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

std::string serialize(const FunctionResult &result) {
  std::string text;
  llvm::raw_string_ostream(text) << toInternalJSON(result);
  return text;
}

FunctionResult resultOf(const WorkerOutcome &outcome, llvm::StringRef name) {
  FunctionResult result;
  result.reason = outcome.text;
  result.crashed = outcome.kind == WorkerOutcome::Crashed;
  if (outcome.kind == WorkerOutcome::Finished) {
    llvm::Expected<FunctionResult> parsed =
        llvm::json::parse<FunctionResult>(outcome.text);
    if (parsed)
      return *parsed;
    result.reason = "the worker's answer cannot be read: " +
                    llvm::toString(parsed.takeError());
    result.crashed = true;
  }
  result.name = name.str();
  result.seconds = outcome.seconds;
  return result;
}

std::vector<FunctionResult> validateAll(llvm::ArrayRef<FunctionPair> functions,
                                        const ValidationOptions &options,
                                        const WorkerLimits &limits) {
  std::vector<FunctionResult> results(functions.size());
  std::vector<size_t> pending;
  for (auto [number, pair] : llvm::enumerate(functions)) {
    if (std::optional<FunctionResult> plain = compareStructure(pair))
      results[number] = std::move(*plain);
    else
      pending.push_back(number);
  }

  size_t done = 0;
  auto showProgress = [&] {
    if (llvm::errs().is_displayed())
      llvm::errs() << "\r\033[K"
                   << (done < pending.size()
                           ? fmt::format("validating: {} of {} done", done,
                                         pending.size())
                           : "");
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
  for (auto [pair, result] : llvm::zip_equal(functions, results))
    for (mlir::Operation *side : {pair.before, pair.after})
      if (std::optional<std::string> upgrade = describeUpgrade(side);
          upgrade && !llvm::is_contained(result.warnings, *upgrade))
        result.warnings.push_back(*upgrade);
  return results;
}

} // namespace tosatv
