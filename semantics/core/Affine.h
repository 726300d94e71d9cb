// Affine maps as index terms.
#pragma once

#include "semantics/OpTable.h"

namespace tosatv {

/// The results of `map` on its dimensions and then its symbols. With `wraps`,
/// each step is done in 64 bits, as lowered code does it.
Terms applyAffineMap(Translator &b, mlir::AffineMap map, Indices operands,
                     bool wraps);

} // namespace tosatv
