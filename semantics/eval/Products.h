// Sums of products, on which networks spend nearly all of their time.
#pragma once

#include "semantics/eval/Lanes.h"

#include <variant>

namespace tosatv {

/// The values of one factor, with a row for each step of a sum and a column for
/// each lane.
class Matrix {
public:
  /// Whether sums of this sort can be taken in the machine's own arithmetic.
  static bool fits(Sort sort);

  Matrix(Sort sort, size_t numRows, size_t numColumns);
  /// Fails on a flag that a product does not simply pass on.
  bool setRow(size_t row, const Lanes &lanes);
  /// Adds `scales[i]` times row `first + i` to `sums`, for each i in order.
  /// `scales` has `count` lanes, or one for them all.
  void addScaled(const Lanes &scales, size_t first, size_t count,
                 Lanes &sums) const;

  size_t width() const { return numColumns; }

private:
  Sort sort;
  size_t numColumns;
  std::variant<std::vector<float>, std::vector<double>, std::vector<uint32_t>,
               std::vector<uint64_t>>
      elements;
  /// The union of the flags in each column, if there are any.
  SmallVector<uint8_t, 0> flags;
};

} // namespace tosatv
