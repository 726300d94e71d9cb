// The loop that a rule works on, and the rules.
#pragma once

#include "validator/normal/Rewriter.h"

namespace tosatv {

/// The parts of a loop, and which of its results is wanted.
struct OpenLoop : Binder {
  OpenLoop(Simplifier &context, StepLog &log, Binder parts, size_t wanted)
      : Binder(std::move(parts)), context(context), log(log), wanted(wanted) {}

  bool wantsStatus() const { return wanted == inits.size(); }
  /// Whether a fold has an iteration.
  Term runs() const {
    Term all = context.boolean(true);
    for (Term bound : bounds)
      all = all & (bound > 0);
    return all;
  }
  Term isFirstIteration() const {
    Term all = context.boolean(true);
    for (Term index : indices)
      all = all & eq(index, 0);
    return all;
  }
  Term ifNotRun() const {
    return wantsStatus() ? context.boolean(true) : inits[wanted];
  }

  /// The parts, with `value` in place of a variable.
  Binder with(Term variable, Term value) const {
    Binder changed = *this;
    Rewriter(context, variable, value)(changed);
    return changed;
  }
  /// The same result of another loop, in normal form.
  Term again(const Binder &changed) const {
    return context.closeLoop(changed, wanted);
  }
  Term by(Rewrite rule, Term result) const { return log.by(rule, result); }

  Simplifier &context;
  StepLog &log;
  size_t wanted;
};

inline void eraseDimension(Binder &binder, size_t d) {
  binder.indices.erase(binder.indices.begin() + d);
  binder.bounds.erase(binder.bounds.begin() + d);
}

// Each rule gives the wanted result, or null if it does not apply.
// `LoopRules::applyRules` says which loops each one is given.

// Shortening.cpp
Term dropTrivialDimensions(const OpenLoop &loop);
Term dropInvariants(const OpenLoop &loop);
Term mergeTwins(const OpenLoop &loop);
Term settleAfterFirst(const OpenLoop &loop);
Term summarizeStatus(const OpenLoop &loop, Ranges &ranges);
Term keepLastIteration(const OpenLoop &loop);

// Counting.cpp
Term countWhileLoop(const OpenLoop &loop);
Term solveCounters(const OpenLoop &loop);
Term recomputeDelayed(const OpenLoop &loop);

// Elements.cpp
Term elementByElement(const OpenLoop &loop);

// Guards.cpp
Term useGuard(const OpenLoop &loop);
/// Conditions that all hold whenever `step` differs from `old`.
Terms guardOf(Simplifier &context, Term step, Term old);

// Sums.cpp
Term skipNeutralElements(const OpenLoop &loop);
Term ignoreZeroSigns(const OpenLoop &loop);
Term startSumAtZero(const OpenLoop &loop);

// LoopMerging.cpp
Term mergeInnerFold(const OpenLoop &loop);
Term mergeDimensions(const OpenLoop &loop);
Term mergePeeled(const OpenLoop &loop);

} // namespace tosatv
