// Validates a function through a pipeline, one pass at a time.
#pragma once

#include "validator/decide/Batch.h"

namespace tosatv {

/// The IR after a pass, or before the first.
struct Snapshot {
  /// Empty if no pass is known to lead here.
  std::string pass;
  /// Null if it cannot be read, as `problem` then says.
  mlir::ModuleOp module;
  Note problem;
};

struct Chain {
  /// With its `steps`.
  FunctionResult result;
  /// Of a refutation: the step, and the function before and after it.
  std::string pass;
  FunctionPair functions;
};

/// `function` is in the first snapshot. `whole` is what its comparison with the
/// last one gave, if that has been tried.
Chain validateChain(llvm::ArrayRef<Snapshot> snapshots,
                    const FunctionPair &function,
                    const ValidationOptions &options,
                    const WorkerLimits &limits,
                    const FunctionResult *whole = nullptr);

} // namespace tosatv
