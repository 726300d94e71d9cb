// Stores what a hunt has found.
#pragma once

#include "tools/check/Checker.h"

namespace tosatv::hunt {

/// Returns its path: a folder for a miscompilation, and a file for a pass that
/// broke.
std::string saveCase(Checker &checker, const std::string &folder,
                     const Finding &finding);

} // namespace tosatv::hunt
