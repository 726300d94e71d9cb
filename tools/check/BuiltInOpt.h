// `mlir-opt`, from the MLIR that tosa-tv is linked with.
#pragma once

#include <cstdint>
#include <vector>

namespace tosatv {

/// Does the work that all runs share.
void prepareBuiltInOpt();

/// Returns the exit status. It takes over the process's options and standard
/// streams, so call it in a worker. If `stopAfter` is positive, it prints the
/// IR and exits after that many pattern attempts.
int runBuiltInOpt(std::vector<const char *> arguments, int64_t stopAfter);

} // namespace tosatv
