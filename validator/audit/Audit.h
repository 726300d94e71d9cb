// Checks the steps of a proof again, without the rules that took them.
#pragma once

#include "validator/support/Deadline.h"
#include "validator/support/Tally.h"

#include <string>

namespace tosatv {

class Simplifier;
class Solver;

struct AuditOutcome {
  AuditTally tally;
  /// The first step that is wrong, with its rule; empty if none was found.
  std::string failure;
};

/// Audits the journal of `proof`. What the deadline cuts off is unchecked.
AuditOutcome auditSteps(const Simplifier &proof, AuditMode mode, Solver &solver,
                        Deadline deadline);

} // namespace tosatv
