// Decides whether one function refines another.
#pragma once

#include "validator/refute/Reproducer.h"

namespace tosatv {

struct ValidationOptions {
  Reading reading;
  /// As `--timeout`. It sets how much work is done, and no clock.
  double seconds = 30;
  /// The greatest size and trip count that a bounded verdict covers.
  unsigned unroll = 4;
  /// Each solver query goes to a file that starts with this, if it is not
  /// empty.
  std::string dumpPrefix = "";
  /// Where to write a refutation, by the function of `before`.
  Folders reproducers = Folders();
  /// Whether to look for what would excuse a refutation, or prove an unknown.
  bool triages = true;
  /// If set, `after` is read this way and `before` by `reading`.
  std::optional<Reading> readingOfAfter = std::nullopt;
  AuditMode audit = AuditMode::Sample;
  /// The search for a worse witness ends at one of this severity.
  Severity severeEnough = Severity::WrongResult;
  /// Picks the inputs that the search tries.
  uint64_t seed = 0;
  /// `validate` takes these from its functions.
  const Variables *variables = nullptr;
};

inline Relation relationOf(const Reading &reading) {
  return reading.has(Knob::RealArithmetic) ? Relation::Real
         : reading.tolerance               ? Relation::Tolerance
                                           : Relation::Exact;
}

/// Whether a quick proof shows the refinement under arithmetic=real.
bool holdsOverReals(mlir::func::FuncOp before, mlir::func::FuncOp after,
                    const ValidationOptions &options, Work work);

/// The result depends on the functions and the options alone, apart from its
/// times. Call this in a worker, which gives it a deep stack and a time limit.
FunctionResult validate(const FunctionPair &functions,
                        const ValidationOptions &given);

} // namespace tosatv
