// The memref dialect.

#include "semantics/core/Tensor.h"
#include "semantics/core/Windows.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace tosatv {

static Object getGlobal(Translator &b, memref::GetGlobalOp op) {
  if (std::optional<Object> memref =
          b.memory.global(GlobalId::declaredAs(op.getName())))
    return *memref;
  auto global = SymbolTable::lookupNearestSymbolFrom<memref::GlobalOp>(
      op, op.getNameAttr());
  ElementsAttr value = global.getConstantInitValue();
  if (!value)
    b.unsupported("a constant global without contents");
  Object memref = b.memory.allocate(b.constantTensor(value), Buffer::Constant,
                                    op.getType());
  b.memory.align(memref, global.getAlignment());
  return memref;
}

/// A cast that claims strides is only defined where they are the real ones.
/// Those of `from`, which may be null, are known to be.
static Object withLayout(Translator &b, Object source, MemRefType from,
                         MemRefType to) {
  if (!to || (from && from.getLayout() == to.getLayout()))
    return source;
  SmallVector<int64_t> strides, known;
  int64_t offset = 0, knownOffset = ShapedType::kDynamic;
  if (failed(to.getStridesAndOffset(strides, offset)))
    b.unsupported("a layout without strides");
  if (!from || failed(from.getStridesAndOffset(known, knownOffset))) {
    known.assign(strides.size(), ShapedType::kDynamic);
    knownOffset = ShapedType::kDynamic;
  }
  b.requireStatically(source.rank() == strides.size(),
                      "the result must fit its type");

  // An empty memref has no address, and a dimension of size 1 no stride.
  Term isEmpty = eq(product(b.context, source.shape), 0);
  auto claim = [&](Term isMoot, Term real, Term claimed) {
    if (real != claimed)
      b.require(select(isEmpty | isMoot, b.boolean(true), eq(real, claimed)),
                "a cast must state its operand's real strides and offset");
  };
  if (ShapedType::isStatic(offset) && offset != knownOffset)
    claim(b.boolean(false),
          b.memory.positionOf(source, Terms(source.rank(), b.index(0))),
          b.index(offset));
  for (auto [d, stride] : llvm::enumerate(b.memory.stridesOf(source))) {
    Term isUnit = eq(source.shape[d], 1);
    if (ShapedType::isStatic(strides[d]) && strides[d] != known[d])
      claim(isUnit, stride, b.index(strides[d]));
    else if (ShapedType::isDynamic(strides[d]) && to.getLayout().isIdentity())
      claim(isUnit, stride,
            product(b.context, ArrayRef(source.shape).drop_front(d + 1)));
  }
  return source;
}

static Object reinterpret(Translator &b, memref::ReinterpretCastOp op) {
  Object source = b[op.getSource()];
  auto type = dyn_cast<MemRefType>(op.getSource().getType());
  if (!type || !type.getLayout().isIdentity() || source.view->size() != 1 ||
      source.view->front().window ||
      op.getSource().getDefiningOp<memref::CastOp>())
    b.unsupported("a source that is not a whole, contiguous buffer");
  Term offset = b.indicesOf(op.getMixedOffsets())[0];
  Terms sizes = b.indicesOf(op.getMixedSizes()),
        strides = b.indicesOf(op.getMixedStrides());
  // With strides that shrink past each other's extent, division finds the
  // index.
  Term extent = b.index(1);
  for (auto [size, stride] : llvm::reverse(llvm::zip_equal(sizes, strides))) {
    b.require(size >= 0, "a size must not be negative");
    if (!size.isValue(1) && !(stride >= extent).isTrue())
      b.unsupported("strides that are dynamic or out of order");
    extent = extent + (size - 1) * stride;
  }
  if (!((offset >= 0) & (offset + extent <= product(b.context, source.shape)))
           .isTrue())
    b.unsupported("a view that may leave its buffer");

  IndexMap window;
  window.toSource = [=](Indices index) {
    Term position = offset;
    for (auto [i, stride] : llvm::zip_equal(index, strides))
      position = position + i * stride;
    return unflatten(position, source.shape);
  };
  window.fromSource = [=, &context = b.context](Indices element) {
    Term rest = flatten(context, element, source.shape) - offset;
    Terms index;
    for (auto [size, stride] : llvm::zip_equal(sizes, strides)) {
      index.push_back(size.isValue(1) ? context.index(0) : rest / stride);
      rest = rest - index.back() * stride;
    }
    return std::pair(eq(rest, 0) & inBounds(context, index, sizes), index);
  };
  return withLayout(b, Memory::view(source, sizes, window), {}, op.getType());
}

