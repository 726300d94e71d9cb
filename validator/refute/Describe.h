// Puts a witness in terms that a person can read.
#pragma once

#include "validator/execute/Format.h"
#include "validator/refute/Search.h"

namespace tosatv {

Element describeElement(mlir::Type type, ArrayRef<int64_t> index, Datum datum);

/// Makes `result` the refutation that `witness` is. This is quick.
void describeRefutation(const Pair &pair, const Witness &witness,
                        FunctionResult &result);
/// Adds the ops that lead to the difference, which may take a run of each side.
void traceRefutation(const Pair &pair, const Witness &witness,
                     FunctionResult &result);

} // namespace tosatv
