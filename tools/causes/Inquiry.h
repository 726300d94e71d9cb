// Spends blame, triage and shrinking on only a few of many failures.
#pragma once

#include "tools/check/Checker.h"

namespace tosatv {

/// While it lives, `checker` gives verdicts, severities and firings alone.
class Haste {
public:
  explicit Haste(Checker &checker);
  Haste(const Haste &) = delete;
  ~Haste();

private:
  Checker &checker;
  std::function<bool(const Finding &)> wantsBlame;
  bool triages, watches, isOptimistic;
};

/// What notes call the `text` of a finding, in place of a file.
std::string nameOfText(const Finding &finding);

/// Checks the text of each again, with `checker` as it is now. A finding keeps
/// its place. One that gets no answer stays as it was.
void checkAgain(Checker &checker, llvm::ArrayRef<Finding *> findings);

/// Finds the faults of refutations that were found in haste.
class Inquiry {
public:
  /// Those in which the same patterns and folders went wrong in the same way
  /// are taken to have one fault. Only the smallest of them is blamed, and only
  /// if no earlier call has seen its like.
  void blame(Checker &checker, llvm::MutableArrayRef<Finding> findings);

private:
  std::map<std::string, std::string> faults;
};

/// A smaller function on which the same step seems to fail in the same way,
/// with its blame. It may turn out to have another cause.
Finding reduce(Checker &checker, Finding failure);

} // namespace tosatv
