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
  /// It can tell whether each of `conditions` holds of a sample. One that makes
  /// no sense at this instance never does. Throws `Unsupported`.
  Sampler(const Instance &instance, const Guard &guard, const Reading &reading,
          ArrayRef<Clause> conditions = {}, bool isProbe = false);

  /// Variables that it does not name are as the file writes them, and sizes
  /// are 1.
  Inputs inputsOf(const Counterexample &example) const;
  /// Distinct samples on which `@src` is defined, by a random walk from
  /// `start`. The first is `start`, if it is such a sample.
  std::vector<Sample> walk(const Inputs &start, unsigned numSteps,
                           bool staysInGuard);
  /// Walks into the guard, and then until the rule is wrong.
  std::optional<Inputs> findWrong(const Inputs &start);
  /// Makes sizes and parameters smaller, while the guard holds and the rule
  /// stays wrong.
  Inputs descend(Inputs wrong);
  /// The refutation that `inputs` are, if they are one by themselves.
  std::optional<FunctionResult> describe(const Inputs &inputs) const;
  /// For each of the conditions.
  std::vector<bool> evaluate(const Inputs &inputs) const;

  const Instance &instance;
  /// It does not require the guard.
  std::optional<Pair> pair;

private:
  std::optional<Sample> classify(Inputs inputs, bool staysInGuard);
  std::optional<Witness> attack(const Inputs &inputs) const;
  Input drawData(size_t number);
  void change(Inputs &inputs);
  uint64_t random() { return scramble(++draws); }

  RuleVariables variables;
  Terms guardChecks;
  std::vector<std::optional<Terms>> conditionChecks;
  std::optional<Search> search;
  uint64_t draws = 0;
};

} // namespace tosatv::rule
