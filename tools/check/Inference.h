// Tells what fired in another `mlir-opt`, which cannot be watched from inside.
#pragma once

#include "tools/check/Firing.h"
#include "tools/check/OptText.h"

namespace tosatv {

/// `before` and `after` are one input and its output, in the generic form with
/// locations. `actions` are those of that run, which may have had other inputs.
std::vector<Firing> inferFirings(llvm::StringRef before, llvm::StringRef after,
                                 llvm::ArrayRef<Action> actions);

} // namespace tosatv
