// The ways in which `before` may choose, where a reading permits two.
#pragma once

#include "validator/pair/Pair.h"

namespace tosatv {

/// What one choice of `before` is in an attempt: a value, or whatever a choice
/// of `after` is.
struct Chosen {
  bool value = false;
  std::optional<size_t> follows;
  bool operator==(const Chosen &) const = default;
};

/// The ways to choose for `before` that are worth trying, likeliest first. Each
/// has an entry for each of its choice symbols.
std::vector<SmallVector<Chosen>> choicesToTry(const Pair &pair);

} // namespace tosatv
