// Measures how near an input takes a suspect op to one of its faulty values.
#pragma once

#include "validator/execute/Probe.h"
#include "validator/obligations/Suspect.h"
#include "validator/pair/Pair.h"

#include <cmath>

namespace tosatv {

struct Nearness {
  /// Between `faulty` and the element that is nearest to such a value.
  double distance = INFINITY;
  uint64_t faulty = 0;
  /// A hash of all the op's elements.
  uint64_t fingerprint = 0;
};

class Gauge {
public:
  Gauge(const Pair &pair, const Suspect &suspect, Budget budget);

  /// Throws `OutOfWork` or `OverBudget` once the budget is spent.
  std::vector<Nearness> measure(ArrayRef<Inputs> batch);

  /// Whether the runs so far were compiled with a cut, after which little is
  /// left to do. The next two need that; see `Probe`.
  bool hasLateCut() const;
  std::vector<Bits> cutsOf(ArrayRef<Inputs> batch);
  /// `cutAt` may be called from two threads.
  std::vector<Nearness> measureCuts(size_t count,
                                    function_ref<Bits(size_t)> cutAt);

private:
  void forEach(size_t count, function_ref<void(size_t)> run) const;
  void prepare(const Inputs &inputs);
  Bits elementsOn(const Inputs &inputs, Work fuel) const;
  Nearness nearnessOf(ArrayRef<uint64_t> elements) const;

  const Pair &pair;
  const Suspect &suspect;
  Budget budget;
  /// The numbers that `suspect.faulty` stands for.
  std::vector<double> targets;
  /// Of one run in the evaluator. It is 0 until there has been one.
  Work runCost = 0;
  Work compiledCost = 0;
  std::optional<Probe> compiled;
};

} // namespace tosatv
