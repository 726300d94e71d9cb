// Loops in normal form. Most loop nests that a compiler writes come out as the
// map or the single fold that they were made from.
//
// Each rule is an induction over the iterations. Its side condition is the
// induction's step, and is checked on the loop at hand.
#pragma once

#include "validator/normal/Rewriter.h"

namespace tosatv {

class LoopSummarizer {
public:
  LoopSummarizer(Simplifier &context, Binder loop, size_t wanted)
      : context(context), loop(std::move(loop)),
        wantsStatus(wanted == this->loop.inits.size()), wanted(wanted) {}

  Term run();

private:
  // Each rule gives the result, or null if it does not apply.
  // LoopRules.cpp
  Term dropTrivialDimensions();
  Term dropInvariants();
  Term summarizeStatus();
  Term elementByElement();
  Term useGuard();
  Term keepLastIteration();
  Term skipNeutralElements();
  Term ignoreZeroSigns();
  Term startSumAtZero();
  // LoopMerging.cpp
  Term mergeNest();
  Term mergeDimensions();
  Term mergePeeled();

  static bool isNeutral(Op op, Term element, Term init);
  void slice();
  Terms commonGuard();
  Term onlyIteration(size_t d, Terms guard);
  Term by(Rewrite rule, Term result) { return context.by(rule, result); }
  Term again(const Binder &changed) {
    return context.closeLoop(changed, wanted);
  }
  Binder with(ArrayRef<Term> variables, ArrayRef<Term> values) const {
    Binder changed = loop;
    Rewriter(context, variables, values)(changed);
    return changed;
  }
  static void eraseDimension(Binder &binder, size_t d) {
    binder.indices.erase(binder.indices.begin() + d);
    binder.bounds.erase(binder.bounds.begin() + d);
  }
  Term runs() const {
    Term all = context.boolean(true);
    for (Term bound : loop.bounds)
      all = all & (bound > 0);
    return all;
  }
  Term ifNotRun() const {
    return wantsStatus ? context.boolean(true) : loop.inits[wanted];
  }

  Simplifier &context;
  Binder loop;
  bool wantsStatus;
  size_t wanted;
};

} // namespace tosatv
