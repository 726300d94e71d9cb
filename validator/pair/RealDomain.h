// When a function is defined over the reals.
#pragma once

#include "semantics/translate/Program.h"

namespace tosatv {

/// Adds a check for each float operator of `program` that may leave its domain.
/// An operator in the unchosen arm of a choice needs none.
void requireRealDomains(Workspace &workspace, Program &program);

} // namespace tosatv
