#include "tools/check/Optimizer.h"

#include "tools/check/Inference.h"
#include "tools/check/Process.h"
#include "validator/support/Errors.h"
#include "validator/support/Files.h"
#include "validator/upgrade/Lexer.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

#include <fmt/format.h>
#include <unistd.h>

using llvm::ArrayRef;
using llvm::StringRef;

namespace tosatv {

using Limit = PassOutput::Limit;

Optimizer::Optimizer(StringRef program, ArrayRef<std::string> extraArguments,
                     WorkerLimits limits)
    : extraArguments(extraArguments), limits(limits) {
  if (program.empty()) {
    prepareBuiltInOpt();
    return;
  }
  llvm::ErrorOr<std::string> found = llvm::sys::findProgramByName(program);
  if (!found || !llvm::sys::fs::can_execute(*found))
    throw UserError("cannot run '" + program + "': no such program");
  path = *found;
  protectInput(path);
  shownName = program.str();
  version = versionIn(invoke("", {"--version"}).out).value_or(version);
}

/// Returns only if it cannot.
static int execute(std::vector<const char *> arguments) {
  arguments.push_back(nullptr);
  execv(arguments[0], const_cast<char **>(arguments.data()));
  llvm::errs() << "cannot run it: " << llvm::sys::StrError() << "\n";
  return 1;
}

/// Several copies of an output are held, and then its IR. The generic form of
/// an input is some times longer than the input.
static uint64_t maxOutputBytes(uint64_t memoryBytes, uint64_t inputBytes) {
  return std::max<uint64_t>(memoryBytes / 32, 16 << 20) + 16 * inputBytes;
}

Optimizer::Transcript Optimizer::invoke(StringRef input,
                                        std::vector<std::string> arguments,
                                        Detail detail, Hooks hooks) const {
  MemoryFile out, errors, log;
  constexpr uint64_t maxErrorBytes = 1 << 20;
  uint64_t maxBytes = maxOutputBytes(limits.bytes, input.size());
  bool hasDumps = detail & (Detail::Dumps | Detail::States);
  if (detail & Detail::States)
    maxBytes = std::max(maxBytes, limits.bytes / 4);
  std::vector<Capture> captures{{STDOUT_FILENO, out, maxBytes},
                                {STDERR_FILENO, errors,
                                 hasDumps ? maxBytes : maxErrorBytes,
                                 /*dropsExcess=*/!hasDumps}};
  if (detail & Detail::States)
    arguments.insert(arguments.begin(), {"--mlir-print-ir-before-all",
                                         "--mlir-print-ir-after-all"});
  if (detail & Detail::Dumps)
    arguments.insert(arguments.begin(),
                     {"--mlir-print-ir-before-all",
                      "--mlir-elide-elementsattrs-if-larger=4"});
  if (detail & Detail::Actions)
    arguments.insert(arguments.begin(),
                     fmt::format("--log-actions-to=/dev/fd/{}", log.fd));
  if (detail & Detail::Actions || hooks.watch != Watch::Nothing)
    captures.push_back({log.fd, log, maxBytes,
                        /*dropsExcess=*/hooks.watch != Watch::Nothing});
  // Plugins must be loaded before their passes are named.
  arguments.insert(arguments.begin(), extraArguments.begin(),
                   extraArguments.end());
  std::vector<const char *> argv{isBuiltIn() ? "mlir-opt" : path.c_str()};
  for (const std::string &argument : arguments)
    argv.push_back(argument.c_str());

  WorkerLimits allowed = limits;
  allowed.seconds =
      std::min(limits.seconds,
               std::chrono::duration<double>(stopsAt - Clock::now()).count());
  auto body = [&] {
    setenv("LLVM_DISABLE_SYMBOLIZATION", "1", /*overwrite=*/0);
    return isBuiltIn() ? runBuiltInOpt(argv, hooks, log.fd) : execute(argv);
  };
  Ending ending = allowed.seconds > 0
                      ? runProcess(body, input, captures, allowed)
                      : Ending{Ending::TimedOut, 0, ""};

  Transcript transcript;
  transcript.status = PassOutput::Crashed;
  switch (ending.kind) {
  case Ending::Exited:
    if (ending.exitStatus > 1)
      transcript.ending = fmt::format("exit status {}", ending.exitStatus);
    else
      transcript.status =
          ending.exitStatus == 0 ? PassOutput::Ok : PassOutput::Failed;
    break;
  case Ending::Died:
    transcript.ending = ending.cause;
    break;
  case Ending::TimedOut:
    transcript.limit =
        allowed.seconds < limits.seconds ? Limit::Stop : Limit::Time;
    transcript.ending =
        transcript.limit == Limit::Stop
            ? "the time for the whole run was up"
            : fmt::format("the time limit of {} s ran out; --timeout raises it",
                          limits.seconds);
    break;
  case Ending::WroteTooMuch:
    transcript.limit = Limit::Output;
    transcript.ending = fmt::format(
        "the output limit of {} MiB ran out; --memory-limit raises it",
        maxBytes >> 20);
    return transcript;
  }
  transcript.out = out.read();
  transcript.errors = errors.read();
  transcript.log = log.read();
  return transcript;
}

llvm::StringSet<> Optimizer::listPasses() const {
  // Unlike --list-passes, the help has the pipelines, and every version has it.
  return passesInHelp(invoke("", {"--help"}).out);
}

Optimizer::Transcript Optimizer::transform(Chunk input, const Passes &passes,
                                           ArrayRef<std::string> more,
                                           Detail detail, Hooks hooks) const {
  std::vector<std::string> arguments{
      "--allow-unregistered-dialect", "--mlir-disable-threading",
      "--mlir-print-op-generic", "--mlir-print-op-on-diagnostic=false"};
  llvm::append_range(arguments, more);
  llvm::append_range(arguments, passes);
  return invoke(std::string(input.linesBefore, '\n') + input.text.str(),
                arguments, detail, hooks);
}

PassOutput Optimizer::outputOf(Transcript transcript, Chunk input) {
  if (transcript.status == PassOutput::Ok)
    return {PassOutput::Ok, std::move(transcript.out)};
  std::vector<std::string> lines = excerptOf(transcript.errors, input.file);
  if (!transcript.ending.empty())
    lines.insert(lines.begin(), transcript.ending);
  return {transcript.status, llvm::join(lines, "\n"), transcript.limit};
}

/// Such a text must not pass for a module that lost its functions.
static bool isBlank(StringRef text) { return Lexer(text).peek().empty(); }

PassOutput Optimizer::run(Chunk input, const Passes &passes,
                          Cutoff cutoff) const {
  std::vector<std::string> more;
  for (auto [tag, count] : {std::pair("pass-execution", cutoff.passes),
                            std::pair("apply-pattern", cutoff.patterns)})
    if (count >= 0)
      more.push_back(fmt::format(
          "--mlir-debug-counter={0}-skip=0,{0}-count={1}", tag, count));
  PassOutput output = outputOf(transform(input, passes, more), input);
  if (output.isOk() && isBlank(output.text))
    return {PassOutput::Failed, "'" + shownName + "' wrote nothing"};
  return output;
}

std::string Optimizer::show(Chunk input, const Passes &passes) const {
  std::vector<std::string> arguments{"--allow-unregistered-dialect",
                                     "--mlir-disable-threading"};
  llvm::append_range(arguments, passes);
  Transcript transcript = invoke(input.text, arguments);
  return transcript.status == PassOutput::Ok
             ? StringRef(transcript.out).rtrim().str() + "\n"
             : "";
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
    throw UserError(
        *objection +
        (isBuiltIn() && saysPassIsUnknown(*objection)
             ? "\nMLIR " + std::to_string(version) +
                   " has no such pass; name an mlir-opt that has it with --opt"
             : ""));
}

PassOutput Optimizer::snapshot(Chunk input, const Passes &passes,
                               int64_t patterns) const {
  return isBuiltIn() ? outputOf(transform(input, passes, {}, Detail::Errors,
                                          {patterns}),
                                input)
                     : PassOutput();
}

Optimizer::Transcript Optimizer::transformAll(ArrayRef<Chunk> inputs,
                                              const Passes &passes,
                                              std::vector<std::string> more,
                                              Detail detail,
                                              Hooks hooks) const {
  std::string joined = llvm::join(
      llvm::map_range(inputs, [](Chunk input) { return input.text; }),
      "\n// -----\n");
  if (inputs.size() > 1)
    more.emplace_back("--split-input-file");
  return transform({"", joined}, passes, more, detail, hooks);
}

std::vector<PassOutput> Optimizer::outputsOf(const Transcript &together,
                                             ArrayRef<Chunk> inputs,
                                             const Passes &passes) const {
  std::vector<Chunk> parts = Sources::split({"", together.out});
  bool isUsable =
      together.status != PassOutput::Crashed && parts.size() == inputs.size();
  std::vector<PassOutput> outputs;
  for (auto [i, input] : llvm::enumerate(inputs))
    outputs.push_back(isUsable && !isBlank(parts[i].text)
                          ? PassOutput{PassOutput::Ok, parts[i].text.str()}
                          : run(input, passes));
  return outputs;
}

std::vector<PassOutput> Optimizer::runAll(ArrayRef<Chunk> inputs,
                                          const Passes &passes) const {
  return outputsOf(inputs.size() > 1 ? transformAll(inputs, passes)
                                     : Transcript(),
                   inputs, passes);
}

/// This takes two more runs, since locations would change the outputs.
void Optimizer::inferAll(ArrayRef<Chunk> inputs, const Passes &passes,
                         llvm::MutableArrayRef<PassOutput> outputs) const {
  std::vector<Chunk> taken;
  for (auto [input, output] : llvm::zip_equal(inputs, outputs))
    if (output.isOk())
      taken.push_back(input);
  if (taken.empty() || isOlder())
    return;
  std::vector<std::string> flags{"--mlir-print-debuginfo",
                                 "--mlir-print-local-scope",
                                 "--mlir-elide-elementsattrs-if-larger=4"};
  Transcript plain = transformAll(taken, {}, flags),
             traced = transformAll(taken, passes, flags, Detail::Actions);
  std::vector<Chunk> before = Sources::split({"", plain.out}),
                     after = Sources::split({"", traced.out});
  std::vector<Action> actions = actionsIn(traced.log, "");
  if (!llvm::all_equal({taken.size(), before.size(), after.size()}))
    return;
  for (auto [output, first, second] : llvm::zip_equal(
           llvm::make_filter_range(outputs, std::mem_fn(&PassOutput::isOk)),
           before, after))
    output.firings = inferFirings(first.text, second.text, actions);
}

std::vector<PassOutput> Optimizer::watchAll(ArrayRef<Chunk> inputs,
                                            const Passes &passes) const {
  if (!isBuiltIn() || inputs.empty()) {
    std::vector<PassOutput> outputs = runAll(inputs, passes);
    inferAll(inputs, passes, outputs);
    return outputs;
  }
  Transcript together = transformAll(inputs, passes, {}, Detail::Errors,
                                     {.watch = Watch::Firings});
  std::vector<std::vector<Firing>> firings = firingsInLog(together.log);
  // One input that ends the run must not cost the others their firings.
  if (together.status == PassOutput::Crashed &&
      firings.size() < inputs.size() && !firings.empty()) {
    size_t last = firings.size() - 1;
    std::vector<PassOutput> outputs = watchAll(inputs.take_front(last), passes);
    outputs.push_back(run(inputs[last], passes));
    llvm::append_range(outputs, watchAll(inputs.drop_front(last + 1), passes));
    return outputs;
  }
  std::vector<PassOutput> outputs = outputsOf(together, inputs, passes);
  if (firings.size() == outputs.size())
    for (auto [output, own] : llvm::zip_equal(outputs, firings))
      output.firings = std::move(own);
  return outputs;
}

std::pair<PassOutput, Culprit> Optimizer::diagnose(Chunk input,
                                                   const Passes &passes,
                                                   PassOutput failure) const {
  auto say = [&](const std::string &lead) {
    return PassOutput{
        failure.status,
        lead + ": " +
            (failure.text.empty() ? "there is no message" : failure.text),
        failure.limit};
  };
  if (failure.limit != Limit::None)
    return {say("the passes did not end"), {}};
  Transcript verified =
      transform(input, passes, {}, Detail::Dumps, {.watch = Watch::Suspects});
  std::vector<StartedPass> started = passesInDumps(verified.errors);
  if (verified.limit == Limit::Stop)
    failure.limit = Limit::Stop;
  if (started.empty() || verified.limit != Limit::None)
    return {say("the passes cannot be run"), {}};
  // If it gets further without the verifier, the verifier is what stopped it.
  if (failure.status == PassOutput::Failed) {
    Transcript unverified =
        transform(input, passes, {"--verify-each=false"}, Detail::Dumps);
    if (unverified.status == PassOutput::Ok ||
        passesInDumps(unverified.errors).size() > started.size())
      failure.status = PassOutput::InvalidIR;
  }
  Culprit culprit = suspectInLog(verified.log);
  if (culprit.pass.empty() || failure.status == PassOutput::Failed)
    culprit = {started.back().flag.str(), opInErrors(failure.text).str(), ""};
  return {say(fmt::format("the pass '{}' {}{}", culprit.pass,
                          failure.status == PassOutput::Failed ? "failed"
                          : failure.status == PassOutput::Crashed
                              ? "crashed"
                              : "wrote invalid IR",
                          culprit.step.empty() ? "" : ", in " + culprit.step)),
          culprit};
}

Culprit
Optimizer::findWriter(Chunk input, const Passes &passes,
                      llvm::function_ref<bool(StringRef)> isReadable) const {
  if (isBuiltIn())
    if (Culprit culprit =
            suspectInLog(transform(input, passes, {}, Detail::Errors,
                                   {.watch = Watch::Suspects})
                             .log);
        !culprit.step.empty() || !culprit.op.empty())
      return culprit;
  int64_t count = 0;
  for (const Action &action : trace(input, passes).actions) {
    count += action.isPass;
    if (!action.isPass || action.name.empty())
      continue;
    if (PassOutput output = run(input, passes, {count});
        output.isOk() && !isReadable(output.text))
      return {action.name, "", ""};
  }
  return {};
}

std::string Optimizer::dumpEachPass(Chunk input, const Passes &passes) const {
  Transcript transcript = transform(input, passes, {}, Detail::States);
  return transcript.limit == Limit::None ? std::move(transcript.errors) : "";
}

Trace Optimizer::trace(Chunk input, const Passes &passes) const {
  Transcript transcript = transform(input, passes, {}, Detail::Both);
  Trace trace;
  if (transcript.status == PassOutput::Ok)
    trace.actions = actionsIn(transcript.log, transcript.errors);
  // The dumps are no message.
  transcript.errors.clear();
  trace.output = outputOf(std::move(transcript), input);
  return trace;
}

} // namespace tosatv
