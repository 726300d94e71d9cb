#include "validator/prove/induction/Induction.h"

#include "validator/normal/loops/Reduction.h"
#include "validator/prove/Prover.h"
#include "validator/prove/induction/Regrouping.h"
#include "validator/prove/induction/Step.h"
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
  Term cut(Term result, SmallVector<Stretch> stretches);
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
static std::optional<int64_t> shortLengthOf(Proof &proof, Term length) {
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
      std::optional<Correspondence> found = findCorrespondence(
          prover, fine, coarse, reached,
          isBeforeFine ? Claim::ResultOfAfter : Claim::ResultOfBefore);
      if (!found)
        continue;
      reference.stretches.push_back(found->stretch);
      return replace(
          Rewrite::Induction, result,
          runStretch(context, fine, found->stretch, found->inits).state[0]);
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
      maxLength = shortLengthOf(proof, length);
    if (neutral && !maxLength && !done.isValue(0))
      state[0] = reduction->combiner(
          state[0],
          runStretch(context, fold, {done, length}, neutral).state[0]);
    else
      state = runStretch(context, fold, {done, length}, state, maxLength).state;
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
           (ofCoarse.empty() &&
            shortLengthOf(proof, Binder(result[0]).bounds[0]))))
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

bool followsByInduction(Prover &prover, Term known, Term status) {
  Proof &proof = prover.proof;
  Simplifier &context = proof.context;
  if (!known[0].is(Op::Fold))
    return false;
  Binder fine = context.open(known[0]);
  Term zero = context.index(0);
  std::optional<Correspondence> found = findCorrespondence(
      prover, fine, context.open(status[0]), zero, Claim::Status);
  if (!found)
    return false;
  // The base: it starts from the state that the known fold has there.
  Term skipped = proof.narrow(min(found->stretch.first, fine.bounds[0]));
  Outcome reached = runStretch(context, fine, {zero, skipped}, fine.inits,
                               skipped.isConst() ? shortLengthOf(proof, skipped)
                                                 : std::nullopt);
  if (!llvm::equal(reached.state, found->inits,
                   [&](Term a, Term b) { return prover.equal(a, b); }))
    return false;
  proof.hasReplacedLoopTensor |= context.hasLoopTensor(status);
  std::vector<Term> premises = proof.facts.all();
  premises.push_back(known);
  return proof.conclude(Rewrite::Induction, status, context.boolean(true),
                        premises);
}

} // namespace tosatv
