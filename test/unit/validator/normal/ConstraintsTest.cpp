// What `Constraints` concludes is run on every input.

#include "validator/normal/affine/Constraints.h"
#include "test/support/Rules.h"

#include <random>

using namespace tosatv;

namespace {

class Affine : public Rules {
protected:
  bool isDecided(Term given, Term claim) {
    Constraints known(normal);
    known.assume(normalize(given).value);
    return known.imply(normalize(claim).value);
  }
  bool alwaysHolds(Term given, Term claim) {
    return forAllInputs([&](const Inputs &inputs) {
      return Evaluator(inputs, 1'000'000).scalar(implies(given, claim)).bits !=
             0;
    });
  }

  Term anyIndex(int depth) {
    int64_t number = static_cast<int64_t>(random() % 7) - 3;
    if (depth == 0)
      return std::array{i, j, n, b.index(number)}[random() % 4];
    Term x = anyIndex(depth - 1),
         y = anyIndex(static_cast<int>(random() % depth));
    switch (random() % 9) {
    case 0:
      return x * number;
    case 1:
      return x / (number + 4);
    case 2:
      return x / y;
    case 3:
      return x * y;
    case 4:
      return number < 0 ? min(x, y) : max(x, y);
    case 5:
      return select(anyCondition(0), x, y);
    case 6:
      return toIndex(fromIndex(x, i2));
    default:
      return x + y;
    }
  }
  Term anyCondition(int depth) {
    uint64_t kind = random() % 5;
    if (depth == 0 || kind < 2) {
      Term x = anyIndex(depth), y = anyIndex(depth);
      return kind == 0 ? eq(x, y) : x < y;
    }
    Term p = anyCondition(depth - 1), q = anyCondition(depth - 1);
    return kind == 2 ? p & q : kind == 3 ? p | ~q : p ^ q;
  }

  Term i = index(-3, 4), j = index(0, 4), n = index(-1, 3);
  std::mt19937 random{1}; // NOLINT(bugprone-random-generator-seed)
};

TEST_F(Affine, DecidesWhatIntervalsCannot) {
  EXPECT_TRUE(isDecided((i < j) & (j < n), i + 1 < n));
  EXPECT_TRUE(isDecided(eq(i, j * 2) | eq(i, j * 2 + 1), eq(j, i / 2)));
  EXPECT_TRUE(isDecided(eq(i, j * 2 + 1), ne(i, n * 2)));
  EXPECT_TRUE(isDecided((n > 0) & (j < ceilDiv(i, n)), j * n < i));
  EXPECT_FALSE(isDecided((n > 0) & (j <= ceilDiv(i, n)), j * n <= i));
}

TEST_F(Affine, ConcludesOnlyWhatHolds) {
  int numDecided = 0;
  for (int round = 0; round < 1500; ++round) {
    Term first = anyCondition(2), given = first & anyCondition(1),
         claim = anyCondition(2);
    if (!isDecided(given, claim))
      continue;
    ++numDecided;
    ASSERT_TRUE(alwaysHolds(given, claim)) << "in round " << round;
  }
  EXPECT_GT(numDecided, 300);
}

TEST_F(Affine, AScopeForgetsItsConditions) {
  Constraints known(normal);
  Term claim = normalize(i < n).value;
  {
    Constraints::Scope scope(known);
    known.assume(normalize((i < j) & (j <= n)).value);
    EXPECT_TRUE(known.imply(claim));
  }
  EXPECT_FALSE(known.imply(claim));
}

} // namespace
