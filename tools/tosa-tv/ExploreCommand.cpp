// tosa-tv explore: how an answer depends on the reading of the specification.

#include "tools/options/Load.h"
#include "tools/report/Report.h"
#include "tools/tosa-tv/Commands.h"
#include "validator/decide/Explore.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace json = llvm::json;

namespace tosatv {

static std::string
describeFixes(const std::vector<std::vector<std::string>> &fixes) {
  if (fixes.empty())
    return "No set of up to three choices was found that makes the rewrite "
           "right.";
  if (fixes.front().empty())
    return "The rewrite is right as it is read.";
  auto sets = llvm::map_range(
      fixes, [](const auto &set) { return llvm::join(set, " and "); });
  return "The rewrite is right under " + llvm::join(sets, "; or under ") + ".";
}

static void printText(const Exploration &exploration) {
  llvm::outs() << "@" << exploration.name << "\n";
  if (exploration.rows.empty())
    llvm::outs() << "  No knob bears on this function.\n";
  for (const Question &row : exploration.rows) {
    llvm::outs() << fmt::format(
        "  {}: {}{}\n", row.label, row.answer,
        row.result.reason.empty() ? "" : ": " + row.result.reason);
    if (row.result.counterexample)
      for (const InputValue &input : row.result.counterexample->inputs)
        llvm::outs() << "      " << input.describe() << "\n";
  }
  if (exploration.fixes)
    llvm::outs() << describeFixes(*exploration.fixes) << "\n";
}

static std::string escapeMarkdown(llvm::StringRef text) {
  std::string escaped;
  for (char c : validText(text)) {
    if (llvm::StringRef("\\`*_[]<>|&#!~").contains(c))
      escaped += '\\';
    escaped += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
  }
  return escaped;
}

static void printMarkdown(const Exploration &exploration) {
  llvm::outs() << "### @" << escapeMarkdown(exploration.name)
               << "\n\n| Reading | Answer | Witness |\n| --- | --- | --- |\n";
  for (const Question &row : exploration.rows) {
    std::string witness = escapeMarkdown(row.result.reason);
    if (row.result.counterexample)
      for (const InputValue &input : row.result.counterexample->inputs)
        witness += "<br>" + escapeMarkdown(input.describe());
    llvm::outs() << fmt::format("| `{}` | {} | {} |\n", row.label, row.answer,
                                witness);
  }
  llvm::outs() << (exploration.fixes
                       ? "\n" + describeFixes(*exploration.fixes) + "\n\n"
                       : "\n");
}

static json::Value jsonOf(const Exploration &exploration) {
  json::Array rows;
  for (const Question &row : exploration.rows)
    rows.push_back(json::Object{{"reading", row.label},
                                {"answer", row.answer},
                                {"result", row.result}});
  json::Object object{{"name", validText(exploration.name)},
                      {"readings", std::move(rows)}};
  if (exploration.fixes)
    object["right_under"] = *exploration.fixes;
  return object;
}

static Exit runExplore(const CommandLine &command) {
  SharedOptions options;
  cl::opt<bool> markdown("markdown",
                         cl::desc("Print Markdown, for a forum post"));
  cl::opt<std::string> before(cl::Positional, cl::Required,
                              cl::desc("before.mlir"));
  cl::opt<std::string> after(cl::Positional, cl::desc("[after.mlir]"));
  removeOptions({&options.stats});
  command.parse();
  if (markdown && options.json)
    throw UserError("give --json or --markdown, not both");

  Sources sources;
  auto [pairs, code] = loadFunctions(
      sources, options, before,
      after.empty() ? std::nullopt : std::optional<llvm::StringRef>(after));
  json::Array entries;
  for (const FunctionPair &functions : pairs) {
    Exploration exploration = (after.empty() ? exploreProgram : exploreRewrite)(
        functions, options.validation(), options.limits());
    // A refutation under some reading is an answer here, and no failure.
    if (llvm::any_of(exploration.rows, [](const Question &row) {
          return !row.isAside && exitCodeOf(row.result) == Exit::Inconclusive;
        }))
      code = worstOf(code, Exit::Inconclusive);
    if (options.json)
      entries.push_back(jsonOf(exploration));
    else
      (markdown ? printMarkdown : printText)(exploration);
  }
  if (options.json)
    printJson(json::Object{{"schema", reportSchema},
                           {"functions", std::move(entries)}});
  return code;
}

static const Command exploreCommand(
    "explore",
    "Show how the answer depends on the reading of the specification",
    runExplore);

} // namespace tosatv
