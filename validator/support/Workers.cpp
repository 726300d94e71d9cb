#include "validator/support/Workers.h"

#include "semantics/term/Work.h"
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
#include <future>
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
  Clock::time_point start, end;
  std::string output;

  double seconds() const {
    return std::chrono::duration<double>(Clock::now() - start).count();
  }
};

/// Comes before each message in a pipe.
struct Header {
  uint64_t length : 63;
  uint64_t isAnswer : 1;
};

} // namespace

/// The pipe to the parent, if this is a worker.
static int parentPipe = -1;

static void send(llvm::StringRef message, bool isAnswer) {
  Header header{message.size(), isAnswer};
  llvm::raw_fd_ostream(parentPipe, /*shouldClose=*/false)
      << llvm::StringRef(reinterpret_cast<char *>(&header), sizeof header)
      << message;
}

void sendToParent(llvm::StringRef message) {
  if (parentPipe >= 0)
    send(message, /*isAnswer=*/false);
}

/// Leaves out a last message that was cut off. A whole answer counts even if
/// the clock stopped the worker on its way out.
static void readMessages(llvm::StringRef output, WorkerOutcome &outcome) {
  Header header{};
  while (output.size() >= sizeof header) {
    std::memcpy(&header, output.data(), sizeof header);
    output = output.drop_front(sizeof header);
    if (header.length > output.size())
      return;
    if (header.isAnswer) {
      outcome.kind = WorkerOutcome::Finished;
      outcome.text = output.str();
      return;
    }
    outcome.messages.emplace_back(output.take_front(header.length));
    output = output.drop_front(header.length);
  }
}

static uint64_t bytesInUse() {
  uint64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages * llvm::sys::Process::getPageSizeEstimate();
}

/// What `ulimit -v`, or the limit of a worker, leaves to this process.
static uint64_t bytesLeft() {
  rlimit limit{};
  getrlimit(RLIMIT_AS, &limit);
  return limit.rlim_cur - std::min(limit.rlim_cur, bytesInUse());
}

static std::optional<unsigned> deepStackSize() {
  // Only the pages that are touched cost memory, but `ulimit -v` counts all.
  constexpr uint64_t least = 1U << 20, most = 1U << 30;
  return static_cast<unsigned>(
      llvm::alignDown(std::clamp(bytesLeft() / 4, least, most), least));
}

void runOnDeepStack(llvm::function_ref<void()> body) {
  llvm::thread(deepStackSize(), body).join();
}

void runTogether(llvm::function_ref<void()> first,
                 llvm::function_ref<void()> second) {
  std::packaged_task<void()> own(first), other(second);
  Work done = 0;
  llvm::thread helper(deepStackSize(), [&] {
    other();
    done = workSoFar();
  });
  own();
  helper.join();
  countWork(done);
  own.get_future().get();
  other.get_future().get();
}

/// Calls `handler` where `new` would throw, or LLVM abort.
template <void (*handler)()> static void onOutOfMemory() {
  std::set_new_handler(handler);
  llvm::remove_bad_alloc_error_handler();
  llvm::install_bad_alloc_error_handler(
      [](void *, const char *, bool) { handler(); });
}

void exitWhenOutOfMemory(int status) {
  static int exitStatus;
  static std::string message;
  exitStatus = status;
  rlimit limit{};
  getrlimit(RLIMIT_AS, &limit);
  message = limit.rlim_cur == RLIM_INFINITY
                ? "tosa-tv: error: the machine's memory ran out\n"
                : fmt::format("tosa-tv: error: the memory limit of {} MiB that "
                              "`ulimit -v` sets ran out\n",
                              limit.rlim_cur >> 20);
  onOutOfMemory<[] {
    llvm::errs() << message;
    _exit(exitStatus);
  }>();
}

static void limitMemory(uint64_t bytes) {
  rlim_t total = bytesInUse() + std::min(bytes, bytesLeft());
  rlimit limit{total, total};
  // A sanitizer reserves terabytes as it goes.
  if (!LLVM_ADDRESS_SANITIZER_BUILD)
    setrlimit(RLIMIT_AS, &limit);
  onOutOfMemory<[] { _exit(outOfMemoryStatus); }>();
}

