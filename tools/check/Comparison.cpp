#include "tools/check/Comparison.h"

#include "tools/check/Blame.h"
#include "tools/check/Outline.h"
#include "tools/check/Stepwise.h"
#include "tools/check/Traits.h"
#include "tools/report/Report.h"
#include "validator/decide/Batch.h"
#include "validator/decide/Compare.h"
#include "validator/input/Printable.h"
#include "validator/upgrade/Upgrade.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace tosatv {

static Finding placeOf(const Unit &unit, const Passes &passes) {
  Finding finding;
  finding.file = unit.source.file.str();
  finding.line = static_cast<int64_t>(unit.source.linesBefore) + 1;
  finding.passes = llvm::join(passes, " ");
  finding.input = static_cast<int64_t>(unit.number);
  finding.result.name = unit.function;
  return finding;
}

Finding findingAt(const Unit &unit, const Passes &passes) {
  Finding finding = placeOf(unit, passes);
  finding.inputDigest = Outline::digestOfAll(unit.source.text);
  if (unit.after.isOk())
    finding.outputDigest = Outline::digestOfAll(unit.after.text);
  return finding;
}

namespace {

/// Where a function is in the outlines, which know no modules.
struct Position {
  std::string symbol;
  Outline::Ordinal before, after;
};

class Comparison {
public:
  Comparison(Checker &checker, const Unit &unit, const Passes &passes)
      : checker(checker), unit(unit), passes(passes), source(unit.source.text),
        before(unit.before.text), after(unit.after.text), base(unit.base.text) {
  }

  std::vector<Finding> run();

private:
  Finding &add(StringRef name, const Position &position);
  /// For all the functions of that name at once.
  Finding &add(StringRef name) { return add(name, {name.str(), {}, {}}); }
  void addFirings(Finding &finding, StringRef symbol) const;
  void addFailure();
  Position positionOf(FunctionPair pair) const;
  bool isSameAsBase(const Position &position) const {
    return unit.base.isOk() &&
           after.agreesWith(base, position.symbol, position.after);
  }
  /// Returns why not, if either text cannot be read.
  std::optional<Note> validate(StringRef first, StringRef second,
                               StringRef only);
  void preferSourceLocations(MutableArrayRef<FunctionPair> pairs,
                             ModuleOp parsed);
  void describe(Finding &finding) {
    finding.details = detailsOf(checker.sources, finding);
  }

  Checker &checker;
  const Unit &unit;
  const Passes &passes;
  Outline source, before, after, base;
  std::vector<Finding> findings;
};

} // namespace

Finding &Comparison::add(StringRef name, const Position &position) {
  Finding &finding = findings.emplace_back(placeOf(unit, passes));
  finding.result.name = name.str();
  if (const Outline::Function *function =
          source.find(position.symbol, position.before))
    finding.line += static_cast<int64_t>(function->linesBefore);
  if (before.find(position.symbol, position.before)) {
    finding.inputDigest = before.digest(position.symbol, position.before);
    finding.outputDigest = after.digest(position.symbol, position.after);
    addFirings(finding, position.symbol);
    return finding;
  }
  // With no function to go by, only the whole text tells findings apart.
  finding.inputDigest = Outline::digestOfAll(
      unit.before.isOk() ? StringRef(unit.before.text) : unit.source.text);
  finding.outputDigest =
      Outline::digestOfAll(unit.after.isOk() ? StringRef(unit.after.text) : "");
  return finding;
}

void Comparison::addFirings(Finding &finding, StringRef symbol) const {
  std::set<std::string> functions = before.functionsOf(symbol);
  for (const Firing &firing : unit.after.firings) {
    if (!functions.contains(firing.function))
      continue;
    if (StringRef pass = firing.name; pass.consume_front(passPrefix))
      finding.passesRun[pass.str()] |= firing.succeeded;
    else
      (firing.succeeded ? finding.fired : finding.tried).push_back(firing.name);
  }
  finding.text += before.excerpt(symbol);
}

