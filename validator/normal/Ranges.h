// Interval analysis of indices and integers.
#pragma once

#include "validator/normal/RuleFamily.h"

namespace tosatv {

/// A range is computed once, and is a step of the proof if it says more than
/// the term's sort does.
class Ranges : RuleFamily {
public:
  using RuleFamily::RuleFamily;

  /// For a tensor, the range of its elements.
  Interval range(Term term);
  /// Narrows the range of an atom. Ranges that were computed from it stay.
  void assume(Term atom, Interval values);
  /// Every value that an accumulator holds, from its first to its last.
  Interval rangeOfAccumulator(const Binder &loop, size_t number);
  bool mayLeaveMap(Term tensor, ArrayRef<Term> index);

private:
  Interval computeRange(Term term);
  Interval rangeOfBinary(Op op, Sort sort, Interval a, Interval b);
  Interval rangeOfSum(const Linear &sum);
  Wide lowerBound(Linear sum);

  /// By the id of the term.
  std::vector<std::optional<Interval>> known;
};

} // namespace tosatv
