// Bounds work that can be neither interrupted nor moved to a worker, as MLIR's
// parser: it has no hook, and its result must be in this process.
#pragma once

#include <string>

namespace tosatv {

/// Ends the process if it spends `seconds` of processor time, which a busy
/// machine does not stretch, while this lives. Only one may live at a time.
class Watchdog {
public:
  /// It writes `lastWords` to standard error, and exits with `status`.
  Watchdog(double seconds, std::string lastWords, int status);
  Watchdog(const Watchdog &) = delete;
  ~Watchdog();

private:
  static void bite(int signal);

  std::string lastWords;
  int status;
};

} // namespace tosatv
