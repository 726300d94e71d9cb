// Slices and reshapes, which mean the same on tensors and on memrefs.
#pragma once

#include "semantics/translate/OpTable.h"

#include "mlir/Dialect/Utils/ReshapeOpsUtils.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

namespace tosatv {

/// A shape, and where its elements lie in a source.
struct Window : IndexMap {
  Shape shape;
  /// The layout of a memref, given that of its source.
  std::function<Layout(const Layout &)> place;
};

/// `dropped` are the dimensions of size 1 that the slice leaves out.
Window sliceWindow(Translator &b, mlir::OffsetSizeAndStrideOpInterface op,
                   const llvm::SmallBitVector &dropped, Indices source);
/// The same elements in row-major order.
Window reshapeWindow(Translator &b, Indices shape, Indices source);
Window collapseWindow(Translator &b,
                      ArrayRef<mlir::ReassociationIndices> groups,
                      Indices source);
Window expandWindow(Translator &b, ArrayRef<mlir::ReassociationIndices> groups,
                    Indices shape, Indices source);
/// Dimension `d` is the source's dimension `permutation[d]`.
Window transposeWindow(Translator &b, ArrayRef<int64_t> permutation,
                       Indices source);

/// A tensor or a memref, seen through `window`.
Object through(Translator &b, const Object &source, const Window &window);
/// `destination`, with `source` in place of what `window` covers.
Tensor insertThrough(Translator &b, const Tensor &destination,
                     const Window &window, const Tensor &source);

/// The sizes that a one-dimensional tensor of integers holds.
Shape sizesIn(Translator &b, const Tensor &sizes);
/// The size of dimension `dimension`.
Term sizeAt(Translator &b, Indices shape, Term dimension);

} // namespace tosatv
