// The flags that only some commands have.
#pragma once

#include "tools/causes/BugReport.h"
#include "tools/options/Options.h"

namespace tosatv {

/// For the commands that run passes.
struct OptimizerOptions {
  /// Throws at a value that is out of range.
  CheckOptions with(const SharedOptions &shared) const {
    CheckOptions options;
    options.validation = shared.validation();
    options.limits = shared.limits();
    options.function = llvm::StringRef(shared.function).ltrim('@').str();
    options.program = program;
    options.arguments.assign(arguments.begin(), arguments.end());
    return options;
  }

  cl::opt<std::string> program{
      "opt",
      cl::desc("Run the passes with this mlir-opt, not the built-in one"),
      cl::value_desc("path")};
  cl::list<std::string> arguments{
      "opt-arg", cl::desc("Give mlir-opt this too, as to load a plugin"),
      cl::value_desc("argument")};
};

struct BugReportOption {
  /// Throws if the folder cannot be written. Call it before the run.
  void prepare() const {
    if (!folder.empty())
      requireFolder(folder);
  }
  void write(Checker &checker, llvm::ArrayRef<Group> causes) const {
    if (!folder.empty())
      writeBugReports(checker, causes, folder);
  }

  cl::opt<std::string> folder{
      "reproducer",
      cl::desc("Write a bug report and a lit test here, for each cause"),
      cl::value_desc("folder")};
};

/// For the commands that validate nothing.
struct ParseTimeoutOption {
  /// Throws at a value that is out of range.
  double seconds() const {
    constexpr double maxSeconds = 1e6;
    if (!(timeout > 0 && timeout <= maxSeconds))
      throw UserError("--timeout must be above 0 and at most 1000000 seconds");
    return timeout;
  }

  cl::opt<double> timeout{"timeout",
                          cl::desc("The time limit for parsing (default 30)"),
                          cl::value_desc("seconds"), cl::init(30)};
};

} // namespace tosatv
