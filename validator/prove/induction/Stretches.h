// Parts of a fold: some consecutive values of its first index, with all the
// values of its other indices.
#pragma once

#include "validator/normal/Rewriter.h"

namespace tosatv {

struct Stretch {
  /// A length below 0 counts as 0.
  Term first, length;
};

struct Outcome {
  Terms state;
  /// Whether each iteration passed its checks.
  Term status;
};

// These two take an open fold, and the state to start from.

/// Runs the iterations at which the first index is `at`.
Outcome runIteration(Simplifier &context, const Binder &fold, Term at,
                     ArrayRef<Term> state);
/// A stretch of a known greatest length is unrolled.
Outcome runStretch(Simplifier &context, const Binder &fold, Stretch stretch,
                   ArrayRef<Term> state, std::optional<int64_t> maxLength = {});

/// The results of folds in `term` that lie in no loop, and those that these
/// start from. Each comes after the ones that it starts from.
Terms foldsUnder(Term term);
/// `term`, with `change` applied to each of these in that order. It gets the
/// result as it was, and then with its starts changed.
Term changeFolds(Simplifier &context, Term term,
                 function_ref<Term(Term old, Term restarted)> change);

} // namespace tosatv
