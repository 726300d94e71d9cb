// Runs passes on inputs, and validates what they did.
#pragma once

#include "tools/check/Finding.h"
#include "tools/check/Optimizer.h"
#include "tools/options/Options.h"

namespace tosatv {

struct OptimizerOptions {
  cl::opt<std::string> program{
      "opt",
      cl::desc("Run the passes with this mlir-opt, not the built-in one"),
      cl::value_desc("path")};
  cl::list<std::string> arguments{
      "opt-arg", cl::desc("Give mlir-opt this too, as to load a plugin"),
      cl::value_desc("argument")};
};

/// Inputs that go through the same passes.
struct Job {
  std::vector<Chunk> inputs;
  Passes passes;
};

struct Checker {
  /// How many inputs share one start-up of `mlir-opt`.
  static constexpr size_t batchSize = 32;

  Checker(const SharedOptions &options, const OptimizerOptions &optimizer);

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
  /// What this one writes as well is not validated.
  std::optional<Optimizer> base;
  /// Only this function, unless it is empty.
  std::string function;
  /// Whether to compile and run what cannot be decided.
  bool executes = false;
  /// Whether a refutation is worth the runs that blame takes.
  std::function<bool(const Finding &)> wantsBlame = [](const Finding &) {
    return true;
  };
  /// Once it holds, the inputs that are left get no findings.
  std::function<bool()> isCancelled = [] { return false; };
};

/// For a worker that only starts others, each with its own limits.
WorkerLimits supervising(WorkerLimits limits);

} // namespace tosatv
