// How MLIR's types map to sorts and shapes.
//
// A term holds a scalar of 1 to 64 bits. Any other element is compound: it has
// parts, which lie along dimensions after those of its tensor or memref. So
//
//   tensor<3xcomplex<f32>>    is 3x2 of f32, with the real part first
//   memref<3xvector<4xf32>>   is 3x4 of f32
//   i96                       is 2 of i48, with the low bits first
//   i0                        is 0 of i1
#pragma once

#include "semantics/term/Builder.h"

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/TypeUtilities.h"

namespace tosatv {

/// The sort of a scalar type. `index` is a 64-bit integer.
std::optional<Sort> sortOf(mlir::Type type);
bool isUnsigned(mlir::Type type);
bool isSupported(mlir::Type type);

/// The type with a dimension for each of its elements' own. A scalable one
/// becomes dynamic in a tensor or a memref.
mlir::Type withScalarElements(mlir::Type type);
inline mlir::Type scalarTypeOf(mlir::Type type) {
  return mlir::getElementTypeOrSelf(withScalarElements(type));
}
/// Whether `type` is a compound element other than a vector, or holds any.
inline bool isCompound(mlir::Type type) {
  return withScalarElements(type) != type;
}
/// Whether an operand or a result of `op` is so.
bool namesCompound(mlir::Operation *op);

/// The vector that `type` is or holds, with scalar elements. Otherwise null.
mlir::VectorType vectorIn(mlir::Type type);
/// Its shape, in which scalable sizes are dynamic.
SmallVector<int64_t> sizesOf(mlir::VectorType type);

/// Takes elements of one type apart, and puts them together. A plain scalar is
/// its own one part. A vector must not be scalable.
class Parts {
public:
  Parts(Builder &b, mlir::Type element);

  size_t size() const { return mlir::ShapedType::getNumElements(sizes); }
  /// The shape that the type of `whole` shows.
  Indices shapeOf(const Tensor &whole) const {
    return Indices(whole.shape).drop_back(sizes.size());
  }
  /// The parts of one element, in row-major order.
  Terms at(const Tensor &whole, Indices index = {}) const;
  /// One element.
  Tensor join(ArrayRef<Term> parts) const;
  /// Elements in `shape`, from a tensor for each part.
  Tensor join(Indices shape, ArrayRef<Tensor> parts) const;

  const Sort sort;

private:
  Builder &b;
  bool isPlain;
  SmallVector<int64_t> sizes;
};

} // namespace tosatv
