// Carries terms from a program's own context into normal form.
#pragma once

#include "validator/normal/Rewriter.h"

namespace tosatv {

/// A value, and where it is poison. For a tensor both are tensors.
struct Normal {
  Term value, poison;
};

class Normalizer {
public:
  struct Options {
    /// What each symbol stands for, by its number.
    std::vector<Term> symbols;
    /// Keeps the bits of a NaN from arithmetic apart from those of a move.
    bool tracksNaNs = false;
    /// Keeps fast-math flags. Without them a result is the strict one.
    bool keepsLoose = false;
    /// If set, a while loop that runs more often than this fails its check.
    std::optional<unsigned> unroll;
    /// If set, the checks of all other rules pass.
    std::optional<uint64_t> onlyRule = {};
    /// Leaves the operands of an op with fast-math flags as they are. Otherwise
    /// those that commute are sorted by value.
    bool keepsOperands = false;
    /// What to take some closed terms for.
    TermMap cuts = TermMap();
  };

  Normalizer(Simplifier &context, Options options)
      : context(context), options(std::move(options)) {}

  Normal operator()(Term plain);

private:
  Normal translate(Term plain);
  Normal translateMap(Term plain);
  Normal translateResult(Term plain);
  Binder translateLoop(Term plain);
  Terms unrollWhile(const Binder &loop);
  Normal defined(Term value);

  Simplifier &context;
  Options options;
  ScopedMemo<Normal> memo;
  /// Accumulator i of a plain loop is 2 * i here, and its poison is 2 * i + 1.
  ScopedMemo<Binder> loops;
};

} // namespace tosatv
