// Each product is split into its double and its error, and the doubles are
// added without loss. Only the sum of the errors rounds, by at most one part in
// 2^53 of each value that it takes, and that goes into the radius.

#include "validator/real/DotRows.h"

namespace tosatv {

constexpr size_t numLanes = 4;
using Doubles = double __attribute__((vector_size(numLanes * sizeof(double))));

void DotRow::push(Ball ball) {
  isFinite &= ball.isKnown() && !ball.isInfinite();
  if (!ball.isDouble() || !lows.empty()) {
    lows.resize(highs.size());
    radii.resize(highs.size());
    lows.push_back(ball.low);
    radii.push_back(ball.radius);
  }
  highs.push_back(ball.high);
}

void DotRow::finish() {
  while (highs.size() % numLanes != 0)
    push({});
  for (std::vector<double> *part : {&highs, &lows, &radii})
    part->shrink_to_fit();
}

namespace {
struct Sums {
  Doubles high, low, rounded, radius;
};
} // namespace

/// `lows` and `radii` belong to `highs`, and may be null.
#ifdef __x86_64__
[[gnu::target_clones("arch=x86-64-v3", "default")]]
#endif
static void addProducts(const double *highs, const double *lows,
                        const double *radii, const double *weights,
                        size_t count, Sums &result) {
  Sums sum{};
  for (size_t i = 0; i < count; i += numLanes) {
    Doubles x{}, w{}, xLow{}, xRadius{}, carry{};
    __builtin_memcpy(&x, highs + i, sizeof x);
    __builtin_memcpy(&w, weights + i, sizeof w);
    if (lows) {
      __builtin_memcpy(&xLow, lows + i, sizeof xLow);
      __builtin_memcpy(&xRadius, radii + i, sizeof xRadius);
    }
    Doubles product = x * w,
            rest = __builtin_elementwise_fma(
                xLow, w, __builtin_elementwise_fma(x, w, -product));
    addExactly(sum.high, product, sum.high, carry);
    carry += rest;
    sum.low += carry;
    sum.rounded += __builtin_elementwise_abs(rest) +
                   __builtin_elementwise_abs(carry) +
                   __builtin_elementwise_abs(sum.low);
    sum.radius += xRadius * __builtin_elementwise_abs(w);
  }
  result = sum;
}

std::optional<Ball> dot(const DotRow &a, const DotRow &b) {
  if (!a.isFinite || !b.isFinite || (!a.lows.empty() && !b.lows.empty()))
    return std::nullopt;
  const DotRow &wide = a.lows.empty() ? b : a, &plain = a.lows.empty() ? a : b;
  size_t count = a.highs.size();
  Sums sum{};
  addProducts(wide.highs.data(), wide.lows.empty() ? nullptr : wide.lows.data(),
              wide.radii.data(), plain.highs.data(), count, sum);
  // The sums that make the radius have rounded too.
  double growth = 1 + static_cast<double>(count + 8) * 0x1p-52;
  Ball total;
  for (size_t lane = 0; lane < numLanes; ++lane)
    total =
        total +
        Ball::around(sum.high[lane], sum.low[lane],
                     (sum.radius[lane] + sum.rounded[lane] * 0x1p-53) * growth);
  return total;
}

} // namespace tosatv
