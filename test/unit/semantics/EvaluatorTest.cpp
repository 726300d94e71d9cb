// The evaluator's shortcuts, against its own run of each step on demand.

#include "semantics/eval/Samples.h"
#include "semantics/eval/Shapes.h"
#include "semantics/term/Arithmetic.h"
#include "semantics/term/Builder.h"

#include <cmath>
#include <gtest/gtest.h>

using namespace tosatv;

namespace {

struct EvaluatorTest : testing::Test {
  static constexpr uint64_t fuel = 10'000'000'000;

  Tensor input(Sort sort, ArrayRef<int64_t> shape, Spread spread) {
    uint64_t number = inputs.size();
    Input &values = inputs.emplace_back();
    values.shape.assign(shape);
    values.generator = [=](uint64_t i) {
      return randomValue(sort, spread, (number << 32) + i);
    };
    return {
        context.intern(Op::Symbol, sort.tensor(std::ssize(shape)), {}, number),
        b.indices(shape)};
  }

  /// The flags of each element, and its bits where they mean something.
  static std::vector<std::pair<uint8_t, uint64_t>>
  elementsOf(Evaluator &run, const Tensor &tensor) {
    Sort sort = tensor.element();
    std::vector<std::pair<uint8_t, uint64_t>> elements;
    run.forEachElement(
        tensor.data, *evaluateShape(run, tensor.shape), [&](Datum datum) {
          bool isOpen = datum.has(Datum::Poison | Datum::Unspecified) ||
                        (sort.isFloat() && isNaN(sort, datum.bits));
          elements.emplace_back(datum.flags,
                                isOpen ? ~uint64_t(0) : datum.bits);
        });
    return elements;
  }

  /// Gives how many times less work the shortcuts took.
  double expectSameEachWay(const Tensor &tensor) {
    Evaluator quick(inputs, fuel), plain(inputs, fuel, {.takesEachStep = true});
    EXPECT_EQ(elementsOf(quick, tensor), elementsOf(plain, tensor));
    return static_cast<double>(plain.spent()) /
           static_cast<double>(quick.spent());
  }

  Tensor product(const Tensor &x, const Tensor &w) {
    return b.tensor({x.shape[0], w.shape[0]}, [&](Term i, Term j) {
      return b.fold({x.shape[1]}, b.constant(x.element(), 1),
                    [&](Term sum, Term k) { return sum + x(i, k) * w(j, k); });
    });
  }

