#include "validator/decide/Explore.h"

#include "validator/decide/Messages.h"
#include "validator/decide/Triage.h"
#include "validator/support/Limits.h"

#include <fmt/format.h>

namespace tosatv {
namespace {

class Explorer {
public:
  Explorer(const FunctionPair &functions, const ValidationOptions &options,
           const WorkerLimits &limits)
      : functions(functions), base(options), limits(limits),
        secondsLeft(options.seconds) {
    base.triages = false;
    this->limits.start = std::chrono::steady_clock::now();
  }

  Exploration exploreRewrite();
  Exploration exploreProgram();

private:
  Question rowFor(ArrayRef<Setting> settings) const;
  void ask(ArrayRef<Question *> rows);
  void answer(llvm::MutableArrayRef<Question> rows);
  std::vector<std::vector<std::string>> findFixes(ArrayRef<Setting> settings,
                                                  ArrayRef<Question> singles);

  const FunctionPair &functions;
  ValidationOptions base;
  WorkerLimits limits;
  /// The work that is left, as the `--timeout` that would allow it.
  double secondsLeft;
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

Question Explorer::rowFor(ArrayRef<Setting> settings) const {
  Question row{llvm::join(textsOf(settings), " "), base, {}, {}};
  for (Setting setting : settings)
    row.options.reading.pin(setting.knob, setting.value);
  return row;
}

/// The rows share half of what is left. Most use next to none of their part.
void Explorer::ask(ArrayRef<Question *> rows) {
  for (Question *row : rows)
    row->options.seconds = secondsLeft / static_cast<double>(2 * rows.size());
  runInWorkers(
      rows.size(), limits,
      [&](size_t i) {
        return serialize(validate(functions, rows[i]->options));
      },
      [&](size_t i, const WorkerOutcome &outcome) {
        FunctionResult &result = rows[i]->result =
            resultOf(outcome, functions.name);
        rows[i]->answer =
            result.vacuous ? "vacuous" : nameOf(result.verdict).str();
      });
  for (const Question *row : rows)
    secondsLeft -= std::min(
        row->options.seconds,
        static_cast<double>(row->result.work) /
            static_cast<double>(limits::workFor(1, limits::stagesShare)));
}

/// Asks again where that at least doubles the work of a row that is open.
void Explorer::answer(llvm::MutableArrayRef<Question> rows) {
  SmallVector<Question *> open(llvm::make_pointer_range(rows));
  while (!open.empty()) {
    ask(open);
    llvm::erase_if(open, [](const Question *row) {
      Verdict verdict = row->result.verdict;
      return row->result.timedOut ||
             (verdict != Verdict::Unknown && verdict != Verdict::Bounded);
    });
    if (!open.empty() && secondsLeft <= static_cast<double>(4 * open.size()) *
                                            open[0]->options.seconds)
      break;
  }
}

std::vector<std::vector<std::string>>
Explorer::findFixes(ArrayRef<Setting> settings, ArrayRef<Question> singles) {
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
  for (size_t size = 2; size <= limits::maxFixSize && fixes.empty(); ++size) {
    std::vector<Question> rows;
    for (const std::vector<Setting> &smaller : std::exchange(sets, {}))
      for (Setting next : changes)
        if (next.knob > smaller.back().knob &&
            sets.size() < limits::maxFixesTried) {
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
  std::vector<Question> rows{rowFor({})};
  for (auto [number, name] : llvm::enumerate(specNames)) {
    rows.push_back({"--spec " + name.str(), base, {}, {}});
    rows.back().options.reading = Reading(static_cast<Spec>(number));
    rows.back().isAside = static_cast<Spec>(number) == Spec::V1_1;
  }
  answer(rows);
  FunctionResult given = rows.front().result;
  rows.erase(rows.begin());

  std::vector<Setting> settings = settingsFor(given);
  std::vector<Question> singles;
  for (Setting setting : settings)
    singles.emplace_back(rowFor(setting)).isAside =
        narrowsInputs(setting.knob) || addsFreedom(setting.knob);
  answer(singles);
  llvm::append_range(rows, singles);
  return {functions.name, rows,
          holds(given) ? std::vector<std::vector<std::string>>(1)
                       : findFixes(settings, singles)};
}

/// A knob cannot matter if the program under each value refines it under the
/// other, however the knobs that the reading leaves open are set.
Exploration Explorer::exploreProgram() {
  Question probe = rowFor({});
  probe.options.readingOfAfter = base.reading;
  answer(probe);
  Exploration exploration{functions.name, {}, std::nullopt};
  if (probe.result.knobs.empty() && !holds(probe.result)) {
    probe.label = "every knob";
    exploration.rows.push_back(probe);
  }

  std::vector<Setting> settings = settingsFor(probe.result);
  for (auto [knob, value] : settings) {
    if (value || bearsOnComparison(knob))
      continue;
    std::vector<std::vector<Setting>> backgrounds(1);
    for (auto [other, isSecond] : settings)
      if (isSecond && other != knob && base.reading[other] == Permitted::Either)
        for (const std::vector<Setting> &background :
             std::exchange(backgrounds, {}))
          for (bool choice : {false, true})
            backgrounds.emplace_back(background).push_back({other, choice});

    std::vector<Question> rows;
    for (const std::vector<Setting> &background : backgrounds)
      for (bool first : {false, true}) {
        Question &row = rows.emplace_back(rowFor(background));
        row.label = fmt::format("{} (before) against {} (after)",
                                Setting{knob, first}.text(),
                                infoOf(knob).values[!first].data());
        row.options.readingOfAfter.emplace(row.options.reading)
            .pin(knob, !first);
        row.options.reading.pin(knob, first);
      }
    answer(rows);
    auto rank = [](const Question &row) {
      return row.result.verdict == Verdict::Refuted  ? 0
             : row.result.verdict == Verdict::Proved ? 2
                                                     : 1;
    };
    Question &row = exploration.rows.emplace_back(
        *llvm::min_element(rows, [&](const Question &a, const Question &b) {
          return rank(a) < rank(b);
        }));
    row.isAside = addsFreedom(knob);
    if (rank(row) != 0)
      row.label = infoOf(knob).name.str();
    if (rank(row) != 1)
      row.answer = rank(row) == 0 ? "matters" : "cannot matter";
  }
  return exploration;
}

Exploration exploreRewrite(const FunctionPair &functions,
                           const ValidationOptions &options,
                           const WorkerLimits &limits) {
  return Explorer(functions, options, limits).exploreRewrite();
}

Exploration exploreProgram(const FunctionPair &functions,
                           const ValidationOptions &options,
                           const WorkerLimits &limits) {
  return Explorer(functions, options, limits).exploreProgram();
}

} // namespace tosatv
