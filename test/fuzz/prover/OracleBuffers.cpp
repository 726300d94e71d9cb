// The oracle's addresses, lifetimes and calls, and its bufferization ops.

#include "test/fuzz/prover/Oracle.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace fuzz {

static void release(Storage &storage) {
  if (storage.state != Storage::Writable)
    undefined("a free of a constant, or of a freed buffer");
  if (storage.isForeign)
    undecided("a free of a buffer from elsewhere");
  storage.state = Storage::Freed;
}

static Objects deallocate(Machine &m, bufferization::DeallocOp op) {
  Objects retained = m[op.getRetained()], owned(retained.size());
  llvm::SmallSetVector<Storage *, 4> doomed;
  for (auto [memref, condition] :
       llvm::zip_equal(op.getMemrefs(), op.getConditions()))
    if (m.definite(condition))
      doomed.insert(m[memref].storage.get());
  for (auto [kept, flag] : llvm::zip_equal(retained, owned))
    flag.scalar.bits = doomed.contains(kept.storage.get());
  for (const Object &kept : retained)
    doomed.remove(kept.storage.get());
  for (Storage *storage : doomed)
    release(*storage);
  return owned;
}

static Objects metadataOf(Machine &m, memref::ExtractStridedMetadataOp op) {
  Object source = m[op.getSource()], base = source;
  base.offset = 0;
  base.shape = base.strides = {};
  Objects results{base};
  for (const Sizes &part : {Sizes{source.offset}, source.shape, source.strides})
    results.append(asObjects(part));
  return results;
}

static Object reinterpret(Machine &m, memref::ReinterpretCastOp op) {
  Object view = m[op.getSource()];
  view.offset = m.allDefinite(op.getMixedOffsets())[0];
  view.shape = m.allDefinite(op.getMixedSizes());
  view.strides = m.allDefinite(op.getMixedStrides());
  if (llvm::any_of(view.shape, [](int64_t size) { return size < 0; }))
    undefined("a negative size");
  for (int64_t part : llvm::concat<const int64_t>(ArrayRef(view.offset),
                                                  view.shape, view.strides))
    if (!llvm::isInt<16>(part))
      undecided("too large");
  return view;
}

/// A copy, which knows where its elements really live.
static Object toTensor(Machine &m, bufferization::ToTensorOp op) {
  if (op.getWritable())
    undecided("a writable tensor");
  Object memref = m[op.getBuffer()], tensor = m.clone(memref, Storage::Tensor);
  tensor.storage->home = memref.storage;
  forEachIndex(memref.shape, [&](const Sizes &i) {
    tensor.storage->homeCells.push_back(&memref.at(i));
  });
  return tensor;
}

static Object toBuffer(Machine &m, bufferization::ToBufferOp op) {
  if (m[op.getTensor()].storage->home)
    undecided("the buffer of a tensor that has one");
  Object memref =
      m.clone(m[op.getTensor()],
              op.getReadOnly() ? Storage::Constant : Storage::Writable);
  memref.storage->isForeign = true;
  return memref;
}

void addBufferOps(Meanings &ops) {
  ops.add<memref::DeallocOp>([](Machine &m, memref::DeallocOp op) {
    const Object &memref = m[op.getMemref()];
    if (memref.offset != 0)
      undefined("a free of an inner address");
    release(*memref.storage);
    return Objects();
  });
  ops.add<memref::ExtractAlignedPointerAsIndexOp>([](Machine &m, auto op) {
    m.addressed.push_back(m[op.getSource()].storage);
    return Scalar{reinterpret_cast<uintptr_t>(m.addressed.back().get())};
  });
  ops.add<memref::ExtractStridedMetadataOp>(metadataOf);
  ops.add<memref::ReinterpretCastOp>(reinterpret);
  ops.add<bufferization::CloneOp>([](Machine &m, auto op) {
    return m.clone(m[op.getInput()], Storage::Writable);
  });
  ops.add<bufferization::DeallocOp>(deallocate);
  ops.add<bufferization::ToBufferOp>(toBuffer);
  ops.add<bufferization::ToTensorOp>(toTensor);
  ops.add<func::CallOp>([](Machine &m, func::CallOp op) {
    return m.run(SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(
                     op, op.getCalleeAttr())
                     .getBody(),
                 m[op.getOperands()]);
  });
}

} // namespace fuzz
