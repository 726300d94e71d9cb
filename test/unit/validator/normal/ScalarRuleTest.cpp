// Each rule for scalars: that it fires, and by Z3 that it is right.

#include "test/support/Rules.h"

#include <cmath>

using namespace tosatv;
using llvm::RoundingMode;

namespace {

RULE(FoldConstants) {
  Term x = scalar(i8);
  check((x - x + 3) * 5, like(x, 15));
}
RULE(OrderOperands) {
  Term x = scalar(f8), y = scalar(f8), z = scalar(f8);
  check(y + x, x + y);
  checkApart((x + y) + z, x + (y + z));
}
RULE(IndexOfOneValue) { check(toIndex((scalar(i8) & 7) >> 3), b.index(0)); }
RULE(LiftSelect) {
  Term x = scalar(i8), i = index(0, 3);
  check(select(i < 2, x, like(x, 5)) - 5, select(i < 2, x - 5, like(x, 0)));
}

// Indices.

RULE(CollectTerms) {
  Term i = index(0, 7), j = index(-3, 5), x = scalar(i8), y = scalar(i8);
  check(i + j - i, j);
  check(x + y - x, y);
}
RULE(ExpandProduct) {
  Term i = index(0, 7), j = index(-3, 5), n = index(1, 100);
  check((i + 2) * (j + 3), i * j + i * 3 + j * 2 + 6);
  check(i * n * j, j * (n * i));
  Term x = scalar(i8), y = scalar(i8), z = scalar(i8);
  check(x * 3 * y * z, z * (y * x) * 3);
  check(x * 128 * 2, like(x, 0));
}
RULE(ExpandRemainder) {
  Term i = index(-500, 500), x = scalar(i8), y = scalar(i8);
  check(i / 4 * 4 + i % 4, i);
  check(i % 12 % 4, i % 4);
  check(x % y, x - y * (x / y));
}
RULE(DivideZero) {
  Term i = index(-500, 500);
  check(i / 0, b.index(0));
  check(b.index(0) / i, b.index(0));
}
RULE(DivideByNegative) {
  Term i = index(-500, 500);
  check(i / -4, -i / 4);
}
RULE(DivideOutMultiples) {
  Term i = index(-9, 9), j = index(-500, 500);
  check((i * 8 + 5) / 4, i * 2 + 1);
  check((i * 4 + j) / 4, i + j / 4);
}
RULE(DivideNegated) {
  Term i = index(-500, 500);
  check(-(-i / 4), (i + 3) / 4);
}
RULE(DivideCoarsely) {
  Term i = index(0, 9), j = index(0, 3);
  check((i * 4 + j) / 4, i);
  check((i * 4 + j) % 4, j);
  check((i * 4 + j) / 12, i / 3);
  checkApart((i * 3 + j) / 3, i);
}
RULE(DivideTwice) {
  Term i = index(-500, 500), j = index(-9, 9);
  check(i / 4 / 3, i / 12);
  check((i / 4 + j) / 3, (i + j * 4) / 12);
}
RULE(DivideOutFactor) {
  Term i = index(0, 9), j = index(-500, 500), n = index(4, 9),
       maybeZero = index(0, 4);
  check((i * n + j) / n, i + j / n);
  checkApart(i * maybeZero / maybeZero, i);
}
RULE(DivideSmall) {
  Term i = index(0, 9), j = index(0, 3), n = index(4, 9);
  check((i * n + j) / n, i);
  checkApart((i * n + j + 1) / n, i);
}
RULE(CompareWidened) {
  Term x = scalar(f8E5M2), y = scalar(f8E5M2), wide = scalar(f16);
  check(floatCast(x, f16) < floatCast(y, f16), x < y);
  checkApart(floatCast(wide, f8E5M2) < floatCast(-wide, f8E5M2), wide < -wide);
}
RULE(CompareWithZero) {
  Term i = index(-500, 500);
  check(i * 4 < 10, i < 3);
}
RULE(CompareByRange) {
  Term i = index(-500, 500), x = scalar(i8);
  check(i % 8 < 8, yes);
  check(i / 4 % 3 >= 0, yes);
  check(i < i + 1, yes);
  check(resize(x, i32) < 128, yes);
  checkApart(i % 8 < 7, yes);
  checkApart(x + 1 > x, yes);
}
RULE(CompareAsInteger) {
  Term x = scalar(i8);
  check(toIndex(x) + 3 < 10, x < 7);
  check(-toIndex(x) < 10, x > -10);
}
RULE(CompareQuotient) {
  Term i = index(-500, 500);
  check(i / 4 < 10, i < 40);
  check(i / 4 > 10, i > 43);
}
RULE(CompareExtreme) {
  Term i = index(-500, 500), j = index(-500, 500);
  check(i < min(j, 5), (i < j) & (i < 5));
  check(i < max(j, 5), (i < j) | (i < 5));
  check(min(j, 5) < i, (j < i) | (i > 5));
}
RULE(EquateWithZero) {
  Term i = index(-500, 500), j = index(-500, 500);
  check(eq(i * -2, j * -2), eq(j, i));
}
RULE(EquateIndivisible) { check(eq(index(-500, 500) * 2, 7), no); }
RULE(EquateByRange) {
  Term i = index(0, 7), x = scalar(i8);
  check(eq(i, 8), no);
  check(eq(i + 1, i + 1), yes);
  check(eq(x & 7, 8), no);
  checkApart(eq(i, 7), no);
}
RULE(EquateAsInteger) {
  Term x = scalar(i8);
  check(eq(toIndex(x), 10), eq(x, 10));
}
RULE(WrapOnce) {
  Term i = index(0, 7) * 100, j = index(-4, 4),
       wrapped = toIndex(fromIndex(i, i8));
  checkAll(fromIndex(wrapped + j, i8), fromIndex(i + j, i8));
  checkApart(fromIndex(wrapped + j, i16), fromIndex(i + j, i16));
}
RULE(WrapInteger) {
  Term x = scalar(i8);
  checkAll(fromIndex(toIndex(x) + 1, i8), x + 1);
  checkAll(fromIndex(-toIndex(x), i16), -resize(x, i16));
}
RULE(WrapToBit) {
  Term i = index(-9, 9);
  check(fromIndex(i, i1), ne(i % 2, 0));
}
RULE(ExtremeByRange) {
  Term i = index(0, 7), n = index(1, 100), x = scalar(i8);
  check(min(i, i + n), i);
  check(max(i, 7), b.index(7));
  check(min(x & 7, 9), x & 7);
  checkApart(min(x & 7, 6), x & 7);
}

// Integers.

RULE(WrappedArithmetic) {
  Term i = index(0, 7), j = index(-4, 4);
  check(fromIndex(i, i8) * 3 - fromIndex(j, i8), fromIndex(i * 3 - j, i8));
}
RULE(WrappedComparison) {
  Term i = index(0, 7), j = index(-4, 4);
  check(fromIndex(j, i8) < fromIndex(i, i8), j < i);
  checkApart(fromIndex(j, i8) < fromIndex(i * 100, i8), j < i * 100);
}
RULE(WrappedUnsignedLess) {
  Term i = index(0, 7), j = index(-4, 4);
  check(ult(fromIndex(j, i8), fromIndex(i, i8)), select(j < 0, no, j < i));
}
RULE(WrappedExtreme) {
  Term i = index(0, 7), j = index(-4, 4);
  check(max(fromIndex(i, i8), fromIndex(j, i8)), fromIndex(max(i, j), i8));
}
RULE(WrappedQuotient) {
  Term i = index(0, 7), j = index(-4, 4);
  check(fromIndex(i, i8) / 3, fromIndex(i / 3, i8));
  check(fromIndex(j, i8) / 3, fromIndex(select(j < 0, -(-j / 3), j / 3), i8));
}
RULE(WrappedUnsigned) {
  Term i = index(0, 7), j = index(-4, 4), three = b.constant(i8, 3);
  check(apply(Op::URem, fromIndex(i, i8), three), fromIndex(i % 3, i8));
  check(apply(Op::UDiv, fromIndex(i, i8), three), fromIndex(i / 3, i8));
  checkApart(apply(Op::UDiv, fromIndex(j, i8), three), fromIndex(j, i8) / 3);
}
RULE(WrappedShift) {
  Term j = index(-4, 4);
  check(fromIndex(j, i8) >> 2, fromIndex(j / 4, i8));
}
RULE(ConvertCondition) {
  Term p = scalar(i1);
  check(eq(resize(p, i8, true), 1), p);
  check(toIndex(p), select(p, b.index(-1), b.index(0)));
}
RULE(ConvertNatural) {
  Term x = scalar(i8);
  check(resize(x & 7, i32, true), resize(x & 7, i32));
  check(convert(Op::UIToFP, x & 7, f16), convert(Op::SIToFP, x & 7, f16));
}
RULE(BitcastTwice) {
  Term x = scalar(i8), real = scalar(f8);
  check(bitcast(bitcast(x, f8), i8), x);
  check(bitcast(bitcast(real, i8), f8), real);
}
RULE(UnwrapFitting) {
  Term i = index(0, 127);
  check(toIndex(fromIndex(i, i8)), i);
  checkApart(toIndex(fromIndex(i + 1, i8)), i + 1);
}
RULE(ResizeWrapped) {
  Term j = index(-4, 4);
  check(resize(fromIndex(j, i8), i16), fromIndex(j, i16));
  check(resize(fromIndex(j * 100, i16), i8), fromIndex(j * 100, i8));
  checkApart(resize(fromIndex(j * 100, i8), i16), fromIndex(j * 100, i16));
}
RULE(ConvertSameValue) {
  Term x = scalar(i8), wide = scalar(i32), j = index(-4, 4);
  check(resize(resize(x, i16), i32), resize(x, i32));
  check(resize(resize(wide & 7, i8), i32), wide & 7);
  check(toIndex(resize(x, i16)), toIndex(x));
  check(convert(Op::SIToFP, resize(x, i16), f16), convert(Op::SIToFP, x, f16));
  check(convert(Op::SIToFP, fromIndex(j, i8), f16),
        convert(Op::SIToFP, fromIndex(j), f16));
  checkApart(resize(resize(wide, i8), i32), wide);
}
RULE(ConvertZeroExtended) {
  Term x = scalar(i8);
  check(resize(resize(x, i16, true), i32), resize(x, i32, true));
  check(resize(resize(x, i32, true), i8), x);
  check(convert(Op::SIToFP, resize(x, i16, true), f16),
        convert(Op::UIToFP, x, f16));
}
RULE(TruncateResized) {
  Term x = scalar(i8), wide = scalar(i32);
  check(resize(resize(wide, i16), i8), resize(wide, i8));
  check(resize(resize(x, i32), i16), resize(x, i16));
}
RULE(CompareWithItself) {
  Term x = scalar(i8), real = scalar(f8);
  check(eq(x, x) & ~ult(x, x) & ~(x < x), yes);
  check(same(real, real) & ~(real < real), yes);
}
RULE(UnsignedLessNatural) {
  Term x = scalar(i8), y = scalar(i8);
  check(ult(x & 7, y & 7), (x & 7) < (y & 7));
  checkApart(ult(x, y & 7), x < (y & 7));
}
RULE(UnsignedLessZero) { check(ult(scalar(i8), b.constant(i8, 0)), no); }
RULE(EquateOffsets) {
  Terms terms;
  for (int i = 0; i < 300; ++i)
    terms.push_back(scalar(i8));
  check(eq(terms[0], terms[0] + 1), no);
  // These sums are too long to be sorted.
  Term zero = like(terms[0], 0), forward = zero, backward = zero;
  for (auto [first, last] : llvm::zip(terms, llvm::reverse(terms))) {
    forward = forward + first;
    backward = backward + last;
  }
  check(eq(forward, backward), yes);
  check(eq(forward + 1, backward), no);
}
RULE(CompareConstantLast) {
  Term x = scalar(i8);
  check(x > 5, x >= 6);
  check(x > 127, no);
  check(eq(like(x, 5), x), eq(x, 5));
}
RULE(CompareExtended) {
  Term x = scalar(i8), y = scalar(i8);
  check(resize(x, i32) < 5, x < 5);
  check(resize(x, i32) < resize(y, i32), x < y);
  check(eq(resize(x, i32), resize(y, i32)), eq(x, y));
}
RULE(CollectBitwise) {
  Term x = scalar(i8), y = scalar(i8);
  check((x & y) & x, y & x);
  check((x ^ y) ^ x, y);
  check((x | like(x, 1)) | like(x, -2), like(x, -1));
}
RULE(MultiplyPadded) {
  Term x = scalar(i8), y = scalar(i8), i = index(0, 3);
  check(select(i < 2, x, like(x, 0)) * y, select(i < 2, x * y, like(x, 0)));
}
RULE(ShiftLeftConstant) {
  Term x = scalar(i8);
  check(x << 1, x + x);
  check(x << 9, like(x, 0));
}
RULE(ShiftTrivially) {
  Term x = scalar(i8), zero = like(x, 0);
  check(lshr(x >> 0, zero), x);
  check((zero << x) | (zero >> x) | lshr(zero, x), zero);
}
RULE(ShiftNatural) {
  Term x = scalar(i8), y = scalar(i8);
  check(lshr(x & 63, y), (x & 63) >> y);
  checkApart(lshr(x, y), x >> y);
}
RULE(DivideTrivially) {
  Term x = scalar(i8), zero = like(x, 0);
  check(apply(Op::UDiv, x / 1, like(x, 1)), x);
  check((zero / x) | apply(Op::UDiv, zero, x), zero);
  checkApart(x * 2 / 2, x);
}

// Minima, maxima and floats.

RULE(ExtremeOfItself) {
  for (Term x : {scalar(i8), scalar(f16)})
    check(min(max(x, x), x), x);
}
RULE(ExtremeOfInfinity) {
  Term x = scalar(f16);
  check(min(max(x, realLike(x, -INFINITY)), realLike(x, INFINITY)), x);
  checkApart(max(x, largestLike(x, true)), x);
}
RULE(ExtremeTwice) {
  for (Term x : {scalar(i8), scalar(f16)}) {
    check(max(max(x, 1), 3), max(x, 3));
    check(min(min(x, 3), 1), min(x, 1));
  }
}
RULE(OrderClamp) {
  for (Term x : {scalar(i8), scalar(f16)}) {
    check(max(min(x, 6), 0), min(max(x, 0), 6));
    check(max(min(x, 0), 6), min(max(x, 6), 6));
  }
}
RULE(QuietTwice) {
  Term x = apply(Op::Quiet, scalar(f8));
  // Without a bitcast, the normal form has no Quiet.
  bitcast(x, i8);
  check(apply(Op::Quiet, x), x);
}
RULE(OperandIsNaN) {
  Term x = scalar(f8), nan = realLike(x, NAN);
  for (Op op : {Op::Add, Op::Sub, Op::Mul, Op::Div, Op::Min, Op::Max})
    check(apply(op, x, nan), nan);
  check((x < nan) | eq(nan, x), no);
  check(same(x, nan), isNaN(x));
}
RULE(NegateTwice) {
  Term x = scalar(f8), y = scalar(f8);
  check(-(-x), x);
  checkApart(-(x + y), -x - y);
}
RULE(AbsIgnoresSign) {
  Term x = scalar(f8);
  check(abs(abs(-x)), abs(x));
}
RULE(SubtractByAdding) {
  Term x = scalar(f8), y = scalar(f8);
  check(x - y, -y + x);
  checkApart(x - x, like(x, 0));
}
RULE(AddNegativeZero) {
  Term x = scalar(f8);
  check(x + realLike(x, -0.0), x);
  checkApart(x + 0, x);
}
RULE(AddPositiveZero) {
  Term x = scalar(f8), y = scalar(f8), p = scalar(i1), whole = scalar(i4);
  for (Term never : {select(p, x + 0, abs(y)), convert(Op::SIToFP, whole, f8),
                     convert(Op::UIToFP, whole, f8)})
    check(never + 0, never);
  checkApart(select(p, x, abs(y)) + 0, select(p, x, abs(y)));
}
RULE(AddZeroOnce) {
  Term x = scalar(f8), y = scalar(f8);
  check(x * (y + 0) + 0, x * y + 0);
  check(-(x + 0) + 0, -x + 0);
  checkApart(x / (y + 0) + 0, x / y + 0);
}
RULE(AddToItself) {
  Term x = scalar(f8);
  check(x + x, x * 2);
}
RULE(HoistNegation) {
  Term x = scalar(f8), y = scalar(f8);
  check(x * -1, -x);
  check(-x * y, x * -y);
  check(-x / -y, x / y);
}
RULE(MultiplyByOne) {
  Term x = scalar(f8);
  check(x * 1 / 1, x);
  checkApart(x * 0, like(x, 0));
}
RULE(DivideByPowerOfTwo) {
  Term x = scalar(f8), half = scalar(f16);
  check(x / 4, x * realLike(x, 0.25));
  checkApart(half / 3, half * realLike(half, 1.0 / 3));
}
RULE(EqualsItself) {
  Term x = scalar(f8);
  check(eq(x, x), ~isNaN(x));
}
RULE(NaNOfOperand) {
  Term x = scalar(f8);
  check(isNaN(-round(abs(apply(Op::Quiet, x)), RoundingMode::TowardZero)),
        isNaN(x));
}
RULE(NaNOfInteger) {
  Term x = scalar(i16);
  check(isNaN(convert(Op::SIToFP, x, f8)) | isNaN(convert(Op::UIToFP, x, f8)),
        no);
  checkApart(isNaN(convert(Op::SIToFP, x, f8FN)), no);
}
RULE(RoundTwice) {
  for (Term x : {scalar(f8), scalar(f16)}) {
    Term whole = round(x, RoundingMode::NearestTiesToEven);
    check(round(whole, RoundingMode::TowardNegative), whole);
  }
}
RULE(CastWidened) {
  Term x = scalar(f8), half = scalar(f16);
  check(floatCast(floatCast(x, f16), f8), x);
  check(floatCast(floatCast(half, Sort::f32()), f8, RoundingMode::TowardZero),
        floatCast(half, f8, RoundingMode::TowardZero));
  checkApart(floatCast(floatCast(half, f8), f16), half);
}

// Conditions and selects.

RULE(Negate) {
  Term p = scalar(i1);
  check(~~p ^ no, p);
}
RULE(NegateBound) {
  Term i = index(-9, 9);
  check(~(i < 3), i > 2);
}
RULE(CollectConjuncts) {
  Term p = scalar(i1), q = scalar(i1);
  check(p & (q & p), q & p);
  check(p & no, no);
}
RULE(DropKnownConjunct) {
  Term p = scalar(i1), q = scalar(i1);
  check(p & ~(p & q), p & ~q);
  check(p & ~p, no);
}
RULE(Resolve) {
  Term p = scalar(i1), q = scalar(i1);
  check((p & q) | (p & ~q), p);
}
RULE(KeepTighterBound) {
  Term i = index(-9, 9);
  check((i < 3) & (i < 5), i < 3);
  check((i > 4) & (i > 1), i > 4);
}
RULE(MeetBounds) {
  Term i = index(-9, 9);
  check((i <= 3) & (i > 3), no);
  check((i <= 3) & (i >= 3), eq(i, 3));
  checkApart((i <= 4) & (i >= 3), eq(i, 3));
}
RULE(ExpandLogic) {
  Term p = scalar(i1), q = scalar(i1);
  check(p | q, ~(~p & ~q));
  check(min(p, q), p | q);
  check(p * q, p & q);
  check(max(p, q), p & q);
  check(p + q, p ^ q);
  check(p - q, p ^ q);
  check(eq(p, q), ~(p ^ q));
  check(p < q, p & ~q);
  check(ult(p, q), ~p & q);
}
RULE(XorOfNegation) {
  Term p = scalar(i1), q = scalar(i1);
  check(~p ^ q, eq(p, q));
  check(p ^ ~p, yes);
}
RULE(SelectDecided) {
  Term p = scalar(i1), x = scalar(f8), y = scalar(f8);
  check(select(p, x + y, y + x), x + y);
}
RULE(SelectAsLogic) {
  Term p = scalar(i1), q = scalar(i1);
  check(select(p, q, no), p & q);
  check(select(p, q, yes), ~p | q);
  check(select(p, no, q), ~p & q);
  check(select(p, p, q), p | q);
  check(select(p, q, p), p & q);
}
RULE(SelectOnNegation) {
  Term p = scalar(i1), x = scalar(f8), y = scalar(f8);
  check(select(~p, x, y), select(p, y, x));
}
RULE(SelectOnOpposite) {
  Term i = index(-9, 9), x = scalar(f8), y = scalar(f8);
  check(select(i >= 0, x, y), select(i < 0, y, x));
}
RULE(SelectRepeated) {
  Term p = scalar(i1), x = scalar(f8), y = scalar(f8), z = scalar(f8);
  check(select(p, select(p, x, y), z), select(p, x, z));
  check(select(p, x, select(p, y, z)), select(p, x, z));
}
RULE(SelectNested) {
  Term p = scalar(i1), q = scalar(i1), x = scalar(f8), y = scalar(f8);
  check(select(p, select(q, x, y), y), select(p & q, x, y));
  check(select(p, select(q, y, x), y), select(p & ~q, x, y));
  check(select(p, y, select(q, x, y)), select(~p & q, x, y));
  check(select(p, y, select(q, y, x)), select(~p & ~q, x, y));
}
RULE(SelectNoBroadcast) {
  Tensor x = tensor(i2, {3});
  Term size = index(0, 3);
  checkAll(b.tensor(size,
                    [&](Indices i) {
                      return select(eq(size, 1), x(b.index(0)), x(i)) + 1;
                    }),
           b.tensor(size, [&](Indices i) { return x(i) + 1; }));
}
RULE(SelectWrapped) {
  Term p = scalar(i1), i = index(0, 7), j = index(-4, 4);
  check(select(p, fromIndex(i, i8), fromIndex(j, i8)),
        fromIndex(select(p, i, j), i8));
}
RULE(SelectExtreme) {
  Term x = scalar(i8), y = scalar(i8), real = scalar(f16);
  check(select(x < y, x, y), min(x, y));
  check(select(x >= y, x, y), max(x, y));
  checkApart(select(real < 0, like(real, 0), real), max(real, 0));
}
RULE(SelectClamp) {
  Term x = scalar(i8);
  check(select(x > 9, like(x, 9), max(x, -9)), min(max(x, -9), 9));
  checkApart(select(x > 10, like(x, 9), max(x, -9)), min(max(x, -9), 9));
}
RULE(SelectEqualArms) {
  Term x = scalar(i8), y = scalar(i8), u = scalar(f8), v = scalar(f8);
  check(select(eq(x, y), x, y), y);
  checkApart(select(eq(u, v), u, v), v);
}
RULE(SelectOperand) {
  Term p = scalar(i1), x = scalar(f8), y = scalar(f8), z = scalar(f8);
  check(select(p, x + y, z + x), x + select(p, y, z));
  check(select(p, y * x, x * z), x * select(p, y, z));
}

} // namespace
