#include "tools/check/Optimizer.h"

#include "tools/check/BuiltInOpt.h"
#include "validator/support/Errors.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

#include <csignal>
#include <cstring>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using llvm::ArrayRef;
using llvm::StringRef;

namespace tosatv {
namespace {

/// A file in memory, which a child inherits and which leaves nothing behind.
class MemoryFile {
public:
  explicit MemoryFile(StringRef text = "") : fd(memfd_create("tosa-tv", 0)) {
    if (fd < 0)
      throw UserError("cannot make a file in memory: " + llvm::sys::StrError());
    llvm::raw_fd_ostream(fd, /*shouldClose=*/false) << text;
    lseek(fd, 0, SEEK_SET);
  }
  MemoryFile(const MemoryFile &) = delete;
  ~MemoryFile() { close(fd); }

  std::string read() const {
    auto buffer = llvm::MemoryBuffer::getOpenFile(fd, "", -1);
    return buffer ? (*buffer)->getBuffer().str() : "";
  }

  const int fd;
};

} // namespace

Optimizer::Optimizer(StringRef program, ArrayRef<std::string> extraArguments,
                     WorkerLimits limits)
    : extraArguments(extraArguments), limits(limits) {
  // A short limit for proofs must not pass for a pass that hangs.
  constexpr double minSeconds = 30;
  this->limits.seconds = std::max(limits.seconds, minSeconds);
  if (program.empty()) {
    prepareBuiltInOpt();
    return;
  }
  llvm::ErrorOr<std::string> found = llvm::sys::findProgramByName(program);
  if (!found || !llvm::sys::fs::can_execute(*found))
    throw UserError("cannot run '" + program + "': no such program");
  path = *found;
  shownName = program.str();
  std::string banner = invoke("", {"--version"}).out;
  StringRef(banner).split("LLVM version ").second.consumeInteger(10, version);
}

/// Returns the status as `waitpid` gives it.
static int spawn(std::vector<const char *> arguments) {
  arguments.push_back(nullptr);
  pid_t child = fork();
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    execv(arguments[0], const_cast<char **>(arguments.data()));
  }
  if (child <= 0) {
    llvm::errs() << "cannot run it: " << llvm::sys::StrError() << "\n";
    _exit(1);
  }
  int status = 0;
  llvm::sys::RetryAfterSignal(-1, waitpid, child, &status, 0);
  return status;
}

Optimizer::Transcript Optimizer::invoke(StringRef input,
                                        std::vector<std::string> arguments,
                                        int64_t stopAfter) const {
  // Plugins must be loaded before their passes are named.
  arguments.insert(arguments.begin(), extraArguments.begin(),
                   extraArguments.end());
  std::vector<const char *> argv{isBuiltIn() ? "mlir-opt" : path.c_str()};
  for (const std::string &argument : arguments)
    argv.push_back(argument.c_str());

  MemoryFile in(input), out, errors;
  auto job = [&](size_t) {
    dup2(in.fd, STDIN_FILENO);
    dup2(out.fd, STDOUT_FILENO);
    dup2(errors.fd, STDERR_FILENO);
    setenv("LLVM_DISABLE_SYMBOLIZATION", "1", /*overwrite=*/0);
    return std::to_string(isBuiltIn()
                              ? W_EXITCODE(runBuiltInOpt(argv, stopAfter), 0)
                              : spawn(argv));
  };
  Transcript transcript;
  runInWorkers(1, limits, job, [&](size_t, const WorkerOutcome &outcome) {
    int status = 0;
    llvm::to_integer(outcome.text, status);
    transcript.timedOut = outcome.kind == WorkerOutcome::TimedOut;
    if (outcome.exitStatus == 1)
      status = W_EXITCODE(1, 0);
    else if (outcome.kind != WorkerOutcome::Finished)
      transcript.ending = outcome.text;
    else if (WIFSIGNALED(status))
      transcript.ending = strsignal(WTERMSIG(status));
    else if (WEXITSTATUS(status) > 1)
      transcript.ending = "exit status " + std::to_string(WEXITSTATUS(status));
    transcript.status = !transcript.ending.empty() ? PassOutput::Crashed
                        : status != 0              ? PassOutput::Failed
                                                   : PassOutput::Ok;
  });
  transcript.out = out.read();
  transcript.errors = errors.read();
  return transcript;
}

