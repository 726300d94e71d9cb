// Decides whether a run passes the gate.
#pragma once

#include "tools/gate/Baseline.h"
#include "tools/gate/Suite.h"

namespace tosatv {

/// How a baseline would record it.
BaselineEntry entryOf(const Finding &finding);
/// Whether it fails a gate whose baseline does not have it.
bool isFailure(const Finding &finding);

enum class Standing : uint8_t { Passed, New, Known, Inconclusive };

struct Gate {
  Standing standingOf(const Finding &finding) const;
  std::vector<const Finding *> having(Standing standing) const;
  /// The entries whose function is now validated.
  std::vector<BaselineEntry> fixed() const;
  bool checkedNothing() const;
  Exit exitCode() const;
  /// As in "failed: 1 new failure".
  std::string conclusion() const;

  Suite suite;
  std::vector<Finding> findings;
  Baseline baseline;
  bool isStrict = false;
};

} // namespace tosatv
