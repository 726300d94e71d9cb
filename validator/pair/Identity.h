// Whether two ops say the same, word for word.
#pragma once

#include "mlir/IR/Operation.h"

namespace tosatv {

/// Compares two ops that use no outer value, and each symbol that they use,
/// exactly. Only locations, and the names of resources with contents, may
/// differ.
bool areIdentical(mlir::Operation *a, mlir::Operation *b);

} // namespace tosatv
