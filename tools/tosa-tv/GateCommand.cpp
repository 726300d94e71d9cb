// tosa-tv gate PATH...

#include "tools/gate/Reports.h"
#include "tools/gate/Variants.h"
#include "tools/report/Report.h"
#include "tools/tosa-tv/Commands.h"
#include "tools/tosa-tv/Flags.h"
#include "validator/support/Files.h"

namespace tosatv {

static Shard parseShard(llvm::StringRef text) {
  auto [first, second] = text.split('/');
  size_t number = 0, count = 0;
  if (first.getAsInteger(10, number) || second.getAsInteger(10, count) ||
      number == 0 || number > count)
    throw UserError("--shard must be K/N, with K from 1 to N, not '" + text +
                    "'");
  return {number - 1, count};
}

static Baseline readBaseline(Sources &sources, llvm::StringRef path) {
  llvm::Expected<Baseline> baseline = parseBaseline(sources.read(path).text);
  if (!baseline)
    throw UserError(path + ":" + llvm::toString(baseline.takeError()));
  return *baseline;
}

static Exit runGate(const CommandLine &command) {
  SharedOptions options;
  OptimizerOptions optimizer;
  ExecuteOption execute;
  BugReportOption reproducer;
  cl::list<std::string> paths(cl::Positional, cl::OneOrMore,
                              cl::desc("lit tests, or folders of them"));
  cl::opt<std::string> baseProgram(
      "base-opt", cl::desc("Validate only what this mlir-opt does differently"),
      cl::value_desc("path"));
  cl::value_desc file("file");
  cl::opt<std::string> baseline(
      "baseline", cl::desc("Do not fail on what this file records"), file),
      newBaseline("write-baseline",
                  cl::desc("Record the failures in this file"), file),
      jsonReport("json-report", cl::desc("Write the JSON report here"), file),
      junit("junit", cl::desc("Write a JUnit report here"), file),
      sarif("sarif", cl::desc("Write a SARIF report here"), file),
      markdown("markdown", cl::desc("Write a Markdown summary here"), file);
  cl::opt<bool> strict(
      "strict", cl::desc("Also fail on what is inconclusive or skipped"));
  cl::opt<std::string> shardText("shard", cl::desc("Do only part K of N"),
                                 cl::value_desc("K/N"), cl::init("1/1"));
  cl::opt<unsigned> mutate(
      "mutate", cl::desc("Also check up to N variants of each test function"),
      cl::value_desc("N"));
  cl::opt<uint64_t> seed("seed", cl::desc("Decides the variants (default 0)"));
  options.timeout.setInitialValue(10);
  options.timeout.setDescription(
      "The time limit for each function (default 10)");
  // The RUN lines say whether to split.
  removeOptions({&options.split});
  command.parse();

  Shard shard = parseShard(shardText);
  if (!newBaseline.empty() && (shard.count > 1 || !baseProgram.empty() ||
                               !options.function.empty() || !baseline.empty()))
    throw UserError(
        "--write-baseline records a whole run, so it cannot go with "
        "--baseline, --base-opt, --function or --shard");

  if (seed.getNumOccurrences() > 0 && mutate.getNumOccurrences() == 0)
    throw UserError("--seed decides the variants, so it needs --mutate");

  CheckOptions settings = optimizer.with(options);
  settings.executes = execute.executes;
  execute.requireExact(options.reading());
  settings.baseProgram = baseProgram;
  Checker checker(settings);
  checker.optimizer.requireRunnable({});
  if (checker.base)
    checker.base->requireRunnable({});
  if (mutate > 0 && checker.optimizer.isOlder())
    throw UserError("--mutate writes the syntax of MLIR 22, which '" +
                    checker.optimizer.name() + "' is too old to read");
  Gate gate;
  gate.isStrict = strict;
  if (!baseline.empty())
    gate.baseline = readBaseline(checker.sources, baseline);
  gate.suite = loadSuite(checker, paths, shard);
  std::vector<OutputFile> outputs;
  for (auto *flag : {&newBaseline, &jsonReport, &junit, &sarif, &markdown})
    if (!flag->empty())
      outputs.push_back({("--" + flag->ArgStr).str(), *flag});
  checkOutputs(outputs);
  reproducer.prepare();
  for (const Note &note : gate.suite.passedOver)
    checker.sources.print(llvm::errs(), note, llvm::SourceMgr::DK_Warning);
  checker.wantsBlame = [&](const Finding &finding) {
    return mutate > 0 ||
           (newBaseline.empty() && gate.standingOf(finding) == Standing::New);
  };
  checker.watches = true;
  gate.findings = checker.check(gate.suite.jobs);
  if (mutate > 0) {
    // What excuses a test also excuses the variants that fail for its cause.
    for (const Finding *known : gate.having(Standing::Known))
      gate.baseline.insert(entryOfCause(*known));
    llvm::move(checkVariants(checker, gate.findings, mutate, seed),
               std::back_inserter(gate.findings));
  }
  for (const Finding &finding : gate.findings)
    gate.coverage.add(finding);
  gate.coverage.finish(checker);

  if (!newBaseline.empty() && !gate.checkedNothing()) {
    gate.baseline = baselineOf(gate.findings);
    writeFile(newBaseline, printBaseline(gate.baseline));
  }
  (options.json ? writeJson : writeSummary)(llvm::outs(), gate);
  for (auto [path, write] :
       {std::pair(&jsonReport, &writeJson), std::pair(&junit, &writeJUnit),
        std::pair(&sarif, &writeSarif), std::pair(&markdown, &writeMarkdown)})
    if (!path->empty()) {
      std::string text;
      llvm::raw_string_ostream out(text);
      write(out, gate);
      writeFile(*path, text);
    }
  reproducer.write(checker, gate.causes());
  if (options.stats) {
    std::vector<FunctionResult> results;
    for (const Finding &finding : gate.findings)
      results.push_back(finding.result);
    printStats(options.json ? llvm::errs() : llvm::outs(), results);
  }
  return gate.exitCode();
}

static const Command gate("gate", "Validate the passes that lit tests run",
                          runGate);

} // namespace tosatv
