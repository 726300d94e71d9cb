// Finds the elided constants that two functions may not share.
#pragma once

#include "mlir/IR/Operation.h"
#include "llvm/ADT/StringSet.h"

namespace tosatv {

/// Gives the keys of those in `before`.
llvm::StringSet<> findUnsharedConstants(mlir::Operation *before,
                                        mlir::Operation *after);

} // namespace tosatv
