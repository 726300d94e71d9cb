// `mlir-opt`, from the MLIR that tosa-tv is linked with.
#pragma once

#include "tools/check/Observer.h"

namespace tosatv {

/// Does the work that all runs share.
void prepareBuiltInOpt();

/// What only the built-in one can be asked for. At most one may be set.
struct Hooks {
  /// If positive, it prints the IR and exits after that many pattern attempts.
  int64_t stopAfter = -1;
  Watch watch = Watch::Nothing;
};

/// Returns the exit status. It takes over the process's options and standard
/// streams, so call it in a worker. What it watches goes to the descriptor
/// `log`.
int runBuiltInOpt(std::vector<const char *> arguments, Hooks hooks, int log);

} // namespace tosatv
