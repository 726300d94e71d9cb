// Picks a command, and turns its errors into messages and exit codes.

#include "encoder/smt/Solver.h"
#include "tools/tosa-tv/Commands.h"
#include "validator/input/Printable.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/WithColor.h"

#include <csignal>
#include <fmt/format.h>
#include <malloc.h>

using namespace tosatv;

static Exit dispatch(llvm::ArrayRef<const char *> arguments) {
  hideLibraryOptions();
  cl::SetVersionPrinter([](llvm::raw_ostream &out) {
    out << "tosa-tv " TOSA_TV_VERSION " (MLIR " LLVM_VERSION_STRING ", Z3 "
        << Solver::version() << ")\n";
  });
  std::string overview =
      "Proves that after.mlir refines before.mlir, or shows an input on which "
      "it does not.\n\n"
      "Exit codes: 0 proved, 1 refuted, 2 error, 3 inconclusive.\n\n"
      "Other commands, each with its own --help:\n";
  std::map<llvm::StringRef, const Command &> commands;
  for (const Command *command = Command::first; command;
       command = command->next)
    commands.emplace(command->name, *command);
  for (const Command &command : llvm::make_second_range(commands)) {
    if (!arguments.empty() && llvm::StringRef(arguments[0]) == command.name)
      return command.run({std::string("tosa-tv ") + command.name,
                          command.summary, arguments.drop_front()});
    overview +=
        fmt::format("  tosa-tv {:9} {}\n", command.name, command.summary);
  }
  if (llvm::StringRef word = arguments.empty() ? "" : arguments[0];
      !word.empty() && llvm::all_of(word, llvm::isAlpha) &&
      !llvm::sys::fs::exists(word))
    throw UserError("'" + word +
                    "' is neither a file nor a command; the commands are " +
                    llvm::join(llvm::make_first_range(commands), ", "));
  return runValidate({"tosa-tv", overview, arguments});
}

static void checkOutput() {
  llvm::outs().flush();
  if (!llvm::outs().has_error())
    return;
  llvm::WithColor::error(llvm::errs(), "tosa-tv")
      << "cannot write the output: " << llvm::outs().error().message() << "\n";
  std::_Exit(static_cast<int>(Exit::Error));
}

int main(int argc, char **argv) {
  // A closed pipe is then a failed write, which is reported below.
  std::signal(SIGPIPE, SIG_IGN);
  // A thread's own heap would grow a page at a time.
  mallopt(M_ARENA_MAX, 1);

  exitWhenOutOfMemory(static_cast<int>(Exit::Error));

  // --help exits by itself. The streams are made first, to outlive the check.
  llvm::outs();
  llvm::errs();
  std::atexit(checkOutput);
  Exit code = Exit::Error;
  runOnDeepStack([&] {
    try {
      code = dispatch(llvm::ArrayRef<const char *>(argv + 1, argc - 1));
    } catch (const UserError &error) {
      llvm::WithColor::error(llvm::errs(), "tosa-tv")
          << printableLines(error.message) << "\n";
    } catch (const ReportedError &) {
      code = Exit::Error;
    }
  });
  checkOutput();
  // Tearing down LLVM's globals would take longer than most validations.
  std::_Exit(static_cast<int>(code));
}
