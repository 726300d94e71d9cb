// Runs jobs in child processes, so that a crash or a runaway costs one job.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tosatv {

struct WorkerLimits {
  double seconds = 30;
  /// Beyond what the parent had when the worker started.
  uint64_t bytes = uint64_t(4) << 30;
  unsigned jobs = 1;
  /// If set, the jobs share `seconds`, which count from here.
  std::optional<std::chrono::steady_clock::time_point> start = std::nullopt;
  /// If false, the jobs run in this process and under no limit. That is for a
  /// worker whose parent will do them properly if it dies.
  bool forks = true;
};

struct WorkerOutcome {
  enum Kind : uint8_t { Finished, TimedOut, OutOfMemory, Crashed };

  Kind kind = Finished;
  /// What the job returned or, if it did not finish, why not.
  std::string text;
  double seconds = 0;
  /// Of a worker that ended by calling `exit`.
  int exitStatus = 0;
  /// What it sent with `sendToParent`, however it ended.
  std::vector<std::string> messages = {};
};

/// Calls `job` in a worker for each number below `count`, and `finish` in this
/// process as each ends. No worker outlives this process. The process must have
/// no other running threads.
void runInWorkers(size_t count, const WorkerLimits &limits,
                  llvm::function_ref<std::string(size_t)> job,
                  llvm::function_ref<void(size_t, WorkerOutcome)> finish);

/// Does nothing outside a worker.
void sendToParent(llvm::StringRef message);

/// Runs `body` on a stack that is deep enough for the largest programs, as far
/// as `ulimit -v` allows.
void runOnDeepStack(llvm::function_ref<void()> body);
/// Runs both to their end on two threads, and counts the work of both. Throws
/// what `first` throws, or else what `second` does.
void runTogether(llvm::function_ref<void()> first,
                 llvm::function_ref<void()> second);

/// Makes this process end with an error that names the limit, and not with a
/// signal, if its memory runs out.
void exitWhenOutOfMemory(int status);

} // namespace tosatv
