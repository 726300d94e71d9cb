// Reads the functions that a command works on.
#pragma once

#include "tools/options/Options.h"
#include "tools/report/Exit.h"
#include "validator/input/Sources.h"
#include "validator/support/Errors.h"

namespace tosatv {

/// The error for a file in which `--function`, or its absence, selects nothing.
UserError noFunction(llvm::StringRef path, llvm::StringRef wanted,
                     llvm::ArrayRef<std::string> names);

/// For each chunk, whether `--function` may mean something in it. The errors of
/// the others are not that function's.
std::vector<bool> chunksWith(llvm::StringRef function,
                             llvm::ArrayRef<Chunk> chunks);

struct Loaded {
  std::vector<FunctionPair> functions;
  /// `Exit::Error` if some chunk did not parse, which has been reported.
  Exit code = Exit::Success;
};

/// The selected functions of `before`, each with its namesake in `after`, or
/// with itself. Throws if there is none.
Loaded loadFunctions(Sources &sources, const SharedOptions &options,
                     llvm::StringRef before,
                     std::optional<llvm::StringRef> after);

} // namespace tosatv
