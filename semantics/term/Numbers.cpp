#include "semantics/term/Numbers.h"

#include "semantics/term/Arithmetic.h"

#include <cmath>

namespace tosatv {

Term fitsIn(Term a, unsigned width, bool isUnsigned) {
  if (width >= a.sort().width)
    return a.context().boolean(true);
  Sort narrow = Sort::integer(width);
  return isUnsigned ? between(a, 0, static_cast<int64_t>(narrow.mask()))
                    : between(a, narrow.minSigned(), narrow.maxSigned());
}

Term sliceBits(ArrayRef<Term> words, uint64_t first, unsigned width,
               Term beyond) {
  unsigned each = beyond.sort().width;
  Term result;
  for (unsigned done = 0; done < width;) {
    uint64_t number = (first + done) / each;
    auto skipped = static_cast<unsigned>((first + done) % each);
    Term piece = number < words.size() ? words[number] : beyond;
    if (skipped > 0)
      piece = lshr(piece, like(piece, skipped));
    piece = resize(piece, Sort::integer(width), /*isUnsigned=*/true);
    result = result ? result | piece << done : piece;
    done += each - skipped;
  }
  return result;
}

Term signedMulHigh(Term a, Term b) {
  Term zero = like(a, 0);
  return apply(Op::MulHigh, a, b) - select(a < 0, b, zero) -
         select(b < 0, a, zero);
}

Term overflows(Op op, Term a, Term b, bool isUnsigned) {
  unsigned width = a.sort().width;
  // In a wider type, ranges alone often show that nothing overflows.
  if ((op == Op::Mul ? 2 * width : width + 2) <= 64) {
    Sort wide = Sort::integer(64);
    return ~fitsIn(
        apply(op, resize(a, wide, isUnsigned), resize(b, wide, isUnsigned)),
        width, isUnsigned);
  }
  Term result = apply(op, a, b);
  if (op == Op::Mul)
    return isUnsigned ? ne(apply(Op::MulHigh, a, b), 0)
                      : ne(signedMulHigh(a, b), result >> (width - 1));
  if (isUnsigned)
    return op == Op::Add ? ult(result, a) : ult(a, b);
  return (op == Op::Add ? result < a : a < result) ^ (b < 0);
}

Term largestLike(Term a, bool negative) {
  double largest = largestFinite(a.sort());
  return realLike(a, negative ? -largest : largest);
}

Term infinityLike(Term a, bool negative) {
  if (negative && !llvm::APFloat::semanticsHasSignedRepr(a.sort().semantics()))
    return a.context().bits(a.sort(), 0);
  if (!isIEEE(a.sort()))
    return largestLike(a, negative);
  return realLike(a, negative ? -INFINITY : INFINITY);
}

Term isInfinite(Term a) {
  if (!a.context().isOverReals)
    return abs(a) > largestLike(a, false);
  return isIEEE(a.sort()) ? eq(abs(a), infinityLike(a, false))
                          : a.context().boolean(false);
}

Term noExtremeLike(Term a, Op op) {
  return hasNaN(a.sort()) && !a.context().isOverReals
             ? realLike(a, NAN)
             : infinityLike(a, /*negative=*/op == Op::Max);
}

Term isFinite(Term a) { return ~isInfinite(a) & ~isNaN(a); }

Term isSubnormal(Term a) {
  double smallest = llvm::APFloat::getSmallestNormalized(a.sort().semantics())
                        .convertToDouble();
  return (abs(a) < realLike(a, smallest)) & (abs(a) > 0);
}

Term isNegative(Term a) { return ~same(a, abs(a)); }

} // namespace tosatv
