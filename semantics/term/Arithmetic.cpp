#include "semantics/term/Arithmetic.h"

#include "llvm/ADT/APSInt.h"
#include "llvm/ADT/STLExtras.h"

#include <array>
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

namespace {
struct MathInfo {
  llvm::StringRef name;
  double (*function)(double, double);
  std::vector<double> specialPoints;
};
} // namespace

static const MathInfo &infoOf(MathFunction function) {
  constexpr double inf = INFINITY;
  static const std::array<MathInfo, 25> table{{
      {"acos", [](double x, double) { return std::acos(x); }, {1, inf, -inf}},
      {"acosh", [](double x, double) { return std::acosh(x); }, {1, inf, -inf}},
      {"asin",
       [](double x, double) { return std::asin(x); },
       {0., -0., inf, -inf}},
      {"asinh",
       [](double x, double) { return std::asinh(x); },
       {0., -0., inf, -inf}},
      {"atan", [](double x, double) { return std::atan(x); }, {0., -0.}},
      {"atan2", [](double x, double y) { return std::atan2(x, y); }, {}},
      {"atanh",
       [](double x, double) { return std::atanh(x); },
       {0., -0., 1, -1}},
      {"cbrt",
       [](double x, double) { return std::cbrt(x); },
       {0., -0., inf, -inf}},
      {"cos",
       [](double x, double) { return std::cos(x); },
       {0., -0., inf, -inf}},
      {"cosh",
       [](double x, double) { return std::cosh(x); },
       {0., -0., inf, -inf}},
      {"erf",
       [](double x, double) { return std::erf(x); },
       {0., -0., inf, -inf}},
      {"erfc",
       [](double x, double) { return std::erfc(x); },
       {0., -0., inf, -inf}},
      {"exp",
       [](double x, double) { return std::exp(x); },
       {0., -0., inf, -inf}},
      {"exp2",
       [](double x, double) { return std::exp2(x); },
       {0., -0., inf, -inf}},
      {"expm1",
       [](double x, double) { return std::expm1(x); },
       {0., -0., inf, -inf}},
      {"log",
       [](double x, double) { return std::log(x); },
       {0., -0., 1, inf, -inf}},
      {"log10",
       [](double x, double) { return std::log10(x); },
       {0., -0., 1, inf, -inf}},
      {"log1p",
       [](double x, double) { return std::log1p(x); },
       {0., -0., -1, inf, -inf}},
      {"log2",
       [](double x, double) { return std::log2(x); },
       {0., -0., 1, inf, -inf}},
      {"pow", [](double x, double y) { return std::pow(x, y); }, {}},
      {"rsqrt",
       [](double x, double) { return 1 / std::sqrt(x); },
       {0., -0., inf, -inf}},
      {"sin",
       [](double x, double) { return std::sin(x); },
       {0., -0., inf, -inf}},
      {"sinh",
       [](double x, double) { return std::sinh(x); },
       {0., -0., inf, -inf}},
      {"tan",
       [](double x, double) { return std::tan(x); },
       {0., -0., inf, -inf}},
      {"tanh",
       [](double x, double) { return std::tanh(x); },
       {0., -0., inf, -inf}},
  }};
  return table[static_cast<size_t>(function)];
}

llvm::StringRef nameOf(MathFunction function) { return infoOf(function).name; }

ArrayRef<double> specialPoints(MathFunction function) {
  return infoOf(function).specialPoints;
}

bool isSpecialCase(MathFunction function, Sort sort, ArrayRef<uint64_t> args) {
  double x = toDouble(sort, args[0]);
  if (function == MathFunction::Pow)
    return x == 1 || toDouble(sort, args[1]) == 0;
  if (args.size() != 1)
    return false;
  return std::isnan(x) || llvm::is_contained(specialPoints(function), x);
}

// At least as wide as each bound that the TOSA specification gives.
double errorBound(MathFunction function, Sort sort, ArrayRef<uint64_t> args,
                  double result) {
  int precision =
      static_cast<int>(APFloat::semanticsPrecision(sort.semantics()));
  double epsilon = std::ldexp(1, 1 - precision);
  double x = std::abs(toDouble(sort, args[0]));
  double relative = epsilon * std::abs(result);
  switch (function) {
  case MathFunction::Exp:
  case MathFunction::Exp2:
    return relative * (3 + 2 * x);
  case MathFunction::Pow:
    return result == 0
               ? 0
               : relative * (4 + 4 * std::abs(std::log(std::abs(result))));
  case MathFunction::Sin:
  case MathFunction::Cos:
    return std::max(x * epsilon, std::sqrt(epsilon));
  case MathFunction::Log:
    return std::max(5 * relative, 5 * epsilon);
  case MathFunction::Tanh:
    return std::max(relative * (4 + 4 * std::min(x, 16.0)), epsilon);
  default:
    return 5 * relative;
  }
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
  default:
    return std::nearbyint(x);
  }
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
  case Op::Fma: {
    if (!isIEEE(sort))
      return fromDouble(sort, std::fma(x, y, toDouble(from, args[2])));
    APFloat result = toAPFloat(sort, a);
    result.fusedMultiplyAdd(toAPFloat(sort, b), toAPFloat(sort, args[2]),
                            nearest);
    return result.bitcastToAPInt().getZExtValue();
  }
  case Op::Round:
    return fromDouble(sort,
                      roundToWhole(x, static_cast<RoundingMode>(payload)));
  case Op::IsNaN:
    return std::isnan(x);
  case Op::Same:
    return isSame(from, a, b);
  case Op::Math:
    return fromDouble(
        sort, infoOf(static_cast<MathFunction>(payload)).function(x, y));
  case Op::FloatCast:
    return fromDouble(sort, x, static_cast<RoundingMode>(payload));
  case Op::FPToSI:
  case Op::FPToUI:
    return toInteger(sort, x, op == Op::FPToSI);
  default: // Bitcast and Quiet.
    return a;
  }
}

static std::optional<uint64_t> computeIndex(Op op, Sort sort,
                                            ArrayRef<uint64_t> args) {
  if (op == Op::FromIndex)
    return args[0] & sort.mask();
  __int128_t x = static_cast<int64_t>(args[0]),
             y = static_cast<int64_t>(args[1]);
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
  default:
    return computeInteger(op, Sort::index(), args[0], args[1]);
  }
  if (result != static_cast<int64_t>(result))
    return std::nullopt;
  return static_cast<uint64_t>(result);
}

static uint64_t toFloat(Sort sort, const APInt &value, bool isSigned) {
  if (!isIEEE(sort))
    return fromDouble(sort, value.roundToDouble(isSigned));
  APFloat result(sort.semantics());
  result.convertFromAPInt(value, isSigned, nearest);
  return result.bitcastToAPInt().getZExtValue();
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
  case Op::UIToFP:
    return toFloat(sort, APInt(from.width, a), op == Op::SIToFP);
  default:
    return computeInteger(op, from, a, args[1]);
  }
}

} // namespace tosatv
