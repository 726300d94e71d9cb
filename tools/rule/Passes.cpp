#include "tools/rule/Passes.h"

#include "tools/causes/Cause.h"

namespace tosatv::rule {
namespace {

struct Case {
  Concrete concrete;
  bool isAdmitted;
};

} // namespace

/// A few samples of each kind: inside and outside the guard, right and wrong.
static void addCases(Judge &judge, const Instance &instance, const Guard &guard,
                     const FunctionResult &start, size_t perKind,
                     std::vector<Case> &cases) {
  constexpr unsigned numSteps = 300;
  Sampler sampler(instance, guard, judge.options.reading);
  if (start.counterexample) {
    std::array<size_t, 4> counts{};
    for (const Sample &sample :
         sampler.walk(sampler.inputsOf(*start.counterexample), numSteps,
                      /*staysInGuard=*/false)) {
      size_t &count = counts[2 * sample.isAdmitted + sample.isWrong];
      std::optional<Concrete> concrete =
          count < perKind ? makeConcrete(sampler, sample.inputs) : std::nullopt;
      if (concrete && llvm::none_of(cases, [&](const Case &own) {
            return own.concrete.before == concrete->before;
          })) {
        cases.push_back({std::move(*concrete), sample.isAdmitted});
        ++count;
      }
    }
  }
}

/// The walks start from an input that the guard admits, from a counterexample,
/// and from one that each single clause keeps out.
static std::vector<Case> casesOf(Judge &judge, const Guard &guard) {
  constexpr size_t maxInstances = 64, maxCases = 160;
  Guard symbolic = judge.symbolicPartOf(guard);
  Rulings all = judge.decide(symbolic);
  // Where they are many, the wrong ones say the most.
  Rulings chosen;
  for (bool isWrong : {true, false}) {
    size_t count = llvm::count_if(
               all,
               [&](const Ruling &own) { return own.isWrong() == isWrong; }),
           seen = 0;
    for (const Ruling &ruling : all)
      if (ruling.isWrong() == isWrong &&
          seen++ % llvm::divideCeil(count, maxInstances) == 0)
        chosen.push_back(ruling);
  }
  for (size_t place = 0; place < symbolic.size(); ++place) {
    Guard rest = symbolic;
    rest.erase(rest.begin() + static_cast<ptrdiff_t>(place));
    if (Rulings found = judge.decide(rest, Judge::Until::Wrong);
        !found.empty() && found.back().isWrong())
      chosen.push_back(found.back());
  }

  std::vector<Case> cases;
  for (const Ruling &ruling : chosen) {
    const Instance &instance = *ruling.instance;
    try {
      if (instance.objection.empty())
        addCases(judge, instance, guard,
                 ruling.isWrong() ? *ruling.result
                                  : judge.probe(instance, symbolic),
                 std::max<size_t>(maxCases / 4 / chosen.size(), 1), cases);
    } catch (const Unsupported &) {
      continue;
    }
  }
  return cases;
}

PassTrial tryPasses(Judge &judge, const Guard &guard, Checker &checker,
                    const Passes &passes) {
  std::vector<Case> cases = casesOf(judge, guard);
  Job job{{}, passes};
  for (auto [number, own] : llvm::enumerate(cases))
    job.inputs.push_back(checker.sources.add(
        "instance " + std::to_string(number + 1), own.concrete.before));
  checker.function = "f";
  checker.isOptimistic = true;
  // One fault is traced to its pattern. The others are likely to have the same.
  checker.wantsBlame = [isFirst = true](const Finding &) mutable {
    return std::exchange(isFirst, false);
  };

  PassTrial trial;
  for (Finding &finding : checker.check(job)) {
    const Case &own = cases[finding.input];
    PassTrial::Count &count = own.isAdmitted ? trial.inside : trial.outside;
    ++count.tried;
    bool isRewritten =
        finding.hasVerdict() && finding.result.verdict != Verdict::Unchanged;
    count.rewritten += isRewritten;
    if (isRewritten != own.isAdmitted && count.surprise.empty())
      count.surprise = own.concrete.values;
    if (isFault(finding))
      trial.faults.push_back({own.concrete,
                              own.concrete.decidesGuard
                                  ? std::optional(own.isAdmitted)
                                  : std::nullopt,
                              std::move(finding)});
  }
  return trial;
}

} // namespace tosatv::rule
