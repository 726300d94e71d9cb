// Looks for an input on which `after` does not refine `before`.
#pragma once

#include "validator/obligations/Obligations.h"
#include "validator/refute/Replay.h"

namespace tosatv {

/// A confirmed difference.
struct Witness {
  /// With the choices of `before` under which `difference` shows.
  Inputs inputs;
  Difference difference;
  /// Each way to choose for `before` that this input defeats.
  std::vector<SmallVector<Datum>> defeats;
  /// What one replay costs.
  uint64_t cost = 0;
  /// The run that showed the difference, if it is still at hand.
  std::shared_ptr<Replay> replay = nullptr;
};

class Search {
public:
  explicit Search(const Pair &pair);

  /// Each of these gives a witness once one way to choose for `after` has
  /// failed against every way to choose for `before`.
  std::optional<Witness> tryHints(ArrayRef<Hint> hints, uint64_t budget,
                                  Deadline deadline);
  std::optional<Witness> tryInput(Inputs inputs, ArrayRef<int64_t> hint,
                                  uint64_t budget, Deadline deadline);
  /// Goes on from the inputs that earlier calls tried. `budget` is for each.
  std::optional<Witness> tryInputs(unsigned count, uint64_t budget,
                                   Deadline deadline);

  /// Input `number` of a fixed sequence, without its shapes.
  Inputs generate(uint64_t number);

  /// Whether an input is known to defeat these choices.
  bool defeats(ArrayRef<Chosen> choices) const;
  /// Whether some input ran out of budget, and so showed nothing.
  bool wasCutShort = false;

private:
  using Choices = SmallVector<Datum>;
  /// The search against one way to choose for `after`.
  struct Campaign {
    Choices after;
    std::vector<Choices> undefeated;
    std::optional<Witness> best;
  };

  void attack(Campaign &campaign, const Inputs &inputs, ArrayRef<int64_t> hint,
              uint64_t budget, Deadline deadline);
  const std::vector<uint64_t> &specialValues(Sort sort);

  const Pair &pair;
  std::vector<Campaign> campaigns;
  /// The programs' constants.
  Terms constants;
  std::map<uint32_t, std::vector<uint64_t>> specials;
  uint64_t next = 0;
};

/// A witness that is quicker to understand.
Witness shrink(const Pair &pair, Witness witness, Deadline deadline);

} // namespace tosatv
