// Results that the definition of an op leaves partly open. A proof must cover
// each result that `after` may give, and a refutation each one of `before`.
// None of them is poison: the maximum of two zeros, times 2, is still a zero.
#pragma once

#include "semantics/term/FastMath.h"
#include "semantics/translate/Translator.h"

namespace tosatv {

/// `x`, as arithmetic gives it: the bits of a NaN are unspecified.
Term withAnyNaN(Term x);

/// Any value, of which `usual` is one. Ops with the same `description` and
/// `operands` must be permitted the same values. `permits` may say more of
/// those.
Term anyValue(Translator &b, const llvm::Twine &description, Term usual,
              ArrayRef<Term> operands, FastMath permits = {});

/// For each description, how many ops repeat another on the same operands.
/// A proof takes such twins to give one value, which they need not. A loop of
/// `before` may have any number, as unrolling shows.
llvm::StringMap<size_t> countLooseTwins(const Program &program, Side side);

/// Which of -0.0 and +0.0 a minimum or maximum gives.
enum class Zeros : uint8_t {
  Ordered,    ///< -0.0 is the lesser.
  ByPosition, ///< A maximum gives its first operand, and a minimum its second.
  /// Either one. This adds two choices in a row to the workspace: whether to
  /// order (-0.0, +0.0), and whether to order (+0.0, -0.0).
  Free,
};

/// The float `Min` or `Max`. `ignoresNaN` prefers a number to a NaN.
Term floatExtreme(Translator &b, Op op, Term x, Term y, Zeros zeros,
                  bool ignoresNaN);

} // namespace tosatv
