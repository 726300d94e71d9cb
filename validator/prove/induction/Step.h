// The induction itself: that one fold does a stretch of another.
//
// If iteration t of `coarse` takes any state to where the iterations from
// first + t * stride up to the next such place take it in `fine`, then all of
// `coarse` does the stretch from `first` on. The last part may be cut short by
// the end of `fine`.
#pragma once

#include "validator/prove/induction/Progress.h"
#include "validator/prove/induction/Stretches.h"

namespace tosatv {

class Prover;

/// What `coarse` does is this stretch of `fine`, from this state.
struct Correspondence {
  Stretch stretch;
  Terms inits;
};

enum class Claim : uint8_t {
  /// The first results are equal, and `fine` is a fold of `before`.
  ResultOfAfter,
  ResultOfBefore,
  /// `coarse` passes its checks if the stretch does.
  Status,
};

/// Both folds are open. `reached` is how far the folds before `coarse` have
/// come.
std::optional<Correspondence> findCorrespondence(Prover &prover,
                                                 const Binder &fine,
                                                 const Binder &coarse,
                                                 Term reached, Claim claim);

} // namespace tosatv