template <typename OpType>
static Object allocate(Translator &b, OpType op, Buffer::Kind kind) {
  if (!op.getSymbolOperands().empty())
    b.unsupported("a layout with symbols");
  Object memref = b.memory.allocate(
      uninitialized(b, op.getType(), op.getDynamicSizes()), kind, op.getType());
  b.memory.align(memref, op.getAlignment());
  return memref;
}

/// The index of a load or a store.
template <typename OpType> static Terms addressOf(Translator &b, OpType op) {
  Terms index = b.indicesOf(op.getIndices());
  b.memory.requireAligned(b[op.getMemRef()], index,
                          op.getAlignment().value_or(1));
  return index;
}

static Term dim(Translator &b, memref::DimOp op) {
  Object source = b[op.getSource()];
  Term isLost = b.boolean(false);
  for (const Target &target : *source.view)
    if (!target.isPoison.isFalse())
      isLost = isLost | (target.when & target.isPoison);
  return poisonIf(isLost,
                  fromIndex(sizeAt(b, source.shape, b.indexOf(op.getIndex()))));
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
  return through(b, source, sliceWindow(b, op, dropped, source.shape));
}

static Object collapse(Translator &b, memref::CollapseShapeOp op) {
  Object source = b[op.getSrc()];
  SmallVector<ReassociationIndices> groups = op.getReassociationIndices();
  Object result = through(b, source, collapseWindow(b, groups, source.shape));
  if (memref::CollapseShapeOp::isGuaranteedCollapsible(op.getSrcType(), groups))
    return result;
  Terms strides = b.memory.stridesOf(source);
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

void addMemRefOps(OpTable &ops) {
  using namespace memref;
  StringRef section = "memref dialect";
  ops.add(section, [](Translator &b, AllocOp op) {
    return allocate(b, op, Buffer::Heap);
  });
  ops.add(section, [](Translator &b, AllocaOp op) {
    return allocate(b, op, Buffer::Stack);
  });
  ops.add(section, [](Translator &b, DeallocOp op) {
    b.memory.free(b[op.getMemref()]);
  });
  ops.add(section, getGlobal);

  ops.add(section, [](Translator &b, LoadOp op) {
    return b.memory.load(b[op.getMemRef()], addressOf(b, op));
  });
  ops.add(section, [](Translator &b, StoreOp op) {
    b.memory.store(b[op.getMemRef()], addressOf(b, op), b[op.getValue()].data);
  });
  ops.add(section, [](Translator &b, CopyOp op) {
    Object source = b[op.getSource()], target = b[op.getTarget()];
    b.requireSameShape(source.shape, target.shape,
                       "a copy's source and target must have one shape");
    b.memory.copy(source, target);
  });

  ops.add(section, dim);
  ops.add(section, [](Translator &b, RankOp op) {
    return fromIndex(b.index(static_cast<int64_t>(b[op.getMemref()].rank())));
  });
  ops.add(section, [](Translator &b, CastOp op) {
    return withLayout(b, b[op.getSource()],
                      dyn_cast<MemRefType>(op.getSource().getType()),
                      dyn_cast<MemRefType>(op.getType()));
  });
  ops.add(section, reinterpret).limit =
      "static, ordered strides on a whole buffer";
  ops.add(section, [](Translator &b, AssumeAlignmentOp op) {
    Object memref = b[op.getMemref()];
    b.memory.requireAligned(memref, Terms(memref.rank(), b.index(0)),
                            op.getAlignment());
    return memref;
  });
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
            Shape shape = sizesIn(b, b.memory.load(b[op.getShape()]));
            return through(b, source, reshapeWindow(b, shape, source.shape));
          })
      .limit = "a static rank";
  ops.add(section, [](Translator &b, TransposeOp op) {
    SmallVector<int64_t> permutation;
    for (unsigned d = 0; d < op.getPermutation().getNumResults(); ++d)
      permutation.push_back(op.getPermutation().getDimPosition(d));
    Object source = b[op.getIn()];
    return through(b, source, transposeWindow(b, permutation, source.shape));
  });

  ops.reads<AllocOp, AllocaOp, AssumeAlignmentOp, LoadOp, StoreOp>(
      {"alignment"});
  ops.reads<CollapseShapeOp, ExpandShapeOp>({"reassociation"});
  ops.reads<ExpandShapeOp>({"static_output_shape"});
  ops.reads<GetGlobalOp>({"name"});
  ops.reads<ReinterpretCastOp, SubViewOp>(
      {"static_offsets", "static_sizes", "static_strides"});
  ops.reads<TransposeOp>({"permutation"});
  ops.waives<LoadOp, StoreOp>("nontemporal", "it is a hint to the cache");
}

} // namespace tosatv
