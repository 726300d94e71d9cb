#include "semantics/term/Arithmetic.h"

#include "semantics/term/MathFunctions.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace tosatv {

using llvm::APFloat;
using llvm::APInt;
using llvm::ArrayRef;
using llvm::RoundingMode;

constexpr RoundingMode nearest = RoundingMode::NearestTiesToEven;

static APFloat toAPFloat(Sort sort, uint64_t bits) {
  return {sort.semantics(), APInt(sort.width, bits)};
}

double toDouble(Sort sort, uint64_t bits) {
  if (sort == Sort::f64())
    return std::bit_cast<double>(bits);
  if (sort == Sort::f32())
    return std::bit_cast<float>(static_cast<uint32_t>(bits));
  APFloat value = toAPFloat(sort, bits);
  return value.isNaN() ? NAN : value.convertToDouble();
}

double numberOf(Sort sort, uint64_t bits) {
  return sort.isFloat()
             ? toDouble(sort, bits)
             : static_cast<double>(llvm::SignExtend64(bits, sort.width));
}

uint64_t fromDouble(Sort sort, double value, RoundingMode mode) {
  const llvm::fltSemantics &semantics = sort.semantics();
  bool isUnsigned = !APFloat::semanticsHasSignedRepr(semantics);
  if (std::isnan(value) || (isUnsigned && value < 0))
    return APFloat::semanticsHasNaN(semantics)
               ? APFloat::getQNaN(semantics).bitcastToAPInt().getZExtValue()
               : 0;
  if (sort == Sort::f64())
    return std::bit_cast<uint64_t>(value);
  if (sort == Sort::f32() && mode == nearest)
    return std::bit_cast<uint32_t>(static_cast<float>(value));
  if (isUnsigned && value <= toDouble(sort, 0))
    return 0;
  if (!APFloat::semanticsHasNaN(semantics))
    value = std::clamp(value, -largestFinite(sort), largestFinite(sort));
  APFloat result(value);
  bool inexact = false;
  result.convert(semantics, mode, &inexact);
  return result.bitcastToAPInt().getZExtValue();
}

bool wasRounded(Op op, Sort from, llvm::ArrayRef<uint64_t> args,
                double result) {
  double a = numberOf(from, args[0]), b = numberOf(from, args.back());
  switch (op) {
  case Op::Add:
    return result - a != b || result - b != a;
  case Op::Sub:
    return a - result != b || result + b != a;
  case Op::Mul:
    return std::fma(a, b, -result) != 0;
  case Op::Div:
    return std::fma(result, b, -a) != 0;
  case Op::Sqrt:
    return std::fma(result, result, -a) != 0;
  case Op::Fma:
    return std::fma(a, numberOf(from, args[1]), b - result) != 0;
  case Op::FloatCast:
  case Op::SIToFP:
    return result != a;
  case Op::UIToFP:
    return result != static_cast<double>(args[0]);
  default: // These are exact, or have errors of their own.
    return false;
  }
}

int precisionOf(Sort sort) {
  return static_cast<int>(APFloat::semanticsPrecision(sort.semantics()));
}

double epsilonOf(Sort sort) {
  return 2 / static_cast<double>(uint64_t(1) << precisionOf(sort));
}

double ulpOf(Sort sort, double value) {
  return std::ldexp(
      epsilonOf(sort),
      std::ilogb(std::max(std::abs(value), smallestNormal(sort))));
}

bool mayBeRounded(Sort sort, double value) {
  if (value == 0 || !std::isfinite(value))
    return false;
  int precision = precisionOf(sort), exponent = 0;
  double digits = std::ldexp(std::frexp(value, &exponent), precision / 2);
  return digits != std::trunc(digits) &&
         (value != std::trunc(value) || exponent > precision);
}

bool isNaN(Sort sort, uint64_t bits) {
  return std::isnan(toDouble(sort, bits));
}

bool isSame(Sort sort, uint64_t a, uint64_t b) {
  return a == b || (sort.isFloat() && isNaN(sort, a) && isNaN(sort, b));
}

bool isIEEE(Sort sort) { return APFloat::semanticsHasInf(sort.semantics()); }

bool hasNaN(Sort sort) { return APFloat::semanticsHasNaN(sort.semantics()); }

/// Whether one bit is the sign of every value, zeros and NaNs too.
static bool hasSignBit(Sort sort) {
  return isIEEE(sort) || fromDouble(sort, -0.0) == sort.signBit();
}

double largestFinite(Sort sort) {
  return APFloat::getLargest(sort.semantics()).convertToDouble();
}

double smallestNormal(Sort sort) {
  return APFloat::getSmallestNormalized(sort.semantics()).convertToDouble();
}

/// Of the two doubles around a real number, the one whose last bit is set. It
/// is never a tie of a narrower format, so it rounds to one as the real does.
/// `excess` has the sign of the real less `near`.
static double roundToOdd(double near, double excess) {
  if (excess == 0 || !std::isfinite(near) || std::bit_cast<uint64_t>(near) & 1)
    return near;
  return std::nextafter(near, excess > 0 ? INFINITY : -INFINITY);
}

static uint64_t multiplyAdd(Sort sort, double x, double y, double z) {
  if (sort == Sort::f64())
    return fromDouble(sort, std::fma(x, y, z));
  // The product is exact, and so is what the sum drops of the smaller addend.
  double product = x * y, sum = product + z;
  double excess = std::abs(product) < std::abs(z) ? product - (sum - z)
                                                  : z - (sum - product);
  return fromDouble(sort, roundToOdd(sum, excess));
}

