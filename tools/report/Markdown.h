// Quotes text from the input in Markdown.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace tosatv {

/// On one line.
std::string asCode(llvm::StringRef text);
/// As a fenced block, with a newline at its end.
std::string asBlock(llvm::StringRef text, llvm::StringRef language = "");

} // namespace tosatv
