// Checks the steps of a proof again, without the rules that took them.
#pragma once

#include "semantics/term/Work.h"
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

/// Audits the journal of `proof`. Once `budget` is spent, steps are only
/// sampled.
AuditOutcome auditSteps(const Simplifier &proof, AuditMode mode, Solver &solver,
                        Budget budget);

} // namespace tosatv
