#pragma once

#include "llvm/ADT/Twine.h"

namespace tosatv {

/// Replaces a file whole or not at all. Throws if it cannot.
void writeFile(const llvm::Twine &path, llvm::StringRef text);

} // namespace tosatv
