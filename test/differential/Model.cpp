#include "test/differential/Model.h"

#include "semantics/eval/Samples.h"
#include "semantics/ops/AllOps.h"
#include "semantics/term/Arithmetic.h"
#include "test/differential/Stock.h"
#include "validator/refute/Replay.h"

#include <cmath>
#include <fmt/format.h>
#include <random>

using namespace mlir;

namespace tosatv::differential {

Model::Model(func::FuncOp function, Reading reading)
    : workspace(allOps(), reading) {
  try {
    parameters = addArguments(workspace, function);
    program = translate(workspace, function, Side::Before, parameters,
                        SmallVector<bool>(parameters.size(), false));
  } catch (const Unsupported &error) {
    throw std::runtime_error(error.reason);
  }
}

/// The corner values, and the floats at which conversions round or saturate.
static std::vector<uint64_t> edgeValues(Sort sort) {
  std::vector<uint64_t> values = cornerValues(sort);
  if (sort.isFloat())
    for (double size : {1.5, 2.5, 127.5, 128.5, 255.5, 32767.5, 0x1p31, 0x1p63})
      values.insert(values.end(),
                    {fromDouble(sort, size), fromDouble(sort, -size)});
  return values;
}

static void fill(Array &array, Sort sort, ArrayAttr range, unsigned style,
                 std::mt19937_64 &random) {
  std::vector<uint64_t> corners =
      style == 4 ? edgeValues(sort) : cornerValues(sort);
  array.elements.resize(countOf(array.shape));
  for (uint64_t &bits : array.elements) {
    if (range) {
      int64_t low = cast<IntegerAttr>(range[0]).getInt(),
              high = cast<IntegerAttr>(range[1]).getInt();
      uint64_t offset = random() % (high - low + 1);
      if (random() % 4 == 0)
        offset = random() % 2 ? 0 : high - low;
      bits = (low + offset) & sort.mask();
    } else if (style < 4) {
      bits = randomValue(sort, static_cast<Spread>(style), random());
    } else {
      bits = corners[random() % corners.size()];
    }
  }
}

std::vector<Arrays> Model::sample(size_t count, bool isTame) const {
  func::FuncOp function = program.function;
  // NOLINTNEXTLINE(bugprone-random-generator-seed): runs must repeat.
  std::mt19937_64 random(1);
  std::vector<Arrays> runs(parameters.empty() ? 1 : count);
  for (auto [number, arguments] : llvm::enumerate(runs)) {
    // The first runs count through the corner values of the scalars.
    bool counts = !isTame && number < count / 3;
    size_t digits = number;
    // The four spreads, and then corner values.
    unsigned numStyles = isTame ? 3 : 7, style = random() % numStyles;
    // Dynamic sizes mostly have to agree, or to be 1.
    int64_t usualSize = 1 + random() % 9;
    for (auto [i, type] : llvm::enumerate(function.getArgumentTypes())) {
      Array &array = arguments.emplace_back(layoutOf(type));
      for (int64_t &size : array.shape)
        if (ShapedType::isDynamic(size))
          size = random() % 4 ? usualSize : random() % 3;
      Sort sort = *sortOf(getElementTypeOrSelf(type));
      auto range = function.getArgAttrOfType<ArrayAttr>(i, "tv.range");
      fill(array, sort, range, random() % 4 ? style : random() % numStyles,
           random);
      if (counts && array.isScalar && !range) {
        std::vector<uint64_t> corners = cornerValues(sort);
        array.elements = {corners[digits % corners.size()]};
        digits /= corners.size();
      }
    }
  }
  return runs;
}

unsigned Model::numChoices() const {
  return 1U << llvm::count_if(workspace.symbols, [](const Symbol &symbol) {
           return symbol.kind == Symbol::Choice;
         });
}

Inputs Model::inputsFor(const Arrays &arguments, unsigned choice) const {
  Inputs inputs(workspace.symbols.size());
  for (auto [parameter, array] : llvm::zip_equal(parameters, arguments)) {
    Term data = parameter.data;
    Input &input = inputs[(data.is(Op::Symbol) ? data : data[0]).payload()];
    if (array.isScalar)
      input.fill.bits = array.elements[0];
    else
      input.generator = [&elements = array.elements](uint64_t position) {
        return position < elements.size() ? elements[position] : 0;
      };
    for (auto [size, value] : llvm::zip_equal(parameter.shape, array.shape))
      if (!size.isConst())
        inputs[size.payload()].fill.bits = value;
  }
  for (auto [symbol, input] : llvm::zip_equal(workspace.symbols, inputs))
    if (symbol.kind == Symbol::Choice) {
      input.fill.bits = choice & 1;
      choice >>= 1;
    }
  fitShapes(workspace, inputs);
  return inputs;
}

bool Model::isDefined(Evaluator &evaluator) const {
  return llvm::all_of(program.checks, [&](Term check) {
    Datum status = evaluator.scalar(check);
    return status.bits == 0 && !status.has(Datum::Unspecified);
  });
}

bool Model::isDefined(const Arrays &arguments) const {
  for (unsigned choice = 0; choice < numChoices(); ++choice) {
    Inputs inputs = inputsFor(arguments, choice);
    Evaluator evaluator(inputs, budget);
    if (!isDefined(evaluator))
      return false;
  }
  return true;
}

bool permits(Sort sort, Datum ours, uint64_t theirs, double tolerance) {
  if (ours.has(Datum::Poison | Datum::Unspecified) ||
      isSame(sort, ours.bits, theirs))
    return true;
  if (!sort.isFloat())
    return false;
  double a = toDouble(sort, ours.bits), b = toDouble(sort, theirs);
  if (a == b)
    return ours.has(Datum::AnyZero) || tolerance > 0;
  if (!std::isfinite(a) || !std::isfinite(b))
    return false;
  constexpr double ulps = 4;
  double ulp = std::abs(toDouble(sort, ours.bits ^ 1) - a);
  return std::abs(a - b) <= std::max(tolerance * std::max(1.0, std::abs(a)),
                                     ours.has(Datum::Approximate) * ulps * ulp);
}

std::string describe(Sort sort, uint64_t bits) {
  return sort.isFloat() ? fmt::format("{}", toDouble(sort, bits))
                        : std::to_string(llvm::SignExtend64(bits, sort.width));
}

} // namespace tosatv::differential
