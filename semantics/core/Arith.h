// Scalar semantics that the arith and index dialects share.
#pragma once

#include "semantics/translate/OpTable.h"

namespace tosatv {

enum class Rounding : uint8_t { TowardZero, Down, Up };

/// Undefined for a divisor of 0, and for the one signed quotient that
/// overflows.
Term divideSigned(Translator &b, Term x, Term y,
                  Rounding rounding = Rounding::TowardZero);
Term divideUnsigned(Translator &b, Term x, Term y,
                    Rounding rounding = Rounding::TowardZero);
Term remainder(Translator &b, Op op, Term x, Term y);
/// Poison where the amount is not below the width.
Term shift(Op op, Term x, Term amount);
Term compareIntegers(mlir::arith::CmpIPredicate predicate, Term x, Term y);
/// Rounds a float toward zero. Poison where `to` cannot hold that.
Term toInteger(Term x, Sort to, bool isUnsigned);
/// What an atomic update or a parallel reduction makes of `old` and `value`.
Term combine(Translator &b, mlir::arith::AtomicRMWKind kind, Term old,
             Term value);

} // namespace tosatv
