// The meanings of two functions, over the same inputs.
#pragma once

#include "semantics/translate/Program.h"

namespace tosatv {

struct Pair {
  /// Unranked arguments take `ranks`. Throws `Unsupported`.
  Pair(mlir::func::FuncOp first, mlir::func::FuncOp second, Reading reading,
       ArrayRef<unsigned> ranks,
       std::optional<Reading> readingOfAfter = std::nullopt,
       const Variables *variables = nullptr);

  /// The numbers of the choice symbols of one side.
  SmallVector<size_t> choicesOf(Side side) const;
  /// The numbers of the settings that either side depends on.
  SmallVector<size_t> usedSettings() const;
  /// As in "conv-bias=first for tosa.conv2d".
  std::string describeChoice(size_t symbol, bool value) const;

  SmallVector<unsigned> ranks;
  Workspace workspace;
  /// Their outputs correspond, unless one is not complete.
  Program before, after;
  /// Picks the inputs that a search tries.
  uint64_t seed = 0;
  /// Whether a replay takes the math library to round correctly.
  bool roundsMathCorrectly = false;

private:
  void requireMeaningOverReals();
};

} // namespace tosatv
