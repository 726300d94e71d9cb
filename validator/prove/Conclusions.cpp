// What a proof has concluded and from what, and whether that is consistent.

#include "validator/prove/Prover.h"

#include "semantics/term/Builder.h"

#include "llvm/ADT/Sequence.h"

namespace tosatv {

bool Prover::conclude(Rewrite rule, Term a, Term b,
                      std::vector<Term> premises) {
  if (a != b)
    context.journal.add({{rule}, a, b, {}, std::move(premises)});
  return true;
}

bool Prover::conclude(Rewrite rule, Term a, Term b, Likeness likeness,
                      std::vector<Term> premises) {
  if (a.sort().isFloat() && likeness == Likeness::AsResults &&
      options.ignoresZeroSign)
    return conclude(rule, claimEqual(a, b, likeness), context.boolean(true),
                    std::move(premises));
  return conclude(rule, a, b, std::move(premises));
}

std::vector<Term> Prover::relyOn(const Facts &source,
                                 ArrayRef<Term> instances) {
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

/// The checks of a short loop, or of the first iteration of a long one.
Term Prover::firstStepsOf(Term status) {
  if (Term unrolled = unroll(status))
    return unrolled;
  Binder loop(status[0]);
  Terms start(loop.indices.size(), context.index(0));
  Term runs = inBounds(context, start, loop.bounds);
  start.append(loop.inits);
  return implies(runs, context.substitute(loop.body, loop.variables(), start));
}

std::optional<size_t> Prover::findContradiction(ArrayRef<Term> conditions) {
  auto areConsistent = [&](size_t count) {
    Facts some(context);
    ArrayRef<Term> first = conditions.take_front(count);
    for (Term condition : first)
      some.assume(condition.is(Op::Result) && Simplifier::isStatus(condition)
                      ? firstStepsOf(condition)
                      : condition);
    for (auto [instance, origin] : usedInstances)
      if (llvm::is_contained(first, origin))
        some.assume(instance);
    Terms known = some.atCorners();
    known.append(some.about(known));
    llvm::erase_if(known, [](Term instance) { return instance.isTrue(); });
    Term never = context.boolean(false);
    return known.empty() || !solve(known, never, 1, /*keepsModel=*/false) ||
           !conclude(Rewrite::SolveClaim, never, context.boolean(true),
                     relyOn(some, known));
  };
  if (areConsistent(conditions.size()))
    return std::nullopt;
  auto counts = llvm::seq<size_t>(1, conditions.size());
  return llvm::partition_point(counts, areConsistent) - counts.begin();
}

} // namespace tosatv
