// The search against one way to choose for `after`.
//
// Where a reading permits two behaviours, each side may choose. `after` is
// wrong if it has one way to choose such that, for each way of `before`, some
// input tells the two apart. So a campaign fixes the choices of `after`, and
// strikes off those of `before` as inputs defeat them. It is won when none is
// left.
//
// Say `before` may add a bias first or last. An input with a bias of 0 is run
// once with that choice left open. If the results differ all the same, both
// ways are defeated. Otherwise each way is run by itself, and different inputs
// may defeat them.
#pragma once

#include "validator/pair/Choices.h"
#include "validator/refute/Replay.h"

namespace tosatv {

/// Some ways to choose for one side: each choice symbol has a value, or is
/// open.
struct ChoiceSet {
  /// Whether each way of `other` is one of these.
  bool covers(const ChoiceSet &other) const;

  SmallVector<Datum> values;
};

/// A confirmed difference.
struct Witness {
  /// With the choices of `before` under which `difference` shows.
  Inputs inputs;
  /// Its severity is the mildest under any of `defeats`.
  Difference difference;
  /// The ways to choose for `before` that this input defeats.
  std::vector<ChoiceSet> defeats;
  /// What one replay costs.
  Work cost = 0;
  /// The run that showed the difference, if it is still at hand.
  std::shared_ptr<Replay> replay = nullptr;
};

class Campaign {
public:
  /// One for each way to choose for `after`, up to a limit. Differences that
  /// are milder than `mildest` do not count.
  static std::vector<Campaign> allFor(const Pair &pair, Severity mildest);

  /// Runs one input, whose shapes are set. Throws `OverBudget` if a side
  /// outgrows `fuel`, and `OutOfWork` if `budget` is spent between two runs.
  void attack(Inputs inputs, ArrayRef<int64_t> hint, Work fuel, Budget budget);
  /// Once the campaign is won, the input that defeats the most.
  std::optional<Witness> witness() const {
    return standing.empty() ? best : std::nullopt;
  }
  bool hasDefeated(ArrayRef<Chosen> choices) const;

private:
  struct Round;

  Campaign(const Pair &pair, ChoiceSet after, Severity mildest);
  bool defeat(Round &round, const ChoiceSet &choices);
  bool defeatEach(Round &round);
  size_t reachOf(const Witness &witness) const;

  const Pair &pair;
  ChoiceSet after;
  Severity mildest;
  /// The ways to choose for `before`, and those that no input has defeated.
  std::vector<ChoiceSet> all, standing;
  std::optional<Witness> best;
};

} // namespace tosatv
