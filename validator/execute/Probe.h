// Compiles the first part of a function, for a search that must run it often.
#pragma once

#include "validator/decide/Validate.h"

namespace tosatv {

/// A `ProbeCompiler`. The code runs in the caller's process and checks nothing,
/// so it takes only static shapes, and only TOSA ops that no data can lead out
/// of bounds or into a trap.
Probe compileProbe(mlir::Value value, const Reading &reading, double seconds);

} // namespace tosatv
