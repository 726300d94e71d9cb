// Checks steps over the reals again, by running both sides of each in balls.
#pragma once

#include "validator/algebra/Algebra.h"
#include "validator/support/Tally.h"

namespace tosatv {

/// Adds to `tally`, and gives the first step that is wrong, or an empty string.
/// A step counts only on inputs that pass `checks`. `algebra` may be null.
std::string auditOverReals(const Journal &journal, Algebra *algebra,
                           Simplifier &context, ArrayRef<Term> checks,
                           AuditMode mode, AuditTally &tally);

} // namespace tosatv
