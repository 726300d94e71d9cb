#include "test/fuzz/prover/Judge.h"

#include "test/fuzz/prover/Oracle.h"

#include "mlir/AsmParser/AsmParser.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

using namespace mlir;
using tosatv::Verdict;

namespace fuzz {

constexpr int64_t numInputs = 160, maxStepsOfPair = 150'000;

static APFloat asFloat(FloatType type, Scalar x) {
  return {type.getFloatSemantics(), APInt(type.getWidth(), x.bits)};
}

static std::string show(Type type, Scalar x) {
  if (x.isPoison)
    return "poison";
  if (auto real = dyn_cast<FloatType>(type))
    return fmt::format("{}", asFloat(real, x).convertToDouble());
  return std::to_string(llvm::SignExtend64(x.bits, widthOf(type)));
}

static std::string show(func::FuncOp function, ArrayRef<Object> input) {
  std::string text;
  for (auto [n, object, type] :
       llvm::enumerate(input, function.getArgumentTypes())) {
    std::vector<std::string> values;
    for (Scalar x : object.storage ? ArrayRef(object.storage->cells)
                                   : ArrayRef(object.scalar))
      values.push_back(show(getElementTypeOrSelf(type), x));
    text += fmt::format("\n  %arg{} of shape [{}] = {}", n,
                        fmt::join(object.shape, ", "), fmt::join(values, ", "));
  }
  return text;
}

/// `wildness` is the percentage of corner and arbitrary values.
static Scalar anyScalar(Type type, int wildness, Random &random) {
  bool isWild = random.percent(wildness);
  unsigned width = widthOf(type);
  uint64_t mask = llvm::maxUIntN(width), sign = mask / 2 + 1;
  if (isWild && random.percent(40))
    return {random.next() & mask};
  if (auto real = dyn_cast<FloatType>(type)) {
    APFloat x(isWild ? random.pick({-0.0, -0.0, 0.0, 0.1, 1e30, -1e30, 1e-40,
                                    HUGE_VAL, -HUGE_VAL, std::nan("")})
                     : static_cast<double>(random.between(-2, 6)));
    bool isRounded = false;
    x.convert(real.getFloatSemantics(), APFloat::rmNearestTiesToEven,
              &isRounded);
    return {x.bitcastToAPInt().getZExtValue()};
  }
  if (isWild)
    return {(random.pick<uint64_t>({0, sign, sign / 2, 128, 256}) +
             random.between(-2, 1)) &
            mask};
  return {(random.percent(50) ? random.below(3) : random.between(-2, 7)) &
          mask};
}

/// The first inputs have all their dynamic sizes 0, 1, 2 and so on. The next go
/// through the combinations of sizes below 4. The rest are random.
static Objects anyInput(func::FuncOp function, int64_t number, Random &random) {
  constexpr int64_t numUniform = 8, numCombined = 64;
  int wildness = random.pick({0, 0, 10, 30, 90});
  int64_t digits = number - numUniform, common = random.between(1, 7);
  bool areEqual = random.percent(50);
  auto nextSize = [&] {
    if (number < numUniform)
      return number;
    if (number < numUniform + numCombined)
      return std::exchange(digits, digits / 4) % 4;
    return areEqual ? common : random.below(10);
  };
  Objects input;
  for (Type type : function.getArgumentTypes()) {
    auto shaped = dyn_cast<ShapedType>(type);
    if (!shaped) {
      input.push_back(anyScalar(type, wildness, random));
      continue;
    }
    Sizes shape(shaped.getShape());
    for (int64_t &size : shape)
      size = ShapedType::isDynamic(size) ? nextSize() : size;
    for (Scalar &x : input.emplace_back(shape, Storage::Tensor).storage->cells)
      x = anyScalar(shaped.getElementType(), wildness, random);
  }
  return input;
}

/// Gives nothing unless the report has the whole input, and that is small.
static std::optional<Objects> inputOf(const tosatv::Counterexample &example,
                                      func::FuncOp function) {
  if (example.inputs.size() != function.getNumArguments())
    return std::nullopt;
  auto valueOf = [](const tosatv::Element &element) {
    return element.bits.empty()
               ? poison
               : Scalar{std::stoull(element.bits, nullptr, 16)};
  };
  Objects input;
  for (const tosatv::InputValue &given : example.inputs) {
    auto type =
        dyn_cast<ShapedType>(parseType(given.type, function.getContext()));
    Object &object = input.emplace_back();
    try {
      object = Object(type ? Sizes(type.getShape()) : Sizes(), Storage::Tensor);
    } catch (const Run &) {
      return std::nullopt;
    }
    std::vector<Scalar> &cells = object.storage->cells;
    if (given.fill)
      llvm::fill(cells, valueOf(*given.fill));
    else if (given.elements.size() != cells.size())
      return std::nullopt;
    for (const tosatv::Element &element : given.elements)
      object.at(element.index) = valueOf(element);
    if (!type)
      object = Object(cells[0]);
  }
  return input;
}

namespace {

/// Runs both functions on one input.
struct Trial {
  Trial(func::FuncOp before, func::FuncOp after, ArrayRef<Object> input);

