#include "validator/decide/Compare.h"

#include "semantics/eval/Samples.h"
#include "semantics/term/Arithmetic.h"
#include "validator/decide/Messages.h"
#include "validator/decide/Strategy.h"
#include "validator/execute/Interpreter.h"
#include "validator/pair/Signature.h"
#include "validator/refute/Describe.h"
#include "validator/support/Errors.h"
#include "validator/support/Limits.h"

#include <fmt/ranges.h>

using namespace mlir;

namespace tosatv {

Arrays generateArguments(func::FuncOp before, func::FuncOp after,
                         uint64_t number) {
  // Sizes must often agree, so all that are dynamic get one value.
  constexpr std::array<int64_t, 7> sizes{4, 1, 3, 8, 2, 17, 33};
  static constexpr std::array spreads{Spread::Moderate, Spread::Small,
                                      Spread::Natural, Spread::Wide};
  enum Style : uint8_t {
    OneCorner = spreads.size(),
    Corners,
    Sprinkled,
    Mixed
  };
  Arrays arguments;
  for (auto [place, first, second] :
       llvm::enumerate(before.getArgumentTypes(), after.getArgumentTypes())) {
    SmallVector<int64_t> shape(isa<ShapedType>(first) ? 1 : 0,
                               ShapedType::kDynamic);
    for (Type type : {second, first})
      if (auto shaped = dyn_cast<ShapedType>(type);
          shaped && shaped.hasRank()) {
        shape.resize(shaped.getRank(), ShapedType::kDynamic);
        for (auto [size, declared] : llvm::zip(shape, shaped.getShape()))
          size = ShapedType::isDynamic(declared) ? size : declared;
      }
    llvm::replace(shape, ShapedType::kDynamic, sizes[number % sizes.size()]);

    Type element = getElementTypeOrSelf(first);
    Sort sort = *sortOf(element);
    std::vector<uint64_t> corners = cornerValues(sort);
    uint64_t seed = scramble(scramble(number) + place),
             style = number % (Mixed + 1);
    if (style == Mixed)
      style = seed % Mixed;
    arguments.push_back(Array::generate(element, shape, [&](uint64_t position) {
      uint64_t noise = scramble(seed + position);
      if (style == OneCorner)
        return corners[number / (Mixed + 1) % corners.size()];
      if (style == Corners || (style == Sprinkled && noise % 16 == 0))
        return corners[scramble(noise) % corners.size()];
      return randomValue(sort, spreads[style == Sprinkled ? 0 : style], noise);
    }));
  }
  return arguments;
}

namespace {

class Differential {
public:
  Differential(func::FuncOp before, func::FuncOp after,
               const ValidationOptions &options, const WorkerLimits &limits)
      : before(before), after(after), options(options), limits(limits),
        fuel(Purse::forTimeout(options.seconds).forLargeRuns),
        sample(generateArguments(before, after, 0)),
        meaning(before, options.reading, sample),
        reference(before, Lowering::Ours, options.reading, sample),
        candidate(after, Lowering::Stock, options.reading, sample) {}

  void run(FunctionResult &result);

private:
  std::optional<Difference> findDifference(const Inputs &inputs,
                                           const Arrays &expected,
                                           const Arrays &actual);
  std::optional<Difference> findUnderEachChoice(Inputs inputs,
                                                const Arrays &expected,
                                                const Arrays &actual);
  bool refute(const Arrays &arguments, const Difference &difference,
              FunctionResult &result);
  void describe(const Arrays &arguments, const Difference &difference,
                FunctionResult &result);

