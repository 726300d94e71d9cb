// A formula must read one way under any of the usual precedences.

#include "semantics/term/Print.h"
#include "semantics/term/Operators.h"

#include <gtest/gtest.h>

using namespace tosatv;

namespace {

struct PrintTest : testing::Test {
  Term symbol(Sort sort, char name) {
    return context.intern(Op::Symbol, sort, {}, name);
  }
  static std::string text(Term term) {
    return Printer([](uint64_t name) {
             return std::string(1, static_cast<char>(name));
           })
        .formula(term);
  }

  Context context;
  Term a = symbol(Sort::integer(8), 'a'), b = symbol(a.sort(), 'b'),
       c = symbol(a.sort(), 'c');
  Term p = symbol(Sort::boolean(), 'p'), q = symbol(p.sort(), 'q'),
       r = symbol(p.sort(), 'r');
  Term i = symbol(Sort::index(), 'i'), x = symbol(Sort::f32(), 'x');
};

TEST_F(PrintTest, ShiftsAndBitwiseOperatorsAreSetApart) {
  EXPECT_EQ(text((a >> b) + c), "(a >> b) + c");
  EXPECT_EQ(text(a + (b << c)), "a + (b << c)");
  EXPECT_EQ(text((a * b) >> c), "(a * b) >> c");
  EXPECT_EQ(text((a << b) * c), "(a << b) * c");
  EXPECT_EQ(text((a << b) >> c), "(a << b) >> c");
  EXPECT_EQ(text((a | b) & c), "(a | b) & c");
  EXPECT_EQ(text((a ^ b) | c), "(a xor b) | c");
  EXPECT_EQ(text((a + b) & c), "(a + b) & c");
  EXPECT_EQ(text(eq(a & b, c)), "(a & b) == c");
  EXPECT_EQ(text(a & b & c), "a & b & c");
}

TEST_F(PrintTest, ConditionsAreSetApart) {
  EXPECT_EQ(text((p | q) & r), "(p or q) and r");
  EXPECT_EQ(text((p & q) | r), "(p and q) or r");
  EXPECT_EQ(text((p ^ q) & r), "(p xor q) and r");
  EXPECT_EQ(text(~p ^ q), "(not p) xor q");
  EXPECT_EQ(text((a < b) ^ q), "(a < b) xor q");
  EXPECT_EQ(text(eq(~p, q)), "(not p) == q");
  EXPECT_EQ(text(~eq(a, b)), "not (a == b)");
  EXPECT_EQ(text(eq(a < b, p)), "(a < b) == p");
  EXPECT_EQ(text((a < b) & ~p & (a >= c)), "a < b and not p and a >= c");
}

TEST_F(PrintTest, SignsAreSetApart) {
  EXPECT_EQ(text(a - (b - c)), "a - (b - c)");
  EXPECT_EQ(text(a + (b + c) * -1), "a - (b + c)");
  EXPECT_EQ(text(a + -3), "a - 3");
  EXPECT_EQ(text(a - -3), "a - (-3)");
  EXPECT_EQ(text(x + -1), "x + (-1.0)");
  EXPECT_EQ(text(-(-x)), "-(-x)");
  EXPECT_EQ(text(p + context.boolean(true)), "p + true");
}

TEST_F(PrintTest, QuotientsAreSetApart) {
  EXPECT_EQ(text(i / 4 * 4), "(i floordiv 4) * 4");
  EXPECT_EQ(text(i * 3 / 4), "(i * 3) floordiv 4");
  EXPECT_EQ(text(i / 4 % 3), "(i floordiv 4) % 3");
  EXPECT_EQ(text(like(i, -7) / i), "(-7) floordiv i");
  EXPECT_EQ(text(a * (b / c)), "a * (b / c)");
  EXPECT_EQ(text(i / 4 + i % 4 + i * 2), "i floordiv 4 + i % 4 + i * 2");
}

TEST_F(PrintTest, OnlyAnElseTakesABareIf) {
  Term inner = select(q, a, b);
  EXPECT_EQ(text(select(p, inner, c)), "if p then (if q then a else b) else c");
  EXPECT_EQ(text(select(p, c, inner)), "if p then c else if q then a else b");
  EXPECT_EQ(text(select(select(p, q, r), a, b)),
            "if (if p then q else r) then a else b");
  EXPECT_EQ(text(inner + c), "(if q then a else b) + c");
  EXPECT_EQ(text(c & inner), "c & (if q then a else b)");
}

TEST_F(PrintTest, NoTwoNestingsOfOperatorsLookAlike) {
  std::vector<Op> ops;
  for (const Operator &info : Operator::all)
    if (info.minOperands == 2 && isStrict(info.op) &&
        info.rule != SortRule::TestsFloats)
      ops.push_back(info.op);
  std::map<std::string, Term> seen;
  for (Op outer : ops)
    for (Op inner : ops)
      for (Term term : {apply(outer, apply(inner, p, q), r),
                        apply(outer, p, apply(inner, q, r))})
        EXPECT_TRUE(seen.try_emplace(text(term), term).second) << text(term);
}

TEST_F(PrintTest, ConversionsNameTheirFormat) {
  EXPECT_EQ(text(floatCast(x, Sort::floating(llvm::APFloat::Float8E5M2()))),
            "f8E5M2(x)");
  EXPECT_EQ(text(floatCast(x, Sort::f64(), llvm::RoundingMode::TowardZero)),
            "f64_by_trunc(x)");
}

} // namespace
