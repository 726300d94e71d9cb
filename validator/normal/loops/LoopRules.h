// Loops in normal form. Most loop nests that a compiler writes come out as the
// map or the single fold that they were made from.
//
// Each rule is an induction over the iterations. Its side condition is the
// induction's step, and is checked on the loop at hand.
#pragma once

#include "validator/normal/Binders.h"
#include "validator/normal/Ranges.h"

namespace tosatv {

struct OpenLoop;

class LoopRules : RuleFamily {
public:
  LoopRules(Simplifier &context, StepLog &log, Ranges &ranges, Binders &binders)
      : RuleFamily(context, log), ranges(ranges), binders(binders) {}

  /// Accumulator `wanted` of a loop or, past the last one, its status. This is
  /// a step of its own.
  Term close(Binder loop, size_t wanted);

private:
  Term simplify(OpenLoop loop);
  Term applyRules(const OpenLoop &loop);

  Ranges &ranges;
  Binders &binders;
};

} // namespace tosatv
