#include "tools/rule/RuleReport.h"

#include "tools/report/Report.h"
#include "validator/decide/Batch.h"

#include "llvm/Support/Path.h"

namespace tosatv::rule {
namespace {

class Examiner {
public:
  Examiner(const RuleFile &file, Checker &checker)
      : file(file), checker(checker),
        judge(file, checker.sources.context, checker.validation,
              checker.limits) {}

  RuleReport run(const std::optional<Passes> &passes);

private:
  std::optional<Concrete> concreteOf(const Ruling &ruling, const Guard &guard,
                                     FunctionResult *smallest = nullptr);
  bool replay(const Ruling &ruling);
  void conclude(const Rulings &rulings);
  void requireAdmission(const Rulings &rulings);
  void list();

  const RuleFile &file;
  Checker &checker;
  Judge judge;
  RuleReport report;
};

} // namespace

std::optional<Concrete> Examiner::concreteOf(const Ruling &ruling,
                                             const Guard &guard,
                                             FunctionResult *smallest) {
  if (!ruling.result->counterexample)
    return std::nullopt;
  Sampler sampler(*ruling.instance, guard, judge.options.reading);
  Inputs inputs =
      sampler.descend(sampler.inputsOf(*ruling.result->counterexample));
  if (smallest)
    *smallest = sampler.describe(inputs).value_or(*ruling.result);
  return makeConcrete(sampler, inputs);
}

/// Makes the report that of the instance, if it is refuted as an ordinary pair
/// too.
bool Examiner::replay(const Ruling &ruling) {
  FunctionResult result = *ruling.result;
  std::optional<Concrete> concrete = concreteOf(ruling, file.guard, &result);
  if (!concrete && result.counterexample)
    return false;
  if (concrete && !concrete->objection.empty()) {
    result.triage = "MLIR rejects `after`: " + concrete->objection;
  } else if (concrete) {
    Sources &sources = checker.sources;
    mlir::ModuleOp
        before = sources.tryParse(sources.add("before.mlir", concrete->before))
                     .module,
        after =
            sources.tryParse(sources.add("after.mlir", concrete->after)).module;
    if (!before || !after)
      return false;
    std::vector<FunctionPair> pairs = pairFunctions(before, after);
    llvm::erase_if(pairs,
                   [](const FunctionPair &pair) { return pair.name != "f"; });
    FunctionResult again =
        validateAll(pairs, judge.options, judge.limits).front();
    if (again.verdict != Verdict::Refuted)
      return false;
    // Static result types that differ say less than the shapes do.
    if (again.counterexample &&
        again.counterexample->kind != Mismatch::Signature) {
      again.notes = result.notes;
      again.counterexample->beforeSteps.clear();
      again.counterexample->afterSteps.clear();
      if (concrete->decidesGuard)
        result = again;
    }
  }
  // The instance shows the variables.
  if (result.counterexample)
    llvm::erase_if(result.counterexample->inputs, [](const InputValue &input) {
      return input.name.starts_with('#') || input.name.starts_with("static(");
    });
  report.result = result;
  report.failing = concrete;
  return true;
}

void Examiner::requireAdmission(const Rulings &rulings) {
  bool mayAdmit = false;
  for (const Ruling &ruling : rulings) {
    Verdict verdict = !ruling.isRight() ? Verdict::Refuted
                      : ruling.result->vacuous
                          ? Verdict::Proved
                          : judge.probe(*ruling.instance, file.guard).verdict;
    if (verdict == Verdict::Refuted)
      return;
    mayAdmit |= verdict != Verdict::Proved;
  }
  if (mayAdmit)
    return report.result.warnings.push_back(
        "no input was found that the guard admits");
  bool hasValid =
      llvm::any_of(judge.instances, std::mem_fn(&Instance::isValid));
  throw RuleError(noteAt(
      hasValid && !file.guard.empty() ? file.guard[0].tree.place : file.place(),
      0,
      !hasValid
          ? "MLIR accepts @src at no instance: " + judge.instances[0].objection
      : file.guard.empty() ? "@src is undefined at every instance"
                           : "the guard admits nothing"));
}

void Examiner::conclude(const Rulings &rulings) {
  constexpr int maxReplays = 4;
  int numReplays = 0;
  for (const Ruling &ruling : rulings)
    if (ruling.isWrong() && numReplays++ < maxReplays && replay(ruling))
      return;
  FunctionResult &result = report.result;
  auto open = llvm::find_if_not(rulings, std::mem_fn(&Ruling::isRight));
  if (open != rulings.end()) {
    const Ruling &worst =
        *llvm::max_element(rulings, [](const Ruling &a, const Ruling &b) {
          return a.result->verdict < b.result->verdict;
        });
    result = *worst.result;
    if (numReplays > 0) {
      result = {};
      result.reason = "it fails at some values, but no ordinary pair was made "
                      "that shows it";
    } else if (std::string values = worst.instance->describe();
               !values.empty()) {
      result.reason = "at " + values + ": " + result.reason;
    }
    return;
  }
  result.verdict = file.isRanked() ? Verdict::Bounded : Verdict::Proved;
  if (file.isRanked())
    result.reason = "right for all sizes, at each rank that was tried";
  for (const Ruling &ruling : rulings) {
    result.audit += ruling.result->audit;
    for (const std::string &assumption : ruling.result->assumes)
      if (!llvm::is_contained(result.assumes, assumption))
        result.assumes.push_back(assumption);
  }
  requireAdmission(rulings);
}

/// Instances that the guard keeps out by their types alone are decided too.
void Examiner::list() {
  for (const Variable &variable : file.variables) {
    if (variable.kind == Variable::Symbolic)
      report.symbolic.push_back(variable.name);
    if (!variable.isEnumerated())
      continue;
    std::vector<std::string> &values =
        report.enumerated
            .emplace_back(variable.name, std::vector<std::string>())
            .second;
    for (const Instance &instance : judge.instances)
      if (!llvm::is_contained(values, instance.choices.at(variable.name)))
        values.push_back(instance.choices.at(variable.name));
  }
  for (const auto &[name, values] : report.enumerated)
    for (const std::string &value : values) {
      auto own = llvm::make_filter_range(
          judge.instances, [&](const Instance &instance) {
            return instance.choices.at(name) == value;
          });
      if (llvm::none_of(own, std::mem_fn(&Instance::isValid)))
        report.result.warnings.push_back(
            "MLIR rejects @src at each instance with " + name + " = " + value +
            ": " + own.begin()->objection);
    }
  llvm::DenseMap<const Instance *, const FunctionResult *> results;
  for (const Ruling &ruling : judge.decide(judge.symbolicPartOf(file.guard)))
    results[ruling.instance] = ruling.result;
  size_t numLooks = 0;
  for (const Instance &instance : judge.instances) {
    RuleReport::Entry &entry = report.entries.emplace_back(
        instance.choices, judge.admits(instance, file.guard));
    const FunctionResult *result = results.lookup(&instance);
    // A symbolic clause may fail throughout an instance.
    if (!result || result->vacuous) {
      entry.isAdmitted = false;
      continue;
    }
    entry.verdict = result->verdict;
    if (result->verdict != Verdict::Proved)
      entry.reasons.push_back(result->reason + (result->triage.empty()
                                                    ? ""
                                                    : "; " + result->triage));
    // A difference of an ULP may be the least of it.
    constexpr size_t maxLooks = 8;
    if (entry.isAdmitted && result->severity == Severity::Rounding &&
        numLooks++ < maxLooks)
      if (FunctionResult worse = judge.decideInFull(instance, file.guard);
          worse.severity && worse.severity < result->severity)
        entry.reasons.push_back(worse.reason);
  }
}

RuleReport Examiner::run(const std::optional<Passes> &passes) {
  conclude(judge.decide(file.guard));
  list();
  Guard guard = file.guard;
  Verdict verdict = report.result.verdict;
  if (verdict == Verdict::Refuted)
    for (const Clause &clause : findRepair(judge, file.guard)) {
      report.repair.push_back(clause.text);
      guard.push_back(clause);
    }
  if (llvm::all_of(judge.decide(guard), std::mem_fn(&Ruling::isRight)))
    for (const Need &need : findNeeds(judge, guard, file.guard.size()))
      report.needs.push_back(
          {need.clause, need.without,
           need.witness ? concreteOf(*need.witness, need.rest) : std::nullopt});
  if (passes)
    report.trial = tryPasses(judge, file.guard, checker, *passes);
  return report;
}

RuleReport examine(const RuleFile &file, Checker &checker,
                   const std::optional<Passes> &passes) {
  auto start = std::chrono::steady_clock::now();
  RuleReport report = Examiner(file, checker).run(passes);
  report.result.name = llvm::sys::path::stem(file.chunk.file);
  report.result.relation = relationOf(checker.validation.reading);
  report.result.seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start)
          .count();
  return report;
}

Exit RuleReport::exitCode() const {
  Exit code = exitCodeOf(result);
  if (trial)
    for (const PassTrial::Fault &fault : trial->faults)
      code =
          worstOf(code, fault.finding.isRefuted() ? Exit::Refuted
                                                  : fault.finding.exitCode());
  return code;
}

} // namespace tosatv::rule
