// Runs jobs in child processes, so that a crash or a runaway costs one job.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"

#include <cstdint>
#include <string>

namespace tosatv {

struct WorkerLimits {
  double seconds = 30;
  /// Beyond what the parent had when the worker started.
  uint64_t bytes = uint64_t(4) << 30;
  unsigned jobs = 1;
};

struct WorkerOutcome {
  enum Kind : uint8_t { Finished, TimedOut, OutOfMemory, Crashed };

  Kind kind = Finished;
  /// What the job returned or, if it did not finish, why not.
  std::string text;
  double seconds = 0;
  /// Of a worker that ended by calling `exit`.
  int exitStatus = 0;
};

/// Calls `job` in a worker for each number below `count`, and `finish` in this
/// process as each ends. No worker outlives this process. The process must have
/// no other running threads.
void runInWorkers(size_t count, const WorkerLimits &limits,
                  llvm::function_ref<std::string(size_t)> job,
                  llvm::function_ref<void(size_t, WorkerOutcome)> finish);

/// Runs `body` on a stack that is deep enough for the largest programs.
void runOnDeepStack(llvm::function_ref<void()> body);

} // namespace tosatv
