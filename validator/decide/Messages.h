// How a result gets from a worker to its parent, even if the worker is stopped.
#pragma once

#include "validator/result/Result.h"
#include "validator/support/Workers.h"

namespace tosatv {

/// What a worker returns for a result.
std::string serialize(const FunctionResult &result);
/// Says what to report if this worker is stopped during `activity`.
void sendInterim(const FunctionResult &soFar, llvm::StringRef activity);

/// The worker's result, or else its last interim one. Of that, a refutation
/// stands, and any other verdict becomes `unknown`.
FunctionResult resultOf(const WorkerOutcome &outcome, llvm::StringRef name);

} // namespace tosatv
