// Writes what a maintainer needs to act on a failure.
#pragma once

#include "tools/causes/Cause.h"
#include "tools/check/Checker.h"

namespace tosatv {

/// Makes the folder, or throws if it cannot be written.
void requireFolder(const std::string &folder);

/// Gives each cause a folder under `root`, with `report.md`, `test.mlir` and,
/// where it can, a program that shows the difference with stock tools.
void writeBugReports(Checker &checker, llvm::ArrayRef<Group> groups,
                     const std::string &root);

} // namespace tosatv
