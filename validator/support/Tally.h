// How hard an audit looks, and how far it got.
#pragma once

#include <cstdint>

namespace tosatv {

enum class AuditMode : uint8_t { Off, Sample, Solver };

/// Each distinct step of a proof is solved, sampled or unchecked.
struct AuditTally {
  int64_t steps = 0, solved = 0, sampled = 0, unchecked = 0;

  AuditTally &operator+=(const AuditTally &other) {
    steps += other.steps;
    solved += other.solved;
    sampled += other.sampled;
    unchecked += other.unchecked;
    return *this;
  }
};

} // namespace tosatv
