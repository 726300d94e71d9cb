// The exact worst error of one elementwise function against another.
#pragma once

#include "validator/prove/Prover.h"
#include "validator/result/Result.h"

namespace tosatv {

struct Tolerance;

/// What proofs up to an error share.
struct ErrorBounds {
  /// Counts a use of `rule`, which the audit cannot run again.
  void note(Rewrite rule) { rules.push_back(rule); }

  /// For running each value of some operands.
  Work work = 0;
  SmallVector<Rewrite> rules = {};
  std::vector<std::string> assumptions = {};
  std::optional<WorstError> worst = std::nullopt;
  /// Whether `work` was too little for some function.
  bool lacksWork = false;
};

constexpr const char *correctLibrary =
    "each transcendental in `after` is correctly rounded";

/// Whether each element of `after` is within the tolerance of that of `before`.
/// Empty if they differ in more than a function of 32 bits. A failure leaves
/// the worst input among the prover's clues.
std::optional<bool> isWithin(const Tolerance &tolerance, Prover &prover,
                             Normal before, Normal after, ArrayRef<Term> shape,
                             ErrorBounds &bounds);

} // namespace tosatv
