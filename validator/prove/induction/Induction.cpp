#include "validator/prove/induction/Induction.h"

#include "semantics/term/Builder.h"
#include "validator/normal/loops/Reduction.h"
#include "validator/prove/Prover.h"
#include "validator/prove/induction/Progress.h"
#include "validator/prove/induction/Regrouping.h"
#include "validator/prove/induction/Stretches.h"
#include "validator/support/Limits.h"

#include "llvm/ADT/SetVector.h"

namespace tosatv {
namespace {

class Induction {
public:
  /// `isBeforeFine` says which side has the fine folds.
  Induction(Prover &prover, bool isBeforeFine)
      : prover(prover), proof(prover.proof), context(proof.context),
        isBeforeFine(isBeforeFine) {}

  /// Groups the folds of both terms alike, and says whether that was done for
  /// each one of `coarse`.
  bool align(Term &fine, Term &coarse);

private:
  /// A fold of the fine side, and the stretches of it that the other side has.
  struct Reference {
    Term result;
    SmallVector<Stretch> stretches;
  };

  Term asStretch(Term result);
  Term asStretchOf(Term result, const Binder &fine, Progress progress,
                   Reference &reference);
  bool keepsUp(const Binder &fine, const Binder &coarse, Progress progress,
               ArrayRef<size_t> partners);
  bool equalSteps(Term expected, Term actual, Term old);
  Term cut(Term result, SmallVector<Stretch> stretches);
  std::optional<int64_t> shortLengthOf(Term length);
  Term replace(Rewrite rule, Term old, Term equal);

