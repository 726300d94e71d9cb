// Decides the instances of a rule under a guard, and remembers what it found.
#pragma once

#include "tools/rule/RuleVariables.h"
#include "validator/decide/Validate.h"
#include "validator/support/Workers.h"

namespace tosatv::rule {

struct Ruling {
  bool isRight() const { return result->verdict == Verdict::Proved; }
  bool isWrong() const { return result->verdict == Verdict::Refuted; }

  const Instance *instance;
  const FunctionResult *result;
};
using Rulings = std::vector<Ruling>;

class Judge {
public:
  /// Throws `RuleError` at a mistake that only an instance shows.
  Judge(const RuleFile &file, mlir::MLIRContext &context,
        ValidationOptions options, WorkerLimits limits);

  /// False if a clause fails, whatever the symbolic variables are.
  bool admits(const Instance &instance, const Guard &guard) const;
  /// The clauses that depend on a symbolic variable or on an input, at some
  /// instance.
  Guard symbolicPartOf(const Guard &guard) const;

  enum class Until : uint8_t { End, Wrong, NotRight };
  /// For each valid instance that `guard` admits, in order.
  Rulings decide(const Guard &guard, Until until = Until::End);
  /// An input that `guard` admits at `instance` is a refutation.
  FunctionResult probe(const Instance &instance, const Guard &guard) const;
  /// With the search for the worst witness.
  FunctionResult decideInFull(const Instance &instance,
                              const Guard &guard) const;

  std::deque<Instance> instances;
  ValidationOptions options;
  WorkerLimits limits;

private:
  /// The instance, and the clauses that it leaves open.
  using Key = std::pair<const Instance *, std::set<std::string>>;
  Key keyOf(const Instance &instance, const Guard &guard) const;
  FunctionResult orSampled(FunctionResult result, const Instance &instance,
                           const Guard &guard) const;
  const FunctionResult *recall(const Key &key) const;
  std::optional<bool> valueOf(const Instance &instance,
                              const Clause &clause) const;

  std::map<Key, FunctionResult> known;
  mutable std::map<std::pair<const Instance *, std::string>,
                   std::optional<bool>>
      values;
};

} // namespace tosatv::rule
