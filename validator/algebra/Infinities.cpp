#include "validator/algebra/Infinities.h"

#include "semantics/eval/Shapes.h"
#include "semantics/term/Numbers.h"
#include "validator/normal/affine/Constraints.h"
#include "validator/normal/loops/Reduction.h"

namespace tosatv {

Term Infinities::where(Term term, bool isNegative) {
  if (!(classes.of(term) & (isNegative ? MinusInfinity : PlusInfinity)))
    return context.boolean(false);
  if (Term condition = known[isNegative].lookup(term))
    return condition;
  Term condition = compute(term, isNegative);
  return known[isNegative][term] = condition;
}

Term Infinities::test(Term term, bool isNegative) {
  Term condition = context.intern(Op::Eq, Sort::boolean(),
                                  {term, infinityLike(term, isNegative)});
  basic.insert(condition);
  return condition;
}

/// Where `a` is infinite, and `b` scales it to that infinity.
Term Infinities::ofProduct(Term a, Term b, bool isNegative) {
  return mayScaleInfinity(b) ? (where(a, isNegative) & (b > 0)) |
                                   (where(a, !isNegative) & (b < 0))
                             : context.boolean(false);
}

/// Whether `element` is surely not that infinity in some iteration. A short
/// loop is tried throughout, and any other at its ends.
bool Infinities::meetsOtherValue(const Binder &loop, Term element,
                                 bool isNegative) {
  constexpr int64_t maxTried = 8;
  SmallVector<int64_t> counts;
  for (Term bound : loop.bounds)
    counts.push_back(
        bound.isConst() && bound.value() <= maxTried ? bound.value() : 2);
  if (countOf(counts) > maxTried * maxTried)
    return false;
  Term isOther = ~where(element, isNegative), any = context.boolean(false);
  for (uint64_t position = 0; position < countOf(counts); ++position) {
    Terms point;
    for (auto [i, count, bound] :
         llvm::zip_equal(indexAt(position, counts), counts, loop.bounds))
      point.push_back(i == count - 1 ? bound - 1 : context.index(i));
    any = any | context.substitute(isOther, loop.indices, point);
  }
  return any.isTrue() ||
         (context.isIndexOnly(any) && Constraints(context).imply(any));
}

Term Infinities::ofResult(Term term, bool isNegative) {
  if (!term[0].is(Op::Fold))
    return test(term, isNegative);
  Binder loop = context.open(term[0]);
  std::optional<Reduction> reduction = Reduction::of(context, loop);
  if (!reduction ||
      reduction->combiner.op != (isNegative ? Op::Max : Op::Min) ||
      !(where(reduction->element, isNegative).isFalse() ||
        meetsOtherValue(loop, reduction->element, isNegative)))
    return test(term, isNegative);
  Term runs = context.boolean(true);
  for (Term bound : loop.bounds)
    runs = runs & (bound > 0);
  return ~runs & where(loop.inits[0], isNegative);
}

Term Infinities::compute(Term term, bool isNegative) {
  auto of = [&](size_t number) { return where(term[number], isNegative); };
  switch (term.op()) {
  case Op::Const:
    return context.boolean(true);
  case Op::FloatCast:
  case Op::Quiet:
    return of(0);
  case Op::Neg:
    return where(term[0], !isNegative);
  case Op::Abs:
    return where(term[0], true) | where(term[0], false);
  case Op::Add:
    return of(0) | of(1);
  case Op::Sub:
    return of(0) | where(term[1], !isNegative);
  case Op::Div:
    return ofProduct(term[0], term[1], isNegative);
  case Op::Mul:
  case Op::Fma:
    return ofProduct(term[0], term[1], isNegative) |
           ofProduct(term[1], term[0], isNegative) |
           (term.is(Op::Fma) ? of(2) : context.boolean(false));
  case Op::Min:
  case Op::Max:
    return term.is(Op::Max) == isNegative ? of(0) & of(1) : of(0) | of(1);
  case Op::Select:
    return select(term[0], of(1), of(2));
  case Op::Result:
    return ofResult(term, isNegative);
  case Op::Read:
    if (term[0].is(Op::Named))
      if (Term inside = where(term[0].operands().back(), isNegative);
          context.isIndexOnly(inside))
        return context.substitute(inside, boundVars(term[0]),
                                  term.operands().drop_front());
    if (term[0].is(Op::Named) && !Simplifier::isNamedFold(term))
      return where(context.instantiate(term[0], term.operands().drop_front()),
                   isNegative);
    return test(term, isNegative);
  default:
    return test(term, isNegative);
  }
}

} // namespace tosatv
