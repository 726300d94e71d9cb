#include "validator/refute/Steer.h"

#include "semantics/eval/Samples.h"
#include "semantics/term/Arithmetic.h"
#include "validator/execute/Probe.h"
#include "validator/support/Limits.h"

#include <cmath>

namespace tosatv {
namespace {

/// Hill climbing: from the best of a few inputs, it keeps each change of one
/// bit that brings some element no further from a faulty value.
class Steering {
public:
  Steering(const Pair &pair, const Suspect &suspect, Search &search,
           Budget budget)
      : pair(pair), suspect(suspect), search(search), budget(budget) {}

  Steered run();

private:
  struct Point {
    Inputs inputs;
    double distance = INFINITY;
  };

  uint64_t random() { return scramble(++draws); }
  double valueOf(uint64_t bits) const {
    return numberOf(suspect.tensor.element(), bits);
  }
  std::vector<uint64_t> elementsOn(const Inputs &inputs);
  double distanceOf(const Inputs &inputs);
  Point bestStart(bool isUniform);
  bool flipBit(Inputs &inputs);
  void climb(Point point);

  const Pair &pair;
  const Suspect &suspect;
  Search &search;
  Budget budget;
  /// Set once compiling has been tried; empty if that failed.
  std::optional<Probe> probe;
  Work compiledRunCost = 0;
  uint64_t draws = pair.seed << 32;
  double leastDistance = INFINITY;
  Steered outcome;
};

} // namespace

std::vector<uint64_t> Steering::elementsOn(const Inputs &inputs) {
  if (probe && *probe) {
    countWork(compiledRunCost);
    return (*probe)(inputs);
  }
  Evaluator evaluator(inputs, budget.left());
  std::vector<uint64_t> elements;
  if (auto shape = evaluateShape(evaluator, suspect.tensor.shape))
    evaluator.forEachElement(suspect.tensor.data, *shape, [&](Datum datum) {
      if (!datum.has(Datum::Poison | Datum::Unspecified))
        elements.push_back(datum.bits);
    });

  // A climb takes thousands of runs.
  if (!probe && evaluator.spent() > limits::maxEvaluatedClimb) {
    compiledRunCost = evaluator.spent() / limits::compiledSpeedUp;
    Reading reading = pair.workspace.reading;
    for (size_t number : pair.choicesOf(Side::Before))
      reading.pin(pair.workspace.symbols[number].knob,
                  inputs[number].fill.bits != 0);
    probe = compileProbe(suspect.value, reading, budget.left() / 2);
  }
  return elements;
}

double Steering::distanceOf(const Inputs &inputs) {
  budget.check();
  ArrayRef<uint64_t> faulty = suspect.faulty;
  double distance = INFINITY;
  for (uint64_t bits : elementsOn(inputs)) {
    double value = valueOf(bits);
    size_t above =
        llvm::partition_point(
            faulty, [&](uint64_t target) { return valueOf(target) < value; }) -
        faulty.begin();
    for (uint64_t target :
         faulty.drop_front(above - (above > 0)).take_front(2)) {
      distance = std::fmin(distance, std::abs(valueOf(target) - value));
      if (distance < leastDistance) {
        leastDistance = distance;
        outcome.nearest = target;
      }
    }
  }
  return distance;
}

Steering::Point Steering::bestStart(bool isUniform) {
  constexpr int numStarts = 64;
  Point best;
  for (int n = 0; n < numStarts; ++n) {
    Inputs inputs = search.generate(0);
    for (auto [symbol, input] : llvm::zip(pair.workspace.symbols, inputs)) {
      auto draw = [sort = symbol.value.element(), seed = random()](uint64_t i) {
        return randomValue(sort, Spread::Moderate, seed + i);
      };
      if (symbol.kind == Symbol::Size)
        continue;
      input = Input::scalar(symbol.kind == Symbol::Choice ? symbol.likely
                                                          : draw(0));
      if (!isUniform && symbol.value.rank() > 0)
        input.generator = draw;
    }
    if (!fitShapes(pair.workspace, inputs))
      continue;
    if (double distance = distanceOf(inputs); distance < best.distance)
      best = {std::move(inputs), distance};
  }
  return best;
}

/// Low bits are likelier, as they make the smaller steps.
bool Steering::flipBit(Inputs &inputs) {
  size_t number = random() % inputs.size();
  const Symbol &symbol = pair.workspace.symbols[number];
  Input &input = inputs[number];
  if (symbol.kind != Symbol::Data || countOf(input.shape) == 0)
    return false;
  uint64_t position = random() % countOf(input.shape),
           width = symbol.value.element().width,
           bit = std::min({random() % width, random() % width});
  input.elements[position] = input.at(position).bits ^ uint64_t(1) << bit;
  return true;
}

void Steering::climb(Point point) {
  constexpr int patience = 1000;
  for (int idle = 0; idle < patience && !outcome.witness; ++idle) {
    Inputs changed = point.inputs;
    if (!flipBit(changed))
      continue;
    double distance = distanceOf(changed);
    // A hit can still fail, as when the errors of transcendentals explain it.
    if (distance == 0)
      outcome.witness = search.tryInput(changed, {}, budget.left(), budget);
    if (distance == 0 || distance > point.distance)
      continue;
    idle = distance < point.distance ? 0 : idle;
    point = {std::move(changed), distance};
  }
}

Steered Steering::run() {
  constexpr int maxClimbs = 16;
  outcome.nearest = suspect.faulty.front();
  try {
    // Uniform inputs come first, as they make a witness easy to read.
    for (int n = 0; n < maxClimbs && !outcome.witness; ++n)
      if (Point start = bestStart(n < maxClimbs / 2); !start.inputs.empty())
        climb(std::move(start));
  } catch (const OutOfWork &) {
    return outcome;
  } catch (const OverBudget &) {
    return outcome;
  }
  return outcome;
}

Steered steer(const Pair &pair, const Suspect &suspect, Search &search,
              Budget budget) {
  return Steering(pair, suspect, search, budget).run();
}

} // namespace tosatv
