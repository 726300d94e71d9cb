// The memref and bufferization dialects.

#include "semantics/core/Windows.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace tosatv {

static Tensor uninitialized(Translator &b, ShapedType type,
                            ValueRange dynamicSizes) {
  Shape shape = b.shapeOf(type, dynamicSizes);
  return {splat(b.context.poison(*sortOf(type.getElementType())), shape.size()),
          shape};
}

static Object getGlobal(Translator &b, memref::GetGlobalOp op) {
  if (std::optional<Object> memref = b.memory.global("@" + op.getName().str()))
    return *memref;
  auto global = SymbolTable::lookupNearestSymbolFrom<memref::GlobalOp>(
      op, op.getNameAttr());
  ElementsAttr value = global.getConstantInitValue();
  if (!value)
    b.unsupported("a constant global without contents");
  return b.memory.allocate(b.constantTensor(value), Buffer::Constant);
}

static void copy(Translator &b, const Object &source, const Object &target) {
  b.requireSameShape(source.shape, target.shape,
                     "a copy's source and target must have one shape");
  if (source.view == target.view)
    return;
  // Each element that is both read and written must be copied onto itself.
  for (const Target &from : *source.view)
    for (const Target &to : *target.view) {
      if (from.buffer != to.buffer)
        continue;
      b.forAll(source.shape, [&](Indices i) {
        Terms element = from.window ? from.window->toSource(i) : Terms(i);
        auto [covered, j] = to.window ? to.window->fromSource(element)
                                      : std::pair(b.boolean(true), element);
        b.require(
            implies(from.when & to.when & covered, allEqual(b.context, i, j)),
            "a copy's source and target must not overlap");
      });
    }
  b.memory.store(target, b.memory.load(source));
}

/// A cast that claims strides is only defined where they are the real ones.
static Object castMemRef(Translator &b, memref::CastOp op) {
  Object source = b[op.getSource()];
  auto from = dyn_cast<MemRefType>(op.getSource().getType()),
       to = dyn_cast<MemRefType>(op.getType());
  if (!to || (from && from.getLayout() == to.getLayout()))
    return source;
  SmallVector<int64_t> strides, known;
  int64_t offset = 0, knownOffset = ShapedType::kDynamic;
  if (failed(to.getStridesAndOffset(strides, offset)))
    b.unsupported("a layout without strides");
  if (!from || failed(from.getStridesAndOffset(known, knownOffset)))
    known.assign(strides.size(), ShapedType::kDynamic);
  strides.push_back(offset);
  known.push_back(knownOffset);
  for (auto [claimed, actual] : llvm::zip_equal(strides, known))
    if (ShapedType::isStatic(claimed) && ShapedType::isDynamic(actual))
      b.workspace.assumptions.insert(
          "each 'memref.cast' states its operand's real strides");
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
  return Memory::view(source, sizes, window);
}

/// Addresses have no semantics, so what `after` claims of them is only listed.
static void assumeOfAfter(Translator &b, const Twine &claim) {
  if (b.side == Side::After)
    b.workspace.assumptions.insert(
        ("each '" + b.op()->getName().getStringRef() + "' " + claim).str());
}

template <typename OpType>
static Object allocate(Translator &b, OpType op, Buffer::Kind kind) {
  bool isDense = op.getType().getLayout().isIdentity();
  if (!isDense)
    assumeOfAfter(b, "has a layout that keeps its elements apart");
  return b.memory.allocate(uninitialized(b, op.getType(), op.getDynamicSizes()),
                           kind, isDense);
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
  std::optional<Terms> strides = b.memory.stridesOf(source);
  if (!strides) {
    assumeOfAfter(b, "joins contiguous dimensions");
    return result;
  }
  Term contiguous = b.boolean(true);
  for (const ReassociationIndices &group : groups) {
    // A dimension of size 1 may have any stride.
    Term isInnermost = b.boolean(true), extent = b.index(0);
    for (int64_t d : llvm::reverse(group)) {
      Term counts = source.shape[d] > 1, stride = (*strides)[d];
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
    if (op.getAlignment())
      assumeOfAfter(b, "is as aligned as it says");
    return b.memory.load(b[op.getMemRef()], b.indicesOf(op.getIndices()));
  });
  ops.add(section, [](Translator &b, StoreOp op) {
    if (op.getAlignment())
      assumeOfAfter(b, "is as aligned as it says");
    b.memory.store(b[op.getMemRef()], b.indicesOf(op.getIndices()),
                   b[op.getValue()].data);
  });
  ops.add(section, [](Translator &b, CopyOp op) {
    copy(b, b[op.getSource()], b[op.getTarget()]);
  });

  ops.add(section, [](Translator &b, DimOp op) {
    return fromIndex(
        sizeAt(b, b[op.getSource()].shape, b.indexOf(op.getIndex())));
  });
  ops.add(section, [](Translator &b, RankOp op) {
    return fromIndex(b.index(static_cast<int64_t>(b[op.getMemref()].rank())));
  });
  ops.add(section, castMemRef).limit = "strides are not checked";
  ops.add(section, reinterpret).limit =
      "static, ordered strides on a whole buffer";
  ops.add(section, [](Translator &b, AssumeAlignmentOp op) {
    assumeOfAfter(b, "holds");
    return b[op.getMemref()];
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
}

static Objects materialize(Translator &b,
                           bufferization::MaterializeInDestinationOp op) {
  Object source = b[op.getSource()], dest = b[op.getDest()];
  b.requireSameShape(source.shape, dest.shape,
                     "the source and destination must have one shape");
  if (!dest.view)
    return {source};
  b.memory.store(dest, source);
  return {};
}

void addBufferizationOps(OpTable &ops) {
  using namespace bufferization;
  StringRef section = "bufferization dialect";
  ops.add(section, [](Translator &b, AllocTensorOp op) -> Tensor {
    return op.getCopy() ? b[op.getCopy()]
                        : uninitialized(b, op.getType(), op.getDynamicSizes());
  });
  ops.add(section, [](Translator &, DeallocTensorOp) {});
  ops.add(section, [](Translator &b, ToTensorOp op) {
    b.workspace.assumptions.insert("'bufferization.to_tensor' keeps the "
                                   "contents that its buffer has then");
    return b.memory.load(b[op.getBuffer()]);
  });
  ops.add(section, [](Translator &b, ToBufferOp op) {
    if (auto origin = op.getTensor().getDefiningOp<ToTensorOp>())
      return b[origin.getBuffer()];
    auto type = dyn_cast<MemRefType>(op.getType());
    return b.memory.allocate(b[op.getTensor()],
                             op.getReadOnly() ? Buffer::Constant : Buffer::Heap,
                             type && type.getLayout().isIdentity());
  });
  ops.add(section, [](Translator &b, CloneOp op) {
    assumeOfAfter(b, "makes a copy");
    return b.memory.allocate(b.memory.load(b[op.getInput()]), Buffer::Heap);
  });
  ops.add(section, materialize);
}

} // namespace tosatv
