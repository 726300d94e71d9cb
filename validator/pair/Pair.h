// The meanings of two functions, over the same inputs.
#pragma once

#include "semantics/translate/Program.h"

namespace tosatv {

struct Pair {
  /// Unranked arguments take `ranks`. Throws `Unsupported`.
  Pair(mlir::func::FuncOp first, mlir::func::FuncOp second, Reading reading,
       ArrayRef<unsigned> ranks,
       std::optional<Reading> readingOfAfter = std::nullopt);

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
};

} // namespace tosatv
