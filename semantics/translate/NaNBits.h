// Proofs take the bits of a computed NaN to be a function of its term. That is
// only so if `after` computes each such term once: `x + y`, computed twice or
// for each element of a broadcast, may give two different NaNs.
#pragma once

#include "semantics/translate/Program.h"

namespace tosatv {

/// The terms that may make the NaN in a scalar or a tensor of one element. No
/// index variable tells apart two ops that compute one of these.
Terms nanSourcesOf(const Tensor &value);

/// Whether `program` may look at the bits of two NaNs that a proof would take
/// for one.
bool maySeeTwinNaNs(const Program &program);

} // namespace tosatv
