// Floats stay bit vectors, and enter Z3's float theory only to be rounded.
// Formats that Z3 lacks have at most 8 bits, and go through tables.

#include "encoder/smt/Encoder.h"

#include "semantics/term/Arithmetic.h"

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
  if (!isNative(sort))
    sort = Sort::f64();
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
  default:
    return {z3, Z3_mk_fpa_rne(z3)};
  }
}

z3::expr Encoder::toFloat(Term term) {
  Sort sort = term.sort();
  z3::expr bits =
      isNative(sort) ? (*this)(term) : tabulate(term, [&](uint64_t pattern) {
        return number(Sort::f64(),
                      fromDouble(Sort::f64(), toDouble(sort, pattern)));
      });
  return {z3, Z3_mk_fpa_to_fp_bv(z3, bits, floatSort(sort))};
}

/// The bits of `value`, which has the sort that `floatSort` gives.
z3::expr Encoder::fromFloat(Sort sort, const z3::expr &value,
                            RoundingMode mode) {
  z3::expr bits(z3, Z3_mk_fpa_to_ieee_bv(z3, value));
  if (!isNative(sort)) {
    // The result only changes at a value of the format or midway between two.
    std::vector<double> values{0, INFINITY};
    for (uint64_t pattern = 0; pattern <= sort.mask(); ++pattern)
      if (double x = toDouble(sort, pattern); x > 0)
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
    bits = among(starts);
  }
  return z3::ite(value.mk_is_nan(), number(sort, fromDouble(sort, NAN)), bits);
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
  Sort sort = term.sort(), from = term[0].sort();
  bool hasMode = term.is(Op::Round) || term.is(Op::FloatCast);
  RoundingMode mode =
      hasMode ? static_cast<RoundingMode>(term.payload()) : nearest;
  z3::expr rounding = roundingMode(mode);
  auto rounded = [&](Z3_ast value) {
    return fromFloat(sort, z3::expr(z3, value),
                     term.is(Op::FloatCast) ? mode : nearest);
  };
  if (!from.isFloat()) {
    z3::expr bits = bitsOf(term[0]);
    z3::sort target = floatSort(sort);
    return rounded((term.is(Op::SIToFP) ? Z3_mk_fpa_to_fp_signed
                                        : Z3_mk_fpa_to_fp_unsigned)(
        z3, rounding, bits, target));
  }

  // Z3 4.8 rounds the smallest formats to whole numbers wrongly.
  if (term.is(Op::Round) && sort.width <= 8)
    return tabulate(term[0], [&](uint64_t bits) {
      return number(
          sort,
          compute(Op::Round, sort, sort, term.payload(), bits).value_or(0));
    });

  z3::expr a = toFloat(term[0]), b = toFloat(term[term.operands().size() > 1]);
  switch (term.op()) {
  case Op::Add:
    return rounded(Z3_mk_fpa_add(z3, rounding, a, b));
  case Op::Sub:
    return rounded(Z3_mk_fpa_sub(z3, rounding, a, b));
  case Op::Mul:
    return rounded(Z3_mk_fpa_mul(z3, rounding, a, b));
  case Op::Div:
    return rounded(Z3_mk_fpa_div(z3, rounding, a, b));
  case Op::Sqrt:
    return rounded(Z3_mk_fpa_sqrt(z3, rounding, a));
  case Op::Fma: {
    z3::expr c = toFloat(term[2]);
    return rounded(Z3_mk_fpa_fma(z3, rounding, a, b, c));
  }
  case Op::Round:
    return rounded(Z3_mk_fpa_round_to_integral(z3, rounding, a));
  case Op::FloatCast: {
    z3::sort target = floatSort(sort);
    return rounded(Z3_mk_fpa_to_fp_float(z3, rounding, a, target));
  }
  default: { // FPToSI and FPToUI.
    bool isSigned = term.is(Op::FPToSI);
    z3::expr truncating = roundingMode(RoundingMode::TowardZero);
    z3::sort wide = floatSort(Sort::f64());
    z3::expr exact(z3, Z3_mk_fpa_to_fp_float(z3, rounding, a, wide));
    double limit = std::ldexp(1, sort.width - isSigned),
           least = isSigned ? -limit : 0;
    z3::expr fits =
        exact >
            z3.fpa_val(std::min(least - 1, std::nextafter(least, -INFINITY))) &&
        exact < z3.fpa_val(limit);
    z3::expr whole(z3, (isSigned ? Z3_mk_fpa_to_sbv : Z3_mk_fpa_to_ubv)(
                           z3, truncating, a, sort.width));
    return fromBits(z3::ite(fits, whole, z3.bv_val(0, sort.width)));
  }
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
  default:
    return precision == Precision::Abstract ? unknown(term)
                                            : encodeArithmetic(term);
  }
}

} // namespace tosatv
