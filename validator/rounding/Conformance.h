// Matches each inexact TOSA op of `before` with a value of `after` that is
// within the op's bound.
#pragma once

#include "validator/pair/Pair.h"
#include "validator/rounding/Accuracy.h"
#include "validator/rounding/WorstError.h"

namespace tosatv {

/// Gives one unknown tensor for each such op and its value. Since the op may
/// give that value, a proof that takes both for the unknown shows that `after`
/// conforms. `normalizerWith` makes a normalizer that takes some terms for
/// others.
TermMap
findConformingValues(const Pair &pair, Prover &prover, ErrorBounds &bounds,
                     function_ref<Normalizer(const TermMap &)> normalizerWith);

// Whether `after` conforms to `inexact`, of which `before` is the same element.
// Each operand of the op is an input, a constant or an unknown in both.

bool conformsAsDotProduct(const InexactOp &inexact, Simplifier &context,
                          Term before, Term after, ErrorBounds &bounds);
bool conformsAsInterpolation(const InexactOp &inexact, Prover &prover,
                             Term before, Term after, ErrorBounds &bounds);

/// Whether `term` only moves, pads, negates or widens elements of such
/// operands.
bool isOperandElement(Simplifier &context, Term term);

} // namespace tosatv
