// Affine maps as index terms.
#pragma once

#include "semantics/translate/OpTable.h"

namespace tosatv {

/// The results of `map` on its dimensions and then its symbols. With `wraps`,
/// each step is done in 64 bits, as lowered code does it: a sum wraps, and a
/// product or a negation that overflows is poison.
Terms applyAffineMap(Translator &b, mlir::AffineMap map, Indices operands,
                     bool wraps);
/// Whether the sum or the product of two indices does not fit in 64 bits.
Term overflowsIndex(Translator &b, Op op, Term x, Term y);
/// The index that an access with this map has.
Terms addressOf(Translator &b, mlir::AffineMap map, mlir::ValueRange operands);

} // namespace tosatv
