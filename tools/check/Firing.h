// What the patterns and folders of a run did.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace tosatv {

/// One attempt to rewrite an op.
struct Firing {
  /// The symbol of the function around the op.
  std::string function;
  /// See `nameOfPattern` and `nameOfFolder`.
  std::string name;
  bool succeeded = true;
};

/// A whole pass is reported too, as a firing whose name has this before its
/// own. It succeeds if it changes the function.
constexpr llvm::StringLiteral passPrefix = "pass ";

/// Without the namespaces that say nothing. A pattern that has no name of its
/// own is called after its `op`.
std::string nameOfPattern(llvm::StringRef debugName, llvm::StringRef op);
/// As in "fold tosa.add".
std::string nameOfFolder(llvm::StringRef op);
bool isFolder(llvm::StringRef name);

} // namespace tosatv
