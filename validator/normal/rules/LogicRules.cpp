// Rules for conditions and selects. A condition is made of sorted conjunctions
// and negations.

#include "validator/normal/Simplifier.h"

namespace tosatv {

using enum Rewrite;

static bool isIndexBound(Term condition) {
  return condition.is(Op::Lt) && condition[0].sort().isIndex() &&
         condition[1].isValue(0);
}

Term Simplifier::negate(Term condition) {
  if (condition.isConst())
    return by(FoldConstants, boolean(condition.isFalse()));
  if (isNot(condition))
    return by(Negate, condition[0]);
  if (isIndexBound(condition))
    if (Term opposite =
            isBelowZero(Linear(Sort::index(), -1).add(condition[0], -1)))
      return by(NegateBound, opposite);
  return by(Negate,
            intern(Op::Xor, condition.sort(), {condition, boolean(true)}));
}

Term Simplifier::conjoin(Terms parts) {
  if (llvm::any_of(parts, [](Term part) { return part.isFalse(); }))
    return by(CollectConjuncts, boolean(false));
  llvm::erase_if(parts, [](Term part) { return part.isTrue(); });
  llvm::sort(parts, byId);
  parts.erase(llvm::unique(parts), parts.end());
  auto has = [&](Term part) { return llvm::binary_search(parts, part, byId); };
  auto replacing = [&](ArrayRef<Term> old, Term replacement) {
    llvm::erase_if(parts,
                   [&](Term part) { return llvm::is_contained(old, part); });
    parts.append(conjuncts(replacement));
    return conjoin(parts);
  };

  // Comparing each pair pays only in short conjunctions.
  constexpr size_t maxCompared = 32;
  for (auto [i, a] : llvm::enumerate(parts)) {
    if (isNot(a)) {
      Terms denied = conjuncts(a[0]);
      size_t count = denied.size();
      llvm::erase_if(denied, has);
      if (denied.size() != count)
        return by(DropKnownConjunct,
                  replacing({Term(a)}, negate(conjoin(denied))));
      // Not (p and q), and not (p and not q), is not p.
      for (Term b : ArrayRef(parts).take_front(
               count > 1 && parts.size() <= maxCompared ? i : 0)) {
        Terms others = isNot(b) ? conjuncts(b[0]) : Terms(), common, own;
        for (Term part : denied)
          (llvm::is_contained(others, part) ? common : own).push_back(part);
        if (own.size() == 1 && others.size() == count &&
            llvm::is_contained(others, negate(own[0])))
          return by(Resolve, replacing({a, b}, negate(conjoin(common))));
      }
    }
    if (!isIndexBound(a) || parts.size() > maxCompared)
      continue;
    for (Term b : ArrayRef(parts).take_front(i)) {
      if (!isIndexBound(b) || a.freeVars() != b.freeVars())
        continue;
      if (Linear gap = Linear(a[0]).add(b[0], -1);
          gap.atoms.empty() && !gap.overflowed)
        return by(KeepTighterBound,
                  replacing({gap.constant > 0 ? b : Term(a)}, boolean(true)));
      if (Linear total = Linear(a[0]).add(b[0], 1);
          total.atoms.empty() && !total.overflowed && total.constant >= -2)
        return by(MeetBounds, total.constant > -2
                                  ? boolean(false)
                                  : replacing({a, b}, eq(a[0], -1)));
    }
  }
  return by(CollectConjuncts,
            parts.empty() ? boolean(true) : chain(Op::And, parts));
}

Term Simplifier::simplifyXor(Term a, Term b) {
  if (a.isConst())
    std::swap(a, b);
  if (b.isConst())
    return b.isTrue() ? negate(a) : by(Negate, a);
  if (isNot(a) || isNot(b))
    return by(XorOfNegation, isNot(a) ? negate(a[0] ^ b) : negate(a ^ b[0]));
  return a == b ? by(XorOfNegation, boolean(false))
                : by(OrderOperands, ordered(Op::Xor, a.sort(), a, b));
}

/// As a signed integer, true is -1.
Term Simplifier::simplifyLogic(Op op, Term a, Term b) {
  switch (op) {
  case Op::And: {
    Terms parts = conjuncts(a);
    parts.append(conjuncts(b));
    return conjoin(parts);
  }
  case Op::Xor:
    return simplifyXor(a, b);
  case Op::Mul:
  case Op::Max:
    return by(ExpandLogic, a & b);
  case Op::Or:
  case Op::Min:
    return by(ExpandLogic, ~(~a & ~b));
  case Op::Add:
  case Op::Sub:
    return by(ExpandLogic, a ^ b);
  case Op::Eq:
    return by(ExpandLogic, ~(a ^ b));
  case Op::Lt:
    return by(ExpandLogic, a & ~b);
  case Op::ULt:
    return by(ExpandLogic, ~a & b);
  default:
    // The rules for wider integers take 1 to be positive.
    return intern(op, a.sort(), {a, b});
  }
}

/// `term` where `known` holds: without the choices that this settles, at its
/// top and in what its folds start from.
static Term given(Simplifier &context, Term known, Term term) {
  if (term.is(Op::Select) && context.isIndexOnly(term[0])) {
    if ((known & term[0]).isFalse())
      return given(context, known, term[2]);
    return (known & ~term[0]).isFalse() ? given(context, known, term[1]) : term;
  }
  if (!term.is(Op::Result) || !term[0].is(Op::Fold) ||
      Simplifier::isStatus(term) || Binder(term[0]).inits.size() != 1)
    return term;
  Term init = Binder(term[0]).inits[0], simpler = given(context, known, init);
  if (simpler == init)
    return term;
  Binder loop = context.open(term[0]);
  loop.inits[0] = simpler;
  return context.closeLoop(loop, 0);
}

/// A select with a select for an arm.
Term Simplifier::mergeSelects(Term condition, Term a, Term b) {
  if (a.is(Op::Select) && a[0] == condition)
    return by(SelectRepeated, select(condition, a[1], b));
  if (b.is(Op::Select) && b[0] == condition)
    return by(SelectRepeated, select(condition, a, b[2]));
  if (a.is(Op::Select) && (a[1] == b || a[2] == b))
    return by(SelectNested, a[2] == b ? select(condition & a[0], a[1], b)
                                      : select(condition & ~a[0], a[2], b));
  if (b.is(Op::Select) && (b[1] == a || b[2] == a))
    return by(SelectNested, b[2] == a ? select(~condition & b[0], b[1], a)
                                      : select(~condition & ~b[0], b[2], a));
  return {};
}

/// A select between integers, or between indices.
Term Simplifier::simplifyIntegerSelect(Term condition, Term a, Term b) {
  Sort sort = a.sort();
  auto isIndex = [](Term arm) {
    return arm.is(Op::FromIndex) || arm.isConst();
  };
  auto indexOf = [](Term arm) { return arm.isConst() ? toIndex(arm) : arm[0]; };
  if (sort.isInt() && isIndex(a) && isIndex(b) && !(a.isConst() && b.isConst()))
    return by(SelectWrapped,
              fromIndex(select(condition, indexOf(a), indexOf(b)), sort));
  if (condition.is(Op::Lt) && condition[0].sort() == sort) {
    if (condition == (a < b) || condition == (a <= b))
      return by(SelectExtreme, min(a, b));
    if (condition == (a > b) || condition == (a >= b))
      return by(SelectExtreme, max(a, b));
  }
  if (condition.is(Op::Lt) && a.is(Op::Max) && a[0] == condition[0] &&
      a[1].isConst() && b.isConst() && a[1].value() <= b.value() &&
      (condition == (a[0] <= b) || condition == (a[0] < b)))
    return by(SelectClamp, min(a, b));
  if (condition.is(Op::Eq) && condition[0].sort() == sort &&
      condition == eq(a, b))
    return by(SelectEqualArms, b);
  return {};
}

Term Simplifier::simplifySelect(Term condition, Term a, Term b) {
  if (condition.isConst() || a == b)
    return by(SelectDecided, condition.isTrue() ? a : b);
  Sort sort = a.sort();
  if (sort.isBool()) {
    if (a.isConst() || a == condition)
      return by(SelectAsLogic, a.isFalse() ? ~condition & b : condition | b);
    if (b.isConst() || b == condition)
      return by(SelectAsLogic,
                b.isTrue() ? implies(condition, a) : condition & a);
  }
  if (isNot(condition))
    return by(SelectOnNegation, select(condition[0], b, a));
  if (isIndexBound(condition) && Linear(condition[0]).atoms[0].second < 0)
    if (Term opposite = ~condition; !isNot(opposite))
      return by(SelectOnOpposite, select(opposite, b, a));

  if ((a.is(Op::Result) || b.is(Op::Result)) && isIndexOnly(condition))
    if (Term x = given(*this, condition, a), y = given(*this, ~condition, b);
        x != a || y != b)
      return by(SelectSettlesStart, select(condition, x, y));
  if (Term merged = mergeSelects(condition, a, b))
    return merged;
  // Below a bound of 1 an index is 0, so there is nothing to broadcast.
  if (condition.is(Op::Eq) && condition[0].sort().isIndex())
    for (Term i : b.freeVars())
      if (i.operands().size() == 1 && !a.uses(i) && condition == eq(i[0], 1) &&
          substitute(b, i, index(0)) == a)
        return by(SelectNoBroadcast, b);
  if (sort.isTensor() || sort.isBool())
    return {};
  if (!sort.isFloat())
    return simplifyIntegerSelect(condition, a, b);

  // This is how padding is lowered.
  if (a.op() == b.op() && (a.is(Op::Add) || a.is(Op::Mul)))
    for (size_t i = 0; i < 2; ++i)
      for (size_t j = 0; j < 2; ++j)
        if (a[i] == b[j] && !a[i].isConst())
          return by(SelectOperand,
                    apply(a.op(), a[i], select(condition, a[1 - i], b[1 - j])));
  return {};
}

} // namespace tosatv