  Context context;
  Builder b{context};
  Inputs inputs;
};

TEST_F(EvaluatorTest, SumsOfProductsKeepTheirOrderAndWidth) {
  for (Sort sort : {Sort::f32(), Sort::f64(), Sort::integer(8),
                    Sort::integer(32), Sort::integer(48), Sort::integer(64)})
    for (Spread spread : {Spread::Moderate, Spread::Wide})
      for (auto [length, columns] :
           {std::pair(3, 2), {17, 107}, {520, 9}, {5, 515}})
        expectSameEachWay(product(input(sort, {3, length}, spread),
                                  input(sort, {columns, length}, spread)));
}

TEST_F(EvaluatorTest, SumsOfProductsSaveWork) {
  EXPECT_GT(expectSameEachWay(
                product(input(Sort::f32(), {200, 64}, Spread::Moderate),
                        input(Sort::f32(), {64, 64}, Spread::Moderate))),
            5);
}

TEST_F(EvaluatorTest, SumsOfProductsFollowGuardsAndBatches) {
  Sort sort = Sort::f32();
  Tensor x = input(sort, {2, 6, 5}, Spread::Moderate),
         w = input(sort, {2, 3, 11, 5}, Spread::Moderate);
  expectSameEachWay(b.tensor(b.indices({2, 6, 11}), [&](Indices i) {
    return b.fold({b.index(3), b.index(5)}, b.real(sort, 0),
                  [&](Term sum, Term tap, Term k) {
                    Term at = i[1] + tap - 1;
                    return select(inBounds(at, b.index(6)),
                                  w(i[0], tap, i[2], k) * (x(i[0], at, k) - 1) +
                                      sum,
                                  sum);
                  });
  }));
}

TEST_F(EvaluatorTest, SumsOfProductsPassFlagsOn) {
  Sort sort = Sort::f32();
  Tensor x = input(sort, {6, 9}, Spread::Small),
         w = input(sort, {10, 9}, Spread::Small);
  Term open = context.intern(Op::Opaque, Sort::boolean(), {}, 0),
       zero = b.real(sort, 0);
  for (Term odd : {context.poison(sort), select(open, zero, b.real(sort, -0.0)),
                   select(open, zero, b.real(sort, 1))}) {
    auto spoil = [&](const Tensor &tensor) {
      return b.tensor(tensor.shape, [&](Indices i) {
        return select(eq(i[0] * 2, i[1]), odd, tensor(i));
      });
    };
    expectSameEachWay(product(spoil(x), w));
    expectSameEachWay(product(x, spoil(w)));
  }
}

TEST_F(EvaluatorTest, OpenZerosGoAlikeInF32AndF64) {
  auto resultsIn = [&](Sort sort) {
    Term open = context.intern(Op::Opaque, Sort::boolean(), {}, 0);
    Terms values{select(open, b.real(sort, 0), b.real(sort, -0.0)),
                 select(open, b.real(sort, -0.0), b.real(sort, 0))};
    for (double value : {0.0, -0.0, -2.0, double(INFINITY)})
      values.push_back(b.real(sort, value));
    std::vector<std::pair<uint8_t, std::string>> results;
    for (Op op : {Op::Add, Op::Mul})
      for (Term x : values)
        for (Term y : values) {
          Datum datum = Evaluator(inputs, fuel).scalar(apply(op, x, y));
          double value = toDouble(sort, datum.bits);
          results.emplace_back(datum.flags,
                               std::to_string(datum.flags || std::isnan(value)
                                                  ? std::abs(value)
                                                  : value));
        }
    return results;
  };
  // Only f32 takes a shortcut.
  EXPECT_EQ(resultsIn(Sort::f32()), resultsIn(Sort::f64()));
}

TEST_F(EvaluatorTest, SweepingChangesNoValue) {
  constexpr int64_t rows = 300, columns = 700, layers = 14;
  Sort sort = Sort::integer(16);
  std::vector<Tensor> all{input(sort, {rows, columns}, Spread::Wide)};
  for (int64_t layer = 0; layer < layers; ++layer) {
    // Each reads along a row, a diagonal or a scattered path. One reads past
    // the end.
    Tensor x = all.back(), early = all[layer / 2];
    all.push_back(
        b.tensor({b.index(rows), b.index(columns)}, [&](Term i, Term j) {
          return x(i, j) + (layer == 5  ? early(i + 1, j)
                            : layer % 2 ? early(j % rows, j)
                                        : early(i, j * 3 % columns));
        }));
  }
  Evaluator swept(inputs, fuel), plain(inputs, fuel);
  std::vector<Term> checks = b.collectChecks([&] {
    b.forAll(all[3].shape, [&](Indices i) {
      b.check(
          context.intern(Op::Require, Sort::status(), ~isPoison(all[3](i)), 1));
    });
  });
  swept.sweep(checks, all.back().data);
  EXPECT_GT(swept.spent(), rows * columns * layers);
  EXPECT_EQ(elementsOf(swept, all.back()), elementsOf(plain, all.back()));
  // The first tensors have been freed by now.
  for (const Tensor &tensor : {all[1], all[7]}) {
    EXPECT_EQ(swept.fingerprint(tensor.data, {rows, columns}),
              plain.fingerprint(tensor.data, {rows, columns}));
    EXPECT_EQ(elementsOf(swept, tensor), elementsOf(plain, tensor));
  }
}

} // namespace
