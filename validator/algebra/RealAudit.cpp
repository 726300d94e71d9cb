#include "validator/algebra/RealAudit.h"

#include "semantics/eval/Samples.h"
#include "semantics/term/Arithmetic.h"
#include "semantics/term/Print.h"
#include "validator/normal/Views.h"
#include "validator/support/Limits.h"

#include <fmt/format.h>

namespace tosatv {

/// A value near the low end of `range`, or near 0 if it has no such end.
static int64_t pickInteger(Interval range, uint64_t noise) {
  constexpr Wide span = 24;
  Wide low = std::max<Wide>(range.low, std::min<Wide>(-span / 2, range.high));
  return static_cast<int64_t>(low + static_cast<Wide>(noise >> 8) %
                                        std::min(span, range.high - low + 1));
}

/// Odd seeds give only positive floats, which are in the domains of most ops.
static RealValue sampleOf(Simplifier &context, Term leaf,
                          ArrayRef<int64_t> index, uint64_t seed) {
  if (leaf.is(Op::Opaque) && !leaf.operands().empty())
    return RealValue::unknown();
  uint64_t noise = scramble(scramble(seed) + leaf.id());
  for (int64_t i : index)
    noise = scramble(noise + i);
  Sort sort = leaf.sort().element();
  if (!sort.isFloat())
    return RealValue::ofBits(
        (sort.isBool() ? noise : pickInteger(context.range(leaf), noise)) &
        sort.mask());
  unsigned classes = Algebra::classesOfState(leaf);
  classes = classes ? classes : Finite;
  double size = static_cast<double>(noise % 1024 + 1) / 512;
  bool isNegative = classes & Negative && (!(classes & Positive) ||
                                           (seed % 2 == 0 && noise >> 32 & 1));
  return RealValue::of(isNegative           ? Ball{-size}
                       : classes & Positive ? Ball{size}
                       : classes & Zero     ? Ball()
                                            : Ball::unknown());
}

/// Empty if this sample does not tell.
static std::optional<bool> holdsOn(const ProofStep &step, Simplifier &context,
                                   RealEvaluator &evaluator, uint64_t seed) {
  llvm::SetVector<Term> variables;
  variables.insert_range(step.from.freeVars());
  variables.insert_range(step.to.freeVars());
  for (Term variable : variables) {
    if (variable.sort().isTensor())
      return std::nullopt;
    RealValue value = sampleOf(context, variable, {}, seed);
    if (Term bound = boundOf(variable)) {
      auto size = evaluator.sizesOf(bound);
      if (!size || size->front() == 0)
        return std::nullopt;
      value.bits = scramble(scramble(seed) + variable.id()) % size->front();
    }
    evaluator.set(variable, value);
  }
  auto numberOf = [&](Term term) {
    RealValue value = evaluator.at(term);
    return !value.isKnown()        ? Ball::unknown()
           : term.sort().isFloat() ? value.number
                                   : Ball{static_cast<double>(value.bits)};
  };
  Ball from = numberOf(step.from);
  if (!from.isKnown() || from.isInfinite())
    return std::nullopt;
  Ball to = numberOf(step.to);
  if (!to.isKnown())
    return std::nullopt;
  return compare(from, to).value_or(0) == 0;
}

/// A pass may fold constants to one that looks exact, and is not.
static bool hasNewConstant(const ProofStep &step) {
  std::vector<Term> old = postOrder(step.from);
  return llvm::any_of(postOrder(step.to), [&](Term term) {
    return term.isConst() && term.sort().isFloat() &&
           !llvm::is_contained(old, term);
  });
}

std::string auditOverReals(const Journal &journal, Algebra *algebra,
                           Simplifier &context, ArrayRef<Term> checks,
                           AuditMode mode, AuditTally &tally) {
  tally.steps += std::ssize(journal.steps);
  tally.unchecked += std::ssize(journal.steps);
  if (mode == AuditMode::Off)
    return "";
  Work scale = mode == AuditMode::Solver ? limits::thoroughRealAudit : 1;
  Budget budget(scale * limits::realAuditWork);
  constexpr uint64_t numSamples = 4;
  for (const ProofStep &step : journal.steps) {
    if (!algebra && hasNewConstant(step))
      continue;
    bool isSampled = false;
    for (uint64_t seed = 1; seed <= numSamples && !budget.isSpent(); ++seed) {
      RealWorld world{Slack::Constants,
                      [&](Term leaf, ArrayRef<int64_t> index) {
                        return sampleOf(context, leaf, index, seed);
                      }};
      if (algebra)
        algebra->explainTo(world);
      RealEvaluator evaluator(world, scale * limits::realStepFuel);
      try {
        std::optional<bool> holds = holdsOn(step, context, evaluator, seed);
        isSampled |= holds == true;
        if (holds != false || !llvm::all_of(checks, [&](Term check) {
              return evaluator.passes(check) == true;
            }))
          continue;
      } catch (const OverBudget &) {
        break;
      }
      constexpr size_t maxLength = 160;
      const RewriteInfo &rule = infoOf(step.rules.back());
      return fmt::format("the rule {} ({}) gave a wrong step for `{}`",
                         rule.name.data(), rule.statement.data(),
                         llvm::StringRef(toString(step.from))
                             .split('\n')
                             .first.take_front(maxLength)
                             .str());
    }
    tally.sampled += isSampled;
    tally.unchecked -= isSampled;
  }
  return "";
}

} // namespace tosatv
