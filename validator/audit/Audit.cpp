#include "validator/audit/Audit.h"

#include "semantics/term/Print.h"
#include "validator/audit/Trial.h"
#include "validator/normal/Simplifier.h"
#include "validator/support/Limits.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tosatv::audit {
namespace {

enum class Check : uint8_t { Solved, Sampled, Unchecked, Failed };

class Auditor {
public:
  Auditor(const Simplifier &proof, Solver *solver, Budget budget)
      : journal(proof.journal), regroupsSums(proof.regroupsSums),
        solver(solver), budget(budget) {}

  /// Spends about `fuel` operations on each lemma of the step.
  Check check(const ProofStep &step, uint64_t fuel);

  uint64_t spent = 0;
  /// The most general lemma of the last step that failed.
  Lemma culprit;

private:
  Check check(const Lemma &lemma, uint64_t fuel);
  Check solve(const Lemma &lemma, Trial &trial, uint64_t fuel);

  const Journal &journal;
  bool regroupsSums;
  Solver *solver;
  Budget budget;
  LemmaContext context;
  /// By a lemma's hash: its check, and the fuel that this had.
  llvm::DenseMap<uint64_t, std::pair<Check, uint64_t>> known;
};

} // namespace

/// For a lemma that has passed its samples.
Check Auditor::solve(const Lemma &lemma, Trial &trial, uint64_t fuel) {
  Term claim = lemma.to ? same(lemma.from, lemma.to)
                        : context.isWithin(lemma.from, lemma.range);
  Terms facts = lemma.premises, roots = facts;
  roots.push_back(claim);
  std::vector<Term> terms = postOrder(roots);
  for (Term term : terms)
    if (Term leaf = term.is(Op::Read) ? term[0] : term;
        leaf.is(Op::Symbol) && (term.sort().isInt() || term.sort().isIndex()))
      facts.push_back(context.isWithin(term, context.rangeOf(leaf)));

  constexpr Work limit = limits::auditQueryWork;
  if (llvm::any_of(terms, Solver::isAbstracted) &&
      solver->check(facts, claim, Precision::Abstract, limit) ==
          Solver::Answer::Valid)
    return Check::Solved;
  Model model;
  Solver::Answer answer =
      solver->check(facts, claim, Precision::Exact, limit, &model);
  if (answer == Solver::Answer::Valid)
    return Check::Solved;
  // The solver takes some operators as unknown, so its model is run first.
  return answer == Solver::Answer::Invalid &&
                 trial.onModel(model, fuel) == Finding::Fails
             ? Check::Failed
             : Check::Sampled;
}

Check Auditor::check(const Lemma &lemma, uint64_t fuel) {
  auto [entry, isNew] = known.try_emplace(lemma.hash() >> 1);
  auto &[result, earlierFuel] = entry->second;
  if (!isNew && (result != Check::Unchecked || earlierFuel >= fuel))
    return result;
  earlierFuel = fuel;

  Trial trial(lemma, context, regroupsSums);
  Finding finding = trial.onSamples(fuel);
  result = finding == Finding::Holds   ? Check::Sampled
           : finding == Finding::Fails ? Check::Failed
                                       : Check::Unchecked;
  // The prover's own claims have been to the solver already.
  if (solver && result == Check::Sampled && !lemma.hasBinders &&
      !lemma.isSymmetric && !lemma.from.sort().isTensor() && !budget.isSpent())
    result = solve(lemma, trial, fuel);
  spent += trial.spent();
  return result;
}

Check Auditor::check(const ProofStep &step, uint64_t fuel) {
  constexpr int maxRounds = 10;
  // A term of a lemma costs about as much to make as this many operations.
  constexpr uint64_t termCost = 8;
  Cut cut(journal, step, context);
  Check result = check(cut.lemma(), fuel);
  culprit = cut.lemma();
  bool failedSealed = false;
  for (int round = 0; result == Check::Failed && !cut.isExact(); ++round) {
    failedSealed = cut.isSealed();
    // With a binder, one side may spell out a map that the other one names.
    if (failedSealed && !cut.lemma().hasBinders)
      break;
    if (round == maxRounds || cut.cost > fuel) {
      result = Check::Unchecked;
      break;
    }
    cut.widen();
    result = check(cut.lemma(), fuel);
  }
  spent += termCost * cut.cost;
  return result == Check::Unchecked && failedSealed ? Check::Failed : result;
}

static std::string describe(const ProofStep &step, const Lemma &lemma) {
  auto brief = [](Term term) {
    constexpr size_t maxLength = 160;
    std::string text = toString(term);
    size_t length = std::min(text.find('\n'), maxLength);
    return length < text.size() ? text.substr(0, length) + " ..." : text;
  };
  const RewriteInfo &rule = infoOf(step.rules.back());
  auto others =
      llvm::map_range(ArrayRef(step.rules).drop_back(),
                      [](Rewrite other) { return infoOf(other).name.str(); });
  return fmt::format(
      "the rule {} ({}){} gave a wrong step: `{}` is not always {}",
      rule.name.data(), rule.statement.data(),
      others.empty() ? "" : fmt::format(", with {},", fmt::join(others, ", ")),
      brief(lemma.from),
      lemma.to
          ? "`" + brief(lemma.to) + "`"
          : fmt::format("from {} to {}", lemma.range.low, lemma.range.high));
}

} // namespace tosatv::audit

namespace tosatv {

AuditOutcome auditSteps(const Simplifier &proof, AuditMode mode, Solver &solver,
                        Budget budget) {
  using audit::Check;
  const Journal &journal = proof.journal;
  AuditOutcome outcome;
  AuditTally &tally = outcome.tally;
  tally.unchecked = tally.steps =
      std::ssize(journal.steps) + journal.numDropped;
  if (mode == AuditMode::Off)
    return outcome;

  bool solves = mode == AuditMode::Solver;
  auto passes = llvm::to_vector(limits::auditPasses);
  if (!solves) {
    passes.truncate(2);
    passes[0].fuelPerStep =
        std::clamp<Work>(limits::sharedAuditFuel / (journal.steps.size() + 1),
                         limits::leastAuditFuel, passes[0].fuelPerStep);
  }
  audit::Auditor auditor(proof, solves ? &solver : nullptr, budget);
  std::vector<const ProofStep *> open;
  llvm::append_range(open, llvm::make_pointer_range(journal.steps));
  for (limits::AuditPass pass : passes) {
    auditor.spent = 0;
    for (const ProofStep *step : std::exchange(open, {})) {
      Check check = auditor.spent < pass.total
                        ? auditor.check(*step, pass.fuelPerStep)
                        : Check::Unchecked;
      if (check == Check::Failed) {
        outcome.failure = audit::describe(*step, auditor.culprit);
        return outcome;
      }
      if (check == Check::Unchecked) {
        open.push_back(step);
        continue;
      }
      --tally.unchecked;
      ++(check == Check::Solved ? tally.solved : tally.sampled);
    }
  }
  return outcome;
}

} // namespace tosatv
