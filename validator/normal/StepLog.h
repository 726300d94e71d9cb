// Turns the rules that fire into the steps of a journal.
#pragma once

#include "validator/normal/Journal.h"

namespace tosatv {

/// Steps nest: a rule builds terms, and so takes steps of its own. Each step is
/// credited with the rules that fired since its `begin`, outside those steps.
class StepLog {
public:
  explicit StepLog(Journal &journal) : journal(journal) {}

  size_t begin() const { return fired.size(); }
  /// Names the rule that gave `result`, unless that is a null term.
  template <typename Result> Result by(Rewrite rule, Result result) {
    if constexpr (std::is_same_v<Result, Term>)
      if (!result)
        return result;
    note(rule);
    return result;
  }
  /// Names a rule that took part, without giving the result.
  void note(Rewrite rule) { fired.push_back(rule); }
  /// Ends a step with the claim of a `ProofStep`.
  void record(size_t start, Term from, Term to, Interval values = {});
  /// Ends a step that claims nothing.
  void discard(size_t start) { fired.truncate(start); }

  Journal &journal;

private:
  SmallVector<Rewrite> fired;
};

} // namespace tosatv
