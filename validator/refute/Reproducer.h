// Writes a difference as a program that stock MLIR tools can run.
#pragma once

#include "validator/execute/Jit.h"
#include "validator/pair/Functions.h"
#include "validator/refute/Search.h"

namespace tosatv {

struct Reproducer {
  /// Writes the files, and says in `result` where they are, or why not.
  void write(llvm::StringRef folder, FunctionResult &result) const;

  mlir::func::FuncOp before, after;
  Reading beforeReading, afterReading;
  /// For the TOSA ops of `after`. Those of `before` always take ours.
  Lowering afterLowering = Lowering::Ours;
  Arrays arguments;
  /// The contents of the globals at the start.
  std::map<std::string, Array> globals;
  /// Where the two differ. An element is only shown for a value or poison.
  Difference difference;
};

/// A folder under `root` for each function, or none if `root` is empty.
using Folders = llvm::DenseMap<mlir::Operation *, std::string>;
Folders reproducerFolders(llvm::StringRef root,
                          ArrayRef<FunctionPair> functions);

/// Writes the reproducer of a refutation.
void writeReproducer(llvm::StringRef folder, const Pair &pair,
                     const Witness &witness, FunctionResult &result);

} // namespace tosatv
