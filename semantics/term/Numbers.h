// Arithmetic that several dialects build from the basic operators.
#pragma once

#include "semantics/term/Operators.h"

namespace tosatv {

/// Whether `op`, one of `Add`, `Sub` and `Mul`, wraps on these integers.
Term overflows(Op op, Term a, Term b, bool isUnsigned = false);
/// Whether the integer `a` keeps its value when cut to `width` bits.
Term fitsIn(Term a, unsigned width, bool isUnsigned = false);
Term signedMulHigh(Term a, Term b);
/// The `width` bits from `first` on, of the number whose digits are `words`
/// with the lowest first. Past its end lie copies of `beyond`.
Term sliceBits(ArrayRef<Term> words, uint64_t first, unsigned width,
               Term beyond);
inline Term umin(Term a, Term b) { return select(ult(a, b), a, b); }
inline Term umax(Term a, Term b) { return select(ult(a, b), b, a); }

/// The start of a `Min` or `Max` that prefers a number to a NaN.
Term noExtremeLike(Term a, Op op);
Term isInfinite(Term a);
Term isFinite(Term a);
Term isSubnormal(Term a);
/// Whether a float that is not NaN is negative or -0.
Term isNegative(Term a);
/// An infinity, or the largest finite value of a format that has none.
Term infinityLike(Term a, bool negative);
Term largestLike(Term a, bool negative);

} // namespace tosatv
