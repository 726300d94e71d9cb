// tosa-tv explain input.mlir

#include "semantics/translate/Program.h"
#include "tools/options/Load.h"
#include "tools/report/Report.h"
#include "tools/tosa-tv/Commands.h"
#include "validator/decide/Batch.h"
#include "validator/decide/Explain.h"
#include "validator/input/Printable.h"

#include "llvm/ADT/StringExtras.h"

#include <variant>

namespace json = llvm::json;

namespace tosatv {

/// Gives an object with the formulas as "meaning", or else a result that says
/// why there are none.
static std::string explainInWorker(const FunctionPair &pair, Reading reading) {
  try {
    auto function = llvm::dyn_cast<mlir::func::FuncOp>(*pair.before);
    if (!function)
      throw Unsupported("only 'func.func' has semantics",
                        pair.before->getLoc());
    std::string text;
    llvm::raw_string_ostream(text) << json::Value(
        json::Object{{"meaning", validText(explain(function, reading))}});
    return text;
  } catch (const Unsupported &unsupported) {
    FunctionResult result;
    result.name = pair.name;
    result.verdict = Verdict::Unsupported;
    result.reason = unsupported.reason;
    result.notes.emplace_back(unsupported.location, unsupported.reason);
    return serialize(result);
  }
}

/// The formulas, or why there are none.
using Explanation = std::variant<std::string, FunctionResult>;

static Explanation explanationOf(const WorkerOutcome &outcome,
                                 llvm::StringRef name) {
  using Fields = std::map<std::string, std::string>;
  if (auto fields = llvm::expectedToOptional(json::parse<Fields>(outcome.text)))
    return (*fields)["meaning"];
  return resultOf(outcome, name);
}

static void printMeaning(llvm::StringRef name, llvm::StringRef meaning) {
  llvm::outs() << "@" << printable(name);
  // Each formula is indented, so any other line break comes from a name.
  meaning.consume_back("\n");
  if (!meaning.empty())
    for (llvm::StringRef line : llvm::split(meaning, '\n'))
      llvm::outs() << (line.starts_with("  ") ? "\n" : "\\0A")
                   << printable(line);
  llvm::outs() << "\n";
}

static Exit runExplain(const CommandLine &command) {
  SharedOptions options;
  cl::opt<std::string> path(cl::Positional, cl::Required,
                            cl::desc("input.mlir"));
  removeOptions({&options.audit, &options.dumpDirectory, &options.stats,
                 &options.unroll});
  options.tolerances.removeArgument();
  command.parse();
  Reading reading = options.reading();
  Sources sources;
  auto [functions, code] = loadFunctions(sources, options, path, std::nullopt);

  std::vector<Explanation> explanations(functions.size());
  runInWorkers(
      functions.size(), options.limits(),
      [&](size_t i) { return explainInWorker(functions[i], reading); },
      [&](size_t i, const WorkerOutcome &outcome) {
        explanations[i] = explanationOf(outcome, functions[i].name);
      });
  json::Array entries;
  for (auto [pair, explanation] : llvm::zip_equal(functions, explanations)) {
    json::Object entry{{"name", validText(pair.name)}};
    if (const auto *meaning = std::get_if<std::string>(&explanation)) {
      entry["meaning"] = *meaning;
      if (!options.json)
        printMeaning(pair.name, *meaning);
    } else {
      const auto &failure = std::get<FunctionResult>(explanation);
      entry["reason"] = failure.reason;
      code = worstOf(code, exitCodeOf(failure));
      if (!options.json)
        printResult(llvm::outs(), sources, failure);
    }
    entries.push_back(std::move(entry));
  }
  if (options.json)
    printJson(json::Object{{"schema", reportSchema},
                           {"functions", std::move(entries)}});
  return code;
}

static const Command
    explainCommand("explain", "Print the meaning of each function as formulas",
                   runExplain);

} // namespace tosatv
