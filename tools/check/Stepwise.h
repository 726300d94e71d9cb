// Goes through a run pass by pass.
#pragma once

#include "tools/check/Comparison.h"

namespace tosatv {

/// Runs the passes again, and improves each finding that is not decided. It
/// parses, so call it in a worker.
void followPasses(Checker &checker, const Unit &unit, const Passes &passes,
                  std::vector<Finding> &findings);

/// The findings for the dumps at `path`, which start from `input` if that is
/// given. Throws if they show no step, or no function.
std::vector<Finding> checkDumps(Checker &checker, std::optional<Chunk> input,
                                llvm::StringRef path);

} // namespace tosatv
