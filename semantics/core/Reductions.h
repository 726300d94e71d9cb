// The combiners of parallel reductions.
#pragma once

#include "semantics/translate/OpTable.h"

namespace tosatv {

/// A parallel loop combines its values in any order and grouping, so `combiner`
/// must be associative and commutative, or a float sum or product.
void requireAnyOrder(Translator &b, mlir::Region &combiner);

} // namespace tosatv
