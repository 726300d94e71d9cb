// Runs both functions, as their semantics wrote them, on one concrete input.
#pragma once

#include "semantics/eval/Shapes.h"
#include "validator/pair/Pair.h"
#include "validator/result/Result.h"

namespace tosatv {

struct Difference {
  bool isAtElement() const {
    return kind == Mismatch::Value || kind == Mismatch::Poison;
  }

  Mismatch kind = Mismatch::Value;
  size_t output = 0;
  SmallVector<int64_t> index;
  Datum before, after;
  Severity severity = Severity::WrongResult;
};

/// Sets each tensor's shape from the size symbols, and gives each memref a
/// layout that fits it. Fails if one is too large.
bool fitShapes(const Workspace &workspace, Inputs &inputs);

/// One input, with `after` run once and `before` under any number of choices.
/// Its methods throw `OverBudget` when either side outgrows the budget.
class Replay {
public:
  Replay(const Pair &pair, Inputs inputs, uint64_t budget,
         Severity mildest = Severity::ZeroSign);

  /// Starts `before` anew, with these values for its choice symbols.
  void choose(ArrayRef<Datum> choices);
  /// A confirmed difference that is no milder than `mildest`. It looks first at
  /// `hint`.
  std::optional<Difference> showDifference(ArrayRef<int64_t> hint);

  const Inputs &values() const { return inputs; }
  Evaluator &evaluator(Side side) {
    return side == Side::Before ? *before : after;
  }
  uint64_t spent() const {
    return spentEarlier + (before ? before->spent() : 0) + after.spent();
  }

private:
  void sweep();
  std::optional<Difference> showExactDifference(ArrayRef<int64_t> hint);
  std::optional<Difference> showDifferenceDespiteFlags(ArrayRef<int64_t> hint);
  /// What it finds shows nothing until it is confirmed.
  std::optional<Difference> findDifference(ArrayRef<int64_t> hint);
  /// Checks that `before` is defined throughout, and that no rounding error
  /// explains the difference. May trade it for a rule that `after` breaks.
  bool confirm(Difference &difference);
  std::optional<Difference> compareOutput(size_t number,
                                          ArrayRef<int64_t> hint);
  std::optional<Difference> findBrokenRule(Evaluator &evaluator,
                                           bool isQuick) const;
  std::optional<Difference> findCause(uint64_t limit) const;
  bool differs(Sort sort, Datum a, Datum b) const;
  Latitude latitudeOf(Side side) const;
  bool holdsWithErrors(function_ref<bool(Evaluator &, Evaluator &)> holds);
  bool exceedsErrors(const Difference &difference);

  const Pair &pair;
  Inputs inputs;
  uint64_t budget, spentEarlier = 0;
  Severity mildest;
  std::optional<Evaluator> before;
  Evaluator after;
  bool isAfterSwept = false;
};

} // namespace tosatv
