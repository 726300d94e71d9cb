#include "validator/refute/Replay.h"

#include "semantics/term/Arithmetic.h"
#include "semantics/term/FastMath.h"
#include "validator/refute/Enclosure.h"
#include "validator/refute/RealReplay.h"
#include "validator/refute/Severity.h"
#include "validator/rounding/Accuracy.h"
#include "validator/support/Limits.h"
#include "validator/support/Workers.h"

#include <cmath>

namespace tosatv {

/// Whether each stride steps over all that the smaller ones reach.
static bool
areApart(SmallVector<std::pair<uint64_t, uint64_t>> stridesAndSizes) {
  llvm::sort(stridesAndSizes);
  uint64_t reach = 0;
  for (auto [stride, size] : stridesAndSizes) {
    if (size > 1 && stride <= reach)
      return false;
    reach = llvm::SaturatingMultiplyAdd(stride, std::max<uint64_t>(size, 1) - 1,
                                        reach);
  }
  return reach < maxAddress;
}

/// Keeps strides that a caller could give, and turns any others into rows with
/// a little padding.
static bool fitLayout(const GivenLayout &given, Inputs &inputs) {
  constexpr uint64_t largest = uint64_t(1) << 31;
  auto valueOf = [&](Term term) -> uint64_t {
    return term.isConst() ? llvm::AbsoluteValue(term.value())
                          : inputs[term.payload()].fill.bits;
  };
  auto set = [&](Term term, uint64_t value) {
    if (!term.isConst())
      inputs[term.payload()] = Input::scalar(value);
  };
  auto fits = [&] {
    SmallVector<std::pair<uint64_t, uint64_t>> steps;
    for (auto [stride, size] :
         llvm::zip_equal(given.layout.strides, given.shape)) {
      if (!stride.isConst() &&
          (valueOf(stride) == 0 || valueOf(stride) > largest))
        return false;
      steps.emplace_back(valueOf(stride), valueOf(size));
    }
    return areApart(steps);
  };
  if (valueOf(given.layout.offset) > largest)
    set(given.layout.offset, valueOf(given.layout.offset) % 3);
  if (fits())
    return true;
  uint64_t extent = 1;
  for (bool isFixed : {true, false})
    for (auto [stride, size] :
         llvm::reverse(llvm::zip_equal(given.layout.strides, given.shape)))
      if (stride.isConst() == isFixed) {
        set(stride, extent + (valueOf(stride) % 4 == 2));
        extent = std::max(extent, valueOf(stride) * valueOf(size));
      }
  return fits();
}

bool fitShapes(const Workspace &workspace, Inputs &inputs) {
  constexpr uint64_t limit = uint64_t(1) << 62;
  uint64_t vscale = 1;
  if (Term symbol = workspace.usedVscale()) {
    // A larger one shows nothing new, and takes long to run.
    constexpr uint64_t maxRun = 64, usual = 4;
    uint64_t given = inputs[symbol.payload()].at(0).bits;
    vscale = given >= 1 && given <= maxRun ? given : 1 + given % usual;
    inputs[symbol.payload()] = Input::scalar(vscale);
  }
  for (auto [symbol, input] : llvm::zip_equal(workspace.symbols, inputs)) {
    if (symbol.kind == Symbol::Mode)
      input = Input::scalar(0);
    if (symbol.lanes > 0)
      input = Input::scalar(symbol.lanes * vscale);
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
  return llvm::all_of(workspace.givenLayouts, [&](const GivenLayout &given) {
    return fitLayout(given, inputs);
  });
}

Replay::Replay(const Pair &pair, Inputs values, uint64_t budget,
               Severity mildest)
    : pair(pair), inputs(std::move(values)), budget(budget), mildest(mildest),
      after(inputs, budget, latitudeOf(Side::After)) {}

Latitude Replay::latitudeOf(Side side) const {
  return {.looseIsUnspecified = side == Side::Before,
          .regroupsSums = pair.workspace.reading.has(Knob::AnyOrder),
          .roundsMathCorrectly = pair.roundsMathCorrectly};
}

void Replay::choose(ArrayRef<Datum> choices) {
  for (auto [number, choice] :
       llvm::zip_equal(pair.choicesOf(Side::Before), choices))
    inputs[number].fill = choice;
  spentEarlier += before ? before->spent() : 0;
  before.emplace(inputs, budget, latitudeOf(Side::Before));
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
  if (const Tolerance &tolerance = pair.workspace.reading.tolerance;
      tolerance.isNumeric() && sort.isFloat())
    if (double x = toDouble(sort, a.bits), y = toDouble(sort, b.bits);
        std::isfinite(x) && std::abs(x - y) <= tolerance.around(ulpOf(sort, x)))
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
    return Difference{Mismatch::Shape, number, {}, {}, {}};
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
    if (!differs(sort, x, y) || worstSeverityOf(sort, x, y) > mildest)
      return false;
    bool isExact = !x.has(Datum::Approximate) && !y.has(Datum::Approximate);
    double gap = sort.isFloat()
                     ? std::abs(toDouble(sort, x.bits) - toDouble(sort, y.bits))
                     : 1;
    // Where rounding does not count, the first difference may not be enough.
    bool isEnough =
        isExact &&
        (!sort.isFloat() ||
         (mildest >= Severity::Rounding && !pair.workspace.reading.tolerance) ||
         ArrayRef(index) == hint);
    if (isEnough || std::isnan(gap))
      gap = INFINITY;
    if (gap > widest) {
      widest = gap;
      best =
          Difference{y.has(Datum::Poison) ? Mismatch::Poison : Mismatch::Value,
                     number, index, x, y};
    }
    return isEnough;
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
        return Difference{Mismatch::Undefined, 0, {}, {}, status};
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

/// Asks `holds` about runs of `before` and `after` whose transcendentals are
/// pushed about within their bounds. A network gets a few, and a small program
/// so many that no mix of a few errors is missed.
bool Replay::holdsWithErrors(
    function_ref<bool(Evaluator &, Evaluator &)> holds) {
  constexpr uint64_t minRuns = 8, maxRuns = 96, maxCost = 8'000'000;
  uint64_t cost = 0;
  for (uint64_t seed = 1; seed <= (cost < maxCost ? maxRuns : minRuns);
       ++seed) {
    auto erring = [&](Side side) {
      Latitude latitude = latitudeOf(side);
      latitude.errorSeed = seed;
      latitude.followsCrossings = seed > minRuns;
      return Evaluator(inputs, budget, latitude, &evaluator(side));
    };
    Evaluator first = erring(Side::Before), second = erring(Side::After);
    if (!holds(first, second))
      return false;
    cost += first.spent() + second.spent();
  }
  return true;
}

namespace {
/// The results that one element has had.
struct Outcomes {
  double low = INFINITY, high = -INFINITY;
  bool hasNaN = false, hasPoison = false, isOpen = false;

  void add(Sort sort, Datum datum) {
    isOpen |= datum.has(Datum::Unspecified);
    hasPoison |= datum.has(Datum::Poison);
    if (datum.has(Datum::Poison))
      return;
    double value = numberOf(sort, datum.bits);
    hasNaN |= std::isnan(value);
    low = std::fmin(low, value);
    high = std::fmax(high, value);
  }
  bool hasNumber() const { return low <= high; }
  double width() const { return low == high ? 0 : high - low; }
};
} // namespace

/// The results that errors give the two sides must lie well apart.
bool Replay::exceedsErrors(const Difference &difference) {
  const Tensor &x = pair.before.outputs[difference.output].value,
               &y = pair.after.outputs[difference.output].value;
  Sort sort = x.element();
  Outcomes a, b;
  a.add(sort, difference.before);
  b.add(sort, difference.after);

  // Roundings after a transcendental are part of its error too.
  double value = numberOf(sort, difference.before.bits), ulp = 0;
  if (sort.isFloat() && std::isfinite(value))
    ulp = std::fmax(
        std::abs(toDouble(sort, difference.before.bits ^ 1) - value), 0);
  // The margin is for long sums, whose worst error no sample finds, and for the
  // last digits of libraries that state no bound. Without a loop, a gap in the
  // leading digits needs less, or no sine in bf16 could be told from another.
  bool hasLoop = llvm::any_of(postOrder({x.data, y.data}),
                              [](Term term) { return isLoop(term.op()); });
  return holdsWithErrors([&](Evaluator &first, Evaluator &second) {
    if (difference.before.has(Datum::Approximate))
      a.add(sort, evaluateElement(first, x, difference.index));
    if (difference.after.has(Datum::Approximate))
      b.add(sort, evaluateElement(second, y, difference.index));
    if (a.isOpen || b.isOpen || a.hasPoison || (a.hasNaN && b.hasNaN))
      return false;
    if (!a.hasNumber() || !b.hasNumber())
      return true;
    double gap = std::max(a.low - b.high, b.low - a.high);
    double margin = !hasLoop && gap > std::abs(value) / 8 ? 1 : 4;
    return gap > margin * (a.width() + b.width()) + 4 * ulp +
                     pair.workspace.reading.tolerance.around(2 * ulp);
  });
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
  auto passes = [](Datum status) {
    return !status.bits && !status.has(Datum::Unspecified);
  };
  Terms doubtful;
  for (Term check : pair.before.checks) {
    Datum status = before->scalar(check);
    if (!passes(status))
      return false;
    if (status.has(Datum::Approximate))
      doubtful.push_back(check);
  }
  // A permitted error must not be enough to make `before` undefined.
  auto staysDefined = [&] {
    return doubtful.empty() ||
           holdsWithErrors([&](Evaluator &run, Evaluator &) {
             return llvm::all_of(doubtful, [&](Term check) {
               return passes(run.scalar(check));
             });
           });
  };
  constexpr uint64_t maxCheapRun = 50'000'000;
  // The first rule that `after` breaks is the cause of all that follows.
  if (difference.kind != Mismatch::Value ||
      after.spent() < std::min<uint64_t>(budget / 8, maxCheapRun)) {
    if (std::optional<Difference> cause =
            findCause(std::min(budget / 4, 4 * maxCheapRun))) {
      difference = *cause;
      return staysDefined();
    }
  }
  bool isApproximate = difference.before.has(Datum::Approximate) ||
                       difference.after.has(Datum::Approximate);
  return (!isApproximate || exceedsErrors(difference)) && staysDefined();
}

/// The sides share nothing that a run changes, so each can have a core.
void Replay::sweep() {
  auto sweepOne = [](Evaluator &evaluator, const Program &program) {
    Terms results;
    for (const Output &output : program.outputs)
      if (output.value.data)
        results.push_back(output.value.data);
    evaluator.sweep(program.checks, results);
  };
  auto first = [&] { sweepOne(*before, pair.before); };
  if (std::exchange(isAfterSwept, true))
    first();
  else
    runTogether(first, [&] { sweepOne(after, pair.after); });
}

std::optional<Difference> Replay::showExactDifference(ArrayRef<int64_t> hint) {
  if (budget >= limits::leastSweepFuel)
    sweep();
  std::optional<Difference> difference = findDifference(hint);
  if (!difference || !confirm(*difference))
    return std::nullopt;
  if (pair.workspace.reading.tolerance.followsSpec &&
      hasTosaFloats(pair.before) &&
      !isBeyondSpec(pair, inputs, *difference, budget))
    return std::nullopt;
  difference->severity = severityOf(pair, *this, *difference);
  return difference;
}

/// Whether `reassoc` lets a pass fold constants, which may absorb one or
/// underflow.
static bool mayFoldConstants(const Program &program) {
  std::vector<Term> terms = postOrder(program.roots());
  return llvm::any_of(terms,
                      [](Term term) {
                        return FastMath::of(term).has(FastMath::Reassociate);
                      }) &&
         llvm::any_of(terms, [](Term term) {
           return term.sort().kind == Sort::Float &&
                  (term.isConst() ? toDouble(term.sort(), term.payload()) != 0
                                  : term.is(Op::Table) || term.is(Op::SIToFP) ||
                                        term.is(Op::UIToFP));
         });
}

/// No fast-math flag but `afn` lets a function change over the reals. The runs
/// in IEEE arithmetic must show much the same, or one side may rely on a
/// rounding.
std::optional<Difference>
Replay::showDifferenceDespiteFlags(ArrayRef<int64_t> hint) {
  if (pair.before.looseOps.empty() || pair.workspace.reading.tolerance ||
      budget >= limits::leastSweepFuel)
    return std::nullopt;
  std::optional<Difference> difference =
      showRealDifference(pair, inputs, hint, budget, spentEarlier);
  if (!difference || difference->kind != Mismatch::Value ||
      mayFoldConstants(pair.before))
    return std::nullopt;
  const Tensor &x = pair.before.outputs[difference->output].value,
               &y = pair.after.outputs[difference->output].value;
  Sort sort = x.element();
  Evaluator strict(inputs, budget);
  std::array real{difference->before, difference->after},
      rounded{evaluateElement(strict, x, difference->index),
              evaluateElement(after, y, difference->index)};
  double first = numberOf(sort, real[0].bits),
         gap = std::abs(first - numberOf(sort, real[1].bits));
  bool isPlain =
      sort.isFloat() && gap > std::abs(first) * std::sqrt(epsilonOf(sort)) &&
      llvm::all_of_zip(real, rounded,
                       [&](Datum exact, Datum own) {
                         return !own.has(Datum::Poison | Datum::Unspecified) &&
                                std::abs(toDouble(sort, exact.bits) -
                                         toDouble(sort, own.bits)) <
                                    gap / limits::realNoiseMargin;
                       }) &&
      llvm::all_of(pair.before.checks, [&](Term check) {
        Datum status = before->scalar(check);
        return !status.bits && !status.flags;
      });
  difference->before = rounded[0];
  difference->after = rounded[1];
  return isPlain ? difference : std::nullopt;
}

std::optional<Difference> Replay::showDifference(ArrayRef<int64_t> hint) {
  if (pair.workspace.context.isOverReals)
    return showRealDifference(pair, inputs, hint, budget, spentEarlier);
  std::optional<Difference> difference = showExactDifference(hint);
  if (!difference)
    return showDifferenceDespiteFlags(hint);
  return difference->severity <= mildest ? difference : std::nullopt;
}

} // namespace tosatv
