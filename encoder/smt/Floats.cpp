// Floats stay bit vectors, and enter Z3's float theory only to be rounded.
// Formats that Z3 lacks have at most 8 bits, and go through tables.
//
// Z3 is not trusted with all of that theory. 5.1 rounds `fp.fma` wrongly just
// above a tie. 4.8 errs in converting to the 8-bit formats and in rounding to
// whole numbers. None of these is used.

#include "encoder/smt/Encoder.h"

#include "semantics/term/Arithmetic.h"
#include "semantics/term/MathFunctions.h"

#include <cmath>

namespace tosatv {

using llvm::RoundingMode;
constexpr RoundingMode nearest = RoundingMode::NearestTiesToEven;

/// Z3 cannot round to a format with more exponent than significand.
static bool isNative(Sort sort) {
  return isIEEE(sort) &&
         2 * llvm::APFloat::semanticsPrecision(sort.semantics()) >= sort.width;
}

z3::expr Encoder::tabulate(Term operand,
                           function_ref<z3::expr(uint64_t)> value) {
  z3::expr bits = (*this)(operand);
  std::function<z3::expr(uint64_t, unsigned)> below = [&](uint64_t prefix,
                                                          unsigned width) {
    if (width-- == 0)
      return value(prefix);
    return z3::ite(bits.extract(width, width) == 1,
                   below(prefix | uint64_t(1) << width, width),
                   below(prefix, width));
  };
  return below(0, operand.sort().width);
}

z3::expr Encoder::isNaN(Sort sort, const z3::expr &bits) {
  if (isIEEE(sort))
    return z3::ugt(bits & number(sort, ~sort.signBit()),
                   number(sort, fromDouble(sort, INFINITY)));
  z3::expr any = z3.bool_val(false);
  for (uint64_t pattern = 0; pattern <= sort.mask(); ++pattern)
    if (tosatv::isNaN(sort, pattern))
      any = any || bits == number(sort, pattern);
  return any;
}

z3::expr Encoder::isZero(Sort sort, const z3::expr &bits) {
  if (!llvm::APFloat::semanticsHasZero(sort.semantics()))
    return z3.bool_val(false);
  return bits == number(sort, fromDouble(sort, 0)) ||
         bits == number(sort, fromDouble(sort, -0.0));
}

/// Grows with the value as an unsigned number, and puts -0.0 below +0.0.
z3::expr Encoder::orderKey(Sort sort, const z3::expr &bits) {
  if (!llvm::APFloat::semanticsHasSignedRepr(sort.semantics()))
    return bits;
  return z3::ite(bits < 0, ~bits, bits ^ number(sort, sort.signBit()));
}

z3::expr Encoder::withOneNaN(Term term) {
  z3::expr bits = (*this)(term);
  return z3::ite(isNaN(term.sort(), bits),
                 number(term.sort(), fromDouble(term.sort(), NAN)), bits);
}

z3::sort Encoder::floatSort(Sort sort) {
  // With over twice the precision, rounding twice does no harm.
  if (!isNative(sort))
    sort = Sort::f32();
  unsigned significand = llvm::APFloat::semanticsPrecision(sort.semantics());
  return z3.fpa_sort(sort.width - significand, significand);
}

z3::expr Encoder::roundingMode(RoundingMode mode) {
  switch (mode) {
  case RoundingMode::TowardZero:
    return {z3, Z3_mk_fpa_rtz(z3)};
  case RoundingMode::TowardPositive:
    return {z3, Z3_mk_fpa_rtp(z3)};
  case RoundingMode::TowardNegative:
    return {z3, Z3_mk_fpa_rtn(z3)};
  case RoundingMode::NearestTiesToAway:
    return {z3, Z3_mk_fpa_rna(z3)};
  case RoundingMode::NearestTiesToEven:
    return {z3, Z3_mk_fpa_rne(z3)};
  case RoundingMode::Dynamic:
  case RoundingMode::Invalid:
    break;
  }
  noMeaning(Op::Round, Sort::f64());
}

z3::expr Encoder::toFloat(Term term) {
  Sort sort = term.sort();
  z3::expr bits =
      isNative(sort) ? (*this)(term) : tabulate(term, [&](uint64_t pattern) {
        return number(Sort::f32(),
                      fromDouble(Sort::f32(), toDouble(sort, pattern)));
      });
  return {z3, Z3_mk_fpa_to_fp_bv(z3, bits, floatSort(sort))};
}

/// Rounds a double to a format of at most 8 bits, by comparisons alone.
z3::expr Encoder::lookUp(Sort sort, const z3::expr &value, RoundingMode mode) {
  z3::expr bits(z3, Z3_mk_fpa_to_ieee_bv(z3, value));
  // The result only changes at a value of the format or midway between two.
  std::vector<double> values{0, INFINITY};
  for (uint64_t pattern = 0; pattern <= sort.mask(); ++pattern)
    if (double x = toDouble(sort, pattern); x > 0 && std::isfinite(x))
      values.push_back(x);
  llvm::sort(values);
  size_t last = values.size() - 2;
  values.insert(values.end() - 1,
                {2 * values[last] - values[last - 1], 2 * values[last]});
  std::vector<double> starts;
  for (auto [x, next] : llvm::zip(values, llvm::drop_begin(values)))
    for (double edge : {x, (x + next) / 2})
      starts.insert(starts.end(), {edge, std::nextafter(edge, INFINITY)});

  Sort wide = Sort::f64();
  z3::expr size = bits & number(wide, ~wide.signBit()), negative = bits < 0;
  std::function<z3::expr(ArrayRef<double>)> among =
      [&](ArrayRef<double> range) {
        size_t half = range.size() / 2;
        if (half == 0)
          return z3::ite(negative,
                         number(sort, fromDouble(sort, -range[0], mode)),
                         number(sort, fromDouble(sort, range[0], mode)));
        return z3::ite(
            z3::ult(size, number(wide, fromDouble(wide, range[half]))),
            among(range.take_front(half)), among(range.drop_front(half)));
      };
  return z3::ite(value.mk_is_nan(), number(sort, fromDouble(sort, NAN)),
                 among(starts));
}

/// The bits of `value`, which has the sort that `floatSort` gives.
z3::expr Encoder::fromFloat(Sort sort, const z3::expr &value) {
  if (!isNative(sort))
    return narrow(sort, value, nearest);
  return z3::ite(value.mk_is_nan(), number(sort, fromDouble(sort, NAN)),
                 z3::expr(z3, Z3_mk_fpa_to_ieee_bv(z3, value)));
}

z3::expr Encoder::convert(const z3::expr &value, const z3::sort &to,
                          RoundingMode mode) {
  if (z3::eq(value.get_sort(), to))
    return value;
  return {z3, Z3_mk_fpa_to_fp_float(z3, roundingMode(mode), value, to)};
}

/// The bits of `value` in `sort`. For an 8-bit format it must fit in a double.
z3::expr Encoder::narrow(Sort sort, const z3::expr &value, RoundingMode mode) {
  if (sort.width <= 8)
    return lookUp(sort, convert(value, floatSort(Sort::f64())), mode);
  return fromFloat(sort, convert(value, floatSort(sort), mode));
}

/// Of the two floats around the exact result of `operation`, the one whose last
/// bit is set. A format with two bits fewer rounds it as it would that result.
z3::expr Encoder::roundToOdd(function_ref<Z3_ast(const z3::expr &)> operation) {
  z3::expr down(z3, operation(roundingMode(RoundingMode::TowardNegative)));
  z3::expr up(z3, operation(roundingMode(RoundingMode::TowardPositive)));
  z3::expr bits(z3, Z3_mk_fpa_to_ieee_bv(z3, down));
  // Rounding up gives an exact zero the sign that rounding to nearest does.
  return z3::ite(bits.extract(0, 0) == 1, down, up);
}

z3::expr Encoder::encodeFma(Term term) {
  // Each product is exact and normal in the wide format.
  Sort sort = term.sort();
  z3::sort own = floatSort(sort);
  z3::sort wide = sort.width <= 8
                      ? z3.fpa_sort(10, 12)
                      : z3.fpa_sort(own.fpa_ebits() + 2, 2 * own.fpa_sbits());
  auto operand = [&](size_t i) { return convert(toFloat(term[i]), wide); };
  z3::expr product(
      z3, Z3_mk_fpa_mul(z3, roundingMode(nearest), operand(0), operand(1)));
  z3::expr addend = operand(2);
  z3::expr sum = roundToOdd([&](const z3::expr &mode) {
    return Z3_mk_fpa_add(z3, mode, product, addend);
  });
  return narrow(sort, sum, nearest);
}

/// From an integer to a float.
z3::expr Encoder::encodeConversion(Term term) {
  Sort sort = term.sort();
  z3::expr bits = bitsOf(term[0]);
  z3::sort target = floatSort(sort.width <= 8 ? Sort::f64() : sort);
  auto rounded = [&](const z3::expr &mode) {
    return (term.is(Op::SIToFP)
                ? Z3_mk_fpa_to_fp_signed
                : Z3_mk_fpa_to_fp_unsigned)(z3, mode, bits, target);
  };
  bool roundsTwice =
      sort.width <= 8 && term[0].sort().width > target.fpa_sbits();
  return narrow(sort,
                roundsTwice ? roundToOdd(rounded)
                            : z3::expr(z3, rounded(roundingMode(nearest))),
                nearest);
}

z3::expr Encoder::encodeToInteger(Term term) {
  unsigned width = term.sort().width;
  bool isSigned = term.is(Op::FPToSI);
  z3::expr value = toFloat(term[0]),
           exact = convert(value, floatSort(Sort::f64()));
  double limit = std::ldexp(1, static_cast<int>(width) - isSigned),
         least = isSigned ? -limit : 0;
  z3::expr fits =
      exact >
          z3.fpa_val(std::min(least - 1, std::nextafter(least, -INFINITY))) &&
      exact < z3.fpa_val(limit);
  // Z3 4.8 fails on a single signed bit.
  z3::expr whole(z3, (isSigned ? Z3_mk_fpa_to_sbv : Z3_mk_fpa_to_ubv)(
                         z3, roundingMode(RoundingMode::TowardZero), value,
                         std::max(width, 8U)));
  return fromBits(
      z3::ite(fits, whole.extract(width - 1, 0), z3.bv_val(0, width)));
}

/// Clears the bits below the point, and then may add 1 to the magnitude.
static z3::expr roundToWhole(Sort sort, const z3::expr &bits,
                             RoundingMode mode) {
  z3::context &z3 = bits.ctx();
  auto pattern = [&](double value) {
    return z3.bv_val(fromDouble(sort, value), sort.width);
  };
  int fraction =
      static_cast<int>(llvm::APFloat::semanticsPrecision(sort.semantics())) - 1;
  z3::expr sign = bits & pattern(-0.0), size = bits ^ sign, one = pattern(1),
           firstWhole = pattern(std::ldexp(1, fraction));
  // From 1 up, a step of 1 is a single bit of the pattern.
  z3::expr isSmall = z3::ult(size, one);
  z3::expr places = z3::lshr(firstWhole, fraction) - z3::lshr(size, fraction);
  z3::expr step =
      z3::ite(isSmall, one, z3::shl(z3.bv_val(1, sort.width), places));
  z3::expr half = z3::ite(isSmall, pattern(0.5), z3::lshr(step, 1));
  z3::expr rest = z3::ite(isSmall, size, size & (step - 1)),
           whole = size - rest;
  auto goesUp = [&] {
    switch (mode) {
    case RoundingMode::TowardZero:
      return z3.bool_val(false);
    case RoundingMode::TowardPositive:
      return rest != 0 && sign == 0;
    case RoundingMode::TowardNegative:
      return rest != 0 && sign != 0;
    case RoundingMode::NearestTiesToAway:
      return z3::uge(rest, half);
    case RoundingMode::NearestTiesToEven:
      return z3::ugt(rest, half) || (rest == half && (whole & step) != 0);
    case RoundingMode::Dynamic:
    case RoundingMode::Invalid:
      break;
    }
    noMeaning(Op::Round, sort);
  };
  return z3::ite(z3::uge(size, firstWhole), bits,
                 sign | z3::ite(goesUp(), whole + step, whole));
}

z3::expr Encoder::encodeMath(Term term) {
  Sort sort = term.sort();
  auto function = static_cast<MathFunction>(term.payload());
  z3::expr x = (*this)(term[0]), result = unknown(term),
           one = number(sort, fromDouble(sort, 1));
  if (function == MathFunction::Pow)
    return z3::ite(x == one || isZero(sort, (*this)(term[1])), one, result);
  if (term.operands().size() != 1 || !isIEEE(sort))
    return result;
  for (double point : specialPoints(function)) {
    uint64_t bits = fromDouble(sort, point);
    result = z3::ite(
        x == number(sort, bits),
        number(sort,
               compute(Op::Math, sort, sort, term.payload(), bits).value_or(0)),
        result);
  }
  return z3::ite(isNaN(sort, x), number(sort, fromDouble(sort, NAN)), result);
}

z3::expr Encoder::encodeArithmetic(Term term) {
  Sort sort = term.sort();
  RoundingMode mode = operatorOf(term.op()).has(Operator::TakesMode)
                          ? static_cast<RoundingMode>(term.payload())
                          : nearest;
  auto rounded = [&](auto operation, auto... operands) {
    return fromFloat(sort, z3::expr(z3, operation(z3, roundingMode(mode),
                                                  toFloat(operands)...)));
  };
  switch (term.op()) {
  case Op::Add:
    return rounded(Z3_mk_fpa_add, term[0], term[1]);
  case Op::Sub:
    return rounded(Z3_mk_fpa_sub, term[0], term[1]);
  case Op::Mul:
    return rounded(Z3_mk_fpa_mul, term[0], term[1]);
  case Op::Div:
    return rounded(Z3_mk_fpa_div, term[0], term[1]);
  case Op::Sqrt:
    return rounded(Z3_mk_fpa_sqrt, term[0]);
  case Op::Fma:
    return encodeFma(term);
  case Op::Round:
    if (sort.width > 8)
      return roundToWhole(sort, withOneNaN(term[0]), mode);
    return tabulate(term[0], [&](uint64_t bits) {
      return number(
          sort,
          compute(Op::Round, sort, sort, term.payload(), bits).value_or(0));
    });
  case Op::FloatCast:
    return narrow(sort, toFloat(term[0]), mode);
  case Op::SIToFP:
  case Op::UIToFP:
    return encodeConversion(term);
  case Op::FPToSI:
  case Op::FPToUI:
    return encodeToInteger(term);
  default:
    noMeaning(term.op(), term[0].sort());
  }
}

z3::expr Encoder::encodeFloat(Term term) {
  Sort sort = term[0].sort();
  z3::expr a = (*this)(term[0]), b = (*this)(term.operands().back());
  auto eitherNaN = [&] { return isNaN(sort, a) || isNaN(sort, b); };
  auto bothZero = [&] { return isZero(sort, a) && isZero(sort, b); };
  auto below = [&] { return z3::ult(orderKey(sort, a), orderKey(sort, b)); };
  switch (term.op()) {
  case Op::IsNaN:
    return isNaN(sort, a);
  case Op::Same:
    return a == b || (isNaN(sort, a) && isNaN(sort, b));
  case Op::Eq:
    return !eitherNaN() && (a == b || bothZero());
  case Op::Lt:
    return !eitherNaN() && below() && !bothZero();
  case Op::Min:
  case Op::Max:
    return z3::ite(eitherNaN(), number(sort, fromDouble(sort, NAN)),
                   term.is(Op::Min) ? z3::ite(below(), a, b)
                                    : z3::ite(below(), b, a));
  case Op::Neg:
  case Op::Abs:
    if (isIEEE(sort))
      return term.is(Op::Neg) ? a ^ number(sort, sort.signBit())
                              : a & number(sort, ~sort.signBit());
    return tabulate(term[0], [&](uint64_t bits) {
      return number(sort, compute(term.op(), sort, sort, 0, bits).value_or(0));
    });
  case Op::Quiet: {
    z3::expr anyNaN = encodeLeaf(term);
    constraints.push_back(z3::implies(isNaN(sort, a), isNaN(sort, anyNaN)));
    return z3::ite(isNaN(sort, a), anyNaN, a);
  }
  case Op::Math:
    return encodeMath(term);
  case Op::Rem:
    return unknown(term);
  default: // `encodeArithmetic` fails on what it does not list.
    return precision != Precision::Exact && Solver::isAbstracted(term)
               ? unknown(term)
               : encodeArithmetic(term);
  }
}

} // namespace tosatv
