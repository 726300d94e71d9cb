// Decides whether a run passes the gate.
#pragma once

#include "tools/causes/Cause.h"
#include "tools/causes/Coverage.h"
#include "tools/gate/Baseline.h"
#include "tools/gate/Suite.h"

namespace tosatv {

/// How a baseline would record it.
BaselineEntry entryOf(const Finding &finding);
/// The line that excuses each variant with the cause of this failure.
BaselineEntry entryOfCause(const Finding &failure);
/// The failures, and the functions that were inconclusive. Those all get one
/// outcome, whichever way they were.
Baseline baselineOf(llvm::ArrayRef<Finding> findings);

enum class Standing : uint8_t { Passed, New, Known, Inconclusive };

struct Gate {
  Standing standingOf(const Finding &finding) const;
  /// Leaves out the variants, unless they are new failures.
  std::vector<const Finding *> having(Standing standing) const;
  /// Of the new failures.
  std::vector<Group> causes() const;
  /// The recorded failures whose function is now validated.
  std::vector<BaselineEntry> fixed() const;
  bool checkedNothing() const;
  Exit exitCode() const;
  /// As in "failed: 1 new failure".
  std::string conclusion() const;

  Suite suite;
  std::vector<Finding> findings;
  Coverage coverage;
  Baseline baseline;
  bool isStrict = false;
};

} // namespace tosatv
