// Ops that make compound elements, or move them about without looking at them.

#include "semantics/compound/Elementwise.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace tosatv {

/// The cost of an op, or of a constant, grows with its parts.
constexpr size_t maxParts = 1024, maxConstantParts = size_t(1) << 20;

/// Runs the usual semantics once for each part.
static Objects partByPart(Translator &b, Operation *op,
                          const decltype(OpInfo::translate) &usual) {
  llvm::SetVector<Value> used(op->operand_begin(), op->operand_end());
  getUsedValuesDefinedAbove(op->getRegions(), used);
  SmallVector<Type> types(op->getResultTypes());
  llvm::append_range(types, op->getOperandTypes());
  // A vector may be the element of a tensor, and have compound lanes itself.
  std::ranges::partition(types, llvm::IsaPred<TensorType>);
  Type element = getElementTypeOrSelf(*llvm::find_if(types, isCompound));
  auto isSplit = [&](Value value) {
    return value.getType() == element || getElementTypeOrSelf(value) == element;
  };
  bool computes = llvm::any_of(op->getRegions(), [](Region &region) {
    return !llvm::hasSingleElement(region.getOps());
  });
  VectorType vector = vectorIn(element);
  if (computes || (vector && vector.isScalable()) ||
      Parts(b, element).size() > maxParts ||
      llvm::any_of(types, llvm::IsaPred<BaseMemRefType>))
    b.unsupported("this type of element");
  used.remove_if(std::not_fn(isSplit));

  Parts parts(b, element);
  Objects wholes = b[used.getArrayRef()];
  SmallVector<SmallVector<Tensor>> results(op->getNumResults());
  // Without parts, there are still shapes to find.
  for (size_t k = 0; k < std::max<size_t>(parts.size(), 1); ++k) {
    for (auto [value, whole] : llvm::zip_equal(used, wholes)) {
      auto partAt = [&](Indices i) {
        return parts.size() == 0 ? b.constant(parts.sort, 0)
                                 : parts.at(whole, i)[k];
      };
      b.bindHidden(value, value.getType() == element
                              ? Tensor{partAt({}), {}}
                              : b.tensor(parts.shapeOf(whole), partAt));
    }
    for (auto [all, result] : llvm::zip_equal(results, usual(b, op)))
      all.push_back(result);
    b.at(op);
  }
  for (auto [value, whole] : llvm::zip_equal(used, wholes))
    b.bindHidden(value, whole);

  Objects joined;
  for (auto [value, all] : llvm::zip_equal(op->getResults(), results))
    joined.push_back(
        isSplit(value)
            ? parts.join(all[0].shape, ArrayRef(all).take_front(parts.size()))
            : all[0]);
  return joined;
}

static Tensor constant(Translator &b, arith::ConstantOp op) {
  Type element = getElementTypeOrSelf(op);
  auto dense = dyn_cast<DenseIntOrFPElementsAttr>(op.getValue());
  if (op.getType() == element)
    return Parts(b, element).join(constantParts(b, op.getValue(), element));
  auto vector = dyn_cast<VectorType>(op.getType());
  if (!dense || isa<BaseMemRefType>(op.getType()) || isa<VectorType>(element) ||
      (vector && vector.isScalable() && !dense.isSplat()))
    b.unsupported("this kind of constant");
  Parts parts(b, element);
  int64_t count = dense.isSplat() ? 1 : dense.getNumElements();
  if (count * parts.size() > maxConstantParts)
    b.unsupported("a constant of this size and type");
  std::vector<std::vector<uint64_t>> bits(parts.size());
  for (int64_t position = 0; position < count; ++position)
    for (Terms own =
             constantParts(b, dense.getValues<Attribute>()[position], element);
         auto [list, part] : llvm::zip_equal(bits, own))
      list.push_back(part.payload());
  ArrayRef<int64_t> sizes = dense.getType().getShape();
  Shape shape = vector ? b.shapeOf(vector) : b.indices(sizes);
  SmallVector<Tensor> tables;
  for (const std::vector<uint64_t> &list : bits)
    tables.push_back(
        {list.size() > 1
             ? b.context.table(b.workspace.tables.copy(parts.sort, sizes, list))
             : b.context.bits(parts.sort, list.empty() ? 0 : list[0]),
         shape});
  return parts.join(shape, tables);
}

static Tensor poison(Translator &b, ub::PoisonOp op) {
  auto type = cast<ShapedType>(withScalarElements(op.getType()));
  if (isa<BaseMemRefType>(type) || !type.hasStaticShape())
    b.unsupported("poison of this type");
  Shape shape = isa<VectorType>(type) ? b.shapeOf(cast<VectorType>(type))
                                      : b.indices(type.getShape());
  return {splat(b.context.poison(b.elementOf(op)), shape.size()), shape};
}

void addCompoundTensorOps(OpTable &ops) {
  ops.addForCompounds<arith::ConstantOp>(constant);
  ops.addForCompounds<ub::PoisonOp>(poison);
  {
    using namespace tensor;
    ops.wrapForCompounds<CastOp, CollapseShapeOp, ConcatOp, DimOp, EmptyOp,
                         ExpandShapeOp, ExtractOp, ExtractSliceOp,
                         FromElementsOp, InsertOp, InsertSliceOp, PadOp, RankOp,
                         SplatOp>(partByPart);
  }
  {
    using namespace vector;
    ops.wrapForCompounds<BroadcastOp, ExtractOp, ExtractStridedSliceOp,
                         FromElementsOp, InsertOp, InsertStridedSliceOp,
                         ShapeCastOp, ShuffleOp, ToElementsOp, TransposeOp>(
        partByPart);
  }
  ops.wrapForCompounds<arith::SelectOp, bufferization::AllocTensorOp,
                       linalg::PackOp, linalg::UnPackOp>(partByPart);
  ops.takesCompounds<affine::AffineForOp, affine::AffineIfOp, func::CallOp,
                     scf::ExecuteRegionOp, scf::ForOp, scf::IfOp,
                     scf::IndexSwitchOp, scf::WhileOp>();
}

} // namespace tosatv
