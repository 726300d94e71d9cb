// What may become of a tensor that lives in a buffer. The answers come from the
// IR alone, and err toward yes.
#pragma once

#include "semantics/term/Term.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

namespace tosatv {

class Translator;

/// The tensor that `tensor` is a view or an update of, or else itself.
mlir::Value parentOf(mlir::Value tensor);
/// It and each earlier tensor whose buffer it may have, through branches, loops
/// and calls too.
llvm::SetVector<mlir::Value> ancestorsOf(mlir::Value tensor);
/// The memref that `op` gives back from a `to_tensor`, if it surely does.
mlir::Value bufferBehind(mlir::bufferization::ToBufferOp op);

/// Whether `tensor`, or a tensor in the same buffer, may be read once `op` has
/// begun. A read through the memref that `link` gives does not count.
bool mayBeReadAfter(mlir::Value tensor, mlir::Operation *op,
                    mlir::Operation *link = nullptr);
/// Whether it may outlast the iteration or the call that defines it.
bool mayOutlastScope(mlir::Value tensor, mlir::Operation *function);
/// Whether bufferization may update it in place once `op` has begun.
bool mayBeUpdatedAfter(mlir::Value tensor, mlir::Operation *op);
/// Whether such an update may show in the memref that `op` gives.
bool mayShowUpdate(mlir::bufferization::ToBufferOp op);
/// Whether an op may write through `memref`, or through a view of it.
bool mayBeWritten(mlir::Value memref);
/// Whether a caller, a callee or a region may get it, or a view of it.
bool mayBePassedOn(mlir::Value memref);

/// Whether the op of `use`, when it runs, surely reads every element. This
/// alone errs toward no.
Term surelyReadsAll(Translator &b, mlir::OpOperand &use);

} // namespace tosatv
