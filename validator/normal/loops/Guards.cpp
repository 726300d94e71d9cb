// The rules for a fold whose steps have a guard. Iterations at which the guard
// fails change nothing, and can be left out.

#include "validator/normal/Views.h"
#include "validator/normal/loops/OpenLoop.h"

namespace tosatv {

using enum Rewrite;

Terms guardOf(Simplifier &context, Term step, Term old) {
  if (std::optional<Select> choice = Select::of(step)) {
    auto [condition, then, otherwise] = *choice;
    if (then == old || otherwise == old)
      return Simplifier::conjuncts(otherwise == old ? condition : ~condition);
    // After peeling, each piece of a step has a guard of its own.
    if (!step.sort().isBool()) {
      Terms common = Simplifier::conjuncts(condition),
            others = guardOf(context, otherwise, old);
      llvm::erase_if(
          common, [&](Term part) { return !llvm::is_contained(others, part); });
      return common;
    }
  }
  if (!step.sort().isBool() || !old.is(Op::Var))
    return {};
  auto given = [&](bool value) {
    return context.substitute(step, old, context.boolean(value));
  };
  return Simplifier::conjuncts(~given(true) | given(false));
}

/// The part of each step's guard that does not depend on the accumulators.
static Terms commonGuard(const OpenLoop &loop) {
  Terms common = guardOf(loop.context, loop.steps[0], loop.accumulators[0]);
  for (auto [step, old] :
       llvm::drop_begin(llvm::zip_equal(loop.steps, loop.accumulators))) {
    Terms guard = guardOf(loop.context, step, old);
    llvm::erase_if(common,
                   [&](Term part) { return !llvm::is_contained(guard, part); });
  }
  llvm::erase_if(common, [&](Term part) {
    return part.isConst() || part.usesAny(loop.accumulators);
  });
  return common;
}

/// The one value of index `d` at which `guard` can hold, if there is one. It
/// must not depend on later indices, or the iterations would change order.
static Term onlyIteration(const OpenLoop &loop, size_t d,
                          ArrayRef<Term> guard) {
  Term k = loop.indices[d];
  ArrayRef<Term> later = ArrayRef(loop.indices).drop_front(d);
  // Each of these is at least 0.
  Terms slacks{k, loop.bounds[d] - 1 - k};
  for (Term part : guard) {
    if (!part.uses(k))
      continue;
    if (Term zero = indexComparedIn(Op::Eq, part))
      slacks.append({zero, -zero});
    else if (Term negative = indexComparedIn(Op::Lt, part))
      slacks.push_back(-negative - 1);
  }
  // From 0 <= rest - c * k < c, k is rest / c.
  for (Term slack : slacks) {
    Wide c = -Linear(slack).coefficientOf(k);
    if (c <= 0 || c > INT64_MAX)
      continue;
    Term rest = slack + k * static_cast<int64_t>(c);
    if (!rest.usesAny(later) && llvm::any_of(slacks, [&](Term other) {
          return loop.context.range(slack + other).high < c;
        }))
      return rest / static_cast<int64_t>(c);
  }
  return {};
}

/// A guard that ignores the indices decides whether the loop runs.
static Term hoistGuard(const OpenLoop &loop, ArrayRef<Term> guard,
                       LogicRules &logic) {
  Terms invariant;
  llvm::copy_if(guard, std::back_inserter(invariant),
                [&](Term part) { return !part.usesAny(loop.indices); });
  if (invariant.empty())
    return {};
  TermMap known;
  for (Term part : invariant) {
    known[part] = loop.context.boolean(true);
    known[~part] = loop.context.boolean(false);
  }
  Terms variables = loop.variables();
  Binder rest = loop;
  Rewriter(
      loop.context,
      [&](Term term) {
        return !known.contains(term) && !term.is(Op::Result) &&
               (term.sort().isBool() || term.usesAny(variables));
      },
      [&](Term term) { return known.lookup_or(term, term); })(rest);
  if (rest.steps == loop.steps)
    return {};
  return loop.by(HoistGuard, select(logic.conjoin(invariant), loop.again(rest),
                                    loop.ifNotRun()));
}

/// An index at which alone the guard can hold replaces its dimension.
static Term keepOnlyIteration(const OpenLoop &loop, ArrayRef<Term> guard) {
  for (size_t d = 0; d < loop.indices.size(); ++d)
    if (Term only = onlyIteration(loop, d, guard)) {
      Binder rest = loop.with(loop.indices[d], only);
      eraseDimension(rest, d);
      for (auto [step, old] : llvm::zip_equal(rest.steps, rest.accumulators))
        step = select(inBounds(only, loop.bounds[d]), step, old);
      return loop.by(OnlyIteration, loop.again(rest));
    }
  return {};
}

/// A guard k < n is a tighter bound, if n is a constant.
static Term tightenBound(const OpenLoop &loop, ArrayRef<Term> guard) {
  for (auto [d, k] : llvm::enumerate(loop.indices))
    for (Term part : guard) {
      Term negative = indexComparedIn(Op::Lt, part);
      if (!negative || !(k - negative).isConst())
        continue;
      Term bound = min(loop.bounds[d], k - negative),
           shorter = loop.context.indexBelow(bound);
      if (bound == loop.bounds[d] || !bound.isConst())
        continue;
      Binder rest = loop.with(k, shorter);
      rest.indices[d] = shorter;
      rest.bounds[d] = bound;
      return loop.by(TightenBound, loop.again(rest));
    }
  return {};
}

Term useGuard(const OpenLoop &loop, LogicRules &logic) {
  Terms guard = commonGuard(loop);
  if (guard.empty())
    return {};
  if (Term result = hoistGuard(loop, guard, logic))
    return result;
  if (Term result = keepOnlyIteration(loop, guard))
    return result;
  return tightenBound(loop, guard);
}

} // namespace tosatv
