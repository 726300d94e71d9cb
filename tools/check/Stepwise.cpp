#include "tools/check/Stepwise.h"

#include "tools/check/Blame.h"
#include "tools/check/Timeline.h"
#include "tools/check/Traits.h"
#include "validator/pair/Signature.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;

namespace tosatv {

/// A change of signature may hide a worse fault.
static bool isOpen(const Finding &finding) {
  if (finding.isRefuted())
    return finding.result.severity == Severity::Signature;
  return finding.status != Finding::Unparsed &&
         finding.exitCode() != Exit::Success;
}

static void adopt(Finding &finding, const Chain &chain) {
  finding.status = Finding::Validated;
  finding.result = chain.result;
  finding.inquest = {};
  if (finding.isRefuted()) {
    finding.traits =
        traitsOfFunction(chain.functions.before, chain.functions.after);
    finding.inquest.blame = blameStep(chain);
  }
}

void followPasses(Checker &checker, const Unit &unit, const Passes &passes,
                  std::vector<Finding> &findings) {
  if (llvm::none_of(findings, isOpen) ||
      unit.after.limit != PassOutput::Limit::None)
    return;
  Sources &sources = checker.sources;
  std::string file = unit.source.file.str();
  std::vector<Dump> dumps = dumpsIn(sources.add(
      file + " (dumps)", checker.optimizer.dumpEachPass(unit.input, passes)));
  if (dumps.empty())
    return;
  std::vector<Snapshot> snapshots = snapshotsOf(
      sources, sources.add(file + " (generic form)", unit.before.text), dumps);
  ModuleOp first = snapshots.front().module;
  size_t numPasses = llvm::count_if(snapshots, [](const Snapshot &snapshot) {
    return !snapshot.pass.empty();
  });
  if (!first || numPasses < (unit.after.isOk() ? 2 : 1))
    return;
  // A proof must end at the output itself, whatever the dumps have left out.
  if (unit.after.isOk()) {
    Parsed output = checker.read(file + " (after the passes)", unit.after.text);
    snapshots.back().module = output.module;
    if (!output.diagnostics.empty())
      snapshots.back().problem = output.diagnostics.front();
  }

  std::vector<FunctionPair> functions = pairFunctions(first, first);
  std::vector<Finding> more;
  for (Finding &finding : findings)
    for (const FunctionPair &function : functions) {
      StringRef name = finding.result.name;
      if (!isOpen(finding) ||
          (name.empty() ? function.isInternal : function.name != name))
        continue;
      Chain chain = validateChain(
          snapshots, function, checker.validation, checker.limits,
          finding.status == Finding::Validated ? &finding.result : nullptr);
      bool isRefuted = chain.result.verdict == Verdict::Refuted,
           isProved = chain.result.verdict == Verdict::Proved;
      if (!finding.hasVerdict() && !isRefuted)
        continue;
      // That the passes failed later is a finding of its own.
      Finding &own =
          finding.hasVerdict() ? finding : more.emplace_back(finding);
      if (own.isRefuted() ? isRefuted && chain.result.severity < own.severity()
                          : isRefuted || isProved ||
                                (own.status == Finding::Validated &&
                                 own.result.verdict != Verdict::Bounded &&
                                 chain.result.verdict != Verdict::Unchanged)) {
        adopt(own, chain);
        if (isRefuted && checker.wantsBlame(own))
          if (Inquest finer = findBlame(checker, unit.input, passes, function,
                                        own.result, chain.pass);
              finer.blame)
            own.inquest = finer;
      } else {
        own.result.steps = chain.result.steps;
      }
      own.details = detailsOf(sources, own);
    }
  findings.insert(findings.begin(), more.begin(), more.end());
}

namespace {

/// A function, and the states through which it is followed.
struct Course {
  FunctionPair function;
  ArrayRef<Snapshot> states;
  /// Whether it has a caller in the last one, for which alone it must be right.
  bool meetsCaller = false;
};

} // namespace

/// A private function is followed while it keeps its signature, and until it
/// has a caller that answers for it.
static Course followPrivate(const FunctionPair &function,
                            ArrayRef<Snapshot> states) {
  for (auto [count, state] : llvm::enumerate(states)) {
    if (!state.module)
      continue;
    std::vector<FunctionPair> all = pairFunctions(state.module, state.module);
    auto own = std::ranges::find(all, function.name, &FunctionPair::name);
    if (own == all.end() || findMismatch(function.before, own->before))
      return {function, states.take_front(count)};
    if (own->isInternal)
      return {function, states.take_front(count + 1), /*meetsCaller=*/true};
  }
  return {function, states};
}

/// The last step of a course that meets a caller may have specialized the
/// function for it, and so refutes nothing.
static Chain validateCourse(Checker &checker, const Course &course) {
  auto validateFirst = [&](size_t count) {
    return validateChain(course.states.take_front(count), course.function,
                         checker.validation, checker.limits);
  };
  size_t count = course.states.size();
  Chain chain = validateFirst(count);
  if (!course.meetsCaller || chain.result.verdict != Verdict::Refuted)
    return chain;
  if (count > 2)
    if (Chain alone = validateFirst(count - 1);
        alone.result.verdict == Verdict::Refuted)
      return alone;
  chain.result = {};
  chain.result.name = course.function.name;
  chain.result.reason = "`" + course.states.back().pass +
                        "` changes what it does, which may be right for its "
                        "callers; give the input file to check that";
  return chain;
}

/// Without the input, a function starts at the first dump that has it.
static std::vector<Course> findCourses(ArrayRef<Snapshot> snapshots,
                                       StringRef wanted, bool hasInput) {
  ModuleOp last =
      llvm::find_if(llvm::reverse(snapshots), [](const Snapshot &snapshot) {
        return bool(snapshot.module);
      })->module;
  std::vector<Course> courses;
  llvm::StringSet<> seen;
  for (size_t first = 0; first < (hasInput ? 1 : snapshots.size() - 1);
       ++first) {
    ArrayRef<Snapshot> states = snapshots.drop_front(first);
    ModuleOp module = states.front().module;
    if (!module)
      continue;
    bool takesAll = !hasInput && wanted.empty();
    for (const FunctionPair &function :
         takesAll ? pairFunctions(module, module)
                  : selectFunctions(module, last, wanted)) {
      if (!seen.insert(function.name).second)
        continue;
      Course course = takesAll && !isExported(function.before)
                          ? followPrivate(function, states)
                          : Course{function, states};
      if (course.states.size() > 1)
        courses.push_back(course);
    }
  }
  return courses;
}

std::vector<Finding> checkDumps(Checker &checker, std::optional<Chunk> input,
                                StringRef path) {
  std::vector<Dump> dumps = readDumps(checker.sources, path);
  std::vector<Snapshot> snapshots = snapshotsOf(checker.sources, input, dumps);
  if (snapshots.size() < 2)
    throw UserError("'" + path +
                    "' shows only one state of the IR; give the input file "
                    "too, or dump more passes");
  if (!snapshots.front().module) {
    checker.sources.printErrors(llvm::errs(), snapshots.front().problem);
    throw ReportedError();
  }
  std::vector<std::string> warnings;
  if (const DumpHeader &header = dumps.front().header;
      !input && !header.isBefore && !header.pass.className.empty())
    warnings.push_back(
        "`" + header.pass.flag.str() +
        "` ran before the first dump; give the input file to check it too");
  if (const DumpHeader &header = dumps.back().header; header.isBefore)
    warnings.push_back("`" + header.pass.flag.str() +
                       "` ran after the last dump, and is not checked");

  std::vector<Course> courses =
      findCourses(snapshots, checker.function, input.has_value());
  if (ModuleOp last = snapshots.back().module;
      last && !input && checker.function.empty())
    for (const FunctionPair &function : pairFunctions(last, last))
      if (isExported(function.before) &&
          llvm::none_of(courses, [&](const Course &course) {
            return course.function.name == function.name;
          }))
        warnings.push_back("@" + function.name +
                           " shows only in the last dump, and is not checked");

  std::vector<Finding> findings;
  for (const Course &course : courses) {
    Finding &finding = findings.emplace_back();
    const FunctionPair &function = course.function;
    Chain chain = validateCourse(checker, course);
    // That is likelier to be a dump of something else than the work of a pass.
    if (chain.functions.before && !chain.functions.after) {
      FunctionResult lost;
      lost.name = function.name;
      lost.reason = "the dump after `" + chain.pass + "` lacks this function";
      chain.result = lost;
    }
    adopt(finding, chain);
    if (finding.isRefuted() &&
        llvm::all_equal(llvm::map_range(
            dumps, [](const Dump &dump) { return dump.header.isBefore; })))
      finding.result.warnings.emplace_back(
          "if some passes were not dumped, the step has their work too");
    if (course.states.end() != std::to_address(snapshots.end()))
      finding.result.warnings.push_back(
          "it is private, and is followed no further than `" +
          course.states.back().pass +
          "`; give the input file to check its callers");
    Note place(function.before->getLoc(), "");
    finding.file = place.file;
    finding.line = place.line;
    finding.passes = llvm::join(
        llvm::map_range(finding.result.steps, std::mem_fn(&PassStep::pass)),
        ",");
    llvm::append_range(finding.result.warnings, warnings);
    finding.details = detailsOf(checker.sources, finding);
  }
  return findings;
}

} // namespace tosatv
