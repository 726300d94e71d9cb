// Searches generated programs for miscompilations, and keeps one of each cause.
#pragma once

#include "tools/check/Checker.h"

namespace tosatv::hunt {

struct Plan {
  Passes passes;
  /// Indices into `allOpMakers`.
  std::vector<unsigned> aims;
  uint64_t seed = 0;
  /// It ends at the first of these limits.
  double seconds = 0;
  size_t maxCauses = SIZE_MAX, maxPrograms = SIZE_MAX;
  std::string folder;
};

struct Catch {
  /// A folder for a miscompilation, and a file for a pass that broke.
  std::string path;
  Finding finding;
  double seconds = 0;
};

struct Outcome {
  std::vector<Catch> catches;
  /// How many programs had each `Finding::outcome`.
  std::map<std::string, int64_t> counts;
  /// Of the proofs.
  int64_t numVacuous = 0;
  double seconds = 0;
};

Outcome run(Checker &checker, const Plan &plan,
            llvm::function_ref<void(const Catch &)> onCatch);

} // namespace tosatv::hunt
