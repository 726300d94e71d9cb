// Refinement is transitive, so a chain of proved steps is a proof. A refuted
// step is its pass's fault, whatever the others do.
//
// The links always lead from the first snapshot to the last, with no gap. IR
// that cannot be read, or that is of no use, is stepped over: where one pass
// leaves casts and the next removes them, the two make one link.

#include "validator/decide/Chain.h"

#include "validator/upgrade/Upgrade.h"

#include "llvm/ADT/StringExtras.h"

#include <fmt/format.h>

using namespace mlir;

namespace tosatv {
namespace {

struct Link {
  bool isUnchanged() const {
    return result && result->verdict == Verdict::Unchanged;
  }
  bool holds() const {
    return isUnchanged() || (result && result->verdict == Verdict::Proved);
  }
  bool isRefuted() const {
    return result && result->verdict == Verdict::Refuted;
  }
  bool isOpen() const { return result && !holds() && !isRefuted(); }
  std::string name() const {
    return passes.empty() ? "(between dumps)" : llvm::join(passes, ",");
  }

  std::vector<std::string> passes;
  /// Its `before` is null if the link ends in IR that cannot be read.
  FunctionPair functions;
  std::optional<FunctionResult> result;
};

} // namespace

static std::vector<Link> linksOf(ArrayRef<Snapshot> snapshots,
                                 const FunctionPair &start) {
  std::vector<Link> links;
  ModuleOp module = snapshots.front().module;
  FunctionOpInterface function = start.before;
  Link next;
  std::optional<Note> problem;
  for (const Snapshot &snapshot : snapshots.drop_front()) {
    if (!snapshot.pass.empty())
      next.passes.push_back(snapshot.pass);
    std::optional<Note> error =
        snapshot.module ? shareAge(module, snapshot.module) : snapshot.problem;
    if (error) {
      problem = problem.value_or(*error);
      continue;
    }
    for (const FunctionPair &pair : pairUnwrapped(module, snapshot.module))
      if (pair.before == function)
        next.functions = {start.name, function, pair.after};
    next.result = compareStructure(next.functions);
    // Only the lack of a body keeps a function from being followed.
    function = next.functions.after;
    module = snapshot.module;
    problem.reset();
    if (!next.passes.empty() || !next.isUnchanged())
      links.push_back(next);
    next = {};
    if (!function || function.isExternal())
      return links;
  }
  if (problem) {
    FunctionResult &result = next.result.emplace();
    result.verdict = Verdict::Unsupported;
    result.reason = "its IR cannot be read: " + problem->message;
    result.notes.push_back(*problem);
    links.push_back(std::move(next));
  }
  return links;
}

static bool isWorst(const Link &link) {
  return link.isRefuted() && link.result->severity == Severity::WrongResult;
}

/// Drops what follows a wrong result. The blocks do not depend on `-j`, so that
/// the steps do not either.
static void validateLinks(std::vector<Link> &links,
                          const ValidationOptions &options,
                          const WorkerLimits &limits) {
  constexpr size_t blockSize = 8;
  while (true) {
    auto worst = llvm::find_if(links, isWorst);
    links.erase(worst == links.end() ? worst : worst + 1, links.end());
    std::vector<Link *> block;
    std::vector<FunctionPair> pairs;
    for (Link &link : links)
      if (!link.result && block.size() < blockSize) {
        block.push_back(&link);
        pairs.push_back(link.functions);
      }
    if (block.empty())
      return;
    ValidationOptions own = options;
    if (!own.dumpPrefix.empty())
      own.dumpPrefix +=
          fmt::format("step{}-", block.front() - links.data() + 1);
    for (auto [link, result] :
         llvm::zip_equal(block, validateAll(pairs, own, limits)))
      link->result = std::move(result);
  }
}

/// Makes one link of each stretch of open ones, if that is then decided.
static void bridge(std::vector<Link> &links, const ValidationOptions &options,
                   const WorkerLimits &limits, bool isWholeOpen) {
  for (auto first = links.begin(); first != links.end(); ++first) {
    auto end = first;
    for (auto link = first;
         first->isOpen() && link != links.end() && link->functions.after &&
         (link->isOpen() || link->isUnchanged());
         ++link)
      if (link->isOpen())
        end = link + 1;
    if (end - first < 2)
      continue;
    Link joined{{},
                {first->functions.name, first->functions.before,
                 end[-1].functions.after},
                {}};
    for (const Link &link : llvm::make_range(first, end))
      llvm::append_range(joined.passes, link.passes);
    auto isUnchanged = std::mem_fn(&Link::isUnchanged);
    if (!isWholeOpen || !std::all_of(links.begin(), first, isUnchanged) ||
        !std::all_of(end, links.end(), isUnchanged))
      joined.result = validateAll(joined.functions, options, limits).front();
    if (!joined.result || joined.isOpen()) {
      first = end - 1;
      continue;
    }
    *first = std::move(joined);
    first = links.erase(first + 1, end) - 1;
  }
}

/// Adds to `total` what the steps took, and what their proofs rest on.
static void addUp(FunctionResult &total, ArrayRef<Link> links) {
  auto merge = [](std::vector<std::string> &all, ArrayRef<std::string> more) {
    for (const std::string &text : more)
      if (!llvm::is_contained(all, text))
        all.push_back(text);
  };
  total.audit = {};
  total.seconds = 0;
  total.phases.clear();
  total.ruleUses.clear();
  for (const Link &link : links) {
    const FunctionResult &own = *link.result;
    total.steps.push_back({link.name(), own.verdict, own.reason});
    total.audit += own.audit;
    total.seconds += own.seconds;
    for (const auto &[phase, seconds] : own.phases)
      total.phases[phase] += seconds;
    for (const auto &[rule, count] : own.ruleUses)
      total.ruleUses[rule] += count;
    total.timedOut |= own.timedOut;
    merge(total.knobs, own.knobs);
    merge(total.warnings, own.warnings);
    if (total.verdict == Verdict::Proved || total.verdict == Verdict::Bounded)
      merge(total.assumes, own.assumes);
  }
}

static std::string describeGap(ArrayRef<Link> links, const Link &open) {
  size_t done = 0, count = 0;
  for (const Link &link : links) {
    done += &link < &open ? link.passes.size() : 0;
    count += link.passes.size();
  }
  return fmt::format(
      "{}`{}` is {}: {}",
      done ? fmt::format("proved through pass {} of {}; ", done, count) : "",
      open.passes.empty() ? open.name() : open.passes.front(),
      nameOf(open.result->verdict).str(), open.result->reason);
}

static Chain conclude(ArrayRef<Link> links, const Reading &reading) {
  Chain chain;
  FunctionResult &result = chain.result;
  const Link *culprit = nullptr;
  for (const Link &link : links)
    if (link.isRefuted() &&
        (!culprit || link.result->severity < culprit->result->severity))
      culprit = &link;
  const Link *open = llvm::find_if(links, std::mem_fn(&Link::isOpen)),
             *changed =
                 llvm::find_if_not(links, std::mem_fn(&Link::isUnchanged));
  bool isOneStep =
      links.size() - llvm::count_if(links, std::mem_fn(&Link::isUnchanged)) ==
      1;

  if (culprit) {
    chain = {*culprit->result, culprit->name(), culprit->functions};
  } else if (open != links.end()) {
    result = *open->result;
    result.reason = describeGap(links, *open);
    // The bound of one step says nothing of the sizes in another.
    if (result.verdict == Verdict::Bounded && !isOneStep)
      result.verdict = Verdict::Unknown;
  } else if (changed == links.end()) {
    result.verdict = Verdict::Unchanged;
  } else if (reading.has(Knob::NoSpecialValues) && !isOneStep) {
    // Each proof leaves out the runs in which its own `before` meets one.
    result.reason = "each pass is proved, but such proofs do not chain under "
                    "special-values=absent";
  } else if (llvm::count_if(links, [](const Link &link) {
               return link.result->usesTolerance;
             }) > 1) {
    result.reason =
        "each pass is within the tolerance, but their errors add up";
  } else {
    result = *changed->result;
    // Only the first function's runs are the ones that count.
    for (const Link &link : links)
      if (link.result->vacuous && !result.vacuous)
        result.warnings.push_back("the proof of `" + link.name() +
                                  "` is vacuous: " + link.result->reason);
  }
  addUp(result, links);
  result.relation = relationOf(reading);
  return chain;
}

Chain validateChain(ArrayRef<Snapshot> snapshots, const FunctionPair &function,
                    const ValidationOptions &options,
                    const WorkerLimits &limits, const FunctionResult *whole) {
  std::vector<Link> links = linksOf(snapshots, function);
  if (whole &&
      links.size() - llvm::count_if(links, std::mem_fn(&Link::isUnchanged)) ==
          1)
    for (Link &link : links)
      if (!link.result)
        link.result = *whole;
  validateLinks(links, options, limits);
  bridge(links, options, limits, whole);
  Chain chain = conclude(links, options.reading);
  chain.result.name = function.name;
  return chain;
}

} // namespace tosatv
