// Looks for an input on which `after` does not refine `before`.
#pragma once

#include "validator/obligations/Obligations.h"
#include "validator/refute/Campaign.h"

namespace tosatv {

class Search {
public:
  /// Differences that are milder than `mildest` do not count.
  explicit Search(const Pair &pair, Severity mildest = Severity::ZeroSign);

  /// Each of these gives a witness once a campaign is won. `fuel` is for each
  /// side of each run, and `budget` is looked at between runs.
  std::optional<Witness> tryHints(ArrayRef<Hint> hints, Work fuel,
                                  Budget budget);
  std::optional<Witness> tryInput(Inputs inputs, ArrayRef<int64_t> hint,
                                  Work fuel, Budget budget);
  /// Goes on from the inputs that earlier calls tried.
  std::optional<Witness> tryInputs(unsigned count, Work fuel, Budget budget);

  /// Input `number` of a fixed sequence, without its shapes.
  Inputs generate(uint64_t number);
  /// Like input 0 it has moderate values, but no bias is 0.
  static constexpr uint64_t secondOrdinaryInput = 10;

  /// Whether an input is known to defeat these choices.
  bool defeats(ArrayRef<Chosen> choices) const;
  /// Whether some input ran out of fuel, and so showed nothing.
  bool wasCutShort = false;
  /// Whether `tryInputs` gave up, since even the smallest input did so.
  bool isTooLarge = false;

private:
  /// Shared with the inputs that draw from it, which outlive the search.
  using Pool = std::shared_ptr<const std::vector<uint64_t>>;
  Pool specialValues(Sort sort);

  const Pair &pair;
  std::vector<Campaign> campaigns;
  /// Then the largest indices that count are corners too.
  bool leavesOutHugeIndices;
  /// The programs' constants.
  Terms constants;
  std::map<uint32_t, Pool> specials;
  uint64_t next = 0;
};

/// A witness that is quicker to understand, and no milder.
Witness shrink(const Pair &pair, Witness witness, Budget budget);

} // namespace tosatv
