// The ops of the memref dialect that give another view of a buffer.

#include "semantics/core/Windows.h"
#include "semantics/translate/memory/Addresses.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace tosatv {

/// A cast that claims strides is only defined where they are the real ones.
static Object withLayout(Translator &b, const Object &source, MemRefType to) {
  if (!to.isStrided())
    b.unsupported("a layout without strides");
  b.requireStatically(std::ssize(source.shape) == to.getRank(),
                      "the result must fit its type");
  Object claimed = source;
  b.memory.adoptLayout(claimed, to);

  // An empty memref has no address, and a dimension of size 1 no stride.
  Term isEmpty = eq(product(b.context, source.shape), 0);
  auto claim = [&](Term isMoot, Term real, Term stated) {
    if (real != stated)
      b.require(select(isEmpty | isMoot, b.boolean(true), eq(real, stated)),
                "a cast must state its operand's real strides and offset");
  };
  claim(b.boolean(false), source.layout.offset, claimed.layout.offset);
  for (auto [size, real, stated] : llvm::zip_equal(
           source.shape, source.layout.strides, claimed.layout.strides))
    claim(eq(size, 1), real, stated);
  return claimed;
}

static Object castMemRef(Translator &b, memref::CastOp op) {
  auto from = dyn_cast<MemRefType>(op.getSource().getType()),
       to = dyn_cast<MemRefType>(op.getType());
  Object source = b[op.getSource()];
  return !to || (from && from.getLayout() == to.getLayout())
             ? source
             : withLayout(b, source, to);
}

static Object reinterpret(Translator &b, memref::ReinterpretCastOp op) {
  Shape shape = b.indicesOf(op.getMixedSizes());
  for (Term size : shape)
    b.require(size >= 0, "a size must not be negative");
  Layout layout{b.indicesOf(op.getMixedOffsets())[0],
                b.indicesOf(op.getMixedStrides())};
  return withLayout(b, guessViewAt(b, b[op.getSource()], shape, layout),
                    op.getType());
}

/// Whether it was selected by poison.
static Term isLost(Translator &b, const Object &memref) {
  Term lost = b.boolean(false);
  for (const Target &target : memref.targets())
    lost = orElse(lost, andAlso(target.when, target.isPoison));
  return lost;
}

static Objects extractMetadata(Translator &b,
                               memref::ExtractStridedMetadataOp op) {
  Object source = b[op.getSource()];
  Objects results{viewAt(b, source, {}, {b.index(0), {}})};
  for (Term part : llvm::concat<const Term>(
           ArrayRef(source.layout.offset), source.shape, source.layout.strides))
    results.push_back(poisonIf(isLost(b, source), fromIndex(part)));
  return results;
}

/// The verifier takes any dynamic stride for that of a type with no layout.
/// Later ops would then trust either the type or the real stride.
static Object withTrueType(Translator &b, Object view, MemRefType type) {
  if (!type.getLayout().isIdentity())
    return view;
  Layout stated = Layout::rowMajor(b.context, view.shape);
  SmallVector<int64_t> strides = type.getStridesAndOffset().first;
  for (auto [d, stride] : llvm::enumerate(strides))
    if (ShapedType::isDynamic(stride) && !view.shape[d].isValue(1) &&
        view.layout.strides[d] != stated.strides[d])
      b.unsupported("a result that has no layout, and may not be contiguous");
  return view;
}

/// The op's own `getDroppedDims` goes by strides, and errs on dynamic ones.
static Object subview(Translator &b, memref::SubViewOp op) {
  auto mask =
      computeRankReductionMask(op.getStaticSizes(), op.getType().getShape());
  if (!mask)
    b.unsupported("a result that does not have the sizes of the slice");
  llvm::SmallBitVector dropped(op.getStaticSizes().size());
  for (unsigned d : *mask)
    dropped.set(d);
  Object source = b[op.getSource()];
  Object result = through(b, source, sliceWindow(b, op, dropped, source.shape));
  // Of several dimensions of size 1, the sizes do not say which were dropped.
  ArrayRef<int64_t> sizes = op.getStaticSizes();
  for (size_t d = 0, kept = 0; d < sizes.size(); kept += !dropped[d++])
    if (!dropped[d] && sizes[d] == 1 && dropped.any())
      result.layout.strides[kept] =
          b.unknown(b.freshName(), result.layout.strides[kept], b.iteration);
  return withTrueType(b, result, op.getType());
}

