// The commands of the tool. Each may throw `UserError` or `ReportedError`.
#pragma once

#include "tools/options/Options.h"
#include "tools/report/Exit.h"
#include "validator/support/Errors.h"

namespace tosatv {

/// Defining one at namespace scope adds `tosa-tv NAME`.
struct Command {
  Command(const char *name, const char *summary,
          Exit (*run)(const CommandLine &)) noexcept
      : name(name), summary(summary), run(run),
        next(std::exchange(first, this)) {}

  const char *name, *summary;
  Exit (*run)(const CommandLine &);

  const Command *next;
  static inline const Command *first = nullptr;
};

/// The command without a name.
Exit runValidate(const CommandLine &command);

} // namespace tosatv
