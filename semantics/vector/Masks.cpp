// Masks, and the ops that make and apply them.

#include "semantics/vector/Vector.h"

using namespace mlir;
using namespace mlir::vector;

namespace tosatv {

Mask::Mask(Translator &b, Operation *op, Value own) : b(b) {
  if (auto around = dyn_cast<MaskOp>(op->getParentOp()))
    parts.push_back(b[around.getMask()]);
  if (own)
    parts.push_back(b[own]);
}

Term Mask::operator()(Indices lane) const {
  Term isSet = b.boolean(true);
  for (const Tensor &part : parts) {
    if (part.rank() != lane.size())
      b.unsupported("a mask of another rank");
    isSet = andAlso(isSet, part(lane));
  }
  return isSet;
}

/// The lanes below each of `bounds`. A mask of rank 0 has one bound too.
static Tensor maskBelow(Translator &b, VectorType type, Indices bounds) {
  return b.tensor(b.shapeOf(type), [&](Indices lane) {
    Term isSet = lane.empty() ? bounds[0] > 0 : b.boolean(true);
    for (auto [i, bound] : llvm::zip(lane, bounds))
      isSet = isSet & (i < bound);
    return isSet;
  });
}

static Tensor constantMask(Translator &b, ConstantMaskOp op) {
  Shape bounds = b.indices(op.getMaskDimSizes());
  for (auto [bound, isScalable] :
       llvm::zip(bounds, op.getType().getScalableDims()))
    if (isScalable)
      bound = bound * b.workspace.vscale(op.getContext());
  return maskBelow(b, op.getType(), bounds);
}

static Tensor createMask(Translator &b, CreateMaskOp op) {
  Shape bounds;
  for (const Object &bound : b[op.getOperands()])
    bounds.push_back(toIndex(bound.data));
  return maskBelow(b, op.getType(), bounds);
}

/// The op inside finds the mask by itself.
static Objects applyMask(Translator &b, MaskOp op) {
  if (Operation *inner = op.getMaskableOp()) {
    auto transfer = dyn_cast<TransferReadOp>(inner);
    if (!isa<ContractionOp, GatherOp, MultiDimReductionOp, OuterProductOp,
             ReductionOp, TransferReadOp, TransferWriteOp>(inner) ||
        namesCompound(inner))
      b.unsupported("a mask on this op, or on this type of element");
    if (transfer && op.hasPassthru() &&
        !transfer.getPermutationMap().isMinorIdentity())
      b.unsupported("a passthru for a read that permutes");
  }
  Objects results = b.run(op.getMaskRegion(), {});
  if (!op.hasPassthru())
    return results;
  Tensor mask = b[op.getMask()], passthru = b[op.getPassthru()];
  if (results.size() != 1 || results[0].shape != mask.shape ||
      passthru.shape != mask.shape)
    b.unsupported("a passthru whose shape is not that of the mask");
  return {b.tensor(mask.shape, [&](Indices i) {
    return select(mask(i), results[0](i), passthru(i));
  })};
}

void addVectorMaskOps(OpTable &ops) {
  ops.add(vectorSection, constantMask);
  ops.add(vectorSection, createMask);
  ops.add(vectorSection, applyMask);
  ops.addTerminators<vector::YieldOp>(vectorSection);

  ops.reads<ConstantMaskOp>({"mask_dim_sizes"});
}

} // namespace tosatv
