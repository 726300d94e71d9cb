// Takes passes in the forms that people write them.
#pragma once

#include "tools/check/Optimizer.h"

namespace tosatv {

/// The flags for a pipeline, which may lack its anchor. Throws if `optimizer`
/// cannot run it.
Passes passesOfPipeline(const Optimizer &optimizer, llvm::StringRef pipeline);

/// The words of an `mlir-opt` command.
struct PastedFlags {
  explicit PastedFlags(llvm::ArrayRef<const char *> words);

  /// Throws if `optimizer` cannot run them.
  Passes passesFor(const Optimizer &optimizer) const;

  /// Without those that only say how to print, or where.
  Passes flags;
  std::optional<std::string> pipeline, input;
  bool splits = false;
};

} // namespace tosatv
