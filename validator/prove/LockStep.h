// Proves two loops equal by induction over their iterations.
//
// The loops must run equally often, start from equal states, and take equal
// states to equal states. `for i < n: s = s + 2 * x[i]` and
// `for j < n: t = t + x[j] + x[j]` match, since with `j = i` and `t = s` the
// two steps are equal. Before that, the second loop's dimensions may be
// regrouped, and reordered or reversed if neither loop's order matters.
#pragma once

#include "validator/prove/Proof.h"

namespace tosatv {

class Prover;

/// Whether two results of loops are equal. For statuses: whether the second
/// holds, given the first.
bool matchLoops(Prover &prover, Term resultA, Term resultB);

} // namespace tosatv