static std::string describeMemoryLimit(uint64_t bytes) {
  return bytesLeft() < bytes
             ? "the memory limit that `ulimit -v` sets ran out"
             : fmt::format("the memory limit of {} MiB ran out", bytes >> 20);
}

static Clock::time_point endOf(const WorkerLimits &limits) {
  return limits.start.value_or(Clock::now()) +
         std::chrono::duration_cast<Clock::duration>(
             std::chrono::duration<double>(limits.seconds));
}

static WorkerOutcome timedOut(const WorkerLimits &limits) {
  return {WorkerOutcome::TimedOut,
          fmt::format("the time limit of {} s ran out", limits.seconds)};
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
    return {number, process, ends[0], Clock::now(), endOf(limits), {}};
  }

  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent)
    _exit(1);
  limitMemory(limits.bytes);
  parentPipe = ends[1];
  try {
    send(job(number), /*isAnswer=*/true);
  } catch (const std::bad_alloc &) {
    _exit(outOfMemoryStatus);
  } catch (...) {
    // Nothing may unwind into the parent's code.
    std::terminate();
  }
  _exit(0);
}

static WorkerOutcome describeEnd(int status, const WorkerLimits &limits) {
  if (WIFSIGNALED(status))
    return {WorkerOutcome::Crashed,
            fmt::format("the worker died: {}", strsignal(WTERMSIG(status)))};
  int code = WEXITSTATUS(status);
  if (code == outOfMemoryStatus)
    return {WorkerOutcome::OutOfMemory, describeMemoryLimit(limits.bytes)};
  if (code != 0)
    return {WorkerOutcome::Crashed,
            fmt::format("the worker exited with {}", code), 0, code};
  return {};
}

static WorkerOutcome reap(Worker &worker, const WorkerLimits &limits,
                          bool isLate) {
  if (isLate)
    kill(worker.process, SIGKILL);
  int status = 0;
  llvm::sys::RetryAfterSignal(-1, waitpid, worker.process, &status, 0);
  close(worker.pipe);
  WorkerOutcome outcome =
      isLate ? timedOut(limits) : describeEnd(status, limits);
  outcome.seconds = worker.seconds();
  readMessages(worker.output, outcome);
  return outcome;
}

void runInWorkers(size_t count, const WorkerLimits &limits,
                  llvm::function_ref<std::string(size_t)> job,
                  llvm::function_ref<void(size_t, WorkerOutcome)> finish) {
  if (!limits.forks) {
    for (size_t number = 0; number < count; ++number)
      finish(number, {WorkerOutcome::Finished, job(number)});
    return;
  }
  std::vector<Worker> running;
  for (size_t next = 0; next < count || !running.empty();) {
    for (; next < count && running.size() < limits.jobs; ++next) {
      if (limits.start && Clock::now() >= endOf(limits))
        finish(next, timedOut(limits));
      else
        running.push_back(startWorker(next, limits, job));
    }
    if (running.empty())
      continue;

    std::vector<pollfd> pipes;
    for (const Worker &worker : running)
      pipes.push_back({worker.pipe, POLLIN, 0});
    auto wait = std::chrono::ceil<std::chrono::milliseconds>(
        running.front().end - Clock::now());
    poll(pipes.data(), pipes.size(),
         static_cast<int>(std::clamp<int64_t>(wait.count(), 0, 1000)));

    for (size_t i = running.size(); i-- > 0;) {
      Worker &worker = running[i];
      std::array<char, 1 << 16> buffer;
      ssize_t length = pipes[i].revents
                           ? read(worker.pipe, buffer.data(), buffer.size())
                           : -1;
      if (length > 0)
        worker.output.append(buffer.data(), length);
      // One that left our group just as that was stopped has not been woken.
      if (length < 0)
        kill(worker.process, SIGCONT);
      if (length > 0 || (length < 0 && Clock::now() < worker.end))
        continue;
      size_t number = worker.number;
      WorkerOutcome outcome = reap(worker, limits, /*isLate=*/length < 0);
      running.erase(running.begin() + static_cast<ptrdiff_t>(i));
      finish(number, std::move(outcome));
    }
  }
}

} // namespace tosatv
