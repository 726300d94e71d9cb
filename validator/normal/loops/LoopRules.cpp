// The rules that shorten a loop, or remove it.

#include "semantics/term/Arithmetic.h"
#include "validator/normal/loops/LoopSummarizer.h"

namespace tosatv {

using enum Rewrite;

/// Keeps only the accumulators that the result depends on, with it first.
void LoopSummarizer::slice() {
  SmallVector<size_t> kept;
  auto keepUsedBy = [&](Term term) {
    for (auto [i, accumulator] : llvm::enumerate(loop.accumulators))
      if (term.uses(accumulator) && !llvm::is_contained(kept, i))
        kept.push_back(i);
  };
  if (!wantsStatus)
    loop.body = context.boolean(true);
  keepUsedBy(wantsStatus ? loop.body : loop.accumulators[wanted]);
  if (loop.condition)
    keepUsedBy(loop.condition);
  for (size_t next = 0; next < kept.size(); ++next)
    keepUsedBy(loop.steps[kept[next]]);

  if (kept.size() < loop.inits.size())
    context.fired.push_back(SliceLoop);
  for (Terms *parts : {&loop.accumulators, &loop.inits, &loop.steps}) {
    Terms chosen;
    for (size_t i : kept)
      chosen.push_back((*parts)[i]);
    *parts = chosen;
  }
  wanted = wantsStatus ? kept.size() : 0;
}

Term LoopSummarizer::dropTrivialDimensions() {
  auto first = [&](Term part) {
    return context.substitute(part, loop.accumulators, loop.inits);
  };
  if (loop.op == Op::While)
    return loop.condition.isFalse()
               ? by(LoopNeverRuns,
                    first(wantsStatus ? loop.body : loop.accumulators[wanted]))
               : Term();
  if (runs().isFalse())
    return by(LoopNeverRuns, ifNotRun());
  if (loop.bounds.empty())
    return by(LoopRunsOnce,
              first(wantsStatus ? loop.body : loop.steps[wanted]));
  for (auto [d, bound] : llvm::enumerate(loop.bounds))
    if (context.range(bound).high <= 1) {
      Binder rest = with(loop.indices[d], context.index(0));
      eraseDimension(rest, d);
      return by(LoopRunsOnce, select(bound > 0, again(rest), ifNotRun()));
    }
  return {};
}

/// An accumulator that each step leaves at its initial value is that value.
Term LoopSummarizer::dropInvariants() {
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
    Rewriter assume(context, variables, values);
    llvm::erase_if(candidates, [&](size_t i) {
      return assume(loop.steps[i]) != loop.inits[i];
    });
    if (candidates.size() != variables.size())
      continue;
    if (llvm::is_contained(candidates, wanted))
      return by(DropInvariants, loop.inits[wanted]);
    Binder rest = loop;
    assume(rest);
    return by(DropInvariants, again(rest));
  }
  return {};
}

Term LoopSummarizer::summarizeStatus() {
  if (loop.op == Op::While)
    return {};
  // A check that holds for each value in an accumulator's range always holds.
  Terms ranged;
  for (auto [i, accumulator] : llvm::enumerate(loop.accumulators))
    ranged.push_back(accumulator.sort().isInt()
                         ? context.rangedLeaf(
                               Op::Var, accumulator.sort(), context.nextName(),
                               context.rangeOfAccumulator(loop, i))
                         : accumulator);
  if (context.substitute(loop.body, loop.accumulators, ranged).isTrue())
    return by(CheckHoldsInRange, context.boolean(true));
  if (!loop.accumulators.empty())
    return {};
  Binder all = loop;
  all.op = Op::All;
  return by(CheckWithoutState, context.closeMap(all));
}

