// Says which part of `after` a failed proof could not get past.
#pragma once

#include "validator/normal/Normalizer.h"
#include "validator/pair/Pair.h"
#include "validator/prove/Clues.h"
#include "validator/result/Result.h"

namespace tosatv {

/// The first op, or else the first loop, that matches nothing in `before`.
std::optional<Note> findBlocker(const Pair &pair, Normalizer &normalize,
                                const Clues &clues);

} // namespace tosatv
