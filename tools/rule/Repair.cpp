// Samples on which the rule is right or wrong choose among the candidates: the
// best clause excludes each wrong sample, and keeps the most right ones. It is
// then proved. A counterexample to that gives more samples, and the search goes
// round again.

#include "tools/rule/Repair.h"

#include "tools/rule/Candidates.h"
#include "tools/rule/Sampler.h"

#include "llvm/ADT/SmallVectorExtras.h"

namespace tosatv::rule {
namespace {

/// A sample, or a whole instance of which only the verdict is known.
struct Row {
  bool isWrong;
  double weight;
  /// For each candidate, the dimensions at which it holds: all, or none, unless
  /// it has the index `d`.
  std::vector<uint8_t> holds;
};

/// One candidate, or two with `or` between them.
using Choice = std::pair<size_t, size_t>;

class Repairer {
public:
  Repairer(Judge &judge, const Guard &guard);

  Guard run();

private:
  void add(Row row);
  void addRows(const Ruling &ruling, double weight, ArrayRef<Row> models);
  void addSamples(const Instance &instance, const Counterexample &start);
  bool mayJoin(Choice choice) const;
  std::string textOf(Choice choice) const;
  std::vector<Choice> choose(Candidate::Kind last) const;

  Judge &judge;
  const Guard &guard;
  Rulings rulings;
  std::vector<Candidate> candidates;
  std::vector<Row> rows;
  /// Equal rows are kept as one.
  std::map<std::pair<bool, std::vector<uint8_t>>, size_t> places;
  /// What could be neither proved nor refuted.
  std::set<Choice> banned;
};

} // namespace

constexpr uint8_t everywhere = 0xff;

static Clause clauseOf(const std::string &text) {
  return {text, parseExpression(text, {})};
}

Repairer::Repairer(Judge &judge, const Guard &guard)
    : judge(judge), guard(guard), rulings(judge.decide(guard)) {
  candidates = candidatesFor(llvm::map_to_vector(
      rulings, [](const Ruling &ruling) { return ruling.instance; }));
}

/// Of an instance without samples, only the enumerated candidates are known. If
/// it is right, the others are taken to hold as often as they do in `models`.
void Repairer::addRows(const Ruling &ruling, double weight,
                       ArrayRef<Row> models) {
  Context terms;
  Meaning meaning(*ruling.instance, terms);
  std::vector<uint8_t> known(candidates.size());
  for (auto [candidate, holds] : llvm::zip_equal(candidates, known))
    try {
      if (candidate.kind == Candidate::Enumerated &&
          meaning.decide(clauseOf(candidate.text).tree) == true)
        holds = everywhere;
    } catch (const RuleError &) {
      continue;
    }
  if (!ruling.isRight() || models.empty())
    return add({!ruling.isRight(), weight, known});
  for (const Row &model : models) {
    Row row{false, weight / static_cast<double>(models.size()), model.holds};
    for (auto [candidate, holds, own] :
         llvm::zip_equal(candidates, row.holds, known))
      if (candidate.kind == Candidate::Enumerated)
        holds = own;
    add(std::move(row));
  }
}

void Repairer::add(Row row) {
  auto [place, isNew] =
      places.try_emplace({row.isWrong, row.holds}, rows.size());
  if (isNew)
    rows.push_back(std::move(row));
  else
    rows[place->second].weight += row.weight;
}

void Repairer::addSamples(const Instance &instance,
                          const Counterexample &start) {
  int64_t rank = dimensionsOf(instance).first;
  std::vector<Clause> conditions;
  for (const Candidate &candidate : candidates)
    for (int64_t d = 0;
         d < (candidate.kind == Candidate::PerDimension ? rank : 1); ++d)
      conditions.push_back(clauseOf(
          replaceWord(candidate.text, "[d]", "[" + std::to_string(d) + "]")));
  constexpr unsigned numSteps = 1500;
  Sampler sampler(instance, guard, judge.options.reading, conditions);
  std::vector<Sample> samples =
      sampler.walk(sampler.inputsOf(start), numSteps, /*staysInGuard=*/true);
  // Each kind of sample counts once, however long the walk stayed there.
  std::set<std::pair<bool, std::vector<uint8_t>>> kinds;
  for (const Sample &sample : samples) {
    Row row{sample.isWrong, 0, {}};
    std::vector<bool> holds = sampler.evaluate(sample.inputs);
    size_t next = 0;
    for (const Candidate &candidate : candidates) {
      uint8_t mask = everywhere;
      for (int64_t d = 0;
           d < (candidate.kind == Candidate::PerDimension ? rank : 1); ++d)
        if (!holds[next++])
          mask &= candidate.kind == Candidate::PerDimension ? ~(1U << d) : 0;
      row.holds.push_back(mask);
    }
    kinds.emplace(row.isWrong, std::move(row.holds));
  }
  for (const auto &[isWrong, holds] : kinds)
    add({isWrong, 1.0 / static_cast<double>(kinds.size()), holds});
}

bool Repairer::mayJoin(Choice choice) const {
  auto [first, second] = std::minmax(candidates[choice.first].kind,
                                     candidates[choice.second].kind);
  return !banned.contains(choice) &&
         (choice.first == choice.second || first == Candidate::Enumerated ||
          second < Candidate::Constants);
}

std::string Repairer::textOf(Choice choice) const {
  const Candidate &first = candidates[choice.first],
                  &second = candidates[choice.second];
  bool hasIndex = first.kind == Candidate::PerDimension ||
                  second.kind == Candidate::PerDimension;
  return (hasIndex ? dimensionsOf(*rulings.back().instance).second : "") +
         first.text +
         (choice.first == choice.second ? "" : " or " + second.text);
}

/// A few clauses, of kinds up to `last`, that together exclude each wrong row.
std::vector<Choice> Repairer::choose(Candidate::Kind last) const {
  constexpr size_t maxClauses = 4;
  // A longer clause has to keep more than a shorter one. Few samples differ by
  // dimension.
  constexpr double lengthCost = 0.85, dimensionCost = 0.999, clauseCost = 0.8;
  std::vector<const Row *> left;
  llvm::append_range(left, llvm::make_pointer_range(rows));
  std::vector<Choice> chosen;
  auto admits = [](Choice choice, const Row *row) {
    return (row->holds[choice.first] | row->holds[choice.second]) == everywhere;
  };
  while (llvm::any_of(left, std::mem_fn(&Row::isWrong))) {
    std::array<double, 2> all{};
    for (const Row *row : left)
      all[row->isWrong] += row->weight;
    bool isLast = chosen.size() + 1 == maxClauses;
    std::pair<double, Choice> best{0, {}};
    for (size_t second = 0; second < candidates.size(); ++second)
      for (size_t first = 0; first <= second; ++first) {
        Choice choice(first, second);
        if (candidates[first].kind > last || candidates[second].kind > last ||
            !mayJoin(choice))
          continue;
        std::array<double, 2> kept{};
        for (const Row *row : left)
          kept[row->isWrong] += admits(choice, row) ? row->weight : 0;
        bool isPerDimension =
            candidates[first].kind == Candidate::PerDimension &&
            candidates[second].kind == Candidate::PerDimension;
        // What leaves some wrong rows needs a further clause, which will cost
        // too.
        double excluded = 1 - kept[1] / all[1],
               score = kept[0] *
                       (first == second  ? 1
                        : isPerDimension ? dimensionCost
                                         : lengthCost) *
                       (kept[1] == 0 ? 1
                        : isLast     ? 0
                                     : excluded * clauseCost);
        if (score > best.first * (1 + 1e-9))
          best = {score, choice};
      }
    if (best.first == 0)
      return {};
    chosen.push_back(best.second);
    llvm::erase_if(left,
                   [&](const Row *row) { return !admits(best.second, row); });
  }
  // A later clause may exclude all that an earlier one did.
  for (Choice choice : std::vector(chosen))
    if (llvm::all_of(rows, [&](const Row &row) {
          return !row.isWrong || llvm::any_of(chosen, [&](Choice other) {
            return other != choice && !admits(other, &row);
          });
        }))
      llvm::erase(chosen, choice);
  return chosen;
}

Guard Repairer::run() {
  // A few wrong instances, from all over the list, are sampled.
  constexpr size_t maxSampled = 6, maxModels = 16, maxRounds = 8;
  size_t numWrong = llvm::count_if(rulings, std::mem_fn(&Ruling::isWrong)),
         seen = 0;
  Rulings unsampled;
  for (const Ruling &ruling : rulings)
    if (ruling.isWrong() && ruling.result->counterexample &&
        seen++ % llvm::divideCeil(numWrong, maxSampled) == 0)
      addSamples(*ruling.instance, *ruling.result->counterexample);
    else
      unsampled.push_back(ruling);
  std::vector<Row> models;
  for (size_t n = 0; n < rows.size();
       n += llvm::divideCeil(rows.size(), maxModels))
    models.push_back(rows[n]);
  for (const Ruling &ruling : unsampled)
    addRows(ruling, ruling.isRight() || ruling.isWrong() ? 1 : 1e-3, models);

  for (size_t round = 0; round < maxRounds; ++round) {
    // A pass can check only what it knows, so the inputs are the last resort.
    std::vector<Choice> chosen = choose(Candidate::Constants);
    for (Candidate::Kind last : {Candidate::Dropped, Candidate::Inputs})
      if (chosen.empty())
        chosen = choose(last);
    if (chosen.empty())
      break;
    Guard added, whole = guard;
    for (Choice choice : chosen)
      added.push_back(clauseOf(textOf(choice)));
    llvm::append_range(whole, added);
    Rulings again = judge.decide(whole, Judge::Until::NotRight);
    if (!again.empty() && again.back().isRight() &&
        llvm::any_of(again, [&](const Ruling &ruling) {
          return judge.probe(*ruling.instance, whole).verdict ==
                 Verdict::Refuted;
        }))
      return added;
    size_t numRows = rows.size();
    if (!again.empty() && again.back().isWrong() &&
        again.back().result->counterexample)
      addSamples(*again.back().instance, *again.back().result->counterexample);
    if (rows.size() == numRows || choose(Candidate::Constants) == chosen)
      banned.insert(chosen.back());
  }
  return {};
}

Guard findRepair(Judge &judge, const Guard &guard) {
  try {
    return Repairer(judge, guard).run();
  } catch (const Unsupported &) {
    return {};
  }
}

std::vector<Need> findNeeds(Judge &judge, Guard guard, size_t count) {
  std::vector<Need> needs;
  for (size_t place = 0; needs.size() < count;) {
    Guard rest = guard;
    rest.erase(rest.begin() + static_cast<ptrdiff_t>(place));
    Rulings rulings = judge.decide(rest, Judge::Until::Wrong);
    Need &need = needs.emplace_back(guard[place].text, Verdict::Unknown);
    if (llvm::all_of(rulings, std::mem_fn(&Ruling::isRight))) {
      need.without = Verdict::Proved;
      guard = rest;
      continue;
    }
    if (rulings.back().isWrong())
      need = {need.clause, Verdict::Refuted, rulings.back(), rest};
    ++place;
  }
  return needs;
}

} // namespace tosatv::rule
