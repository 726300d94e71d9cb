// Numbers as text.
#pragma once

#include "mlir/IR/Types.h"

namespace tosatv {

/// A value of `type` in decimal, as short as keeps it exact.
std::string formatValue(mlir::Type type, uint64_t bits);

} // namespace tosatv