  Run first, second{Run::Undecided};
  /// How `after` fails to refine `before`, if it does.
  std::string difference;
  bool hasDefinedElement = false;
};

} // namespace

Trial::Trial(func::FuncOp before, func::FuncOp after, ArrayRef<Object> input)
    : first(execute(before, input)) {
  if (first.kind != Run::Defined)
    return;
  second = execute(after, input);
  if (second.kind == Run::Undefined)
    difference = "`after` is undefined: " + second.reason;
  SmallVector<Type> types(before.getResultTypes());
  llvm::append_range(types, before.getArgumentTypes());
  for (size_t n = 0; n < types.size(); ++n) {
    if (n >= before.getNumResults() && !isa<MemRefType>(types[n]))
      continue;
    const Object &a = first.outputs[n],
                 &b = second.kind == Run::Defined ? second.outputs[n] : a;
    if (a.shape != b.shape) {
      difference = fmt::format("output {} has another shape", n);
      continue;
    }
    Type type = getElementTypeOrSelf(types[n]);
    auto isNaN = [real = dyn_cast<FloatType>(type)](Scalar x) {
      return real && asFloat(real, x).isNaN();
    };
    forEachIndex(a.shape, [&](const Sizes &i) {
      Scalar x = a.storage ? a.at(i) : a.scalar,
             y = b.storage ? b.at(i) : b.scalar;
      hasDefinedElement |= !x.isPoison;
      if (!x.isPoison &&
          (y.isPoison || (x.bits != y.bits && !(isNaN(x) && isNaN(y)))))
        difference =
            fmt::format("output {} at [{}] is {} before and {} after", n,
                        fmt::join(i, ", "), show(type, x), show(type, y));
    });
  }
}

static Judgement judgeRefutation(func::FuncOp before, func::FuncOp after,
                                 const tosatv::FunctionResult &result) {
  std::optional<Objects> input = result.counterexample
                                     ? inputOf(*result.counterexample, before)
                                     : std::nullopt;
  if (!input)
    return {"", false, "no whole input of a small size"};
  Trial trial(before, after, *input);
  if (trial.first.kind == Run::Undefined)
    return {"`before` is undefined: " + trial.first.reason +
                show(before, *input),
            true, ""};
  if (trial.second.kind == Run::Undecided)
    return {"", false, trial.first.reason + trial.second.reason};
  return {trial.difference.empty() ? "the two agree" + show(before, *input)
                                   : "",
          true, ""};
}

Judgement judge(func::FuncOp before, func::FuncOp after,
                const tosatv::FunctionResult &result, int64_t bound,
                Random &random) {
  if (result.crashed)
    return {"the validator crashed", true, ""};
  if (result.verdict == Verdict::Refuted)
    return judgeRefutation(before, after, result);
  if (result.verdict != Verdict::Proved && result.verdict != Verdict::Bounded)
    return {};

  Judgement judgement{"", false, "no run within the bound"};
  for (int64_t n = 0, steps = 0; n < numInputs && steps < maxStepsOfPair; ++n) {
    Objects input = anyInput(before, n, random);
    Trial trial(before, after, input);
    steps += trial.first.steps + trial.second.steps;
    int64_t extent =
        std::max(trial.first.longestLoop, trial.second.longestLoop);
    for (auto [object, type] :
         llvm::zip_equal(input, before.getArgumentTypes()))
      for (auto [d, size] : llvm::enumerate(object.shape))
        if (cast<ShapedType>(type).isDynamicDim(d))
          extent = std::max(extent, size);
    if (result.verdict == Verdict::Bounded && extent > bound)
      continue;
    if (result.vacuous && trial.hasDefinedElement)
      trial.difference = "it is vacuous, but `before` gives a defined element";
    if (!trial.difference.empty())
      return {trial.difference + show(before, input), true, ""};
    judgement.isChecked |= result.vacuous ? trial.first.kind != Run::Undecided
                                          : trial.second.kind == Run::Defined;
    judgement.obstacle = trial.first.reason + trial.second.reason;
  }
  return judgement;
}

} // namespace fuzz
