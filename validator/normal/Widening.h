// A read of a computed tensor matters only where it is in bounds. The prover
// needs that of each occurrence: it may replace one by a read of a tensor that
// is equal within the bounds alone, and unfold another.
//
// A rule that widens a term to more indices could break this. Say p is out of
// bounds when n is 1. Then
//
//   n == 1 ? 0 : A[p] - A[p - i]
//
// has the value of its second arm for all i < n, but only as two reads past the
// end cancel. So such a rule checks that it gives each read a counterpart in
// the term that it replaces.
#pragma once

#include "validator/normal/Simplifier.h"

namespace tosatv {

/// Whether `whole` reads computed tensors as often as `parts` do together.
bool keepsReads(Simplifier &context, Term whole, ArrayRef<Term> parts);

/// Whether no read of a computed tensor cancels, or merges with another, when
/// `variable` becomes `value` in `term`.
bool keepsReadsAt(Simplifier &context, Term term, Term variable, Term value);

} // namespace tosatv
