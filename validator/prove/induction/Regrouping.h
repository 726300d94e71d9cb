// Writes reductions, and what is combined with them, in one way. Both functions
// give a term of the same value, where sums may be regrouped.
#pragma once

#include "validator/normal/Simplifier.h"

namespace tosatv {

/// Reductions that run equally often, and are then combined, become one. So the
/// sums of the even and of the odd elements become a sum of pairs.
Term fuseReductions(Simplifier &context, Term term);
/// Each reduction starts from its neutral element. What it started from joins
/// the terms that are combined with it, which are put in order.
Term regroupReductions(Simplifier &context, Term term);

} // namespace tosatv
