// Finds lit tests.
#pragma once

#include "validator/result/Result.h"

#include <set>

namespace tosatv {

/// Each path is a file, or a folder to search for `.mlir` files. Each folder is
/// searched once, and through a link only if it has no path without one. Throws
/// if one cannot be read.
std::set<std::string> findFiles(llvm::ArrayRef<std::string> paths,
                                std::vector<Note> &passedOver);

/// Whether a chunk of a test is meant to be refused.
bool expectsError(llvm::StringRef text);

} // namespace tosatv