llvm::StringSet<> Optimizer::listPasses() const {
  // Unlike --list-passes, the help has the pipelines, and every version has it.
  std::string help = invoke("", {"--help"}).out;
  llvm::StringSet<> names;
  size_t passIndent = 0;
  for (StringRef line : llvm::split(help, '\n')) {
    size_t indent = line.find_first_not_of(' ');
    line = line.trim();
    if (line == "Passes:" || line == "Pass Pipelines:")
      passIndent = indent + 2;
    else if (passIndent && indent == passIndent && line.consume_front("--"))
      names.insert(line.split(' ').first);
    else if (indent < passIndent && line.starts_with("--"))
      passIndent = 0;
  }
  return names;
}

Optimizer::Transcript Optimizer::transform(Chunk input, const Passes &passes,
                                           ArrayRef<std::string> more,
                                           int64_t stopAfter) const {
  std::vector<std::string> arguments{
      "--allow-unregistered-dialect", "--mlir-disable-threading",
      "--mlir-print-op-generic", "--mlir-print-op-on-diagnostic=false"};
  llvm::append_range(arguments, more);
  llvm::append_range(arguments, passes);
  return invoke(std::string(input.linesBefore, '\n') + input.text.str(),
                arguments, stopAfter);
}

PassOutput Optimizer::outputOf(Transcript transcript, Chunk input) {
  if (transcript.status == PassOutput::Ok)
    return {PassOutput::Ok, std::move(transcript.out)};
  constexpr size_t maxLines = 8, maxWidth = 400;
  std::vector<std::string> lines;
  if (!transcript.ending.empty())
    lines.push_back(transcript.ending);
  for (StringRef line : llvm::split(transcript.errors, '\n')) {
    if (line.starts_with("PLEASE submit") || lines.size() == maxLines)
      break;
    StringRef file = line.consume_front("<stdin>") ? input.file : "";
    if (!line.empty())
      lines.push_back((file + line.take_front(maxWidth)).str());
  }
  return {transcript.status, llvm::join(lines, "\n"), transcript.timedOut};
}

PassOutput Optimizer::run(Chunk input, const Passes &passes,
                          Cutoff cutoff) const {
  std::vector<std::string> more;
  for (auto [tag, count] : {std::pair("pass-execution", cutoff.passes),
                            std::pair("apply-pattern", cutoff.patterns)})
    if (count >= 0)
      more.push_back(fmt::format(
          "--mlir-debug-counter={0}-skip=0,{0}-count={1}", tag, count));
  PassOutput output = outputOf(transform(input, passes, more), input);
  if (output.isOk() && StringRef(output.text).trim().empty())
    return {PassOutput::Failed, "'" + shownName + "' wrote nothing"};
  return output;
}

std::optional<std::string>
Optimizer::findObjection(const Passes &passes) const {
  // Some passes object to an empty module, so none is run where that can be
  // had.
  PassOutput output =
      run({"<empty>", "module {}"}, passes, {isOlder() ? -1 : 0});
  if (output.isOk())
    return std::nullopt;
  return fmt::format("'{}' cannot run{}{}: {}", shownName,
                     passes.empty() ? "" : " ", llvm::join(passes, " "),
                     output.text);
}

void Optimizer::requireRunnable(const Passes &passes) const {
  if (std::optional<std::string> objection = findObjection(passes))
    throw UserError(*objection);
}

PassOutput Optimizer::snapshot(Chunk input, const Passes &passes,
                               int64_t patterns) const {
  return isBuiltIn() ? outputOf(transform(input, passes, {}, patterns), input)
                     : PassOutput();
}

