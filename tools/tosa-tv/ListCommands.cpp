// tosa-tv ops, and tosa-tv readings.

#include "semantics/ops/AllOps.h"
#include "tools/report/Report.h"
#include "tools/tosa-tv/Commands.h"

#include <fmt/format.h>

namespace json = llvm::json;

namespace tosatv {

/// Prints rows under a heading, as a Markdown table that also reads well as
/// text.
static void printTable(ArrayRef<std::vector<std::string>> rows) {
  std::vector<size_t> widths(rows[0].size());
  for (const auto &row : rows)
    for (auto [width, cell] : llvm::zip_equal(widths, row))
      width = std::max(width, cell.size());
  auto printRow = [&](const std::vector<std::string> &row) {
    for (auto [width, cell] : llvm::zip_equal(widths, row))
      llvm::outs() << fmt::format("| {:{}} ", cell,
                                  &width == &widths.back() ? 1 : width);
    llvm::outs() << "|\n";
  };
  printRow(rows[0]);
  printRow(std::vector<std::string>(widths.size(), "---"));
  llvm::for_each(rows.drop_front(), printRow);
}

static Exit runOps(const CommandLine &command) {
  JsonOption options;
  command.parse();
  std::vector<std::vector<std::string>> rows;
  for (const auto &[name, info] : allOps().all())
    rows.push_back(
        {name.str(),
         (llvm::isDigit(info.section.front()) ? "TOSA 1.0.2, " : "") +
             info.section.str(),
         info.limit.str()});
  llvm::sort(rows);
  if (options.json) {
    json::Array ops;
    for (const auto &row : rows)
      ops.push_back(json::Object{
          {"name", row[0]}, {"section", row[1]}, {"limit", row[2]}});
    printJson(json::Object{{"schema", reportSchema}, {"ops", std::move(ops)}});
  } else {
    rows.insert(rows.begin(), {"Op", "Specified in", "Limit"});
    printTable(rows);
  }
  return Exit::Success;
}

static Exit runReadings(const CommandLine &command) {
  JsonOption options;
  command.parse();
  json::Array knobs;
  std::vector<std::vector<std::string>> rows{
      {"Knob", "Values", "1.0", "0.23", "mlir", "1.1", "Question"}};
  for (const KnobInfo &knob : allKnobs()) {
    json::Object permitted;
    auto &row = rows.emplace_back(
        std::vector{knob.name.str(), llvm::join(knob.values, ", ")});
    for (auto [spec, which] : llvm::zip_equal(specNames, knob.permitted)) {
      row.push_back(knob.describe(which));
      permitted[spec] = which == Permitted::Either ? json::Array(knob.values)
                                                   : json::Array{row.back()};
    }
    row.push_back((knob.question + " (" + knob.sections + ")").str());
    knobs.push_back(json::Object{{"name", knob.name},
                                 {"values", json::Array(knob.values)},
                                 {"permitted", std::move(permitted)},
                                 {"question", knob.question},
                                 {"sections", knob.sections}});
  }
  if (options.json)
    printJson(
        json::Object{{"schema", reportSchema}, {"knobs", std::move(knobs)}});
  else
    printTable(rows);
  return Exit::Success;
}

static const Command opsCommand("ops", "List the ops that have semantics",
                                runOps);
static const Command readingsCommand("readings",
                                     "List the ways to read the specification",
                                     runReadings);

} // namespace tosatv
