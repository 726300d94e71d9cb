// tosa-tv before.mlir after.mlir

#include "tools/options/Load.h"
#include "tools/report/Report.h"
#include "tools/tosa-tv/Commands.h"
#include "validator/decide/Batch.h"
#include "validator/decide/Compare.h"

#include <chrono>

namespace tosatv {

static void showProgress(size_t done, size_t total) {
  if (!llvm::errs().is_displayed())
    return;
  llvm::errs() << "\r\033[K";
  if (done < total)
    llvm::errs() << "validating: " << done << " of " << total << " done";
}

Exit runValidate(const CommandLine &command) {
  SharedOptions options;
  cl::opt<std::string> beforePath(cl::Positional, cl::Required,
                                  cl::desc("before.mlir"));
  cl::opt<std::string> afterPath(cl::Positional, cl::Required,
                                 cl::desc("after.mlir"));
  cl::opt<std::string> reproducer(
      "reproducer",
      cl::desc("Write each difference here, as a program for stock MLIR tools"),
      cl::value_desc("folder"));
  cl::opt<uint64_t> seed(
      "seed", cl::desc("Picks the inputs that the search tries (default 0)"));
  ExecuteOption execute;
  command.parse();
  ValidationOptions validation = options.validation();
  validation.seed = seed;
  execute.requireExact(validation.reading);

  auto start = std::chrono::steady_clock::now();
  Sources sources;
  auto [functions, code] =
      loadFunctions(sources, options, beforePath, afterPath);
  std::chrono::duration<double> parseTime =
      std::chrono::steady_clock::now() - start;

  validation.reproducers = reproducerFolders(reproducer, functions);
  std::vector<FunctionResult> results =
      validateAll(functions, validation, options.limits(), showProgress);
  if (execute.executes)
    executeInconclusive(functions, results, validation, options.limits());
  if (options.json) {
    printJson(reportOf(results));
  } else {
    for (const FunctionResult &result : results)
      printResult(llvm::outs(), sources, result);
    if (results.size() > 1)
      llvm::outs() << summarize(results) << "\n";
  }
  if (options.stats)
    printStats(options.json ? llvm::errs() : llvm::outs(), results,
               parseTime.count());
  return worstOf(code, exitCodeOf(results));
}

} // namespace tosatv
