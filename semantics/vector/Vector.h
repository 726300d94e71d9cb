// A vector is a shape and a function of its index, as a tensor is. A scalable
// size is a multiple of `vscale`.
#pragma once

#include "semantics/translate/OpTable.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace tosatv {

constexpr llvm::StringLiteral vectorSection = "vector dialect";

/// The lanes that an op works on.
class Mask {
public:
  /// Those that `own` sets, if it is given, and a `vector.mask` around `op`.
  Mask(Translator &b, mlir::Operation *op, mlir::Value own = {});

  Term operator()(Indices lane) const;
  bool isFull() const { return parts.empty(); }

private:
  Translator &b;
  SmallVector<Tensor, 2> parts;
};

/// An element of a vector, or the one value of a scalar.
inline Term laneOf(const Tensor &value, Indices index) {
  return value.data.sort().isTensor() ? value(index) : value.data;
}

/// The result of `op`, which may be a vector or a scalar, from its elements.
Tensor buildResult(Translator &b, mlir::Value result,
                   function_ref<Term(Indices)> element);

} // namespace tosatv
