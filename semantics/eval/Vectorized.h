// The commonest operators on whole rows, with vector instructions.
#pragma once

#include "semantics/eval/Lanes.h"

namespace tosatv {

// It is inlined, so that it uses the vector instructions of its caller.
template <typename Function>
[[gnu::always_inline]] inline void zipLanes(const Lanes &a, const Lanes &b,
                                            Lanes &result, Function function) {
  const uint64_t *x = a.bits.data(), *y = b.bits.data();
  uint64_t *out = result.bits.data();
  size_t count = result.size();
  if (a.isUniform())
    for (uint64_t i = 0, shared = *x; i < count; ++i)
      out[i] = function(shared, y[i]);
  else if (b.isUniform())
    for (uint64_t i = 0, shared = *y; i < count; ++i)
      out[i] = function(x[i], shared);
  else
    for (size_t i = 0; i < count; ++i)
      out[i] = function(x[i], y[i]);
}

/// Computes the bits of a strict operator, and says whether it did. It ignores
/// flags, and declines wherever the operator would add one.
bool applyQuickly(Term term, ArrayRef<const Lanes *> args, Lanes &result,
                  const Latitude &latitude);

/// Chooses bits, and ignores flags.
void selectQuickly(const Lanes &condition, const Lanes &a, const Lanes &b,
                   Lanes &result);

/// It multiplies only halves, as vector instructions do.
inline uint64_t hashOf(uint64_t bits) {
  uint64_t mixed =
      static_cast<uint32_t>(bits ^ 0x9e3779b9) * uint64_t(0xd6e8feb9) +
      (bits >> 32) * 0x6659fd93;
  return mixed ^ mixed >> 29;
}
/// With `areSingles`, each NaN of f32 counts as 0.
uint64_t sumOfHashes(const Lanes &lanes, bool areSingles);

} // namespace tosatv
