// The errors that end a command.
#pragma once

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

namespace tosatv {

/// Bad usage or bad input. `main` prints it, and exits with 2.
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
