#include "tools/gate/RunLines.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using llvm::ArrayRef;
using llvm::StringRef;

namespace tosatv {
namespace {

struct ShellCommand {
  std::vector<std::string> words;
  /// Whether it reads what the one before it writes.
  bool isPiped = false;
};

} // namespace

/// Returns false at a quote that is not closed.
static bool splitCommands(StringRef rest, std::vector<ShellCommand> &commands) {
  commands.emplace_back();
  while (!(rest = rest.ltrim()).empty()) {
    if (rest.consume_front("2>&1") || rest.consume_front("<"))
      continue;
    if (rest.consume_front("||") || rest.consume_front("&&") ||
        rest.consume_front(";")) {
      commands.emplace_back();
      continue;
    }
    if (rest.consume_front("|")) {
      commands.push_back({{}, true});
      continue;
    }
    bool isRedirection = rest.consume_front("2>") || rest.consume_front(">");
    if (isRedirection)
      rest = rest.ltrim("> \t");
    std::string word;
    char quote = 0;
    for (; !rest.empty(); rest = rest.drop_front()) {
      char c = rest.front();
      if (!quote && (llvm::isSpace(c) || StringRef("|;<>").contains(c) ||
                     rest.starts_with("&&")))
        break;
      if (c == '\\' && quote != '\'' && rest.size() > 1) {
        rest = rest.drop_front();
        word += rest.front();
      } else if (quote ? c == quote : c == '"' || c == '\'') {
        quote = quote ? '\0' : c;
      } else {
        word += c;
      }
    }
    if (quote)
      return false;
    if (!isRedirection)
      commands.back().words.push_back(word);
  }
  return true;
}

static bool isOpt(const ShellCommand &command) {
  StringRef name =
      command.words.empty() ? "" : llvm::sys::path::filename(command.words[0]);
  return name.ends_with("-opt") || name.starts_with("mlir-opt");
}

static bool isPipeline(StringRef flag) {
  return nameOfFlag(flag) == "pass-pipeline";
}

/// Adds what `words` ask for to `run`, and returns whether they name the test.
static bool readFlags(ArrayRef<std::string> words, RunLine &run) {
  bool readsTest = false;
  for (size_t i = 1; i < words.size(); ++i) {
    StringRef word = words[i], name = nameOfFlag(word);
    bool takesNext = !word.contains('=') && i + 1 < words.size();
    if (word == "%s" || word == "-") {
      readsTest |= word == "%s";
    } else if (!word.starts_with("-")) {
      run.problem = "'" + word.str() + "' is neither the test nor a flag";
    } else if (name == "o") {
      i += takesNext;
    } else if (name == "split-input-file") {
      run.splits = true;
    } else if (name == "p" || name == "pass-pipeline") {
      run.flags.push_back(
          "--pass-pipeline=" +
          (takesNext ? words[++i] : word.split('=').second.str()));
    } else if (name.starts_with("mlir-")) {
      // Such a flag's value may be the next word.
      i += takesNext && llvm::all_of(words[i + 1], llvm::isDigit);
    } else if (!llvm::is_contained({"verify-diagnostics", "verify-each",
                                    "verify-roundtrip", "emit-bytecode",
                                    "allow-unregistered-dialect"},
                                   name)) {
      run.flags.push_back("--" + word.ltrim('-').str());
    }
  }
  return readsTest;
}

static void readCommands(StringRef text, size_t line,
                         std::vector<RunLine> &runs) {
  std::vector<ShellCommand> commands;
  if (!splitCommands(text, commands)) {
    runs.push_back({line, {}, false, "a quote is not closed"});
    return;
  }
  for (size_t i = 0; i < commands.size(); ++i) {
    RunLine run{line, {}, false, ""};
    if (!commands[i].words.empty() &&
        StringRef(commands[i].words[0]).starts_with("%{"))
      runs.push_back({line, {}, false, "it uses a lit substitution"});
    if (!isOpt(commands[i]))
      continue;
    if (!readFlags(commands[i].words, run))
      run.problem = "it does not read the test file";
    // One `mlir-opt` piped into another is one longer list of passes.
    while (i + 1 < commands.size() && commands[i + 1].isPiped &&
           isOpt(commands[i + 1])) {
      RunLine longer = run;
      readFlags(commands[++i].words, longer);
      if (longer.flags.size() > 1 && llvm::any_of(longer.flags, isPipeline)) {
        runs.push_back(run);
        longer.problem = "its later mlir-opt cannot be joined to a pipeline";
      }
      run = longer;
    }
    for (const std::string &flag : run.flags)
      if (StringRef(flag).contains('%'))
        run.problem = "it uses a lit substitution";
    if (!run.flags.empty() ||
        llvm::any_of(commands[i].words,
                     [](StringRef word) { return word.starts_with("%{"); }))
      runs.push_back(run);
  }
}

std::vector<RunLine> readRunLines(StringRef text) {
  std::vector<RunLine> runs;
  std::string command;
  size_t number = 0, first = 0;
  for (StringRef line : llvm::split(text, '\n')) {
    ++number;
    line = line.trim();
    bool isComment = line.starts_with("//");
    line = line.ltrim("/ \t");
    if (!isComment || !line.consume_front("RUN:"))
      continue;
    if (command.empty())
      first = number;
    bool continues = line.consume_back("\\");
    command += line.str() + " ";
    if (!continues)
      readCommands(std::exchange(command, {}), first, runs);
  }
  if (!command.empty())
    runs.push_back({first, {}, false, "it ends in a backslash"});
  return runs;
}

} // namespace tosatv
