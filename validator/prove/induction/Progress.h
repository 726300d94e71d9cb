// Guesses how far one fold has come after each iteration of another. Nothing
// here is trusted.
#pragma once

#include "validator/normal/Simplifier.h"

namespace tosatv {

/// Iteration t does the iterations from `first` + t * `stride` on.
struct Progress {
  bool operator==(const Progress &) const = default;

  Term first, stride;
};

/// How `coarse` may go through the iterations of `fine`, best first. Both are
/// open folds. `reached` is how far the folds before `coarse` have come.
SmallVector<Progress> guessProgress(Simplifier &context, const Binder &fine,
                                    const Binder &coarse, Term reached);

} // namespace tosatv