static double roundToWhole(double x, RoundingMode mode) {
  switch (mode) {
  case RoundingMode::TowardZero:
    return std::trunc(x);
  case RoundingMode::TowardPositive:
    return std::ceil(x);
  case RoundingMode::TowardNegative:
    return std::floor(x);
  case RoundingMode::NearestTiesToAway:
    return std::round(x);
  case RoundingMode::NearestTiesToEven:
    return std::nearbyint(x);
  case RoundingMode::Dynamic:
  case RoundingMode::Invalid:
    break;
  }
  noMeaning(Op::Round, Sort::f64());
}

static uint64_t toInteger(Sort sort, double x, bool isSigned) {
  double whole = std::trunc(x), limit = std::ldexp(1, sort.width - isSigned);
  bool fits = whole >= (isSigned ? -limit : 0) && whole < limit;
  if (!fits)
    return 0;
  return isSigned ? static_cast<int64_t>(whole) & sort.mask()
                  : static_cast<uint64_t>(whole);
}

// A double has over twice the precision of every narrower format, so rounding
// the basic operations twice gives the correctly rounded result.
static uint64_t computeFloat(Op op, Sort sort, Sort from, uint64_t payload,
                             ArrayRef<uint64_t> args) {
  uint64_t a = args[0], b = args.size() > 1 ? args[1] : a;
  double x = toDouble(from, a), y = toDouble(from, b);
  switch (op) {
  case Op::Add:
    return fromDouble(sort, x + y);
  case Op::Sub:
    return fromDouble(sort, x - y);
  case Op::Mul:
    return fromDouble(sort, x * y);
  case Op::Div:
    return fromDouble(sort, x / y);
  case Op::Rem:
    return fromDouble(sort, std::fmod(x, y));
  case Op::Min:
  case Op::Max:
    if (std::isnan(x) || std::isnan(y))
      return fromDouble(sort, NAN);
    return (x == y ? std::signbit(x) : x < y) == (op == Op::Min) ? a : b;
  case Op::Eq:
    return x == y;
  case Op::Lt:
    return x < y;
  case Op::Neg:
    return hasSignBit(sort) ? a ^ sort.signBit() : fromDouble(sort, -x);
  case Op::Abs:
    return hasSignBit(sort) ? a & ~sort.signBit()
                            : fromDouble(sort, std::abs(x));
  case Op::Sqrt:
    return fromDouble(sort, std::sqrt(x));
  case Op::Fma:
    return multiplyAdd(sort, x, y, toDouble(from, args[2]));
  case Op::Round:
    return fromDouble(sort,
                      roundToWhole(x, static_cast<RoundingMode>(payload)));
  case Op::IsNaN:
    return std::isnan(x);
  case Op::Same:
    return isSame(from, a, b);
  case Op::Math:
    return roundedValue(static_cast<MathFunction>(payload), sort, x, y);
  case Op::FloatCast:
    return fromDouble(sort, x, static_cast<RoundingMode>(payload));
  case Op::FPToSI:
  case Op::FPToUI:
    return toInteger(sort, x, op == Op::FPToSI);
  case Op::Bitcast:
  case Op::Quiet:
    return a;
  default:
    noMeaning(op, from);
  }
}

static std::optional<uint64_t> computeIndex(Op op, Sort sort,
                                            ArrayRef<uint64_t> args) {
  if (op == Op::FromIndex)
    return args[0] & sort.mask();
  __int128_t x = static_cast<int64_t>(args[0]),
             y = static_cast<int64_t>(args.back());
  auto quotient = [&] {
    return y == 0 ? 0 : x / y - (x % y != 0 && (x < 0) != (y < 0));
  };
  __int128_t result = 0;
  switch (op) {
  case Op::Add:
    result = x + y;
    break;
  case Op::Sub:
    result = x - y;
    break;
  case Op::Mul:
    result = x * y;
    break;
  case Op::Div:
    result = quotient();
    break;
  case Op::Rem:
    result = x - y * quotient();
    break;
  case Op::Min:
  case Op::Max:
  case Op::Eq:
  case Op::Lt:
    return computeInteger(op, Sort::index(), args[0], args[1]);
  default:
    noMeaning(op, Sort::index());
  }
  if (result != static_cast<int64_t>(result))
    return std::nullopt;
  return static_cast<uint64_t>(result);
}

static uint64_t toFloat(Sort sort, __int128_t value) {
  auto near = static_cast<double>(value);
  auto excess = static_cast<double>(value - static_cast<__int128_t>(near));
  return fromDouble(sort,
                    sort == Sort::f64() ? near : roundToOdd(near, excess));
}

std::optional<uint64_t> compute(Op op, Sort sort, Sort from, uint64_t payload,
                                ArrayRef<uint64_t> args) {
  if (op == Op::Loose)
    return args[0];
  if (from.isFloat())
    return computeFloat(op, sort, from, payload, args);
  if (from.isIndex())
    return computeIndex(op, sort, args);
  uint64_t a = args[0];
  switch (op) {
  case Op::Clz:
    return (std::countl_zero(a) - (64 - from.width)) & sort.mask();
  case Op::Popcount:
    return std::popcount(a);
  case Op::SExt:
  case Op::ToIndex:
    return llvm::SignExtend64(a, from.width) & sort.mask();
  case Op::ZExt:
  case Op::Trunc:
  case Op::Bitcast:
    return a & sort.mask();
  case Op::SIToFP:
    return toFloat(sort, llvm::SignExtend64(a, from.width));
  case Op::UIToFP:
    return toFloat(sort, a);
  default: // It fails on what it does not list.
    return computeInteger(op, from, a, args.back());
  }
}

} // namespace tosatv
