#include "validator/input/Watchdog.h"

#include <atomic>
#include <csignal>
#include <sys/time.h>
#include <tuple>
#include <unistd.h>

namespace tosatv {

/// A signal handler has no other way to its data.
static std::atomic<const Watchdog *> onDuty;

/// Zero turns it off.
static void setTimer(double seconds) {
  constexpr int64_t million = 1'000'000;
  auto micros = static_cast<int64_t>(seconds * million);
  itimerval timer{{}, {micros / million, micros % million}};
  setitimer(ITIMER_PROF, &timer, nullptr);
}

void Watchdog::bite(int) {
  const Watchdog *self = onDuty;
  if (!self)
    return;
  std::ignore =
      write(STDERR_FILENO, self->lastWords.data(), self->lastWords.size());
  _exit(self->status);
}

Watchdog::Watchdog(double seconds, std::string lastWords, int status)
    : lastWords(std::move(lastWords)), status(status) {
  onDuty = this;
  std::signal(SIGPROF, bite);
  setTimer(seconds);
}

Watchdog::~Watchdog() {
  setTimer(0);
  onDuty = nullptr;
}

} // namespace tosatv
