// Finds a symbol by its name, without a search through its module.
#pragma once

#include "mlir/IR/SymbolTable.h"

namespace tosatv {

/// While this lives, `lookUpSymbol` is quick in the modules around some ops, on
/// this thread and in the processes that it forks. They must not change.
class SymbolIndex {
public:
  explicit SymbolIndex(llvm::ArrayRef<mlir::Operation *> ops);
  ~SymbolIndex();
  SymbolIndex(const SymbolIndex &) = delete;
  SymbolIndex &operator=(const SymbolIndex &) = delete;

  /// Indexes the modules now, and not when each is first asked about.
  void build();

private:
  llvm::SmallVector<mlir::Operation *> added;
};

/// The ops in the block of `function` that are no functions.
llvm::SmallVector<mlir::Operation *>
declarationsBeside(mlir::Operation *function);

/// As `SymbolTable::lookupNearestSymbolFrom`.
mlir::Operation *lookUpSymbol(mlir::Operation *from, mlir::SymbolRefAttr name);

template <typename OpType>
OpType lookUpSymbol(mlir::Operation *from, mlir::StringAttr name) {
  return llvm::dyn_cast_or_null<OpType>(
      lookUpSymbol(from, mlir::SymbolRefAttr::get(name)));
}

} // namespace tosatv
