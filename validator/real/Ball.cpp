#include "validator/real/Ball.h"

#include "semantics/term/MultiPrecision.h"
#include "semantics/term/Work.h"

#include "llvm/ADT/STLExtras.h"

#include <array>

namespace tosatv {

/// No part of a ball is between 0 and this, so that no product underflows.
constexpr double tiny = 0x1p-450;
/// It covers the roundings of the few operations that compute a radius.
constexpr double upward = 1 + 0x1p-48;
constexpr Work preciseWork = 1000;

Ball Ball::around(double high, double low, double radius) {
  Ball ball;
  addExactly(high, low, ball.high, ball.low);
  ball.radius = radius;
  for (double *part : {&ball.high, &ball.low})
    if (*part != 0 && std::abs(*part) < tiny)
      ball.radius += std::abs(std::exchange(*part, 0));
  if (ball.radius != 0)
    ball.radius = std::max(ball.radius * upward, tiny);
  return std::isfinite(ball.high + ball.low + radius) ? ball : unknown();
}

Ball Ball::of(double value) {
  return std::isinf(value) || value == 0 || std::abs(value) >= tiny
             ? Ball{value}
             : around(value, 0, 0);
}

std::optional<int> Ball::sign() const {
  if (high == 0 && radius == 0)
    return 0;
  if (std::abs(high) > radius * upward)
    return high < 0 ? -1 : 1;
  return std::nullopt;
}

double Ball::lower() const { return -(-*this).upper(); }

double Ball::upper() const {
  return isDouble() ? high
                    : std::nextafter(high + (std::abs(low) + radius) * upward,
                                     INFINITY);
}

Ball Ball::widened(double by) const {
  return isInfinite() ? *this : around(high, low, radius + by);
}

Ball operator-(Ball a) { return {-a.high, -a.low, a.radius}; }

Ball operator+(Ball a, Ball b) {
  if (!a.isKnown() || !b.isKnown())
    return Ball::unknown();
  if (a.isInfinite() || b.isInfinite())
    return Ball::of(a.high + b.high);
  double high = 0, carry = 0, low = 0, first = 0, second = 0;
  addExactly(a.high, b.high, high, carry);
  addExactly(a.low, b.low, low, first);
  addExactly(low, carry, low, second);
  return Ball::around(high, low,
                      a.radius + b.radius + std::abs(first) + std::abs(second));
}

Ball operator*(Ball a, Ball b) {
  if (a.isInfinite() || b.isInfinite())
    return a.sign() && b.sign() ? Ball::of(a.high * b.high) : Ball::unknown();
  double high = a.high * b.high, low = std::fma(a.high, b.high, -high),
         radius = std::abs(a.low * b.low) + a.radius * b.radius +
                  std::abs(a.high) * b.radius + std::abs(b.high) * a.radius;
  for (auto [x, y] : {std::pair(a.high, b.low), std::pair(a.low, b.high)}) {
    if (x == 0 || y == 0)
      continue;
    double part = x * y, lost = 0;
    addExactly(low, part, low, lost);
    radius += std::abs(lost) + std::abs(std::fma(x, y, -part));
  }
  return Ball::around(high, low, radius);
}

Ball hull(Ball a, Ball b) {
  if (a.isInfinite() || b.isInfinite())
    return a.high == b.high ? a : Ball::unknown();
  Ball gap = Ball{a.high, a.low} - Ball{b.high, b.low};
  return Ball::around(a.high, a.low,
                      std::max(a.radius, gap.magnitude() + b.radius));
}

std::optional<int> compare(Ball a, Ball b) {
  return a.isInfinite() && a.high == b.high ? 0 : (a - b).sign();
}

Ball max(Ball a, Ball b) {
  std::optional<int> order = compare(a, b);
  if (order)
    return *order < 0 ? b : a;
  // The maximum moves no further than its operands do.
  Ball first{a.high, a.low}, second{b.high, b.low};
  Ball greater =
      std::pair(a.high, a.low) < std::pair(b.high, b.low) ? second : first;
  return a.isKnown() && b.isKnown()
             ? greater.widened(std::max(a.radius, b.radius))
             : Ball::unknown();
}

static void setToEnd(BigFloat &end, Ball ball, bool isUpper) {
  mpfr_rnd_t mode = isUpper ? MPFR_RNDU : MPFR_RNDD;
  mpfr_set_d(end.value, ball.high, mode);
  mpfr_add_d(end.value, end.value, ball.low, mode);
  mpfr_add_d(end.value, end.value, isUpper ? ball.radius : -ball.radius, mode);
}

/// A ball around the number of which `rounded` is the nearest.
static Ball ballAround(BigFloat &rounded, bool isExact) {
  double high = mpfr_get_d(rounded.value, MPFR_RNDN);
  if (!std::isfinite(high))
    return Ball::unknown();
  mpfr_sub_d(rounded.value, rounded.value, high, MPFR_RNDN);
  double low = mpfr_get_d(rounded.value, MPFR_RNDN);
  mpfr_sub_d(rounded.value, rounded.value, low, MPFR_RNDN);
  double radius = std::abs(mpfr_get_d(rounded.value, MPFR_RNDA));
  return Ball::around(
      high, low, radius + (isExact ? 0 : std::abs(high) * 0x1p-120 + tiny));
}

/// For a function that is monotonic in each operand, throughout the balls.
static Ball atCorners(
    Ball x, Ball y,
    llvm::function_ref<int(BigFloat &, const BigFloat &, const BigFloat &)>
        function) {
  if (!x.isKnown() || !y.isKnown() || x.isInfinite() || y.isInfinite())
    return Ball::unknown();
  std::optional<Ball> all;
  for (int corner = 0; corner < 4; ++corner) {
    if ((corner & 1 && x.isDouble()) || (corner & 2 && y.isDouble()))
      continue;
    countWork(preciseWork);
    BigFloat first, second, result;
    setToEnd(first, x, corner & 1);
    setToEnd(second, y, corner & 2);
    bool isExact = function(result, first, second) == 0;
    Ball own = ballAround(result, isExact);
    all = all ? hull(*all, own) : own;
  }
  return all.value_or(Ball::unknown());
}

Ball operator/(Ball a, Ball b) {
  if (b.sign().value_or(0) == 0 || b.isInfinite())
    return Ball::unknown();
  if (a.isInfinite())
    return a * b;
  return atCorners(a, b, [](BigFloat &result, auto &x, auto &y) {
    return mpfr_div(result.value, x.value, y.value, MPFR_RNDN);
  });
}

Ball sqrt(Ball a) {
  return atCorners(a, {}, [](BigFloat &result, auto &x, auto &) {
    return mpfr_sqrt(result.value, x.value, MPFR_RNDN);
  });
}

Ball apply(MathFunction function, Ball x, Ball y) {
  using enum MathFunction;
  auto precisely = [&](BigFloat &result, auto &first, auto &second) {
    return applyPrecisely(function, result, first, second, MPFR_RNDN);
  };
  if ((function == Exp || function == Exp2) && x.high == -INFINITY)
    return {};
  // These move no faster than their operand.
  if (function == Sin || function == Cos)
    return atCorners(x, {}, precisely)
        .widened(4 *
                 (x.radius + (x.isDouble() ? 0 : std::abs(x.high) * 0x1p-120)));
  if (function == Tan)
    return apply(Sin, x) / apply(Cos, x);
  bool turns =
      (function == Cosh && !x.sign()) ||
      (function == Atan2 && x.sign().value_or(0) == 0) ||
      (function == Pow && (!x.sign() || (x.sign() != 1 && !y.isDouble())));
  return turns ? Ball::unknown() : atCorners(x, y, precisely);
}

} // namespace tosatv
