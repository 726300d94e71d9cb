// Writes output files.
#pragma once

#include "llvm/ADT/Twine.h"

namespace tosatv {

/// A name from the input, made safe as part of a file's name.
std::string fileStem(llvm::StringRef name);

/// Replaces a file whole or not at all. "-" is standard output. Throws
/// `UserError`.
void writeFile(const llvm::Twine &path, llvm::StringRef text);

} // namespace tosatv
