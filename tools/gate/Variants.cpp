// Variants are bred in rounds. Each round makes several for each one that it
// needs, runs the passes on all, and validates those on which the most happens.
// The ones that fire a pattern and are right then breed in turn.
//
// Say a test negates an i32 twice. A variant in i16 still folds, but a variant
// that negates and then takes the absolute value does not, and is dropped.

#include "tools/gate/Variants.h"

#include "tools/causes/Cause.h"
#include "tools/causes/Inquiry.h"
#include "tools/check/Outline.h"
#include "tools/mutate/Mutate.h"
#include "tools/mutate/Random.h"

#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/xxhash.h"

using llvm::ArrayRef;
using llvm::StringRef;
using tosatv::mutate::Variant;

namespace tosatv {
namespace {

/// What the passes do with a variant, from the most promising.
enum class Reaction : char { DiffersFromBase = '0', Fires, Changes, Nothing };

/// A test and its variants.
struct Family {
  const Finding *test;
  Random random;
  uint64_t nextSeed;
  /// The test comes first.
  std::vector<Variant> parents;
  std::set<uint64_t> seen = {};
  int64_t numChecked = 0;
  /// Those of the current round.
  std::vector<Variant> brood = {};
};

} // namespace

/// Makes up to `count` new variants of each test.
static void breed(Checker &checker, std::vector<Family> &families,
                  size_t count) {
  std::vector<mutate::Request> requests;
  std::vector<const Variant *> parents;
  for (Family &family : families)
    for (size_t i = 0; i < count; ++i) {
      int64_t number = !family.random.oneIn(3)
                           ? 0
                           : family.random.pick(std::ssize(family.parents));
      parents.push_back(&family.parents[number]);
      requests.push_back(
          {parents.back()->text, family.test->result.name, family.nextSeed++});
    }
  for (auto [i, variant] : llvm::enumerate(
           mutate::makeVariants(checker.sources, requests, checker.limits))) {
    Family &family = families[i / count];
    if (!variant.text.empty() &&
        family.seen.insert(llvm::xxh3_64bits(variant.text)).second)
      family.brood.push_back(
          {variant.text, parents[i]->changes +
                             (parents[i]->changes.empty() ? "" : "; ") +
                             variant.changes});
  }
}

/// A character for each of `inputs`.
static std::string reactionsTo(const Checker &checker, const Job &job) {
  std::vector<PassOutput> outputs = checker.optimizer.watchAll(job.inputs,
                                                               job.passes),
                          bases;
  if (checker.base)
    bases = checker.base->runAll(job.inputs, job.passes);
  auto isSame = [](StringRef a, StringRef b) {
    return Outline::digestOfAll(a) == Outline::digestOfAll(b);
  };
  std::string reactions;
  for (auto [i, input, output] : llvm::enumerate(job.inputs, outputs)) {
    bool fires = llvm::any_of(output.firings,
                              [](const Firing &firing) {
                                return firing.succeeded &&
                                       !firing.name.starts_with(passPrefix);
                              }),
         differs = checker.base &&
                   (output.status != bases[i].status ||
                    (output.isOk() && !isSame(output.text, bases[i].text)));
    reactions += static_cast<char>(
        differs ? Reaction::DiffersFromBase
        : fires || output.status == PassOutput::Crashed    ? Reaction::Fires
        : output.isOk() && isSame(input.text, output.text) ? Reaction::Nothing
                                                           : Reaction::Changes);
  }
  return reactions;
}

/// Keeps the `count` most promising of each brood, and none that stays as it
/// is.
static void select(Checker &checker, std::vector<Family> &families,
                   size_t count) {
  constexpr size_t batchSize = 128;
  std::vector<Job> batches;
  for (const Family &family : families)
    for (const Variant &variant : family.brood) {
      if (batches.empty() || batches.back().passes != family.test->flags ||
          batches.back().inputs.size() == batchSize)
        batches.push_back({{}, family.test->flags});
      batches.back().inputs.push_back({"<variant>", variant.text});
    }
  std::vector<std::string> answers(batches.size());
  runInWorkers(
      batches.size(), supervising(checker.limits),
      [&](size_t i) { return reactionsTo(checker, batches[i]); },
      [&](size_t i, const WorkerOutcome &outcome) {
        answers[i] = outcome.kind == WorkerOutcome::Finished
                         ? outcome.text
                         : std::string(batches[i].inputs.size(),
                                       static_cast<char>(Reaction::Changes));
      });

  std::string all = llvm::join(answers, "");
  StringRef reactions = all;
  for (Family &family : families) {
    std::vector<Variant> brood = std::exchange(family.brood, {});
    // A test that fails as it is would mostly show the same fault again.
    size_t wantedCount =
        isFault(*family.test) ? llvm::divideCeil(count, 3) : count;
    for (Reaction wanted :
         {Reaction::DiffersFromBase, Reaction::Fires, Reaction::Changes})
      for (auto [variant, reaction] : llvm::zip_first(brood, reactions))
        if (reaction == static_cast<char>(wanted) &&
            family.brood.size() < wantedCount)
          family.brood.push_back(std::move(variant));
    reactions = reactions.drop_front(brood.size());
  }
}

static void checkBroods(Checker &checker, std::vector<Family> &families,
                        std::vector<Finding> &findings) {
  struct Origin {
    Family *family;
    Variation variation;
  };
  std::vector<Job> jobs;
  std::vector<std::vector<Origin>> origins;
  for (Family &family : families)
    for (const Variant &variant : std::exchange(family.brood, {})) {
      if (jobs.empty() || jobs.back().passes != family.test->flags) {
        jobs.push_back({{}, family.test->flags});
        origins.emplace_back();
      }
      Finding place;
      place.file = family.test->file;
      place.line = family.test->line;
      place.variation = {++family.numChecked, variant.changes};
      origins.back().push_back({&family, *place.variation});
      jobs.back().inputs.push_back(
          checker.sources.add(nameOfText(place), variant.text));
    }
  for (Finding &finding : checker.check(jobs)) {
    const auto &[family, variation] = origins[finding.job][finding.input];
    const Finding &test = *family->test;
    // A public callee is a test of its own.
    if (!finding.result.name.empty() && finding.result.name != test.result.name)
      continue;
    finding.file = test.file;
    finding.line = test.line;
    finding.variation = variation;
    if (!isFault(finding)) {
      if (finding.exitCode() == Exit::Success && !finding.result.vacuous &&
          !finding.text.empty() &&
          (!finding.fired.empty() || test.fired.empty()))
        family->parents.push_back({finding.text, variation.changes});
      // Each fork pays for what this process holds.
      finding.text = finding.details = {};
    }
    findings.push_back(std::move(finding));
  }
}

/// A patch is not to blame for a variant that was at least as wrong without it.
static void excuseOldFaults(Checker &checker, std::vector<Finding> &findings) {
  std::vector<Finding> old;
  llvm::copy_if(findings, std::back_inserter(old),
                std::mem_fn(&Finding::isRefuted));
  for (Finding &finding : old)
    finding.result.verdict = Verdict::Unknown;
  llvm::SaveAndRestore unpatched(checker.optimizer, *checker.base);
  llvm::SaveAndRestore<std::optional<Optimizer>> alone(checker.base,
                                                       std::nullopt);
  checkAgain(checker, llvm::to_vector(llvm::make_pointer_range(old)));
  auto next = old.begin();
  for (Finding &finding : findings)
    if (finding.isRefuted())
      if (const Finding &base = *next++;
          base.isRefuted() && base.severity() <= finding.severity()) {
        finding.status = Finding::SameAsBase;
        finding.result.name = std::exchange(finding.result, {}).name;
      }
}

std::vector<Finding> checkVariants(Checker &checker, ArrayRef<Finding> tests,
                                   size_t count, uint64_t seed) {
  std::vector<Family> families;
  for (const Finding &test : tests)
    if (!test.text.empty() && test.result.verdict != Verdict::Unsupported) {
      Random random(seed ^ llvm::xxh3_64bits(test.inputDigest + test.passes));
      uint64_t firstSeed = random.bits() / 2;
      families.push_back({&test, random, firstSeed, {{test.text, ""}}});
    }

  // One hard variant is not worth a hundred easy ones.
  constexpr double maxSeconds = 2;
  llvm::SaveAndRestore brief(checker.validation.seconds,
                             std::min(checker.validation.seconds, maxSeconds));
  std::vector<Finding> findings;
  {
    Haste haste(checker);
    constexpr size_t numRounds = 3, surplus = 2;
    for (size_t round = 0; round < numRounds; ++round)
      if (size_t share = (count + numRounds - 1 - round) / numRounds) {
        breed(checker, families, surplus * share);
        select(checker, families, share);
        checkBroods(checker, families, findings);
      }
    if (checker.base)
      excuseOldFaults(checker, findings);
  }
  Inquiry().blame(checker, findings);
  return findings;
}

} // namespace tosatv
