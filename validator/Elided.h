// Finds the elided constants that two functions may not share.
#pragma once

#include "validator/Pairing.h"

namespace tosatv {

/// Lists them on `before`, for its translation, which comes first and does not
/// see `after`. It edits the function, so call it in a worker.
void markUnsharedConstants(const FunctionPair &pair);

} // namespace tosatv
