#include "tools/report/Report.h"

#include "validator/input/Printable.h"
#include "validator/normal/Journal.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

using llvm::ArrayRef;
using llvm::raw_ostream;

namespace tosatv {

static Exit exitCodeOf(Verdict verdict) {
  if (verdict == Verdict::Proved || verdict == Verdict::Unchanged)
    return Exit::Success;
  return verdict == Verdict::Refuted ? Exit::Refuted : Exit::Inconclusive;
}

Exit exitCodeOf(ArrayRef<FunctionResult> results) {
  Exit code = Exit::Success;
  for (const FunctionResult &result : results)
    code = worstOf(code, exitCodeOf(result.verdict));
  return code;
}

static void printLine(raw_ostream &out, const std::string &line) {
  out << printable(line) << "\n";
}

static std::string withBits(const Element &element) {
  return element.bits.empty()
             ? element.value
             : fmt::format("{} ({})", element.value, element.bits);
}

void printInputs(raw_ostream &out, const Counterexample &example) {
  constexpr size_t maxInputs = 12;
  for (const InputValue &input : ArrayRef(example.inputs).take_front(maxInputs))
    printLine(out, "  " + input.describe());
  if (example.inputs.size() > maxInputs)
    out << fmt::format("  and {} more inputs, which --json lists\n",
                       example.inputs.size() - maxInputs);
}

static void printSide(raw_ostream &out, llvm::StringRef side,
                      const Element &value, ArrayRef<Step> steps) {
  out << fmt::format("  {:7} {}\n", side.str() + ":", withBits(value));
  if (steps.size() < 2)
    return;
  for (const Step &step : steps) {
    const Element &element = step.element;
    out << fmt::format(
        "    line {}: {}{} = {}\n", step.op.line, printable(step.op.message),
        element.index.empty()
            ? ""
            : fmt::format(" [{}]", fmt::join(element.index, ", ")),
        element.value);
  }
}

static void printPasses(raw_ostream &out, ArrayRef<PassStep> steps) {
  size_t width = 0;
  for (const PassStep &step : steps)
    width = std::max(width, nameOf(step.verdict).size());
  for (auto [number, step] : llvm::enumerate(steps))
    printLine(out, fmt::format("  {:3} {:{}}  {}", number + 1,
                               nameOf(step.verdict).str(), width, step.pass));
}

void printResult(raw_ostream &out, const Sources &sources,
                 const FunctionResult &result) {
  Exit code = exitCodeOf(result.verdict);
  out << "@" << printable(result.name) << ": ";
  llvm::WithColor(out,
                  code == Exit::Success   ? raw_ostream::GREEN
                  : code == Exit::Refuted ? raw_ostream::RED
                                          : raw_ostream::YELLOW,
                  /*Bold=*/true)
      << nameOf(result.verdict);
  out << (result.vacuous ? " vacuously" : "")
      << (result.reason.empty() || result.vacuous
              ? ""
              : ": " + printable(result.reason))
      << "\n";
  if (result.crashed)
    out << "  This is a bug in tosa-tv. Please report it, with both files.\n";

  if (const std::optional<Counterexample> &example = result.counterexample) {
    printInputs(out, *example);
    if (example->before && example->after) {
      printSide(out, "before", *example->before, example->beforeSteps);
      printSide(out, "after", *example->after, example->afterSteps);
    }
    if (!example->choices.empty())
      printLine(out, fmt::format("  shown with {}",
                                 fmt::join(example->choices, "; ")));
  }
  if (const std::optional<WorstError> &worst = result.worstError)
    printLine(out,
              worst->ulpsAt.empty() ? "  worst error: none"
              : !worst->isReached
                  ? fmt::format("  worst error: at most {} ULP, and at most {}",
                                worst->ulps, worst->absolute)
                  : fmt::format("  worst error: {} ULP at {}, and {} at {}",
                                worst->ulps, fmt::join(worst->ulpsAt, ", "),
                                worst->absolute,
                                fmt::join(worst->absoluteAt, ", ")));
  if (!result.triage.empty())
    printLine(out, "  " + result.triage);
  if (result.severity)
    out << "  severity: " << nameOf(*result.severity) << "\n";
  for (const std::string &assumption : result.assumes)
    printLine(out, "  assuming " + assumption);
  if (result.vacuous)
    llvm::WithColor::warning(out << "  ") << printable(result.reason) << "\n";
  for (const std::string &warning : result.warnings)
    llvm::WithColor::warning(out << "  ") << printable(warning) << "\n";
  printPasses(out, result.steps);
  for (const Note &note : result.notes)
    sources.print(out, note, llvm::SourceMgr::DK_Note);
}

static int64_t countOf(ArrayRef<FunctionResult> results,
                       llvm::StringRef verdict) {
  return llvm::count_if(results, [&](const FunctionResult &result) {
    return nameOf(result.verdict) == verdict;
  });
}

static int64_t countVacuous(ArrayRef<FunctionResult> results) {
  return llvm::count_if(
      results, [](const FunctionResult &result) { return result.vacuous; });
}

std::string summarize(ArrayRef<FunctionResult> results) {
  std::vector<std::string> parts;
  for (llvm::StringRef verdict : verdictNames)
    if (int64_t count = countOf(results, verdict))
      parts.push_back(fmt::format("{} {}", count, verdict.str()));
  // Proofs come first.
  if (int64_t count = countVacuous(results))
    parts.front() += fmt::format(" ({} vacuously)", count);
  return fmt::format("{}", fmt::join(parts, ", "));
}

void printStats(raw_ostream &out, ArrayRef<FunctionResult> results,
                std::optional<double> parseSeconds) {
  std::map<std::string, double> phases;
  std::map<std::string, int64_t> ruleUses;
  AuditTally audit;
  for (const FunctionResult &result : results) {
    for (const auto &[phase, seconds] : result.phases)
      phases[phase] += seconds;
    for (const auto &[rule, count] : result.ruleUses)
      ruleUses[rule] += count;
    audit += result.audit;
  }
  out << "seconds: "
      << (parseSeconds ? fmt::format("parse {:.3f}, ", *parseSeconds) : "")
      << fmt::format("translate {:.3f}, prove {:.3f} "
                     "(solver {:.3f}), search {:.3f}, shrink {:.3f}\n",
                     phases["translate"], phases["prove"], phases["solver"],
                     phases["search"], phases["shrink"]);
  out << fmt::format("audit: {} steps, {} solved, {} sampled, {} unchecked\n",
                     audit.steps, audit.solved, audit.sampled, audit.unchecked);
  for (const RewriteInfo &rule : allRewrites())
    if (int64_t count = ruleUses[rule.name.str()])
      out << fmt::format("{:8} {}: {}\n", count, rule.name.data(),
                         rule.statement.data());
}

llvm::json::Object reportOf(ArrayRef<FunctionResult> results) {
  llvm::json::Object summary;
  for (llvm::StringRef verdict : verdictNames)
    summary[verdict] = countOf(results, verdict);
  summary["vacuous"] = countVacuous(results);
  return llvm::json::Object{{"schema", reportSchema},
                            {"functions", llvm::json::Array(results)},
                            {"summary", std::move(summary)}};
}

void printJson(llvm::json::Object report) {
  llvm::outs() << llvm::formatv("{0:2}\n",
                                llvm::json::Value(std::move(report)));
}

} // namespace tosatv
