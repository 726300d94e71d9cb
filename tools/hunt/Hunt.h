// Searches generated programs for miscompilations, and keeps one of each cause.
#pragma once

#include "tools/causes/Cause.h"
#include "tools/causes/Coverage.h"
#include "tools/hunt/Generator.h"

namespace tosatv::hunt {

struct Plan {
  Passes passes;
  Generator generator;
  /// Programs to start from.
  std::vector<Chunk> tests;
  uint64_t seed = 0;
  /// It ends at the first of these limits.
  double seconds = 0;
  size_t maxCauses = SIZE_MAX, maxPrograms = SIZE_MAX;
  std::string folder;
};

struct Catch {
  /// See `saveCase`.
  std::string path;
  Finding finding;
  double seconds = 0;
};

struct Outcome {
  /// Each with its catch as the example.
  std::vector<Group> causes() const;

  std::map<Cause, Catch> catches;
  std::map<Cause, int64_t> numFailures;
  /// How many programs had each `Finding::outcome`.
  std::map<std::string, int64_t> counts;
  /// Of the proofs.
  int64_t numVacuous = 0;
  Coverage coverage;
  double seconds = 0;
};

Outcome run(Checker &checker, Plan plan,
            llvm::function_ref<void(const Catch &)> onCatch);

} // namespace tosatv::hunt
