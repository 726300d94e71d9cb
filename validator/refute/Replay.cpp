#include "validator/refute/Replay.h"

#include "semantics/term/Arithmetic.h"

#include <cmath>

namespace tosatv {

std::optional<SmallVector<int64_t>> evaluateShape(Evaluator &evaluator,
                                                  Indices shape) {
  SmallVector<int64_t> sizes;
  for (Term size : shape) {
    Datum value = evaluator.scalar(size);
    if (value.flags)
      return std::nullopt;
    sizes.push_back(static_cast<int64_t>(value.bits));
  }
  return sizes;
}

Datum evaluateElement(Evaluator &evaluator, const Tensor &tensor,
                      ArrayRef<int64_t> index) {
  return tensor.data.sort().isTensor() ? evaluator.element(tensor.data, index)
                                       : evaluator.scalar(tensor.data);
}

SmallVector<int64_t> indexAt(uint64_t position, ArrayRef<int64_t> shape) {
  SmallVector<int64_t> index(shape.size());
  for (size_t d = shape.size(); d-- > 0; position /= shape[d])
    index[d] = static_cast<int64_t>(position % shape[d]);
  return index;
}

uint64_t positionOf(ArrayRef<int64_t> index, ArrayRef<int64_t> shape) {
  uint64_t position = 0;
  for (auto [i, size] : llvm::zip_equal(index, shape))
    position = position * size + i;
  return position;
}

uint64_t countOf(ArrayRef<int64_t> shape) {
  uint64_t count = 1;
  for (int64_t size : shape)
    count =
        llvm::SaturatingMultiply<uint64_t>(count, std::max<int64_t>(size, 0));
  return count;
}

bool fitShapes(const Workspace &workspace, Inputs &inputs) {
  constexpr uint64_t limit = uint64_t(1) << 62;
  for (auto [symbol, input] : llvm::zip_equal(workspace.symbols, inputs)) {
    input.shape.clear();
    for (Term size : symbol.value.shape) {
      uint64_t value =
          size.isConst() ? size.payload() : inputs[size.payload()].fill.bits;
      if (value >= limit)
        return false;
      input.shape.push_back(static_cast<int64_t>(value));
    }
    if (countOf(input.shape) >= limit)
      return false;
  }
  return true;
}

Replay::Replay(const Pair &pair, Inputs values, uint64_t budget)
    : pair(pair), inputs(std::move(values)), budget(budget),
      after(inputs, budget,
            {.regroupsSums = pair.workspace.reading.has(Knob::AnyOrder)}) {}

void Replay::choose(ArrayRef<Datum> choices) {
  for (auto [number, choice] :
       llvm::zip_equal(pair.choicesOf(Side::Before), choices))
    inputs[number].fill = choice;
  spentEarlier += before ? before->spent() : 0;
  before.emplace(
      inputs, budget,
      Latitude{.looseIsUnspecified = true,
               .regroupsSums = pair.workspace.reading.has(Knob::AnyOrder)});
}

bool Replay::differs(Sort sort, Datum a, Datum b) const {
  if (a.has(Datum::Poison | Datum::Unspecified) || b.has(Datum::Unspecified))
    return false;
  if (b.has(Datum::Poison))
    return true;
  bool anyZero = a.has(Datum::AnyZero) || b.has(Datum::AnyZero) ||
                 pair.workspace.reading.has(Knob::IgnoreZeroSign);
  if (sort.isFloat() && anyZero &&
      toDouble(sort, a.bits) == toDouble(sort, b.bits))
    return false;
  return !isSame(sort, a.bits, b.bits);
}

std::optional<Difference> Replay::compareOutput(size_t number,
                                                ArrayRef<int64_t> hint) {
  const Tensor &a = pair.before.outputs[number].value,
               &b = pair.after.outputs[number].value;
  auto shape = evaluateShape(*before, a.shape),
       other = evaluateShape(after, b.shape);
  if (!shape || !other)
    return std::nullopt;
  if (shape != other)
    return Difference{Difference::Shape, number, {}, {}, {}};
  uint64_t count = a.data ? countOf(*shape) : 0;

  // A difference in exact values is worth more than one that errors may
  // explain.
  std::optional<Difference> best;
  double widest = -1;
  auto look = [&](uint64_t position) {
    SmallVector<int64_t> index = indexAt(position, *shape);
    Datum x = evaluateElement(*before, a, index),
          y = evaluateElement(after, b, index);
    Sort sort = a.element();
    if (!differs(sort, x, y))
      return false;
    bool isExact = !x.has(Datum::Approximate) && !y.has(Datum::Approximate);
    double gap = sort.isFloat()
                     ? std::abs(toDouble(sort, x.bits) - toDouble(sort, y.bits))
                     : 1;
    if (isExact || std::isnan(gap))
      gap = INFINITY;
    if (gap > widest) {
      widest = gap;
      best = Difference{y.has(Datum::Poison) ? Difference::Poison
                                             : Difference::Value,
                        number, index, x, y};
    }
    return isExact;
  };

  bool hintFits = hint.size() == shape->size() &&
                  llvm::all_of_zip(hint, *shape, [](int64_t i, int64_t size) {
                    return i >= 0 && i < size;
                  });
  if (count == 0 || (hintFits && look(positionOf(hint, *shape))))
    return best;
  // Runs of elements from both ends, and then from anywhere.
  constexpr uint64_t run = 64, maxRuns = 1024;
  uint64_t numRuns = llvm::divideCeil(count, run),
           share = spent() + budget / (2 * pair.before.outputs.size());
  for (uint64_t n = 0;
       n < std::min(numRuns, maxRuns) && (n < 2 || spent() < share); ++n) {
    uint64_t which = n == 1 ? numRuns - 1
                     : numRuns <= maxRuns / 16 || n == 0
                         ? n - (n > 0)
                         : scramble(n + budget) % numRuns;
    for (uint64_t position = which * run;
         position < std::min(count, (which + 1) * run); ++position)
      if (look(position))
        return best;
  }
  return best;
}

/// With `isQuick`, leaves out the checks that range over tensors or loops.
std::optional<Difference> Replay::findBrokenRule(Evaluator &evaluator,
                                                 bool isQuick) const {
  for (Term check : pair.after.checks)
    if (!isQuick || check.is(Op::Require))
      if (Datum status = evaluator.scalar(check); status.bits && !status.flags)
        return Difference{Difference::Undefined, 0, {}, {}, status};
  return std::nullopt;
}

std::optional<Difference> Replay::findDifference(ArrayRef<int64_t> hint) {
  for (Term check : pair.before.checks)
    if (check.is(Op::Require) && before->scalar(check).bits)
      return std::nullopt;
  if (std::optional<Difference> broken =
          findBrokenRule(after, /*isQuick=*/true))
    return broken;
  for (size_t number = 0; number < pair.after.outputs.size(); ++number)
    if (std::optional<Difference> difference = compareOutput(number, hint))
      return difference;
  return findBrokenRule(after, /*isQuick=*/false);
}

/// Runs each side with its transcendentals pushed about within their bounds.
/// The two spreads of results must lie well apart.
bool Replay::exceedsErrors(const Difference &difference) {
  Sort sort = pair.before.outputs[difference.output].value.element();
  struct Spread {
    double low = INFINITY, high = -INFINITY;
    bool hasNaN = false, hasPoison = false;
  };
  auto spreadOf = [&](const Program &program, Evaluator &run, Datum exact) {
    constexpr uint64_t numRuns = 8;
    Spread spread;
    for (uint64_t seed = 0;
         seed <= (exact.has(Datum::Approximate) ? numRuns : 0); ++seed) {
      Evaluator perturbed(inputs, budget, {.errorSeed = seed}, &run);
      Datum datum =
          seed ? evaluateElement(perturbed,
                                 program.outputs[difference.output].value,
                                 difference.index)
               : exact;
      double value = numberOf(sort, datum.bits);
      spread.hasPoison |= datum.has(Datum::Poison);
      if (datum.has(Datum::Poison))
        continue;
      spread.hasNaN |= std::isnan(value);
      spread.low = std::fmin(spread.low, value);
      spread.high = std::fmax(spread.high, value);
    }
    return spread;
  };
  Spread a = spreadOf(pair.before, *before, difference.before),
         b = spreadOf(pair.after, after, difference.after);
  if (a.hasPoison || (a.hasNaN && b.hasNaN))
    return false;
  if (a.low > a.high || b.low > b.high)
    return true;
  constexpr double margin = 4;
  auto widthOf = [](const Spread &spread) {
    return spread.low == spread.high ? 0 : spread.high - spread.low;
  };
  // Roundings after a transcendental are part of its error too.
  double ulps = 0;
  if (sort.isFloat() && std::isfinite(a.low) && std::isfinite(a.high))
    ulps = std::abs(toDouble(sort, difference.before.bits ^ 1) -
                    toDouble(sort, difference.before.bits));
  return std::max(a.low - b.high, b.low - a.high) >
         margin * (widthOf(a) + widthOf(b) + ulps);
}

/// The first rule that `after` breaks, if one is found within `limit`.
std::optional<Difference> Replay::findCause(uint64_t limit) const {
  try {
    Evaluator evaluator(inputs, limit);
    return findBrokenRule(evaluator, /*isQuick=*/false);
  } catch (const OverBudget &) {
    return std::nullopt;
  }
}

bool Replay::confirm(Difference &difference) {
  for (Term check : pair.before.checks)
    if (Datum status = before->scalar(check);
        status.bits || status.has(Datum::Unspecified))
      return false;
  constexpr uint64_t maxCheapRun = 50'000'000;
  // The first rule that `after` breaks is the cause of all that follows.
  if (difference.kind != Difference::Value ||
      after.spent() < std::min<uint64_t>(budget / 8, maxCheapRun)) {
    if (std::optional<Difference> cause =
            findCause(std::min(budget / 4, 4 * maxCheapRun))) {
      difference = *cause;
      return true;
    }
  }
  bool isApproximate = difference.before.has(Datum::Approximate) ||
                       difference.after.has(Datum::Approximate);
  return !isApproximate || exceedsErrors(difference);
}

} // namespace tosatv
