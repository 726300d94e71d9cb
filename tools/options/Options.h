// The options that the commands share.
#pragma once

#include "validator/decide/Validate.h"
#include "validator/support/Workers.h"

#include "llvm/Support/CommandLine.h"

namespace tosatv {

namespace cl = llvm::cl;

/// A command's name and arguments. It declares its options as locals, and then
/// calls `parse`.
struct CommandLine {
  /// Throws on bad usage.
  void parse() const;

  std::string name;
  llvm::StringRef overview;
  llvm::ArrayRef<const char *> arguments;
  /// What to say of an unknown option.
  llvm::StringRef advice = "";
};

/// Removes the options that LLVM declares for its own tools.
void hideLibraryOptions();

/// Takes from a command the shared options that mean nothing to it.
inline void removeOptions(std::initializer_list<cl::Option *> options) {
  for (cl::Option *option : options)
    option->removeArgument();
}

struct JsonOption {
  cl::opt<bool> json{"json", cl::desc("Print the report alone, as JSON")};
};

struct ExecuteOption {
  /// Throws if it is given, and `reading` does not compare bits.
  void requireExact(const Reading &reading) const;

  cl::opt<bool> executes{"execute",
                         cl::desc("Compile and run what cannot be decided. "
                                  "This runs native code from the input")};
};

struct ReadingOptions {
  /// Throws at an unknown version, knob or value.
  Reading reading() const;

  cl::opt<std::string> spec{
      "spec", cl::desc("The specification: 1.0 (default), 1.1, 0.23 or mlir"),
      cl::value_desc("version"), cl::init("1.0")};
  cl::list<std::string> pins{
      "reading", cl::desc("Pin a knob on both sides; see `tosa-tv readings`"),
      cl::value_desc("knob=value")};
};

struct SharedOptions : JsonOption, ReadingOptions {
  /// Each of these throws at a value that is out of range.
  ValidationOptions validation() const;
  WorkerLimits limits() const;

  cl::list<std::string> tolerances{
      "tolerance",
      cl::desc("How far a float result may be off: Nulp, a distance, or spec"),
      cl::value_desc("bound")};
  cl::opt<std::string> function{"function", cl::desc("Only this function"),
                                cl::value_desc("name")};
  cl::opt<double> timeout{"timeout",
                          cl::desc("The time limit for each function (default "
                                   "30, or 120 with --tolerance)"),
                          cl::value_desc("seconds"), cl::init(30)};
  cl::opt<std::string> memoryLimit{
      "memory-limit",
      cl::desc("The memory limit for each function, in MiB or with a unit "
               "(default 4G)"),
      cl::value_desc("size"), cl::init("4G")};
  cl::opt<unsigned> jobs{
      "j",
      cl::desc(
          "How many functions to work on at once (default: one for each core)"),
      cl::Prefix};
  cl::opt<unsigned> unroll{"unroll",
                           cl::desc("The sizes and trip counts that a bounded "
                                    "verdict covers (default 4)"),
                           cl::init(4)};
  cl::opt<bool> split{
      "split-input-file",
      cl::desc("Treat each `// -----` chunk as a file of its own")};
  cl::opt<std::string> dumpDirectory{
      "dump-smt", cl::desc("Write each solver query to this folder"),
      cl::value_desc("folder")};
  cl::opt<AuditMode> audit{
      "audit", cl::desc("How to check each proof again"),
      cl::values(clEnumValN(AuditMode::Off, "off", "not at all"),
                 clEnumValN(AuditMode::Sample, "sample",
                            "run each step on samples (default)"),
                 clEnumValN(AuditMode::Solver, "solver",
                            "also prove each scalar step with Z3")),
      cl::init(AuditMode::Sample)};
  cl::opt<bool> stats{
      "stats", cl::desc("Say where the time went, and which rules were used")};
};

} // namespace tosatv
