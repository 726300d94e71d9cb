#include "semantics/core/Windows.h"

using namespace mlir;

namespace tosatv {

Window sliceWindow(Translator &b, OffsetSizeAndStrideOpInterface op,
                   const llvm::SmallBitVector &dropped, Indices source) {
  Terms offsets = b.indicesOf(op.getMixedOffsets());
  Terms sizes = b.indicesOf(op.getMixedSizes());
  Terms strides = b.indicesOf(op.getMixedStrides());
  Window window;
  Term inside = b.boolean(true), empty = b.boolean(false);
  for (size_t d = 0; d < sizes.size(); ++d) {
    b.require(sizes[d] >= 0, "a size must not be negative");
    inside = inside & inBounds(offsets[d], source[d]) &
             inBounds(offsets[d] + (sizes[d] - 1) * strides[d], source[d]);
    empty = empty | eq(sizes[d], 0);
    if (Term repeats = andAlso(eq(strides[d], 0), sizes[d] > 1);
        !repeats.isFalse())
      window.mayRepeat =
          window.mayRepeat ? window.mayRepeat | repeats : repeats;
    if (!dropped.test(d))
      window.shape.push_back(sizes[d]);
  }
  b.require(empty | inside, "a slice must be in bounds");

  window.toSource = [=](Indices index) {
    Terms result = offsets;
    for (size_t d = 0; d < result.size(); ++d)
      if (!dropped.test(d))
        result[d] = offsets[d] + index.consume_front() * strides[d];
    return result;
  };
  window.fromSource = [=, &context = b.context](Indices element) {
    Term covered = context.boolean(true);
    Terms index;
    for (size_t d = 0; d < element.size(); ++d) {
      // With a stride of 0, the last index is the one that writes last.
      Term distance = element[d] - offsets[d],
           i = select(eq(strides[d], 0), sizes[d] - 1, distance / strides[d]);
      covered = covered & eq(distance % strides[d], 0) & inBounds(i, sizes[d]);
      if (!dropped.test(d))
        index.push_back(i);
    }
    return std::pair(covered, index);
  };
  window.place = [=](const Layout &outer) {
    Layout layout{outer.addressOf(offsets), {}};
    for (size_t d = 0; d < strides.size(); ++d)
      if (!dropped.test(d))
        layout.strides.push_back(outer.strides[d] * strides[d]);
    return layout;
  };
  return window;
}

/// A window in which each element appears once.
static Window bijection(Context &context, Shape shape,
                        std::function<Terms(Indices)> toSource,
                        const std::function<Terms(Indices)> &fromSource,
                        std::function<Terms(Indices)> strides) {
  auto covered = [=, &context](Indices element) {
    return std::pair(context.boolean(true), fromSource(element));
  };
  auto place = [strides = std::move(strides)](const Layout &outer) {
    return Layout{outer.offset, strides(outer.strides)};
  };
  return {{std::move(toSource), covered}, std::move(shape), place};
}

Window reshapeWindow(Translator &b, Indices shape, Indices source) {
  Context &context = b.context;
  for (Term size : shape)
    b.require(size >= 0, "a size must not be negative");
  b.require(eq(product(context, shape), product(context, source)),
            "a reshape must keep the number of elements");
  auto regroup = [&context](const Shape &from, const Shape &to) {
    return [=, &context](Indices i) {
      return unflatten(flatten(context, i, from), to);
    };
  };
  return bijection(context, Shape(shape), regroup(Shape(shape), Shape(source)),
                   regroup(Shape(source), Shape(shape)),
                   [rowMajor = Layout::rowMajor(context, shape)](Indices) {
                     return rowMajor.strides;
                   });
}

static Indices groupOf(Indices all, const ReassociationIndices &group) {
  return all.slice(group.front(), group.size());
}

static auto merging(Context &context,
                    const SmallVector<ReassociationIndices> &groups,
                    const Shape &wide) {
  return [=, &context](Indices index) {
    Terms merged;
    for (const ReassociationIndices &group : groups)
      merged.push_back(
          flatten(context, groupOf(index, group), groupOf(wide, group)));
    return merged;
  };
}

static auto splitting(Context &context,
                      const SmallVector<ReassociationIndices> &groups,
                      const Shape &wide) {
  return [=, &context](Indices index) {
    Terms split;
    for (auto [i, group] : llvm::zip_equal(index, groups))
      split.append(unflatten(i, groupOf(wide, group)));
    split.resize(wide.size(), context.index(0));
    return split;
  };
}

static Shape collapsed(Context &context, ArrayRef<ReassociationIndices> groups,
                       Indices wide) {
  Shape shape;
  for (const ReassociationIndices &group : groups)
    shape.push_back(product(context, groupOf(wide, group)));
  return shape;
}

Window collapseWindow(Translator &b, ArrayRef<ReassociationIndices> groups,
                      Indices source) {
  if (groups.empty())
    return reshapeWindow(b, {}, source);
  SmallVector<ReassociationIndices> owned(groups);
  // A group has the stride of its innermost dimension whose size is not 1.
  auto strides = [owned, wide = Shape(source)](Indices outer) {
    Terms inner;
    for (const ReassociationIndices &group : owned) {
      Term stride = outer[group.front()], size = wide[group.front()];
      for (int64_t d : llvm::drop_begin(group)) {
        Term isSkipped = wide[d].isValue(1) ? eq(wide[d], 1)
                                            : andAlso(eq(wide[d], 1), size > 1);
        stride = merge(isSkipped, stride, outer[d]);
        size = size * wide[d];
      }
      inner.push_back(stride);
    }
    return inner;
  };
  return bijection(b.context, collapsed(b.context, groups, source),
                   splitting(b.context, owned, Shape(source)),
                   merging(b.context, owned, Shape(source)), strides);
}

Window expandWindow(Translator &b, ArrayRef<ReassociationIndices> groups,
                    Indices shape, Indices source) {
  if (groups.empty())
    return reshapeWindow(b, shape, source);
  for (Term size : shape)
    b.require(size >= 0, "a size must not be negative");
  b.requireSameShape(collapsed(b.context, groups, shape), source,
                     "a reshape must keep the number of elements");
  SmallVector<ReassociationIndices> owned(groups);
  auto strides = [owned, wide = Shape(shape),
                  &context = b.context](Indices outer) {
    Terms inner;
    for (auto [stride, group] : llvm::zip_equal(outer, owned))
      for (Term step : Layout::rowMajor(context, groupOf(wide, group)).strides)
        inner.push_back(step * stride);
    return inner;
  };
  return bijection(b.context, Shape(shape),
                   merging(b.context, owned, Shape(shape)),
                   splitting(b.context, owned, Shape(shape)), strides);
}

Window transposeWindow(Translator &b, ArrayRef<int64_t> permutation,
                       Indices source) {
  SmallVector<int64_t> order(permutation);
  auto permute = [=](Indices from) {
    Terms to;
    for (int64_t d : order)
      to.push_back(from[d]);
    return to;
  };
  auto unpermute = [=](Indices from) {
    Terms to(from.size());
    for (auto [i, d] : llvm::zip_equal(from, order))
      to[d] = i;
    return to;
  };
  return bijection(b.context, permute(source), unpermute, permute, permute);
}

Object through(Translator &b, const Object &source, const Window &window) {
  if (source.view)
    return b.memory.view(source, window.shape, window.place(source.layout),
                         window);
  return b.tensor(window.shape,
                  [&](Indices i) { return source(window.toSource(i)); });
}

Tensor insertThrough(Translator &b, const Tensor &destination,
                     const Window &window, const Tensor &source) {
  b.requireSameShape(source.shape, window.shape,
                     "the source must have the shape of the slice");
  return b.tensor(destination.shape, [&](Indices element) {
    auto [covered, index] = window.fromSource(element);
    return select(covered, source(index), destination(element));
  });
}

Shape sizesIn(Translator &b, const Tensor &sizes) {
  constexpr int64_t maxRank = 64;
  if (!sizes.shape[0].isConst() || sizes.shape[0].value() > maxRank)
    b.unsupported("a rank that is not static");
  Shape shape;
  for (int64_t d = 0; d < sizes.shape[0].value(); ++d)
    shape.push_back(toIndex(b.definite(sizes(b.index(d)), "a size")));
  return shape;
}

Term sizeAt(Translator &b, Indices shape, Term dimension) {
  b.require(inBounds(dimension, b.index(static_cast<int64_t>(shape.size()))),
            "a dimension must be below the rank");
  Term size = b.index(0);
  for (auto [d, candidate] : llvm::enumerate(shape))
    size = d == 0 ? candidate
                  : select(eq(dimension, static_cast<int64_t>(d)), candidate,
                           size);
  return size;
}

} // namespace tosatv