/// Conditions that all hold whenever `step` differs from `old`.
static Terms guardOf(Simplifier &context, Term step, Term old) {
  if (step.is(Op::Select) && (step[1] == old || step[2] == old))
    return Simplifier::conjuncts(step[2] == old ? step[0] : ~step[0]);
  // After peeling, each piece of a step has a guard of its own.
  if (step.is(Op::Select) && !step.sort().isBool()) {
    Terms common = Simplifier::conjuncts(step[0]),
          others = guardOf(context, step[2], old);
    llvm::erase_if(
        common, [&](Term part) { return !llvm::is_contained(others, part); });
    return common;
  }
  if (!step.sort().isBool() || !old.is(Op::Var))
    return {};
  auto given = [&](bool value) {
    return context.substitute(step, old, context.boolean(value));
  };
  return Simplifier::conjuncts(~given(true) | given(false));
}

/// The sizes of a step, where its term shows them. Semantics gives each map
/// that a step may choose the sizes of its accumulator.
static std::optional<Terms> sizesOf(Term step) {
  std::optional<Terms> sizes;
  for (Term arm : postOrder(step, [](Term term) {
         return term.is(Op::Select) && term.sort().isTensor();
       }))
    if (arm.is(Op::Map)) {
      if (sizes && sizes != Binder(arm).bounds)
        return std::nullopt;
      sizes = Binder(arm).bounds;
    }
  return sizes;
}

/// If the next value of an element depends on no other element, a loop over
/// tensors is a tensor of loops over scalars.
Term LoopSummarizer::elementByElement() {
  std::optional<Terms> sizes = sizesOf(loop.steps[wanted]);
  Terms variables = loop.variables();
  if (!sizes ||
      llvm::any_of(*sizes, [&](Term size) { return size.usesAny(variables); }))
    return {};
  Binder map(Op::Map), scalar = loop;
  map.bounds = *sizes;
  map.indices = context.indicesBelow(map.bounds);

  Terms tensors;
  TermMap elementOf;
  for (auto [accumulator, init, step] :
       llvm::zip_equal(scalar.accumulators, scalar.inits, scalar.steps)) {
    if (!accumulator.sort().isTensor())
      continue;
    if (!Simplifier::keepsShape(accumulator) || sizesOf(step) != sizes)
      return {};
    tensors.push_back(accumulator);
    init = read(init, map.indices);
    step = read(step, map.indices);
    accumulator = elementOf[accumulator] = context.variable(init.sort());
  }
  for (auto [step, old] : llvm::zip_equal(scalar.steps, loop.accumulators)) {
    // A store's guard says that the element which it loads is this one.
    Terms guard = old.sort().isTensor()
                      ? guardOf(context, step, read(old, map.indices))
                      : Terms();
    auto isThisElement = [&](Term a, Term b) {
      return a == b || llvm::is_contained(guard, eq(a, b));
    };
    step = Rewriter(
        context, [&](Term term) { return term.usesAny(tensors); },
        [&](Term term) {
          bool isOwn = term.is(Op::Read) && elementOf.contains(term[0]) &&
                       llvm::equal(term.operands().drop_front(), map.indices,
                                   isThisElement);
          return isOwn ? elementOf[term[0]] : term;
        })(step);
    if (step.usesAny(tensors))
      return {};
  }
  map.body = again(scalar);
  return by(ElementByElement, context.closeMap(map));
}

