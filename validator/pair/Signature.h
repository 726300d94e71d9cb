// What a caller relies on, apart from what a function computes.
#pragma once

#include "validator/result/Result.h"

#include "mlir/Interfaces/FunctionInterfaces.h"

namespace tosatv {

/// Whether code outside of its file can name `symbol`.
bool isExported(mlir::Operation *symbol);

/// The results of `before` that `after` leaves in trailing memref arguments.
llvm::SmallVector<unsigned> findOutResults(mlir::FunctionOpInterface before,
                                           mlir::FunctionOpInterface after);

/// Why the types of `after` are not those that a caller of `before` expects.
std::optional<std::string> findMismatch(mlir::FunctionOpInterface before,
                                        mlir::FunctionOpInterface after);

/// An attribute such as `llvm.noalias` by which `after`, or a function that it
/// calls, claims more than `before` does. No proof checks such a claim.
std::optional<Note> findNewClaim(mlir::FunctionOpInterface before,
                                 mlir::FunctionOpInterface after);

} // namespace tosatv
