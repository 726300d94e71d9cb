// Compares two maxima, or two minima, as the sets that they are taken over.
//
// Order, grouping and repetition do not matter, nor does a constant that
// another one outdoes. So with c <= d,
//
//   max(max(d, p ? x : c), y)    and    p ? max(y, max(x, d)) : max(d, y)
//
// are equal: each takes d and y always, and x where p holds.
#pragma once

#include "validator/normal/Simplifier.h"

namespace tosatv {

/// Whether `term` is a fold whose step takes a float maximum or minimum.
bool isExtremeFold(Term term);

/// A claim about indices alone under which `a` and `b` are equal, or null.
Term claimSameExtreme(Simplifier &context, Term a, Term b);

} // namespace tosatv
