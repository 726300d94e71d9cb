#include "validator/refute/Gauge.h"

#include "semantics/eval/Shapes.h"
#include "semantics/term/Arithmetic.h"
#include "validator/support/Limits.h"
#include "validator/support/Workers.h"

namespace tosatv {

Gauge::Gauge(const Pair &pair, const Suspect &suspect, Budget budget)
    : pair(pair), suspect(suspect), budget(budget) {
  for (uint64_t bits : suspect.faulty)
    targets.push_back(numberOf(suspect.tensor.element(), bits));
}

Bits Gauge::elementsOn(const Inputs &inputs, Work fuel) const {
  if (compiled) {
    countWork(compiledCost);
    Bits cut = compiled->head(inputs);
    return compiled->tail ? compiled->tail(std::move(cut)) : cut;
  }
  Evaluator evaluator(inputs, fuel);
  Bits elements;
  if (auto shape = evaluateShape(evaluator, suspect.tensor.shape))
    evaluator.forEachElement(suspect.tensor.data, *shape, [&](Datum datum) {
      if (!datum.has(Datum::Poison | Datum::Unspecified))
        elements.push_back(datum.bits);
    });
  return elements;
}

/// A search takes thousands of runs, so it pays to compile a long one.
void Gauge::prepare(const Inputs &inputs) {
  Work start = workSoFar();
  size_t numResults = elementsOn(inputs, budget.left()).size();
  runCost = workSoFar() - start + 1;
  if (runCost <= limits::maxEvaluatedClimb)
    return;
  Reading reading = pair.workspace.reading;
  for (size_t number : pair.choicesOf(Side::Before))
    reading.pin(pair.workspace.symbols[number].knob,
                inputs[number].fill.bits != 0);
  compiled = compileProbe(suspect.value, reading, budget.left() / 2);
  compiledCost = runCost / limits::compiledSpeedUp +
                 limits::compiledElementWork * numResults;
  for (const Input &input : inputs)
    compiledCost += limits::compiledElementWork * countOf(input.shape);
}

Nearness Gauge::nearnessOf(ArrayRef<uint64_t> elements) const {
  Nearness nearest;
  for (uint64_t bits : elements) {
    nearest.fingerprint = scramble(nearest.fingerprint + bits);
    double value = numberOf(suspect.tensor.element(), bits);
    size_t above = llvm::lower_bound(targets, value) - targets.begin();
    for (size_t i = above - (above > 0); i <= above && i < targets.size(); ++i)
      if (double gap = std::abs(targets[i] - value); gap < nearest.distance) {
        nearest.distance = gap;
        nearest.faulty = suspect.faulty[i];
      }
  }
  return nearest;
}

void Gauge::forEach(size_t count, function_ref<void(size_t)> run) const {
  budget.check();
  auto runFrom = [&](size_t first) {
    for (size_t i = first; i < count; i += 2)
      run(i);
  };
  if ((compiled ? compiledCost : runCost) >= limits::leastThreadedRun)
    return runTogether([&] { runFrom(0); }, [&] { runFrom(1); });
  runFrom(0);
  runFrom(1);
}

std::vector<Nearness> Gauge::measure(ArrayRef<Inputs> batch) {
  if (runCost == 0)
    prepare(batch.front());
  std::vector<Nearness> results(batch.size());
  forEach(batch.size(), [&, fuel = budget.left() / batch.size()](size_t i) {
    results[i] = nearnessOf(elementsOn(batch[i], fuel));
  });
  return results;
}

bool Gauge::hasLateCut() const {
  constexpr Work leastGain = 8;
  return compiled && compiled->tail &&
         leastGain * compiled->tailWork < compiledCost;
}

std::vector<Bits> Gauge::cutsOf(ArrayRef<Inputs> batch) {
  std::vector<Bits> cuts(batch.size());
  forEach(batch.size(), [&](size_t i) {
    countWork(compiledCost);
    cuts[i] = compiled->head(batch[i]);
  });
  return cuts;
}

std::vector<Nearness> Gauge::measureCuts(size_t count,
                                         function_ref<Bits(size_t)> cutAt) {
  std::vector<Nearness> results(count);
  forEach(count, [&](size_t i) {
    countWork(compiled->tailWork);
    results[i] = nearnessOf(compiled->tail(cutAt(i)));
  });
  return results;
}

} // namespace tosatv
