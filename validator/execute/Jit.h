// Compiles a function to machine code, and calls it.
#pragma once

#include "validator/execute/Array.h"
#include "validator/support/Workers.h"

namespace mlir {
class ExecutionEngine;
} // namespace mlir

namespace tosatv {

enum class Lowering : uint8_t { Ours, Stock };

/// `function`, renamed to `name`, and all that it uses, with no TOSA op left.
/// Unranked tensor arguments take their ranks from `arguments`. Throws
/// `Unsupported`.
mlir::OwningOpRef<mlir::ModuleOp> extractLowered(mlir::func::FuncOp function,
                                                 llvm::StringRef name,
                                                 Lowering lowering,
                                                 const Reading &reading,
                                                 ArrayRef<Array> arguments);

struct Execution {
  /// The results, and then the final contents of the memref arguments.
  Arrays outputs;
  /// Why there are no outputs, if the call did not return.
  std::string failure;
  bool crashed = false;
  /// The processor time of the quickest call.
  double seconds = 0;
};

class Jit {
public:
  /// The parameters are those of `extractLowered`. Throws `Unsupported`.
  Jit(mlir::func::FuncOp function, Lowering lowering, const Reading &reading,
      ArrayRef<Array> arguments);
  ~Jit();

  /// Calls the function in this process. The arguments must fit its types.
  Execution call(ArrayRef<Array> arguments) const;
  /// The same in a worker, since the code checks nothing.
  Execution run(ArrayRef<Array> arguments, const WorkerLimits &limits,
                unsigned repeats = 1) const;

private:
  mlir::FunctionType original, bufferized;
  std::unique_ptr<mlir::ExecutionEngine> engine;
  void (*entry)(void **) = nullptr;
  /// Whether each result is a buffer of its own, which the caller frees.
  bool ownsResults = false;
};

} // namespace tosatv
