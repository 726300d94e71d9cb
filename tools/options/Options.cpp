#include "tools/options/Options.h"

#include "validator/support/Errors.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Threading.h"

namespace tosatv {

void hideLibraryOptions() {
  auto &options = cl::getRegisteredOptions();
  for (llvm::StringRef name : llvm::to_vector(llvm::make_first_range(options)))
    if (name != "help" && name != "h" && name != "version")
      options.erase(name);
}

void CommandLine::parse() const {
  std::vector<const char *> argv{name.c_str()};
  llvm::append_range(argv, arguments);
  std::string errors;
  llvm::raw_string_ostream stream(errors);
  if (cl::ParseCommandLineOptions(static_cast<int>(argv.size()), argv.data(),
                                  overview, &stream))
    return;
  llvm::errs() << errors;
  if (llvm::StringRef(errors).contains("Unknown command line argument")) {
    auto names =
        llvm::to_vector(llvm::make_first_range(cl::getRegisteredOptions()));
    llvm::sort(names);
    llvm::errs() << name << ": the options are";
    for (llvm::StringRef option : names)
      llvm::errs() << (option.size() == 1 ? " -" : " --") << option;
    llvm::errs() << (advice.empty() ? "" : "; ") << advice << "\n";
  }
  throw ReportedError();
}

void ExecuteOption::requireExact(const Reading &reading) const {
  if (executes && relationOf(reading) != Relation::Exact)
    throw UserError(
        "--execute compares bits, so it takes no --tolerance and no "
        "arithmetic=real");
}

Reading ReadingOptions::reading() const {
  return valueOrThrow(Reading::parse(spec, pins));
}

ValidationOptions SharedOptions::validation() const {
  constexpr unsigned maxUnroll = 1024;
  if (unroll == 0 || unroll > maxUnroll)
    throw UserError("--unroll must be from 1 to " + llvm::Twine(maxUnroll));
  ValidationOptions options{reading(), limits().seconds, unroll};
  options.audit = audit;
  for (const std::string &bound : tolerances)
    if (llvm::Error error = options.reading.tolerance.add(bound))
      throw UserError(llvm::toString(std::move(error)));
  if (options.reading.tolerance && options.reading.has(Knob::RealArithmetic))
    throw UserError("--tolerance bounds rounding errors, of which there are "
                    "none under arithmetic=real");
  if (!dumpDirectory.empty()) {
    std::error_code error = llvm::sys::fs::create_directories(dumpDirectory);
    if (error || !llvm::sys::fs::is_directory(dumpDirectory) ||
        !llvm::sys::fs::can_write(dumpDirectory))
      throw UserError("cannot write to the folder '" + dumpDirectory + "'" +
                      (error ? ": " + error.message() : ""));
    options.dumpPrefix = dumpDirectory + "/";
  }
  return options;
}

static uint64_t parseSize(llvm::StringRef given) {
  llvm::StringRef text = given;
  uint64_t amount = 0;
  bool isNumber = !text.consumeInteger(10, amount);
  if (!text.consume_back("iB"))
    text.consume_back_insensitive("B");
  size_t unit = text.empty() ? 1
                : text.size() == 1
                    ? llvm::StringRef("KMGT").find_insensitive(text[0])
                    : llvm::StringRef::npos;
  if (!isNumber || amount == 0 || unit == llvm::StringRef::npos ||
      amount >> (50 - 10 * unit) != 0)
    throw UserError("--memory-limit must be a size such as 512M or 4G, not '" +
                    given + "'");
  return amount << (10 * (unit + 1));
}

WorkerLimits SharedOptions::limits() const {
  constexpr double maxSeconds = 1e6;
  if (!(timeout > 0 && timeout <= maxSeconds))
    throw UserError("--timeout must be above 0 and at most 1000000 seconds");
  // A bound on an error may take a run of each f32.
  constexpr double secondsWithTolerance = 120;
  bool takesLonger = !tolerances.empty() && timeout.getNumOccurrences() == 0;
  return {takesLonger ? secondsWithTolerance : timeout, parseSize(memoryLimit),
          jobs ? jobs.getValue()
               : llvm::hardware_concurrency().compute_thread_count()};
}

} // namespace tosatv
