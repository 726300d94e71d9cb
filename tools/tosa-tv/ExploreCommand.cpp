// tosa-tv explore: how an answer depends on the reading of the specification.

#include "tools/options/Load.h"
#include "tools/report/Report.h"
#include "tools/tosa-tv/Commands.h"
#include "validator/decide/Batch.h"
#include "validator/decide/Triage.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace json = llvm::json;

namespace tosatv {
namespace {

/// One question, and its answer.
struct Row {
  std::string label;
  ValidationOptions options;
  FunctionResult result;
  /// The verdict, in the words that suit the question.
  std::string answer;
};

struct Exploration {
  std::string name;
  std::vector<Row> rows;
  /// The smallest sets of settings under which a rewrite is proved. One empty
  /// set means that it needs none.
  std::optional<std::vector<std::vector<std::string>>> fixes;
};

class Explorer {
public:
  Explorer(const FunctionPair &functions, const SharedOptions &options)
      : functions(functions), base(options.validation()),
        limits(options.limits()) {
    base.triages = false;
  }

  Exploration exploreRewrite();
  Exploration exploreProgram();

private:
  Row rowFor(ArrayRef<Setting> settings) const;
  void answer(llvm::MutableArrayRef<Row> rows) const;
  std::vector<std::vector<std::string>> findFixes(ArrayRef<Setting> settings,
                                                  ArrayRef<Row> singles) const;

