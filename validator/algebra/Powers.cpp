// Products, quotients, roots, exponentials and logarithms.
//
// A divisor that is a sum becomes an atom q with the exponent -1. So that
// x / (x + 1) is 1 - 1 / (x + 1), a product of q^-1 and the leading term of q
// is written with the other terms of q.

#include "validator/algebra/Algebra.h"

#include <cmath>

namespace tosatv {

Polynomial Algebra::multiply(const Polynomial &a, const Polynomial &b) {
  Polynomial result;
  for (const auto &[first, x] : a) {
    context.budget.check();
    for (const auto &[second, y] : b)
      result += reduce(first * second, x * y);
  }
  return result;
}

/// Leaves `monomial` as it is, unless the leading term of `divisor` divides it.
/// That term alone has the highest power of some atom, so this comes to an end.
Polynomial Algebra::reduceByDivisor(const Monomial &monomial, Term divisor) {
  Polynomial sum = instantiate(divisor).operands[0];
  Terms atoms = sum.atoms();
  auto tensorOf = [](Term atom) { return atom.is(Op::Read) ? atom[0] : atom; };
  llvm::sort(atoms, [&](Term a, Term b) {
    return std::pair(tensorOf(a).id(), a.id()) <
           std::pair(tensorOf(b).id(), b.id());
  });
  for (Term atom : atoms) {
    auto lead = llvm::max_element(sum, [&](const auto &a, const auto &b) {
      return exponentIn(a.first, atom) < exponentIn(b.first, atom);
    });
    Rational highest = exponentIn(lead->first, atom);
    if (isConstant(atom) || highest <= 0 ||
        llvm::count_if(sum, [&](const auto &term) {
          return exponentIn(term.first, atom) == highest;
        }) > 1)
      continue;
    if (!llvm::all_of(lead->first, [&](const Power &power) {
          return power.exponent > 0 &&
                 exponentIn(monomial, power.atom) >= power.exponent;
        }))
      break;
    Polynomial rest = sum - Polynomial(lead->first, lead->second);
    return multiply({monomial * raised(lead->first, -1), 1 / lead->second},
                    Polynomial(divisor) - rest);
  }
  return monomial;
}

Polynomial Algebra::reduce(const Monomial &monomial,
                           const Rational &coefficient) {
  Terms divisors;
  for (const auto &[atom, exponent] : monomial) {
    if (!isDefined(atom, Definition::Base))
      continue;
    if (exponent >= 1)
      return multiply({monomial * Monomial{{atom, -1}}, coefficient},
                      instantiate(atom).operands[0]);
    if (exponent < 0 && !isConstant(atom))
      divisors.push_back(atom);
  }
  // Two divisors could undo each other's steps.
  if (divisors.size() == 1 && !mayMask(divisors[0]) &&
      definitionOf(divisors[0])->operands[0].size() > 1)
    return reduceByDivisor(monomial, divisors[0]) * coefficient;
  return {monomial, coefficient};
}

/// The least power of each atom among the terms of `polynomial`.
static Monomial commonFactorOf(const Polynomial &polynomial) {
  Monomial common;
  for (Term atom : polynomial.atoms()) {
    Rational least = exponentIn(polynomial.begin()->first, atom);
    for (const auto &[monomial, coefficient] : polynomial)
      least = std::min(least, exponentIn(monomial, atom));
    if (least != 0)
      common.push_back({atom, least});
  }
  llvm::sort(common);
  return common;
}

/// The same value as one term, in which a base may have the exponent 1.
Algebra::Factored Algebra::factorize(const Polynomial &polynomial) {
  if (polynomial.size() <= 1)
    return polynomial.isZero() ? Factored{0, {}}
                               : Factored{polynomial.begin()->second,
                                          polynomial.begin()->first};
  // A divisor behind a guard may be 0, and multiplying by it would lose the
  // rest.
  bool mayBeMasked = llvm::any_of(polynomial.atoms(),
                                  [&](Term atom) { return mayMask(atom); });
  Monomial common = commonFactorOf(polynomial);
  std::erase_if(common, [&](const Power &power) {
    // So may the operand of a root be negative.
    bool hasRoot = llvm::any_of(polynomial, [&](const auto &term) {
      return !isWhole(exponentIn(term.first, power.atom));
    });
    return power.atom.sort().isBool() ||
           (mayBeMasked &&
            classesOf(power.atom) &
                ((power.exponent < 0 ? Zero : 0) | (hasRoot ? Negative : 0)));
  });
  Polynomial rest = multiply(polynomial, raised(common, -1));
  if (rest.size() <= 1) {
    Factored own = factorize(rest);
    return {own.coefficient, own.monomial * common};
  }
  auto [base, scale] = define({Definition::Base, {rest}}, Scaling::ByAny);
  return {scale, common * Monomial{{base}}};
}

static Rational wholePower(const Rational &base, long exponent) {
  Rational result = 1;
  for (long n = 0; n < std::abs(exponent); ++n)
    result *= base;
  return exponent < 0 ? 1 / result : result;
}

/// The power of a positive number, if it is rational.
static std::optional<Rational> exactPower(const Rational &base,
                                          const Rational &exponent) {
  constexpr int limit = 64;
  mpz_class top, bottom;
  if (abs(exponent.get_num()) > limit || exponent.get_den() > limit ||
      !mpz_root(top.get_mpz_t(), base.get_num_mpz_t(),
                exponent.get_den().get_ui()) ||
      !mpz_root(bottom.get_mpz_t(), base.get_den_mpz_t(),
                exponent.get_den().get_ui()))
    return std::nullopt;
  return wholePower(Rational(top, bottom), exponent.get_num().get_si());
}

/// A root is defined only where `base` is not negative. That says nothing of
/// its factors, unless all but one of them are positive.
Polynomial Algebra::root(const Polynomial &base, const Rational &exponent) {
  auto [coefficient, monomial] = factorize(base);
  auto [positive, unsure] = partition(monomial, [&](const Power &power) {
    return classesOf(power.atom) == Positive;
  });
  auto rootOf = [&](const Polynomial &operand) {
    return reduce({{define({Definition::Base, {operand}}).atom, exponent}}, 1);
  };
  std::optional<Rational> number = exactPower(abs(coefficient), exponent);
  Polynomial result = multiply(number ? Polynomial(*number)
                                      : rootOf(Rational(abs(coefficient))),
                               raised(positive, exponent));
  auto isNatural = [&](const Power &power) {
    return !(classesOf(Monomial{power}) & Negative);
  };
  bool isAlone = unsure.size() == 1 && abs(unsure[0].exponent) == 1;
  if (coefficient < 0 || !(isAlone || llvm::all_of(unsure, isNatural)))
    return multiply(result, rootOf(reduce(unsure, sgn(coefficient))));
  for (const Power &factor : unsure) {
    bool isEven =
        isWhole(factor.exponent / 2) && classesOf(factor.atom) & Negative;
    result =
        multiply(result, isEven ? power(absolute(reduce({{factor.atom}}, 1)),
                                        factor.exponent * exponent)
                                : Polynomial(raised({factor}, exponent)));
  }
  return result;
}

Polynomial Algebra::power(const Polynomial &base, const Rational &exponent) {
  if (exponent == 0 || exponent == 1 || base.isZero())
    return exponent == 0 ? 1 : base;
  if (!isWhole(exponent))
    return root(base, exponent);
  constexpr int maxExponent = 4096;
  if (abs(exponent) > maxExponent)
    throw OutOfWork();
  if (exponent > 0)
    return multiply(base, power(base, exponent - 1));
  auto [coefficient, monomial] = factorize(base);
  if (coefficient == 0)
    return 0;
  return reduce(raised(monomial, exponent),
                wholePower(coefficient, exponent.get_num().get_si()));
}

/// exp2(x * c) is exp(x * c * log(2)), where c was folded so that c * log(2) is
/// a simple number. Coefficients outside an exponential need no such help.
void Algebra::snapToRational(Monomial &monomial, Rational &coefficient) {
  auto [constants, rest] = partition(monomial, [&](const Power &power) {
    return isConstant(power.atom) && power.atom.isClosed();
  });
  if (!options.allowsRounding || rest.empty() ||
      llvm::all_of(constants,
                   [](const Power &power) { return power.atom.isConst(); }))
    return;
  Polynomial own(constants, coefficient);
  RealWorld world{Slack::None, nullptr};
  explainTo(world);
  constexpr Work fuel = 1'000'000;
  constexpr int denominator = 1 << 10;
  try {
    double value = RealEvaluator(world, fuel).at(formulaOf(own)).number.high;
    Rational near = Rational(std::round(value * denominator)) / denominator;
    if (near != 0 && isWithinRounding(own - near, options.allowsRounding)) {
      monomial = rest;
      coefficient = near;
    }
  } catch (const OverBudget &) {
    return;
  }
}

Polynomial Algebra::exponential(const Polynomial &exponent) {
  // In `log x - [p] * log x`, the logarithm may not be taken, and x may be 0.
  auto mayBeCancelled = [&](Term log) {
    return llvm::any_of(exponent, [&](const auto &term) {
      return exponentIn(term.first, log) != 0 &&
             llvm::any_of(term.first, [&](const Power &power) {
               return mayMask(power.atom);
             });
    });
  };
  Polynomial result = 1;
  for (const auto &term : exponent) {
    Monomial monomial = term.first;
    Rational coefficient = term.second;
    snapToRational(monomial, coefficient);
    constexpr int maxPower = 16;
    if (Term atom = Polynomial(monomial).asAtom();
        atom && isDefined(atom, Definition::Log) &&
        abs(coefficient) <= maxPower && !mayBeCancelled(atom)) {
      Polynomial operand = multiply(instantiate(atom).operands[0], 1);
      result = multiply(result, power(absolute(operand), coefficient));
    } else {
      result = multiply(
          result,
          Monomial{{define({Definition::Exp, {monomial}}).atom, coefficient}});
    }
  }
  return result;
}

Polynomial Algebra::logarithm(const Polynomial &operand) {
  auto [coefficient, monomial] = factorize(operand);
  auto logOf = [&](const Polynomial &factor) {
    return Polynomial(define({Definition::Log, {factor}}).atom);
  };
  Polynomial result;
  if (abs(coefficient) != 1)
    result = logOf(Rational(abs(coefficient)));
  for (const auto &[atom, exponent] : monomial)
    if (!atom.sort().isBool())
      result += exponent * (isDefined(atom, Definition::Exp)
                                ? instantiate(atom).operands[0]
                                : logOf(Polynomial(atom)));
  return result;
}

} // namespace tosatv
