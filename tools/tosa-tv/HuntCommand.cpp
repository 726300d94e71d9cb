// tosa-tv hunt --pass-pipeline=P --seconds N --out DIR

#include "tools/hunt/Hunt.h"
#include "tools/hunt/OpMakers.h"
#include "tools/report/Report.h"
#include "tools/tosa-tv/Commands.h"
#include "tools/tosa-tv/Flags.h"
#include "validator/input/Printable.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <fmt/format.h>

namespace tosatv {

static unsigned indexOfOp(llvm::StringRef name) {
  name.consume_front("tosa.");
  std::vector<llvm::StringRef> names;
  for (const hunt::OpMaker &maker : hunt::allOpMakers())
    names.push_back(maker.name);
  if (!llvm::is_contained(names, name))
    throw UserError("--ops cannot make '" + name + "'; it can make " +
                    llvm::join(names, ", "));
  return llvm::find(names, name) - names.begin();
}

static void printCatch(const hunt::Catch &caught) {
  const Finding &finding = caught.finding;
  llvm::outs() << fmt::format("{:.1f} s: {}\n", caught.seconds,
                              printable(caught.path));
  auto printLine = [](llvm::StringRef lead, llvm::StringRef text) {
    if (!text.empty())
      llvm::outs() << "  " << lead << printable(text) << "\n";
  };
  printLine("", llvm::StringRef(finding.result.reason).split('\n').first);
  if (finding.inquest.blame)
    printLine("at fault: ", finding.inquest.blame->describe());
  printLine("blame stopped early: ", finding.inquest.stopped);
  printLine("", finding.result.triage);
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
  llvm::json::Array cases;
  for (const hunt::Catch &caught : outcome.catches) {
    llvm::json::Object object = toReport(caught.finding);
    object["path"] = validText(caught.path);
    cases.push_back(std::move(object));
  }
  if (asJson)
    printJson(llvm::json::Object{{"schema", reportSchema},
                                 {"cases", std::move(cases)},
                                 {"summary", std::move(counts)},
                                 {"seconds", outcome.seconds}});
  else
    llvm::outs() << fmt::format("programs: {}\ncases kept in {:.1f} s: {}\n",
                                parts.empty() ? "none"
                                              : llvm::join(parts, ", "),
                                outcome.seconds, outcome.catches.size());
}

static Exit runHunt(const CommandLine &command) {
  SharedOptions options;
  OptimizerOptions optimizer;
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
  cl::list<std::string> ops("ops", cl::CommaSeparated,
                            cl::desc("Put one of these ops in each program"),
                            cl::value_desc("op,..."));
  options.timeout.setInitialValue(2);
  options.timeout.setDescription("The time limit for each program (default 2)");
  removeOptions({&options.split, &options.function, &options.stats});
  command.parse();
  if (!(seconds > 0) || causes == 0 || programs == 0)
    throw UserError("--seconds, --causes and --programs must be above 0");

  if (options.audit == AuditMode::Off)
    throw UserError("hunt always audits its proofs, so --audit cannot be off");

  hunt::Plan plan{{"--pass-pipeline=" + pipeline},
                  {},
                  seed,
                  seconds,
                  causes,
                  programs,
                  folder};
  for (const std::string &op : ops)
    plan.aims.push_back(indexOfOp(op));
  CheckOptions settings = optimizer.with(options);
  // A hang must show itself while the hunt lasts, and the programs are small.
  settings.minPassSeconds =
      std::clamp(std::floor(seconds / 6), 5.0, settings.minPassSeconds);
  Checker checker(settings);
  if (checker.optimizer.isOlder())
    throw UserError("hunt writes the syntax of MLIR 22, which '" +
                    checker.optimizer.name() + "' is too old to read");
  checker.optimizer.requireRunnable(plan.passes);
  if (llvm::sys::fs::create_directories(folder) ||
      !llvm::sys::fs::is_directory(folder) || !llvm::sys::fs::can_write(folder))
    throw UserError("cannot write to the folder '" + folder + "'");

  hunt::Outcome outcome =
      hunt::run(checker, plan, [&](const hunt::Catch &caught) {
        if (!options.json)
          printCatch(caught);
      });
  printOutcome(outcome, options.json);
  Exit code = Exit::Success;
  for (const hunt::Catch &caught : outcome.catches)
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
