// Names what keeps a pair from being decided.
#pragma once

#include "validator/pair/Functions.h"

namespace tosatv {

/// Adds to an `unsupported` result each other op and type that has no
/// semantics, and to an `unknown` one each opaque op and fast-math flag.
void nameObstacles(const FunctionPair &functions, FunctionResult &result);

} // namespace tosatv
