#include "validator/normal/rules/IndexRules.h"

#include "validator/normal/Ordering.h"
#include "validator/normal/Simplifier.h"

namespace tosatv {

using enum Rewrite;

Term IndexRules::divide(Linear dividend, Wide divisor) {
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
    return quotient ? sumOf(context, whole.add(quotient, sign)) : Term();
  };
  if (rest.atoms.empty())
    return by(DivideOutMultiples, sumOf(context, whole));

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
    Interval values = context.range(sumOf(context, fine));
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
  return by(
      DivideOutMultiples,
      plus(context.intern(Op::Div, rest.sort,
                          {sumOf(context, rest),
                           context.index(static_cast<int64_t>(divisor))})));
}

Term IndexRules::divide(Term dividend, Term divisor) {
  if (divisor.isValue(0) || dividend.isValue(0))
    return by(DivideZero, context.index(0));
  if (divisor.isConst())
    return divisor.value() > 0
               ? divide(Linear(dividend), divisor.value())
               : by(DivideByNegative,
                    divide(Linear(dividend).times(-1), -Wide(divisor.value())));

  auto [whole, rest] = splitMultiples(dividend, divisor);
  Term remainder = sumOf(context, rest);
  if (!remainder)
    return {};
  if (context.range(remainder).low >= 0 && (remainder < divisor).isTrue())
    return by(DivideSmall, sumOf(context, whole));
  if (context.range(divisor).low < 1)
    return {};
  return by(DivideOutFactor,
            sumOf(context, whole.add(context.intern(Op::Div, whole.sort,
                                                    {remainder, divisor}),
                                     1)));
}

static Term comparedWithZero(Op op, Term value) {
  return value.context().intern(op, Sort::boolean(), {value, like(value, 0)});
}

/// x, if `linear` is its value as an index, times 1 or -1, plus a constant,
/// and is 0 at a number that fits the type of x.
static Term soleInteger(const Linear &linear) {
  if (linear.atoms.size() != 1 || magnitude(linear.atoms[0].second) != 1)
    return {};
  Term atom = linear.atoms[0].first;
  if (!atom.is(Op::ToIndex) || atom[0].is(Op::FromIndex))
    return {};
  Wide bound = -linear.constant * linear.atoms[0].second,
       half = atom[0].sort().signBit();
  return -half <= bound && bound < half ? atom[0] : Term();
}

Term IndexRules::isBelowZero(Linear linear) {
  if (linear.overflowed)
    return {};
  if (linear.atoms.empty())
    return by(CompareByRange, context.boolean(linear.constant < 0));
  linear = linear.dividedBy(linear.commonDivisor());
  Term value = sumOf(context, linear);
  if (Interval values = context.range(value);
      values.high < 0 || values.low >= 0)
    return by(CompareByRange, context.boolean(values.high < 0));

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
      count > 0 && count <= 2 && facts.of(value).weight < 64) {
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

Term IndexRules::isZero(Linear linear) {
  if (linear.overflowed)
    return {};
  if (linear.atoms.empty())
    return by(EquateByRange, context.boolean(linear.constant == 0));
  Wide divisor = linear.commonDivisor();
  if (linear.constant % divisor != 0)
    return by(EquateIndivisible, context.boolean(false));
  linear = linear.dividedBy(divisor).times(linear.atoms[0].second < 0 ? -1 : 1);
  Term value = sumOf(context, linear);
  if (!value)
    return {};
  if (Interval values = context.range(value);
      values.high < 0 || values.low > 0 || values.low == values.high)
    return by(EquateByRange, context.boolean(values == Interval{0, 0}));
  if (Term integer = soleInteger(linear))
    return by(EquateAsInteger,
              eq(integer, static_cast<int64_t>(-linear.constant)));
  return by(EquateWithZero, comparedWithZero(Op::Eq, value));
}

Term IndexRules::simplify(Op op, Sort sort, ArrayRef<Term> operands) {
  Term a = operands[0];
  if (op == Op::FromIndex) {
    // Wrapping twice is wrapping once.
    Linear unwrapped(a);
    for (auto [atom, coefficient] : Linear(a).atoms)
      if (atom.is(Op::ToIndex) && atom[0].is(Op::FromIndex) &&
          atom[0].sort().width >= sort.width)
        unwrapped.add(atom, -coefficient).add(atom[0][0], coefficient);
    if (Term simpler = sumOf(context, unwrapped); simpler && simpler != a)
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
    return by(CollectTerms, sumOf(context, Linear(a).add(b, 1)));
  case Op::Sub:
    return by(CollectTerms, sumOf(context, difference));
  case Op::Mul:
    return by(ExpandProduct, sumOf(context, multiply(Linear(a), Linear(b))));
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
    Term gap = sumOf(context, difference);
    Interval values = gap ? context.range(gap) : Interval();
    if (values.high <= 0 || values.low >= 0)
      return by(ExtremeByRange, (values.high <= 0) == (op == Op::Min) ? a : b);
    return {};
  }
  default:
    return {};
  }
}

} // namespace tosatv
