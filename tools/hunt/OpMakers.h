// How to apply each TOSA op to a value.
#pragma once

#include "tools/hunt/Draft.h"

#include <optional>

namespace tosatv::hunt {

struct OpMaker {
  /// Without "tosa.".
  llvm::StringLiteral name;
  /// The `Scalar::Kind`s that it takes.
  unsigned kinds;
  /// Nothing if the op does not fit `x`; the draft is then of no more use.
  std::optional<Value> (*make)(Draft &draft, llvm::StringRef op,
                               const Value &x);
};

llvm::ArrayRef<OpMaker> allOpMakers();

} // namespace tosatv::hunt
