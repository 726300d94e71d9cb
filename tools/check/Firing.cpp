#include "tools/check/Firing.h"

using llvm::StringRef;

namespace tosatv {

std::string nameOfPattern(StringRef debugName, StringRef op) {
  // MLIR wraps an op's `canonicalize` method in a class of this name.
  if (debugName.empty() || debugName.ends_with("FnPattern"))
    return ("rewrite " + op).str();
  std::string name = debugName.str();
  for (StringRef noise : {"(anonymous namespace)::", "{anonymous}::", "mlir::"})
    for (size_t at; (at = name.find(noise)) != std::string::npos;)
      name.erase(at, noise.size());
  return name;
}

constexpr llvm::StringLiteral folderPrefix = "fold ";

std::string nameOfFolder(StringRef op) { return (folderPrefix + op).str(); }

bool isFolder(StringRef name) { return name.starts_with(folderPrefix); }

} // namespace tosatv