static Object collapse(Translator &b, memref::CollapseShapeOp op) {
  Object source = b[op.getSrc()];
  SmallVector<ReassociationIndices> groups = op.getReassociationIndices();
  Object result = through(b, source, collapseWindow(b, groups, source.shape));
  if (memref::CollapseShapeOp::isGuaranteedCollapsible(op.getSrcType(), groups))
    return result;
  Terms strides = source.layout.strides;
  Term contiguous = b.boolean(true);
  for (const ReassociationIndices &group : groups) {
    // A dimension of size 1 may have any stride.
    Term isInnermost = b.boolean(true), extent = b.index(0);
    for (int64_t d : llvm::reverse(group)) {
      Term counts = source.shape[d] > 1, stride = strides[d];
      contiguous =
          contiguous & implies(counts & ~isInnermost, eq(stride, extent));
      extent = select(counts, stride * source.shape[d], extent);
      isInnermost = isInnermost & ~counts;
    }
  }
  b.require(contiguous | eq(product(b.context, source.shape), 0),
            "collapsed dimensions must be contiguous");
  return result;
}

void addViewOps(OpTable &ops) {
  using namespace memref;
  StringRef section = "memref dialect";
  ops.add(section, [](Translator &b, DimOp op) {
    Object source = b[op.getSource()];
    return poisonIf(
        isLost(b, source),
        fromIndex(sizeAt(b, source.shape, b.indexOf(op.getIndex()))));
  });
  ops.add(section, [](Translator &b, RankOp op) {
    return fromIndex(b.index(static_cast<int64_t>(b[op.getMemref()].rank())));
  });
  ops.add(section, extractMetadata);
  ops.add(section, castMemRef);
  ops.add(section, reinterpret);
  ops.add(section, [](Translator &b, MemorySpaceCastOp op) {
    return b[op.getSource()];
  });
  ops.add(section, subview);
  ops.add(section, collapse);
  ops.add(section, [](Translator &b, ExpandShapeOp op) {
    Object source = b[op.getSrc()];
    Shape shape = b.indicesOf(op.getMixedOutputShape());
    return through(
        b, source,
        expandWindow(b, op.getReassociationIndices(), shape, source.shape));
  });
  ops.add(section,
          [](Translator &b, ReshapeOp op) {
            Object source = b[op.getSource()];
            // The verifier asks only a ranked source for the identity layout.
            if (auto type =
                    dyn_cast<UnrankedMemRefType>(op.getSource().getType()))
              source = withLayout(
                  b, source,
                  MemRefType::get(
                      SmallVector<int64_t>(source.rank(), ShapedType::kDynamic),
                      type.getElementType()));
            Shape shape = sizesIn(b, b.memory.load(b[op.getShape()]));
            return through(b, source, reshapeWindow(b, shape, source.shape));
          })
      .limit = "a static rank";
  ops.add(section, [](Translator &b, TransposeOp op) {
    SmallVector<int64_t> permutation;
    for (unsigned d = 0; d < op.getPermutation().getNumResults(); ++d)
      permutation.push_back(op.getPermutation().getDimPosition(d));
    Object source = b[op.getIn()];
    return withTrueType(
        b, through(b, source, transposeWindow(b, permutation, source.shape)),
        op.getType());
  });

  ops.reads<CollapseShapeOp, ExpandShapeOp>({"reassociation"});
  ops.reads<ExpandShapeOp>({"static_output_shape"});
  ops.reads<ReinterpretCastOp, SubViewOp>(
      {"static_offsets", "static_sizes", "static_strides"});
  ops.reads<TransposeOp>({"permutation"});
}

} // namespace tosatv
