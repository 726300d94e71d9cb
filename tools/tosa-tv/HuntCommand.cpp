// tosa-tv hunt --pass-pipeline=P --seconds N --out DIR

#include "tools/check/PassFlags.h"
#include "tools/check/TestFiles.h"
#include "tools/hunt/Hunt.h"
#include "tools/report/Report.h"
#include "tools/tosa-tv/Commands.h"
#include "tools/tosa-tv/Flags.h"
#include "validator/input/Printable.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/WithColor.h"

#include <fmt/format.h>

namespace tosatv {

static std::vector<Chunk> readTests(Checker &checker,
                                    llvm::ArrayRef<std::string> paths) {
  std::vector<Note> passedOver;
  std::vector<Chunk> tests;
  for (const std::string &path : findFiles(paths, passedOver))
    for (Chunk chunk : Sources::split(checker.sources.read(path)))
      if (!expectsError(chunk.text))
        tests.push_back(chunk);
  for (const Note &note : passedOver)
    checker.sources.print(llvm::errs(), note, llvm::SourceMgr::DK_Warning);
  if (tests.empty() && !paths.empty())
    throw UserError("--from names no MLIR tests");
  return tests;
}

static void printCatch(const hunt::Catch &caught) {
  const Finding &finding = caught.finding;
  llvm::outs() << fmt::format("{}, after {:.1f} s\n", printable(caught.path),
                              caught.seconds);
  auto printLine = [](llvm::StringRef lead, llvm::StringRef text) {
    if (!text.empty())
      llvm::outs() << "  " << lead << printable(text) << "\n";
  };
  printLine("", llvm::StringRef(finding.result.reason).split('\n').first);
  if (finding.result.counterexample)
    printInputs(llvm::outs(), *finding.result.counterexample);
  if (finding.inquest.blame)
    printLine("at fault: ", finding.inquest.blame->describe());
  printLine("blame stopped early: ", finding.inquest.stopped);
  printLine("", finding.result.triage);
}

/// Proofs say nothing about a pass that has had nothing to do.
static std::vector<std::string> warningsAbout(const hunt::Outcome &outcome) {
  if (llvm::all_of(llvm::make_first_range(outcome.counts),
                   [](llvm::StringRef name) {
                     return name == "unchanged" || name == "pass-failed" ||
                            name == "unparsed";
                   }))
    return {"the passes never fired: they changed no program"};
  if (outcome.coverage.hasOnlyFolds())
    return {"the passes never fired a pattern: all that they did may be "
            "folding and cleaning up"};
  std::vector<std::string> warnings;
  for (const std::string &pass : outcome.coverage.idlePasses())
    warnings.push_back("the pass '" + pass +
                       "' never fired: it changed no program");
  return warnings;
}

static void printOutcome(const hunt::Outcome &outcome, bool asJson) {
  llvm::json::Object counts;
  std::vector<std::string> parts;
  for (const auto &[name, count] : outcome.counts) {
    counts[name] = count;
    parts.push_back(fmt::format("{} {}", count, name));
    if (name == nameOf(Verdict::Proved) && outcome.numVacuous > 0)
      parts.back() += fmt::format(" ({} vacuously)", outcome.numVacuous);
  }
  counts["vacuous"] = outcome.numVacuous;
  std::vector<std::string> warnings = warningsAbout(outcome);
  for (const std::string &warning : warnings)
    llvm::WithColor::warning(llvm::errs(), "tosa-tv")
        << printable(warning) << "\n";
  if (!asJson) {
    printGroups(llvm::outs(), outcome.causes());
    for (const auto &[cause, caught] : outcome.catches)
      printCatch(caught);
    llvm::outs() << fmt::format(
        "programs: {}\n\n", parts.empty() ? "none" : llvm::join(parts, ", "));
    outcome.coverage.print(llvm::outs());
    llvm::outs() << fmt::format("cases kept in {:.1f} s: {}\n", outcome.seconds,
                                outcome.catches.size());
    return;
  }
  llvm::json::Array cases;
  for (const auto &[cause, caught] : outcome.catches) {
    llvm::json::Object object = toReport(caught.finding);
    object["path"] = validText(caught.path);
    object["cause"] = validText(cause.key());
    cases.push_back(std::move(object));
  }
  llvm::json::Object report{
      {"schema", reportSchema},     {"cases", std::move(cases)},
      {"causes", outcome.causes()}, {"summary", std::move(counts)},
      {"warnings", warnings},       {"seconds", outcome.seconds}};
  outcome.coverage.addTo(report);
  printJson(std::move(report));
}

static Exit runHunt(const CommandLine &command) {
  SharedOptions options;
  OptimizerOptions optimizer;
  BugReportOption reproducer;
  cl::opt<std::string> pipeline("pass-pipeline", cl::Required,
                                cl::desc("The passes, as mlir-opt takes them"),
                                cl::value_desc("pipeline"));
  cl::opt<std::string> folder("out", cl::Required,
                              cl::desc("Where to keep the cases"),
                              cl::value_desc("folder"));
  cl::opt<double> seconds("seconds", cl::init(60),
                          cl::desc("How long to search (default 60)"));
  cl::opt<uint64_t> seed("seed", cl::desc("Decides the programs (default 0)"));
  cl::opt<size_t> causes("causes", cl::init(SIZE_MAX),
                         cl::desc("Stop at this many miscompilations"));
  cl::opt<size_t> programs("programs", cl::init(SIZE_MAX),
                           cl::desc("Stop after this many programs"));
  cl::list<std::string> ops(
      "ops", cl::CommaSeparated,
      cl::desc("Put one of these ops or dialects in each program"),
      cl::value_desc("op,..."));
  cl::list<std::string> tests(
      "from",
      cl::desc("Also vary the functions of this test, or folder of tests"),
      cl::value_desc("path"));
  options.timeout.setInitialValue(2);
  options.timeout.setDescription("The time limit for each program (default 2)");
  removeOptions({&options.split, &options.function, &options.stats});
  command.parse();
  if (!(seconds > 0) || causes == 0 || programs == 0)
    throw UserError("--seconds, --causes and --programs must be above 0");

  if (options.audit == AuditMode::Off)
    throw UserError("hunt always audits its proofs, so --audit cannot be off");

  hunt::Plan plan{
      {}, hunt::Generator(ops), {}, seed, seconds, causes, programs, folder};
  CheckOptions settings = optimizer.with(options);
  // A hang must show itself while the hunt lasts, and the programs are small.
  settings.minPassSeconds =
      std::clamp(std::floor(seconds / 6), 5.0, settings.minPassSeconds);
  Checker checker(settings);
  if (checker.optimizer.isOlder())
    throw UserError("hunt writes the syntax of MLIR 22, which '" +
                    checker.optimizer.name() + "' is too old to read");
  plan.passes = passesOfPipeline(checker.optimizer, pipeline);
  plan.tests = readTests(checker, tests);
  requireFolder(folder);
  reproducer.prepare();

  hunt::Outcome outcome =
      hunt::run(checker, plan, [&](const hunt::Catch &caught) {
        if (llvm::errs().is_displayed())
          llvm::errs() << fmt::format("{:.1f} s: {}\n", caught.seconds,
                                      printable(caught.path));
      });
  printOutcome(outcome, options.json);
  reproducer.write(checker, outcome.causes());
  Exit code = Exit::Success;
  for (const auto &[cause, caught] : outcome.catches)
    code =
        worstOf(code, caught.finding.isRefuted() ? Exit::Refuted : Exit::Error);
  if (code == Exit::Success && !outcome.counts.contains("proved") &&
      !outcome.counts.contains("unchanged"))
    throw UserError(
        "no program could be checked" +
        (outcome.counts.empty()
             ? fmt::format(" in the {} s that --seconds allows", plan.seconds)
             : ""));
  return code;
}

static const Command
    huntCommand("hunt", "Search for programs that passes miscompile", runHunt);

} // namespace tosatv
