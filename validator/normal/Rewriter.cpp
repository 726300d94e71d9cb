#include "validator/normal/Rewriter.h"

namespace tosatv {

Rewriter::Rewriter(Simplifier &context, ArrayRef<Term> variables,
                   ArrayRef<Term> values)
    : context(context) {
  for (auto [variable, value] : llvm::zip_equal(variables, values))
    if (variable != value && variable.is(Op::Var)) {
      replaced.push_back(variable);
      memo.tableFor(variable)[variable] = value;
    }
}

Term Rewriter::operator()(Term term) {
  bool entered =
      term.usesAny(replaced) || memo.isScoped(term) || (enter && enter(term));
  if (!entered && !change)
    return term;
  if (Term known = memo.tableFor(term).lookup(term))
    return known;
  Term result = entered ? rebuild(term) : term;
  original = term;
  if (change)
    result = change(result);
  return memo.tableFor(term)[term] = result;
}

Binder Rewriter::rebuildBinder(Term term) {
  Binder binder(term);
  for (Term &part : llvm::concat<Term>(binder.bounds, binder.inits))
    part = (*this)(part);
  Terms old = binder.variables();
  if (!keepsBinders) {
    binder.indices = context.indicesBelow(binder.bounds);
    for (Term &accumulator : binder.accumulators)
      accumulator = context.accumulatorLike(accumulator);
  }
  memo.push(old);
  for (auto [variable, value] : llvm::zip_equal(old, binder.variables()))
    memo.tableFor(variable)[variable] = value;
  (*this)(binder);
  memo.pop();
  context.noteRebuilt(Binder(term), binder);
  return binder;
}

Term Rewriter::rebuild(Term term) {
  if (term.is(Op::Var) || term.is(Op::Symbol) || term.is(Op::Named))
    return term;
  if (term.is(Op::Result)) {
    Binder loop = rebuildBinder(term[0]);
    return keepsBinders ? context.intern(Op::Result, term.sort(),
                                         context.bind(loop), term.payload())
                        : context.closeLoop(loop, term.payload());
  }
  if (isBinder(term.op()))
    return keepsBinders ? context.bind(rebuildBinder(term))
                        : context.closeMap(rebuildBinder(term));

  Terms operands;
  for (Term operand : term.operands()) {
    operands.push_back((*this)(operand));
    if (term.is(Op::Select) && operands[0].isConst())
      return (*this)(term[operands[0].isTrue() ? 1 : 2]);
  }
  if (ArrayRef(operands) == term.operands())
    return term;
  if (term.is(Op::Read) && Simplifier::isLoopTensor(term[0]))
    return context.readExposed(operands[0], ArrayRef(operands).drop_front());
  return context.build(term.op(), term.sort(), operands, term.payload());
}

Rewriter assuming(Simplifier &context, Term condition, Terms variables) {
  TermMap known;
  for (Term part : Simplifier::conjuncts(condition)) {
    known[part] = context.boolean(true);
    known[~part] = context.boolean(false);
  }
  return {context,
          [=](Term term) {
            return !known.contains(term) && !term.is(Op::Result) &&
                   (term.sort().isBool() || term.usesAny(variables));
          },
          [=](Term term) { return known.lookup_or(term, term); }};
}

} // namespace tosatv
