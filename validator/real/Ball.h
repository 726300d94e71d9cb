// A real number that is known to lie within a radius of a midpoint.
//
// Each operation gives a ball that holds its result on any numbers of its
// operands. The midpoint has about 106 bits, and the radius stays 0 for as long
// as nothing rounds. Sums and products, of which a network has billions, add up
// their own rounding errors. MPFR does the rest.
#pragma once

#include "semantics/term/Op.h"

#include <cmath>
#include <optional>

namespace tosatv {

struct Ball {
  static Ball unknown() { return {0, 0, INFINITY}; }
  /// A NaN gives `unknown`.
  static Ball of(double value);
  /// The least ball around a sum and a radius, which may each be far from 1.
  static Ball around(double high, double low, double radius);

  bool isKnown() const { return radius < INFINITY; }
  bool isInfinite() const { return std::isinf(high); }
  bool isDouble() const { return low == 0 && radius == 0; }
  /// -1, 0 or 1, if that is certain.
  std::optional<int> sign() const;
  /// Doubles that no number of the ball is below, or above.
  double lower() const;
  double upper() const;
  double magnitude() const { return std::max(-lower(), upper()); }
  Ball widened(double by) const;

  /// The midpoint is their sum. `high` may be infinite, and then stands alone.
  double high = 0, low = 0;
  double radius = 0;
};

Ball operator-(Ball a);
Ball operator+(Ball a, Ball b);
inline Ball operator-(Ball a, Ball b) { return a + -b; }
Ball operator*(Ball a, Ball b);
Ball operator/(Ball a, Ball b);
Ball max(Ball a, Ball b);
Ball sqrt(Ball a);
/// Outside its domain, the result is unknown. A unary function ignores `y`.
Ball apply(MathFunction function, Ball x, Ball y = {});
/// A ball that holds both.
Ball hull(Ball a, Ball b);
/// The sign of `a - b`, if that is certain. Like infinities are equal.
std::optional<int> compare(Ball a, Ball b);

/// `a + b`, and what its rounding has left out.
template <typename Number>
[[gnu::always_inline]] inline void addExactly(const Number &a, const Number &b,
                                              Number &sum, Number &error) {
  Number rounded = a + b, fromB = rounded - a;
  error = (a - (rounded - fromB)) + (b - fromB);
  sum = rounded;
}

} // namespace tosatv
