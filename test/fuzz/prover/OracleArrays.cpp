// The oracle's constants, and its tensor and memref ops.

#include "test/fuzz/prover/Oracle.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace fuzz {

static Object tabulate(const Sizes &shape,
                       function_ref<Scalar(const Sizes &)> element) {
  Object result(shape, Storage::Tensor);
  forEachIndex(shape, [&](const Sizes &i) { result.at(i) = element(i); });
  return result;
}

static Object constantOf(Attribute attribute) {
  auto dense = dyn_cast<DenseElementsAttr>(attribute);
  if (!dense)
    return scalarOf(attribute);
  auto next = dense.value_begin<Attribute>();
  return tabulate(Sizes(dense.getType().getShape()),
                  [&](auto &) { return scalarOf(*next++); });
}

static Sizes shapeOf(Machine &m, ShapedType type, ValueRange dynamicSizes) {
  Sizes shape(type.getShape());
  auto next = dynamicSizes.begin();
  for (int64_t &size : shape)
    if (ShapedType::isDynamic(size))
      size = m.definite(*next++);
  return shape;
}

Object sliceOf(Machine &m, Operation *slice, const Object &source,
               const llvm::SmallBitVector &dropped) {
  auto op = cast<OffsetSizeAndStrideOpInterface>(slice);
  Sizes offsets = m.allDefinite(op.getMixedOffsets()),
        sizes = m.allDefinite(op.getMixedSizes()),
        strides = m.allDefinite(op.getMixedStrides());
  Object view = source;
  view.shape = view.strides = {};
  for (auto [d, offset, size, stride, whole] :
       llvm::enumerate(offsets, sizes, strides, source.shape)) {
    if (size < 0)
      undefined("a negative size");
    if (stride <= 0 || stride > INT32_MAX || size > INT32_MAX)
      undecided("an unusual stride or size");
    if (offset < 0 || offset > whole || offset + (size - 1) * stride >= whole) {
      if (llvm::is_contained(sizes, 0))
        undecided("an empty slice out of bounds");
      undefined("a slice out of bounds");
    }
    view.offset += offset * source.strides[d];
    if (!dropped.test(d)) {
      view.shape.push_back(size);
      view.strides.push_back(stride * source.strides[d]);
    }
  }
  return view;
}

static Object pad(Machine &m, tensor::PadOp op) {
  Object source = m[op.getSource()];
  Sizes low = m.allDefinite(op.getMixedLowPad()),
        high = m.allDefinite(op.getMixedHighPad()), shape;
  for (auto [before, size, after] : llvm::zip_equal(low, source.shape, high)) {
    if (before < 0 || after < 0)
      undefined("negative padding");
    if (before > INT32_MAX || after > INT32_MAX)
      undecided("too large");
    shape.push_back(before + size + after);
  }
  return tabulate(shape, [&](const Sizes &index) {
    Sizes inner = index;
    for (auto [i, before, size] : llvm::zip_equal(inner, low, source.shape))
      if (i -= before; i < 0 || i >= size)
        return m.run(op.getRegion(), asObjects(index))[0].scalar;
    return m.load(source, inner);
  });
}

/// A view of a tensor's elements in order, or of a memref.
static Object denseSource(Machine &m, Value source) {
  return isa<TensorType>(source.getType()) ? m.clone(m[source], Storage::Tensor)
                                           : m[source];
}

template <typename OpType> static Object expand(Machine &m, OpType op) {
  Object source = denseSource(m, op.getSrc()), view = source;
  Builder builder(op);
  view.shape = view.strides = m.allDefinite(
      getMixedValues(op.getStaticOutputShape(), op.getOutputShape(), builder));
  for (int64_t size : view.shape)
    if (size < 0 || size > INT16_MAX)
      size < 0 ? undefined("a negative size") : undecided("too large");
  for (auto [d, group] : llvm::enumerate(op.getReassociationIndices())) {
    int64_t count = 1;
    for (int64_t part : llvm::reverse(group)) {
      view.strides[part] = source.strides[d] * count;
      count *= view.shape[part];
    }
    if (count != source.shape[d])
      undefined("sizes that disagree");
  }
  return view;
}

template <typename OpType> static Object collapse(Machine &m, OpType op) {
  Object source = denseSource(m, op.getSrc()), view = source;
  view.shape = view.strides = {};
  for (const ReassociationIndices &group : op.getReassociationIndices()) {
    int64_t count = 1, stride = 1;
    for (int64_t d : llvm::reverse(group)) {
      if (count == 1)
        stride = source.strides[d];
      if (source.shape[d] > 1 && source.strides[d] != stride * count)
        undecided("a collapse of dimensions that are not contiguous");
      count *= source.shape[d];
    }
    view.shape.push_back(count);
    view.strides.push_back(stride);
  }
  return view;
}

