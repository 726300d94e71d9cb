// tosa-tv explain input.mlir

#include "semantics/translate/Program.h"
#include "tools/options/Load.h"
#include "tools/report/Report.h"
#include "tools/tosa-tv/Commands.h"
#include "validator/decide/Batch.h"
#include "validator/decide/Explain.h"

namespace json = llvm::json;

namespace tosatv {

/// The formulas travel as the reason of a result, which is unsupported if there
/// are none.
static FunctionResult explainOne(const FunctionPair &pair, Reading reading) {
  FunctionResult result;
  result.name = pair.name;
  try {
    auto function = llvm::dyn_cast<mlir::func::FuncOp>(*pair.before);
    if (!function)
      throw Unsupported("only 'func.func' has semantics",
                        pair.before->getLoc());
    result.reason = explain(function, reading);
    result.verdict = Verdict::Unchanged;
  } catch (const Unsupported &unsupported) {
    result.verdict = Verdict::Unsupported;
    result.reason = unsupported.reason;
    result.notes.emplace_back(unsupported.location, unsupported.reason);
  }
  return result;
}

static Exit runExplain(const CommandLine &command) {
  SharedOptions options;
  cl::opt<std::string> path(cl::Positional, cl::Required,
                            cl::desc("input.mlir"));
  removeOptions({&options.audit, &options.dumpDirectory, &options.stats,
                 &options.unroll});
  command.parse();
  Reading reading = options.reading();
  Sources sources;
  auto [functions, code] = loadFunctions(sources, options, path, std::nullopt);

  std::vector<FunctionResult> results(functions.size());
  runInWorkers(
      functions.size(), options.limits(),
      [&](size_t i) { return serialize(explainOne(functions[i], reading)); },
      [&](size_t i, const WorkerOutcome &outcome) {
        results[i] = resultOf(outcome, functions[i].name);
      });
  json::Array entries;
  for (const FunctionResult &result : results) {
    bool isExplained = result.verdict == Verdict::Unchanged;
    entries.push_back(
        json::Object{{"name", validText(result.name)},
                     {isExplained ? "meaning" : "reason", result.reason}});
    if (options.json)
      continue;
    if (isExplained)
      llvm::outs() << "@" << result.name << "\n" << result.reason;
    else
      printResult(llvm::outs(), sources, result);
  }
  if (options.json)
    printJson(json::Object{{"schema", reportSchema},
                           {"functions", std::move(entries)}});
  return worstOf(code, exitCodeOf(results));
}

static const Command
    explainCommand("explain", "Print the meaning of each function as formulas",
                   runExplain);

} // namespace tosatv
