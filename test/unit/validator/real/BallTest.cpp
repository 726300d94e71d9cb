#include "validator/real/Ball.h"

#include "llvm/ADT/APFloat.h"

#include <gtest/gtest.h>
#include <random>

using namespace tosatv;
using llvm::APFloat;

static APFloat quad(double value) {
  APFloat wide(value);
  bool losesInfo = false;
  wide.convert(APFloat::IEEEquad(), APFloat::rmNearestTiesToEven, &losesInfo);
  return wide;
}

/// `exact` has 113 bits, and may itself be off by a few of its last.
static bool holds(Ball ball, const APFloat &exact, double scale) {
  return abs(exact - quad(ball.high) - quad(ball.low)) <=
         quad(ball.radius) + quad(scale * 0x1p-111);
}

TEST(Ball, HoldsTheResultOfEachOperationAndStaysNarrow) {
  std::seed_seq seed{1};
  std::mt19937_64 random(seed);
  auto draw = [&] {
    return std::ldexp(std::uniform_real_distribution<double>(-1, 1)(random),
                      static_cast<int>(random() % 80) - 40);
  };
  for (int n = 0; n < 10'000; ++n) {
    double a = draw(), b = draw(), c = draw();
    Ball x = Ball::of(a) * Ball::of(b), z = Ball::of(c);
    APFloat product = quad(a) * quad(b);
    EXPECT_TRUE(holds(x, product, 0));
    EXPECT_TRUE(holds(x + z, product + quad(c), std::abs(a * b) + std::abs(c)));
    EXPECT_TRUE(holds(x * z, product * quad(c), std::abs(a * b * c)));
    EXPECT_TRUE(holds(z / x, quad(c) / product, std::abs(c / (a * b))));
    EXPECT_LT((z / x).radius, std::abs(c / (a * b)) * 0x1p-90);
  }
}

TEST(Ball, DecidesOnlyWhatIsCertain) {
  Ball one = Ball::of(1), third = one / Ball::of(3), tiny = Ball::of(0x1p-80);
  EXPECT_EQ(compare(third * Ball::of(3), one), std::nullopt);
  EXPECT_EQ(compare(third * Ball::of(3), one + tiny), -1);
  EXPECT_EQ((one + tiny - one).sign(), 1);
  EXPECT_EQ(compare(apply(MathFunction::Log, apply(MathFunction::Exp, third)),
                    third + tiny),
            -1);
  EXPECT_FALSE((one / (third - third)).isKnown());
  EXPECT_FALSE(sqrt(-one).isKnown());
  EXPECT_FALSE(apply(MathFunction::Log, -one).isKnown());
}
