// Turns the text before and after some passes into findings.
#pragma once

#include "tools/check/Checker.h"

namespace tosatv {

/// An input, and what was made of it.
struct Unit {
  Unit(Chunk source, std::string function, size_t number)
      : source(source), input(source), function(std::move(function)),
        number(number) {}

  /// What the user wrote, and what `mlir-opt` is given.
  Chunk source, input;
  /// Only this function, unless it is empty.
  std::string function;
  /// Of the source, among the inputs of its batch.
  size_t number;
  /// After no passes, after the passes, and after them with `--base-opt`.
  PassOutput before, after, base;
};

/// A finding that says only where it is, and has a hash of the whole source.
Finding findingAt(const Unit &unit, const Passes &passes);

/// What a report shows of a finding.
std::string detailsOf(const Sources &sources, const Finding &finding);

/// It parses, which can crash, so call it in a worker.
std::vector<Finding> compare(Checker &checker, const Unit &unit,
                             const Passes &passes);

} // namespace tosatv
