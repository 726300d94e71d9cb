// Rounding could fake a zero or a tie, so a run is undecided once a value is
// huge, or is near to where it matters without being just there.

#include "test/fuzz/prover/Formula.h"

#include <cmath>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace fuzz {
namespace {

using enum Formula::Kind;
using Real = long double;

struct Undecided : std::exception {};

struct Point {
  /// Empty if it is undefined.
  std::optional<Real> valueOf(const Formula &formula);
  std::string show() const {
    return fmt::format(", at t = [{}], a = {}, b = {}, m = {}",
                       fmt::join(table, ", "), scalars[0], scalars[1], m);
  }

  std::vector<Real> table;
  std::array<Real, 2> scalars = {};
  int64_t m = 0;

private:
  Real run(const Formula &formula);
  Real compute(const Formula &formula);
  Real runLoop(const Formula &formula);

  std::map<int64_t, int64_t> rows;
  bool isDefined = true;
};

} // namespace

static int signOf(Real x) {
  if (x != 0 && std::abs(x) < 1e-6)
    throw Undecided();
  return (x > 0) - (x < 0);
}

Real Point::runLoop(const Formula &formula) {
  Real total = formula.kind == Greatest ? run(formula.parts[0]) : 0;
  int64_t outer = rows[formula.loop];
  for (int64_t row = 0; 2 * row < std::ssize(table); ++row) {
    rows[formula.loop] = row;
    Real term = run(formula.parts.back());
    if (formula.kind == Online)
      term *= run({Exp, {formula.parts[0]}});
    total = formula.kind == Greatest ? std::max(total, term) : total + term;
  }
  rows[formula.loop] = outer;
  return total;
}

Real Point::compute(const Formula &formula) {
  const std::vector<Formula> &parts = formula.parts;
  switch (formula.kind) {
  case Constant:
    return static_cast<Real>(formula.number) / 2;
  case Argument:
    return scalars[formula.number];
  case Element:
    return table[2 * rows[formula.loop] + formula.number];
  case Count:
    return static_cast<Real>(table.size()) / 2;
  case Masked:
    return run(parts[rows[formula.loop] < m ? 0 : 1]);
  case Choose:
    return run(parts[signOf(run(parts[0]) - run(parts[1])) < 0 ? 2 : 3]);
  case Sum:
  case Greatest:
  case Online:
    return runLoop(formula);
  default:
    break;
  }
  Real x = run(parts[0]), y = parts.size() > 1 ? run(parts[1]) : 0;
  if ((formula.kind == Exp || formula.kind == Tanh) && std::abs(x) > 8)
    throw Undecided();
  if (formula.kind == Div   ? signOf(y) == 0
      : formula.kind == Log ? signOf(x) <= 0
                            : formula.kind == Sqrt && signOf(x) < 0) {
    isDefined = false;
    return 1;
  }
  const std::map<Formula::Kind, Real> results{
      {Add, x + y},         {Sub, x - y},          {Mul, x * y},
      {Div, x / y},         {Max, std::max(x, y)}, {Min, std::min(x, y)},
      {Abs, std::abs(x)},   {Exp, std::exp(x)},    {Log, std::log(x)},
      {Sqrt, std::sqrt(x)}, {Tanh, std::tanh(x)}};
  return results.at(formula.kind);
}

Real Point::run(const Formula &formula) {
  Real value = compute(formula);
  if (std::abs(value) > 1e5)
    throw Undecided();
  return signOf(value) == 0 ? 0 : value;
}

std::optional<Real> Point::valueOf(const Formula &formula) {
  isDefined = true;
  Real value = run(formula);
  return isDefined ? std::optional(value) : std::nullopt;
}

static std::optional<Point> pointOf(const tosatv::Counterexample &example) {
  auto numberOf = [](const tosatv::Element &element) {
    return std::strtold(element.value.c_str(), nullptr);
  };
  auto exactly = [&](const tosatv::Element &element) {
    return static_cast<float>(numberOf(element));
  };
  auto only = [&](size_t n) {
    const tosatv::InputValue &input = example.inputs[n];
    return input.elements.empty() ? input.fill.value_or(tosatv::Element())
                                  : input.elements[0];
  };
  size_t numRows = 0;
  const tosatv::InputValue &tensor = example.inputs[0];
  if (llvm::StringRef size = llvm::StringRef(tensor.type).split('<').second;
      size.consumeInteger(10, numRows) || numRows > 16)
    return std::nullopt;
  Point point;
  point.table.assign(2 * numRows, tensor.fill ? exactly(*tensor.fill) : 0);
  for (const tosatv::Element &element : tensor.elements)
    point.table[2 * element.index[0] + element.index[1]] = exactly(element);
  point.scalars = {exactly(only(1)), exactly(only(2))};
  point.m = static_cast<int64_t>(numberOf(only(3)));
  return point;
}

Judgement judgeOverReals(const Formula &before, const Formula &after,
                         const tosatv::FunctionResult &result, Random &random) {
  if (result.crashed)
    return {"the validator crashed", true, ""};
  Judgement judgement{"", false, "no run was defined and far from rounding"};
  if (result.verdict == tosatv::Verdict::Refuted) {
    std::optional<Point> point =
        result.counterexample ? pointOf(*result.counterexample) : std::nullopt;
    try {
      if (!point)
        return judgement;
      std::optional<Real> first = point->valueOf(before);
      if (!first)
        return {"`before` is undefined" + point->show(), true, ""};
      std::optional<Real> second = point->valueOf(after);
      return {second && std::abs(*first - *second) < 1e-15
                  ? "the two agree" + point->show()
                  : "",
              true, ""};
    } catch (const Undecided &) {
      return judgement;
    }
  }
  if (result.verdict != tosatv::Verdict::Proved)
    return {};
  for (int n = 0; n < 300; ++n) {
    auto draw = [&] {
      return static_cast<Real>(random.between(n % 2 == 0 ? -4 : 0, 4)) / 2;
    };
    Point point;
    point.table.resize(2 * random.below(4));
    std::ranges::generate(point.table, draw);
    point.scalars = {draw(), draw()};
    point.m = random.between(-1, 3);
    try {
      std::optional<Real> first = point.valueOf(before),
                          second = first ? point.valueOf(after) : first;
      if (first && (!second || std::abs(*first - *second) > 1e-6))
        return {(second ? "the results differ" : "`after` is undefined") +
                    point.show(),
                true, ""};
      judgement.isChecked |= first.has_value();
    } catch (const Undecided &) {
      continue;
    }
  }
  return judgement;
}

} // namespace fuzz
