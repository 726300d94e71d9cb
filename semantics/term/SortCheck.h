// The sort rules of the operators.
#pragma once

#include "semantics/term/Term.h"

namespace tosatv {

/// Throws `IllSorted` unless `node` obeys its operator's line of `Ops.def`.
void checkSorts(const Node &node);

} // namespace tosatv
