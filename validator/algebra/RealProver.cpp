#include "validator/algebra/RealProver.h"

#include "validator/algebra/RealAudit.h"
#include "validator/normal/Views.h"
#include "validator/support/Limits.h"

#include "llvm/ADT/Sequence.h"

namespace tosatv {

bool RealProver::isNeededFor(Term term) {
  if (auto known = hasFloats.find(term); known != hasFloats.end())
    return known->second;
  bool result = term.sort().kind == Sort::Float ||
                llvm::any_of(term.operands(), [&](Term operand) {
                  return isNeededFor(operand);
                });
  return hasFloats[term] = result;
}

void RealProver::assume(Term check) {
  for (Term part : Simplifier::conjuncts(check))
    if (isNeededFor(part))
      checks.push_back(part);
    else if (context.isIndexOnly(part) && !part.isTrue() && !part.is(Op::All))
      indexFacts.push_back(part);
}

bool RealProver::inSomeAlgebra(Term given,
                               function_ref<bool(Algebra &, int64_t)> attempt) {
  constexpr std::array<int64_t, 4> unrolled{0, 0, 8, 256};
  Budget whole = context.budget;
  bool lacksWork = false;
  for (size_t level = 0; level < (isThorough ? 4 : 2); ++level) {
    Entry &entry = algebras[{level, given.id()}];
    // Unfolding a network would take all the work, and gain nothing.
    bool isLimited = level == 1 || level == 2;
    context.budget =
        isLimited ? Budget(whole.share(isThorough ? 0.5 : 0.1)) : whole;
    Work left = context.budget.left(), before = whole.left();
    try {
      if (!entry.algebra) {
        Terms facts = indexFacts;
        if (!given.isTrue())
          facts.push_back(given);
        auto algebra = std::make_unique<Algebra>(
            context, Algebra::Options{.unfoldsMaps = level > 0,
                                      .maxUnrolled = unrolled[level],
                                      .given = facts});
        for (Term check : checks)
          algebra->assume(check);
        entry = {std::move(algebra), facts};
        entry.premises.append(checks);
      }
      bool holds = attempt(*entry.algebra, unrolled[level]);
      // Comparing constants has work of its own.
      whole = Budget(
          before -
          std::min(before, left - std::min(left, context.budget.left())));
      context.budget = whole;
      if (holds)
        return entry.hasProved = true;
    } catch (const OutOfWork &) {
      lacksWork = true;
      if (!isLimited)
        throw;
    }
  }
  context.budget = whole;
  if (lacksWork && isThorough)
    throw OutOfWork();
  return false;
}

bool RealProver::prove(Term check) {
  return llvm::all_of(Simplifier::conjuncts(check), [&](Term part) {
    return part.isTrue() || llvm::is_contained(checks, part) ||
           inSomeAlgebra(context.boolean(true), [&](Algebra &algebra, int64_t) {
             return algebra.passes(part);
           });
  });
}

/// A small number by which `claim` divides an index with `variable`, or 0.
static int64_t periodOf(Simplifier &context, ArrayRef<Term> claim,
                        Term variable, int64_t limit) {
  for (Term part :
       postOrder(claim, [&](Term term) { return term.uses(variable); })) {
    if (!part.uses(variable))
      continue;
    if (part.is(Op::Div) && part.sort().isIndex() && part[1].isConst() &&
        part[1].value() <= limit)
      return part[1].value();
    if (part.is(Op::Read) && part[0].is(Op::Named))
      if (int64_t period = periodOf(
              context,
              context.instantiate(part[0], part.operands().drop_front()),
              variable, limit))
        return period;
  }
  return 0;
}

/// `claim` is two terms and a condition. A variable is taken value by value if
/// it has few, or else by its remainders.
bool RealProver::areEqualAtEach(Algebra &algebra, Terms claim,
                                ArrayRef<Term> variables, int64_t maxUnrolled) {
  if (variables.empty() || maxUnrolled == 0)
    return algebra.areEqual(claim[0], claim[1], claim[2]);
  Term variable = variables.front(), bound = boundOf(variable);
  bool isShort = bound && bound.isConst() && bound.value() <= maxUnrolled;
  int64_t period = isShort ? bound.value()
                   : bound ? periodOf(context, claim, variable, maxUnrolled)
                           : 0;
  if (period <= 1)
    return areEqualAtEach(algebra, claim, variables.drop_front(), maxUnrolled);
  return llvm::all_of(llvm::seq(period), [&](int64_t rest) {
    Term tile = context.indexBelow((bound - rest + period - 1) / period);
    Rewriter at(context, variable, tile * period + rest);
    return areEqualAtEach(algebra, {at(claim[0]), at(claim[1]), at(claim[2])},
                          variables.drop_front(), maxUnrolled);
  });
}

bool RealProver::refines(Normal before, Normal after, ArrayRef<Term> shape) {
  if (before.value == after.value && before.poison == after.poison)
    return true;
  Terms index = context.elementIndices(shape);
  auto element = [&](Term term) {
    return term.sort().isTensor() ? read(term, index) : term;
  };
  Term hasElement = context.boolean(true), isDefined = ~element(before.poison);
  for (Term size : shape)
    if (context.isIndexOnly(size))
      hasElement = hasElement & (size > 0);
  Terms variables = index;
  llvm::erase_if(variables, [](Term variable) { return variable.isConst(); });
  return inSomeAlgebra(hasElement, [&](Algebra &algebra, int64_t maxUnrolled) {
    return areEqualAtEach(
               algebra,
               {element(after.poison), context.boolean(false), isDefined},
               variables, element(after.poison).isFalse() ? 0 : maxUnrolled) &&
           areEqualAtEach(
               algebra,
               {element(before.value), element(after.value), isDefined},
               variables, maxUnrolled);
  });
}

double RealProver::slackUsed() const {
  double most = 0;
  for (const Entry &entry : llvm::make_second_range(algebras))
    if (entry.hasProved)
      most = std::max(most, entry.algebra->slackUsed);
  return most;
}

void RealProver::countUses(llvm::MutableArrayRef<int64_t> uses) const {
  for (const Entry &entry : llvm::make_second_range(algebras))
    if (entry.hasProved)
      for (auto [total, own] :
           llvm::zip_equal(uses, entry.algebra->journal.uses))
        total += own;
}

std::string RealProver::audit(AuditMode mode, AuditTally &tally) {
  context.budget = Budget::unlimited();
  for (const Entry &entry : llvm::make_second_range(algebras))
    if (entry.hasProved)
      if (std::string failure =
              auditOverReals(entry.algebra->journal, entry.algebra.get(),
                             context, entry.premises, mode, tally);
          !failure.empty())
        return failure;
  return "";
}

} // namespace tosatv
