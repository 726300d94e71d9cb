#include "validator/normal/affine/Narrower.h"

#include "semantics/term/Builder.h"
#include "validator/normal/Ordering.h"
#include "validator/normal/loops/Counting.h"

#include "llvm/Support/SaveAndRestore.h"

namespace tosatv {

/// Where `condition` holds too. What is found there holds only there.
class Narrower::Place {
public:
  Place(Narrower &narrower, Term condition)
      : scope(narrower.known), results(narrower.results, TermMap()) {
    narrower.known.assume(condition);
  }

private:
  Constraints::Scope scope;
  llvm::SaveAndRestore<TermMap> results;
};

/// A shared term is narrowed once for each way to it, so there must be an end.
bool Narrower::mayAsk() const {
  constexpr unsigned maxQueries = 3000;
  return !isStopped && known.numQueries < maxQueries;
}

Term Narrower::operator()(Term term) {
  if (term.operands().empty() || term.is(Op::Var) || term.is(Op::Symbol) ||
      (term.sort().isTensor() && isBinder(term.op()) && term.isClosed()) ||
      !mayAsk())
    return term;
  if (Term result = results.lookup(term))
    return result;
  Term result = rebuild(term);
  return results[term] = result;
}

void Narrower::assume(Term condition) {
  // A wrap hides the factors of a product, which no other assumption can show.
  bool hasProduct = llvm::any_of(postOrder(condition), [](Term term) {
    return term.is(Op::Mul) && !term[1].isConst() &&
           (term[0].is(Op::ToIndex) || term[1].is(Op::ToIndex));
  });
  known.assume(hasProduct ? (*this)(condition) : condition);
  results.clear();
}

Term Narrower::under(Term condition, Term term) {
  if (term.operands().empty() || !Constraints::areAbout(condition))
    return (*this)(term);
  Place place(*this, condition);
  return (*this)(term);
}

Term Narrower::decide(Term condition) {
  if (condition.isConst() || !Constraints::areAbout(condition))
    return condition;
  return known.imply(condition)     ? context.boolean(true)
         : known.exclude(condition) ? context.boolean(false)
                                    : condition;
}

/// Each part counts only where the earlier ones about indices hold.
Term Narrower::narrowConjunction(Term condition) {
  Terms parts = Simplifier::conjuncts(condition);
  llvm::sort(parts, [&](Term a, Term b) {
    return std::pair(!context.isIndexOnly(a), a.id()) <
           std::pair(!context.isIndexOnly(b), b.id());
  });
  Term all = context.boolean(true), given = all;
  for (Term part : parts) {
    Term narrowed = all.isFalse() ? all : under(given, part);
    all = all & narrowed;
    if (context.isIndexOnly(part))
      given = all;
  }
  return decide(all);
}

Term Narrower::narrowIndex(Term index) {
  if (index.is(Op::Min) || index.is(Op::Max)) {
    for (size_t place : {0, 1})
      if (Term arm = index[place], other = index[1 - place];
          known.imply(index.is(Op::Min) ? arm <= other : arm >= other))
        return arm;
  } else if (index.is(Op::ToIndex) && index[0].is(Op::FromIndex)) {
    Term exact = index[0][0];
    if (known.imply(eq(index, exact)))
      return exact;
  } else if (index.is(Op::Div) && !index[1].isConst()) {
    auto [multiples, rest] = splitMultiples(index[0], index[1]);
    Term whole = sumOf(context, multiples), left = sumOf(context, rest);
    if (whole && left && known.imply(inBounds(left, index[1])))
      return whole;
    if (whole && left && !whole.isValue(0) && known.imply(index[1] > 0))
      return whole + left / index[1];
  }
  return index;
}

Term Narrower::narrowRead(Term original, Terms operands) {
  for (Term &index : llvm::drop_begin(operands))
    if (!llvm::is_contained(preferred, index))
      if (Term *equal = llvm::find_if(preferred,
                                      [&](Term other) {
                                        return !other.isConst() &&
                                               known.imply(eq(index, other));
                                      });
          equal != preferred.end())
        index = *equal;
  ArrayRef<Term> index = ArrayRef(operands).drop_front();
  Term result = Simplifier::isLoopTensor(original[0])
                    ? context.readExposed(operands[0], index)
                    : read(operands[0], index);
  Term replaced =
      replaceRead && result.is(Op::Read) ? replaceRead(result) : Term();
  return replaced ? replaced : result;
}

Term Narrower::narrowBinder(Term term) {
  bool isResult = term.is(Op::Result);
  Binder opened = context.open(isResult ? term[0] : term), binder = opened;
  for (Term &part : llvm::concat<Term>(binder.bounds, binder.inits))
    part = (*this)(part);
  for (Term &bound : binder.bounds)
    if (!bound.isConst() && isResult && known.exclude(bound > 0))
      bound = context.index(0);
  if (binder.op == Op::While)
    if (std::optional<CountedLoop> counted = countTrips(context, binder);
        counted && known.imply(counted->neverWraps))
      return (*this)(counted->result(context, term.payload()));

  // An index carries its bound, which may have changed.
  for (auto [index, bound, old] :
       llvm::zip_equal(binder.indices, binder.bounds, opened.bounds))
    if (bound != old)
      index = context.indexBelow(bound);
  Rewriter(context, opened.indices, binder.indices)(binder);
  {
    Place inside(*this, isPointOf(context, binder.indices, binder.bounds));
    binder.forEachScoped([&](Term &part) { part = (*this)(part); });
  }
  if (binder == opened)
    return term;
  context.noteRebuilt(opened, binder);
  return isResult ? context.closeLoop(binder, term.payload())
                  : context.closeMap(binder);
}

Term Narrower::rebuild(Term term) {
  if (term.is(Op::Result) || isBinder(term.op()))
    return narrowBinder(term);
  if (term.is(Op::And) && term.sort().isBool())
    return narrowConjunction(term);
  if (term.is(Op::Select)) {
    Term condition = (*this)(term[0]);
    if (condition.isConst())
      return (*this)(term[condition.isTrue() ? 1 : 2]);
    Term then = under(condition, term[1]);
    return select(condition, then, under(~condition, term[2]));
  }

  Terms operands;
  for (Term operand : term.operands())
    operands.push_back((*this)(operand));
  if (term.is(Op::Read))
    return narrowRead(term, operands);
  if (ArrayRef(operands) != term.operands()) {
    bool isQuotient = term.is(Op::Div) && term.sort().isIndex();
    term = context.build(term.op(), term.sort(), operands, term.payload());
    // The normal form may have split off a smaller quotient.
    if (isQuotient && !term.is(Op::Div))
      return (*this)(term);
  }
  if (term.sort().isIndex())
    return narrowIndex(term);
  return term.sort().isBool() && !Simplifier::isNot(term) ? decide(term) : term;
}

} // namespace tosatv
