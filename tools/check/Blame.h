// Finds the pass, and the pattern or folder, behind a refutation.
#pragma once

#include "tools/check/Checker.h"

namespace tosatv {

/// Runs `passes` again with fewer and fewer steps. A step is named only if it
/// is refuted by itself. The search is in a worker of its own, so that nothing
/// that befalls it can cost the refutation.
Inquest findBlame(Checker &checker, Chunk input, const Passes &passes,
                  const FunctionPair &pair, const FunctionResult &refutation);

/// The IR before and after the step, without long stretches that are the same.
void printStep(llvm::raw_ostream &out, const Blame &blame);

} // namespace tosatv
