// Proves claims about floats as real numbers, with ever more unfolding.
#pragma once

#include "validator/algebra/Algebra.h"
#include "validator/normal/Normalizer.h"
#include "validator/support/Tally.h"

namespace tosatv {

/// The methods throw `OutOfWork` once the context's budget is spent.
class RealProver {
public:
  RealProver(Simplifier &context, bool isThorough)
      : context(context), isThorough(isThorough) {}

  /// Whether there is a float anywhere in `term`.
  bool isNeededFor(Term term);

  /// Takes a check of `before` to pass.
  void assume(Term check);
  bool prove(Term check);
  /// Whether `after` has the value of `before` at each element that it defines.
  bool refines(Normal before, Normal after, ArrayRef<Term> shape);

  /// See `Algebra::slackUsed`.
  double slackUsed() const;
  /// Adds the uses of each rule.
  void countUses(llvm::MutableArrayRef<int64_t> uses) const;
  /// Gives the first step that is wrong, or an empty string.
  std::string audit(AuditMode mode, AuditTally &tally);

private:
  /// Runs `attempt` on algebras that unfold more and more, until it succeeds.
  bool inSomeAlgebra(Term given,
                     function_ref<bool(Algebra &, int64_t)> attempt);
  bool areEqualAtEach(Algebra &algebra, Terms claim, ArrayRef<Term> variables,
                      int64_t maxUnrolled);

  Simplifier &context;
  bool isThorough;
  Terms checks, indexFacts;
  llvm::DenseMap<Term, bool> hasFloats;
  struct Entry {
    std::unique_ptr<Algebra> algebra;
    Terms premises;
    bool hasProved = false;
  };
  std::map<std::pair<size_t, unsigned>, Entry> algebras;
};

} // namespace tosatv
