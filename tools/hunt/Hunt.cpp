// A hunt goes in rounds of a fixed size, so that it takes the same course at
// any speed. Some programs of a round are new, from the ops that have made
// patterns fire so far. The others are variants of earlier ones, with an even
// share for each pattern, however rarely that fires.

#include "tools/hunt/Hunt.h"

#include "tools/causes/Inquiry.h"
#include "tools/hunt/Cases.h"
#include "tools/mutate/Mutate.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

#include <chrono>

namespace tosatv::hunt {

std::vector<Group> Outcome::causes() const {
  std::vector<Group> groups;
  for (const auto &[cause, caught] : catches)
    groups.push_back({cause, numFailures.at(cause), &caught.finding,
                      llvm::sys::path::filename(caught.path).str()});
  return groups;
}

namespace {

using Clock = std::chrono::steady_clock;

class Hunter {
public:
  Hunter(Checker &checker, Plan plan,
         llvm::function_ref<void(const Catch &)> onCatch)
      : checker(checker), plan(std::move(plan)), onCatch(onCatch),
        random(this->plan.seed) {}

  Outcome run();

private:
  double elapsed() const {
    return std::chrono::duration<double>(Clock::now() - start).count();
  }
  bool isDone() const { return numMiscompilations >= plan.maxCauses; }

  /// Every greedy pass folds, but only one is about that.
  bool isUnderTest(llvm::StringRef step) const {
    return !isFolder(step) || llvm::StringRef(llvm::join(plan.passes, " "))
                                  .contains("canonicalize");
  }
  double interestOf(const Finding &finding) const;

  std::vector<Sample> nextSamples(size_t count);
  std::vector<Finding> check(const Job &job);
  void remember(const Finding &finding, bool isTest);
  void keep(const Finding &failure);

  /// A function, and the module around it.
  struct Parent {
    std::string text, function;
  };

