// Puts a witness in terms that a person can read.
#pragma once

#include "validator/execute/Format.h"
#include "validator/refute/Search.h"

namespace tosatv {

Element describeElement(mlir::Type type, ArrayRef<int64_t> index, Datum datum);

/// Makes `result` the refutation that `witness` is.
void describeRefutation(Pair &pair, const Witness &witness,
                        FunctionResult &result);

} // namespace tosatv
