// tosa-tv check input.mlir -- FLAGS
// tosa-tv check --from-dump LOG

#include "tools/check/Checker.h"
#include "tools/check/Outline.h"
#include "tools/check/PassFlags.h"
#include "tools/check/Stepwise.h"
#include "tools/options/Load.h"
#include "tools/report/Report.h"
#include "tools/tosa-tv/Commands.h"
#include "tools/tosa-tv/Flags.h"

#include "llvm/Support/WithColor.h"

namespace tosatv {

static Exit runCheck(const CommandLine &whole) {
  CommandLine command = whole;
  command.arguments = whole.arguments.take_until(
      [](llvm::StringRef word) { return word == "--"; });
  command.advice = "mlir-opt's flags go after `--`";
  PastedFlags pasted(whole.arguments.drop_front(
      std::min(command.arguments.size() + 1, whole.arguments.size())));

  SharedOptions options;
  OptimizerOptions optimizer;
  ExecuteOption execute;
  BugReportOption reproducer;
  cl::opt<std::string> path(cl::Positional,
                            cl::desc("input.mlir [-- mlir-opt's flags]"));
  cl::opt<std::string> pipeline("pass-pipeline",
                                cl::desc("The passes, as mlir-opt takes them"),
                                cl::value_desc("pipeline"));
  cl::opt<std::string> dumps(
      "from-dump",
      cl::desc("Check the passes of this log or folder of IR dumps"),
      cl::value_desc("path"));
  command.parse();
  if (pipeline.getNumOccurrences() && std::exchange(pasted.pipeline, pipeline))
    throw UserError("there are two pipelines; give one");
  if (!path.empty() && pasted.input.value_or(path) != path)
    throw UserError("there are two inputs, '" + path + "' and '" +
                    *pasted.input + "'; give one");
  path = pasted.input.value_or(path);

  CheckOptions settings = optimizer.with(options);
  settings.executes = execute.executes;
  execute.requireExact(settings.validation.reading);
  Checker checker(settings);
  checker.followsPasses = true;
  std::vector<Chunk> inputs;
  if (!path.empty()) {
    std::vector<Chunk> all =
        checker.sources.readChunks(path, options.split || pasted.splits);
    for (auto [chunk, isWanted] :
         llvm::zip_equal(all, chunksWith(options.function, all)))
      if (isWanted)
        inputs.push_back(chunk);
  }
  std::vector<Finding> findings;
  if (!dumps.empty()) {
    if (pasted.pipeline || !pasted.flags.empty() ||
        !reproducer.folder.empty() || !optimizer.program.empty() ||
        execute.executes || inputs.size() > 1)
      throw UserError("--from-dump runs nothing, so it takes no passes, --opt, "
                      "--execute, --reproducer or chunks");
    findings = checkDumps(
        checker, inputs.empty() ? std::nullopt : std::optional(inputs.front()),
        dumps);
  } else {
    if (inputs.empty())
      throw UserError("give an input file, or --from-dump");
    Job job{inputs, pasted.passesFor(checker.optimizer)};
    reproducer.prepare();
    findings = checker.check(job);
  }
  if (findings.empty()) {
    std::vector<std::string> names;
    for (Chunk chunk : inputs)
      llvm::append_range(names, Outline(chunk.text).entries());
    if (inputs.empty() && !options.function.empty())
      throw UserError("the first dumps of '" + dumps + "' have no function '" +
                      options.function + "'");
    throw noFunction(inputs.empty() ? dumps : path, options.function, names);
  }

  Exit code = Exit::Success;
  std::vector<FunctionResult> results;
  std::vector<const Finding *> failures;
  for (const Finding &finding : findings) {
    if (isFault(finding))
      failures.push_back(&finding);
    code = worstOf(code, finding.exitCode());
    results.push_back(finding.result);
    if (!finding.hasVerdict())
      llvm::WithColor::error(llvm::errs(), "tosa-tv") << finding.details;
    else if (!options.json)
      llvm::outs() << finding.details;
  }
  if (options.json)
    printJson(reportOf(findings));
  else if (findings.size() > 1)
    llvm::outs() << summarize(findings) << "\n";
  if (options.stats)
    printStats(options.json ? llvm::errs() : llvm::outs(), results);
  reproducer.write(checker, groupByCause(failures));
  return code;
}

static const Command check("check", "Run passes, and validate what they did",
                           runCheck);

} // namespace tosatv
