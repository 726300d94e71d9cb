// What an MLIR value stands for.
#pragma once

#include "semantics/term/Builder.h"

#include <functional>
#include <memory>

namespace tosatv {

/// How the indices of a slice, a reshape or a view relate to its source's.
struct IndexMap {
  std::function<Terms(Indices)> toSource;
  /// Whether a source index is covered, and by which index: the last, if there
  /// are several. Empty for a view of a view that may repeat.
  std::function<std::pair<Term, Terms>(Indices)> fromSource;
  /// Whether two indices may have one source, as with a stride of 0.
  bool mayRepeat = false;
};

/// A buffer that a memref may refer to.
struct Target {
  Term when;
  unsigned buffer;
  /// Empty if the memref is the whole buffer.
  std::optional<IndexMap> window;
  /// Whether it was selected by poison, and so must not be used.
  Term isPoison;

  Terms toBuffer(Indices index) const {
    return window ? window->toSource(index) : Terms(index);
  }
};
using View = SmallVector<Target, 1>;

/// A tensor; a scalar, which has no shape; a `!tosa.shape`, which has no data;
/// or a memref, which has a view in place of data.
struct Object : Tensor {
  Object() = default;
  Object(Tensor tensor) : Tensor(std::move(tensor)) {}
  Object(Term scalar) : Tensor{scalar, {}} {}
  Object(Shape sizes) : Tensor{{}, std::move(sizes)} {}

  std::shared_ptr<const View> view;
};
using Objects = SmallVector<Object, 2>;

} // namespace tosatv
