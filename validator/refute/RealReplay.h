// Runs both functions on one input, with real numbers for floats.
#pragma once

#include "validator/real/RealEvaluator.h"
#include "validator/refute/Replay.h"

namespace tosatv {

/// A difference that is certain over the reals, and that no rounding of
/// constants explains. `fuel` is for each side, and `spent` grows by what both
/// use. Throws `OverBudget`.
std::optional<Difference> showRealDifference(const Pair &pair,
                                             const Inputs &inputs,
                                             ArrayRef<int64_t> hint, Work fuel,
                                             Work &spent);

/// The real value of an element of `program`, if it is surely defined there.
std::optional<Ball> realElementOf(const Program &program, const Inputs &inputs,
                                  const Difference &place, Work fuel);

/// Whether each float of `inputs` is finite. Throws `OverBudget` if there are
/// too many to tell.
bool areFinite(const Pair &pair, const Inputs &inputs, Work fuel);

} // namespace tosatv
