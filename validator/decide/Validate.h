// Decides whether one function refines another.
#pragma once

#include "semantics/eval/Datum.h"
#include "semantics/spec/Readings.h"
#include "validator/pair/Functions.h"

namespace tosatv {

struct Pair;
struct Witness;

struct ValidationOptions {
  Reading reading;
  double seconds = 30;
  /// The greatest size and trip count that a bounded verdict covers.
  unsigned unroll = 4;
  /// Each solver query goes to a file that starts with this, if it is not
  /// empty.
  std::string dumpPrefix;
  /// Sees the input of a refutation in full, and may add to the result.
  std::function<void(const Pair &, const Witness &, FunctionResult &)>
      onWitness;
  /// Whether to look for what would excuse a refutation, or prove an unknown.
  bool triages = true;
  /// If set, `after` is read this way and `before` by `reading`.
  std::optional<Reading> readingOfAfter = std::nullopt;
  AuditMode audit = AuditMode::Sample;
};

/// The solver can overrun the time limit, and large functions need a deep
/// stack, so call this in a worker process.
FunctionResult validate(const FunctionPair &functions,
                        const ValidationOptions &options);

} // namespace tosatv
