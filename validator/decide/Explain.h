// The meaning of a function, as formulas.
#pragma once

#include "semantics/spec/Readings.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace tosatv {

/// Its inputs, each element of its results, and when it is defined. Throws
/// `Unsupported`.
std::string explain(mlir::func::FuncOp function, Reading reading);

} // namespace tosatv
