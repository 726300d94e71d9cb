// Puts a witness in terms that a person can read.
#pragma once

#include "validator/refute/Search.h"

namespace tosatv {

/// A value of `type` in decimal, as short as keeps it exact.
std::string formatValue(mlir::Type type, uint64_t bits);

Element describeElement(mlir::Type type, ArrayRef<int64_t> index, Datum datum);

/// Makes `result` the refutation that `witness` is.
void describeRefutation(Pair &pair, const Witness &witness,
                        FunctionResult &result);

} // namespace tosatv
