// The rules for loops that need few of their iterations, or none.

#include "validator/normal/loops/OpenLoop.h"

namespace tosatv {

using enum Rewrite;

Term dropTrivialDimensions(const OpenLoop &loop) {
  auto first = [&](Term part) {
    return loop.context.substitute(part, loop.accumulators, loop.inits);
  };
  if (loop.op == Op::While)
    return loop.condition.isFalse()
               ? loop.by(LoopNeverRuns,
                         first(loop.wantsStatus()
                                   ? loop.body
                                   : loop.accumulators[loop.wanted]))
               : Term();
  if (loop.runs().isFalse())
    return loop.by(LoopNeverRuns, loop.ifNotRun());
  if (loop.bounds.empty())
    return loop.by(
        LoopRunsOnce,
        first(loop.wantsStatus() ? loop.body : loop.steps[loop.wanted]));
  for (auto [d, bound] : llvm::enumerate(loop.bounds))
    if (loop.context.range(bound).high <= 1) {
      Binder rest = loop.with(loop.indices[d], loop.context.index(0));
      eraseDimension(rest, d);
      return loop.by(LoopRunsOnce,
                     select(bound > 0, loop.again(rest), loop.ifNotRun()));
    }
  return {};
}

/// An accumulator that each step leaves at its initial value is that value.
Term dropInvariants(const OpenLoop &loop) {
  SmallVector<size_t> candidates;
  for (auto [i, init, step] : llvm::enumerate(loop.inits, loop.steps)) {
    Sort element = init.sort().element();
    bool isFlag = element.isBool() && (init.isConst() || init.is(Op::Splat));
    if (step == loop.accumulators[i] || step == init || isFlag ||
        element.isIndex())
      candidates.push_back(i);
  }
  while (!candidates.empty()) {
    Terms variables, values;
    for (size_t i : candidates) {
      variables.push_back(loop.accumulators[i]);
      values.push_back(loop.inits[i]);
    }
    Rewriter assume(loop.context, variables, values);
    llvm::erase_if(candidates, [&](size_t i) {
      return assume(loop.steps[i]) != loop.inits[i];
    });
    if (candidates.size() != variables.size())
      continue;
    if (llvm::is_contained(candidates, loop.wanted))
      return loop.by(DropInvariants, loop.inits[loop.wanted]);
    Binder rest = loop;
    assume(rest);
    return loop.by(DropInvariants, loop.again(rest));
  }
  return {};
}

/// Accumulators that start alike stay so if, being equal, they take equal
/// steps.
Term mergeTwins(const OpenLoop &loop) {
  // Each one is taken to equal the first with its key, until that holds.
  Terms keys = loop.inits, firsts = loop.accumulators;
  for (auto [key, accumulator] : llvm::zip_equal(keys, loop.accumulators))
    if (!Binders::keepsShape(accumulator))
      key = accumulator;
  for (auto [first, key] : llvm::zip_equal(firsts, keys))
    first = loop.accumulators[llvm::find(keys, key) - keys.begin()];
  while (firsts != loop.accumulators) {
    Binder merged = loop;
    Rewriter(loop.context, loop.accumulators, firsts)(merged);
    Terms refined = firsts;
    for (size_t i = 0; i < firsts.size(); ++i)
      for (size_t j = i + 1; j-- > 0;)
        if (firsts[j] == firsts[i] && merged.steps[j] == merged.steps[i])
          refined[i] = loop.accumulators[j];
    if (refined == firsts)
      return loop.by(MergeTwins, loop.again(merged));
    firsts = refined;
  }
  return {};
}

/// Before: fold(i, s from x, c from a: f(s, c), k)
/// After:  fold(i, s from x: i == 0 ? f(x, a) : f(s, k))
/// If:     a and k are constants. The flag that says who owns a carried
///         buffer is such a c.
Term settleAfterFirst(const OpenLoop &loop) {
  Simplifier &context = loop.context;
  Terms variables = loop.variables(), settled, values;
  for (auto [accumulator, init, step] :
       llvm::zip_equal(loop.accumulators, loop.inits, loop.steps))
    if (step.isConst() && init.isConst()) {
      settled.push_back(accumulator);
      values.push_back(step);
    }
  if (settled.empty())
    return {};
  Terms start(loop.indices.size(), context.index(0));
  start.append(loop.inits);
  Rewriter first(context, variables, start), later(context, settled, values);
  Binder rest = loop;
  rest.forEachScoped([&](Term &part) {
    if (part.usesAny(settled))
      part = select(loop.isFirstIteration(), first(part), later(part));
  });
  return rest.steps == loop.steps && rest.body == loop.body
             ? Term()
             : loop.by(SettleAfterFirst, loop.again(rest));
}

Term summarizeStatus(const OpenLoop &loop, Ranges &ranges) {
  Simplifier &context = loop.context;
  // A check that holds for each value in an accumulator's range always holds.
  Terms ranged;
  for (auto [i, accumulator] : llvm::enumerate(loop.accumulators))
    ranged.push_back(accumulator.sort().isInt()
                         ? context.rangedLeaf(
                               Op::Var, accumulator.sort(), context.nextName(),
                               ranges.rangeOfAccumulator(loop, i))
                         : accumulator);
  if (context.substitute(loop.body, loop.accumulators, ranged).isTrue())
    return loop.by(CheckHoldsInRange, context.boolean(true));
  if (!loop.accumulators.empty())
    return {};
  Binder all = loop;
  all.op = Op::All;
  return loop.by(CheckWithoutState, context.closeMap(all));
}

/// A step that ignores the accumulators overwrites all the earlier ones. So
/// does one that is the same each time, and gives nothing new when repeated.
Term keepLastIteration(const OpenLoop &loop) {
  Term step = loop.steps[loop.wanted], old = loop.accumulators[loop.wanted];
  if (!step.usesAny(loop.accumulators)) {
    Terms last;
    for (Term bound : loop.bounds)
      last.push_back(bound - 1);
    return loop.by(KeepLastIteration,
                   select(loop.runs(),
                          loop.context.substitute(step, loop.indices, last),
                          loop.ifNotRun()));
  }
  bool isExtreme =
      step.sort().isInt() && (step.is(Op::Min) || step.is(Op::Max)) &&
      (step[0] == old || step[1] == old) && !step[step[0] == old].usesAny(old);
  if (loop.steps.size() == 1 && !step.usesAny(loop.indices) &&
      (isExtreme || (step.sort().isBool() &&
                     loop.context.substitute(step, old, step) == step)))
    return loop.by(IdempotentStep,
                   select(loop.runs(),
                          loop.context.substitute(step, old, loop.inits[0]),
                          loop.ifNotRun()));
  return {};
}

} // namespace tosatv
