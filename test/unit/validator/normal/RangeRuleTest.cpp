// Each rule for ranges: what it gives, and that no value lies outside.

#include "test/support/Rules.h"

using namespace tosatv;

namespace {

RULE(RangeOfVariable) {
  Term n = index(0, 3);
  auto isBelow = [&](int64_t limit) {
    return b.tensor(n, [&](Indices i) { return i[0] < limit; });
  };
  checkAll(isBelow(3), b.tensor(n, [&](Indices) { return yes; }));
  EXPECT_TRUE(alwaysAgreesWithNormalForm(isBelow(2)));
}
RULE(RangeOfTable) {
  Term table = plain.table(tables.copy(i8, 3, {5, 0xfd, 2}));
  checkRange(read(table, index(0, 2)), -3, 5);
}
RULE(RangeOfElement) {
  Tensor x = tensor(i2, {2, 2});
  Tensor sums = b.tensor(b.index(2), [&](Indices i) {
    return b.fold(b.index(2), b.constant(i8, 0), [&](Term acc, Indices k) {
      return max(acc, resize(x(i[0], k[0]), i8) & 7);
    });
  });
  checkRange(sums(index(0, 1)), 0, 127);
}
RULE(RangeOfConversion) {
  Term x = scalar(i8);
  checkRange(toIndex(x), -128, 127);
  checkRange(resize(x, i32), -128, 127);
  checkRange(resize(x & 7, i4), 0, 7);
  checkRange(resize(x & 15, i4), -8, 7);
  checkRange(fromIndex(index(-4, 127), i8), -4, 127);
  checkRange(fromIndex(index(-4, 128), i8), -128, 127);
}
RULE(RangeOfZeroExtension) {
  checkRange(resize(scalar(i8), i16, true), 0, 255);
}
RULE(RangeOfCount) {
  checkRange(apply(Op::Clz, scalar(i8)), 0, 8);
  checkRange(apply(Op::Popcount, scalar(i8)), 0, 8);
  checkRange(apply(Op::Popcount, scalar(i2)), -2, 1);
}
RULE(RangeOfSelect) {
  checkRange(select(scalar(i1), index(-3, 2), index(5, 9)), -3, 9);
}
RULE(RangeOfSum) {
  Term x = scalar(i8), y = scalar(i8);
  checkRange(index(-3, 2) * 2 - index(5, 9) + 1, -14, 0);
  checkRange((x & 63) + (y & 63) + 1, 1, 127);
  checkRange((x & 63) + (y & 63) + 2, -128, 127);
}
RULE(RangeWithRemainder) {
  Term i = index(-500, 500);
  checkRange(i % 8, 0, 7);
  checkRange(i / 4 % 3, 0, 2);
}
RULE(RangeWithBound) {
  Term n = index(0, 5), m = index(0, 3);
  checkAll(b.tensor({n, m}, [&](Indices i) { return i[0] * m + i[1] < n * m; }),
           b.tensor({n, m}, [&](Indices) { return yes; }));
}
RULE(RangeOfProduct) {
  checkRange(index(-3, 2) * index(-5, 9), -27, 18);
  checkRange((scalar(i8) & 15) * 8, 0, 120);
  checkRange((scalar(i8) & 15) * 9, -128, 127);
}
RULE(RangeOfExtreme) {
  Term i = index(-3, 7), j = index(0, 5);
  checkRange(min(i, j), -3, 5);
  checkRange(max(i, j), 0, 7);
}
RULE(RangeOfQuotient) {
  Term x = scalar(i8), y = scalar(i8);
  checkRange(index(-9, 9) / 4, -3, 2);
  checkRange(index(3, 9) / index(0, 4), 0, 9);
  checkRange(index(3, 9) / index(-4, 4), -9, 9);
  checkRange((x & 15) / y, -15, 15);
  checkRange(x / y, -128, 127);
  checkRange(apply(Op::UDiv, (x & 15) + 16, (y & 3) + 2), 3, 15);
  checkRange(apply(Op::UDiv, (x & 15) + 16, y & 3), 0, 31);
}
RULE(RangeOfRemainder) {
  Term x = scalar(i8), y = scalar(i8);
  checkRange(apply(Op::URem, x, (y & 7) + 1), 0, 7);
  checkRange(apply(Op::URem, x, y & 7), -128, 127);
}
RULE(RangeOfMask) {
  Term x = scalar(i8), y = scalar(i8), small = max(min(x, 9), 0);
  checkRange(small & y, 0, 9);
  checkRange(small & max(min(y, 5), 0), 0, 5);
  checkRange(x & -2, -128, 127);
}
RULE(RangeOfShift) {
  Term x = scalar(i8), y = scalar(i8), amount = (y & 1) + 1;
  checkRange(((x & 7) - 3) << amount, -12, 16);
  checkRange(x >> amount, -64, 63);
  checkRange(((x & 7) + 1) >> y, -1, 8);
  checkRange(lshr(x, amount), 0, 127);
}
RULE(RangeOfAccumulator) {
  Tensor x = tensor(i2, {3});
  checkRange(
      b.fold(index(0, 3), b.constant(i8, 20),
             [&](Term acc, Indices i) { return (acc ^ resize(x(i), i8)) & 7; }),
      0, 20);
}
RULE(RangeOfRunningSum) {
  Tensor x = tensor(i2, {3});
  checkRange(
      b.fold(index(0, 3), b.constant(i8, 20),
             [&](Term acc, Indices i) { return acc + resize(x(i), i8); }),
      14, 23);
}

} // namespace
