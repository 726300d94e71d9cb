// Conditions, which stand for 1 or 0, and maxima.

#include "semantics/term/Arithmetic.h"
#include "validator/algebra/Algebra.h"
#include "validator/normal/Views.h"

#include <cmath>

namespace tosatv {

using enum Rewrite;

Polynomial Algebra::compareWithZero(Definition::Kind kind,
                                    const Polynomial &operand) {
  unsigned wanted = kind == Definition::IsZero ? Zero : Positive;
  auto [coefficient, monomial] = factorize(operand);
  unsigned possible =
      classesOf(operand) & classesOf(Polynomial(monomial, coefficient));
  if (possible == wanted || !(possible & wanted))
    return by(DecideBySign, Polynomial(possible == wanted));
  std::erase_if(monomial, [&](const Power &power) {
    return classesOf(power.atom) == Positive;
  });
  int sign = kind == Definition::IsZero ? 1 : sgn(coefficient);
  return Polynomial(define({.kind = kind,
                            .operands = {{monomial, sign}},
                            .sort = Sort::boolean()})
                        .atom);
}

Polynomial Algebra::ofComparison(Term comparison) {
  Term a = comparison[0], b = comparison[1];
  bool isLess = comparison.is(Op::Lt);
  for (auto [x, y] : {std::pair(a, b), std::pair(b, a)}) {
    if (!y.isConst() || classes.of(y) & Finite)
      continue;
    bool isNegative = classes.of(y) == MinusInfinity;
    Term isThere = infinities.where(x, isNegative);
    Polynomial there = infinities.isBasic(isThere) && isThere[0] == x
                           ? Polynomial(define({.kind = Definition::Apply,
                                                .operands = {of(x)},
                                                .sort = Sort::boolean(),
                                                .op = Op::IsNaN,
                                                .tags = {isNegative}})
                                            .atom)
                           : of(isThere);
    return by(MaskByInfinity, !isLess                  ? there
                              : (y == a) == isNegative ? 1 - there
                                                       : 0);
  }
  if ((classes.of(a) | classes.of(b)) & Infinite)
    return ofOther(comparison);
  Polynomial left = of(a);
  return by(DecideBySign, compareWithZero(isLess ? Definition::IsPositive
                                                 : Definition::IsZero,
                                          of(b) - left));
}

Polynomial Algebra::ofCondition(Term condition) {
  if (Term negated = negatedIn(condition))
    return 1 - of(negated);
  if (condition.is(Op::And)) {
    Polynomial first = of(condition[0]);
    context.budget.check();
    return first * of(condition[1]);
  }
  if (context.isIndexOnly(condition)) {
    if (condition.isClosed() && !options.given.empty()) {
      if (given.imply(condition))
        return 1;
      if (given.exclude(condition))
        return 0;
    }
    return Polynomial(condition);
  }
  if (isReal(condition[0]) && condition.is(Op::IsNaN))
    return 0;
  if (isReal(condition[0]) && (condition.is(Op::Lt) || condition.is(Op::Eq)))
    return ofComparison(condition);
  return ofOther(condition);
}

/// The terms that each of `operands` has.
static Polynomial sharedTermsOf(ArrayRef<Polynomial> operands) {
  Polynomial shared;
  for (const auto &[monomial, coefficient] : operands[0])
    if (llvm::all_of(operands, [&](const Polynomial &operand) {
          return operand.coefficientOf(monomial) == coefficient;
        }))
      shared.add(monomial, coefficient);
  return shared;
}

/// The powers that pass `test`, and that each term of `operands` has.
static Monomial sharedFactorsOf(ArrayRef<Polynomial> operands,
                                function_ref<bool(const Power &)> test) {
  std::optional<Monomial> shared;
  for (const Polynomial &operand : operands)
    for (const auto &[monomial, coefficient] : operand)
      shared = partition(shared.value_or(monomial), [&](const Power &power) {
                 return llvm::is_contained(monomial, power) && test(power);
               }).first;
  return shared.value_or(Monomial());
}

Polynomial Algebra::maximum(std::vector<Polynomial> pending) {
  std::set<Polynomial> members;
  while (!pending.empty()) {
    Polynomial next = std::move(pending.back());
    pending.pop_back();
    if (Term atom = next.asMultipleOfAtom();
        atom && isDefined(atom, Definition::Maximum) &&
        next.begin()->second > 0)
      for (const Polynomial &inner : instantiate(atom).operands)
        pending.push_back(inner * next.begin()->second);
    else if (next != -infinity())
      members.insert(std::move(next));
  }
  if (members.empty() || members.contains(infinity()))
    return members.empty() ? -infinity() : infinity();

  std::vector<Polynomial> operands(members.begin(), members.end());
  constexpr size_t maxCompared = 4;
  for (size_t i = operands.size(); operands.size() <= maxCompared && i-- > 0;)
    if (llvm::any_of(operands, [&](const Polynomial &other) {
          return &other != &operands[i] &&
                 !(classesOf(other - operands[i]) & Negative);
        }))
      operands.erase(operands.begin() + static_cast<ptrdiff_t>(i));
  if (operands.size() == 1)
    return operands[0];

  Polynomial offset = sharedTermsOf(operands);
  for (Polynomial &operand : operands)
    operand = operand - offset;
  Monomial factor = sharedFactorsOf(operands, [&](const Power &power) {
    return classesOf(power.atom) == Positive &&
           power.atom != infinity().asAtom();
  });
  for (Polynomial &operand : operands)
    operand = operand * raised(factor, -1);
  auto [atom, scale] =
      define({Definition::Maximum, operands}, Scaling::ByPositive);
  return offset + Polynomial(factor * Monomial{{atom}}, scale);
}

Polynomial Algebra::greatest(const Range &range, const Polynomial &element) {
  Polynomial offset, rest = element;
  Monomial factor;
  // What is added to an infinity, or scales it, must stay with it.
  bool isFinite = of(runs(range.bounds)) == 1 &&
                  !llvm::is_contained(element.atoms(), infinity().asAtom());
  if (isFinite) {
    auto isOutside = [&](const Power &power) {
      return !power.atom.usesAny(range.variables);
    };
    for (const auto &[monomial, coefficient] : element)
      if (llvm::all_of(monomial, isOutside))
        offset.add(monomial, coefficient);
    rest = element - offset;
    if (rest.isZero())
      return offset;
    factor = sharedFactorsOf(rest, [&](const Power &power) {
      return isOutside(power) && classesOf(power.atom) == Positive;
    });
  }
  auto [atom, scale] = define({.kind = Definition::Greatest,
                               .operands = {rest * raised(factor, -1)},
                               .variables = range.variables,
                               .bounds = range.bounds},
                              isFinite ? Scaling::ByPositive : Scaling::None);
  return offset + Polynomial(factor * Monomial{{atom}}, scale);
}

} // namespace tosatv
