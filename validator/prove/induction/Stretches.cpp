#include "validator/prove/induction/Stretches.h"

#include "llvm/ADT/SetVector.h"

namespace tosatv {

static Outcome closeFrom(Simplifier &context, Binder loop,
                         ArrayRef<Term> state) {
  // The state may use the accumulators themselves.
  Terms old = loop.accumulators, results;
  for (Term &accumulator : loop.accumulators)
    accumulator = context.accumulatorLike(accumulator);
  Rewriter(context, old, loop.accumulators)(loop);
  loop.inits.assign(state);
  for (size_t number = 0; number < state.size(); ++number)
    results.push_back(context.closeLoop(loop, number));
  return {results, context.closeLoop(loop, state.size())};
}

Outcome runIteration(Simplifier &context, const Binder &fold, Term at,
                     ArrayRef<Term> state) {
  Binder inner = fold;
  Rewriter(context, fold.indices[0], at)(inner);
  inner.indices.erase(inner.indices.begin());
  inner.bounds.erase(inner.bounds.begin());
  if (!inner.indices.empty())
    return closeFrom(context, inner, state);
  Rewriter(context, inner.accumulators, state)(inner);
  return {inner.steps, inner.body};
}

Outcome runStretch(Simplifier &context, const Binder &fold, Stretch stretch,
                   ArrayRef<Term> state, std::optional<int64_t> maxLength) {
  if (!maxLength) {
    Binder part = fold;
    part.bounds[0] = stretch.length;
    part.indices[0] = context.indexBelow(stretch.length);
    Rewriter(context, fold.indices[0], stretch.first + part.indices[0])(part);
    return closeFrom(context, part, state);
  }
  Outcome now{Terms(state), context.boolean(true)};
  for (int64_t done = 0; done < *maxLength; ++done) {
    Outcome next = runIteration(context, fold, stretch.first + done, now.state);
    Term runs = stretch.length > done;
    now.status = now.status & implies(runs, next.status);
    for (auto [value, later] : llvm::zip_equal(now.state, next.state))
      value = select(runs, later, value);
  }
  return now;
}

static bool isFold(Term term) {
  return term.is(Op::Result) && term[0].is(Op::Fold) &&
         !Simplifier::isStatus(term);
}

static bool isOutsideBinders(Term term) {
  return isStrict(term.op()) || term.is(Op::Select) || term.is(Op::Read);
}

static void collectFolds(Term root, llvm::SetVector<Term> &found) {
  for (Term term : postOrder(root, isOutsideBinders))
    if (isFold(term) && !found.contains(term)) {
      for (Term init : Binder(term[0]).inits)
        collectFolds(init, found);
      found.insert(term);
    }
}

Terms foldsUnder(Term term) {
  llvm::SetVector<Term> found;
  collectFolds(term, found);
  return Terms(found.getArrayRef());
}

Term changeFolds(Simplifier &context, Term term,
                 function_ref<Term(Term, Term)> change) {
  std::function<Term(Term)> restart;
  Rewriter rewriter(context, isOutsideBinders, [&](Term part) {
    bool wasFold = part == rewriter.original && isFold(part);
    return wasFold ? change(part, restart(part)) : part;
  });
  restart = [&](Term fold) {
    Terms given = Binder(fold[0]).inits, inits;
    for (Term init : given)
      inits.push_back(rewriter(init));
    if (inits == given)
      return fold;
    Binder opened = context.open(fold[0]), loop = opened;
    loop.inits = inits;
    context.noteRebuilt(opened, loop);
    return context.closeLoop(loop, fold.payload());
  };
  return rewriter(term);
}

} // namespace tosatv
