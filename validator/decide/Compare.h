// Compares two functions by compiling and running them.
#pragma once

#include "validator/decide/Validate.h"
#include "validator/support/Workers.h"

namespace tosatv {

/// Input `number` of a fixed sequence, in shapes that both functions take.
Arrays generateArguments(mlir::func::FuncOp before, mlir::func::FuncOp after,
                         uint64_t number);

/// Runs each pair whose result is `unknown` or `unsupported`, in a worker, and
/// adds what that shows to the result. This runs native code from the input.
void executeInconclusive(ArrayRef<FunctionPair> functions,
                         llvm::MutableArrayRef<FunctionResult> results,
                         const ValidationOptions &options,
                         const WorkerLimits &limits);

} // namespace tosatv
