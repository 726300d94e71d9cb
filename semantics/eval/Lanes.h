// Scalar operators over many elements at once, which is what makes evaluating
// a whole network affordable.
#pragma once

#include "semantics/eval/Datum.h"

#include <numeric>

namespace tosatv {

/// A value for each element of a row, or a single value shared by them all.
struct Lanes {
  SmallVector<uint64_t, 1> bits;
  /// Empty when no lane has a flag.
  SmallVector<uint8_t, 8> flags;
  /// Empty when no lane has drifted. One that has is `Approximate`.
  SmallVector<uint64_t, 0> drifts;

  /// Whether the lanes are known to count up by 1.
  bool isRun = false;

  size_t size() const { return bits.size(); }
  bool isUniform() const { return size() == 1; }
  Datum operator[](size_t lane) const {
    size_t i = isUniform() ? 0 : lane;
    return {bits[i], flags.empty() ? uint8_t(0) : flags[i],
            drifts.empty() ? 0 : drifts[i]};
  }

  void reset(size_t count) {
    bits.resize_for_overwrite(count);
    flags.clear();
    drifts.clear();
    isRun = false;
  }
  void assignRun(int64_t first, size_t count) {
    reset(count);
    std::iota(bits.begin(), bits.end(), first);
    isRun = true;
  }
  void set(size_t lane, Datum datum) {
    bits[lane] = datum.bits;
    if (datum.flags && flags.empty())
      flags.resize(size());
    if (!flags.empty())
      flags[lane] = datum.flags;
    if (datum.drift && drifts.empty())
      drifts.resize(size());
    if (!drifts.empty())
      drifts[lane] = datum.drift;
  }
  void assign(Datum datum) {
    reset(1);
    set(0, datum);
  }
};

inline uint8_t unionOfFlags(const Lanes &lanes) {
  return std::reduce(lanes.flags.begin(), lanes.flags.end(), uint8_t(0),
                     std::bit_or<uint8_t>());
}
/// Whether an operator may have several results on some lane. If not, it only
/// passes the flags on.
bool hasOpenBits(const Lanes &lanes);

/// Whether the lanes count up by 1, have no flags, and stay below `size`.
inline bool isRunBelow(const Lanes &lanes, uint64_t size) {
  uint64_t first = lanes.bits[0], gaps = 0;
  for (size_t i = 1; i < (lanes.isRun ? 0 : lanes.size()); ++i)
    gaps |= lanes.bits[i] - i - first;
  return gaps == 0 && lanes.flags.empty() && first < size &&
         lanes.bits.back() < size;
}

/// How to treat what a program leaves open.
struct Latitude {
  /// Takes a result to be unspecified where its fast-math flags may change it.
  /// Otherwise they give the strict result, which is one that they permit.
  bool looseIsUnspecified = false;
  /// Takes a float sum to be approximate unless no order of it could round.
  bool regroupsSums = false;
  /// When not 0, seeds errors within their bounds in the transcendentals.
  uint64_t errorSeed = 0;
  /// Takes a value that errors carry past another to stop there; see
  /// `stopAtCrossing`. This is slow.
  bool followsCrossings = false;
  /// Moves each result that was rounded by one more step, as `errorSeed` says.
  bool roundsLoosely = false;
  /// Takes a transcendental of up to 32 bits to be correctly rounded.
  bool roundsMathCorrectly = false;
  /// Takes no shortcut through a sum of products, so that tests can compare.
  bool takesEachStep = false;
};

/// Applies the operator of `term`, which is strict or one of the status and
/// poison tests. Gives whether it could do so with vector instructions.
bool applyToLanes(Term term, ArrayRef<const Lanes *> args, Lanes &result,
                  const Latitude &latitude);
/// Gives 1 / (1 + exp(`exponent`)) an error of its own, in a run with errors.
void applySigmoid(Sort sort, const Lanes &exponent, Lanes &result,
                  const Latitude &latitude);
inline bool isFloatSum(Term term) {
  return term.sort().isFloat() &&
         (term.is(Op::Add) || term.is(Op::Sub) || term.is(Op::Fma));
}

void selectLanes(Sort sort, const Lanes &condition, const Lanes &a,
                 const Lanes &b, Lanes &result);
/// The sum of a hash of each of `count` lanes.
uint64_t fingerprintOf(Sort sort, const Lanes &lanes, size_t count);
inline bool surelyFails(Datum status) {
  return status.bits != 0 && !status.has(Datum::Unspecified);
}
/// The first sure failure of two statuses, or else the first one in doubt.
Datum bothStatuses(Datum a, Datum b);

} // namespace tosatv
