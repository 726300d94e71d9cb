// Runs passes on text, with the user's `mlir-opt` or with the built-in one.
#pragma once

#include "validator/input/Sources.h"
#include "validator/support/Workers.h"

#include "llvm/ADT/StringSet.h"

namespace tosatv {

/// The flags of `mlir-opt` that choose passes.
using Passes = std::vector<std::string>;

struct PassOutput {
  enum Status : uint8_t { Ok, Failed, Crashed, InvalidIR };
  bool isOk() const { return status == Ok; }

  Status status = Failed;
  /// The generic form, or what went wrong.
  std::string text;
  bool timedOut = false;
};

/// The start of a pass, or an attempt to apply a pattern.
struct Action {
  bool isPass = false;
  std::string name;
  /// What a pattern is tried on.
  std::string op;
};

/// How many of a run's passes and pattern attempts happen; all, if negative.
struct Cutoff {
  int64_t passes = -1, patterns = -1;
};

/// Each run is in a worker. Outputs are in the generic form.
class Optimizer {
public:
  /// An empty `program` means the built-in one. Throws if it cannot be run.
  Optimizer(llvm::StringRef program, llvm::ArrayRef<std::string> extraArguments,
            WorkerLimits limits);

  bool isBuiltIn() const { return path.empty(); }
  /// Whether it writes a syntax that `Sources` upgrades.
  bool isOlder() const { return version < LLVM_VERSION_MAJOR; }
  /// What a user would type to run it.
  const std::string &name() const { return shownName; }
  /// The names of its passes and pipelines.
  llvm::StringSet<> listPasses() const;
  /// Why it cannot even set these passes up, if it cannot.
  std::optional<std::string> findObjection(const Passes &passes) const;
  /// Throws the objection, if there is one.
  void requireRunnable(const Passes &passes) const;

  PassOutput run(Chunk input, const Passes &passes, Cutoff cutoff = {}) const;
  /// As `run` on each, but with one start-up where all goes well.
  std::vector<PassOutput> runAll(llvm::ArrayRef<Chunk> inputs,
                                 const Passes &passes) const;
  /// Says of a run that went wrong which pass did so, and how.
  PassOutput diagnose(Chunk input, const Passes &passes,
                      PassOutput failure) const;
  /// Empty if the run fails.
  std::vector<Action> trace(Chunk input, const Passes &passes) const;
  /// The IR straight after this many pattern attempts, before any later fold.
  /// Only the built-in one can stop there.
  PassOutput snapshot(Chunk input, const Passes &passes,
                      int64_t patterns) const;

private:
  struct Transcript {
    PassOutput::Status status = PassOutput::Failed;
    std::string out, errors, ending;
    bool timedOut = false;
  };
  Transcript invoke(llvm::StringRef input, std::vector<std::string> arguments,
                    int64_t stopAfter = -1) const;
  Transcript transform(Chunk input, const Passes &passes,
                       llvm::ArrayRef<std::string> more,
                       int64_t stopAfter = -1) const;
  static PassOutput outputOf(Transcript transcript, Chunk input);

  std::string path, shownName = "mlir-opt";
  std::vector<std::string> extraArguments;
  WorkerLimits limits;
  unsigned version = LLVM_VERSION_MAJOR;
};

} // namespace tosatv
