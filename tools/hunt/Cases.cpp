#include "tools/hunt/Cases.h"

#include "tools/causes/Cause.h"
#include "validator/input/Printable.h"
#include "validator/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::StringRef;

namespace tosatv::hunt {

/// In the custom form, if it can be read.
static std::string pretty(Checker &checker, StringRef text) {
  mlir::ModuleOp module = checker.read("<case>", text).module;
  if (!module)
    return text.str();
  std::string custom;
  llvm::raw_string_ostream(custom) << module << "\n";
  return custom;
}

static std::string witnessOf(const FunctionResult &result) {
  std::vector<std::string> parts;
  if (result.counterexample)
    for (const InputValue &input : result.counterexample->inputs)
      parts.push_back(input.describe());
  parts.push_back(result.reason);
  return llvm::join(parts, "; ");
}

std::string saveCase(Checker &checker, const std::string &folder,
                     const Finding &finding) {
  std::string path = folder + "/" + fileNameOf(finding),
              origin = checker.optimizer.name() + " " + finding.passes;
  Chunk input{"before.mlir", finding.text};
  // What was found is kept, however late it is.
  llvm::SaveAndRestore unhurried(checker.optimizer.stopsAt,
                                 Optimizer::Clock::time_point::max());
  std::string before = pretty(checker, finding.text);
  if (!finding.isRefuted()) {
    std::string comment, text = origin + "\n" + finding.result.reason;
    for (StringRef line : llvm::split(text, '\n'))
      comment += "// " + printable(line) + "\n";
    writeFile(path + ".mlir", comment + before);
    return path + ".mlir";
  }
  PassOutput after = checker.optimizer.run(input, finding.flags);
  if (!after.isOk())
    throw UserError("the passes fail on a program that they took before: " +
                    after.text);
  if (std::error_code error = llvm::sys::fs::create_directory(path))
    throw UserError("cannot make '" + path + "': " + error.message());
  writeFile(path + "/before.mlir", before);
  writeFile(path + "/after.mlir", pretty(checker, after.text));
  llvm::json::Object description{
      {"schema", 1},
      {"expect", "refuted"},
      {"origin", validText(origin)},
      {"why",
       validText(finding.inquest.blame
                     ? "At fault: " + finding.inquest.blame->describe() + "."
                     : "The step at fault was not found.")},
      {"witness", validText(witnessOf(finding.result))},
      {"severity", nameOf(finding.severity())},
      {"evidence", "replayed by tosa-tv"}};
  if (!finding.result.triage.empty())
    description["depends_on"] = validText(finding.result.triage);
  writeFile(path + "/case.json",
            llvm::formatv("{0:2}\n", llvm::json::Value(std::move(description)))
                .str());
  return path;
}

} // namespace tosatv::hunt
