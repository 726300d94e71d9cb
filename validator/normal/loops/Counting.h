// A while loop that a counter bounds, as a fold.
#pragma once

#include "validator/normal/Rewriter.h"

namespace tosatv {

struct CountedLoop {
  /// The same result as the while loop has, wherever `neverWraps` holds.
  Term result(Simplifier &context, size_t wanted) const;

  Binder fold;
  /// What the loop checks in its last state.
  Term lastCheck;
  Term neverWraps;
};

/// `loop` is an open while loop.
std::optional<CountedLoop> countTrips(Simplifier &context, const Binder &loop);

} // namespace tosatv
