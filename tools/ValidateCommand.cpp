// tosa-tv before.mlir after.mlir

#include "tools/Batch.h"
#include "tools/Commands.h"
#include "tools/Report.h"
#include "tools/execute/Compare.h"

#include <chrono>

namespace tosatv {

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
  cl::opt<bool> executes(
      "execute", cl::desc("Compile and run what cannot be decided. This runs "
                          "native code from the input"));
  command.parse();
  ValidationOptions validation = options.validation();

  auto start = std::chrono::steady_clock::now();
  Sources sources;
  auto chunksOf = [&](Chunk file) {
    return options.split ? Sources::split(file) : std::vector{file};
  };
  std::vector<Chunk> before = chunksOf(sources.read(beforePath)),
                     after = chunksOf(sources.read(afterPath));
  if (before.size() != after.size())
    throw UserError("'" + beforePath + "' has " + llvm::Twine(before.size()) +
                    " chunks, but '" + afterPath + "' has " +
                    llvm::Twine(after.size()));

  // A chunk that does not parse is an error, but the others are still
  // validated.
  Exit code = Exit::Success;
  std::vector<FunctionPair> functions;
  std::vector<std::string> names;
  for (auto [first, second] : llvm::zip_equal(before, after)) {
    try {
      mlir::ModuleOp source = sources.parse(first),
                     target = sources.parse(second);
      llvm::append_range(functions,
                         selectFunctions(source, target, options.function));
      for (const FunctionPair &pair : pairFunctions(source, target))
        names.push_back(pair.name);
    } catch (const ReportedError &) {
      code = Exit::Error;
    }
  }
  if (functions.empty() && code == Exit::Error)
    return code;
  if (functions.empty() && !names.empty() && !options.function.empty())
    throw UserError("'" + beforePath + "' has no function '" +
                    options.function + "'; it has " + llvm::join(names, ", "));
  if (functions.empty())
    throw UserError("nothing to compare: '" + beforePath +
                    "' has no function that a caller could use");
  std::chrono::duration<double> parseTime =
      std::chrono::steady_clock::now() - start;

  Folders folders = reproducerFolders(reproducer, functions);
  if (!folders.empty())
    validation.onWitness = [&](const Pair &pair, const Witness &witness,
                               FunctionResult &result) {
      mlir::func::FuncOp function = pair.before.function;
      writeReproducer(folders.at(function), pair, witness, result);
    };
  std::vector<FunctionResult> results =
      validateAll(functions, validation, options.limits());
  if (executes)
    executeInconclusive(functions, results, validation, options.limits(),
                        folders);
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
