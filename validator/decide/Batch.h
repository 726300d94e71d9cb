// Validates many functions, each in a worker.
#pragma once

#include "validator/decide/Validate.h"
#include "validator/support/Workers.h"

namespace tosatv {

/// The functions of two modules that are validated by themselves, or only the
/// one called `name` if that is not empty.
std::vector<FunctionPair> selectFunctions(mlir::ModuleOp before,
                                          mlir::ModuleOp after,
                                          llvm::StringRef name);

/// What a worker returns for a result, and what the parent makes of that.
std::string serialize(const FunctionResult &result);
FunctionResult resultOf(const WorkerOutcome &outcome, llvm::StringRef name);

/// The results, in the order of `functions`. Shows progress on a terminal.
std::vector<FunctionResult> validateAll(llvm::ArrayRef<FunctionPair> functions,
                                        const ValidationOptions &options,
                                        const WorkerLimits &limits);

} // namespace tosatv
