#include "validator/normal/loops/LoopRules.h"

#include "validator/normal/loops/OpenLoop.h"

namespace tosatv {

using enum Rewrite;

/// Keeps only the accumulators that the result depends on, with it first.
static void slice(OpenLoop &loop) {
  bool wantsStatus = loop.wantsStatus();
  SmallVector<size_t> kept;
  auto keepUsedBy = [&](Term term) {
    for (auto [i, accumulator] : llvm::enumerate(loop.accumulators))
      if (term.uses(accumulator) && !llvm::is_contained(kept, i))
        kept.push_back(i);
  };
  if (!wantsStatus)
    loop.body = loop.context.boolean(true);
  keepUsedBy(wantsStatus ? loop.body : loop.accumulators[loop.wanted]);
  if (loop.condition)
    keepUsedBy(loop.condition);
  for (size_t next = 0; next < kept.size(); ++next)
    keepUsedBy(loop.steps[kept[next]]);

  if (kept.size() < loop.inits.size())
    loop.log.note(SliceLoop);
  for (Terms *parts : {&loop.accumulators, &loop.inits, &loop.steps}) {
    Terms chosen;
    for (size_t i : kept)
      chosen.push_back((*parts)[i]);
    *parts = chosen;
  }
  loop.wanted = wantsStatus ? kept.size() : 0;
}

static Term firstOf(const OpenLoop &loop,
                    std::initializer_list<Term (*)(const OpenLoop &)> rules) {
  for (auto rule : rules)
    if (Term result = rule(loop))
      return result;
  return {};
}

Term LoopRules::applyRules(const OpenLoop &loop) {
  if (Term result =
          firstOf(loop, {dropTrivialDimensions, dropInvariants, mergeTwins}))
    return result;
  if (loop.op != Op::Fold)
    return countWhileLoop(loop);
  if (Term result =
          firstOf(loop, {solveCounters, settleAfterFirst, recomputeDelayed}))
    return result;
  if (loop.wantsStatus())
    return summarizeStatus(loop, ranges);
  if (Term result = keepLastIteration(loop))
    return result;
  if (loop.inits[loop.wanted].sort().isTensor())
    return elementByElement(loop);
  if (Term result = firstOf(loop, {useGuard, mergeDimensions}))
    return result;
  if (loop.inits.size() != 1)
    return {};
  return firstOf(loop, {skipNeutralElements, ignoreZeroSigns, mergeInnerFold,
                        mergePeeled, startSumAtZero});
}

Term LoopRules::simplify(OpenLoop loop) {
  if (!loop.wantsStatus() &&
      loop.steps[loop.wanted] == loop.accumulators[loop.wanted])
    return by(DropInvariants, loop.inits[loop.wanted]);
  slice(loop);
  if (Term result = applyRules(loop))
    return result;
  return resultOf(binders.canonical(loop), loop.wanted);
}

Term LoopRules::close(Binder loop, size_t wanted) {
  size_t start = log.begin();
  Term given = binders.asGiven(loop, wanted),
       result = simplify(OpenLoop(context, log, std::move(loop), wanted));
  log.record(start, given, result);
  return result;
}

} // namespace tosatv
