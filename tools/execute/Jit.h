// Compiles a function to machine code, and calls it.
#pragma once

#include "tools/Workers.h"
#include "tools/execute/Array.h"

namespace mlir {
class ExecutionEngine;
} // namespace mlir

namespace tosatv {

/// Runs `step`. If it fails, throws its first error as `Unsupported`.
void succeedOrThrow(mlir::Operation *op,
                    function_ref<mlir::LogicalResult()> step);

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

  /// Calls the function in a worker, since the code checks nothing. The
  /// arguments must fit its types.
  Execution run(ArrayRef<Array> arguments, const WorkerLimits &limits,
                unsigned repeats = 1) const;

private:
  Arrays call(ArrayRef<Array> arguments, double &seconds) const;

  mlir::FunctionType original, bufferized;
  std::unique_ptr<mlir::ExecutionEngine> engine;
  void (*entry)(void **) = nullptr;
};

} // namespace tosatv
