#include "test/support/Harness.h"

#include "semantics/eval/Samples.h"
#include "semantics/term/Arithmetic.h"
#include "validator/audit/Interpreter.h"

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

bool Harness::forAllInputs(function_ref<bool(const Inputs &)> visit) {
  struct Digit {
    uint64_t *bits;
    uint64_t first, last;
  };
  Inputs inputs(symbols.size());
  std::vector<Digit> digits;
  for (auto [input, symbol, range, shape] :
       llvm::zip_equal(inputs, symbols, ranges, shapes)) {
    input.shape = shape;
    for (int64_t position = 0; position < llvm::product_of(shape); ++position) {
      Digit digit{&input.elements[position], 0, symbol.sort().mask()};
      if (symbol.sort().isIndex()) {
        digit.first = static_cast<uint64_t>(range.low);
        digit.last = static_cast<uint64_t>(range.high);
      }
      *digits.emplace_back(digit).bits = digit.first;
    }
  }
  while (visit(inputs)) {
    auto digit = digits.begin();
    for (; digit != digits.end() && *digit->bits == digit->last; ++digit)
      *digit->bits = digit->first;
    if (digit == digits.end())
      return true;
    ++*digit->bits;
  }
  return false;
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
                              Budget::unlimited().left()) ==
         Solver::Answer::Valid;
}

/// An element of a normal form. The evaluator gives up where that overflows an
/// index, or reads out of bounds; there the result must not depend on the read.
static std::optional<uint64_t> elementOf(Term form, ArrayRef<int64_t> index,
                                         Evaluator &evaluator,
                                         const Inputs &inputs) {
  Datum datum = form.sort().isTensor() ? evaluator.element(form, index)
                                       : evaluator.scalar(form);
  if (!datum.has(Datum::Unspecified | Datum::Poison))
    return datum.bits;
  auto valueOf = [&](Term symbol, ArrayRef<Wide> at) -> Wide {
    if (!symbol.is(Op::Symbol))
      return 0;
    const Input &input = inputs[symbol.payload()];
    Wide position = 0;
    for (auto [i, size] : llvm::zip(at, input.shape)) {
      if (i < 0 || i >= size)
        return audit::hashOf(0, at) & symbol.sort().mask();
      position = position * size + i;
    }
    uint64_t bits = input.at(static_cast<uint64_t>(position)).bits;
    return symbol.sort().isIndex() ? Wide(static_cast<int64_t>(bits)) : bits;
  };
  audit::Interpreter interpreter;
  const auto *node = interpreter.compile(form);
  interpreter.start(valueOf, 100'000'000);
  audit::Interpreter::Value value = interpreter.evaluate(node);
  if (value.array)
    value.scalar = interpreter.read(*value.array, audit::Point(index));
  if (interpreter.isStopped)
    return std::nullopt;
  return static_cast<uint64_t>(value.scalar);
}

testing::AssertionResult Harness::agreeOn(const Tensor &term, Normal form,
                                          const Inputs &inputs) {
  constexpr uint64_t budget = 1'000'000'000;
  Sort sort = term.data.sort() == Sort::status() ? i1 : term.element();
  Evaluator first(inputs, budget), second(inputs, budget);
  SmallVector<int64_t> shape;
  for (Term size : term.shape)
    shape.push_back(static_cast<int64_t>(first.scalar(size).bits));

  SmallVector<int64_t> index(shape.size());
  for (int64_t position = 0; position < llvm::product_of(shape); ++position) {
    for (int64_t d = std::ssize(shape), rest = position; d-- > 0;
         rest /= shape[d])
      index[d] = rest % shape[d];
    Datum expected = term.data.sort().isTensor()
                         ? first.element(term.data, index)
                         : first.scalar(term.data);
    if (expected.has(Datum::Unspecified))
      continue;
    if (term.data.sort() == Sort::status())
      expected.bits = expected.bits == 0;
    std::optional<uint64_t> value =
                                elementOf(form.value, index, second, inputs),
                            poison =
                                elementOf(form.poison, index, second, inputs);
    Wide number = llvm::SignExtend64(expected.bits, sort.width);
    if (poison == expected.has(Datum::Poison) &&
        (*poison || (value && isSame(sort, expected.bits, *value) &&
                     (sort.isFloat() || Interval{number, number}.within(
                                            normal.range(form.value))))))
      continue;
    testing::AssertionResult failure = testing::AssertionFailure();
    failure << toString(term.data) << "\nbecame\n"
            << toString(form.value) << "\nwith poison " << toString(form.poison)
            << "\nand at " << position << " gives "
            << testing::PrintToString(value) << " for " << expected.bits
            << " on";
    for (const Input &input : inputs)
      failure << " " << input.at(0).bits;
    return failure;
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult Harness::agreesWithNormalForm(const Tensor &term,
                                                       int numInputs) {
  Normal form = normalize(term.data);
  for (int n = 0; n < numInputs; ++n)
    if (testing::AssertionResult result = agreeOn(term, form, randomInputs());
        !result)
      return result;
  return passesAudit();
}

testing::AssertionResult
Harness::alwaysAgreesWithNormalForm(const Tensor &term) {
  Normal form = normalize(term.data);
  testing::AssertionResult result = testing::AssertionSuccess();
  forAllInputs([&](const Inputs &inputs) {
    return bool(result = agreeOn(term, form, inputs));
  });
  return result;
}

testing::AssertionResult Harness::passesAudit(AuditMode mode) {
  std::string failure =
      auditSteps(normal, mode, sharedSolver(), Budget::unlimited()).failure;
  return testing::AssertionResult(failure.empty()) << failure;
}

} // namespace tosatv
