#include "validator/support/Workers.h"

#include "validator/support/Errors.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/thread.h"

#include <chrono>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <fmt/format.h>
#include <fstream>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace tosatv {
namespace {

using Clock = std::chrono::steady_clock;
constexpr int outOfMemoryStatus = 99;

struct Worker {
  size_t number;
  pid_t process;
  int pipe;
  Clock::time_point start;
  std::string output;

  double seconds() const {
    return std::chrono::duration<double>(Clock::now() - start).count();
  }
};

} // namespace

void runOnDeepStack(llvm::function_ref<void()> body) {
  // Only the pages that are touched cost memory.
  constexpr unsigned stackBytes = 1U << 30;
  llvm::thread(std::optional(stackBytes), body).join();
}

static void limitMemory(uint64_t bytes) {
  uint64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  rlim_t total = pages * llvm::sys::Process::getPageSizeEstimate() + bytes;
  rlimit limit{total, total};
  // A sanitizer reserves terabytes as it goes.
  if (!LLVM_ADDRESS_SANITIZER_BUILD)
    setrlimit(RLIMIT_AS, &limit);
  std::set_new_handler([] { _exit(outOfMemoryStatus); });
  llvm::install_bad_alloc_error_handler(
      [](void *, const char *, bool) { _exit(outOfMemoryStatus); });
}

static Worker startWorker(size_t number, const WorkerLimits &limits,
                          llvm::function_ref<std::string(size_t)> job) {
  // The child must not write what the parent has buffered.
  llvm::outs().flush();
  std::array<int, 2> ends{};
  pid_t parent = getpid(),
        process = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (process < 0)
    throw UserError(llvm::Twine("cannot start a worker: ") +
                    std::strerror(errno));
  if (process > 0) {
    close(ends[1]);
    return {number, process, ends[0], Clock::now(), {}};
  }

  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent)
    _exit(1);
  limitMemory(limits.bytes);
  try {
    llvm::raw_fd_ostream(ends[1], /*shouldClose=*/false, /*unbuffered=*/true)
        << job(number);
  } catch (...) {
    // Nothing may unwind into the parent's code.
    std::terminate();
  }
  _exit(0);
}

static WorkerOutcome reap(Worker &worker, const WorkerLimits &limits,
                          bool isLate) {
  if (isLate)
    kill(worker.process, SIGKILL);
  int status = 0;
  llvm::sys::RetryAfterSignal(-1, waitpid, worker.process, &status, 0);
  close(worker.pipe);
  double seconds = worker.seconds();
  if (isLate)
    return {WorkerOutcome::TimedOut,
            fmt::format("the time limit of {} s ran out", limits.seconds),
            seconds};
  if (WIFSIGNALED(status))
    return {WorkerOutcome::Crashed,
            fmt::format("the worker died: {}", strsignal(WTERMSIG(status))),
            seconds};
  if (WEXITSTATUS(status) == outOfMemoryStatus)
    return {
        WorkerOutcome::OutOfMemory,
        fmt::format("the memory limit of {} MiB ran out", limits.bytes >> 20),
        seconds};
  if (WEXITSTATUS(status) != 0)
    return {WorkerOutcome::Crashed,
            fmt::format("the worker exited with {}", WEXITSTATUS(status)),
            seconds, WEXITSTATUS(status)};
  return {WorkerOutcome::Finished, std::move(worker.output), seconds};
}

void runInWorkers(size_t count, const WorkerLimits &limits,
                  llvm::function_ref<std::string(size_t)> job,
                  llvm::function_ref<void(size_t, WorkerOutcome)> finish) {
  // A job that keeps to its limit gets this long to report.
  double allowed = limits.seconds + 0.25;
  std::vector<Worker> running;
  for (size_t next = 0; next < count || !running.empty();) {
    while (next < count && running.size() < limits.jobs)
      running.push_back(startWorker(next++, limits, job));

    std::vector<pollfd> pipes;
    for (const Worker &worker : running)
      pipes.push_back({worker.pipe, POLLIN, 0});
    double wait = std::clamp(allowed - running.front().seconds(), 0.0, 1.0);
    poll(pipes.data(), pipes.size(), static_cast<int>(1000 * wait) + 1);

    for (size_t i = running.size(); i-- > 0;) {
      Worker &worker = running[i];
      std::array<char, 1 << 16> buffer;
      ssize_t length = pipes[i].revents
                           ? read(worker.pipe, buffer.data(), buffer.size())
                           : -1;
      if (length > 0)
        worker.output.append(buffer.data(), length);
      if (length > 0 || (length < 0 && worker.seconds() <= allowed))
        continue;
      size_t number = worker.number;
      WorkerOutcome outcome = reap(worker, limits, /*isLate=*/length < 0);
      running.erase(running.begin() + static_cast<ptrdiff_t>(i));
      finish(number, std::move(outcome));
    }
  }
}

} // namespace tosatv
