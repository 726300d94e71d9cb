#include "validator/normal/rules/LogicRules.h"

#include "validator/normal/Ordering.h"
#include "validator/normal/Simplifier.h"
#include "validator/normal/Views.h"

namespace tosatv {

using enum Rewrite;

static Terms conjuncts(Term condition) {
  return Simplifier::conjuncts(condition);
}

Term LogicRules::negate(Term condition) {
  if (condition.isConst())
    return by(FoldConstants, context.boolean(condition.isFalse()));
  if (Term denied = negatedIn(condition))
    return by(Negate, denied);
  if (Term i = indexComparedIn(Op::Lt, condition))
    if (Term opposite =
            indices.isBelowZero(Linear(Sort::index(), -1).add(i, -1)))
      return by(NegateBound, opposite);
  return by(Negate, context.intern(Op::Xor, condition.sort(),
                                   {condition, context.boolean(true)}));
}

/// The conjunction of `parts`, with `replacement` in place of the `old` ones.
Term LogicRules::replace(Terms parts, ArrayRef<Term> old, Term replacement) {
  llvm::erase_if(parts,
                 [&](Term part) { return llvm::is_contained(old, part); });
  parts.append(conjuncts(replacement));
  return conjoin(parts);
}

/// p and not (p and q) is p and not q. `a` is the negation.
Term LogicRules::dropKnownConjuncts(const Terms &parts, Term a) {
  if (!negatedIn(a))
    return {};
  Terms denied = conjuncts(negatedIn(a));
  size_t count = denied.size();
  llvm::erase_if(denied, [&](Term part) {
    return llvm::binary_search(parts, part, byId);
  });
  if (denied.size() == count)
    return {};
  return by(DropKnownConjunct, replace(parts, a, negate(conjoin(denied))));
}

/// Not (p and q), and not (p and not q), is not p. `a` is the first of these,
/// and the second is among `others`.
Term LogicRules::resolve(const Terms &parts, Term a, ArrayRef<Term> others) {
  Terms deniedByA = negatedIn(a) ? conjuncts(negatedIn(a)) : Terms();
  if (deniedByA.size() < 2)
    return {};
  for (Term b : others) {
    if (!negatedIn(b))
      continue;
    Terms deniedByB = conjuncts(negatedIn(b)), common, own;
    for (Term part : deniedByA)
      (llvm::is_contained(deniedByB, part) ? common : own).push_back(part);
    if (own.size() == 1 && deniedByB.size() == deniedByA.size() &&
        llvm::is_contained(deniedByB, negate(own.front())))
      return by(Resolve, replace(parts, {a, b}, negate(conjoin(common))));
  }
  return {};
}

/// Of i < 0 and j < 0, where i - j is constant, the one with the greater index
/// implies the other.
Term LogicRules::keepTighterBound(const Terms &parts, Term a, Term b) {
  Term i = indexComparedIn(Op::Lt, a), j = indexComparedIn(Op::Lt, b);
  Linear gap = Linear(i).add(j, -1);
  if (!gap.atoms.empty() || gap.overflowed)
    return {};
  Term looser = gap.constant > 0 ? b : a;
  return by(KeepTighterBound, replace(parts, looser, context.boolean(true)));
}

/// If i < 0 and j < 0, then i + j is at most -2, and is -2 only if both are -1.
Term LogicRules::meetBounds(const Terms &parts, Term a, Term b) {
  Term i = indexComparedIn(Op::Lt, a), j = indexComparedIn(Op::Lt, b);
  Linear total = Linear(i).add(j, 1);
  if (!total.atoms.empty() || total.overflowed || total.constant < -2)
    return {};
  return by(MeetBounds, total.constant > -2
                            ? context.boolean(false)
                            : replace(parts, {a, b}, eq(i, -1)));
}

/// Combines `a`, if it bounds an index, with such a bound among `others`.
Term LogicRules::combineBounds(const Terms &parts, Term a,
                               ArrayRef<Term> others) {
  if (!indexComparedIn(Op::Lt, a))
    return {};
  for (Term b : others) {
    if (!indexComparedIn(Op::Lt, b) || a.freeVars() != b.freeVars())
      continue;
    if (Term result = keepTighterBound(parts, a, b))
      return result;
    if (Term result = meetBounds(parts, a, b))
      return result;
  }
  return {};
}

Term LogicRules::conjoin(Terms parts) {
  if (llvm::any_of(parts, [](Term part) { return part.isFalse(); }))
    return by(CollectConjuncts, context.boolean(false));
  llvm::erase_if(parts, [](Term part) { return part.isTrue(); });
  llvm::sort(parts, byId);
  parts.erase(llvm::unique(parts), parts.end());

  // Comparing each pair pays only in short conjunctions.
  constexpr size_t maxCompared = 32;
  for (auto [place, part] : llvm::enumerate(parts)) {
    if (Term result = dropKnownConjuncts(parts, part))
      return result;
    if (parts.size() > maxCompared)
      continue;
    ArrayRef<Term> earlier = ArrayRef(parts).take_front(place);
    if (Term result = resolve(parts, part, earlier))
      return result;
    if (Term result = combineBounds(parts, part, earlier))
      return result;
  }
  return by(CollectConjuncts,
            parts.empty() ? context.boolean(true) : chain(Op::And, parts));
}

Term LogicRules::simplifyXor(Term a, Term b) {
  if (a.isConst())
    std::swap(a, b);
  if (b.isConst())
    return b.isTrue() ? negate(a) : by(Negate, a);
  if (Term denied = negatedIn(a))
    return by(XorOfNegation, negate(denied ^ b));
  if (Term denied = negatedIn(b))
    return by(XorOfNegation, negate(a ^ denied));
  return a == b ? by(XorOfNegation, context.boolean(false))
                : by(OrderOperands, ordered(Op::Xor, a.sort(), a, b));
}

/// As a signed integer, true is -1.
Term LogicRules::simplify(Op op, Term a, Term b) {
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
    return context.intern(op, a.sort(), {a, b});
  }
}

} // namespace tosatv
