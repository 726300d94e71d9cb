// A worker, the keeper, stands between the caller and the program. It adopts
// each orphan below it, and it does not exit while it has a child. Unlike other
// workers, it is asked to end when its parent dies, and not killed.
//
// Say the program is a script that waits for a hung `mlir-opt`, and the user
// kills tosa-tv. The keeper gets SIGTERM and kills the script. That makes
// `mlir-opt` its child, so it kills that next.

#include "tools/check/Process.h"

#include "validator/support/Errors.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <chrono>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

using llvm::StringRef;

namespace tosatv {

MemoryFile::MemoryFile(StringRef text) : fd(memfd_create("tosa-tv", 0)) {
  if (fd < 0)
    throw UserError("cannot make a file in memory: " + llvm::sys::StrError());
  llvm::raw_fd_ostream(fd, /*shouldClose=*/false) << text;
  lseek(fd, 0, SEEK_SET);
}

MemoryFile::~MemoryFile() { close(fd); }

std::string MemoryFile::read() const {
  auto buffer = llvm::MemoryBuffer::getOpenFile(fd, "", -1);
  return buffer ? (*buffer)->getBuffer().str() : "";
}

/// Kills and reaps the children of this process. Says whether it found one.
static bool killChildren() {
  bool found = false;
  std::error_code error;
  for (llvm::sys::fs::directory_iterator entry("/proc", error), end;
       entry != end && !error; entry.increment(error)) {
    pid_t process = 0, parent = 0;
    if (!llvm::to_integer(llvm::sys::path::filename(entry->path()), process))
      continue;
    // It reads "process (name) state parent ...", and the name can be anything.
    std::string stat;
    std::getline(std::ifstream(entry->path() + "/stat"), stat, '\0');
    StringRef(stat).rsplit(") ").second.substr(2).consumeInteger(10, parent);
    if (parent == getpid() && kill(process, SIGKILL) == 0) {
      waitpid(process, nullptr, 0);
      found = true;
    }
  }
  return found;
}

namespace {

class Keeper {
public:
  explicit Keeper(const std::vector<Capture> &captures)
      : captures(captures), sizes(captures.size()) {}

  /// Returns whether it could.
  bool start(llvm::function_ref<int()> body, int input);
  Ending watch(double seconds);

private:
  /// Moves a block of capture `i` to its file. Says whether there was one.
  bool pump(size_t i);
  Ending wait(double seconds);