  const FunctionPair &functions;
  ValidationOptions base;
  WorkerLimits limits;
};

} // namespace

static bool holds(const FunctionResult &result) {
  return result.verdict == Verdict::Unchanged ||
         (result.verdict == Verdict::Proved && !result.vacuous);
}

static std::vector<std::string> textsOf(ArrayRef<Setting> settings) {
  auto texts =
      llvm::map_range(settings, [](Setting setting) { return setting.text(); });
  return {texts.begin(), texts.end()};
}

Row Explorer::rowFor(ArrayRef<Setting> settings) const {
  Row row{llvm::join(textsOf(settings), " "), base, {}, {}};
  for (Setting setting : settings)
    row.options.reading.pin(setting.knob, setting.value);
  return row;
}

void Explorer::answer(llvm::MutableArrayRef<Row> rows) const {
  runInWorkers(
      rows.size(), limits,
      [&](size_t i) { return serialize(validate(functions, rows[i].options)); },
      [&](size_t i, const WorkerOutcome &outcome) {
        FunctionResult &result = rows[i].result =
            resultOf(outcome, functions.name);
        rows[i].answer =
            result.vacuous ? "vacuous" : nameOf(result.verdict).str();
      });
}

std::vector<std::vector<std::string>>
Explorer::findFixes(ArrayRef<Setting> settings, ArrayRef<Row> singles) const {
  constexpr size_t maxSize = 3, maxSets = 200;
  std::vector<std::vector<std::string>> fixes;
  std::vector<Setting> changes;
  std::vector<std::vector<Setting>> sets;
  for (auto [setting, row] : llvm::zip_equal(settings, singles)) {
    if (isAlreadySet(base.reading, setting))
      continue;
    changes.push_back(setting);
    sets.push_back({setting});
    if (holds(row.result))
      fixes.push_back({setting.text()});
  }
  for (size_t size = 2; size <= maxSize && fixes.empty(); ++size) {
    std::vector<Row> rows;
    for (const std::vector<Setting> &smaller : std::exchange(sets, {}))
      for (Setting next : changes)
        if (next.knob > smaller.back().knob && sets.size() < maxSets) {
          sets.emplace_back(smaller).push_back(next);
          rows.push_back(rowFor(sets.back()));
        }
    answer(rows);
    for (auto [set, row] : llvm::zip_equal(sets, rows))
      if (holds(row.result))
        fixes.push_back(textsOf(set));
  }
  return fixes;
}

Exploration Explorer::exploreRewrite() {
  std::vector<Row> rows{rowFor({})};
  for (auto [number, name] : llvm::enumerate(specNames)) {
    rows.push_back({"--spec " + name.str(), base, {}, {}});
    rows.back().options.reading = Reading(static_cast<Spec>(number));
  }
  answer(rows);
  FunctionResult given = rows.front().result;
  rows.erase(rows.begin());

  std::vector<Setting> settings = settingsFor(given);
  std::vector<Row> singles;
  for (Setting setting : settings)
    singles.push_back(rowFor(setting));
  answer(singles);
  llvm::append_range(rows, singles);
  return {functions.name, rows,
          holds(given) ? std::vector<std::vector<std::string>>(1)
                       : findFixes(settings, singles)};
}

/// A knob cannot matter if the program under each value refines it under the
/// other, however the knobs that the reading leaves open are set.
Exploration Explorer::exploreProgram() {
  Row probe = rowFor({});
  probe.options.readingOfAfter = base.reading;
  answer(probe);
  Exploration exploration{functions.name, {}, std::nullopt};
  if (probe.result.knobs.empty() && !holds(probe.result)) {
    probe.label = "every knob";
    exploration.rows.push_back(probe);
  }

  std::vector<Setting> settings = settingsFor(probe.result);
  for (auto [knob, value] : settings) {
    // These two say how results are compared, and are no part of a program.
    if (value || knob == Knob::IgnoreZeroSign || knob == Knob::AnyOrder)
      continue;
    std::vector<std::vector<Setting>> backgrounds(1);
    for (auto [other, isSecond] : settings)
      if (isSecond && other != knob && base.reading[other] == Permitted::Either)
        for (const std::vector<Setting> &background :
             std::exchange(backgrounds, {}))
          for (bool choice : {false, true})
            backgrounds.emplace_back(background).push_back({other, choice});

    std::vector<Row> rows;
    for (const std::vector<Setting> &background : backgrounds)
      for (bool first : {false, true}) {
        Row &row = rows.emplace_back(rowFor(background));
        row.label = fmt::format("{} (before) against {} (after)",
                                Setting{knob, first}.text(),
                                infoOf(knob).values[!first].data());
        row.options.readingOfAfter.emplace(row.options.reading)
            .pin(knob, !first);
        row.options.reading.pin(knob, first);
      }
    answer(rows);
    auto rank = [](const Row &row) {
      return row.result.verdict == Verdict::Refuted  ? 0
             : row.result.verdict == Verdict::Proved ? 2
                                                     : 1;
    };
    Row &row = exploration.rows.emplace_back(*llvm::min_element(
        rows, [&](const Row &a, const Row &b) { return rank(a) < rank(b); }));
    if (rank(row) != 0)
      row.label = infoOf(knob).name.str();
    if (rank(row) != 1)
      row.answer = rank(row) == 0 ? "matters" : "cannot matter";
  }
  return exploration;
}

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
  for (const Row &row : exploration.rows) {
    llvm::outs() << fmt::format(
        "  {}: {}{}\n", row.label, row.answer,
        row.result.reason.empty() ? "" : ": " + row.result.reason);
    if (row.result.counterexample)
      for (const InputValue &input : row.result.counterexample->inputs)
        llvm::outs() << fmt::format("      {} = {}\n", input.name, input.text);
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
  for (const Row &row : exploration.rows) {
    std::string witness = escapeMarkdown(row.result.reason);
    if (row.result.counterexample)
      for (const InputValue &input : row.result.counterexample->inputs)
        witness += "<br>" + escapeMarkdown(input.name + " = " + input.text);
    llvm::outs() << fmt::format("| `{}` | {} | {} |\n", row.label, row.answer,
                                witness);
  }
  llvm::outs() << (exploration.fixes
                       ? "\n" + describeFixes(*exploration.fixes) + "\n\n"
                       : "\n");
}

static json::Value jsonOf(const Exploration &exploration) {
  json::Array rows;
  for (const Row &row : exploration.rows)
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
    Explorer explorer(functions, options);
    Exploration exploration =
        after.empty() ? explorer.exploreProgram() : explorer.exploreRewrite();
    // A refutation under some reading is an answer here, and no failure.
    if (llvm::any_of(exploration.rows, [](const Row &row) {
          return exitCodeOf(row.result) == Exit::Inconclusive;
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
