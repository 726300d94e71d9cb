// Runs a function by evaluating its terms.
#pragma once

#include "semantics/eval/Evaluator.h"
#include "validator/execute/Array.h"

namespace tosatv {

/// The values of a workspace's symbols in a run of `function`. Globals have
/// their initial values. Throws `Unsupported` at an elided constant.
Inputs inputsFor(const Workspace &workspace, mlir::func::FuncOp function,
                 ArrayRef<Array> arguments);

/// Throws `Unsupported` unless each argument and result can be an `Array`.
void checkRunnable(mlir::func::FuncOp function);

class Interpreter {
public:
  /// Unranked arguments take their ranks from `arguments`. Throws
  /// `Unsupported`.
  Interpreter(mlir::func::FuncOp function, Reading reading,
              ArrayRef<Array> arguments);

  /// The first rule that a run breaks. `isQuick` leaves out the checks that
  /// range over tensors or loops.
  const Rule *findBrokenRule(Evaluator &evaluator, bool isQuick) const;
  /// The results, and then the final contents of the memref arguments.
  ArrayRef<Output> outputs() const {
    return ArrayRef(program.outputs).take_front(numOutputs);
  }

  Workspace workspace;

private:
  Program program;
  size_t numOutputs;
};

} // namespace tosatv
