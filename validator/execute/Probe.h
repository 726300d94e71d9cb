// Compiles the first part of a function, for a search that must run it often.
#pragma once

#include "semantics/eval/Datum.h"
#include "semantics/spec/Readings.h"
#include "semantics/term/Work.h"

#include "mlir/IR/Value.h"

namespace tosatv {

using Bits = std::vector<uint64_t>;

/// Gives the bits of one value on an input, by running compiled code. Replays
/// never use it.
///
/// The code is in two parts if the function has a *cut*: a last tensor that is
/// laid out like the input, and through which the input has all its effect. In
/// a classifier that is the feature map before the pooling.
struct Probe {
  /// Gives the cut, or the value itself if there is no `tail`.
  std::function<Bits(const Inputs &)> head;
  std::function<Bits(Bits cut)> tail;
  /// About what a run of `tail` costs.
  Work tailWork = 0;
};

/// Gives nothing if it cannot compile the value with that much work. The code
/// runs in the caller's process and checks nothing, so it takes only static
/// shapes, and only TOSA ops that no data can lead out of bounds or into a
/// trap.
std::optional<Probe> compileProbe(mlir::Value value, const Reading &reading,
                                  Work limit);

} // namespace tosatv
