// A case on fixed inputs, beside a function that returns what execution gave.
#pragma once

#include "test/differential/Array.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace tosatv::differential {

/// One element of one result, in row-major order.
struct Spot {
  size_t result = 0, position = 0;
};

/// Two functions without arguments, which live as long as this does.
class Pinned {
public:
  /// With `only`, both return just that element.
  Pinned(mlir::func::FuncOp function, const Arrays &arguments,
         const Arrays &results, std::optional<Spot> only = std::nullopt);

  mlir::func::FuncOp computes, recalls;

private:
  mlir::OwningOpRef<mlir::ModuleOp> module;
};

} // namespace tosatv::differential
