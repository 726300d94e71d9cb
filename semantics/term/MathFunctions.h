// The transcendentals: their values, and how far an implementation may err.
#pragma once

#include "semantics/term/Op.h"
#include "semantics/term/Sort.h"

#include "llvm/ADT/ArrayRef.h"

namespace tosatv {

constexpr unsigned numMathFunctions =
    static_cast<unsigned>(MathFunction::Tanh) + 1;

unsigned arityOf(MathFunction function);
/// The value in double precision. A unary function ignores `y`.
double referenceValue(MathFunction function, double x, double y);

/// A bound on the relative error of `referenceValue`, with digits to spare.
constexpr double referenceSlack = 0x1p-48;
/// The value in `sort`. It is correctly rounded, unless that is f64.
uint64_t roundedValue(MathFunction function, Sort sort, double x, double y);

/// The arguments at which a proof knows the value of a unary function.
llvm::ArrayRef<double> specialPoints(MathFunction function);
/// Whether a proof knows the value of `function` on `args`.
bool isSpecialCase(MathFunction function, Sort sort,
                   llvm::ArrayRef<uint64_t> args);
/// Whether TOSA too leaves no room for error there.
bool mustBeExact(MathFunction function, Sort sort,
                 llvm::ArrayRef<uint64_t> args);

/// The real value of a function, and the least and greatest result that a
/// conforming implementation may give for it.
struct Tolerated {
  double low, reference, high;
};

/// TOSA's bound, for the functions that it has.
Tolerated toleratedResults(MathFunction function, Sort sort, double x,
                           double y);
/// Covers both SIGMOID and its formula, 1 / (1 + exp(-x)).
Tolerated toleratedSigmoid(Sort sort, double x);

} // namespace tosatv