  const std::vector<Capture> &captures;
  std::vector<uint64_t> sizes;
  /// The pipe of each capture, and then the signals.
  std::vector<pollfd> sources;
  pid_t program = -1;
  bool overflows = false;
};

} // namespace

bool Keeper::start(llvm::function_ref<int()> body, int input) {
  sigset_t signals, usual;
  sigemptyset(&signals);
  for (int signal : {SIGCHLD, SIGTERM, SIGINT, SIGHUP, SIGQUIT})
    // Under `nohup`, a hang-up must not end the run.
    if (signal == SIGCHLD || signal == SIGTERM ||
        std::signal(signal, SIG_IGN) != SIG_IGN) {
      std::signal(signal, SIG_DFL);
      sigaddset(&signals, signal);
    }
  sigprocmask(SIG_BLOCK, &signals, &usual);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  prctl(PR_SET_CHILD_SUBREAPER, 1);

  std::vector<std::array<int, 2>> pipes(captures.size());
  for (std::array<int, 2> &ends : pipes) {
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
      return false;
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    sources.push_back({ends[0], POLLIN, 0});
  }
  sources.push_back({signalfd(-1, &signals, SFD_CLOEXEC), POLLIN, 0});
  program = sources.back().fd < 0 ? -1 : fork();
  if (program == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigprocmask(SIG_SETMASK, &usual, nullptr);
    std::signal(SIGPIPE, SIG_DFL);
    dup2(input, STDIN_FILENO);
    for (auto [capture, ends] : llvm::zip_equal(captures, pipes))
      dup2(ends[1], capture.source);
    _exit(body());
  }
  // The program stays in the terminal's group, but a kill of that group must
  // spare the keeper. From another group of the same session, the program's end
  // would orphan the first group, and hang it up if it is stopped just then.
  setsid();
  for (std::array<int, 2> &ends : pipes)
    close(ends[1]);
  return program > 0;
}

bool Keeper::pump(size_t i) {
  std::array<char, 1 << 16> block;
  ssize_t length = read(sources[i].fd, block.data(), block.size());
  if (length == 0)
    sources[i].fd = -1;
  if (length <= 0)
    return false;
  const Capture &capture = captures[i];
  auto kept = static_cast<ssize_t>(
      std::min<uint64_t>(length, capture.maxBytes - sizes[i]));
  sizes[i] += kept;
  if ((kept > 0 && write(capture.file.fd, block.data(), kept) != kept) ||
      (kept < length && !capture.dropsExcess))
    overflows = true;
  return true;
}

Ending Keeper::wait(double seconds) {
  using Clock = std::chrono::steady_clock;
  for (auto start = Clock::now(); !overflows;) {
    double left =
        seconds - std::chrono::duration<double>(Clock::now() - start).count();
    if (left <= 0)
      return {Ending::TimedOut, 0, ""};
    poll(sources.data(), sources.size(),
         static_cast<int>(1000 * std::min(left, 1.0)) + 1);
    for (size_t i = 0; i < captures.size(); ++i)
      if (sources[i].revents)
        pump(i);
    signalfd_siginfo signal{};
    if (!sources.back().revents ||
        read(sources.back().fd, &signal, sizeof(signal)) <= 0)
      continue;
    if (signal.ssi_signo != SIGCHLD)
      return {Ending::Died, 0, strsignal(static_cast<int>(signal.ssi_signo))};
    if (int status = 0; waitpid(program, &status, WNOHANG) == program)
      return WIFSIGNALED(status)
                 ? Ending{Ending::Died, 0, strsignal(WTERMSIG(status))}
                 : Ending{Ending::Exited, WEXITSTATUS(status), ""};
  }
  return {Ending::WroteTooMuch, 0, ""};
}

Ending Keeper::watch(double seconds) {
  Ending ending = wait(seconds);
  while (waitpid(-1, nullptr, WNOHANG) >= 0 && killChildren())
    ;
  for (size_t i = 0; i < captures.size(); ++i)
    while (!overflows && pump(i))
      ;
  return overflows ? Ending{Ending::WroteTooMuch, 0, ""} : ending;
}

Ending runProcess(llvm::function_ref<int()> body, StringRef input,
                  const std::vector<Capture> &captures,
                  const WorkerLimits &limits) {
  MemoryFile in(input);
  // The answer is a byte for the kind, one for the exit status, and the cause.
  auto job = [&](size_t) {
    Keeper keeper(captures);
    Ending ending =
        keeper.start(body, in.fd)
            ? keeper.watch(limits.seconds)
            : Ending{Ending::Died, 0, "cannot start: " + llvm::sys::StrError()};
    return std::string{static_cast<char>(ending.kind),
                       static_cast<char>(ending.exitStatus)} +
           ending.cause;
  };
  // The keeper watches the clock itself, since it must not be killed.
  constexpr double secondsToCleanUp = 60;
  Ending ending;
  runInWorkers(1, {limits.seconds + secondsToCleanUp, limits.bytes, 1}, job,
               [&](size_t, const WorkerOutcome &outcome) {
                 const std::string &text = outcome.text;
                 ending =
                     outcome.kind == WorkerOutcome::Finished
                         ? Ending{static_cast<Ending::Kind>(text[0]),
                                  static_cast<uint8_t>(text[1]), text.substr(2)}
                         : Ending{Ending::Died, 0, text};
               });
  return ending;
}

} // namespace tosatv
