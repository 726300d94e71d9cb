// Sums of multiples of terms, and the intervals that bound them.
#pragma once

#include "semantics/term/Operators.h"

namespace tosatv {

using Wide = __int128_t;

inline Wide floorDiv(Wide a, Wide b) {
  return a / b - (a % b != 0 && (a < 0) != (b < 0));
}
inline Wide magnitude(Wide a) { return a < 0 ? -a : a; }
Wide greatestCommonDivisor(Wide a, Wide b);

/// The signed values that an index or integer may take.
struct Interval {
  /// Stands for no bound, and absorbs what is added to it.
  static constexpr Wide infinity = Wide(1) << 100;

  Wide low = -infinity, high = infinity;

  static Interval of(Sort sort) {
    return sort.kind == Sort::Int ? Interval{sort.minSigned(), sort.maxSigned()}
                                  : Interval();
  }
  bool within(Interval other) const {
    return low >= other.low && high <= other.high;
  }
  bool fits(Sort sort) const { return within(of(sort)); }
  Interval join(Interval other) const {
    return {std::min(low, other.low), std::max(high, other.high)};
  }
  Interval operator+(Interval other) const;
  Interval operator*(Interval other) const;
  bool operator==(const Interval &) const = default;
};

/// A constant plus multiples of atoms, which are in the order of their ids.
/// Integer coefficients wrap, as their sort does.
struct Linear {
  explicit Linear(Sort sort, Wide constant = 0)
      : sort(sort), constant(constant) {}
  /// Reads a term in normal form.
  explicit Linear(Term term) : sort(term.sort()) { add(term, 1); }

  Linear &add(Term term, Wide factor);
  Linear &add(const Linear &other, Wide factor);
  Linear times(Wide factor) const { return Linear(sort).add(*this, factor); }
  Wide coefficientOf(Term atom) const;
  /// Of the coefficients, without the constant.
  Wide commonDivisor() const;
  /// Divides exactly, but rounds the constant down.
  Linear dividedBy(Wide divisor) const;

  Sort sort;
  SmallVector<std::pair<Term, Wide>, 4> atoms;
  Wide constant = 0;
  /// Whether an index coefficient outgrew 64 bits, and is now meaningless.
  bool overflowed = false;

private:
  Wide accumulate(Wide sum, Wide a, Wide b);
};

/// The operands of a chain of one associative operator.
Terms flattenChain(Op op, Term term);

} // namespace tosatv
