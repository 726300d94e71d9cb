// From Linalg to the LLVM dialect, with MLIR's own passes. A failure emits an
// error.
#pragma once

#include "semantics/spec/Readings.h"

#include "mlir/IR/BuiltinOps.h"

namespace tosatv {

/// Runs `step`. If it fails, throws its first error as `Unsupported`.
void succeedOrThrow(mlir::Operation *op,
                    llvm::function_ref<mlir::LogicalResult()> step);

/// Bufferizes, and turns Linalg into loops. Calls `afterStep` with the name of
/// each step that is done.
mlir::LogicalResult lowerToLoops(
    mlir::ModuleOp module, llvm::function_ref<void(llvm::StringRef)> afterStep =
                               [](llvm::StringRef) {});
/// Goes on from loops.
mlir::LogicalResult lowerToLLVM(mlir::ModuleOp module);
/// MLIR's conversions of TOSA, for code that is under test.
mlir::LogicalResult lowerTosaWithStockPasses(mlir::ModuleOp module);

/// Computes in f64 and integers what LLVM cannot do itself: the arithmetic of
/// the float formats that it lacks, and casts that do not round to nearest.
mlir::LogicalResult expandNarrowFloats(mlir::ModuleOp module);

/// Spells out the vector and quant ops that leave an order or a rounding open.
mlir::LogicalResult spellOutOpenOps(mlir::ModuleOp module,
                                    const Reading &reading);

/// Passes for `mlir-opt` that take tensors to the LLVM dialect. The code then
/// needs MLIR's runner libraries.
std::string stockBackendPipeline();

} // namespace tosatv
