// Watches the built-in passes from inside, and tells what it saw in a log.
#pragma once

#include "tools/check/Firing.h"

#include "mlir/IR/MLIRContext.h"

#include <vector>

namespace tosatv {

/// What to watch for.
enum class Watch : uint8_t { Nothing, Firings, Suspects };

/// Writes to the descriptor `log` for as long as `context` lives.
void observe(mlir::MLIRContext &context, Watch watch, int log);

/// The firings of each input in a log of `Watch::Firings`. A pattern that fails
/// is there only once.
std::vector<std::vector<Firing>> firingsInLog(llvm::StringRef log);

/// What a failure is put down to. Each may be empty.
struct Culprit {
  /// `step` is a pattern or a folder.
  std::string pass, op, step;
};
/// From a log of `Watch::Suspects`: what was running when the run ended, or
/// what first left IR that does not verify.
Culprit suspectInLog(llvm::StringRef log);

} // namespace tosatv
