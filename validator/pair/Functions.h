// Decides which functions of two modules are compared, and what can be said of
// them without semantics.
#pragma once

#include "validator/result/Result.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace tosatv {

class Variables;

struct FunctionPair {
  /// With the names of the modules around it, as in "inner::f".
  std::string name;
  mlir::FunctionOpInterface before;
  /// Null if `after` has no such function.
  mlir::FunctionOpInterface after;
  /// Whether only its callers can see it, and so it is validated through them.
  bool isInternal = false;
  /// Set if the two are the sides of a rewrite rule.
  const Variables *variables = nullptr;
};

/// Each function with a body in `before`, and its namesake in `after`.
std::vector<FunctionPair> pairFunctions(mlir::ModuleOp before,
                                        mlir::ModuleOp after);

/// The verdict, if the two are identical or a caller could not use `after`.
std::optional<FunctionResult> compareStructure(const FunctionPair &pair);

} // namespace tosatv
