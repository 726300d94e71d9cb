// Reads the functions that a command works on.
#pragma once

#include "tools/Options.h"
#include "tools/Sources.h"

namespace tosatv {

/// The selected functions of `before`, each with its namesake in `after`, which
/// may be the same path. Throws unless each chunk parses and there is one.
std::vector<FunctionPair> loadFunctions(Sources &sources,
                                        const SharedOptions &options,
                                        llvm::StringRef before,
                                        llvm::StringRef after);

} // namespace tosatv
