// Each rule for scalars: that it fires, and by Z3 that it is right.

#include "test/unit/terms/Harness.h"

#include <cmath>

using namespace tosatv;

namespace {

class Rules : public testing::Test, public Harness {
protected:
  /// Both terms have one normal form, and it equals the first on every input.
  void check(Term from, Term to, const char *file = __builtin_FILE(),
             int line = __builtin_LINE()) {
    testing::ScopedTrace trace(file, line, toString(from));
    Term form = normalize(from).value;
    EXPECT_EQ(toString(form), toString(normalize(to).value));
    EXPECT_TRUE(isValid(same(from, toPlain(form))));
  }
  /// A rewrite that is wrong must not happen.
  void checkApart(Term from, Term to) {
    EXPECT_FALSE(isValid(same(from, to))) << toString(from);
    EXPECT_FALSE(normalize(from).value == normalize(to).value)
        << toString(from);
  }
  Term yes = b.boolean(true), no = b.boolean(false);
};

TEST_F(Rules, IndexSumsAndProducts) {
  Term i = index(0, 7), j = index(-3, 5), n = index(1, 100);
  check(i + j - i, j);
  check((i + 2) * (j + 3), i * j + i * 3 + j * 2 + 6);
  check(i * n * j, j * (n * i));
  check(min(i, i + n), i);
  check(max(i, 7), b.index(7));
}

TEST_F(Rules, IndexQuotients) {
  Term x = index(-500, 500), i = index(0, 9), j = index(0, 3), n = index(4, 9);
  check(x / 4 * 4 + x % 4, x);
  check((i * 4 + j) / 4, i);
  check((i * 4 + j) % 4, j);
  check((i * 4 + j) / 12, i / 3);
  check(x / 4 / 3, x / 12);
  check(x % 12 % 4, x % 4);
  check(-(-x / 4), (x + 3) / 4);
  check(x / -4, -x / 4);
  check(x / 0, b.index(0));
  check((i * n + j) / n, i);
  check((i * n + x) / n, i + x / n);
  checkApart((i * 3 + j) / 3, i);
  Term maybeZero = index(0, 4);
  checkApart(i * maybeZero / maybeZero, i);
}

TEST_F(Rules, IndexComparisons) {
  Term x = index(-500, 500), y = index(-500, 500), narrow = scalar(i8);
  check(x % 8 < 8, yes);
  check(x / 4 % 3 >= 0, yes);
  check(x * 4 < 10, x < 3);
  check(x / 4 < 10, x < 40);
  check(x / 4 > 10, x > 43);
  check(eq(x * 2, 7), no);
  check(eq(x * -2, y * -2), eq(y, x));
  check(x < min(y, 5), (x < y) & (x < 5));
  check(x < max(y, 5), (x < y) | (x < 5));
  check(toIndex(narrow) + 3 < 10, narrow < 7);
  check(-toIndex(narrow) < 10, narrow > -10);
  check(eq(toIndex(narrow), 10), eq(narrow, 10));
}

TEST_F(Rules, IntegersThatAreIndices) {
  Term i = index(0, 7), j = index(-4, 4), x = scalar(i8);
  Term a = fromIndex(i, i8), c = fromIndex(j, i8);
  check(a * 3 - c, fromIndex(i * 3 - j, i8));
  check(toIndex(a + c), i + j);
  check(c < a, j < i);
  check(ult(c, a), select(j < 0, no, j < i));
  check(max(a, c), fromIndex(max(i, j), i8));
  check(a / 3, fromIndex(i / 3, i8));
  check(c / 3, fromIndex(select(j < 0, -(-j / 3), j / 3), i8));
  check(apply(Op::URem, a, like(a, 3)), fromIndex(i % 3, i8));
  check(c >> 2, fromIndex(j / 4, i8));
  check(resize(c, i16), fromIndex(j, i16));
  check(select(x < 0, a, c), fromIndex(select(x < 0, i, j), i8));
  check(fromIndex(toIndex(x) + 1, i8), x + 1);
  check(fromIndex(toIndex(a * 100) + j, i8), a * 100 + c);
  checkApart(toIndex(a * 100), i * 100);
}

TEST_F(Rules, IntegerArithmetic) {
  Term x = scalar(i8), y = scalar(i8), z = scalar(i8), i = index(0, 3);
  check(x + y - x, y);
  check(x + x, x << 1);
  check(x * 3 * y * z, z * (y * x) * 3);
  check(x * 128 * 2, like(x, 0));
  check(x % y, x - y * (x / y));
  check(x / 1, x >> 0);
  check(lshr(x & 63, y), (x & 63) >> y);
  check((x & y) & x, y & x);
  check((x ^ y) ^ x, y);
  check((x | like(x, 1)) | like(x, -2), like(x, -1));
  check(select(i < 2, x, like(x, 0)) * y, select(i < 2, x * y, like(x, 0)));
  check(select(i < 2, x, like(x, 5)) - 5, select(i < 2, x - 5, like(x, 0)));
  checkApart(x + 1 > x, yes);
  checkApart(x * 2 / 2, x);
}

TEST_F(Rules, IntegerConversionsAndComparisons) {
  Term x = scalar(i8), y = scalar(i8), wide = scalar(i32), flag = scalar(i1);
  check(resize(resize(x, i16), i32), resize(x, i32));
  check(resize(resize(x, i16, true), i32), resize(x, i32, true));
  check(resize(resize(x, i32, true), i8), x);
  check(resize(resize(wide, i16), i8), resize(wide, i8));
  check(resize(x & 7, i32, true), resize(x & 7, i32));
  check(resize(resize(wide & 7, i8), i32), wide & 7);
  check(eq(resize(flag, i8, true), 1), flag);
  check(resize(x, i32) < 5, x < 5);
  check(resize(x, i32) < resize(y, i32), x < y);
  check(resize(x, i32) < 128, yes);
  check(x > 5, x >= 6);
  check(eq(x, x + 1), no);
  check(ult(x & 7, y & 7), (x & 7) < (y & 7));
  check(ult(x, like(x, 0)), no);
  check(convert(Op::SIToFP, resize(x, i16), f16), convert(Op::SIToFP, x, f16));
  check(convert(Op::SIToFP, resize(x, i16, true), f16),
        convert(Op::UIToFP, x, f16));
  checkApart(resize(resize(wide, i8), i32), wide);
}

TEST_F(Rules, MinimaAndMaxima) {
  for (Sort sort : {i8, f16}) {
    Term x = scalar(sort);
    check(max(x, x), x);
    check(max(max(x, 1), 3), max(x, 3));
    check(max(min(x, 6), 0), min(max(x, 0), 6));
    check(max(min(x, 0), 6), min(max(x, 6), 6));
  }
  Term x = scalar(i8), y = scalar(i8), real = scalar(f16);
  check(min(x & 7, 9), x & 7);
  check(select(x < y, x, y), min(x, y));
  check(select(x >= y, x, y), max(x, y));
  check(select(eq(x, y), x, y), y);
  check(select(x > 9, like(x, 9), max(x, -9)), min(max(x, -9), 9));
  check(max(real, realLike(real, -INFINITY)), real);
  checkApart(max(real, largestLike(real, true)), real);
  checkApart(select(real < 0, like(real, 0), real), max(real, 0));
}

TEST_F(Rules, FloatArithmetic) {
  Term x = scalar(f8), y = scalar(f8), z = scalar(f8), flag = scalar(i1),
       nan = realLike(x, NAN);
  check(x + y, y + x);
  check(x - y, -y + x);
  check(-(-x), x);
  check(abs(-x), abs(abs(x)));
  check(x + realLike(x, -0.0), x);
  check(x + x, x * 2);
  check(select(flag, x + 0, abs(y)) + 0, select(flag, x + 0, abs(y)));
  check(x * 1, x / 1);
  check(x * -1, -x);
  check(-x * y, x * -y);
  check(-x / -y, x / y);
  check(x / 4, x * realLike(x, 0.25));
  check(x * nan, nan);
  check(x < nan, no);
  check(same(x, nan), isNaN(x));
  check(eq(x, x), ~isNaN(-x));
  check(x < x, no);
  check(round(round(x, llvm::RoundingMode::TowardZero),
              llvm::RoundingMode::TowardPositive),
        round(x, llvm::RoundingMode::TowardZero));
  check(floatCast(floatCast(x, f16), f8), x);
  check(select(flag, x + y, z + x), x + select(flag, y, z));
  checkApart(x + 0, x);
  checkApart(x * 0, like(x, 0));
  checkApart(x - x, like(x, 0));
  checkApart((x + y) + z, x + (y + z));
  checkApart(-(x + y), -x - y);
  Term half = scalar(f16);
  Term whole = round(half, llvm::RoundingMode::NearestTiesToEven);
  check(round(whole, llvm::RoundingMode::TowardNegative), whole);
  checkApart(half / 3, half * realLike(half, 1.0 / 3));
  checkApart(floatCast(floatCast(half, f8), f16), half);
}

TEST_F(Rules, SumsTooLongToSortAreStillEqual) {
  Terms terms;
  for (int i = 0; i < 300; ++i)
    terms.push_back(scalar(i8));
  Term zero = like(terms[0], 0), forward = zero, backward = zero;
  for (auto [first, last] : llvm::zip(terms, llvm::reverse(terms))) {
    forward = forward + first;
    backward = backward + last;
  }
  check(eq(forward, backward), yes);
  check(eq(forward + 1, backward), no);
}

TEST_F(Rules, AddingZeroHidesTheSignsOfZeros) {
  Term x = scalar(f8), y = scalar(f8);
  check(x * (y + 0) + 0, x * y + 0);
  check(-(x + 0) + 0, -x + 0);
  checkApart(x / (y + 0) + 0, x / y + 0);
}

TEST_F(Rules, Logic) {
  Term p = scalar(i1), q = scalar(i1), r = scalar(i1), i = index(-9, 9),
       x = scalar(f8), y = scalar(f8), z = scalar(f8);
  check(p & ~p, no);
  check(p & (q & p), q & p);
  check(p & ~(p & q), p & ~q);
  check(~(p | q), ~p & ~q);
  check((p & q) | (p & ~q), p);
  check(~p ^ q, eq(p, q));
  check(p * q, max(p, q));
  check(p < q, ult(q, p));
  check((i < 3) & (i < 5), i < 3);
  check((i < 3) & (i > 3), no);
  check((i <= 3) & (i >= 3), eq(i, 3));
  check(select(p, q, no), p & q);
  check(select(p, p, r), p | r);
  check(select(~p, x, y), select(p, y, x));
  check(select(i >= 0, x, y), select(i < 0, y, x));
  check(select(p, select(p, x, y), z), select(p, x, z));
  check(select(p, select(q, x, y), y), select(p & q, x, y));
  check(select(p, y, select(q, y, x)), select(~p & ~q, x, y));
}

} // namespace
