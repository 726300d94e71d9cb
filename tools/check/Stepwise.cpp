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

/// A function, and the states through which it is followed.
using Course = std::pair<FunctionPair, ArrayRef<Snapshot>>;

/// How many of `states` come before the first in which the private function
/// `name` is gone, or has a caller that answers for it.
static size_t countAlone(StringRef name, ArrayRef<Snapshot> states) {
  return llvm::find_if(states,
                       [&](const Snapshot &state) {
                         return state.module &&
                                llvm::none_of(
                                    pairFunctions(state.module, state.module),
                                    [&](const FunctionPair &pair) {
                                      return pair.name == name &&
                                             !pair.isInternal;
                                    });
                       }) -
         states.begin();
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
      size_t count = takesAll && !isExported(function.before)
                         ? countAlone(function.name, states)
                         : states.size();
      if (count > 1)
        courses.emplace_back(function, states.take_front(count));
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

  std::vector<Finding> findings;
  for (const auto &[function, states] :
       findCourses(snapshots, checker.function, input.has_value())) {
    Finding &finding = findings.emplace_back();
    Chain chain =
        validateChain(states, function, checker.validation, checker.limits);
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
