// MLIR's own passes and runner, as separate processes.
#pragma once

#include "test/differential/Array.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace tosatv::differential {

/// What mlir-opt makes of a module. Throws if it fails.
std::string runPasses(llvm::StringRef module, llvm::StringRef pipeline);

/// From TOSA, and the Linalg ops that have no loops of their own, to the rest.
std::string lowerToLinalg(llvm::StringRef module);
std::string bufferize(llvm::StringRef module);
std::string lowerToLoops(llvm::StringRef module);

/// An array with the rank and element size of `type`, and no elements.
Array layoutOf(mlir::Type type);

struct Job {
  std::string function;
  mlir::FunctionType type;
  std::vector<Arrays> runs;
  /// One for each run, up to the first that crashes.
  std::vector<Arrays> results;
};

/// Compiles a module of loops, and fills in the results of each job.
void execute(llvm::StringRef module, llvm::MutableArrayRef<Job> jobs);

} // namespace tosatv::differential
