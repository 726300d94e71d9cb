// Looks for an input that takes a suspect op to one of its faulty values, when
// chance alone would not.
#pragma once

#include "validator/refute/Search.h"

namespace tosatv {

struct Steered {
  std::optional<Witness> witness;
  /// The faulty value that some input came nearest to.
  uint64_t nearest = 0;
};

/// A witness has been replayed like any other.
Steered steer(const Pair &pair, const Suspect &suspect, Search &search,
              Budget budget);

} // namespace tosatv