Terms LoopSummarizer::commonGuard() {
  Terms common = guardOf(context, loop.steps[0], loop.accumulators[0]);
  for (auto [step, old] :
       llvm::drop_begin(llvm::zip_equal(loop.steps, loop.accumulators))) {
    Terms guard = guardOf(context, step, old);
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
Term LoopSummarizer::onlyIteration(size_t d, Terms guard) {
  Term k = loop.indices[d];
  ArrayRef<Term> later = ArrayRef(loop.indices).drop_front(d);
  // Each of these is at least 0.
  Terms slacks{k, loop.bounds[d] - 1 - k};
  for (Term part : guard) {
    if (!(part.is(Op::Lt) || part.is(Op::Eq)) || !part[0].sort().isIndex() ||
        !part[1].isValue(0) || !part.uses(k))
      continue;
    if (part.is(Op::Eq))
      slacks.append({part[0], -part[0]});
    else
      slacks.push_back(-part[0] - 1);
  }
  // From 0 <= rest - c * k < c, k is rest / c.
  for (Term slack : slacks) {
    Wide c = -Linear(slack).coefficientOf(k);
    if (c <= 0 || c > INT64_MAX)
      continue;
    Term rest = slack + k * static_cast<int64_t>(c);
    if (!rest.usesAny(later) && llvm::any_of(slacks, [&](Term other) {
          return context.range(slack + other).high < c;
        }))
      return rest / static_cast<int64_t>(c);
  }
  return {};
}

/// Iterations at which the guard fails change nothing, and can be left out.
Term LoopSummarizer::useGuard() {
  Terms guard = commonGuard();
  if (guard.empty())
    return {};
  Terms invariant;
  llvm::copy_if(guard, std::back_inserter(invariant),
                [&](Term part) { return !part.usesAny(loop.indices); });
  if (!invariant.empty()) {
    TermMap known;
    for (Term part : invariant) {
      known[part] = context.boolean(true);
      known[~part] = context.boolean(false);
    }
    Terms variables = loop.variables();
    Binder rest = loop;
    Rewriter(
        context,
        [&](Term term) {
          return !known.contains(term) && !term.is(Op::Result) &&
                 (term.sort().isBool() || term.usesAny(variables));
        },
        [&](Term term) { return known.lookup_or(term, term); })(rest);
    if (rest.steps != loop.steps)
      return by(HoistGuard,
                select(context.conjoin(invariant), again(rest), ifNotRun()));
  }

  for (size_t d = 0; d < loop.indices.size(); ++d)
    if (Term only = onlyIteration(d, guard)) {
      Binder rest = with(loop.indices[d], only);
      eraseDimension(rest, d);
      for (auto [step, old] : llvm::zip_equal(rest.steps, rest.accumulators))
        step = select(inBounds(only, loop.bounds[d]), step, old);
      return by(OnlyIteration, again(rest));
    }

  // A guard k < n is a tighter bound.
  for (auto [d, k] : llvm::enumerate(loop.indices))
    for (Term part : guard) {
      if (!part.is(Op::Lt) || !part[0].sort().isIndex() ||
          !part[1].isValue(0) || !(k - part[0]).isConst())
        continue;
      Term bound = min(loop.bounds[d], k - part[0]),
           shorter = context.indexBelow(bound);
      if (bound == loop.bounds[d] || !bound.isConst())
        continue;
      Binder rest = with(k, shorter);
      rest.indices[d] = shorter;
      rest.bounds[d] = bound;
      return by(TightenBound, again(rest));
    }
  return {};
}

/// A step that ignores the accumulators overwrites all the earlier ones. So
/// does one that is the same each time, and gives nothing new when repeated.
Term LoopSummarizer::keepLastIteration() {
  Term step = loop.steps[wanted], old = loop.accumulators[wanted];
  if (!step.usesAny(loop.accumulators)) {
    Terms last;
    for (Term bound : loop.bounds)
      last.push_back(bound - 1);
    return by(KeepLastIteration,
              select(runs(), context.substitute(step, loop.indices, last),
                     ifNotRun()));
  }
  if (loop.steps.size() == 1 && step.sort().isBool() &&
      !step.usesAny(loop.indices) &&
      context.substitute(step, old, step) == step)
    return by(IdempotentStep,
              select(runs(), context.substitute(step, old, loop.inits[0]),
                     ifNotRun()));
  return {};
}

/// Whether `op` with `element` keeps each value that is reached from `init`.
bool LoopSummarizer::isNeutral(Op op, Term element, Term init) {
  if (!element.isConst())
    return false;
  if (op != Op::Add)
    return init.isConst() && apply(op, init, element) == init;
  if (!element.sort().isFloat())
    return element.isValue(0);
  // A sum is -0.0 only if both its operands are.
  Term negativeZero = realLike(element, -0.0);
  return isIEEE(element.sort()) &&
         (element == negativeZero ||
          (element.isValue(0) && init.isConst() && init != negativeZero));
}

/// Combining a neutral element, as with padding, is skipping the iteration.
Term LoopSummarizer::skipNeutralElements() {
  Term step = loop.steps[0], old = loop.accumulators[0];
  if (!(step.is(Op::Add) || step.is(Op::Min) || step.is(Op::Max)) ||
      (step[0] != old && step[1] != old))
    return {};
  Term element = step[step[0] == old];
  if (!element.is(Op::Select) || element.uses(old))
    return {};
  for (size_t arm : {1, 2})
    if (isNeutral(step.op(), element[arm], loop.inits[0])) {
      Binder rest = loop;
      rest.steps[0] = select(arm == 2 ? element[0] : ~element[0],
                             apply(step.op(), old, element[3 - arm]), old);
      return rest.steps[0].is(Op::Select) ? by(SkipNeutral, again(rest))
                                          : Term();
    }
  return {};
}

/// A sum that is never -0.0 cannot tell which zero is added to it.
Term LoopSummarizer::ignoreZeroSigns() {
  Term step = loop.steps[0], old = loop.accumulators[0];
  if (!step.sort().isFloat() || !step.is(Op::Add) ||
      !llvm::is_contained(step.operands(), old) ||
      !isNeutral(Op::Add, like(old, 0), loop.inits[0]))
    return {};
  Term element = step[step[0] == old], plainer = context.upToZeroSign(element);
  if (plainer == element)
    return {};
  Binder rest = loop;
  rest.steps[0] = old + plainer;
  return by(IgnoreZeroSigns, again(rest));
}

Term Simplifier::addendOf(Term step, Term accumulator) {
  bool isFloat = step.sort().isFloat();
  if (isFloat ? !regroupsSums : !step.sort().isInt() || step.sort().isBool())
    return {};
  if (step.is(Op::Select) && !step[0].uses(accumulator)) {
    Term a = addendOf(step[1], accumulator), b = addendOf(step[2], accumulator);
    return a && b ? select(step[0], a, b) : Term();
  }
  if (isFloat) {
    if (step == accumulator)
      return realLike(step, -0.0);
    Term other =
        step.is(Op::Add) && llvm::is_contained(step.operands(), accumulator)
            ? step[step[0] == accumulator]
            : Term();
    return other && !other.uses(accumulator) ? other : Term();
  }
  if (Linear(step).coefficientOf(accumulator) != 1)
    return {};
  Term addend = step - accumulator;
  return addend.uses(accumulator) ? Term() : addend;
}

Term LoopSummarizer::startSumAtZero() {
  Term init = loop.inits[0];
  if (init.isValue(0) || init.sort().isFloat() ||
      !context.addendOf(loop.steps[0], loop.accumulators[0]))
    return {};
  Binder rest = loop;
  rest.inits[0] = like(init, 0);
  return by(StartSumAtZero, init + again(rest));
}

Term LoopSummarizer::run() {
  if (!wantsStatus && loop.steps[wanted] == loop.accumulators[wanted])
    return by(DropInvariants, loop.inits[wanted]);
  slice();

  using Rule = Term (LoopSummarizer::*)();
  SmallVector<Rule, 12> rules{&LoopSummarizer::dropTrivialDimensions,
                              &LoopSummarizer::dropInvariants};
  if (wantsStatus) {
    rules.push_back(&LoopSummarizer::summarizeStatus);
  } else if (loop.op == Op::Fold) {
    rules.push_back(&LoopSummarizer::keepLastIteration);
    if (loop.inits[wanted].sort().isTensor()) {
      rules.push_back(&LoopSummarizer::elementByElement);
    } else {
      rules.append(
          {&LoopSummarizer::useGuard, &LoopSummarizer::mergeDimensions});
      if (loop.inits.size() == 1)
        rules.append({&LoopSummarizer::skipNeutralElements,
                      &LoopSummarizer::ignoreZeroSigns,
                      &LoopSummarizer::mergeNest, &LoopSummarizer::mergePeeled,
                      &LoopSummarizer::startSumAtZero});
    }
  }
  for (Rule rule : rules)
    if (Term result = (this->*rule)())
      return result;
  return resultOf(context.canonical(loop), wanted);
}

Term Simplifier::closeLoop(Binder loop, size_t wanted) {
  size_t start = fired.size();
  Term given = asGiven(loop, wanted),
       result = LoopSummarizer(*this, std::move(loop), wanted).run();
  record(start, given, result);
  return result;
}

} // namespace tosatv
