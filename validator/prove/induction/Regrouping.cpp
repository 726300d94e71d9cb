#include "validator/prove/induction/Regrouping.h"

#include "validator/normal/Views.h"
#include "validator/normal/loops/Reduction.h"
#include "validator/prove/induction/Stretches.h"

namespace tosatv {

static std::optional<Combiner> combinerOfFold(Simplifier &context, Term term) {
  if (Simplifier::isNamedFold(term))
    term = term[0].operands().back();
  std::optional<Reduction> reduction;
  if (isSimpleFold(term))
    reduction = Reduction::of(context, Binder(term[0]));
  return reduction && reduction->combiner.neutral(term)
             ? std::optional(reduction->combiner)
             : std::nullopt;
}

/// Lets `change` work on the parts of each chain that combines a reduction.
static Term changeChains(Simplifier &context, Term root,
                         function_ref<void(Combiner, Terms &)> change) {
  auto isScalar = [](Term term) {
    return isStrict(term.op()) ||
           (term.is(Op::Select) && !term.sort().isTensor());
  };
  return Rewriter(context, isScalar, [&](Term term) {
    std::optional<Combiner> combiner = Combiner::of(context, term);
    Terms parts = combiner ? combiner->partsOf(context, term) : Terms();
    if (llvm::none_of(parts, [&](Term part) {
          return combinerOfFold(context, part) == combiner;
        }))
      return term;
    change(*combiner, parts);
    return combiner->combineInOrder(parts);
  })(root);
}

Term fuseReductions(Simplifier &context, Term term) {
  return changeChains(context, term, [&](Combiner combiner, Terms &parts) {
    auto isOwn = [&](Term part) {
      return isSimpleFold(part) && combinerOfFold(context, part) == combiner;
    };
    Terms kept;
    for (Term part : parts) {
      Term *twin = llvm::find_if(kept, [&](Term other) {
        return isOwn(part) && isOwn(other) &&
               Binder(other[0]).bounds == Binder(part[0]).bounds;
      });
      if (twin == kept.end()) {
        kept.push_back(part);
        continue;
      }
      Binder both = context.open((*twin)[0]), second(part[0]);
      Terms values = both.indices;
      values.push_back(both.steps[0]);
      both.steps[0] =
          context.substitute(second.steps[0], second.variables(), values);
      both.inits[0] = combiner(both.inits[0], second.inits[0]);
      *twin = context.closeLoop(both, 0);
    }
    parts = kept;
  });
}

Term regroupReductions(Simplifier &context, Term term) {
  Term apart = changeFolds(context, term, [&](Term, Term fold) {
    std::optional<Combiner> combiner;
    if (isSimpleFold(fold))
      combiner = combinerOfFold(context, fold);
    if (!combiner)
      return fold;
    Binder loop = context.open(fold[0]);
    Term init = std::exchange(loop.inits[0], combiner->neutral(fold));
    return init == loop.inits[0]
               ? fold
               : (*combiner)(init, context.closeLoop(loop, 0));
  });
  return changeChains(context, apart, [](Combiner, Terms &) {});
}

} // namespace tosatv
