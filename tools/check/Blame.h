// Finds the pass, and the pattern or folder, behind a refutation.
#pragma once

#include "tools/check/Checker.h"
#include "validator/decide/Chain.h"

namespace tosatv {

/// Runs `passes` again with fewer and fewer steps. A step is named only if it
/// is refuted by itself. The search is in a worker of its own, so that nothing
/// that befalls it can cost the refutation. With a `suspect`, that pass is
/// known to be refuted by itself, and the functions in `pair` may not be.
Inquest findBlame(Checker &checker, Chunk input, const Passes &passes,
                  const FunctionPair &pair, const FunctionResult &refutation,
                  llvm::StringRef suspect = "");

/// The blame of a refuted step, where the passes cannot be run again.
Blame blameStep(const Chain &chain);

/// The IR before and after the step, without long stretches that are the same.
void printStep(llvm::raw_ostream &out, const Blame &blame);

} // namespace tosatv
