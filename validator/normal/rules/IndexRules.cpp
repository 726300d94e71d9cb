// Indices are polynomials over quotients. A remainder is written with its
// quotient, so that splitting and merging dimensions cancel by themselves.

#include "validator/normal/Simplifier.h"

namespace tosatv {

using enum Rewrite;

/// Gives null if a coefficient has overflowed.
Term Simplifier::sum(const Linear &linear) {
  if (linear.overflowed)
    return {};
  auto number = [&](Wide value) {
    return bits(linear.sort, static_cast<uint64_t>(value));
  };
  Term total;
  auto add = [&](Term part) {
    total = total ? intern(Op::Add, linear.sort, {total, part}) : part;
  };
  for (auto [atom, coefficient] : linear.atoms)
    add(coefficient == 1
            ? atom
            : intern(Op::Mul, linear.sort, {atom, number(coefficient)}));
  if (linear.constant != 0 || !total)
    add(number(linear.constant));
  return total;
}

Linear Simplifier::multiply(const Linear &a, const Linear &b) {
  constexpr size_t maxMonomials = 64;
  Linear result = b.times(a.constant);
  result.overflowed |=
      a.overflowed || (!b.atoms.empty() && !a.atoms.empty() &&
                       a.atoms.size() * b.atoms.size() > maxMonomials);
  for (auto [x, coefficient] : a.atoms) {
    Linear row(a.sort);
    row.add(x, b.constant);
    for (auto [y, other] : b.atoms) {
      Terms factors = flattenChain(Op::Mul, x);
      factors.append(flattenChain(Op::Mul, y));
      row.add(chain(Op::Mul, factors), other);
    }
    result.add(row, coefficient);
  }
  return result;
}

Term Simplifier::divide(Linear dividend, Wide divisor) {
  if (dividend.overflowed || divisor > INT64_MAX)
    return {};
  // Multiples of the divisor come out whole.
  Linear whole(dividend.sort, floorDiv(dividend.constant, divisor)),
      rest(dividend.sort);
  rest.constant = dividend.constant - whole.constant * divisor;
  for (auto [atom, coefficient] : dividend.atoms)
    if (coefficient % divisor == 0)
      whole.add(atom, coefficient / divisor);
    else
      rest.add(atom, coefficient);
  auto plus = [&](Term quotient, Wide sign = 1) {
    return quotient ? sum(whole.add(quotient, sign)) : Term();
  };
  if (rest.atoms.empty())
    return by(DivideOutMultiples, sum(whole));

  // -x / c is -((x + c - 1) / c).
  if (rest.atoms[0].second < 0)
    return by(
        DivideNegated,
        plus(divide(Linear(rest.sort, divisor - 1).add(rest, -1), divisor),
             -1));

  // (g * x + y) / (g * c) is x / c, if y is too small to carry into x.
  SmallVector<Wide> grains{divisor};
  for (auto [atom, coefficient] : rest.atoms)
    grains.push_back(greatestCommonDivisor(divisor, coefficient));
  grains.push_back(greatestCommonDivisor(divisor, rest.commonDivisor()));
  llvm::sort(grains, std::greater<>());
  for (Wide grain : grains) {
    if (grain == 1)
      break;
    Linear coarse(rest.sort), fine(rest.sort, rest.constant);
    for (auto [atom, coefficient] : rest.atoms)
      (coefficient % grain == 0 ? coarse : fine).add(atom, coefficient);
    Interval values = range(sum(fine));
    Wide carry = floorDiv(values.low, grain);
    if (carry == floorDiv(values.high, grain) && values.fits(Sort::integer(64)))
      return by(
          DivideCoarsely,
          plus(divide(Linear(rest.sort, carry).add(coarse.dividedBy(grain), 1),
                      divisor / grain)));
  }

  // (x / a + y) / c is (x + a * y) / (a * c).
  for (auto [atom, coefficient] : rest.atoms) {
    if (coefficient != 1 || !atom.is(Op::Div) || !atom[1].isConst() ||
        atom[1].value() * divisor > INT64_MAX)
      continue;
    Wide inner = atom[1].value();
    Linear merged = Linear(rest).add(atom, -1).times(inner).add(atom[0], 1);
    if (inner > 0 && !merged.overflowed)
      return by(DivideTwice, plus(divide(merged, inner * divisor)));
  }
  return by(DivideOutMultiples,
            plus(intern(Op::Div, rest.sort,
                        {sum(rest), index(static_cast<int64_t>(divisor))})));
}

Term Simplifier::divide(Term dividend, Term divisor) {
  if (divisor.isValue(0) || dividend.isValue(0))
    return by(DivideZero, index(0));
  if (divisor.isConst())
    return divisor.value() > 0
               ? divide(Linear(dividend), divisor.value())
               : by(DivideByNegative,
                    divide(Linear(dividend).times(-1), -Wide(divisor.value())));

  // Splits off the monomials that the divisor divides.
  Linear monomial(divisor), whole(dividend.sort()), rest(dividend);
  if (monomial.atoms.size() == 1 && monomial.constant == 0) {
    auto [unit, scale] = monomial.atoms[0];
    Terms needed = flattenChain(Op::Mul, unit);
    for (auto [atom, coefficient] : Linear(dividend).atoms) {
      Terms factors = flattenChain(Op::Mul, atom), left;
      std::set_difference(factors.begin(), factors.end(), needed.begin(),
                          needed.end(), std::back_inserter(left), byId);
      if (left.size() + needed.size() != factors.size() ||
          coefficient % scale != 0)
        continue;
      whole.add(left.empty() ? index(1) : chain(Op::Mul, left),
                coefficient / scale);
      rest.add(atom, -coefficient);
    }
  }
  Term remainder = sum(rest);
  if (!remainder)
    return {};
  if (range(remainder).low >= 0 && (remainder < divisor).isTrue())
    return by(DivideSmall, sum(whole));
  if (range(divisor).low < 1)
    return {};
  return by(
      DivideOutFactor,
      sum(whole.add(intern(Op::Div, whole.sort, {remainder, divisor}), 1)));
}

static Term comparedWithZero(Op op, Term value) {
  return value.context().intern(op, Sort::boolean(), {value, like(value, 0)});
}

/// x, if `linear` is its value as an index, times 1 or -1, plus a constant.
static Term soleInteger(const Linear &linear) {
  if (linear.atoms.size() != 1 || magnitude(linear.atoms[0].second) != 1)
    return {};
  Term atom = linear.atoms[0].first;
  return atom.is(Op::ToIndex) && !atom[0].is(Op::FromIndex) ? atom[0] : Term();
}

Term Simplifier::isBelowZero(Linear linear) {
  if (linear.overflowed)
    return {};
  if (linear.atoms.empty())
    return by(CompareByRange, boolean(linear.constant < 0));
  linear = linear.dividedBy(linear.commonDivisor());
  Term value = sum(linear);
  if (Interval values = range(value); values.high < 0 || values.low >= 0)
    return by(CompareByRange, boolean(values.high < 0));

  // The range is undecided, so the constant fits the integer.
  if (Term integer = soleInteger(linear))
    return by(CompareAsInteger,
              linear.atoms[0].second > 0
                  ? integer < static_cast<int64_t>(-linear.constant)
                  : integer > static_cast<int64_t>(linear.constant));

  // x / c < k is x < c * k.
  if (auto [atom, sign] = linear.atoms[0];
      linear.atoms.size() == 1 && atom.is(Op::Div) && atom[1].isConst() &&
      atom[1].value() > 0) {
    Linear scaled = Linear(linear.sort, linear.constant)
                        .times(atom[1].value())
                        .add(atom[0], sign);
    if (Term plain = isBelowZero(
            scaled.add(Linear(linear.sort, atom[1].value() - 1), sign < 0)))
      return by(CompareQuotient, plain);
  }

  auto isExtreme = [](auto &atom) {
    return atom.first.is(Op::Min) || atom.first.is(Op::Max);
  };
  if (auto count = llvm::count_if(linear.atoms, isExtreme);
      count > 0 && count <= 2 && infoOf(value).weight < 64) {
    auto [atom, coefficient] = *llvm::find_if(linear.atoms, isExtreme);
    auto with = [&](Term arm) {
      return isBelowZero(
          Linear(linear).add(atom, -coefficient).add(arm, coefficient));
    };
    if (Term a = with(atom[0]), b = with(atom[1]); a && b)
      return by(CompareExtreme,
                atom.is(Op::Min) == (coefficient > 0) ? a | b : a & b);
  }
  return by(CompareWithZero, comparedWithZero(Op::Lt, value));
}

Term Simplifier::isZero(Linear linear) {
  if (linear.overflowed)
    return {};
  if (linear.atoms.empty())
    return by(EquateByRange, boolean(linear.constant == 0));
  Wide divisor = linear.commonDivisor();
  if (linear.constant % divisor != 0)
    return by(EquateIndivisible, boolean(false));
  linear = linear.dividedBy(divisor).times(linear.atoms[0].second < 0 ? -1 : 1);
  Term value = sum(linear);
  if (!value)
    return {};
  if (Interval values = range(value);
      values.high < 0 || values.low > 0 || values.low == values.high)
    return by(EquateByRange, boolean(values == Interval{0, 0}));
  if (Term integer = soleInteger(linear))
    return by(EquateAsInteger,
              eq(integer, static_cast<int64_t>(-linear.constant)));
  return by(EquateWithZero, comparedWithZero(Op::Eq, value));
}

Term Simplifier::simplifyIndex(Op op, Sort sort, ArrayRef<Term> operands) {
  Term a = operands[0];
  if (op == Op::FromIndex) {
    // Wrapping twice is wrapping once.
    Linear unwrapped(a);
    for (auto [atom, coefficient] : Linear(a).atoms)
      if (atom.is(Op::ToIndex) && atom[0].is(Op::FromIndex) &&
          atom[0].sort().width >= sort.width)
        unwrapped.add(atom, -coefficient).add(atom[0][0], coefficient);
    if (Term simpler = sum(unwrapped); simpler && simpler != a)
      return by(WrapOnce, fromIndex(simpler, sort));
    if (Term integer = soleInteger(unwrapped))
      return by(WrapInteger,
                resize(integer, sort) *
                        static_cast<int64_t>(unwrapped.atoms[0].second) +
                    static_cast<int64_t>(unwrapped.constant));
    return sort.isBool() ? by(WrapToBit, ne(a % 2, 0)) : Term();
  }

  Term b = operands[1];
  Linear difference = Linear(a).add(b, -1);
  switch (op) {
  case Op::Add:
    return by(CollectTerms, sum(Linear(a).add(b, 1)));
  case Op::Sub:
    return by(CollectTerms, sum(difference));
  case Op::Mul:
    return by(ExpandProduct, sum(multiply(Linear(a), Linear(b))));
  case Op::Div:
    return divide(a, b);
  case Op::Rem:
    return by(ExpandRemainder, a - b * (a / b));
  case Op::Eq:
    return isZero(difference);
  case Op::Lt:
    return isBelowZero(difference);
  case Op::Min:
  case Op::Max: {
    Term gap = sum(difference);
    Interval values = gap ? range(gap) : Interval();
    if (values.high <= 0 || values.low >= 0)
      return by(ExtremeByRange, (values.high <= 0) == (op == Op::Min) ? a : b);
    return {};
  }
  default:
    return {};
  }
}

} // namespace tosatv
