// Two balls that are apart show a difference for sure. With each rounded
// constant widened by one ULP, they also show that the constants do not explain
// it.
//
// In a deep network those wider balls grow until they say nothing, since each
// layer adds up the worst cases of its inputs. There the balls are computed
// from the constants as they are, and the difference must be far above what
// rounding does to the functions in IEEE arithmetic.

#include "validator/refute/RealReplay.h"

#include "semantics/term/Arithmetic.h"
#include "validator/normal/Normalizer.h"
#include "validator/obligations/Obligations.h"
#include "validator/support/Limits.h"
#include "validator/support/Workers.h"

namespace tosatv {
namespace {

/// The terms of one side. In normal form, poison has terms of its own.
struct SideTerms {
  Terms checks, values, poisons;
  std::vector<Terms> shapes;
};

RealWorld worldOf(const SideTerms &terms, const Inputs &inputs, Slack slack) {
  RealWorld world = RealWorld::of(inputs, slack);
  world.isInNormalForm = !terms.poisons.empty();
  return world;
}

class Runner {
public:
  Runner(const SideTerms &terms, const Inputs &inputs, Slack slack, Work fuel)
      : terms(terms), evaluator(worldOf(terms, inputs, slack), fuel) {}

  RealValue element(size_t output, ArrayRef<int64_t> index);
  /// 0 if each check passes, the status of one that fails, or else empty.
  std::optional<uint64_t> status();

  const SideTerms &terms;
  RealEvaluator evaluator;
};

class RealReplay {
public:
  RealReplay(const Pair &pair, const Inputs &inputs, ArrayRef<int64_t> hint,
             Work fuel);

  std::optional<Difference> run(Work &spent);

private:
  std::optional<Difference> compare(Runner &before, Runner &after,
                                    size_t output);
  bool exceedsRounding(const Difference &difference, Runner &before,
                       Runner &after);

