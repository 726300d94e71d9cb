// Concrete values, and the inputs of a run.
#pragma once

#include "semantics/term/Term.h"

#include <functional>
#include <map>

namespace tosatv {

/// One concrete scalar, and how far its bits can be trusted.
struct Datum {
  enum Flag : uint8_t {
    Poison = 1,
    Unspecified = 2,  ///< Runs may differ here, so it can show no difference.
    AnyZero = 4,      ///< A zero of either sign.
    AnyNaN = 8,       ///< A NaN with unspecified bits.
    Approximate = 16, ///< Depends on a transcendental, or on a sum's order.
    MayBePoison = 32, ///< Unspecified, and poison in some runs.
  };

  /// A value of which nothing is known, not even that it is no poison.
  static constexpr Datum anything() { return {0, Unspecified | MayBePoison}; }

  uint64_t bits = 0;
  uint8_t flags = 0;
  /// The bits that errors have flipped, in a run that follows crossings.
  uint64_t drift = 0;

  bool has(unsigned flag) const { return (flags & flag) != 0; }
  /// What a read finds, if this lies at an index that has `indexFlags`.
  Datum readAt(uint8_t indexFlags) const {
    // Another run may read another element, and find a value or poison there.
    Datum found =
        indexFlags & Unspecified ? Datum{bits, anything().flags} : *this;
    found.flags |= indexFlags;
    return found;
  }
  /// The value without errors.
  uint64_t nominal() const { return bits ^ drift; }
};

/// The value of one symbol; a scalar has one element. Elements are made on
/// demand, so a huge shape costs no memory.
struct Input {
  SmallVector<int64_t> shape;
  /// Gives each element that is not in `elements`, by row-major position. When
  /// it is empty they are all `fill`.
  std::function<uint64_t(uint64_t)> generator;
  Datum fill;
  std::map<uint64_t, uint64_t> elements;

  static Input scalar(uint64_t bits, uint8_t flags = 0) {
    Input input;
    input.fill = {bits, flags};
    return input;
  }

  Datum at(uint64_t position) const {
    if (auto found = elements.find(position); found != elements.end())
      return {found->second};
    return generator ? Datum{generator(position)} : fill;
  }
};

/// The value of each symbol, by its number.
using Inputs = std::vector<Input>;

} // namespace tosatv
