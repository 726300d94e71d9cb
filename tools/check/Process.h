// Runs a program that cannot be trusted to end, to be brief or to clean up.
#pragma once

#include "validator/support/Workers.h"

#include "llvm/ADT/StringRef.h"

#include <vector>

namespace tosatv {

/// A file in memory, which a child inherits and which leaves nothing behind.
class MemoryFile {
public:
  explicit MemoryFile(llvm::StringRef text = "");
  MemoryFile(const MemoryFile &) = delete;
  ~MemoryFile();

  std::string read() const;

  const int fd;
};

/// Keeps what a program writes to the descriptor `source`.
struct Capture {
  int source;
  const MemoryFile &file;
  uint64_t maxBytes;
  /// Whether it drops what is beyond `maxBytes`, or else ends the program.
  bool dropsExcess = false;
};

struct Ending {
  enum Kind : uint8_t { Exited, Died, TimedOut, WroteTooMuch };

  Kind kind = Exited;
  int exitStatus = 0;
  /// What it died of.
  std::string cause;
};

/// Calls `body` in a new process, which exits with what that returns. No
/// process that it starts outlives this call, or this process if that is
/// killed.
Ending runProcess(llvm::function_ref<int()> body, llvm::StringRef input,
                  const std::vector<Capture> &captures,
                  const WorkerLimits &limits);

} // namespace tosatv