static void addTensorOps(Meanings &ops) {
  using namespace tensor;
  ops.add<EmptyOp>([](Machine &m, EmptyOp op) {
    return Object(shapeOf(m, op.getType(), op->getOperands()), Storage::Tensor);
  });
  ops.add<SplatOp>([](Machine &m, SplatOp op) {
    return tabulate(shapeOf(m, op.getType(), op.getDynamicSizes()),
                    [&](auto &) { return m[op.getInput()].scalar; });
  });
  ops.add<FromElementsOp>([](Machine &m, FromElementsOp op) {
    auto next = op.getElements().begin();
    return tabulate(Sizes(op.getType().getShape()),
                    [&](auto &) { return m[*next++].scalar; });
  });
  ops.add<GenerateOp>([](Machine &m, GenerateOp op) {
    return tabulate(shapeOf(m, op.getType(), op->getOperands()), [&](auto &i) {
      return m.run(op.getBody(), asObjects(i))[0].scalar;
    });
  });
  ops.add<CastOp>([](Machine &m, CastOp op) { return m[op.getSource()]; });
  ops.add<InsertOp>([](Machine &m, InsertOp op) {
    Object result = m.clone(m[op.getDest()], Storage::Tensor);
    result.at(m.allDefinite(op.getIndices())) = m[op.getScalar()].scalar;
    return result;
  });
  ops.add<InsertSliceOp>([](Machine &m, InsertSliceOp op) {
    Object result = m.clone(m[op.getDest()], Storage::Tensor);
    m.copy(m[op.getSource()], sliceOf(m, op, result, op.getDroppedDims()));
    return result;
  });
  ops.add<PadOp>(pad);
}

static void addMemRefOps(Meanings &ops) {
  using namespace memref;
  ops.add<AllocOp>([](Machine &m, AllocOp op) {
    return Object(shapeOf(m, op.getType(), op.getDynamicSizes()),
                  Storage::Writable);
  });
  ops.add<GetGlobalOp>([](Machine &, GetGlobalOp op) {
    auto global =
        SymbolTable::lookupNearestSymbolFrom<GlobalOp>(op, op.getNameAttr());
    if (!global.getConstantInitValue())
      undecided("a mutable global");
    Object contents = constantOf(global.getConstantInitValue());
    contents.storage->state = Storage::Constant;
    return contents;
  });
  ops.add<CastOp>([](Machine &m, CastOp op) {
    Object view = m[op.getSource()];
    auto [strides, offset] =
        cast<MemRefType>(op.getType()).getStridesAndOffset();
    if (failed(verifyCompatibleShape(strides, view.strides)) ||
        failed(verifyCompatibleShape(ArrayRef(offset), ArrayRef(view.offset))))
      undecided("a cast to another layout");
    return view;
  });
  ops.add<StoreOp>([](Machine &m, StoreOp op) {
    m.store(m[op.getMemref()], m.allDefinite(op.getIndices()),
            m[op.getValue()].scalar);
    return Objects();
  });
  ops.add<CopyOp>([](Machine &m, CopyOp op) {
    Object from = m[op.getSource()], to = m[op.getTarget()];
    if (from.storage == to.storage &&
        (from.offset != to.offset || from.strides != to.strides))
      undecided("a copy within one buffer");
    m.copy(from, to);
    return Objects();
  });
}

void addArrayOps(Meanings &ops) {
  addTensorOps(ops);
  addMemRefOps(ops);
  ops.add<arith::ConstantOp>(
      [](Machine &, auto op) { return constantOf(op.getValue()); });
  ops.add<tensor::DimOp, memref::DimOp>([](Machine &m, auto op) {
    uint64_t d = m.definite(op.getIndex());
    const Sizes &shape = m[op.getSource()].shape;
    if (d >= shape.size())
      undefined("a dimension beyond the rank");
    return Scalar{static_cast<uint64_t>(shape[d])};
  });
  ops.add<tensor::ExtractOp, memref::LoadOp>([](Machine &m, auto op) {
    return m.load(m[op->getOperand(0)], m.allDefinite(op.getIndices()));
  });
  ops.add<tensor::ExtractSliceOp, memref::SubViewOp>([](Machine &m, auto op) {
    return sliceOf(m, op, m[op.getSource()], op.getDroppedDims());
  });
  ops.add<tensor::ExpandShapeOp, memref::ExpandShapeOp>(
      [](Machine &m, auto op) { return expand(m, op); });
  ops.add<tensor::CollapseShapeOp, memref::CollapseShapeOp>(
      [](Machine &m, auto op) { return collapse(m, op); });
}

} // namespace fuzz
