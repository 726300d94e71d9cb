// Exit codes, and the errors that end a command.
#pragma once

#include "validator/result/Result.h"

namespace tosatv {

enum class Exit : uint8_t {
  Success = 0,
  Refuted = 1,
  Error = 2,
  Inconclusive = 3
};

/// Of two outcomes, the one that a run reports: refuted, then error, then
/// inconclusive.
inline Exit worstOf(Exit a, Exit b) {
  return a == Exit::Success ? b : b == Exit::Success ? a : std::min(a, b);
}

/// Bad usage or bad input. `main` prints it, and exits with `Exit::Error`.
struct UserError : std::exception {
  explicit UserError(const llvm::Twine &message) : message(message.str()) {}
  std::string message;
};

template <typename T> T valueOrThrow(llvm::Expected<T> expected) {
  if (!expected)
    throw UserError(llvm::toString(expected.takeError()));
  return std::move(*expected);
}

/// An error whose diagnostics have been printed.
struct ReportedError : std::exception {};

} // namespace tosatv
