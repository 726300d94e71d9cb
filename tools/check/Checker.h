// Runs passes on inputs, and validates what they did.
#pragma once

#include "tools/check/Finding.h"
#include "tools/check/Optimizer.h"
#include "validator/decide/Validate.h"

namespace tosatv {

struct CheckOptions {
  ValidationOptions validation;
  WorkerLimits limits;
  /// The `mlir-opt` to run, or nothing for the built-in one.
  std::string program;
  /// What that one writes as well is not validated, unless this is empty.
  std::string baseProgram;
  /// For each run of either.
  std::vector<std::string> arguments;
  /// A run gets at least this long, so that a short limit for proofs does not
  /// pass for a pass that hangs.
  double minPassSeconds = 30;
  /// Only this function, unless it is empty.
  std::string function;
  /// Whether to compile and run what cannot be decided.
  bool executes = false;
};

/// Inputs that go through the same passes.
struct Job {
  std::vector<Chunk> inputs;
  Passes passes;
};

struct Checker {
  /// How many inputs share one start-up of `mlir-opt`.
  static constexpr size_t batchSize = 32;

  /// Throws if a program cannot be run.
  explicit Checker(const CheckOptions &options);

  /// The findings, in the order of the jobs. No crash of a pass, a parser or
  /// the validator reaches this process.
  std::vector<Finding> check(llvm::ArrayRef<Job> jobs);

  /// Parses what `optimizer` wrote. Unlike MLIR's parser, it does not drop
  /// what it does not know.
  Parsed read(llvm::StringRef name, llvm::StringRef text);

  Sources sources;
  ValidationOptions validation;
  WorkerLimits limits;
  Optimizer optimizer;
  std::optional<Optimizer> base;
  std::string function;
  bool executes;
  /// Whether findings say what fired.
  bool watches = false;
  /// Whether one worker first tries many inputs in a row, each for a moment.
  /// The findings are the same, and come much sooner if the inputs are small.
  bool isOptimistic = false;
  /// Whether to go pass by pass where the whole is not decided.
  bool followsPasses = false;
  /// Where to write a program that shows the refutation of a lone function.
  std::string reproducerFolder;
  /// Whether a refutation is worth the runs that blame takes.
  std::function<bool(const Finding &)> wantsBlame = [](const Finding &) {
    return true;
  };
  /// Once it holds, the inputs that are left get no findings, unless the
  /// passes have already hung on them.
  std::function<bool()> isCancelled = [] { return false; };
};

/// For a worker that only starts others, each with its own limits.
WorkerLimits supervising(WorkerLimits limits);

} // namespace tosatv
