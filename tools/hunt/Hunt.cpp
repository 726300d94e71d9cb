#include "tools/hunt/Hunt.h"

#include "tools/hunt/Generator.h"
#include "validator/input/Printable.h"
#include "validator/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SaveAndRestore.h"

#include <chrono>
#include <fmt/format.h>

using llvm::StringRef;

namespace tosatv::hunt {

/// Whether it only says that the time of the hunt was up.
static bool isCutOff(const Finding &finding) {
  return finding.limit == PassOutput::Limit::Stop;
}

/// Words that are the same for two findings with one cause. Empty if there is
/// nothing to keep: a pass may well refuse a program.
static std::string causeOf(const Finding &finding) {
  const auto &[pass, op] = finding.culprit;
  if (finding.limit != PassOutput::Limit::None)
    return finding.limit == PassOutput::Limit::Time ? "hangs" : "floods";
  if (finding.status == Finding::PassCrashed)
    return pass + " crashed " + op;
  if (finding.status == Finding::InvalidIR)
    return pass + " wrote invalid IR " + op;
  if (finding.status == Finding::Unreadable)
    return "unreadable " + op;
  if (finding.result.verdict != Verdict::Refuted)
    return "";
  if (!finding.inquest.blame)
    return "unblamed";
  const Blame &blame = *finding.inquest.blame;
  if (blame.step == Blame::Step::Pattern)
    return blame.pass + " " + blame.op + " " + blame.pattern;
  // One folder has many rules, which these tell apart at least in part.
  bool isFloat = llvm::Regex("[x<]b?f[0-9]+> \\{$")
                     .match(StringRef(blame.before).split('\n').first);
  return fmt::format(
      "{} {} {} {}", blame.step == Blame::Step::Folder ? "fold" : blame.pass,
      blame.op, isFloat ? "float" : "integer", nameOf(blame.kind).str());
}

static std::string fileNameOf(StringRef cause) {
  constexpr size_t maxLength = 60;
  std::string name;
  for (char c : cause.take_front(maxLength))
    if (llvm::isAlnum(c))
      name += llvm::toLower(c);
    else if (!name.empty() && name.back() != '-')
      name += '-';
  llvm::MD5 hash;
  hash.update(cause);
  return (StringRef(name).rtrim('-') + "-" + hash.final().digest().substr(0, 6))
      .str();
}

/// In the custom form, if it can be read.
static std::string pretty(Checker &checker, StringRef text) {
  mlir::ModuleOp module = checker.read("<case>", text).module;
  if (!module)
    return text.str();
  std::string custom;
  llvm::raw_string_ostream(custom) << module << "\n";
  return custom;
}

static std::string witnessOf(const FunctionResult &result) {
  std::vector<std::string> parts;
  if (result.counterexample)
    for (const InputValue &input : result.counterexample->inputs)
      parts.push_back(input.name + ": " + input.type + " = " + input.text);
  parts.push_back(result.reason);
  return llvm::join(parts, "; ");
}

/// Returns the path.
static std::string save(Checker &checker, const Plan &plan, StringRef cause,
                        const Sample &sample, const Finding &finding) {
  std::string path = plan.folder + "/" + fileNameOf(cause),
              origin = checker.optimizer.name() + " " + finding.passes;
  Chunk input{"before.mlir", sample.text};
  // What was found is kept, however late it is.
  llvm::SaveAndRestore unhurried(checker.optimizer.stopsAt,
                                 Optimizer::Clock::time_point::max());
  std::string before = pretty(checker, sample.text);
  if (!finding.isRefuted()) {
    std::string comment, text = origin + "\n" + finding.result.reason;
    for (StringRef line : llvm::split(text, '\n'))
      comment += "// " + printable(line) + "\n";
    writeFile(path + ".mlir", comment + before);
    return path + ".mlir";
  }
  PassOutput after = checker.optimizer.run(input, plan.passes);
  if (!after.isOk())
    throw UserError("the passes fail on a program that they took before: " +
                    after.text);
  if (std::error_code error = llvm::sys::fs::create_directory(path))
    throw UserError("cannot make '" + path + "': " + error.message());
  writeFile(path + "/before.mlir", before);
  writeFile(path + "/after.mlir", pretty(checker, after.text));
  llvm::json::Object description{
      {"schema", 1},
      {"expect", "refuted"},
      {"origin", validText(origin)},
      {"why",
       validText(finding.inquest.blame
                     ? "At fault: " + finding.inquest.blame->describe() + "."
                     : "The step at fault was not found.")},
      {"witness", validText(witnessOf(finding.result))},
      {"evidence", "replayed by tosa-tv"}};
  if (!finding.result.triage.empty())
    description["depends_on"] = validText(finding.result.triage);
  writeFile(path + "/case.json",
            llvm::formatv("{0:2}\n", llvm::json::Value(std::move(description)))
                .str());
  return path;
}

Outcome run(Checker &checker, const Plan &plan,
            llvm::function_ref<void(const Catch &)> onCatch) {
  using Clock = std::chrono::steady_clock;
  auto elapsed = [start = Clock::now()] {
    return std::chrono::duration<double>(Clock::now() - start).count();
  };
  auto isLate = [elapsed, limit = plan.seconds] { return elapsed() > limit; };
  checker.isCancelled = isLate;
  // Blame that is under way gets a moment to finish.
  constexpr double graceSeconds = 2, maxSeconds = 1e9;
  checker.optimizer.stopsAt =
      Clock::now() +
      std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(
          std::min(plan.seconds, maxSeconds) + graceSeconds));
  checker.validation.triages = false;

