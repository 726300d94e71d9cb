// Makes functions that are like a given one, and that verify.
#pragma once

#include "validator/input/Sources.h"
#include "validator/support/Workers.h"

namespace tosatv::mutate {

enum class Aim : uint8_t { Vary, Simplify };

struct Request {
  /// A module, and the function in it to change.
  llvm::StringRef text, function;
  /// Consecutive seeds start with different kinds of change.
  uint64_t seed = 0;
  Aim aim = Aim::Vary;
};

struct Variant {
  /// The module in the generic form, or nothing if no variant was found.
  std::string text;
  /// As in "f32 becomes i8; size 3 becomes dynamic".
  std::string changes;
};

/// One for each request. MLIR crashes on some invalid ops, which costs that
/// request alone. `Aim::Simplify` gives only what is simpler.
std::vector<Variant> makeVariants(Sources &sources,
                                  llvm::ArrayRef<Request> requests,
                                  const WorkerLimits &limits);

} // namespace tosatv::mutate
