// tosa-tv check input.mlir --pass-pipeline=P

#include "tools/check/Checker.h"
#include "tools/check/Outline.h"
#include "tools/options/Load.h"
#include "tools/report/Report.h"
#include "tools/tosa-tv/Commands.h"
#include "tools/tosa-tv/Flags.h"

#include "llvm/Support/WithColor.h"

namespace tosatv {

static Exit runCheck(const CommandLine &command) {
  SharedOptions options;
  OptimizerOptions optimizer;
  ExecuteOption execute;
  BugReportOption reproducer;
  cl::opt<std::string> path(cl::Positional, cl::Required,
                            cl::desc("input.mlir"));
  cl::opt<std::string> pipeline("pass-pipeline", cl::Required,
                                cl::desc("The passes, as mlir-opt takes them"),
                                cl::value_desc("pipeline"));
  command.parse();

  CheckOptions settings = optimizer.with(options);
  settings.executes = execute.executes;
  Checker checker(settings);
  Job job{checker.sources.readChunks(path, options.split),
          {"--pass-pipeline=" + pipeline}};
  checker.optimizer.requireRunnable(job.passes);
  reproducer.prepare();
  std::vector<Finding> findings = checker.check(job);
  if (findings.empty()) {
    std::vector<std::string> names;
    for (Chunk chunk : job.inputs)
      llvm::append_range(names, Outline(chunk.text).entries());
    throw noFunction(path, options.function, names);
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