std::vector<PassOutput> Optimizer::runAll(ArrayRef<Chunk> inputs,
                                          const Passes &passes) const {
  Transcript together;
  if (inputs.size() > 1) {
    std::string joined = llvm::join(
        llvm::map_range(inputs, [](Chunk input) { return input.text; }),
        "\n// -----\n");
    together = transform({"", joined}, passes, {"--split-input-file"});
  }
  std::vector<Chunk> parts = Sources::split({"", together.out});
  bool isUsable =
      together.status != PassOutput::Crashed && parts.size() == inputs.size();
  std::vector<PassOutput> outputs;
  for (auto [i, input] : llvm::enumerate(inputs))
    outputs.push_back(isUsable && !parts[i].text.trim().empty()
                          ? PassOutput{PassOutput::Ok, parts[i].text.str()}
                          : run(input, passes));
  return outputs;
}

/// The class and the flag of each pass that --mlir-print-ir-before-all names.
static std::vector<std::pair<StringRef, StringRef>> passesIn(StringRef dumps) {
  std::vector<std::pair<StringRef, StringRef>> passes;
  for (StringRef line : llvm::split(dumps, '\n'))
    if (line.consume_front("// -----// IR Dump Before ")) {
      auto [name, flag] = line.take_front(line.find(" //---")).rsplit(" (");
      if (flag.empty())
        std::tie(name, flag) = name.split(": ");
      flag = flag.take_front(flag.find_first_of("){ "));
      passes.emplace_back(name, flag.empty() ? name : flag);
    }
  return passes;
}

static constexpr const char *dumpsPasses = "--mlir-print-ir-before-all",
                            *elides = "--mlir-elide-elementsattrs-if-larger=4";

PassOutput Optimizer::diagnose(Chunk input, const Passes &passes,
                               PassOutput failure) const {
  if (failure.timedOut)
    return {failure.status, "the passes did not end: " + failure.text};
  Transcript verified = transform(input, passes, {dumpsPasses, elides});
  auto started = passesIn(verified.errors);
  if (started.empty())
    return {failure.status, "the passes cannot be run: " + failure.text};
  // If it gets further without the verifier, the verifier is what stopped it.
  if (failure.status == PassOutput::Failed) {
    Transcript unverified =
        transform(input, passes, {dumpsPasses, elides, "--verify-each=false"});
    if (unverified.status == PassOutput::Ok ||
        passesIn(unverified.errors).size() > started.size())
      failure.status = PassOutput::InvalidIR;
  }
  return {failure.status,
          fmt::format("the pass '{}' {}: {}", started.back().second.str(),
                      failure.status == PassOutput::Failed ? "failed"
                      : failure.status == PassOutput::Crashed
                          ? "crashed"
                          : "wrote invalid IR",
                      failure.text)};
}

std::vector<Action> Optimizer::trace(Chunk input, const Passes &passes) const {
  MemoryFile log;
  Transcript transcript =
      transform(input, passes,
                {dumpsPasses, elides,
                 fmt::format("--log-actions-to=/dev/fd/{}", log.fd)});
  if (transcript.status != PassOutput::Ok)
    return {};
  llvm::StringMap<StringRef> flags;
  for (auto pass : passesIn(transcript.errors))
    flags.insert(pass);

  std::vector<Action> actions;
  std::string lines = log.read();
  for (StringRef line : llvm::split(lines, '\n')) {
    line = line.split(") Action `").second;
    if (line.consume_front("pass-execution` running `")) {
      // The pass manager's own adaptors get no name.
      actions.push_back({true, flags.lookup(line.split('`').first).str(), ""});
    } else if (line.consume_front("apply-pattern pattern: ")) {
      size_t end = std::min(line.find(" (%"), line.find(" (\""));
      StringRef name = line.take_front(end),
                op = line.substr(end).split('"').second.split('"').first;
      name.consume_front("(anonymous namespace)::");
      name.consume_front("{anonymous}::");
      actions.push_back({false, name.str(), op.str()});
    }
  }
  return actions;
}

} // namespace tosatv
