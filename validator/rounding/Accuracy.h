// How far TOSA lets each float op be from its pseudocode in f64. The bounds are
// those of the ops' Precision Requirements.
#pragma once

#include "semantics/translate/Program.h"

namespace tosatv {

/// An op of `before` that may err.
struct InexactOp {
  enum Kind : uint8_t {
    Elementwise,
    DotProduct,
    Average, ///< A dot product that is written as a sum and a quotient.
    Interpolation,
    Other, ///< No proof uses its bound.
  };

  /// For `Elementwise`: whether `result` conforms for the operand `x`.
  bool conforms(uint64_t x, uint64_t result) const;
  /// For a dot product: the least precise format that it may add in.
  Sort accumulator() const;

  mlir::Operation *op;
  Kind kind;
  Tensor result;
  /// Its operands that are float tensors. For a dot product: the input, then
  /// any weights, and then any bias.
  SmallVector<Tensor, 3> operands;
  /// For `Elementwise`.
  std::optional<MathFunction> function = std::nullopt;
};

/// Those that each run computes once, in order.
std::vector<InexactOp> findInexactOps(const Program &program);
/// Whether the program or its callees have an op over many floats that is not
/// in `ops`, or whose bound is not known here.
bool hasOtherInexactOps(const Program &program, ArrayRef<InexactOp> ops);
/// Whether they have a TOSA op that takes or gives a float.
bool hasTosaFloats(const Program &program);

} // namespace tosatv
