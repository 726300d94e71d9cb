// Makes the pairs: a random function, and a rewrite that is right or nearly so.
#pragma once

#include "test/fuzz/prover/Random.h"

#include "mlir/IR/BuiltinOps.h"

#include <optional>
#include <string>

namespace fuzz {

struct PairText {
  std::string before, after;
  /// The passes and edits that made it.
  std::string recipe;
};

/// A context without threads, in which `makePair` can run its passes.
std::unique_ptr<mlir::MLIRContext> makeContext();

/// Gives nothing if one of MLIR's passes crashes, after which the context must
/// not be used. Throws `std::logic_error` if the writer's text is invalid.
std::optional<PairText> makePair(mlir::MLIRContext &context, Random &random);

/// Tries one small edit, and gives its name. The result may not verify.
std::optional<llvm::StringRef> tryNearMiss(mlir::ModuleOp module,
                                           Random &random);

} // namespace fuzz
