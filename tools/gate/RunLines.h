// Reads which passes a lit test runs. Nothing in it is executed.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace tosatv {

/// A use of `mlir-opt` on the test file.
struct RunLine {
  size_t line = 0;
  /// All flags but those that only control input, output and diagnostics. They
  /// come from the test: check that each names a pass before using it.
  std::vector<std::string> flags;
  bool splits = false;
  /// Why it cannot be followed, if it cannot.
  std::string problem;
};

/// Leaves out commands that run no pass, or that are expected to fail.
std::vector<RunLine> readRunLines(llvm::StringRef text);

/// "canonicalize", for "--canonicalize=top-down=false".
inline llvm::StringRef nameOfFlag(llvm::StringRef flag) {
  return flag.ltrim('-').split('=').first;
}

} // namespace tosatv
