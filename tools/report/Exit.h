// The exit codes.
#pragma once

#include <algorithm>
#include <cstdint>

namespace tosatv {

enum class Exit : uint8_t {
  Success = 0,
  Refuted = 1,
  Error = 2,
  Inconclusive = 3
};

/// Of two outcomes, the one that a run reports: refuted, then error, then
/// inconclusive.
inline Exit worstOf(Exit a, Exit b) {
  return a == Exit::Success ? b : b == Exit::Success ? a : std::min(a, b);
}

} // namespace tosatv
