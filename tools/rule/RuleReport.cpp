#include "tools/rule/RuleReport.h"

#include "tools/causes/BugReport.h"
#include "tools/report/Report.h"
#include "validator/input/Printable.h"
#include "validator/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

using llvm::raw_ostream;
using llvm::StringRef;
namespace json = llvm::json;

namespace tosatv::rule {

using Entry = RuleReport::Entry;

static int64_t countOf(const RuleReport &report, bool isAdmitted,
                       std::optional<Verdict> verdict) {
  return llvm::count_if(report.entries, [&](const Entry &entry) {
    return entry.isAdmitted == isAdmitted && entry.verdict == verdict;
  });
}

static std::string plural(int64_t count, StringRef noun) {
  return fmt::format("{} {}{}", count, noun.str(), count == 1 ? "" : "s");
}

static void printDomain(raw_ostream &out, const RuleReport &report) {
  constexpr size_t maxListed = 12;
  for (const auto &[name, values] : report.enumerated)
    out << fmt::format("  for each {} in {}\n", name,
                       values.size() > maxListed
                           ? fmt::format("{}, ..., {} ({} values)",
                                         values.front(), values.back(),
                                         values.size())
                           : llvm::join(values, ", "));
  if (!report.symbolic.empty())
    out << "  for all values of " << llvm::join(report.symbolic, ", ") << "\n";
  if (report.enumerated.empty())
    return;
  std::vector<std::string> counts;
  int64_t numAdmitted =
      llvm::count_if(report.entries, std::mem_fn(&Entry::isAdmitted));
  for (size_t n = 0; n < verdictNames.size(); ++n)
    if (int64_t count = countOf(report, true, static_cast<Verdict>(n)))
      counts.push_back(
          (count == numAdmitted ? "all " : std::to_string(count) + " ") +
          verdictNames[n].str());
  out << fmt::format("  the guard admits {}: {}\n",
                     plural(numAdmitted, "instance"), fmt::join(counts, ", "));
  if (int64_t count = countOf(report, false, Verdict::Proved))
    out << "  also right outside the guard: " << plural(count, "instance")
        << "\n";
  if (int64_t count = countOf(report, false, std::nullopt))
    out << "  left out, as MLIR rejects @src or the guard fails: "
        << plural(count, "instance") << "\n";
}

/// What the instances with two values have come to. It is in brackets if the
/// guard admits none of them.
static std::string cellOf(ArrayRef<const Entry *> entries) {
  bool isAdmitted = llvm::any_of(entries, std::mem_fn(&Entry::isAdmitted));
  std::set<Verdict> verdicts;
  for (const Entry *entry : entries)
    if (entry->verdict && entry->isAdmitted == isAdmitted)
      verdicts.insert(*entry->verdict);
  bool hasRight = verdicts.contains(Verdict::Proved);
  std::string text = verdicts.contains(Verdict::Refuted)
                         ? hasRight ? "some" : "no"
                     : verdicts.size() == 1 && hasRight ? "yes"
                                                        : "?";
  return verdicts.empty() ? "-" : isAdmitted ? text : "(" + text + ")";
}

/// Over the first two variables that are types or ops.
static void printTable(raw_ostream &out, const RuleReport &report) {
  auto axes = report.enumerated;
  llvm::erase_if(axes, [](const auto &axis) {
    return axis.first == "rank" || axis.first.starts_with('#') ||
           axis.second.size() < 2;
  });
  if (axes.empty())
    return;
  if (axes.size() == 1)
    axes.insert(axes.begin(), {"", {"right"}});
  const auto &[rowName, rows] = axes[0];
  const auto &[columnName, columns] = axes[1];
  std::vector<std::vector<std::string>> cells{
      {rowName.empty() ? columnName : rowName + " \\ " + columnName}};
  llvm::append_range(cells[0], columns);
  for (const std::string &row : rows) {
    cells.push_back({row});
    for (const std::string &column : columns) {
      SmallVector<const Entry *> entries;
      for (const Entry &entry : report.entries)
        if ((rowName.empty() || entry.choices.at(rowName) == row) &&
            entry.choices.at(columnName) == column)
          entries.push_back(&entry);
      cells.back().push_back(cellOf(entries));
    }
  }
  for (const std::vector<std::string> &line : cells) {
    std::string text;
    for (auto [column, cell] : llvm::enumerate(line)) {
      size_t width = 0;
      for (const std::vector<std::string> &other : cells)
        width = std::max(width, other[column].size());
      text += fmt::format("  {:{}}", cell, width);
    }
    out << "  " << StringRef(text).rtrim() << "\n";
  }
}

static std::string valuesOf(const RuleReport &report, const Entry &entry) {
  std::vector<std::string> parts;
  for (const std::string &name : llvm::make_first_range(report.enumerated))
    parts.push_back(name + " = " + entry.choices.at(name));
  return llvm::join(parts, ", ");
}

static void printFailures(raw_ostream &out, const RuleReport &report) {
  constexpr int64_t maxShown = 8;
  auto failures =
      llvm::make_filter_range(report.entries, [](const Entry &entry) {
        return entry.isAdmitted && !entry.reasons.empty();
      });
  int64_t count = std::distance(failures.begin(), failures.end()), numShown = 0;
  for (const Entry &entry : failures)
    if (count > 1 && numShown++ < maxShown)
      out << printable(fmt::format("  at {}: {}", valuesOf(report, entry),
                                   fmt::join(entry.reasons, "; and ")))
          << "\n";
  if (count > maxShown)
    out << "  and " << count - maxShown << " more, which --json lists\n";
}

static void printIndented(raw_ostream &out, StringRef title, StringRef text) {
  out << "    // " << title << "\n";
  for (StringRef line : llvm::split(text.rtrim(), '\n'))
    out << "    " << printable(line) << "\n";
}

static void printTrial(raw_ostream &out, const PassTrial &trial) {
  out << fmt::format(
      "  the pass changes {} of {} inside the guard, and {} of {} outside it\n",
      trial.inside.rewritten, plural(trial.inside.tried, "instance"),
      trial.outside.rewritten, trial.outside.tried);
  if (!trial.inside.surprise.empty())
    out << "  inside, it leaves " << printable(trial.inside.surprise) << "\n";
  if (!trial.outside.surprise.empty())
    out << "  outside, it changes " << printable(trial.outside.surprise)
        << "\n";
  for (const PassTrial::Fault &fault : trial.faults)
    out << printable(fmt::format(
               "  the pass is wrong{}, at {}: {}",
               !fault.isAdmitted   ? ""
               : *fault.isAdmitted ? " inside the guard"
                                   : " outside the guard",
               fault.instance.values,
               StringRef(fault.finding.result.reason).split('\n').first.str()))
        << "\n";
}

void print(raw_ostream &out, const Sources &sources, const RuleReport &report) {
  FunctionResult summary = report.result;
  summary.notes.clear();
  printResult(out, sources, summary);
  if (report.failing) {
    out << "  the smallest failing instance: "
        << printable(report.failing->values) << "\n";
    printIndented(out, "before.mlir", report.failing->before);
    printIndented(out, "after.mlir", report.failing->after);
  }
  printDomain(out, report);
  printTable(out, report);
  printFailures(out, report);
  if (!report.repair.empty())
    for (const std::string &clause : report.repair)
      out << (&clause == report.repair.data() ? "  right if also: "
                                              : "            and: ")
          << clause << "\n";
  else if (report.result.verdict == Verdict::Refuted)
    out << "  no clause was found that repairs it\n";
  for (const RuleReport::ClauseNeed &need : report.needs)
    out << printable(need.without == Verdict::Proved
                         ? "  not needed: " + need.clause
                     : need.without != Verdict::Refuted
                         ? "  not shown to be needless: " + need.clause
                         : "  needed: " + need.clause +
                               (need.witness
                                    ? "; it keeps out " + need.witness->values
                                    : ""))
        << "\n";
  if (report.trial)
    printTrial(out, *report.trial);
  if (report.result.verdict != Verdict::Refuted)
    for (const Note &note : report.result.notes)
      sources.print(out, note, llvm::SourceMgr::DK_Note);
}

static json::Value toJSON(const std::optional<Concrete> &concrete) {
  if (!concrete)
    return nullptr;
  return json::Object{{"values", validText(concrete->values)},
                      {"before", validText(concrete->before)},
                      {"after", validText(concrete->after)}};
}

static json::Value toJSON(const PassTrial &trial) {
  json::Array faults;
  for (const PassTrial::Fault &fault : trial.faults)
    faults.push_back(
        json::Object{{"instance", toJSON(std::optional(fault.instance))},
                     {"admitted", fault.isAdmitted},
                     {"finding", toReport(fault.finding)}});
  auto counts = [](const PassTrial::Count &count) {
    return json::Object{{"tried", count.tried}, {"changed", count.rewritten}};
  };
  return json::Object{{"inside", counts(trial.inside)},
                      {"outside", counts(trial.outside)},
                      {"faults", std::move(faults)}};
}

json::Object toJSON(const RuleReport &report) {
  json::Object enumerated;
  for (const auto &[name, values] : report.enumerated)
    enumerated[validText(name)] = json::Array(values);
  json::Array instances, clauses;
  for (const Entry &entry : report.entries) {
    json::Object values;
    for (const auto &[name, value] : entry.choices)
      values[validText(name)] = validText(value);
    instances.push_back(json::Object{
        {"values", std::move(values)},
        {"admitted", entry.isAdmitted},
        {"verdict",
         entry.verdict ? json::Value(nameOf(*entry.verdict)) : nullptr},
        {"reasons", json::Array(entry.reasons)}});
  }
  for (const RuleReport::ClauseNeed &need : report.needs)
    clauses.push_back(
        json::Object{{"clause", validText(need.clause)},
                     {"needed", need.without == Verdict::Unknown
                                    ? json::Value(nullptr)
                                    : need.without == Verdict::Refuted},
                     {"keeps_out", toJSON(need.witness)}});
  json::Object object = std::move(*tosatv::toJSON(report.result).getAsObject());
  object["rule"] =
      json::Object{{"enumerated", std::move(enumerated)},
                   {"symbolic", json::Array(report.symbolic)},
                   {"instances", std::move(instances)},
                   {"failing", toJSON(report.failing)},
                   {"right_if_also", json::Array(report.repair)},
                   {"clauses", std::move(clauses)},
                   {"pass", report.trial ? toJSON(*report.trial) : nullptr}};
  return object;
}

/// A test that the ops of `before` are still there after the passes.
static std::string litTestOf(const Concrete &instance, StringRef why,
                             StringRef pipeline) {
  std::string text =
      fmt::format("// RUN: mlir-opt %s --pass-pipeline='{}' | FileCheck "
                  "%s\n\n// {}\n// CHECK-LABEL: func.func @f\n",
                  pipeline.str(), why.str());
  llvm::Regex op("= \"?([a-z_]+\\.[a-z_0-9.]+)");
  StringRef body = StringRef(instance.before).split(" @f(").second;
  for (StringRef line : llvm::split(body.split("\n}").first, '\n'))
    if (SmallVector<StringRef> name;
        op.match(line, &name) && !name[1].contains(".const"))
      text += "// CHECK: " + name[1].str() + "\n";
  return text + instance.before;
}

void writeTests(const RuleReport &report, const std::string &root,
                StringRef pipeline) {
  auto write = [&](const std::string &name, const Concrete &instance,
                   const std::string &why) {
    std::string folder = root + "/" + name;
    requireFolder(folder);
    writeFile(folder + "/before.mlir", instance.before);
    writeFile(folder + "/after.mlir", instance.after);
    writeFile(folder + "/test.mlir", litTestOf(instance, why, pipeline));
    writeFile(folder + "/report.md",
              fmt::format("# {}\n\n{}\n\nThe instance: "
                          "`{}`\n\n```mlir\n{}```\n\nmust not become\n\n"
                          "```mlir\n{}```\n\n`tosa-tv before.mlir after.mlir` "
                          "shows the difference.\n",
                          report.result.name, why, instance.values,
                          instance.before, instance.after));
  };
  const std::string &name = report.result.name;
  if (report.failing)
    write(name, *report.failing,
          "The rule is wrong here: " + report.result.reason + "." +
              (report.repair.empty()
                   ? ""
                   : " It is right if also `" +
                         llvm::join(report.repair, "` and `") + "`."));
  for (auto [number, need] : llvm::enumerate(report.needs))
    if (need.witness)
      write(fmt::format("{}-clause-{}", name, number + 1), *need.witness,
            "The rule would be wrong here, and `" + need.clause +
                "` keeps it out.");
}

} // namespace tosatv::rule
