// Any claim follows from facts that contradict each other, and a proof from
// those is vacuous.
#pragma once

#include "validator/prove/Scalars.h"

namespace tosatv {

/// The first of `conditions` that contradicts those before it, if any is found
/// to.
std::optional<size_t> findContradiction(Proof &proof, ScalarProver &scalars,
                                        ArrayRef<Term> conditions);

} // namespace tosatv
