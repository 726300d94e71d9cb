// The table of operators, the check of sorts, and the bits of NaNs.

#include "semantics/eval/Evaluator.h"
#include "semantics/term/Arithmetic.h"
#include "semantics/term/Builder.h"
#include "semantics/term/Print.h"

#include <gtest/gtest.h>
#include <set>

using namespace tosatv;

namespace {

struct TermTest : testing::Test {
  Term symbol(Sort sort, uint64_t number = 0) {
    return context.intern(Op::Symbol, sort, {}, number);
  }

  Context context;
  Sort byte = Sort::integer(8), word = Sort::integer(32), real = Sort::f32();
  Term a = symbol(byte), w = symbol(word), x = symbol(real),
       i = symbol(Sort::index()), c = symbol(Sort::boolean()),
       matrix = symbol(real.tensor(2));
};

TEST_F(TermTest, OperatorsHaveDistinctNames) {
  std::set<std::string> names;
  for (const Operator &info : Operator::all) {
    EXPECT_EQ(&operatorOf(info.op), &info);
    EXPECT_TRUE(names.insert(nameOf(info.op).str()).second);
  }
}

TEST_F(TermTest, IllSortedTermsAreRefused) {
  struct Case {
    Op op;
    Sort sort;
    Terms operands;
    uint64_t payload = 0;
  };
  Sort truth = Sort::boolean();
  for (const auto &[op, sort, operands, payload] : std::vector<Case>{
           {Op::Const, byte, {}, 256},
           {Op::Const, byte.tensor(1), {}},
           {Op::Var, byte, {a}},
           {Op::Symbol, byte, {a, w}},
           {Op::Add, byte, {a}},
           {Op::Add, word, {a, a}},
           {Op::Add, matrix.sort(), {matrix, matrix}},
           {Op::And, i.sort(), {i, i}},
           {Op::Neg, byte, {a}},
           {Op::Lt, byte, {a, a}},
           {Op::ULt, truth, {x, x}},
           {Op::Same, truth, {a, a}},
           {Op::IsPoison, truth, {matrix}},
           {Op::Round, real, {x}, 7},
           {Op::Math, real, {x}, static_cast<uint64_t>(MathFunction::Pow)},
           {Op::Loose, byte, {x, a}},
           {Op::SExt, byte, {w}},
           {Op::Trunc, word, {a}},
           {Op::Bitcast, real, {a}},
           {Op::ToIndex, i.sort(), {i}},
           {Op::FromIndex, byte, {w}},
           {Op::FloatCast, real, {w}},
           {Op::SIToFP, real, {i}},
           {Op::FPToSI, i.sort(), {x}},
           {Op::Select, byte, {a, a, a}},
           {Op::Select, byte, {c, a, w}},
           {Op::Require, Sort::status(), {a}},
           {Op::Both, truth, {c, c}},
           {Op::Read, real, {matrix, i}},
           {Op::Read, real, {matrix, i, w}},
           {Op::Read, word, {matrix, i, i}},
           {Op::Splat, real, {x}},
           {Op::Result, byte, {a}},
           {Op::Map, real.tensor(1), {x}, 1},
           {Op::All, byte, {a}}}) {
    size_t size = context.size();
    EXPECT_THROW(context.intern(op, sort, operands, payload), IllSorted)
        << nameOf(op).str();
    EXPECT_EQ(context.size(), size);
  }
}

TEST_F(TermTest, IllSortedLoopsAreRefused) {
  Builder b(context);
  EXPECT_THROW(b.fold(i, a, [&](Term, Indices) { return w; }), IllSorted);
  EXPECT_THROW(b.fold(w, a, [&](Term sum, Indices) { return sum; }), IllSorted);
  EXPECT_THROW(
      b.iterate(
          a, [&](ArrayRef<Term> state) { return std::pair(a, Terms(state)); }),
      IllSorted);
  Term loop = b.fold(i, a, [&](Term sum, Indices) { return sum + a; })[0];
  EXPECT_THROW(context.intern(Op::Result, word, loop, 0), IllSorted);
  EXPECT_THROW(context.intern(Op::Result, Sort::status(), loop, 2), IllSorted);
}

TEST_F(TermTest, ConstantsAreCheckedBeforeTheyFold) {
  try {
    like(a, 1) + like(x, 1);
    FAIL();
  } catch (const IllSorted &error) {
    EXPECT_STREQ(error.what(),
                 "the operator 'add' cannot make i8 from (i8, f32)");
  }
}

TEST_F(TermTest, NoOperatorTakesTheMeaningOfAnother) {
  EXPECT_THROW(compute(Op::Clz, real, real, 0, {1}), IllSorted);
  EXPECT_THROW(compute(Op::Sqrt, byte, byte, 0, {1}), IllSorted);
  EXPECT_THROW(compute(Op::And, i.sort(), i.sort(), 0, {1, 1}), IllSorted);
}

TEST_F(TermTest, QuietHidesTheBitsOfANaNAndNothingElse) {
  constexpr uint64_t nan = 0x7fc00123, one = 0x3f800000;
  auto valueAt = [](Term term, uint64_t bits) {
    Inputs inputs{Input::scalar(bits)};
    return Evaluator(inputs, 1'000'000).scalar(term);
  };
  Term quiet = apply(Op::Quiet, x);
  EXPECT_EQ(valueAt(quiet, one).bits, one);
  EXPECT_FALSE(valueAt(bitcast(x, word), nan).flags);
  EXPECT_FALSE(valueAt(bitcast(quiet, word), one).flags);
  EXPECT_FALSE(valueAt(isNaN(quiet), nan).flags);
  for (Term moved : {quiet, -quiet, abs(quiet), select(isNaN(x), quiet, x),
                     read(splat(quiet, 1), context.index(0))})
    EXPECT_TRUE(valueAt(bitcast(moved, word), nan).has(Datum::Unspecified));

  EXPECT_EQ(apply(Op::Quiet, like(x, 1)), like(x, 1));
  Term ofConstant = bitcast(apply(Op::Quiet, context.bits(real, nan)), word);
  EXPECT_TRUE(valueAt(ofConstant, 0).has(Datum::Unspecified));
  EXPECT_EQ(toString(ofConstant), "bits_as_i32(quiet(nan))");
}

TEST_F(TermTest, NamedIndicesComeInTheOrderOfTheirBounds) {
  Builder b(context);
  Tensor digits = b.tensor({b.index(2), b.index(3)}, [&](Term row, Term col) {
    return b.fold({b.index(2), b.index(3)}, row * 10 + col,
                  [](Term acc, Term outer, Term inner) {
                    return acc * 10 + outer * 3 + inner;
                  });
  });
  Inputs none;
  EXPECT_EQ(Evaluator(none, 1'000'000).element(digits.data, {1, 2}).bits,
            12'012'345U);
}

} // namespace
