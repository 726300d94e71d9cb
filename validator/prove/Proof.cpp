#include "validator/prove/Proof.h"

#include "semantics/term/Builder.h"
#include "validator/normal/Rewriter.h"
#include "validator/normal/affine/Narrower.h"
#include "validator/prove/Guesses.h"
#include "validator/support/Limits.h"

namespace tosatv {

Term Proof::claimEqual(Term a, Term b, Likeness likeness) const {
  if (!a.sort().isFloat())
    return eq(a, b);
  if (likeness == Likeness::AsResults)
    return options.ignoresZeroSign ? same(a, b) | eq(a, b) : same(a, b);
  if (!options.tracksNaNs)
    return same(a, b);
  // Whichever NaN `after` makes, `before` may make too.
  if (a.is(Op::Quiet) && b.is(Op::Quiet))
    return same(a[0], b[0]);
  Sort bits = Sort::integer(a.sort().width);
  return eq(bitcast(a, bits), bitcast(b, bits));
}

bool Proof::conclude(Rewrite rule, Term a, Term b, std::vector<Term> premises) {
  if (a != b)
    context.journal.add({{rule}, a, b, {}, std::move(premises)});
  return true;
}

bool Proof::conclude(Rewrite rule, Term a, Term b, Likeness likeness,
                     std::vector<Term> premises) {
  if (a.sort().isFloat() && likeness == Likeness::AsResults &&
      options.ignoresZeroSign)
    return conclude(rule, claimEqual(a, b, likeness), context.boolean(true),
                    std::move(premises));
  return conclude(rule, a, b, std::move(premises));
}

std::vector<Term> Proof::relyOn(const Facts &source, ArrayRef<Term> instances) {
  for (Term instance : instances) {
    auto [origin, where] = source.originOf(instance);
    usedFacts.insert(origin);
    if (origin != instance && instance.isClosed() && where.isTrue() &&
        &source == &facts)
      usedInstances.insert({instance, origin});
    if (origin != instance)
      conclude(Rewrite::InstantiateFact, instance, context.boolean(true),
               {origin, where});
  }
  return instances.vec();
}

/// The scalar symbols and variables in `term`, and in the bounds of those.
static TermSet leavesOf(Term term) {
  TermSet leaves;
  for (Term part : postOrder(term, [](Term inner) {
         return !inner.sort().isTensor() || !inner.isClosed();
       }))
    if ((part.is(Op::Symbol) || part.is(Op::Var)) && !part.sort().isTensor())
      leaves.insert(part);
  return leaves;
}

Term Proof::narrow(Term term) {
  // A product of sizes that are chosen has too many cases for the narrower.
  auto isTangled = [&](Term whole) {
    Term choice = findChoiceInProduct(whole);
    return choice && choice.isClosed() && context.isIndexOnly(choice);
  };
  if (term.isConst() || isTangled(term))
    return term;
  Narrower narrower(context);
  TermSet leaves = leavesOf(term);
  Terms premises, unused = facts.aboutIndices();
  // A fact bears on the term, or on a fact that does.
  for (int round = 0; round < 2; ++round)
    llvm::erase_if(unused, [&](Term fact) {
      if (isQuantified(fact) || !Constraints::areAbout(fact) ||
          isTangled(fact) || premises.size() == limits::maxNarrowingFacts)
        return true;
      TermSet own = leavesOf(fact);
      if (llvm::none_of(own, [&](Term leaf) { return leaves.contains(leaf); }))
        return false;
      leaves.insert_range(own);
      narrower.assume(fact);
      premises.push_back(fact);
      return true;
    });
  Term result = narrower(term);
  if (result != term)
    conclude(Rewrite::NarrowByFacts, term, result, relyOn(facts, premises));
  return result;
}

Term Proof::unroll(Term result) {
  if (!result.is(Op::Result) || !result[0].is(Op::Fold))
    return {};
  // That would expose its tensors, and so spoil the replacement.
  if (isReplacing && llvm::any_of(Binder(result[0]).inits, [](Term init) {
        return init.sort().isTensor();
      }))
    return {};
  Binder loop(result[0]);
  int64_t maxTrips = limits::maxQuickUnrolling;
  if (options.isThorough) {
    size_t size = postOrder(loop.steps, [](Term term) {
                    return !term.isClosed();
                  }).size();
    maxTrips = std::max<int64_t>(limits::leastThoroughUnrolling,
                                 context.budget.left() /
                                     (limits::unrolledTermWork * (size + 1)));
  }
  std::optional<int64_t> trips = sizeWithin(context, loop.bounds, maxTrips);
  if (!trips)
    return {};
  Terms state = loop.inits;
  Term status = context.boolean(true);
  forEachPoint(context, loop.bounds, *trips,
               [&](ArrayRef<Term> point, Term runs) {
                 Terms values(point);
                 values.append(state);
                 Rewriter now(context, loop.variables(), values);
                 status = status & implies(runs, now(loop.body));
                 for (auto [value, step] : llvm::zip_equal(state, loop.steps))
                   value = select(runs, now(step), value);
                 return true;
               });
  state.push_back(status);
  conclude(Rewrite::UnrollLoop, result, state[result.payload()], {});
  return state[result.payload()];
}

std::optional<int64_t> sizeWithin(Simplifier &context, ArrayRef<Term> bounds,
                                  int64_t limit) {
  Interval size{1, 1};
  for (Term bound : bounds)
    size = size * Interval{0, std::max<Wide>(context.range(bound).high, 0)};
  return size.high <= limit ? std::optional(static_cast<int64_t>(size.high))
                            : std::nullopt;
}

bool forEachPoint(
    Simplifier &context, ArrayRef<Term> bounds, int64_t size,
    function_ref<bool(ArrayRef<Term> point, Term isInside)> visit) {
  Terms greatest;
  for (Term bound : bounds)
    greatest.push_back(
        context.index(static_cast<int64_t>(context.range(bound).high)));
  for (int64_t position = 0; position < size; ++position) {
    Terms point = unflatten(context.index(position), greatest);
    if (!visit(point, inBounds(context, point, bounds)))
      return false;
  }
  return true;
}

} // namespace tosatv
