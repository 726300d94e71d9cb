#include "tools/causes/BugReport.h"

#include "tools/causes/Inquiry.h"
#include "tools/report/Markdown.h"
#include "validator/input/Printable.h"
#include "validator/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/SaveAndRestore.h"

#include <fmt/ranges.h>

namespace fs = llvm::sys::fs;
using llvm::StringRef;

namespace tosatv {

void requireFolder(const std::string &folder) {
  if (fs::create_directories(folder) || !fs::is_directory(folder) ||
      !fs::can_write(folder))
    throw UserError("cannot write to the folder '" + folder + "'");
}

/// For a shell, and so for lit.
static std::string quoted(StringRef word) {
  if (llvm::all_of(word, [](char c) {
        return llvm::isAlnum(c) || StringRef("-_=.,/:").contains(c);
      }))
    return word.str();
  return "'" + llvm::join(llvm::split(printable(word), '\''), "'\\''") + "'";
}

namespace {

struct BugReport {
  BugReport(Checker &checker, const Finding &finding);

  std::string markdown() const;
  std::string litTest() const;

  const Finding &finding;
  /// The flags of `mlir-opt`.
  std::string flags;
  /// In the custom form. There is no output if the passes failed.
  std::string input, output;
};

} // namespace

BugReport::BugReport(Checker &checker, const Finding &finding)
    : finding(finding) {
  std::vector<std::string> words;
  llvm::transform(finding.flags, std::back_inserter(words), quoted);
  if (llvm::any_of(opsIn(finding.text), [&](const PrintedOp &op) {
        return !checker.sources.context.getOrLoadDialect(
            op.name.split('.').first);
      }))
    words.insert(words.begin(), "--allow-unregistered-dialect");
  flags = llvm::join(words, " ");
  input = checker.optimizer.show({"", finding.text}, {});
  if (input.empty())
    input = finding.text;
  if (finding.isRefuted())
    output = checker.optimizer.show({"", input}, finding.flags);
}

static std::string describe(const Element &element) {
  return asCode(element.value) +
         (element.bits.empty() ? "" : " (" + asCode(element.bits) + ")");
}

std::string BugReport::markdown() const {
  const FunctionResult &result = finding.result;
  Cause cause = Cause::of(finding);
  std::string text =
      fmt::format("# [mlir] {}: {}\n\n", cause.kind, asCode(cause.fault));
  if (finding.inquest.blame)
    text += "At fault: " + asCode(finding.inquest.blame->describe()) + ".\n\n";
  text += "## Input\n\n" + asBlock(input, "mlir") + "\n## Command\n\n" +
          asBlock("mlir-opt test.mlir " + flags, "sh");
  if (!finding.isRefuted())
    return text +
           "\n## Expected\n\nValid IR, or an error about the input.\n\n## "
           "Got\n\n" +
           asBlock(result.reason);
  text += "\n## Output\n\n" + asBlock(output, "mlir") + "\n## Witness\n\n";
  const Counterexample example =
      result.counterexample.value_or(Counterexample());
  for (const InputValue &value : example.inputs)
    text += "- " + asCode(value.describe()) + "\n";
  if (example.inputs.empty())
    text += "The difference needs no input.\n";
  text += "\n## Expected and got\n\n" + asCode(result.reason) + "\n\n";
  if (example.before && example.after)
    text += fmt::format("- Expected, as the input computes it: {}\n"
                        "- Got, as the output computes it: {}\n",
                        describe(*example.before), describe(*example.after));
  text += fmt::format("- Severity: {}\n", cause.kind);
  if (!result.triage.empty())
    text += "- Triage: " + asCode(result.triage) + "\n";
  return text;
}

/// Many outputs would be right, so it only rules out the one that is wrong.
std::string BugReport::litTest() const {
  std::string text =
      fmt::format("// RUN: mlir-opt %s {} | FileCheck %s\n", flags);
  if (!output.empty())
    text += fmt::format(
        "// RUN: mlir-opt %s {} | not FileCheck %s --check-prefix=WRONG\n",
        flags);
  text += fmt::format(
      "\n// {}\n// {}\n\n// CHECK: func.func\n",
      printable(Cause::of(finding).key()),
      printable(StringRef(finding.result.reason).split('\n').first));
  text += input;
  const char *directive = "\n// WRONG";
  for (StringRef line : llvm::split(output, '\n'))
    if (!line.trim().empty())
      text +=
          fmt::format("{}{{LITERAL}}: {}\n",
                      std::exchange(directive, "// WRONG-NEXT"), line.str());
    else
      directive = "// WRONG";
  return text;
}

void writeBugReports(Checker &checker, llvm::ArrayRef<Group> groups,
                     const std::string &root) {
  llvm::SaveAndRestore<std::function<bool(const Finding &)>> blames(
      checker.wantsBlame, [](const Finding &) { return true; });
  llvm::SaveAndRestore<std::optional<Optimizer>> alone(checker.base,
                                                       std::nullopt);
  for (const Group &group : groups) {
    if (group.example->text.empty())
      continue;
    std::string folder = root + "/" + fileNameOf(*group.example);
    requireFolder(folder);
    Finding small = reduce(checker, *group.example);
    if (Cause::of(small) != group.cause)
      small = *group.example;
    if (small.isRefuted()) {
      llvm::SaveAndRestore runnable(checker.reproducerFolder, folder);
      checkAgain(checker, &small);
    }
    BugReport report(checker, small);
    std::vector<OutputFile> files{
        {"--reproducer", folder + "/report.md"},
        {"--reproducer", folder + "/test.mlir", true}};
    checkOutputs(files);
    writeFile(files[0].path, report.markdown());
    writeFile(files[1].path, report.litTest());
  }
}

} // namespace tosatv
