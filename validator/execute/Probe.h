// Compiles the first part of a function, for a search that must run it often.
#pragma once

#include "semantics/eval/Datum.h"
#include "semantics/spec/Readings.h"
#include "semantics/term/Work.h"

#include "mlir/IR/Value.h"

namespace tosatv {

/// Gives the bits of one value on an input, by running compiled code. Replays
/// never use it.
using Probe = std::function<std::vector<uint64_t>(const Inputs &)>;

/// Gives nothing if it cannot compile the value with that much work. The code
/// runs in the caller's process and checks nothing, so it takes only static
/// shapes, and only TOSA ops that no data can lead out of bounds or into a
/// trap.
Probe compileProbe(mlir::Value value, const Reading &reading, Work limit);

} // namespace tosatv