Position Comparison::positionOf(FunctionPair pair) const {
  StringRef symbol = pair.before.getName();
  auto ordinalIn = [&](const Outline &outline, Operation *function) {
    return outline.ordinalOf(symbol,
                             function ? Note(function->getLoc(), "").line : 0);
  };
  return {symbol.str(), ordinalIn(before, pair.before),
          ordinalIn(after, pair.after)};
}

/// Whether `name` is `last`, in any modules.
static bool endsIn(StringRef name, StringRef last) {
  return name.consume_back(last) && (name.empty() || name.ends_with("::"));
}

std::string detailsOf(const Sources &sources, const Finding &finding) {
  std::string details;
  llvm::raw_string_ostream out(details);
  if (!finding.hasVerdict()) {
    if (!finding.result.name.empty())
      out << "@" << printable(finding.result.name) << ": ";
    out << printableLines(finding.result.reason) << "\n";
    return details;
  }
  printResult(out, sources, finding.result);
  if (const std::optional<Blame> &blame = finding.inquest.blame) {
    out << "at fault: " << printable(blame->describe()) << "\n";
    printStep(out, *blame);
  }
  if (!finding.inquest.stopped.empty())
    out << "blame stopped early: " << printable(finding.inquest.stopped)
        << "\n";
  return details;
}

void Comparison::addFailure() {
  Finding &finding = add(unit.function);
  if (!unit.before.isOk()) {
    finding.status = Finding::Unparsed;
    finding.result.reason = "the input does not parse: " + unit.before.text;
  } else if (checker.base && unit.base.status == unit.after.status) {
    finding.status = Finding::SameAsBase;
  } else {
    auto [failure, culprit] =
        checker.optimizer.diagnose(unit.input, passes, unit.after);
    finding.status = failure.status == PassOutput::Failed ? Finding::PassFailed
                     : failure.status == PassOutput::Crashed
                         ? Finding::PassCrashed
                         : Finding::InvalidIR;
    finding.result.reason = failure.text;
    finding.culprit = culprit;
    finding.limit = failure.limit;
  }
  describe(finding);
}

/// Notes should point into the user's file, where that means the same to us as
/// it does to their `mlir-opt`.
void Comparison::preferSourceLocations(MutableArrayRef<FunctionPair> pairs,
                                       ModuleOp parsed) {
  ModuleOp own =
      pairs.empty() ? nullptr : checker.sources.tryParse(unit.source).module;
  if (!own)
    return;
  std::vector<FunctionPair> twins = pairFunctions(parsed, own);
  for (FunctionPair &pair : pairs)
    for (const FunctionPair &twin : twins)
      if (twin.before == pair.before)
        if (std::optional<FunctionResult> same = compareStructure(twin);
            same && same->verdict == Verdict::Unchanged)
          pair.before = twin.after;
}

std::optional<Note> Comparison::validate(StringRef first, StringRef second,
                                         StringRef only) {
  std::string file = unit.source.file.str();
  Parsed input = checker.read(file + " (generic form)", first),
         output = checker.read(file + " (after the passes)", second);
  for (const Parsed *parsed : {&input, &output})
    if (!parsed->module)
      return parsed->diagnostics.empty() ? Note() : parsed->diagnostics.front();

  if (std::optional<Note> error = shareAge(input.module, output.module))
    return error;
  std::vector<FunctionPair> pairs;
  std::vector<Position> positions;
  for (FunctionPair pair : pairFunctions(input.module, output.module)) {
    if ((pair.isInternal && checker.function.empty()) ||
        (!only.empty() && !endsIn(pair.name, only) &&
         pair.before.getName() != only))
      continue;
    Position position = positionOf(pair);
    if (isSameAsBase(position)) {
      add(pair.name, position).status = Finding::SameAsBase;
    } else {
      pairs.push_back(pair);
      positions.push_back(position);
    }
  }
  if (first != second)
    preferSourceLocations(pairs, input.module);

  WorkerLimits limits = checker.limits;
  limits.forks = !checker.isOptimistic;
  ValidationOptions options = checker.validation;
  if (!checker.reproducerFolder.empty() && pairs.size() == 1)
    options.reproducers[pairs[0].before] = checker.reproducerFolder;
  std::vector<FunctionResult> results = validateAll(pairs, options, limits);
  if (checker.executes)
    executeInconclusive(pairs, results, options, checker.limits);
  for (auto [pair, position, result] :
       llvm::zip_equal(pairs, positions, results)) {
    Finding &finding = add(pair.name, position);
    finding.result = std::move(result);
    if (finding.isRefuted())
      finding.traits = traitsOfFunction(pair.before, pair.after);
    if (finding.result.verdict == Verdict::Refuted &&
        checker.wantsBlame(finding))
      finding.inquest =
          findBlame(checker, unit.input, passes, pair, finding.result);
    describe(finding);
  }
  return std::nullopt;
}

