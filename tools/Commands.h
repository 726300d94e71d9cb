// The commands of the tool. Each may throw `UserError` or `ReportedError`.
#pragma once

#include "tools/Errors.h"
#include "tools/Options.h"

namespace tosatv {

Exit runValidate(const CommandLine &command);
Exit runOps(const CommandLine &command);
Exit runReadings(const CommandLine &command);

} // namespace tosatv
