#include "tools/check/PassFlags.h"

#include "validator/support/Errors.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using llvm::StringRef;

namespace tosatv {

static std::vector<std::string> elementsOf(StringRef pipeline) {
  std::vector<std::string> elements(1);
  int depth = 0;
  for (char c : pipeline) {
    depth += StringRef("({").contains(c) - StringRef(")}").contains(c);
    if (c == ',' && depth == 0)
      elements.emplace_back();
    else
      elements.back() += c;
  }
  return elements;
}

Passes passesOfPipeline(const Optimizer &optimizer, StringRef pipeline) {
  auto flagsOf = [](const llvm::Twine &text) {
    return Passes{("--pass-pipeline=" + text).str()};
  };
  auto inModule = [&](const llvm::Twine &text) {
    return flagsOf("builtin.module(" + text + ")");
  };
  std::vector<std::string> elements = elementsOf(pipeline);
  Passes passes = flagsOf(pipeline);
  if (!optimizer.findObjection(passes))
    return passes;
  if (elements.size() > 1 || !pipeline.ltrim().starts_with("builtin.module")) {
    // Some passes run only on functions.
    for (std::string &element : elements)
      if (std::string nested = "func.func(" + element + ")";
          optimizer.findObjection(inModule(element)) &&
          !optimizer.findObjection(inModule(nested)))
        element = nested;
    passes = inModule(llvm::join(elements, ","));
  }
  optimizer.requireRunnable(passes);
  return passes;
}

/// Whether a flag changes only what is printed.
static bool isAboutOutput(StringRef name) {
  return name.starts_with("mlir-print-") || name.starts_with("mlir-elide-") ||
         name.starts_with("mlir-timing") ||
         name.starts_with("mlir-pass-statistics") ||
         name.starts_with("emit-bytecode") ||
         llvm::is_contained({"debug", "debug-only", "dump-pass-pipeline",
                             "mlir-use-nameloc-as-prefix", "o",
                             "verify-diagnostics"},
                            name);
}

/// Of the flags that do not go to `mlir-opt` as they are.
static bool takesValue(StringRef name) {
  return name.ends_with("-if-larger") ||
         llvm::is_contained({"debug-only", "mlir-print-ir-after",
                             "mlir-print-ir-before", "mlir-print-ir-tree-dir",
                             "o", "pass-pipeline"},
                            name);
}

PastedFlags::PastedFlags(llvm::ArrayRef<const char *> words) {
  if (!words.empty() && StringRef(words[0]).ends_with("-opt") &&
      words[0][0] != '-')
    words.consume_front();
  while (!words.empty()) {
    StringRef word = words.consume_front();
    auto [name, value] = word.ltrim('-').split('=');
    bool isFlag = word.starts_with("-") && word != "-";
    if (isFlag && !word.contains('=') && !words.empty() && takesValue(name))
      value = words.consume_front();
    if (!isFlag && !input &&
        (word == "-" || word.ends_with(".mlir") ||
         llvm::sys::fs::is_regular_file(word)))
      input = word.str();
    else if (!isFlag && flags.empty() && !pipeline)
      pipeline = word.str();
    else if (isFlag && name == "pass-pipeline")
      pipeline = value.str();
    else if (isFlag && name == "split-input-file")
      splits = true;
    else if (!isFlag || !isAboutOutput(name))
      flags.push_back(word.str());
  }
}

Passes PastedFlags::passesFor(const Optimizer &optimizer) const {
  Passes passes = flags;
  if (pipeline)
    llvm::append_range(passes, passesOfPipeline(optimizer, *pipeline));
  if (passes.empty())
    throw UserError("give the passes: --pass-pipeline=PIPELINE, or mlir-opt's "
                    "flags after `--`");
  if (!flags.empty())
    optimizer.requireRunnable(passes);
  return passes;
}

} // namespace tosatv
