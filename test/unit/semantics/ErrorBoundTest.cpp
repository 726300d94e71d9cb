// The tolerated results of each transcendental, against the bounds of TOSA 1.0.

#include "semantics/eval/Samples.h"
#include "semantics/term/Arithmetic.h"
#include "semantics/term/MathFunctions.h"

#include <cmath>
#include <gtest/gtest.h>
#include <numbers>

using namespace tosatv;
using enum MathFunction;

namespace {

struct Format {
  llvm::APFloat::Semantics semantics;
  double epsilon, leastNormal, expBase;
};

std::ostream &operator<<(std::ostream &out, const Format &format) {
  return out << format.semantics;
}

class ErrorBounds : public testing::TestWithParam<Format> {
protected:
  Sort sort =
      Sort::floating(llvm::APFloat::EnumToSemantics(GetParam().semantics));
  double eps = GetParam().epsilon, least = GetParam().leastNormal,
         base = GetParam().expBase;

  double size(double value) const { return std::max(std::abs(value), least); }
  double ulp(double value) const {
    return std::ldexp(eps, std::ilogb(size(value)));
  }

  std::vector<double> arguments() const {
    std::vector<double> values;
    for (uint64_t bits : cornerValues(sort))
      values.push_back(toDouble(sort, bits));
    for (uint64_t n = 0; n < 200; ++n)
      values.push_back(toDouble(sort, randomValue(sort, Spread::Wide, n)));
    llvm::erase_if(values,
                   [](double x) { return !std::isfinite(x) || x == 0; });
    return values;
  }

  /// `results` must take in all of `bound`, and no more than twice as much.
  void expectBound(Tolerated results, double bound, double x) const {
    double r = results.reference;
    if (!std::isfinite(r) || !(std::abs(r) - bound <= largestFinite(sort)))
      return;
    SCOPED_TRACE(x);
    constexpr double nearlyOne = 1 - 1e-9;
    EXPECT_LE(results.low, r - bound * nearlyOne);
    EXPECT_GE(results.high, r + bound * nearlyOne);
    double reach = 2 * bound / nearlyOne;
    if (std::abs(r) - reach < least ||
        std::abs(r) + reach > largestFinite(sort))
      return;
    EXPECT_GE(results.low, r - reach);
    EXPECT_LE(results.high, r + reach);
  }
};

TEST_P(ErrorBounds, AreThoseOfTheSpecification) {
  for (double x : arguments()) {
    auto expect = [&](MathFunction function, double bound) {
      SCOPED_TRACE(nameOf(function).str());
      expectBound(toleratedResults(function, sort, x, x), bound, x);
    };
    double m = std::abs(x);
    expect(Rsqrt, 2 * ulp(1 / std::sqrt(m)));
    expect(Erf, 5 * ulp(std::erf(x)));
    expect(Exp, eps * size(std::exp(x)) * (base + 2 * m));
    expect(Tanh, eps * std::max(4 * size(std::tanh(x)) * (base + 2 * m), 0.5));
    expect(Log, eps * std::max(5 * size(std::log(m)), 0.5));
    expect(Sin,
           std::max(2 * std::sqrt(eps) * size(x), std::numbers::pi * least));
    expect(Cos, std::sqrt(eps) * (1 + m));
    expectBound(toleratedSigmoid(sort, x),
                eps * size(1 / (1 + std::exp(-x))) * (2 + 2 * m), x);
    for (double y : {-3.0, 0.5, 2.0, 100.0}) {
      double r = std::pow(m, y), t = y * std::log(m);
      double slip = eps * std::max(5.5 * size(t), 0.55 * std::abs(y));
      expectBound(toleratedResults(Pow, sort, m, y),
                  r * std::expm1(slip) +
                      eps * size(r) * (base + 2 * std::abs(t + slip)),
                  x);
    }
  }
}

TEST_P(ErrorBounds, ReachZeroAndInfinity) {
  double top = std::log(largestFinite(sort));
  for (double x : {top - eps, top + eps}) {
    Tolerated results = toleratedResults(Exp, sort, x, x);
    EXPECT_LT(results.low, largestFinite(sort));
    EXPECT_EQ(results.high, INFINITY);
  }
  EXPECT_EQ(toleratedResults(Sinh, sort, top + 2, 0).low, INFINITY);
  EXPECT_LE(toleratedResults(Exp, sort, std::log(least), 0).low, 0);
  EXPECT_EQ(toleratedResults(Erf, sort, -least / 2, 0).high, 0);
  EXPECT_GT(toleratedResults(Exp, sort, -1000, 0).high, 0);
}

TEST_P(ErrorBounds, VanishOnlyAtSpecialValues) {
  uint64_t zero = 0, one = fromDouble(sort, 1), two = fromDouble(sort, 2);
  EXPECT_TRUE(mustBeExact(Sin, sort, zero));
  EXPECT_TRUE(mustBeExact(Pow, sort, {two, zero}));
  EXPECT_FALSE(mustBeExact(Sin, sort, zero + 1));
  EXPECT_FALSE(mustBeExact(Log, sort, one));
  EXPECT_FALSE(mustBeExact(Pow, sort, {one, two}));
}

INSTANTIATE_TEST_SUITE_P(
    Formats, ErrorBounds,
    testing::Values(Format{llvm::APFloat::S_IEEEsingle, 0x1p-23, 0x1p-126, 3},
                    Format{llvm::APFloat::S_IEEEhalf, 0x1p-10, 0x1p-14, 1},
                    Format{llvm::APFloat::S_BFloat, 0x1p-7, 0x1p-126, 1}));

} // namespace
