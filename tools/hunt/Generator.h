// Makes small TOSA functions, and smaller ones like them.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <random>
#include <string>
#include <vector>

namespace tosatv::hunt {

struct Sample {
  /// The choices for the first value, and then for each op.
  std::vector<std::vector<unsigned>> choices;
  /// One function, called `f`.
  std::string text;
};

/// A chain of one to four ops. If `aims` has indices into `allOpMakers`, it has
/// at least one of those ops.
Sample generate(std::mt19937_64 &random, llvm::ArrayRef<unsigned> aims);

/// A simpler sample that `isKept` accepts, or else the same one.
Sample shrink(Sample sample, llvm::function_ref<bool(const Sample &)> isKept);

} // namespace tosatv::hunt
