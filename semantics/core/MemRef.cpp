// The ops of the memref dialect that access elements, or make claims about
// them.

#include "semantics/core/Arith.h"
#include "semantics/core/Tensor.h"
#include "semantics/translate/NaNBits.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace tosatv {

/// The index of a load or a store.
template <typename OpType> static Terms addressOf(Translator &b, OpType op) {
  Terms index = b.indicesOf(op.getIndices());
  b.memory.requireAligned(b[op.getMemRef()], index,
                          op.getAlignment().value_or(1));
  return index;
}

static Term updateAtomically(Translator &b, memref::AtomicRMWOp op) {
  std::optional<unsigned> kind;
  if (op->use_empty() && op.getKind() != arith::AtomicRMWKind::assign)
    kind = static_cast<unsigned>(op.getKind());
  return b.memory.update(
      b[op.getMemref()], b.indicesOf(op.getIndices()), kind, [&](Term old) {
        Term next = combine(b, op.getKind(), old, b[op.getValue()].data);
        // It is no op's result, so nothing else would see it computed twice.
        b.program.repeated.insert_range(nanSourcesOf({next, {}}));
        return next;
      });
}

static Objects assumeDistinct(Translator &b, memref::DistinctObjectsOp op) {
  Objects memrefs = b[op.getOperands()];
  bool areApart = true;
  for (auto [number, memref] : llvm::enumerate(memrefs)) {
    for (const Object &other : ArrayRef(memrefs).take_front(number))
      areApart &= !b.memory.mayOverlap(memref, other);
    for (const Target &target : memref.targets()) {
      const Buffer &buffer = b.memory[target.buffer];
      areApart &= buffer.mayAlias.empty() && !buffer.mayBeArgument &&
                  !buffer.origin && buffer.kind != Buffer::Constant;
    }
  }
  b.requireSufficient(b.boolean(areApart), "distinct memrefs must not overlap");
  return memrefs;
}

void addMemRefOps(OpTable &ops) {
  using namespace memref;
  StringRef section = "memref dialect";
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

  ops.add(section, updateAtomically);
  ops.add(section, [](Translator &b, GenericAtomicRMWOp op) {
    return b.memory.update(
        b[op.getMemref()], b.indicesOf(op.getIndices()), std::nullopt,
        [&](Term old) { return runPure(b, op.getRegion(), Object(old)); });
  });
  ops.addTerminators<AtomicYieldOp>(section);
  ops.add(section, [](Translator &, PrefetchOp) {});

  ops.add(section, [](Translator &b, AssumeAlignmentOp op) {
    Object memref = b[op.getMemref()];
    b.memory.requireAligned(memref, Terms(memref.rank(), b.index(0)),
                            op.getAlignment());
    return memref;
  });
  ops.add(section, assumeDistinct);

  ops.reads<AssumeAlignmentOp, LoadOp, StoreOp>({"alignment"});
  ops.reads<AtomicRMWOp>({"kind"});
  ops.waives<LoadOp, StoreOp>("nontemporal", "it is a hint to the cache");
  for (StringRef name : {"isWrite", "localityHint", "isDataCache"})
    ops.waives<PrefetchOp>(name, "it is a hint to the cache");
}

} // namespace tosatv