  Outcome outcome;
  std::set<std::string> causes;
  size_t numMiscompilations = 0;
  auto keep = [&](const std::string &cause, const Sample &sample,
                  Finding finding) {
    // Shrinking counts its tries, so that it goes as far on any machine.
    auto tries = 50 + static_cast<int64_t>(25 * checker.limits.seconds);
    auto hasCause = [&](const Sample &candidate) {
      std::vector<Finding> found =
          checker.check(Job{{{"before.mlir", candidate.text}}, plan.passes});
      if (found.empty() || isCutOff(found.front()) ||
          causeOf(found.front()) != cause)
        return false;
      finding = found.front();
      return true;
    };
    // Each try would take a run into a limit as far as that limit again.
    Sample small =
        finding.limit != PassOutput::Limit::None
            ? sample
            : shrink(sample, [&](const Sample &candidate) {
                return !isLate() && tries-- > 0 && hasCause(candidate);
              });
    // Only what is kept is worth a triage.
    if (finding.isRefuted() && !isLate()) {
      llvm::SaveAndRestore triages(checker.validation.triages, true);
      hasCause(small);
    }
    numMiscompilations += finding.isRefuted();
    onCatch(outcome.catches.emplace_back(
        Catch{save(checker, plan, cause, small, finding), finding, elapsed()}));
  };

  std::mt19937_64 random(plan.seed);
  auto isDone = [&] { return numMiscompilations >= plan.maxCauses; };
  for (size_t left = plan.maxPrograms; left > 0 && !isLate() && !isDone();) {
    std::vector<Sample> samples(
        std::min(left, Checker::batchSize * checker.limits.jobs));
    left -= samples.size();
    Job job{{}, plan.passes};
    // A finding's line says which sample it is about.
    for (auto [i, sample] : llvm::enumerate(samples)) {
      sample = generate(random, plan.aims);
      job.inputs.push_back({"before.mlir", sample.text, i});
    }
    for (const Finding &finding : checker.check(job)) {
      if (isCutOff(finding))
        continue;
      ++outcome.counts[finding.result.crashed ? "crashed"
                                              : finding.outcome().str()];
      outcome.numVacuous += finding.result.vacuous;
      if (std::string cause = causeOf(finding);
          !cause.empty() && !isDone() && causes.insert(cause).second)
        keep(cause, samples[finding.line - 1], finding);
    }
  }
  outcome.seconds = elapsed();
  return outcome;
}

} // namespace tosatv::hunt
