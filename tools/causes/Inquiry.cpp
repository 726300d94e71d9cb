#include "tools/causes/Inquiry.h"

#include "tools/causes/Cause.h"
#include "tools/mutate/Mutate.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

#include <fmt/format.h>

using llvm::ArrayRef;

namespace tosatv {

Haste::Haste(Checker &checker)
    : checker(checker),
      wantsBlame(std::exchange(checker.wantsBlame,
                               [](const Finding &) { return false; })),
      triages(std::exchange(checker.validation.triages, false)),
      watches(std::exchange(checker.watches, true)),
      isOptimistic(std::exchange(checker.isOptimistic, true)) {}

Haste::~Haste() {
  checker.wantsBlame = wantsBlame;
  checker.validation.triages = triages;
  checker.watches = watches;
  checker.isOptimistic = isOptimistic;
}

/// `other`, as the finding at the place of `finding`.
static void replaceInPlace(Finding &finding, Finding other) {
  other.file = finding.file;
  other.line = finding.line;
  other.job = finding.job;
  other.input = finding.input;
  other.variation = finding.variation;
  other.tried = finding.tried;
  finding = std::move(other);
}

static bool isCutOff(const Finding &finding) {
  return finding.limit == PassOutput::Limit::Stop;
}

std::string nameOfText(const Finding &finding) {
  return finding.variation
             ? fmt::format("{} (variant {} of line {})", finding.file,
                           finding.variation->number, finding.line)
             : fmt::format("{} (from line {})", finding.file, finding.line);
}

void checkAgain(Checker &checker, ArrayRef<Finding *> findings) {
  std::vector<Job> jobs;
  for (const Finding *finding : findings)
    jobs.push_back({{checker.sources.add(nameOfText(*finding), finding->text)},
                    finding->flags});
  for (Finding &again : checker.check(jobs))
    if (Finding &finding = *findings[again.job];
        again.result.name == finding.result.name && !isCutOff(again))
      replaceInPlace(finding, std::move(again));
}

static Mismatch kindOf(const Finding &finding) {
  return finding.result.counterexample ? finding.result.counterexample->kind
                                       : Mismatch::Value;
}

/// All that is known of a refutation without blame.
static std::string symptomOf(const Finding &finding) {
  std::set<std::string> fired(finding.fired.begin(), finding.fired.end());
  // Where nothing says what the passes did, the ops that they met must.
  if (fired.empty())
    for (const PrintedOp &op : opsIn(finding.text))
      fired.insert(op.name.str());
  if (finding.severity() == Severity::Signature)
    return finding.passes;
  return fmt::format("{} {} {} {} {}", finding.passes,
                     nameOf(finding.severity()).str(),
                     nameOf(kindOf(finding)).str(), llvm::join(fired, " "),
                     kindOf(finding) == Mismatch::Shape ? "" : finding.traits);
}

void Inquiry::blame(Checker &checker, llvm::MutableArrayRef<Finding> findings) {
  std::map<std::string, std::vector<Finding *>> alike;
  for (Finding &finding : findings)
    if (finding.isRefuted() && !finding.inquest.blame && !finding.text.empty())
      alike[symptomOf(finding)].push_back(&finding);
  std::vector<Finding *> smallest;
  std::vector<const std::string *> symptoms;
  for (auto &[symptom, group] : alike)
    if (!faults.contains(symptom)) {
      symptoms.push_back(&symptom);
      smallest.push_back(*llvm::min_element(group, [](Finding *a, Finding *b) {
        return a->text.size() < b->text.size();
      }));
    }
  llvm::SaveAndRestore<std::function<bool(const Finding &)>> blames(
      checker.wantsBlame, [](const Finding &) { return true; });
  llvm::SaveAndRestore careful(checker.isOptimistic, false);
  checkAgain(checker, smallest);
  for (auto [symptom, finding] : llvm::zip_equal(symptoms, smallest))
    faults[*symptom] = finding->inquest.blame ? Cause::of(*finding).fault : "";
  for (auto &[symptom, group] : alike)
    for (Finding *finding : group)
      finding->likelyFault = faults[symptom];
}

/// Whether `other`, which has no blame, fails as `failure` does.
static bool failsAlike(const Finding &failure, const Finding &other) {
  if (other.result.name != failure.result.name || !isFault(other) ||
      isCutOff(other))
    return false;
  if (!failure.isRefuted())
    return Cause::of(other) == Cause::of(failure);
  std::string step =
      failure.inquest.blame ? failure.inquest.blame->nameOfStep() : "";
  return other.isRefuted() && other.severity() == failure.severity() &&
         kindOf(other) == kindOf(failure) &&
         (!llvm::is_contained(failure.fired, step) ||
          llvm::is_contained(other.fired, step));
}

/// Some of the simplest functions that are one step from `finding`'s.
static Job simplerThan(Checker &checker, const Finding &finding, uint64_t round,
                       std::set<std::string> &tried) {
  constexpr size_t numRequests = 56, numKept = 12;
  std::vector<mutate::Request> requests;
  for (size_t i = 0; i < numRequests; ++i)
    requests.push_back({finding.text, finding.result.name,
                        round * numRequests + i, mutate::Aim::Simplify});
  std::vector<mutate::Variant> variants =
      mutate::makeVariants(checker.sources, requests, checker.limits);
  llvm::sort(variants, [](const auto &a, const auto &b) {
    return std::pair(a.text.size(), a.text) < std::pair(b.text.size(), b.text);
  });
  Job job{{}, finding.flags};
  for (const mutate::Variant &variant : variants)
    if (!variant.text.empty() && job.inputs.size() < numKept &&
        tried.insert(variant.text).second)
      job.inputs.push_back(
          checker.sources.add(nameOfText(finding), variant.text));
  return job;
}

Finding reduce(Checker &checker, Finding failure) {
  // Each try would take a run into a limit as far as that limit again.
  if (failure.limit != PassOutput::Limit::None || failure.text.empty())
    return failure;
  Finding small = failure;
  {
    Haste haste(checker);
    constexpr uint64_t maxRounds = 30, maxMisses = 2;
    std::set<std::string> tried;
    for (uint64_t round = 0, misses = 0;
         round < maxRounds && misses < maxMisses && !checker.isCancelled();
         ++round) {
      std::vector<Finding> found =
          checker.check(simplerThan(checker, small, round, tried));
      auto alike = llvm::find_if(found, [&](const Finding &other) {
        return failsAlike(failure, other);
      });
      misses = alike == found.end() ? misses + 1 : 0;
      if (misses == 0)
        replaceInPlace(small, std::move(*alike));
    }
  }
  checkAgain(checker, &small);
  return isFault(small) && (small.inquest.blame || !failure.inquest.blame)
             ? small
             : failure;
}

} // namespace tosatv
