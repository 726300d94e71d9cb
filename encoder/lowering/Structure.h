// The parts of the lowering that compute nothing: regions, state and types.
#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"

namespace tosatv {

/// The ops of one kind, each after those that define its operands. Unlike in a
/// walk, the code that visits them may throw.
template <typename OpType> std::vector<OpType> opsIn(mlir::ModuleOp module) {
  std::vector<OpType> ops;
  module.walk([&](OpType op) { ops.push_back(op); });
  return ops;
}

/// Turns `cond_if` and `while_loop` into scf.
void lowerControlFlow(mlir::ModuleOp module);
/// Turns variables into globals. Throws `Unsupported`.
void lowerVariables(mlir::ModuleOp module);

/// The type with the same bits that arith accepts.
mlir::Type signless(mlir::Type type);
mlir::ElementsAttr signless(mlir::ElementsAttr attribute);
/// Retypes the results, block arguments and attributes of one op.
void makeSignless(mlir::Operation *op);

/// A tensor as another type, which differs only in what it knows of sizes.
mlir::Value castTensor(mlir::OpBuilder &b, mlir::Location loc,
                       mlir::Value tensor, mlir::Type type);

/// Makes a function of one block return `results`, and erases what is then
/// dead.
void returnOnly(mlir::func::FuncOp function, mlir::ValueRange results);

} // namespace tosatv
