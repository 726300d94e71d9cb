// Counts what each pattern and folder did, and finds those that did nothing.
#pragma once

#include "tools/check/Checker.h"

namespace tosatv {

class Coverage {
public:
  void add(const Finding &finding);
  /// Lists what never fired, where that can be known.
  void finish(Checker &checker);

  /// Whether folders fired, and no pattern did.
  bool hasOnlyFolds() const;
  /// The built-in passes that ran, and changed nothing.
  std::vector<std::string> idlePasses() const;

  void print(llvm::raw_ostream &out) const;
  /// Adds "patterns", and "never_fired" if that is known.
  void addTo(llvm::json::Object &report) const;

private:
  /// Each counts functions, and the last four add up to the first.
  struct Counts {
    int64_t fired = 0, proved = 0, refuted = 0, inconclusive = 0,
            sameAsBase = 0;
  };

  std::map<std::string, Counts> counts;
  std::set<std::string> tried;
  /// Whether each has changed a function.
  std::map<std::string, bool> passes;
  /// Of the ops that `canonicalize` was given.
  std::set<std::string> dialects;
  std::optional<std::vector<std::string>> neverFired;
};

} // namespace tosatv
