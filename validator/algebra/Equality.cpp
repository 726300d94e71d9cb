// Shows that a polynomial is 0, where it is not so term by term.
//
// After a pass has folded a scale g into the weights w of a sum, the difference
// is
//
//   g[k] * sum(n: x[n] * w[k, n]) - sum(n: x[n] * folded[k, n])
//
// With both sums opened, x[n] has the *coefficient* g[k] * w[k, n] - folded[k,
// n]. That has only constants, so it can be computed at each k and n.

#include "semantics/eval/Shapes.h"
#include "validator/algebra/Algebra.h"

namespace tosatv {

using enum Rewrite;

/// Whether it is the difference of two elements of constants.
static bool isOneForAnother(const Polynomial &coefficient) {
  return coefficient.size() == 2 &&
         llvm::all_of(coefficient, [](const auto &term) {
           return abs(term.second) == 1 &&
                  llvm::all_of(term.first, [](const Power &power) {
                    return power.atom.is(Op::Read) &&
                           power.atom[0].is(Op::Table);
                  });
         });
}

bool Algebra::isNegligible(const Polynomial &difference, bool mayRound) {
  auto isFixed = [&](const Power &power) { return isConstant(power.atom); };
  std::map<std::pair<Monomial, std::vector<unsigned>>, Polynomial> coefficients;
  std::map<std::pair<size_t, unsigned>, Term> variableAt;
  for (const auto &[whole, scale] : difference) {
    Range range;
    for (const auto &[monomial, factor] :
         openSums(whole, range, [&](Term atom) { return !isConstant(atom); })) {
      auto [constants, shape] = partition(monomial, isFixed);
      Definition form{Definition::Sum, {shape}};
      Range hidden;
      for (auto [variable, bound] :
           llvm::zip_equal(range.variables, range.bounds)) {
        bool isUsed = llvm::any_of(shape, [&](const Power &power) {
          return power.atom.uses(variable);
        });
        (isUsed ? form.variables : hidden.variables).push_back(variable);
        (isUsed ? form.bounds : hidden.bounds).push_back(bound);
      }
      // Sums of one form get the same variables.
      Terms from, to;
      std::vector<unsigned> bounds;
      for (size_t d :
           orderOf(form, form.variables, boundNames(form.variables.size()))) {
        Term &variable = variableAt[{from.size(), form.bounds[d].id()}];
        if (!variable)
          variable = context.indexBelow(form.bounds[d]);
        from.push_back(form.variables[d]);
        to.push_back(variable);
        bounds.push_back(form.bounds[d].id());
      }
      Polynomial coefficient = closeSum(hidden, constants, /*counts=*/true);
      for (const auto &[renamed, number] :
           substitute(coefficient * shape, from, to)) {
        auto [fixed, rest] = partition(renamed, isFixed);
        coefficients[{rest, bounds}].add(fixed, scale * factor * number);
      }
    }
  }
  // A term that has no partner is the likeliest to fail, and quick to try.
  for (bool isAlone : {true, false})
    for (const Polynomial &coefficient : llvm::make_second_range(coefficients))
      if (!coefficient.isZero() && (coefficient.size() == 1) == isAlone &&
          (coefficient.asNumber() ||
           (options.view == View::Formal && !isOneForAnother(coefficient)) ||
           !isWithinRounding(coefficient, mayRound)))
        return false;
  return by(EqualCoefficients, true);
}

bool Algebra::vanishesByCases(const Polynomial &difference, unsigned width,
                              Constraints &cases, int depth) {
  Terms conditions = difference.atoms();
  llvm::erase_if(conditions, [&](Term atom) {
    return !atom.sort().isBool() || !context.isIndexOnly(atom);
  });
  if (conditions.empty())
    return false;
  return llvm::all_of(std::array{true, false}, [&](bool value) {
    Term chosen = value ? conditions[0] : ~conditions[0];
    if (cases.exclude(chosen))
      return true;
    Constraints::Scope scope(cases);
    cases.assume(chosen);
    llvm::DenseMap<Term, bool> decided{{conditions[0], value}};
    for (Term other : llvm::drop_begin(conditions))
      if (bool holds = cases.imply(other); holds || cases.exclude(other))
        decided[other] = holds;
    Polynomial rest;
    for (const auto &[monomial, coefficient] : difference) {
      auto [settled, open] = partition(monomial, [&](const Power &power) {
        return decided.contains(power.atom);
      });
      if (llvm::all_of(settled,
                       [&](const Power &power) { return decided[power.atom]; }))
        rest.add(open, coefficient);
    }
    return by(ChooseByIndicator, vanishes(rest, width, cases, depth + 1));
  });
}

bool Algebra::vanishes(Polynomial difference, unsigned width,
                       Constraints &cases, int depth) {
  constexpr int maxDepth = 12;
  do {
    context.budget.check();
    if (width > 0)
      difference = difference.wrapped(width);
    if (difference.isZero() ||
        isNegligible(difference, options.allowsRounding &&
                                     options.isOverReals && width == 0))
      return true;
  } while (joinSums(difference));
  if (depth == maxDepth)
    return false;

  // Behind a guard a divisor may be 0. It is not 0 as a polynomial there,
  // unless the guard is one of its own factors.
  for (const auto &[monomial, coefficient] : difference)
    for (const auto &[atom, exponent] : monomial)
      if (exponent < 0 && isDefined(atom, Definition::Base) &&
          !isConstant(atom) && (!mayMask(atom) || !(classesOf(atom) & Zero)))
        return by(ClearDenominator,
                  vanishes(multiply(difference, Polynomial(atom)), width, cases,
                           depth + 1));
  return vanishesByCases(difference, width, cases, depth);
}

/// With a `width`, up to a multiple of 2 ^ `width`.
bool Algebra::vanishes(const Polynomial &difference, unsigned width) {
  if (difference.isZero())
    return true;
  Constraints cases(context);
  for (Term condition : options.given)
    cases.assume(condition);
  return vanishes(difference, width, cases, 0);
}

/// Whether an atom has a float in it, so that its product with 0 may be NaN.
bool Algebra::mayBeSpecial(Term atom) {
  if (const Definition *definition = definitionOf(atom);
      definition && definition->kind == Definition::Sum)
    return llvm::any_of(definition->operands[0].atoms(),
                        [&](Term inner) { return mayBeSpecial(inner); });
  return atom.sort().isFloat();
}

bool Algebra::areEqual(Term a, Term b, Term condition) {
  size_t start = log.begin();
  Polynomial first = extended(a), difference = first - extended(b);
  if (options.view == View::Formal)
    for (const auto &[monomial, coefficient] : std::exchange(difference, {}))
      if (exponentIn(monomial, unknownFor(0)) == 0 ||
          llvm::any_of(monomial, [&](const Power &power) {
            return power.atom != unknownFor(0) && mayBeSpecial(power.atom);
          }))
        difference.add(monomial, coefficient);
  Sort sort = a.sort();
  bool holds = vanishes(of(condition) * difference,
                        sort.isInt() && !sort.isBool() ? sort.width : 0);
  if (holds && isReal(a) && options.view == View::Plain) {
    if (log.begin() == start)
      log.note(ExpandPolynomial);
    log.record(start, select(condition, a, like(a, 0)),
               select(condition, b, like(b, 0)));
  }
  log.discard(start);
  return holds;
}

} // namespace tosatv
