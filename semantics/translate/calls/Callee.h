// What is known of code that the tool does not follow.
#pragma once

#include "semantics/translate/Program.h"

namespace tosatv {

/// A function without a body, an op of an unregistered dialect, a print, or a
/// function that has called itself.
struct Callee {
  enum Kind : uint8_t { External, Print, Recursive };

  /// How it takes one operand. It is as `before` declares it.
  struct Parameter {
    /// Whether it is a memref whose address the callee gets and may keep.
    bool isByReference = false;
    /// Whether it is a memref that stands for a tensor, and may be overwritten.
    bool isScratch = false;
    bool isRead = true;
  };

  /// Whether `op` calls anything, with a body or not.
  static bool isCall(mlir::Operation *op);
  static bool isPrint(mlir::Operation *op);
  static bool printsText(mlir::Operation *op);
  static bool isRecursive(mlir::func::FuncOp function);
  /// The function that a `func.call` names, or null for any other op.
  static mlir::func::FuncOp functionOf(mlir::Operation *op);
  /// What `op` calls. If that has a body, it is taken to be recursive.
  static Callee of(const Workspace &workspace, mlir::Operation *op);
  /// What the bits of a value of `type` stand for. The same bits mean other
  /// numbers in an unsigned or a quantized type.
  static std::string meaningOf(mlir::Type type);

  /// Names the unknown function that a call applies to `seen`.
  std::string describe(ArrayRef<Object> seen) const;

  Kind kind = External;
  /// As in `@log` and `'test.use'`.
  std::string name;
  /// Its name and its attributes.
  std::string label;
  /// Its name and its types. Two calls do the same only if these two agree.
  std::string signature;
  SmallVector<Parameter> parameters;
  /// As `before` declares them, so that a memref may stand for a tensor.
  SmallVector<mlir::Type> results;
  /// Whether it is a function that `before` has too.
  bool isDeclaredBefore = false;
};

/// The ops in `root`, or in the functions that it calls, that may call a
/// `Callee`. With `isParallel`, only those in a parallel loop.
SmallVector<mlir::Operation *> findCallSites(mlir::Operation *root,
                                             bool isParallel = false);

} // namespace tosatv