std::vector<Finding> Comparison::run() {
  if (!unit.after.isOk()) {
    addFailure();
    return findings;
  }
  std::optional<Note> problem =
      validate(unit.before.text, unit.after.text, unit.function);
  if (!problem)
    return findings;

  auto addUnreadable = [&](StringRef name, const Note &note) {
    Finding &finding = add(name);
    finding.status = Finding::Unreadable;
    finding.result.verdict = Verdict::Unsupported;
    finding.result.reason = "MLIR 22 cannot read it: " + note.message;
    finding.result.notes.push_back(note);
    auto isReadable = [&](StringRef text) {
      return bool(checker.read("<step>", Outline(text).isolate(name)).module);
    };
    Culprit &culprit = finding.culprit;
    if (isReadable(unit.before.text))
      culprit = checker.optimizer.findWriter(unit.input, passes, isReadable);
    if (culprit.pass.empty())
      culprit.op = subjectOf(note.message).str();
    else
      finding.result.reason +=
          "; the pass '" + culprit.pass + "' wrote that" +
          (culprit.step.empty() ? "" : ", in " + culprit.step);
    describe(finding);
  };
  std::vector<std::string> names = before.entries();
  if (names.empty() && unit.before.text != unit.after.text)
    addUnreadable(unit.function, *problem);
  for (const std::string &name : names) {
    if (!unit.function.empty() && !endsIn(unit.function, name))
      continue;
    // The text alone decides only where there is nothing better to go by.
    std::optional<Note> note =
        validate(before.isolate(name), after.isolate(name),
                 unit.function.empty() ? name : unit.function);
    if (!note)
      continue;
    if (isSameAsBase({name, {}, {}})) {
      add(name).status = Finding::SameAsBase;
    } else if (before.agreesWith(after, name)) {
      add(name).result.verdict = Verdict::Unchanged;
      describe(findings.back());
    } else {
      addUnreadable(name, *note);
    }
  }
  return findings;
}

static bool hasUnsignedCast(StringRef genericForm) {
  return llvm::any_of(llvm::split(genericForm, '\n'), [](StringRef line) {
    return line.contains("\"tosa.cast\"") &&
           line.contains("input_unsigned = true");
  });
}

std::vector<Finding> compare(Checker &checker, const Unit &unit,
                             const Passes &passes) {
  std::vector<Finding> findings = Comparison(checker, unit, passes).run();
  if (checker.followsPasses)
    followPasses(checker, unit, passes, findings);
  for (Finding &finding : findings)
    if (finding.isRefuted() && !checker.optimizer.isNewer() &&
        hasUnsignedCast(finding.text)) {
      FunctionResult excused;
      excused.name = finding.result.name;
      excused.verdict = Verdict::Unsupported;
      excused.reason = "these passes do not know `input_unsigned` on a cast; "
                       "name a newer mlir-opt with --opt";
      finding.result = excused;
      finding.inquest = {};
      finding.details = detailsOf(checker.sources, finding);
    }
  return findings;
}

} // namespace tosatv
