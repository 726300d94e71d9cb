#include "validator/prove/Contradictions.h"

#include "semantics/term/Builder.h"

#include "llvm/ADT/Sequence.h"

namespace tosatv {

/// The checks of a short loop, or of the first iteration of a long one.
static Term firstStepsOf(Proof &proof, Term status) {
  Simplifier &context = proof.context;
  if (Term unrolled = proof.unroll(status))
    return unrolled;
  Binder loop(status[0]);
  Terms start(loop.indices.size(), context.index(0));
  Term runs = inBounds(context, start, loop.bounds);
  start.append(loop.inits);
  return implies(runs, context.substitute(loop.body, loop.variables(), start));
}

std::optional<size_t> findContradiction(Proof &proof, ScalarProver &scalars,
                                        ArrayRef<Term> conditions) {
  Simplifier &context = proof.context;
  auto areConsistent = [&](size_t count) {
    Facts some(context);
    ArrayRef<Term> first = conditions.take_front(count);
    for (Term condition : first)
      some.assume(condition.is(Op::Result) && Simplifier::isStatus(condition)
                      ? firstStepsOf(proof, condition)
                      : condition);
    for (auto [instance, origin] : proof.usedInstances)
      if (llvm::is_contained(first, origin))
        some.assume(instance);
    Terms known = some.atCorners();
    known.append(some.about(known));
    llvm::erase_if(known, [](Term instance) { return instance.isTrue(); });
    Term never = context.boolean(false);
    return known.empty() || !scalars.follows(known, never) ||
           !proof.conclude(Rewrite::SolveClaim, never, context.boolean(true),
                           proof.relyOn(some, known));
  };
  if (areConsistent(conditions.size()))
    return std::nullopt;
  auto counts = llvm::seq<size_t>(1, conditions.size());
  return llvm::partition_point(counts, areConsistent) - counts.begin();
}

} // namespace tosatv
