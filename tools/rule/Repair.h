// Finds the clauses that a guard lacks, and those that it does not need.
#pragma once

#include "tools/rule/Judge.h"

namespace tosatv::rule {

/// Clauses with which `guard` is proved to make the rule right, and still
/// admits something. Empty if none were found.
Guard findRepair(Judge &judge, const Guard &guard);

struct Need {
  std::string clause;
  /// `Proved` if the rule is right without it, and `Refuted` if it is needed.
  Verdict without;
  /// What shows that it is needed, under `rest`.
  std::optional<Ruling> witness = std::nullopt;
  Guard rest = {};
};
/// For each of the first `count` clauses of a guard under which the rule is
/// right. Those that are not needed can all go together.
std::vector<Need> findNeeds(Judge &judge, Guard guard, size_t count);

} // namespace tosatv::rule
