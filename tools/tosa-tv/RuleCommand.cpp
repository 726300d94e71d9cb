// tosa-tv rule FILE...

#include "tools/check/PassFlags.h"
#include "tools/report/Report.h"
#include "tools/rule/RuleReport.h"
#include "tools/tosa-tv/Commands.h"
#include "tools/tosa-tv/Flags.h"

namespace tosatv {

static Exit runRule(const CommandLine &command) {
  SharedOptions options;
  OptimizerOptions optimizer;
  BugReportOption reproducer;
  cl::list<std::string> paths(cl::Positional, cl::OneOrMore,
                              cl::desc("rule.mlir..."));
  cl::opt<std::string> pipeline(
      "pass-pipeline", cl::desc("Run these passes on instances of each rule"),
      cl::value_desc("pipeline"));
  removeOptions({&options.split, &options.function, &options.stats});
  command.parse();
  if (pipeline.empty() &&
      (!optimizer.program.empty() || !optimizer.arguments.empty()))
    throw UserError("--opt and --opt-arg need --pass-pipeline");

  Checker checker(optimizer.with(options));
  Sources &sources = checker.sources;
  std::optional<Passes> passes;
  if (!pipeline.empty())
    passes = passesOfPipeline(checker.optimizer, pipeline);
  reproducer.prepare();

  Exit code = Exit::Success;
  std::vector<FunctionResult> results;
  llvm::json::Array reports;
  std::deque<Finding> faults;
  for (const std::string &path : paths) {
    // A mistake in one rule does not cost the others their answers.
    try {
      Chunk chunk = sources.readChunks(path, /*splits=*/false).front();
      sources.parse(chunk);
      rule::RuleFile file(chunk);
      rule::RuleReport report = examine(file, checker, passes);
      // Files in different folders may have one name.
      if (llvm::any_of(results, [&](const FunctionResult &other) {
            return other.name == report.result.name;
          }))
        report.result.name += "-" + std::to_string(results.size() + 1);
      code = worstOf(code, report.exitCode());
      results.push_back(report.result);
      reports.push_back(toJSON(report));
      if (!options.json)
        print(llvm::outs(), sources, report);
      llvm::outs().flush();
      if (!reproducer.folder.empty())
        writeTests(report, reproducer.folder,
                   pipeline.empty() ? "builtin.module(canonicalize)"
                                    : pipeline.getValue());
      if (report.trial)
        for (const rule::PassTrial::Fault &fault : report.trial->faults)
          faults.push_back(fault.finding);
    } catch (const rule::RuleError &error) {
      sources.printErrors(llvm::errs(), error.note);
      code = worstOf(code, Exit::Error);
    } catch (const ReportedError &) {
      code = worstOf(code, Exit::Error);
    }
  }
  if (options.json) {
    llvm::json::Object report = reportOf(results);
    report["functions"] = std::move(reports);
    printJson(std::move(report));
  } else if (results.size() > 1) {
    llvm::outs() << summarize(results) << "\n";
  }
  if (!faults.empty())
    reproducer.write(checker, groupByCause(llvm::to_vector_of<const Finding *>(
                                  llvm::make_pointer_range(faults))));
  return code;
}

static const Command
    ruleCommand("rule", "Prove a rewrite rule for all values of its variables",
                runRule);

} // namespace tosatv