  Prover &prover;
  Proof &proof;
  Simplifier &context;
  bool isBeforeFine;
  SmallVector<Reference> references;
};

} // namespace

Term Induction::replace(Rewrite rule, Term old, Term equal) {
  proof.hasReplacedLoopTensor |= old != equal && context.hasLoopTensor(old);
  proof.conclude(rule, old, equal, proof.facts.all());
  return equal;
}

/// The least bound on `length` that is small enough to unroll, if there is one.
std::optional<int64_t> Induction::shortLengthOf(Term length) {
  int64_t low = 0, high = limits::maxUnrolledStretch;
  auto isAtMost = [&](int64_t bound) {
    return proof.narrow(length <= bound).isTrue();
  };
  if (!isAtMost(high))
    return std::nullopt;
  while (low < high)
    if (int64_t middle = (low + high) / 2; isAtMost(middle))
      high = middle;
    else
      low = middle + 1;
  return high;
}

bool Induction::equalSteps(Term expected, Term actual, Term old) {
  // The order within a step is free too.
  std::optional<Reduction> first = Reduction::of(context, expected, old),
                           second = Reduction::of(context, actual, old);
  if (first && second && first->combiner == second->combiner) {
    Combiner combine = first->combiner;
    expected = combine(
        old, combine.combineInOrder(combine.partsOf(context, first->element)));
    actual = combine(
        old, combine.combineInOrder(combine.partsOf(context, second->element)));
  }
  // One tensor may stand in for another, though not the other way round.
  return isBeforeFine
             ? prover.equal(expected, actual)
             : prover.equal(actual, expected) &&
                   (!old.sort().isTensor() || prover.equal(expected, actual));
}

/// The step of the induction. Accumulator i of `fine` goes with accumulator
/// `partners[i]` of `coarse`.
bool Induction::keepsUp(const Binder &fine, const Binder &coarse,
                        Progress progress, ArrayRef<size_t> partners) {
  Term t = coarse.indices[0];
  Facts::Scope inside(proof.facts, isPointOf(context, t, coarse.bounds[0]));
  Term first = progress.first + t * progress.stride,
       length = proof.narrow(min(progress.stride, fine.bounds[0] - first));
  Terms state, actual = runIteration(context, coarse, t, coarse.accumulators);
  for (size_t partner : partners)
    state.push_back(coarse.accumulators[partner]);

  // A tile is compared as a loop, and an unrolled body step by step.
  auto countFolds = [&](Term step) {
    return llvm::count_if(foldsUnder(step), [&](Term fold) {
      return fold.uses(t) || fold.usesAny(coarse.accumulators);
    });
  };
  int64_t numOwn = countFolds(runIteration(context, fine, first, state)[0]),
          numActual = countFolds(actual[0]);
  std::optional<int64_t> maxLength;
  if (Term stride = progress.stride;
      stride.isValue(1) ||
      (stride.isConst() && stride.value() <= limits::maxUnrolledBody &&
       numActual == numOwn * stride.value()))
    maxLength = stride.value();
  Terms expected = runStretch(context, fine, {first, length}, state, maxLength);

  for (auto [value, partner] : llvm::zip_equal(expected, partners))
    if (!equalSteps(value, actual[partner], coarse.accumulators[partner]))
      return false;
  for (auto [value, partner] : llvm::zip_equal(expected, partners))
    proof.conclude(Rewrite::InductionStep, value, actual[partner],
                   proof.facts.all());
  return true;
}

/// Calls `visit` on the ways to give each accumulator of `fine` its own one of
/// `coarse`, until it gives true. The first ones are the results.
static bool forEachPairing(const Binder &fine, const Binder &coarse,
                           function_ref<bool(ArrayRef<size_t>)> visit) {
  size_t left = limits::maxPairings;
  SmallVector<size_t> chosen{0};
  std::function<bool()> search = [&] {
    if (chosen.size() == fine.inits.size())
      return left-- > 0 && visit(chosen);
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
  return search();
}

/// `result` as a stretch of `fine`, if `progress` is right. Else null.
Term Induction::asStretchOf(Term result, const Binder &fine, Progress progress,
                            Reference &reference) {
  // With these, the stretches lie within `fine` and follow each other.
  progress = {proof.narrow(max(progress.first, 0)),
              proof.narrow(max(progress.stride, 0))};
  Binder coarse = context.open(result[0]);
  Terms inits;
  if (!forEachPairing(fine, coarse, [&](ArrayRef<size_t> partners) {
        inits.clear();
        for (size_t partner : partners)
          inits.push_back(coarse.inits[partner]);
        return prover.mayTryInduction() &&
               keepsUp(fine, coarse, progress, partners);
      })) {
    if (isBeforeFine && !prover.clues.triedProgress)
      prover.clues.triedProgress = {progress.first, progress.stride};
    return {};
  }
  Term length =
      min(progress.stride * coarse.bounds[0], fine.bounds[0] - progress.first);
  Stretch whole{progress.first, proof.narrow(max(length, 0))};
  reference.stretches.push_back(whole);
  return replace(Rewrite::Induction, result,
                 runStretch(context, fine, whole, inits)[0]);
}

/// `result` as a stretch of some reference, or else null.
Term Induction::asStretch(Term result) {
  if (!result.is(Op::Result) || !result[0].is(Op::Fold))
    return result;
  Binder coarse = context.open(result[0]);
  for (Reference &reference : references) {
    Binder whole = context.open(reference.result[0]);
    Term reached = context.index(0);
    for (Stretch stretch : reference.stretches)
      reached = stretch.first + stretch.length;
    // A fold that the next one starts from may give any of the accumulators.
    for (auto [number, init] : llvm::enumerate(whole.inits)) {
      if (init.sort() != result.sort())
        continue;
      Term own =
          number == 0 ? reference.result : context.closeLoop(whole, number);
      if (!own.is(Op::Result) || !own[0].is(Op::Fold))
        continue;
      Binder fine = context.open(own[0]);
      for (Progress progress : guessProgress(context, fine, coarse, reached))
        if (Term stretch = asStretchOf(result, fine, progress, reference))
          return stretch;
    }
  }
  return {};
}

/// The fold `result`, cut at each end of the stretches. Each part is clamped to
/// what the earlier ones leave, so that any stretches give the same value.
Term Induction::cut(Term result, SmallVector<Stretch> stretches) {
  Binder fold = context.open(result[0]);
  Term end = proof.narrow(max(fold.bounds[0], 0)), done = context.index(0);
  // The normal form would join the parts of a reduction again.
  std::optional<Reduction> reduction = Reduction::of(context, fold);
  Term neutral = reduction ? reduction->combiner.neutral(result) : Term();
  Terms state = fold.inits;
  auto advance = [&](Term length, bool isGap) {
    length = proof.narrow(max(min(length, end - done), 0));
    std::optional<int64_t> maxLength;
    if (isGap)
      maxLength = shortLengthOf(length);
    if (neutral && !maxLength && !done.isValue(0))
      state[0] = reduction->combiner(
          state[0], runStretch(context, fold, {done, length}, neutral)[0]);
    else
      state = runStretch(context, fold, {done, length}, state, maxLength);
    done = done + length;
  };
  while (!stretches.empty()) {
    Stretch *next = stretches.begin();
    for (Stretch &other : llvm::drop_begin(stretches))
      if (proof.narrow(other.first + other.length <= next->first).isTrue())
        next = &other;
    Stretch taken = *next;
    llvm::erase_if(stretches, [&](Stretch other) {
      return other.first == taken.first && other.length == taken.length;
    });
    advance(taken.first - done, /*isGap=*/true);
    advance(taken.length, /*isGap=*/false);
  }
  advance(end - done, /*isGap=*/true);
  return replace(Rewrite::CutFold, result, state[0]);
}

bool Induction::align(Term &fine, Term &coarse) {
  Terms ofFine = foldsUnder(fine), ofCoarse = foldsUnder(coarse);
  for (Term result : ofFine)
    if (!llvm::is_contained(ofCoarse, result) &&
        references.size() < limits::maxPartners)
      references.push_back({result, {}});
  bool isComplete = !ofCoarse.empty();
  coarse = changeFolds(context, coarse, [&](Term old, Term result) {
    Term stretch = llvm::is_contained(ofFine, old) ? result : asStretch(result);
    isComplete &= static_cast<bool>(stretch);
    return stretch ? stretch : result;
  });
  fine = changeFolds(context, fine, [&](Term old, Term result) {
    for (const Reference &reference : references)
      if (reference.result == old && result.is(Op::Result) &&
          result[0].is(Op::Fold) &&
          (!reference.stretches.empty() ||
           (ofCoarse.empty() && shortLengthOf(Binder(result[0]).bounds[0]))))
        return cut(result, reference.stretches);
    return result;
  });
  return isComplete;
}

bool equalByInduction(Prover &prover, Term a, Term b, Likeness likeness) {
  Proof &proof = prover.proof;
  Simplifier &context = proof.context;
  auto regrouped = [&](Term term, Term (*change)(Simplifier &, Term)) {
    Term result = change(context, term);
    proof.conclude(Rewrite::RegroupReductions, term, result, {});
    return result;
  };
  llvm::SetVector<std::pair<Term, Term>> tried;
  tried.insert({a, b});
  for (bool isBeforeFine : {true, false}) {
    Term x = a, y = b, &fine = isBeforeFine ? x : y,
         &coarse = isBeforeFine ? y : x;
    Terms ofFine = foldsUnder(fine);
    if (llvm::count_if(foldsUnder(coarse), [&](Term fold) {
          return !llvm::is_contained(ofFine, fold);
        }) > 1)
      coarse = regrouped(coarse, fuseReductions);
    bool isAligned = Induction(prover, isBeforeFine).align(fine, coarse);
    x = regrouped(x, regroupReductions);
    y = regrouped(y, regroupReductions);
    if (tried.insert({x, y}) && prover.equal(x, y, likeness))
      return true;
    if (isAligned)
      break;
  }
  return false;
}

} // namespace tosatv
