// Values to try.
#pragma once

#include "semantics/term/Sort.h"

#include <vector>

namespace tosatv {

/// The values at which operators on `sort` most often go wrong.
std::vector<uint64_t> cornerValues(Sort sort);

/// Where a random value comes from.
enum class Spread : uint8_t {
  /// Of modest size and either sign, so that results stay finite and exact
  /// integer sums do not overflow.
  Moderate,
  /// Whole numbers from -3 to 3.
  Small,
  /// Whole numbers from 0 to 3, which suit indices and shifts.
  Natural,
  /// Of any magnitude.
  Wide,
};

/// A value that depends only on `noise`.
uint64_t randomValue(Sort sort, Spread spread, uint64_t noise);

} // namespace tosatv
