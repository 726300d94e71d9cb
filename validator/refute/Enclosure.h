// All that `before` may give under `--tolerance spec`, and more.
#pragma once

#include "validator/real/Ball.h"
#include "validator/refute/Replay.h"

namespace tosatv {

/// Whether `after`'s value at `difference` is one that no chain of conforming
/// ops gives, nor comes within the other tolerances of. Throws `OverBudget`.
bool isBeyondSpec(const Pair &pair, const Inputs &inputs,
                  const Difference &difference, Work fuel);

} // namespace tosatv
