// Which signs a float term may have over the reals, and whether it may be
// infinite. It covers the runs in which each operator is within its domain.
#pragma once

#include "semantics/term/Term.h"

#include <functional>

namespace tosatv {

/// A set of these.
enum Class : uint8_t {
  MinusInfinity = 1,
  Negative = 2,
  Zero = 4,
  Positive = 8,
  PlusInfinity = 16,
  Finite = Negative | Zero | Positive,
  Infinite = MinusInfinity | PlusInfinity,
};

unsigned classOf(double value);
unsigned classOfNegation(unsigned a);
unsigned classOfSum(unsigned a, unsigned b);
unsigned classOfProduct(unsigned a, unsigned b);
unsigned classOfMaximum(unsigned a, unsigned b);

/// Whether a product of an infinity and `factor` is defined.
bool mayScaleInfinity(Term factor);

class Classes {
public:
  /// Of a scalar, or of the elements of a tensor.
  unsigned of(Term term);
  /// Of each accumulator of a loop, in any iteration. They hold for the terms
  /// in the loop, until another one binds the same variables.
  SmallVector<unsigned> enter(const Binder &loop);

  /// Of an opaque term, and of an integer.
  std::function<unsigned(Term)> ofLeaf = [](Term) { return Finite; };
  /// Whether a bound is surely above 0.
  std::function<bool(Term)> isPositive = [](Term bound) {
    return bound.isConst() && bound.value() > 0;
  };

private:
  unsigned compute(Term term);
  unsigned ofMath(Term term);
  unsigned ofResult(Term term);
  unsigned ofProduct(Term a, Term b);

  llvm::DenseMap<Term, unsigned> variables, fixed;
  /// Of the terms that depend on `variables`.
  llvm::DenseMap<Term, unsigned> scoped;
};

} // namespace tosatv
