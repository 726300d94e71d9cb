// The *failures* of a check are a polynomial with positive coefficients, whose
// atoms are conditions and sums of conditions. It is 0 just where the check
// passes. So if a check was assumed, each of its monomials is 0, and a check
// with only multiples of such monomials passes. "Each s[i] * exp(m[i]) is not
// 0" has the failures sum(i: [s[i] == 0]), however the loop over i was tiled.

#include "validator/algebra/Algebra.h"
#include "validator/normal/Rewriter.h"
#include "validator/normal/Views.h"

namespace tosatv {

/// Those of the check that `comparison` has this `value`.
Polynomial Algebra::failuresOfComparison(Term comparison, bool value) {
  Term a = comparison[0], b = comparison[1];
  Polynomial left = of(a), gap = of(b) - left, failures;
  unsigned passing = comparison.is(Op::Lt) ? Positive : Zero;
  // The terms may show a sign that their expansion hides, as a square does.
  unsigned failing = (value ? ~passing : passing) &
                     classOfSum(classes.of(b), classOfNegation(classes.of(a)));
  if (failing & Positive)
    failures += compareWithZero(Definition::IsPositive, gap);
  if (failing & Negative)
    failures += compareWithZero(Definition::IsPositive, -gap);
  if (failing & Zero && classesOf(gap) & Zero) {
    auto [coefficient, monomial] = factorize(gap);
    failures += coefficient == 0;
    for (const auto &[atom, exponent] : monomial)
      if (exponent > 0 && isWhole(exponent))
        failures += compareWithZero(Definition::IsZero, Polynomial(atom));
      else if (exponent > 0)
        failures += compareWithZero(Definition::IsZero, reduce({{atom}}, 1));
  }
  return failures;
}

Polynomial Algebra::failuresOfLoop(Term status) {
  Binder loop = context.open(status[0]);
  Terms states = statesFor(loop, std::nullopt);
  Polynomial failures =
      failuresOf(context.substitute(loop.body, loop.accumulators, states));
  if (llvm::any_of(statesIn(failures), [&](Term state) {
        return llvm::is_contained(states, state);
      }))
    return -1;
  return sum({loop.indices, loop.bounds}, failures, /*counts=*/false);
}

Polynomial Algebra::failuresOf(Term check) {
  context.budget.check();
  if (check.isConst())
    return check.isFalse();
  Term negated = negatedIn(check), test = negated ? negated : check;
  // A negative coefficient says that there is no better form than an atom.
  Polynomial failures = -1;
  if (check.is(Op::And)) {
    failures = failuresOf(check[0]);
    failures += failuresOf(check[1]);
  } else if (test.is(Op::And)) {
    failures = 1;
    for (Term part : Simplifier::conjuncts(test))
      failures = failures * failuresOf(~part);
  } else if (check.is(Op::Select)) {
    for (bool isThen : {true, false}) {
      Polynomial chosen = failuresOf(isThen ? ~check[0] : check[0]);
      failures =
          (isThen ? 0 : failures) + chosen * failuresOf(check[isThen ? 1 : 2]);
    }
  } else if (check.is(Op::All)) {
    Binder all = context.open(check);
    failures =
        sum({all.indices, all.bounds}, failuresOf(all.body), /*counts=*/false);
  } else if (Simplifier::isStatus(check) && check[0].is(Op::Fold)) {
    failures = failuresOfLoop(check);
  } else if ((test.is(Op::Lt) || test.is(Op::Eq)) && isReal(test[0]) &&
             !((classes.of(test[0]) | classes.of(test[1])) & Infinite)) {
    failures = failuresOfComparison(test, !negated);
  } else {
    failures = of(~check);
  }
  if (llvm::all_of(failures, [](const auto &term) { return term.second > 0; }))
    return failures;
  return Polynomial(define({.kind = Definition::Apply,
                            .operands = {of(check)},
                            .sort = Sort::boolean(),
                            .op = Op::Require})
                        .atom);
}

void Algebra::assume(Term check) {
  size_t start = log.begin();
  for (const auto &[monomial, coefficient] : failuresOf(check))
    excluded.insert(monomial);
  learnSigns(check, {});
  if (std::exchange(knowsMore, false))
    known.clear();
  log.discard(start);
}

bool Algebra::passes(Term check) {
  size_t start = log.begin();
  bool holds = llvm::all_of(failuresOf(check), [&](const auto &term) {
    return llvm::any_of(excluded, [&](const Monomial &zero) {
      return !zero.empty() &&
             std::ranges::includes(term.first, zero, std::less<>());
    });
  });
  if (holds)
    log.record(start, by(Rewrite::DecideBySign, check), context.boolean(true));
  log.discard(start);
  return holds;
}

} // namespace tosatv
