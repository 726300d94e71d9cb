// A tensor that is computed whole, with each element in the fewest bytes.
#pragma once

#include "semantics/eval/Lanes.h"

#include <variant>

namespace tosatv {

/// It keeps no drifts.
class Dense {
public:
  Dense(Sort element, ArrayRef<int64_t> shape);

  /// Sets the next `count` elements, in row-major order.
  void append(const Lanes &row, size_t count);
  /// A read out of bounds gives poison.
  void read(ArrayRef<const Lanes *> index, Lanes &result) const;

private:
  void readStrided(uint64_t first, uint64_t stride, size_t count,
                   Lanes &result) const;
  void gather(ArrayRef<const Lanes *> index, size_t count, Lanes &result) const;

  SmallVector<int64_t> shape;
  uint64_t size = 1;
  std::variant<SmallVector<uint8_t, 0>, SmallVector<uint16_t, 0>,
               SmallVector<uint32_t, 0>, SmallVector<uint64_t, 0>>
      bits;
  /// Empty while no element has a flag.
  std::vector<uint8_t> flags;
};

} // namespace tosatv
