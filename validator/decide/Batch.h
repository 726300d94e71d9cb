// Validates many functions, each in a worker.
#pragma once

#include "validator/decide/Messages.h"
#include "validator/decide/Validate.h"

namespace tosatv {

/// As `pairFunctions`, though a tool may have wrapped only one side in a
/// module.
std::vector<FunctionPair> pairUnwrapped(mlir::ModuleOp before,
                                        mlir::ModuleOp after);

/// The functions of two modules that are validated by themselves, or only the
/// one called `name` if that is not empty.
std::vector<FunctionPair> selectFunctions(mlir::ModuleOp before,
                                          mlir::ModuleOp after,
                                          llvm::StringRef name);

/// The results, in the order of `functions`. `onProgress` is told how many of
/// the changed functions are done, and how many there are.
std::vector<FunctionResult>
validateAll(llvm::ArrayRef<FunctionPair> functions,
            const ValidationOptions &options, const WorkerLimits &limits,
            function_ref<void(size_t, size_t)> onProgress = nullptr);

} // namespace tosatv
