// The rules for a fold whose steps have a guard. Iterations at which the guard
// fails change nothing, and can be left out.

#include "semantics/term/Builder.h"
#include "validator/normal/Ordering.h"
#include "validator/normal/Views.h"
#include "validator/normal/affine/Constraints.h"
#include "validator/normal/loops/OpenLoop.h"
#include "validator/normal/loops/Reduction.h"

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

/// A condition on indices that holds whenever `step` differs from `old`.
static Term whereChanged(Simplifier &context, Term step, Term old,
                         int &numPartsLeft) {
  Term all = context.boolean(step != old);
  if (all.isFalse() || --numPartsLeft < 0)
    return all;
  auto within = [&](Term part, Term same) {
    return whereChanged(context, part, same, numPartsLeft);
  };
  if (step.is(Op::Select) && context.isIndexOnly(step[0])) {
    Term then = within(step[1], old);
    return select(step[0], then, within(step[2], old));
  }
  if (std::optional<Combiner> combiner = Combiner::of(context, step);
      combiner && !step.sort().isBool() && combiner->neutral(step)) {
    auto [own, other] = combiner->operandsOf(step, old);
    Term first = within(own, old);
    return first | within(other, combiner->neutral(step));
  }
  for (Term part : guardOf(context, step, old))
    if (context.isIndexOnly(part))
      all = all & part;
  return all;
}

static Term whereChanged(const OpenLoop &loop) {
  Term any = loop.context.boolean(false);
  int numPartsLeft = 256;
  for (auto [step, old] : llvm::zip_equal(loop.steps, loop.accumulators))
    any = any | whereChanged(loop.context, step, old, numPartsLeft);
  return any;
}

/// The part of each step's guard that does not depend on the accumulators.
static Terms commonGuard(const OpenLoop &loop, Term changes) {
  Terms common = guardOf(loop.context, loop.steps[0], loop.accumulators[0]);
  for (auto [step, old] :
       llvm::drop_begin(llvm::zip_equal(loop.steps, loop.accumulators))) {
    Terms guard = guardOf(loop.context, step, old);
    llvm::erase_if(common,
                   [&](Term part) { return !llvm::is_contained(guard, part); });
  }
  for (Term part : Simplifier::conjuncts(changes))
    if (!llvm::is_contained(common, part))
      common.push_back(part);
  llvm::erase_if(common, [&](Term part) {
    return part.isConst() || part.usesAny(loop.accumulators);
  });
  return common;
}

/// `index` as rest - c * k, where c is not surely below 1. Else two null terms.
static std::pair<Term, Term> asFalling(Term index, Term k) {
  auto [slope, rest] = splitMultiples(index, k);
  Term c = sumOf(k.context(), slope.times(-1));
  if (!c || (c.isConst() && c.value() <= 0) ||
      llvm::any_of(slope.atoms, [](auto &atom) { return atom.second > 0; }))
    return {};
  Term start = sumOf(k.context(), rest);
  return start ? std::pair(start, c) : std::pair<Term, Term>();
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
    auto [rest, c] = asFalling(slack, k);
    if (rest && !rest.usesAny(later) && !c.usesAny(later) &&
        llvm::any_of(slacks, [&](Term other) {
          return loop.context.range(slack + other - c).high < 0;
        }))
      return rest / c;
  }
  return {};
}

/// A guard that ignores the indices decides whether the loop runs.
static Term hoistGuard(const OpenLoop &loop, ArrayRef<Term> guard) {
  Term invariant = loop.context.boolean(true);
  for (Term part : guard)
    if (!part.usesAny(loop.indices))
      invariant = invariant & part;
  if (invariant.isTrue())
    return {};
  Binder rest = loop;
  assuming(loop.context, invariant, loop.variables())(rest);
  if (rest.steps == loop.steps)
    return {};
  return loop.by(HoistGuard,
                 select(invariant, loop.again(rest), loop.ifNotRun()));
}

/// An index at which alone the steps change anything replaces its dimension.
static Term keepOnly(const OpenLoop &loop, size_t d, Term only) {
  Binder rest = loop.with(loop.indices[d], only);
  eraseDimension(rest, d);
  for (auto [step, old] : llvm::zip_equal(rest.steps, rest.accumulators))
    step = select(inBounds(only, loop.bounds[d]), step, old);
  return loop.by(OnlyIteration, loop.again(rest));
}

