// Small values of the symbolic variables and the inputs of an instance.
#pragma once

#include "semantics/term/Arithmetic.h"
#include "tools/rule/RuleVariables.h"
#include "validator/refute/Search.h"

namespace tosatv::rule {

struct Sample {
  Inputs inputs;
  bool isAdmitted = false, isWrong = false;
};

class Sampler {
public:
  /// It can tell whether each of `conditions` holds of a sample. One that makes no
  /// sense at this instance never does. Throws `Unsupported`.
  Sampler(const Instance &instance, const Guard &guard, const Reading &reading,
          ArrayRef<Clause> conditions = {});

  /// Variables that it does not name are 0.
  Inputs inputsOf(const Counterexample &example) const;
  /// Distinct samples on which `@src` is defined, by a random walk from `start`. The
  /// first is `start`, if it is such a sample.
  std::vector<Sample> walk(const Inputs &start, unsigned numSteps, bool staysInGuard);
  /// For each of the conditions.
  std::vector<bool> evaluate(const Inputs &inputs) const;

  const Instance &instance;
  /// It does not require the guard.
  std::optional<Pair> pair;

private:
  std::optional<Sample> classify(Inputs inputs, bool staysInGuard);
  bool isWrong(const Inputs &inputs) const;
  void change(Inputs &inputs);
  uint64_t random() { return scramble(++draws); }

  RuleVariables variables;
  Terms guardChecks;
  std::vector<std::optional<Terms>> conditionChecks;
  std::optional<Search> search;
  uint64_t draws = 0;
};

} // namespace tosatv::rule