  const Pair &pair;
  const Inputs &inputs;
  ArrayRef<int64_t> hint;
  Work fuel;
  bool isLarge = fuel >= limits::leastSweepFuel;
  Simplifier context{/*regroupsSums=*/true};
  std::array<SideTerms, 2> sides;
  /// Whether the balls of some element were too wide to tell.
  bool isBlurred = false;
};

} // namespace

static SideTerms termsOf(const Program &program) {
  SideTerms terms{Terms(ArrayRef(program.checks)), {}, {}, {}};
  for (const Output &output : program.outputs) {
    terms.values.push_back(output.value.data);
    terms.shapes.push_back(output.value.shape);
  }
  return terms;
}

RealValue Runner::element(size_t output, ArrayRef<int64_t> index) {
  if (!terms.poisons.empty())
    if (RealValue poison = evaluator.at(terms.poisons[output], index);
        !poison.isKnown() || poison.bits)
      return {Ball::unknown(), 0,
              poison.isKnown() ? RealValue::Poison : RealValue::Unknown};
  return evaluator.at(terms.values[output], index);
}

std::optional<uint64_t> Runner::status() {
  for (Term check : terms.checks) {
    std::optional<bool> passes = evaluator.passes(check);
    if (passes == true)
      continue;
    return passes && check.sort() == Sort::status()
               ? std::optional(evaluator.at(check).bits)
               : std::nullopt;
  }
  return 0;
}

/// A large function runs in normal form, as in `Streamlined`.
RealReplay::RealReplay(const Pair &pair, const Inputs &inputs,
                       ArrayRef<int64_t> hint, Work fuel)
    : pair(pair), inputs(inputs), hint(hint), fuel(fuel),
      sides{termsOf(pair.before), termsOf(pair.after)} {
  if (!isLarge)
    return;
  context.isOverReals = true;
  context.budget =
      Budget(limits::streamlineWorkPerTerm * pair.workspace.context.size());
  Normalizer normalize(
      context, {symbolsForRuns(pair.workspace, context), false, true, {}});
  std::array<SideTerms, 2> normal = sides;
  try {
    for (SideTerms &side : normal) {
      for (Term &check : side.checks)
        check = normalize(check).value;
      for (Term &value : side.values) {
        side.poisons.push_back(value ? normalize(value).poison : Term());
        value = value ? normalize(value).value : Term();
      }
    }
  } catch (const OutOfWork &) {
    return;
  }
  context.budget = Budget::unlimited();
  // The runs of a proof's audit need no solver.
  if (Solver unused;
      auditSteps(context, AuditMode::Sample, unused, Budget(0)).failure.empty())
    sides = normal;
}

static Datum datumOf(Sort sort, RealValue value) {
  if (!value.isKnown())
    return {0, Datum::Poison};
  return {sort.isFloat() ? fromDouble(sort, value.number.high) : value.bits};
}

std::optional<Difference> RealReplay::compare(Runner &before, Runner &after,
                                              size_t output) {
  auto shape = before.evaluator.sizesOf(before.terms.shapes[output]),
       other = after.evaluator.sizesOf(after.terms.shapes[output]);
  if (!shape || !other)
    return std::nullopt;
  if (shape != other)
    return Difference{Mismatch::Shape, output, {}, {}, {}};
  Term value = before.terms.values[output];
  uint64_t count = value ? countOf(*shape) : 0;
  if (count == 0)
    return std::nullopt;

  std::vector<SmallVector<int64_t>> places;
  if (llvm::all_of_zip(hint, *shape,
                       [](int64_t i, int64_t n) { return i >= 0 && i < n; }))
    places.emplace_back(hint);
  // All of a small result, or else its ends and then a sample.
  constexpr uint64_t maxTried = 4096;
  for (uint64_t n = 0; n < std::min(count, maxTried); ++n)
    places.push_back(indexAt(n == 1             ? count - 1
                             : count > maxTried ? scramble(n) % count * (n > 0)
                                                : n - (n > 0),
                             *shape));
  Sort sort = value.sort().element();
  Work share = 0;
  std::optional<Difference> widest;
  double widestGap = 0;
  for (const auto &index : places) {
    RealValue x, y;
    auto first = [&] { x = before.element(output, index); };
    auto second = [&] { y = after.element(output, index); };
    if (isLarge && !share) {
      runTogether(first, second);
    } else {
      first();
      second();
    }
    Work spent = std::max(before.evaluator.spent(), after.evaluator.spent());
    share = share ? share : spent + (isLarge ? spent / 16 : (fuel - spent) / 8);
    Datum a = datumOf(sort, x), b = datumOf(sort, y);
    if (x.isKnown() && y.state == RealValue::Poison)
      return Difference{Mismatch::Poison, output, index, a, b};
    if (x.isKnown() && y.isKnown() && a.bits != b.bits) {
      if (!sort.isFloat() ||
          tosatv::compare(x.number, y.number).value_or(0) != 0) {
        double gap = std::abs(x.number.high - y.number.high);
        if (!widest || gap > widestGap) {
          widest = Difference{Mismatch::Value, output, index, a, b};
          widestGap = gap;
        }
        // After a large run more elements are cheap, and one may stand out from
        // the rounding.
        if (!isLarge || !sort.isFloat())
          break;
      }
      isBlurred |= x.number.radius > std::abs(x.number.high) / 16;
    }
    if (spent > share)
      break;
  }
  return widest;
}

bool RealReplay::exceedsRounding(const Difference &difference, Runner &before,
                                 Runner &after) {
  const Tensor &result = pair.before.outputs[difference.output].value;
  Sort sort = result.element();
  if (!sort.isFloat())
    return false;
  std::array<double, 2> noises{};
  auto measure = [&](size_t side, const Program &program, Runner &runner) {
    const Tensor &own = program.outputs[difference.output].value;
    Evaluator rounded(inputs, fuel);
    rounded.sweep({}, own.data);
    auto shape = runner.evaluator.sizesOf(own.shape).value_or(difference.index);
    // One element may be right by chance.
    constexpr uint64_t numNeighbours = 16;
    for (uint64_t n = 0; n < numNeighbours; ++n) {
      auto index = indexAt(
          (positionOf(difference.index, shape) + n) % countOf(shape), shape);
      double error =
          std::abs(toDouble(sort, evaluateElement(rounded, own, index).bits) -
                   runner.element(difference.output, index).number.high);
      noises[side] =
          std::isnan(error) ? INFINITY : std::max(noises[side], error);
    }
  };
  runTogether([&] { measure(0, pair.before, before); },
              [&] { measure(1, pair.after, after); });
  double value = toDouble(sort, difference.before.bits);
  return std::abs(value - toDouble(sort, difference.after.bits)) >
         limits::realNoiseMargin * (noises[0] + noises[1] + ulpOf(sort, value));
}

std::optional<Difference> RealReplay::run(Work &spent) {
  for (Slack slack : {Slack::Constants, Slack::None}) {
    // A large run can be paid for only once.
    bool isDeep = isLarge && llvm::any_of(sides[0].values, [&](Term value) {
                    return value && &value.context() == &context &&
                           context.loopDepth(value) > limits::maxWidenedDepth;
                  });
    if (slack == Slack::Constants ? isDeep : !isDeep && !isBlurred)
      continue;
    Runner before(sides[0], inputs, slack, fuel),
        after(sides[1], inputs, slack, fuel);
    for (Term check : pair.before.checks)
      if (check.is(Op::Require) && before.evaluator.passes(check) != true)
        return std::nullopt;
    std::optional<Difference> difference;
    for (size_t output = 0; output < sides[1].values.size() && !difference;
         ++output)
      difference = compare(before, after, output);
    if (!difference || !isDeep)
      if (uint64_t status = after.status().value_or(0))
        difference = Difference{Mismatch::Undefined, 0, {}, {}, {status}};
    bool isShown =
        difference && before.status() == 0 &&
        (slack == Slack::Constants || difference->kind != Mismatch::Value ||
         exceedsRounding(*difference, before, after));
    spent += before.evaluator.spent() + after.evaluator.spent();
    if (isShown)
      return difference;
  }
  return std::nullopt;
}

bool areFinite(const Pair &pair, const Inputs &inputs, Work fuel) {
  for (auto [symbol, input] : llvm::zip_equal(pair.workspace.symbols, inputs)) {
    Sort sort = symbol.value.element();
    auto isFinite = [&](uint64_t bits) {
      return std::isfinite(toDouble(sort, bits));
    };
    if (!sort.isFloat())
      continue;
    uint64_t count = input.generator ? countOf(input.shape) : 1;
    if (count > fuel / 8)
      throw OverBudget();
    countWork(8 * count);
    if (!llvm::all_of(llvm::make_second_range(input.elements), isFinite) ||
        !llvm::all_of(llvm::seq(count), [&](uint64_t position) {
          return isFinite(input.generator ? input.generator(position)
                                          : input.fill.bits);
        }))
      return false;
  }
  return true;
}

std::optional<Difference> showRealDifference(const Pair &pair,
                                             const Inputs &inputs,
                                             ArrayRef<int64_t> hint, Work fuel,
                                             Work &spent) {
  if (!areFinite(pair, inputs, fuel))
    return std::nullopt;
  return RealReplay(pair, inputs, hint, fuel).run(spent);
}

std::optional<Ball> realElementOf(const Program &program, const Inputs &inputs,
                                  const Difference &place, Work fuel) {
  SideTerms terms = termsOf(program);
  RealValue value = Runner(terms, inputs, Slack::Constants, fuel)
                        .element(place.output, place.index);
  return value.isKnown() ? std::optional(value.number) : std::nullopt;
}

} // namespace tosatv
