// Runs passes on text, with the user's `mlir-opt` or with the built-in one.
#pragma once

#include "tools/check/BuiltInOpt.h"
#include "tools/check/OptText.h"
#include "validator/input/Sources.h"
#include "validator/support/Workers.h"

#include <chrono>

namespace tosatv {

/// The flags of `mlir-opt` that choose passes.
using Passes = std::vector<std::string>;

struct PassOutput {
  enum Status : uint8_t { Ok, Failed, Crashed, InvalidIR };
  /// What cut the run short. `Stop` is `Optimizer::stopsAt`, and so says
  /// nothing against the passes.
  enum class Limit : uint8_t { None, Time, Output, Stop };

  bool isOk() const { return status == Ok; }

  Status status = Failed;
  /// The generic form, or what went wrong.
  std::string text;
  Limit limit = Limit::None;
  /// If they were asked for.
  std::vector<Firing> firings = {};
};

struct Trace {
  /// Empty if the run fails.
  std::vector<Action> actions;
  PassOutput output;
};

/// How many of a run's passes and pattern attempts happen; all, if negative.
struct Cutoff {
  int64_t passes = -1, patterns = -1;
};

/// Each run is in a process of its own. Outputs are in the generic form.
class Optimizer {
public:
  /// An empty `program` means the built-in one. Throws if it cannot be run.
  Optimizer(llvm::StringRef program, llvm::ArrayRef<std::string> extraArguments,
            WorkerLimits limits);

  bool isBuiltIn() const { return path.empty(); }
  /// Whether it writes a syntax that `Sources` upgrades.
  bool isOlder() const { return version < LLVM_VERSION_MAJOR; }
  bool isNewer() const { return version > LLVM_VERSION_MAJOR; }
  /// What a user would type to run it.
  const std::string &name() const { return shownName; }
  /// The names of its passes and pipelines.
  llvm::StringSet<> listPasses() const;
  /// Why it cannot even set these passes up, if it cannot.
  std::optional<std::string> findObjection(const Passes &passes) const;
  /// Throws the objection, if there is one.
  void requireRunnable(const Passes &passes) const;

  PassOutput run(Chunk input, const Passes &passes, Cutoff cutoff = {}) const;
  /// What a user would see, in the custom form. Empty if the run fails.
  std::string show(Chunk input, const Passes &passes) const;
  /// As `run` on each, but with one start-up where all goes well.
  std::vector<PassOutput> runAll(llvm::ArrayRef<Chunk> inputs,
                                 const Passes &passes) const;
  /// The same, with the firings of each.
  std::vector<PassOutput> watchAll(llvm::ArrayRef<Chunk> inputs,
                                   const Passes &passes) const;
  /// Says of a run that went wrong which pass did so, and how.
  std::pair<PassOutput, Culprit> diagnose(Chunk input, const Passes &passes,
                                          PassOutput failure) const;
  /// The first pass after which the output of a run is not `isReadable`.
  Culprit
  findWriter(Chunk input, const Passes &passes,
             llvm::function_ref<bool(llvm::StringRef)> isReadable) const;
  /// The dumps before and after each pass, as far as the passes get. It is
  /// empty if the run meets a limit.
  std::string dumpEachPass(Chunk input, const Passes &passes) const;
  Trace trace(Chunk input, const Passes &passes) const;
  /// The IR straight after this many pattern attempts, before any later fold.
  /// Only the built-in one can stop there.
  PassOutput snapshot(Chunk input, const Passes &passes,
                      int64_t patterns) const;

  using Clock = std::chrono::steady_clock;
  /// No run goes on after this.
  Clock::time_point stopsAt = Clock::time_point::max();

private:
  struct Transcript {
    PassOutput::Status status = PassOutput::Failed;
    PassOutput::Limit limit = PassOutput::Limit::None;
    std::string out, errors, log, ending;
  };
  /// What a run reports beside its output and its errors.
  enum Detail : uint8_t {
    Errors = 0,
    Dumps = 1,
    Actions = 2,
    Both = 3,
    States = 4
  };

  Transcript invoke(llvm::StringRef input, std::vector<std::string> arguments,
                    Detail detail = Detail::Errors, Hooks hooks = {}) const;
  Transcript transform(Chunk input, const Passes &passes,
                       llvm::ArrayRef<std::string> more,
                       Detail detail = Detail::Errors, Hooks hooks = {}) const;
  Transcript transformAll(llvm::ArrayRef<Chunk> inputs, const Passes &passes,
                          std::vector<std::string> more = {},
                          Detail detail = Detail::Errors,
                          Hooks hooks = {}) const;
  /// Runs again, by itself, each input that has no output in `together`.
  std::vector<PassOutput> outputsOf(const Transcript &together,
                                    llvm::ArrayRef<Chunk> inputs,
                                    const Passes &passes) const;
  void inferAll(llvm::ArrayRef<Chunk> inputs, const Passes &passes,
                llvm::MutableArrayRef<PassOutput> outputs) const;
  static PassOutput outputOf(Transcript transcript, Chunk input);

  std::string path, shownName = "mlir-opt";
  std::vector<std::string> extraArguments;
  WorkerLimits limits;
  unsigned version = LLVM_VERSION_MAJOR;
};

} // namespace tosatv
