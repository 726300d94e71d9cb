// Notation for building terms. A C++ integer takes the other operand's sort.
#pragma once

#include "semantics/term/Term.h"

namespace tosatv {

/// The number `value` in the sort of `term`.
inline Term like(Term term, int64_t value) {
  return term.context().constant(term.sort(), value);
}
inline Term realLike(Term term, double value) {
  return term.context().real(term.sort(), value);
}

inline Term apply(Op op, Term a, uint64_t payload = 0) {
  return a.context().build(op, a.sort(), a, payload);
}
inline Term apply(Op op, Term a, Term b) {
  SortRule rule = operatorOf(op).rule;
  bool compares = rule == SortRule::TestsNumbers ||
                  rule == SortRule::TestsIntegers ||
                  rule == SortRule::TestsFloats;
  return a.context().build(op, compares ? Sort::boolean() : a.sort(), {a, b});
}
inline Term convert(Op op, Term a, Sort to) {
  return a.context().build(op, to, a);
}

inline Term operator+(Term a, Term b) { return apply(Op::Add, a, b); }
inline Term operator-(Term a, Term b) { return apply(Op::Sub, a, b); }
inline Term operator*(Term a, Term b) { return apply(Op::Mul, a, b); }
inline Term operator/(Term a, Term b) { return apply(Op::Div, a, b); }
inline Term operator%(Term a, Term b) { return apply(Op::Rem, a, b); }
inline Term operator&(Term a, Term b) { return apply(Op::And, a, b); }
inline Term operator|(Term a, Term b) { return apply(Op::Or, a, b); }
inline Term operator^(Term a, Term b) { return apply(Op::Xor, a, b); }
inline Term operator<<(Term a, Term b) { return apply(Op::Shl, a, b); }
inline Term operator>>(Term a, Term b) { return apply(Op::AShr, a, b); }
inline Term lshr(Term a, Term b) { return apply(Op::LShr, a, b); }
inline Term min(Term a, Term b) { return apply(Op::Min, a, b); }
inline Term max(Term a, Term b) { return apply(Op::Max, a, b); }
inline Term operator-(Term a) {
  return a.sort().isFloat() ? apply(Op::Neg, a) : like(a, 0) - a;
}

/// Bitwise complement, and so the negation of a condition.
inline Term operator~(Term a) { return a ^ like(a, -1); }
inline Term implies(Term a, Term b) { return ~a | b; }

inline Term eq(Term a, Term b) { return apply(Op::Eq, a, b); }
inline Term ne(Term a, Term b) { return ~eq(a, b); }
inline Term ult(Term a, Term b) { return apply(Op::ULt, a, b); }
inline Term operator<(Term a, Term b) { return apply(Op::Lt, a, b); }
inline Term operator>(Term a, Term b) { return b < a; }
inline Term operator<=(Term a, Term b) {
  return a.sort().isFloat() ? (a < b) | eq(a, b) : ~(b < a);
}
inline Term operator>=(Term a, Term b) { return b <= a; }
/// Equality as refinement sees it: all NaNs are one, and -0 is not +0.
inline Term same(Term a, Term b) {
  return apply(a.sort().isFloat() ? Op::Same : Op::Eq, a, b);
}

inline Term operator+(Term a, int64_t b) { return a + like(a, b); }
inline Term operator-(Term a, int64_t b) { return a - like(a, b); }
inline Term operator*(Term a, int64_t b) { return a * like(a, b); }
inline Term operator/(Term a, int64_t b) { return a / like(a, b); }
inline Term operator%(Term a, int64_t b) { return a % like(a, b); }
inline Term operator&(Term a, int64_t b) { return a & like(a, b); }
inline Term operator<<(Term a, int64_t b) { return a << like(a, b); }
inline Term operator>>(Term a, int64_t b) { return a >> like(a, b); }
inline Term operator<(Term a, int64_t b) { return a < like(a, b); }
inline Term operator>(Term a, int64_t b) { return a > like(a, b); }
inline Term operator<=(Term a, int64_t b) { return a <= like(a, b); }
inline Term operator>=(Term a, int64_t b) { return a >= like(a, b); }
inline Term eq(Term a, int64_t b) { return eq(a, like(a, b)); }
inline Term ne(Term a, int64_t b) { return ne(a, like(a, b)); }
inline Term min(Term a, int64_t b) { return min(a, like(a, b)); }
inline Term max(Term a, int64_t b) { return max(a, like(a, b)); }

inline Term select(Term condition, Term a, Term b) {
  return a.context().build(Op::Select, a.sort(), {condition, a, b});
}
inline Term isPoison(Term a) {
  return convert(Op::IsPoison, a, Sort::boolean());
}
inline Term poisonIf(Term condition, Term a) {
  return select(condition, a.context().poison(a.sort()), a);
}
inline Term isNaN(Term a) { return convert(Op::IsNaN, a, Sort::boolean()); }
inline Term abs(Term a) {
  return a.sort().isFloat() ? apply(Op::Abs, a) : max(a, -a);
}
inline Term round(Term a, llvm::RoundingMode mode) {
  return apply(Op::Round, a, static_cast<uint64_t>(mode));
}
inline Term math(MathFunction function, ArrayRef<Term> args) {
  return args[0].context().build(Op::Math, args[0].sort(), args,
                                 static_cast<uint64_t>(function));
}

/// Extends or truncates an integer.
inline Term resize(Term a, Sort to, bool isUnsigned = false) {
  if (a.sort() == to)
    return a;
  Op extend = isUnsigned ? Op::ZExt : Op::SExt;
  return convert(to.width < a.sort().width ? Op::Trunc : extend, a, to);
}
inline Term
floatCast(Term a, Sort to,
          llvm::RoundingMode mode = llvm::RoundingMode::NearestTiesToEven) {
  if (a.sort() == to)
    return a;
  return a.context().build(Op::FloatCast, to, a, static_cast<uint64_t>(mode));
}
inline Term bitcast(Term a, Sort to) {
  return a.sort() == to ? a : convert(Op::Bitcast, a, to);
}
inline Term toIndex(Term a) { return convert(Op::ToIndex, a, Sort::index()); }
inline Term fromIndex(Term a, Sort to = Sort::integer(64)) {
  return convert(Op::FromIndex, a, to);
}

inline Term ceilDiv(Term a, Term b) { return -(-a / b); }
inline Term between(Term a, int64_t low, int64_t high) {
  return (a >= low) & (a <= high);
}
inline Term inBounds(Term i, Term size) { return (i >= 0) & (i < size); }

inline Term read(Term tensor, ArrayRef<Term> index) {
  Terms operands{tensor};
  llvm::append_range(operands, index);
  return tensor.context().build(Op::Read, tensor.sort().element(), operands);
}
inline Term splat(Term element, size_t rank) {
  return convert(Op::Splat, element, element.sort().tensor(rank));
}
/// Accumulator `number` of a loop or, past the last one, its status.
inline Term resultOf(Term loop, size_t number) {
  Binder parts(loop);
  Term model = number < parts.inits.size() ? parts.inits[number] : parts.body;
  return loop.context().build(Op::Result, model.sort(), loop, number);
}

} // namespace tosatv