  Checker &checker;
  Plan plan;
  llvm::function_ref<void(const Catch &)> onCatch;
  Random random;
  Clock::time_point start = Clock::now();
  Inquiry inquiry;
  Outcome outcome;
  size_t numMiscompilations = 0;
  std::vector<Parent> tests;
  /// Some programs on which each pattern or folder has fired.
  std::map<std::string, std::vector<Parent>> parents;
  /// The cause that each other one has turned into, each time that it was
  /// reduced.
  std::map<Cause, std::vector<Cause>> aliases;
};

} // namespace

std::vector<Sample> Hunter::nextSamples(size_t count) {
  std::vector<mutate::Request> requests;
  for (size_t i = 0; i < count; ++i) {
    const std::vector<Parent> *pool = nullptr;
    if (!tests.empty() && random.oneIn(2))
      pool = &tests;
    else if (!parents.empty() && random.oneIn(3))
      pool =
          &std::next(parents.begin(), random.pick(std::ssize(parents)))->second;
    else
      continue;
    const Parent &parent = (*pool)[random.pick(std::ssize(*pool))];
    requests.push_back({parent.text, parent.function, random.bits()});
  }
  std::vector<Sample> samples;
  for (const mutate::Variant &variant :
       mutate::makeVariants(checker.sources, requests, checker.limits))
    if (!variant.text.empty() && plan.generator.isOnTarget(variant.text))
      samples.push_back({variant.text, {}});
  while (samples.size() < count)
    samples.push_back(plan.generator.generate(random));
  return samples;
}

void Hunter::remember(const Finding &finding, bool isTest) {
  constexpr size_t maxParents = 16, maxBytes = 4000;
  if (finding.text.empty() || finding.exitCode() != Exit::Success ||
      finding.result.vacuous)
    return;
  Parent parent{finding.text, finding.result.name};
  if (isTest)
    tests.push_back(parent);
  if (finding.text.size() <= maxBytes)
    for (const std::string &name : finding.fired) {
      if (!isUnderTest(name))
        continue;
      std::vector<Parent> &pool = parents[name];
      (pool.size() < maxParents ? pool.emplace_back()
                                : pool[random.pick(maxParents)]) = parent;
    }
}

/// Only a reduced function shows the true cause, since other ops may blur it.
void Hunter::keep(const Finding &failure) {
  constexpr size_t maxReductions = 2;
  Cause cause = Cause::of(failure);
  if (!outcome.catches.contains(cause)) {
    // There was no time to tell it from those that have been kept.
    if (failure.isRefuted() && !failure.inquest.blame &&
        checker.isCancelled() && numMiscompilations > 0)
      return;
    std::vector<Cause> &earlier = aliases[cause];
    if (earlier.size() >= maxReductions) {
      cause = earlier.back();
    } else {
      Finding small = failure;
      // Its fault may be only a likely one.
      if (small.isRefuted() && !small.inquest.blame)
        checkAgain(checker, &small);
      small = reduce(checker, small);
      cause = earlier.emplace_back(Cause::of(small));
      if (!outcome.catches.contains(cause)) {
        numMiscompilations += small.isRefuted();
        onCatch(outcome.catches[cause] = {saveCase(checker, plan.folder, small),
                                          small, elapsed()});
      }
    }
  }
  ++outcome.numFailures[cause];
}

std::vector<Finding> Hunter::check(const Job &job) {
  std::vector<Finding> findings;
  {
    Haste haste(checker);
    findings = checker.check(job);
    // Such a one only says that the time of the hunt was up.
    llvm::erase_if(findings, [](const Finding &finding) {
      return finding.limit == PassOutput::Limit::Stop;
    });
    inquiry.blame(checker, findings);
  }
  for (const Finding &finding : findings) {
    ++outcome
          .counts[finding.result.crashed ? "crashed" : finding.outcome().str()];
    outcome.numVacuous += finding.result.vacuous;
    outcome.coverage.add(finding);
    if (isFault(finding) && !isDone())
      keep(finding);
  }
  return findings;
}

double Hunter::interestOf(const Finding &finding) const {
  constexpr double ofFolds = 0.1, ofChange = 0.3;
  if (!finding.fired.empty())
    return llvm::any_of(finding.fired,
                        [&](llvm::StringRef name) { return isUnderTest(name); })
               ? 1
               : ofFolds;
  return finding.result.verdict == Verdict::Unchanged ||
                 finding.status == Finding::PassFailed
             ? 0
             : ofChange;
}

Outcome Hunter::run() {
  llvm::SaveAndRestore<std::function<bool()>> cancels(
      checker.isCancelled, [this] { return elapsed() > plan.seconds; });
  // Blame that is under way gets a moment to finish.
  constexpr double graceSeconds = 2, maxSeconds = 1e9;
  llvm::SaveAndRestore stops(
      checker.optimizer.stopsAt,
      start + std::chrono::duration_cast<Clock::duration>(
                  std::chrono::duration<double>(
                      std::min(plan.seconds, maxSeconds) + graceSeconds)));

  for (const Finding &finding : check({plan.tests, plan.passes}))
    remember(finding, /*isTest=*/true);
  constexpr size_t roundSize = 4 * Checker::batchSize;
  for (size_t left = plan.maxPrograms;
       left > 0 && !checker.isCancelled() && !isDone();) {
    std::vector<Sample> samples = nextSamples(std::min(left, roundSize));
    left -= samples.size();
    Job job{{}, plan.passes};
    for (const Sample &sample : samples)
      job.inputs.push_back({"before.mlir", sample.text});
    for (const Finding &finding : check(job)) {
      remember(finding, /*isTest=*/false);
      plan.generator.learn(samples[finding.input], interestOf(finding));
    }
  }
  outcome.coverage.finish(checker);
  outcome.seconds = elapsed();
  return std::move(outcome);
}

Outcome run(Checker &checker, Plan plan,
            llvm::function_ref<void(const Catch &)> onCatch) {
  return Hunter(checker, std::move(plan), onCatch).run();
}

} // namespace tosatv::hunt
