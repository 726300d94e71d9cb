// The bounds are those of the Precision Requirements of each TOSA operator. The
// math dialect states none, so its other functions get that of ERF.

#include "semantics/term/MathFunctions.h"

#include "semantics/term/Arithmetic.h"
#include "semantics/term/MultiPrecision.h"

#include "llvm/ADT/STLExtras.h"

#include <array>
#include <bit>
#include <cmath>
#include <numbers>

namespace tosatv {

using llvm::ArrayRef;

namespace {

/// A function's value at one point, with the measures that bounds are given in.
struct Point {
  Point(Sort sort, double x, double y, double result)
      : sort(sort), x(x), y(y), result(result), tiny(smallestNormal(sort)),
        epsilon(epsilonOf(sort)) {}

  /// At least one ULP of `value`, and less than two.
  double unitOf(double value) const {
    return epsilon * std::max(std::abs(value), tiny);
  }
  /// The units of error of an exponential of `exponent`.
  double expUnits(double exponent) const {
    return (sort.width >= 32 ? 3 : 1) + 2 * std::abs(exponent);
  }

  Sort sort;
  double x, y, result, tiny, epsilon;
};

struct MathInfo {
  llvm::StringRef name;
  unsigned arity;
  double (*function)(double, double);
  double (*error)(const Point &);
  std::vector<double> specialPoints;
};

} // namespace

template <int Count> static double ulps(const Point &at) {
  return Count * at.unitOf(at.result);
}

static double expError(const Point &at) {
  return at.unitOf(at.result) * at.expUnits(at.x);
}

static double logError(const Point &at) {
  return std::max(ulps<5>(at), at.epsilon / 2);
}

static double tanhError(const Point &at) {
  return std::max(4 * expError(at), at.epsilon / 2);
}

static double sinError(const Point &at) {
  return std::max(2 * at.unitOf(at.x) / std::sqrt(at.epsilon),
                  std::numbers::pi * at.tiny);
}

static double cosError(const Point &at) {
  return std::sqrt(at.epsilon) * (1 + std::abs(at.x));
}

/// That of exp(y * log(x)), where the product has an error of its own.
static double powError(const Point &at) {
  if (at.x == 0 || std::isinf(at.x) || std::isinf(at.y))
    return 0;
  double exponent = at.y * std::log(std::abs(at.x));
  double slip =
      std::max(5.5 * at.unitOf(exponent), 0.55 * at.epsilon * std::abs(at.y));
  double carried = at.result == 0 ? 0 : std::abs(at.result) * std::expm1(slip);
  return carried + at.unitOf(at.result) * at.expUnits(exponent + slip);
}

static const MathInfo &infoOf(MathFunction function) {
  constexpr double inf = INFINITY;
  static const std::vector<double> ends{0., -0., inf, -inf};
  static const auto table = std::to_array<MathInfo>({
      {"acos",
       1,
       [](double x, double) { return std::acos(x); },
       ulps<5>,
       {1, inf, -inf}},
      {"acosh",
       1,
       [](double x, double) { return std::acosh(x); },
       ulps<5>,
       {1, inf, -inf}},
      {"asin", 1, [](double x, double) { return std::asin(x); }, ulps<5>, ends},
      {"asinh", 1, [](double x, double) { return std::asinh(x); }, ulps<5>,
       ends},
      {"atan",
       1,
       [](double x, double) { return std::atan(x); },
       ulps<5>,
       {0., -0.}},
      {"atan2",
       2,
       [](double x, double y) { return std::atan2(x, y); },
       ulps<5>,
       {}},
      {"atanh",
       1,
       [](double x, double) { return std::atanh(x); },
       ulps<5>,
       {0., -0., 1, -1}},
      {"cbrt", 1, [](double x, double) { return std::cbrt(x); }, ulps<5>, ends},
      {"cos", 1, [](double x, double) { return std::cos(x); }, cosError, ends},
      {"cosh", 1, [](double x, double) { return std::cosh(x); }, ulps<5>, ends},
      {"erf", 1, [](double x, double) { return std::erf(x); }, ulps<5>, ends},
      {"erfc", 1, [](double x, double) { return std::erfc(x); }, ulps<5>, ends},
      {"exp", 1, [](double x, double) { return std::exp(x); }, expError, ends},
      {"exp2", 1, [](double x, double) { return std::exp2(x); }, expError,
       ends},
      {"expm1", 1, [](double x, double) { return std::expm1(x); }, ulps<5>,
       ends},
      {"log",
       1,
       [](double x, double) { return std::log(x); },
       logError,
       {0., -0., 1, inf, -inf}},
      {"log10",
       1,
       [](double x, double) { return std::log10(x); },
       ulps<5>,
       {0., -0., 1, inf, -inf}},
      {"log1p",
       1,
       [](double x, double) { return std::log1p(x); },
       ulps<5>,
       {0., -0., -1, inf, -inf}},
      {"log2",
       1,
       [](double x, double) { return std::log2(x); },
       ulps<5>,
       {0., -0., 1, inf, -inf}},
      {"pow",
       2,
       [](double x, double y) { return std::pow(x, y); },
       powError,
       {}},
      {"rsqrt", 1, [](double x, double) { return 1 / std::sqrt(x); }, ulps<2>,
       ends},
      {"sin", 1, [](double x, double) { return std::sin(x); }, sinError, ends},
      {"sinh", 1, [](double x, double) { return std::sinh(x); }, ulps<5>, ends},
      {"tan", 1, [](double x, double) { return std::tan(x); }, ulps<5>, ends},
      {"tanh", 1, [](double x, double) { return std::tanh(x); }, tanhError,
       ends},
  });
  static_assert(std::tuple_size_v<decltype(table)> == numMathFunctions);
  return table.at(static_cast<size_t>(function));
}

llvm::StringRef nameOf(MathFunction function) { return infoOf(function).name; }

unsigned arityOf(MathFunction function) { return infoOf(function).arity; }

double referenceValue(MathFunction function, double x, double y) {
  return infoOf(function).function(x, y);
}

uint64_t roundedValue(MathFunction function, Sort sort, double x, double y) {
  double value = referenceValue(function, x, y);
  if (sort == Sort::f64() || std::isnan(value) ||
      fromDouble(sort, value * (1 - referenceSlack)) ==
          fromDouble(sort, value * (1 + referenceSlack)))
    return fromDouble(sort, value);
  // An inexact result gets an odd last bit, so that it rounds only once.
  BigFloat precise;
  bool isExact = applyPrecisely(function, precise, BigFloat(x), BigFloat(y),
                                MPFR_RNDZ) == 0;
  value = mpfr_get_d(precise.value, MPFR_RNDZ);
  isExact &= mpfr_cmp_d(precise.value, value) == 0;
  return fromDouble(
      sort, std::bit_cast<double>(std::bit_cast<uint64_t>(value) | !isExact));
}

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

bool mustBeExact(MathFunction function, Sort sort, ArrayRef<uint64_t> args) {
  // Every library is exact at 1, but LOG and POW only have their bounds there.
  if (function == MathFunction::Log && toDouble(sort, args[0]) == 1)
    return false;
  if (function == MathFunction::Pow)
    return toDouble(sort, args[1]) == 0;
  return isSpecialCase(function, sort, args);
}

static Tolerated within(const Point &at, double error) {
  double size = std::abs(at.result);
  if (!std::isfinite(size) || error == 0)
    return {at.result, at.result, at.result};
  double low = size - error, high = size + error;
  // What may be subnormal may be flushed, and an end that is out of range
  // becomes infinite.
  if (low < at.tiny)
    low = std::min(low, 0.0);
  for (double *end : {&low, &high})
    if (std::abs(*end) > largestFinite(at.sort))
      *end = std::copysign(INFINITY, *end);
  return std::signbit(at.result) ? Tolerated{-high, at.result, -low}
                                 : Tolerated{low, at.result, high};
}

Tolerated toleratedResults(MathFunction function, Sort sort, double x,
                           double y) {
  Point at(sort, x, y, referenceValue(function, x, y));
  return within(at, infoOf(function).error(at));
}

Tolerated toleratedSigmoid(Sort sort, double x) {
  Point at(sort, x, x, 1 / (1 + std::exp(-x)));
  // The sum and the quotient add half a unit each. In the narrow formats that
  // is SIGMOID's own bound, and in f32 it is two units more.
  return within(at, at.unitOf(at.result) * (at.expUnits(x) + 1));
}

} // namespace tosatv
