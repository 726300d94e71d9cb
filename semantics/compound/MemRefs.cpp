// Memrefs of compound elements.

#include "semantics/core/Affine.h"
#include "semantics/core/Windows.h"
#include "semantics/vector/Vector.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace tosatv {

static Object allocate(Translator &b, auto op, Buffer::Kind kind) {
  Shape shape = b.shapeOf(op.getType(), op.getDynamicSizes());
  auto whole = cast<MemRefType>(withScalarElements(op.getType()));
  VectorType vector = vectorIn(op.getType());
  shape.append(vector ? b.shapeOf(vector)
                      : b.indices(whole.getShape().take_back()));
  Term blank = splat(b.context.poison(b.elementOf(op)), shape.size());
  return b.memory.allocate({blank, shape}, kind, whole);
}

/// A memref of the parts of one element.
static Object partsAt(Translator &b, Value memref, const Terms &index,
                      Type type) {
  if (type != getElementTypeOrSelf(memref) || b.op()->hasAttr("alignment"))
    b.unsupported("an access to compound elements with another type, or with "
                  "an alignment");
  Object whole = b[memref];
  Indices sizes = Indices(whole.shape).take_front(index.size());
  Shape shape(Indices(whole.shape).drop_front(index.size()));
  StringRef rule = "an element must lie within its memref";
  // Only the ops of the vector dialect may reach outside.
  if (Term isInside = inBounds(b.context, index, sizes);
      isa<vector::LoadOp, vector::StoreOp>(b.op()) && !isInside.isTrue())
    b.requireSufficient(isInside, rule);
  else
    b.require(isInside, rule);
  IndexMap window;
  window.toSource = [=](Indices lane) {
    Terms element = index;
    llvm::append_range(element, lane);
    return element;
  };
  window.fromSource = [=, &b](Indices element) {
    return std::pair(
        allEqual(b.context, element.take_front(index.size()), index),
        Terms(element.drop_front(index.size())));
  };
  return b.memory.view(whole, shape,
                       {b.index(0), Terms(shape.size(), b.index(0))}, window);
}

static Tensor load(Translator &b, Value memref, const Terms &index,
                   Value result) {
  return b.memory.load(partsAt(b, memref, index, result.getType()));
}

static void store(Translator &b, Value memref, const Terms &index,
                  Value value) {
  b.memory.store(partsAt(b, memref, index, value.getType()), b[value]);
}

/// A row of a vector is padded to a power of two bytes, and its bits are
/// packed.
static Object castType(Translator &b, vector::TypeCastOp op) {
  VectorType from = vectorIn(op.getMemref().getType()),
             to = vectorIn(op.getType());
  Object memref = b[op.getMemref()];
  unsigned width = b.elementOf(op).width;
  bool keepsRows = from && to && from.getRank() > 0 && to.getRank() > 0,
       isDense = to && width == 8 * bytesOf(b.elementOf(op)) &&
                 sortOf(cast<VectorType>(op.getType().getElementType())
                            .getElementType()) &&
                 (memref.rank() < 2 ||
                  (memref.shape.back().isConst() &&
                   llvm::isPowerOf2_64(memref.shape.back().value())));
  if (!op.getMemRefType().getLayout().isIdentity() || !to ||
      to.isScalable() != (from && from.isScalable()) || !(keepsRows || isDense))
    b.unsupported("a cast that moves the elements in memory");
  return memref;
}

void addCompoundMemRefOps(OpTable &ops) {
  using affine::AffineLoadOp, affine::AffineStoreOp;
  ops.add(vectorSection, castType).takesCompounds = true;
  ops.addForCompounds<memref::AllocOp>(
      [](Translator &b, auto op) { return allocate(b, op, Buffer::Heap); });
  ops.addForCompounds<memref::AllocaOp>(
      [](Translator &b, auto op) { return allocate(b, op, Buffer::Stack); });
  ops.addForCompounds<memref::DimOp>([](Translator &b, auto op) {
    Shape shape = b[op.getSource()].shape;
    shape.truncate(cast<MemRefType>(op.getSource().getType()).getRank());
    return fromIndex(sizeAt(b, shape, b.indexOf(op.getIndex())));
  });
  ops.addForCompounds<memref::LoadOp, vector::LoadOp>(
      [](Translator &b, auto op) {
        return load(b, op->getOperand(0), b.indicesOf(op.getIndices()), op);
      });
  ops.addForCompounds<memref::StoreOp, vector::StoreOp>(
      [](Translator &b, auto op) {
        store(b, op->getOperand(1), b.indicesOf(op.getIndices()),
              op->getOperand(0));
      });
  ops.addForCompounds<AffineLoadOp>([](Translator &b, auto op) {
    return load(b, op.getMemRef(),
                addressOf(b, op.getAffineMap(), op.getMapOperands()), op);
  });
  ops.addForCompounds<AffineStoreOp>([](Translator &b, auto op) {
    store(b, op.getMemRef(),
          addressOf(b, op.getAffineMap(), op.getMapOperands()), op.getValue());
  });
  ops.takesCompounds<memref::CopyOp, memref::DeallocOp,
                     bufferization::ToBufferOp, bufferization::ToTensorOp>();
}

} // namespace tosatv
