// What tells apart the faults of one pattern or folder.
#pragma once

#include "tools/check/Finding.h"

#include "mlir/Interfaces/FunctionInterfaces.h"

namespace tosatv {

/// Of the step that `blame` names, as in "bool to float" or "makes
/// linalg.matmul, loses math.absf".
std::string traitsOfStep(const Blame &blame, mlir::FunctionOpInterface before,
                         mlir::FunctionOpInterface after);

/// The same for a whole function, whose step at fault is not known yet.
std::string traitsOfFunction(mlir::FunctionOpInterface before,
                             mlir::FunctionOpInterface after);

} // namespace tosatv
