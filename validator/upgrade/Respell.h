// The first step of an upgrade: edits older text just enough for it to parse.
#pragma once

#include "validator/upgrade/Age.h"
#include "validator/upgrade/EditedText.h"

namespace tosatv {

/// An op whose operands or attributes may have changed gets this before its
/// name. MLIR then keeps all that the text says of it, for `upgradeOps`.
constexpr llvm::StringLiteral oldOpPrefix = "tosa_tv_old.";

struct Respelled {
  EditedText edited;
  Age age;
  /// The first op that MLIR has dropped and that has no upgrade, as a slice of
  /// the original.
  llvm::StringRef droppedOp;
};

Respelled respell(llvm::StringRef text);

} // namespace tosatv