static Term keepOnlyIteration(const OpenLoop &loop, ArrayRef<Term> guard) {
  for (size_t d = 0; d < loop.indices.size(); ++d)
    if (Term only = onlyIteration(loop, d, guard))
      return keepOnly(loop, d, only);
  return {};
}

/// The indices that `guard` compares with 0. Where it equates a quotient with
/// something simpler, they come again with that in its place.
static Terms comparedIn(const OpenLoop &loop, ArrayRef<Term> guard) {
  Terms compared, zeros;
  for (Term part :
       postOrder(guard, [](Term term) { return term.sort().isBool(); })) {
    if (Term zero = indexComparedIn(Op::Eq, part))
      zeros.push_back(zero);
    else if (Term negative = indexComparedIn(Op::Lt, part))
      compared.push_back(-negative - 1);
  }
  for (size_t round = 0; round < zeros.size(); ++round) {
    compared.append({zeros[round], -zeros[round]});
    for (auto [atom, coefficient] : Linear(zeros[round]).atoms) {
      Term value = atom - zeros[round] * static_cast<int64_t>(coefficient);
      if (!atom.is(Op::Div) || magnitude(coefficient) != 1 ||
          !atom.usesAny(loop.indices) || value.usesAny(loop.indices))
        continue;
      Rewriter simpler(
          loop.context, [&](Term term) { return term != atom; },
          [&](Term term) { return term == atom ? value : term; });
      constexpr size_t maxZeros = 64;
      for (Term zero : Terms(zeros))
        if (Term other = simpler(zero); !other.isConst() &&
                                        zeros.size() < maxZeros &&
                                        !llvm::is_contained(zeros, other))
          zeros.push_back(other);
    }
  }
  return compared;
}

/// `keepOnlyIteration` for a guard with alternatives, as an unrolled body has.
/// Each comparison suggests a value, which must then follow from the guard.
static Term decideOnlyIteration(const OpenLoop &loop, ArrayRef<Term> guard) {
  Simplifier &context = loop.context;
  if (llvm::all_of(guard, [&](Term part) {
        return !part.usesAny(loop.indices) || part.is(Op::Lt) ||
               !context.isIndexOnly(part);
      }))
    return {};

  Constraints known(context);
  known.assume(isPointOf(context, loop.indices, loop.bounds));
  for (Term part : guard)
    known.assume(part);
  Terms compared = comparedIn(loop, guard);
  for (auto [d, k] : llvm::enumerate(loop.indices)) {
    TermSet tried;
    for (Term slack : compared) {
      auto [rest, c] = asFalling(slack, k);
      Term only = rest ? rest / c : Term();
      if (only && !only.usesAny(ArrayRef(loop.indices).drop_front(d)) &&
          tried.insert(only).second && known.imply(eq(k, only)))
        return keepOnly(loop, d, only);
    }
  }
  return {};
}

/// Before: fold(k < m * n, s: f(s, k))
/// After:  fold(i < m, j < n, s: f(s, n * i + j))
/// If:     the guard has k / n, as that of coalesced loops over tiles does.
static Term splitDimension(const OpenLoop &loop, ArrayRef<Term> guard) {
  Simplifier &context = loop.context;
  for (Term term :
       postOrder(guard, [&](Term part) { return context.isIndexOnly(part); })) {
    const Term *k = term.is(Op::Div) ? llvm::find(loop.indices, term[0])
                                     : loop.indices.end();
    if (k == loop.indices.end() || term[1].usesAny(loop.indices) ||
        context.range(term[1]).low < 0)
      continue;
    size_t d = k - loop.indices.begin();
    Term size = term[1], count = exactQuotient(loop.bounds[d], size);
    if (!count || context.range(count).high <= 1 || !context.isIndexOnly(size))
      continue;
    Terms bounds{count, size}, indices = context.indicesBelow(bounds);
    Binder split = loop.with(*k, indices[0] * size + indices[1]);
    eraseDimension(split, d);
    split.bounds.insert(split.bounds.begin() + d, bounds.begin(), bounds.end());
    split.indices.insert(split.indices.begin() + d, indices.begin(),
                         indices.end());
    return loop.by(SplitDimension, loop.again(split));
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

Term useGuard(const OpenLoop &loop) {
  Terms guard = commonGuard(loop, whereChanged(loop));
  if (guard.empty())
    return {};
  for (auto rule : {hoistGuard, keepOnlyIteration, tightenBound, splitDimension,
                    decideOnlyIteration})
    if (Term result = rule(loop, guard))
      return result;
  return {};
}

} // namespace tosatv
