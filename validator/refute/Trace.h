// Follows a wrong element back through the ops that computed it.
#pragma once

#include "validator/refute/Replay.h"

namespace tosatv {

struct TracedValue {
  mlir::Value value;
  SmallVector<int64_t> index;
  Datum datum;
};

/// The last few op results that an element is computed from, in program order.
std::vector<TracedValue> traceElement(const Program &program,
                                      Evaluator &evaluator,
                                      const Tensor &output,
                                      ArrayRef<int64_t> index);

/// On each side, the earliest op on the way to an output whose values the other
/// side does not compute too. Null where that is not clear.
std::pair<mlir::Value, mlir::Value>
findFirstDivergence(const Pair &pair, Replay &replay, size_t output);

} // namespace tosatv
