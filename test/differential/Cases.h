// Reads the files of cases. README.md describes their format.
#pragma once

#include "validator/input/Sources.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace tosatv::differential {

struct Case {
  bool has(llvm::StringRef key) const { return settings.contains(key); }
  std::string get(llvm::StringRef key) const { return settings.lookup(key); }
  /// The name in `text` of the symbol that the file calls `symbol`.
  std::string nameOf(llvm::StringRef symbol) const {
    return symbol.str() + suffix;
  }

  /// Its file, line and substitutions.
  std::string label;
  std::string text;
  /// Keeps its symbols apart from those of the other cases in the file.
  std::string suffix;
  llvm::StringMap<std::string> settings;
};

std::vector<Case> readCases(const std::string &path);
/// The paths of the .mlir files under `folder`, in order.
std::vector<std::string> filesIn(const std::string &folder);

/// Throws if `text` is not valid.
mlir::ModuleOp parseModule(Sources &sources, llvm::StringRef text);
std::string textOf(mlir::Operation *op);

/// Replaces each match of a POSIX `pattern`, in which \1 stands for a group.
std::string replaceAll(llvm::StringRef text, llvm::StringRef pattern,
                       llvm::StringRef replacement);

} // namespace tosatv::differential
