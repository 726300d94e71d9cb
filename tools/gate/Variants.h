// Checks the passes on variants of the tests.
#pragma once

#include "tools/check/Checker.h"

namespace tosatv {

/// The findings of up to `count` variants of each of `tests`. Those of one test
/// depend only on its text, the passes and `seed`.
std::vector<Finding> checkVariants(Checker &checker,
                                   llvm::ArrayRef<Finding> tests, size_t count,
                                   uint64_t seed);

} // namespace tosatv
