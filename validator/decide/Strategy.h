// The order in which proofs and searches are tried, and the work that each
// gets.
#pragma once

#include "semantics/term/Work.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace tosatv {

enum class Method : uint8_t {
  /// A quick proof, under the likeliest way to choose for `before`.
  Prove,
  /// Quick proofs under the other ways, unless an input has defeated them.
  ProveOtherChoices,
  /// Proofs under each way that unroll more, and give the solver longer.
  ProveThoroughly,
  /// A proof for small sizes and trip counts alone.
  ProveBounded,
  /// Generated inputs, and then the models of failed proofs, with little fuel.
  RunBriefly,
  /// The same, with as much fuel as the stage can pay for.
  RunAtLength,
  /// A few whole runs, if the brief ones ran out of fuel.
  RunLarge,
  /// The same, if the quick proof has also matched some of the layers.
  RunLargeEarly,
  /// A climb toward the rare value that a failed proof points at.
  Steer,
  /// The same, if the brief runs ran out of fuel.
  SteerLarge,
  /// A proof up to the tolerance, if there is one, and then a run of its worst
  /// input.
  BoundErrors,
  /// Generated inputs, with a math library that rounds correctly.
  RunWithOneLibrary,
};

struct Stage {
  /// As in "the time limit ran out while ...".
  llvm::StringLiteral activity;
  Method method;
  /// Of the work that the earlier stages have left.
  double share;
  unsigned numInputs = 0;
};

llvm::ArrayRef<Stage> fullStrategy();
/// For triage, which asks many questions and needs no witness.
llvm::ArrayRef<Stage> quickStrategy();
/// For a question of triage on which the quick strategy ran out of work.
llvm::ArrayRef<Stage> retryStrategy();
/// For the question whether rounding alone explains a difference.
llvm::ArrayRef<Stage> realExcuseStrategy();

/// The work that is left for one function. What a stage does not use stays for
/// the later ones.
struct Purse {
  static Purse forTimeout(double seconds);

  Work forStages = 0;
  /// For `RunLarge`, for trying each value of a claim, and for the audit.
  Work forLargeRuns = 0;
  /// For finding the worst error under a tolerance, and for `SteerLarge`.
  Work forManyRuns = 0;
};

} // namespace tosatv
