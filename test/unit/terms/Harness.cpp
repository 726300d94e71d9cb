#include "test/unit/terms/Harness.h"

#include "semantics/eval/Samples.h"
#include "semantics/term/Arithmetic.h"

namespace tosatv {

Solver &sharedSolver() {
  static Solver solver;
  return solver;
}

Term Harness::add(Sort sort, Interval range, ArrayRef<int64_t> shape) {
  ranges.push_back(range);
  shapes.emplace_back(shape);
  return symbols.emplace_back(
      plain.intern(Op::Symbol, sort, {}, symbols.size()));
}

Term Harness::scalar(Sort sort) { return add(sort, {}, {}); }
Term Harness::index(int64_t low, int64_t high) {
  return add(Sort::index(), {low, high}, {});
}

Tensor Harness::tensor(Sort element, ArrayRef<int64_t> shape) {
  return {add(element.tensor(shape.size()), {}, shape), b.indices(shape)};
}

Normal Harness::normalize(Term term) {
  Normalizer::Options options{{}, plain.readsFloatBits(), false, {}};
  for (auto [symbol, range] : llvm::zip_equal(symbols, ranges))
    options.symbols.push_back(
        normal.rangedLeaf(Op::Symbol, symbol.sort(), symbol.payload(), range));
  return Normalizer(normal, options)(term);
}

Inputs Harness::randomInputs() {
  Inputs inputs;
  for (auto [symbol, range, shape] : llvm::zip_equal(symbols, ranges, shapes)) {
    Input &input = inputs.emplace_back();
    Sort sort = symbol.sort().element();
    input.shape = shape;
    if (sort.isIndex()) {
      auto low = static_cast<int64_t>(range.low),
           high = static_cast<int64_t>(range.high);
      input.fill.bits =
          pick(std::array{low, high, between(low, high), between(low, high)});
      continue;
    }
    input.generator = [sort, seed = random(), corners = cornerValues(sort),
                       isScalar = shape.empty()](uint64_t position) {
      uint64_t noise = scramble(seed + position);
      // Corner values would soon turn each long float sum to NaN.
      if (noise % (isScalar ? 2 : 32) == 0)
        return corners[scramble(noise) % corners.size()];
      return randomValue(
          sort, isScalar ? static_cast<Spread>(seed % 4) : Spread::Moderate,
          noise);
    };
  }
  return inputs;
}

Term Harness::toPlain(Term root) {
  TermMap copies;
  for (Term term : postOrder(root)) {
    Terms operands;
    for (Term operand : term.operands())
      operands.push_back(copies[operand]);
    copies[term] = term.is(Op::Symbol) ? symbols[term.payload()]
                                       : plain.intern(term.op(), term.sort(),
                                                      operands, term.payload());
  }
  return copies[root];
}

bool Harness::isValid(Term claim, Terms facts) {
  for (auto [symbol, range] : llvm::zip_equal(symbols, ranges))
    if (symbol.sort().isIndex())
      facts.push_back(tosatv::between(symbol, static_cast<int64_t>(range.low),
                                      static_cast<int64_t>(range.high)));
  return sharedSolver().check(facts, claim, Precision::Exact,
                              std::chrono::minutes(5)) == Solver::Answer::Valid;
}

testing::AssertionResult Harness::agreesWithNormalForm(const Tensor &term,
                                                       int numInputs) {
  constexpr uint64_t budget = 1'000'000'000;
  Normal form = normalize(term.data);
  Sort sort = term.element();
  Interval range = normal.range(form.value);
  for (int n = 0; n < numInputs; ++n) {
    Inputs inputs = randomInputs();
    Evaluator first(inputs, budget), second(inputs, budget);
    SmallVector<int64_t> shape;
    for (Term size : term.shape)
      shape.push_back(static_cast<int64_t>(first.scalar(size).bits));
    std::array<std::vector<Datum>, 3> elements;
    first.forEachElement(term.data, shape,
                         [&](Datum datum) { elements[0].push_back(datum); });
    second.forEachElement(form.value, shape,
                          [&](Datum datum) { elements[1].push_back(datum); });
    second.forEachElement(form.poison, shape,
                          [&](Datum datum) { elements[2].push_back(datum); });

    for (auto [position, expected, value, poison] :
         llvm::enumerate(elements[0], elements[1], elements[2])) {
      // A normal form may overflow the evaluator's indices, or read out of
      // bounds where it does not matter.
      if (expected.has(Datum::Unspecified) ||
          (value.flags | poison.flags) & (Datum::Unspecified | Datum::Poison))
        continue;
      Wide number = llvm::SignExtend64(expected.bits, sort.width);
      bool agrees =
          expected.has(Datum::Poison) == (poison.bits != 0) &&
          (poison.bits ||
           (isSame(sort, expected.bits, value.bits) &&
            (sort.isFloat() || Interval{number, number}.within(range))));
      if (agrees)
        continue;
      testing::AssertionResult failure = testing::AssertionFailure();
      failure << toString(term.data) << "\nbecame\n"
              << toString(form.value) << "\nwith poison "
              << toString(form.poison) << "\nand at " << position << " gives "
              << value.bits << " for " << expected.bits << " on";
      for (const Input &input : inputs)
        failure << " " << input.at(0).bits;
      return failure;
    }
  }
  return testing::AssertionSuccess();
}

} // namespace tosatv