  func::FuncOp before, after;
  const ValidationOptions &options;
  WorkerLimits limits;
  /// For each run of the evaluator.
  Work fuel;
  Arrays sample;
  Interpreter meaning;
  Jit reference, candidate;
};

} // namespace

/// The compiled reference says where to look. The evaluator then says whether
/// `before` leaves that element any freedom.
std::optional<Difference> Differential::findDifference(const Inputs &inputs,
                                                       const Arrays &expected,
                                                       const Arrays &actual) {
  Latitude latitude{.looseIsUnspecified = true,
                    .regroupsSums = options.reading.has(Knob::AnyOrder)};
  Evaluator exact(inputs, fuel, latitude);
  std::deque<Evaluator> perturbed;
  constexpr uint64_t numPerturbed = 8;
  for (latitude.errorSeed = 1; latitude.errorSeed <= numPerturbed;
       ++latitude.errorSeed)
    perturbed.emplace_back(inputs, fuel / numPerturbed, latitude, &exact);

  auto permits = [&](const Tensor &tensor, ArrayRef<int64_t> index, Datum datum,
                     uint64_t bits) {
    Sort sort = tensor.element();
    if (datum.has(Datum::Poison | Datum::Unspecified) ||
        isSame(sort, datum.bits, bits))
      return true;
    double value = numberOf(sort, datum.bits),
           gap = std::abs(numberOf(sort, bits) - value);
    if (sort.isFloat() && gap == 0 &&
        (datum.has(Datum::AnyZero) ||
         options.reading.has(Knob::IgnoreZeroSign)))
      return true;
    if (!datum.has(Datum::Approximate))
      return false;
    // Both sides err, and a few runs do not find the worst case.
    constexpr double margin = 8;
    double error =
        sort.isFloat() ? std::abs(numberOf(sort, datum.bits ^ 1) - value) : 0;
    for (Evaluator &evaluator : perturbed) {
      uint64_t other = evaluateElement(evaluator, tensor, index).bits;
      if (isSame(sort, other, bits))
        return true;
      error = std::fmax(error, std::abs(numberOf(sort, other) - value));
    }
    return gap <= margin * error;
  };

  for (auto [number, output, x, y] :
       llvm::enumerate(meaning.outputs(), expected,
                       ArrayRef(actual).take_front(expected.size()))) {
    if (x.shape != y.shape)
      return Difference{Mismatch::Shape, number, {}, {}, {}};
    bool hasChoices = llvm::any_of(meaning.workspace.symbols, [](auto &symbol) {
      return symbol.kind == Symbol::Choice;
    });
    // Under other choices than the reference's, any element may differ.
    for (size_t position = 0; position < x.bits.size(); ++position) {
      if (!hasChoices && isSame(x.sort(), x.bits[position], y.bits[position]))
        continue;
      SmallVector<int64_t> index = indexAt(position, x.shape);
      Datum datum = evaluateElement(exact, output.value, index);
      if (!permits(output.value, index, datum, y.bits[position]))
        return Difference{
            Mismatch::Value, number, index, datum, {y.bits[position]}};
    }
  }
  return std::nullopt;
}

/// A difference, if no way to choose for `before` gives what `after` gave.
std::optional<Difference>
Differential::findUnderEachChoice(Inputs inputs, const Arrays &expected,
                                  const Arrays &actual) {
  auto agree = [](const Array &x, const Array &y) {
    Sort sort = x.sort();
    return x.shape == y.shape &&
           llvm::all_of_zip(x.bits, y.bits, [&](uint64_t a, uint64_t b) {
             return isSame(sort, a, b);
           });
  };
  if (llvm::all_of_zip(expected, ArrayRef(actual).take_front(expected.size()),
                       agree))
    return std::nullopt;
  SmallVector<Datum *> choices;
  for (auto [symbol, input] : llvm::zip(meaning.workspace.symbols, inputs)) {
    if (symbol.kind == Symbol::Choice && symbol.knob == Knob::OrderedZeros)
      input.fill = {0, Datum::Unspecified};
    else if (symbol.kind == Symbol::Choice)
      choices.push_back(&input.fill);
  }
  // The first way is the reference's own.
  std::optional<Difference> first;
  for (uint64_t way = 0; way < uint64_t(1) << choices.size(); ++way) {
    for (auto [bit, choice] : llvm::enumerate(choices))
      choice->bits = way >> bit & 1;
    std::optional<Difference> found = findDifference(inputs, expected, actual);
    if (!found)
      return std::nullopt;
    if (!first)
      first = found;
  }
  return first;
}

/// Refutes if the evaluator, run on both functions, shows a difference too.
bool Differential::refute(const Arrays &arguments, const Difference &difference,
                          FunctionResult &result) {
  SmallVector<unsigned> ranks;
  for (auto [type, array] : llvm::zip(before.getArgumentTypes(), arguments))
    if (isa<UnrankedTensorType, UnrankedMemRefType>(type))
      ranks.push_back(array.shape.size());
  try {
    Pair pair(before, after, options.reading, ranks);
    Inputs inputs = inputsFor(pair.workspace, before, arguments);
    Hint hint;
    hint.index = difference.index;
    for (auto [number, symbol, input] :
         llvm::enumerate(pair.workspace.symbols, inputs)) {
      if (symbol.kind == Symbol::Choice)
        continue;
      hint.scalars[number] = input.fill.bits;
      for (uint64_t at = 0; input.generator && at < countOf(input.shape); ++at)
        hint.elements.push_back(
            {number, indexAt(at, input.shape), input.at(at).bits});
    }
    Search search(pair);
    std::optional<Witness> witness = search.tryHints(hint, fuel, Budget(fuel));
    if (!witness)
      return false;
    describeRefutation(pair, *witness, result);
    sendInterim(result, "shrinking the input");
    Witness small =
        shrink(pair, std::move(*witness),
               Budget(Budget(Purse::forTimeout(options.seconds).forStages)
                          .share(limits::shrinkShare)));
    describeRefutation(pair, small, result);
    if (std::string folder = options.reproducers.lookup(before);
        !folder.empty())
      writeReproducer(folder, pair, small, result);
    sendInterim(result, "tracing the difference");
    traceRefutation(pair, small, result);
    return true;
  } catch (const Unsupported &) {
    return false;
  }
}

void Differential::describe(const Arrays &arguments,
                            const Difference &difference,
                            FunctionResult &result) {
  Counterexample &example = result.counterexample.emplace();
  example.kind = difference.kind;
  constexpr size_t maxShown = 8, maxListed = 4096;
  for (auto [number, array] : llvm::enumerate(arguments)) {
    InputValue &input = example.inputs.emplace_back();
    input.name = fmt::format("argument {}", number);
    input.type = spell(before.getArgumentTypes()[number]);
    if (isa<ShapedType>(before.getArgumentTypes()[number]))
      input.type = spell(array.type());
    std::vector<std::string> shown;
    for (uint64_t bits : ArrayRef(array.bits).take_front(maxShown))
      shown.push_back(formatValue(array.element, bits));
    input.text = fmt::format("[{}{}]", fmt::join(shown, ", "),
                             array.bits.size() > maxShown ? ", ..." : "");
    if (array.bits.size() <= maxListed)
      for (auto [position, bits] : llvm::enumerate(array.bits))
        input.elements.push_back(describeElement(
            array.element, indexAt(position, array.shape), {bits}));
  }

  std::string what = "`after` crashes";
  if (difference.kind != Mismatch::Undefined) {
    const Output &output = meaning.outputs()[difference.output];
    example.output = output.name;
    what = output.name + " has another shape";
    if (difference.kind == Mismatch::Value) {
      example.before = describeElement(output.elementType, difference.index,
                                       {difference.before.bits});
      example.after = describeElement(output.elementType, difference.index,
                                      {difference.after.bits});
      what = fmt::format("{} at [{}] is {} before and {} after", output.name,
                         fmt::join(difference.index, ", "),
                         example.before->value, example.after->value);
    }
  }
  result.verdict = Verdict::Unknown;
  result.differsWhenExecuted = true;
  result.reason = fmt::format(
      "differs when executed: {}; the evaluator cannot confirm this: {}", what,
      result.reason);
}

void Differential::run(FunctionResult &result) {
  unsigned agreed = 0;
  Budget budget(Purse::forTimeout(options.seconds).forStages);
  for (unsigned n = 0; n < limits::maxExecutedInputs && !budget.isSpent();
       ++n) {
    sendInterim(result, fmt::format("executing input {}", n + 1));
    Arrays arguments = generateArguments(before, after, n);
    Inputs inputs = inputsFor(meaning.workspace, before, arguments);
    for (const Array &array : arguments)
      countWork(limits::executedElementWork * array.bits.size());
    std::optional<Difference> difference;
    try {
      Evaluator evaluator(inputs, fuel);
      if (meaning.findBrokenRule(evaluator, /*isQuick=*/false))
        continue;
      Execution expected = reference.run(arguments, limits);
      if (!expected.failure.empty())
        continue;
      Execution actual = candidate.run(arguments, limits);
      if (actual.crashed)
        difference = Difference{Mismatch::Undefined, 0, {}, {}, {}};
      else if (actual.failure.empty())
        difference =
            findUnderEachChoice(inputs, expected.outputs, actual.outputs);
      else
        continue;
    } catch (const OverBudget &) {
      continue;
    }
    if (!difference) {
      ++agreed;
      continue;
    }
    if (refute(arguments, *difference, result))
      return;
    describe(arguments, *difference, result);
    if (std::string folder = options.reproducers.lookup(before);
        !folder.empty())
      Reproducer{
          before,    after, options.reading, options.reading, Lowering::Stock,
          arguments, {},    *difference}
          .write(folder, result);
    return;
  }
  result.reason +=
      agreed == 0 ? "; executing found no input to compare on"
                  : fmt::format("; no difference when executed on {} input{}",
                                agreed, agreed == 1 ? "" : "s");
}

void executeInconclusive(ArrayRef<FunctionPair> functions,
                         MutableArrayRef<FunctionResult> results,
                         const ValidationOptions &options,
                         const WorkerLimits &limits) {
  std::vector<size_t> pending;
  for (auto [number, pair, result] : llvm::enumerate(functions, results))
    if ((result.verdict == Verdict::Unknown ||
         result.verdict == Verdict::Unsupported) &&
        isa<func::FuncOp>(pair.before) && isa<func::FuncOp>(pair.after))
      pending.push_back(number);

  auto job = [&](size_t i) {
    auto before = cast<func::FuncOp>(functions[pending[i]].before),
         after = cast<func::FuncOp>(functions[pending[i]].after);
    FunctionResult result = results[pending[i]];
    try {
      checkRunnable(before);
      if (!findOutResults(before, after).empty())
        throw UserError("`after` takes its results as arguments");
      Differential(before, after, options, limits).run(result);
    } catch (const Unsupported &unsupported) {
      result.warnings.push_back("not executed: " + unsupported.reason);
      result.notes.emplace_back(unsupported.location, unsupported.reason);
    } catch (const UserError &error) {
      result.warnings.push_back("not executed: " + error.message);
    }
    return serialize(result);
  };
  // A native run that never ends must leave time for the others.
  WorkerLimits outer = limits;
  outer.seconds = 2 * limits.seconds;
  runInWorkers(
      pending.size(), outer, job, [&](size_t i, const WorkerOutcome &outcome) {
        FunctionResult &result = results[pending[i]];
        result.seconds += outcome.seconds;
        result.timedOut |= outcome.kind == WorkerOutcome::TimedOut;
        if (outcome.kind != WorkerOutcome::Finished && outcome.messages.empty())
          return result.warnings.push_back("not executed: " + outcome.text);
        double seconds = result.seconds;
        result = resultOf(outcome, result.name);
        result.seconds = seconds;
      });
}

} // namespace tosatv
