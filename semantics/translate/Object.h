// What an MLIR value stands for.
#pragma once

#include "semantics/term/Builder.h"

#include <functional>
#include <memory>

namespace tosatv {

struct History;

/// How the indices of a slice, a reshape or a view relate to its source's.
struct IndexMap {
  std::function<Terms(Indices)> toSource;
  /// Whether a source index is covered, and by which index: the last, if there
  /// are several.
  std::function<std::pair<Term, Terms>(Indices)> fromSource;
  /// Where this is null or false, no two indices have one source.
  Term mayRepeat = {};
  /// Whether an index has a source at all. Empty if each one has.
  std::function<Term(Indices)> isInside = {};
};

/// A buffer that a memref may refer to.
struct Target {
  Term when;
  unsigned buffer;
  /// Of the memref. If the buffer's is another, the buffer holds bytes.
  Sort element;
  /// Where the memref's offset counts from, in elements of the buffer.
  Term base;
  /// Whether it was selected by poison, and so must not be used.
  Term isPoison;
  /// Empty if the memref is the whole buffer.
  std::optional<IndexMap> window = {};

  Terms toBuffer(Indices index) const {
    return window ? window->toSource(index) : Terms(index);
  }
};
/// Exactly one of the targets applies.
using View = SmallVector<Target, 1>;

/// Where the elements of a memref lie in its allocation, counted in elements.
struct Layout {
  static Layout rowMajor(Context &context, Indices shape);
  Term addressOf(Indices index) const;
  bool operator==(const Layout &) const = default;

  Term offset;
  Terms strides;
};

/// A memref that a tensor was made from, and so lives in.
struct Home {
  Term when;
  std::shared_ptr<const View> view;
  /// What has written or freed it since.
  std::shared_ptr<History> changes;
};

/// A tensor; a scalar, which has no shape; a `!tosa.shape`, which has no data;
/// or a memref, which has a view and a layout in place of data.
struct Object : Tensor {
  Object() = default;
  Object(Tensor tensor) : Tensor(std::move(tensor)) {}
  Object(Term scalar) : Tensor{scalar, {}} {}
  Object(Shape sizes) : Tensor{{}, std::move(sizes)} {}

  /// None unless it is a memref.
  ArrayRef<Target> targets() const {
    return view ? ArrayRef(*view) : ArrayRef<Target>();
  }
  void setTargets(View all) { view = std::make_shared<View>(std::move(all)); }

  std::shared_ptr<const View> view;
  Layout layout;
  SmallVector<Home, 0> homes;
};
using Objects = SmallVector<Object, 2>;

/// `then` where `condition` holds, and else `otherwise`. They have one rank.
Object merge(Term condition, Object then, const Object &otherwise);

// These three fold what they can, so that a target which never applies shows.
// What comes from a path that is not taken may be poison, so each ignores an
// operand that the first one makes needless.
Term merge(Term condition, Term then, Term otherwise);
Term andAlso(Term x, Term y);
Term orElse(Term x, Term y);
/// Whether a condition is false by its ands, ors and negations alone.
bool isNever(Term condition);

} // namespace tosatv
