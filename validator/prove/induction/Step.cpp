#include "validator/prove/induction/Step.h"

#include "semantics/term/Builder.h"
#include "validator/normal/loops/Reduction.h"
#include "validator/prove/Prover.h"
#include "validator/support/Limits.h"

namespace tosatv {
namespace {

struct Step {
  bool holds(Progress progress, ArrayRef<size_t> partners) const;
  bool equalValues(Term expected, Term actual, Term old) const;
  std::optional<SmallVector<size_t>> findPartners(Progress progress) const;

  Prover &prover;
  Simplifier &context;
  const Binder &fine, &coarse;
  Claim claim;
};

} // namespace

bool Step::equalValues(Term expected, Term actual, Term old) const {
  // The order within a step is free too.
  std::optional<Reduction> first = Reduction::of(context, expected, old),
                           second = Reduction::of(context, actual, old);
  if (first && second && first->combiner == second->combiner) {
    Combiner combine = first->combiner;
    auto inOrder = [&](Term element) {
      return combine(old,
                     combine.combineInOrder(combine.partsOf(context, element)));
    };
    expected = inOrder(first->element);
    actual = inOrder(second->element);
  }
  if (claim != Claim::ResultOfBefore)
    return prover.equal(expected, actual);
  // One tensor may stand in for another, though not the other way round.
  return prover.equal(actual, expected) &&
         (!old.sort().isTensor() || prover.equal(expected, actual));
}

/// Accumulator i of `fine` goes with accumulator `partners[i]` of `coarse`.
bool Step::holds(Progress progress, ArrayRef<size_t> partners) const {
  Proof &proof = prover.proof;
  Term t = coarse.indices[0];
  Facts::Scope inside(proof.facts, isPointOf(context, t, coarse.bounds[0]));
  Term first = progress.first + t * progress.stride,
       length = proof.narrow(min(progress.stride, fine.bounds[0] - first));
  Outcome actual = runIteration(context, coarse, t, coarse.accumulators);
  Terms state;
  for (size_t partner : partners)
    state.push_back(coarse.accumulators[partner]);

  // A tile is compared as a loop, and an unrolled body step by step.
  auto countFolds = [&](const Outcome &outcome) {
    return llvm::count_if(foldsUnder(outcome.state[0]), [&](Term fold) {
      return fold.uses(t) || fold.usesAny(coarse.accumulators);
    });
  };
  std::optional<int64_t> maxLength;
  if (Term stride = progress.stride;
      stride.isValue(1) ||
      (stride.isConst() && stride.value() <= limits::maxUnrolledBody &&
       countFolds(actual) ==
           stride.value() *
               countFolds(runIteration(context, fine, first, state))))
    maxLength = stride.value();
  Outcome expected =
      runStretch(context, fine, {first, length}, state, maxLength);

  Facts::Scope passed(proof.facts, expected.status);
  if (!prover.prove(actual.status))
    return false;
  return llvm::all_of(
      llvm::zip_equal(expected.state, partners), [&](auto pair) {
        auto [value, partner] = pair;
        return equalValues(value, actual.state[partner],
                           coarse.accumulators[partner]) &&
               proof.conclude(Rewrite::InductionStep, value,
                              actual.state[partner], proof.facts.all());
      });
}

/// Gives each accumulator of `fine` its own one of `coarse`, so that the step
/// holds.
std::optional<SmallVector<size_t>> Step::findPartners(Progress progress) const {
  size_t left = limits::maxPairings;
  SmallVector<size_t> chosen;
  // The first accumulators are the results.
  if (claim != Claim::Status)
    chosen.push_back(0);
  std::function<bool()> search = [&] {
    if (chosen.size() == fine.inits.size())
      return left-- > 0 && prover.mayTryInduction() && holds(progress, chosen);
    for (auto [number, init] : llvm::enumerate(coarse.inits)) {
      if (left == 0 || init.sort() != fine.inits[chosen.size()].sort() ||
          llvm::is_contained(chosen, number))
        continue;
      chosen.push_back(number);
      if (search())
        return true;
      chosen.pop_back();
    }
    return false;
  };
  return search() ? std::optional(chosen) : std::nullopt;
}

std::optional<Correspondence> findCorrespondence(Prover &prover,
                                                 const Binder &fine,
                                                 const Binder &coarse,
                                                 Term reached, Claim claim) {
  Proof &proof = prover.proof;
  Step step{prover, proof.context, fine, coarse, claim};
  for (Progress guess : guessProgress(proof.context, fine, coarse, reached)) {
    Terms variables = fine.variables();
    variables.append(coarse.variables());
    if (guess.first.usesAny(variables) || guess.stride.usesAny(variables))
      continue;
    // With these, the stretches lie within `fine` and follow each other.
    Progress progress{proof.narrow(max(guess.first, 0)),
                      proof.narrow(max(guess.stride, 0))};
    std::optional<SmallVector<size_t>> partners = step.findPartners(progress);
    if (!partners) {
      if (claim != Claim::ResultOfBefore)
        prover.clues.triedProgress = {progress.first, progress.stride};
      continue;
    }
    Term length = min(progress.stride * coarse.bounds[0],
                      fine.bounds[0] - progress.first);
    Correspondence found{{progress.first, proof.narrow(max(length, 0))}, {}};
    for (size_t partner : *partners)
      found.inits.push_back(coarse.inits[partner]);
    return found;
  }
  return std::nullopt;
}

} // namespace tosatv
