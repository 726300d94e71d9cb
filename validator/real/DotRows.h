// Sums of products of balls, in vector registers.
#pragma once

#include "validator/real/Ball.h"

#include <vector>

namespace tosatv {

/// The values of one factor of a sum.
class DotRow {
public:
  void push(Ball ball);
  /// Call this after the last `push`.
  void finish();

  /// Empty unless each ball is known and finite, and one row has only doubles.
  friend std::optional<Ball> dot(const DotRow &a, const DotRow &b);

  size_t numBytes() const {
    return sizeof(double) * (highs.size() + lows.size() + radii.size());
  }

private:
  /// The last two are empty if the row has only doubles.
  std::vector<double> highs, lows, radii;
  bool isFinite = true;
};

} // namespace tosatv
