// Writes output files.
#pragma once

#include "llvm/ADT/Twine.h"

namespace tosatv {

/// Replaces a file whole or not at all. "-" is standard output. Throws
/// `UserError`.
void writeFile(const llvm::Twine &path, llvm::StringRef text);

} // namespace tosatv
