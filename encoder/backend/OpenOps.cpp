// Spells out the vector and quant ops that leave something open, as a reading
// takes them. MLIR's lowerings of `vector.contract` and
// `vector.multi_reduction` choose an order of their own, and do not take every
// mask or mix of types.

#include "encoder/backend/Backend.h"
#include "encoder/lowering/Structure.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Quant/IR/Quant.h"
#include "mlir/Dialect/Quant/Transforms/Passes.h"
#include "mlir/Dialect/Shape/IR/Shape.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Transforms/DialectConversion.h"

using namespace mlir;
using namespace mlir::vector;

namespace tosatv {

/// Repeats `value` to fill `shape`, of which it has the dimensions `own`.
static Value spreadOver(ImplicitLocOpBuilder &b, Value value,
                        ArrayRef<int64_t> own, ArrayRef<int64_t> shape) {
  SmallVector<int64_t> order;
  for (int64_t d = 0; d < std::ssize(shape); ++d)
    if (!llvm::is_contained(own, d))
      order.push_back(d);
  llvm::append_range(order, own);
  Value repeated =
      BroadcastOp::create(b,
                          VectorType::get(applyPermutation(shape, order),
                                          getElementTypeOrSelf(value)),
                          value);
  return TransposeOp::create(b, repeated, invertPermutationVector(order));
}

static SmallVector<int64_t> dimensionsOf(AffineMap map) {
  return llvm::map_to_vector(
      llvm::seq(map.getNumResults()),
      [&](unsigned d) -> int64_t { return map.getDimPosition(d); });
}

/// Replaces `op` by combining `lanes` into `acc`, which has their dimensions
/// `kept`. With `factors`, each step is a fused multiply-add.
static void reduceInto(ImplicitLocOpBuilder &b, Operation *op,
                       CombiningKind kind, Value lanes, ArrayRef<int64_t> kept,
                       Value acc, Value factors = {}) {
  ArrayRef<int64_t> shape = cast<VectorType>(lanes.getType()).getShape();
  SmallVector<int64_t> order, reduced;
  for (auto [d, size] : llvm::enumerate(shape))
    if (!llvm::is_contained(kept, d)) {
      order.push_back(static_cast<int64_t>(d));
      reduced.push_back(size);
    }
  llvm::append_range(order, kept);
  auto around = dyn_cast<MaskOp>(op->getParentOp());
  lanes = TransposeOp::create(b, lanes, order);
  if (factors)
    factors = TransposeOp::create(b, factors, order);
  Value mask =
      around ? TransposeOp::create(b, around.getMask(), order) : Value();
  for (int64_t step = 0; step < ShapedType::getNumElements(reduced); ++step) {
    SmallVector<int64_t> position = delinearize(step, computeStrides(reduced));
    Value lane = ExtractOp::create(b, lanes, position);
    Value next =
        factors ? math::FmaOp::create(
                      b, lane, ExtractOp::create(b, factors, position), acc)
                : makeArithReduction(b, b.getLoc(), kind, lane, acc);
    acc = mask ? arith::SelectOp::create(
                     b, ExtractOp::create(b, mask, position), next, acc)
               : next;
  }
  Operation *whole = around ? around : op;
  whole->getResult(0).replaceAllUsesWith(acc);
  whole->erase();
}

static void expand(ImplicitLocOpBuilder &b, ContractionOp op,
                   const Reading &reading) {
  Type element = getElementTypeOrSelf(op.getAcc()),
       own = op.getLhsType().getElementType();
  if (own != element &&
      !(own.isIntOrFloat() && element.isIntOrFloat() &&
        own.isInteger() == element.isInteger() &&
        own.getIntOrFloatBitWidth() < element.getIntOrFloatBitWidth()))
    return;
  SmallVector<int64_t> shape;
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  shape.resize(maps[0].getNumDims());
  for (auto [map, type] :
       llvm::zip(maps, SmallVector{op.getLhsType(), op.getRhsType()}))
    for (auto [d, size] : llvm::zip_equal(dimensionsOf(map), type.getShape()))
      shape[d] = size;
  auto factor = [&](size_t n) -> Value {
    Value value =
        spreadOver(b, op->getOperand(n), dimensionsOf(maps[n]), shape);
    Type wide = VectorType::get(shape, element);
    if (value.getType() == wide)
      return value;
    return element.isIntOrIndex()
               ? Value(arith::ExtSIOp::create(b, wide, value))
               : arith::ExtFOp::create(b, wide, value);
  };
  Value left = factor(0), right = factor(1);
  if (reading.has(Knob::FuseContraction) && element.isFloat() &&
      op.getKind() == CombiningKind::ADD)
    return reduceInto(b, op, op.getKind(), left, dimensionsOf(maps[2]),
                      op.getAcc(), right);
  Value product =
      makeArithReduction(b, b.getLoc(), CombiningKind::MUL, left, right);
  reduceInto(b, op, op.getKind(), product, dimensionsOf(maps[2]), op.getAcc());
}

static void expand(ImplicitLocOpBuilder &b, MultiDimReductionOp op) {
  SmallVector<int64_t> kept;
  for (int64_t d = 0; d < op.getSourceVectorType().getRank(); ++d)
    if (!op.isReducedDim(d))
      kept.push_back(d);
  reduceInto(b, op, op.getKind(), op.getSource(), kept, op.getAcc());
}

/// MLIR's lowering fills the lanes that are off with a number near zero.
static void expand(ImplicitLocOpBuilder &b, ReductionOp op) {
  bool isMaximum = op.getKind() == CombiningKind::MAXIMUMF;
  if (!isa<MaskOp>(op->getParentOp()) ||
      (!isMaximum && op.getKind() != CombiningKind::MINIMUMF))
    return;
  const llvm::fltSemantics &format =
      cast<FloatType>(op.getType()).getFloatSemantics();
  APFloat identity = isMaximum && !APFloat::semanticsHasSignedRepr(format)
                         ? APFloat::getSmallest(format)
                     : APFloat::semanticsHasInf(format)
                         ? APFloat::getInf(format, isMaximum)
                         : APFloat::getLargest(format, isMaximum);
  Value start = op.getAcc() ? op.getAcc()
                            : arith::ConstantOp::create(
                                  b, b.getFloatAttr(op.getType(), identity));
  reduceInto(b, op, op.getKind(), op.getVector(), {}, start);
}

template <typename OpType>
static void expandEach(ModuleOp module, const auto &...options) {
  for (auto op : opsIn<OpType>(module)) {
    if (llvm::any_of(op->getOperandTypes(), [](Type type) {
          auto vector = dyn_cast<VectorType>(type);
          return vector && (vector.isScalable() || vector.getRank() == 0);
        }))
      continue;
    ImplicitLocOpBuilder b(
        op.getLoc(), isa<MaskOp>(op->getParentOp()) ? op->getParentOp() : op);
    expand(b, op, options...);
  }
}

/// Applies MLIR's patterns to each op of these kinds, and to no other.
template <typename... OpTypes>
static LogicalResult
lowerEach(ModuleOp module, function_ref<void(RewritePatternSet &)> populate) {
  std::vector<Operation *> ops = opsIn<Operation *>(module);
  std::erase_if(ops, std::not_fn(llvm::IsaPred<OpTypes...>));
  RewritePatternSet patterns(module.getContext());
  populate(patterns);
  ConversionTarget target(*module.getContext());
  target.markUnknownOpDynamicallyLegal(
      [](Operation *op) { return !isa<OpTypes...>(op); });
  ConversionConfig config;
  config.foldingMode = DialectConversionFoldingMode::Never;
  return applyPartialConversion(ops, target, std::move(patterns), config);
}

LogicalResult spellOutOpenOps(ModuleOp module, const Reading &reading) {
  module.getContext()
      ->loadDialect<arith::ArithDialect, linalg::LinalgDialect,
                    math::MathDialect, shape::ShapeDialect,
                    tensor::TensorDialect>();
  expandEach<ContractionOp>(module, reading);
  expandEach<ReductionOp>(module);
  expandEach<MultiDimReductionOp>(module);
  for (auto op : opsIn<ReductionOp>(module))
    if (reading.has(Knob::NoSumInit) && !op.getAcc() &&
        op.getKind() == CombiningKind::ADD && op.getType().isFloat()) {
      OpBuilder b(isa<MaskOp>(op->getParentOp()) ? op->getParentOp() : op);
      op.getAccMutable().assign(arith::ConstantOp::create(
          b, op.getLoc(), b.getFloatAttr(op.getType(), -0.0)));
    }

  for (auto op : opsIn<quant::QuantizeCastOp>(module))
    if (reading.has(Knob::QuantizeToNearest))
      return emitError(
          op.getLoc(),
          "MLIR lowers 'quant.qcast' only under qcast-rounding=toward-zero");
  if (failed(lowerEach<ScanOp>(module,
                               [](auto &patterns) {
                                 populateVectorScanLoweringPatterns(patterns);
                               })) ||
      failed(lowerEach<quant::DequantizeCastOp, quant::QuantizeCastOp>(
          module, quant::populateLowerQuantOpsPatterns)))
    return failure();
  for (auto op : opsIn<quant::StorageCastOp>(module)) {
    IRRewriter rewriter(op);
    rewriter.replaceOpWithNewOp<UnrealizedConversionCastOp>(op, op.getType(),
                                                            op.getInput());
  }
  return success();
}

} // namespace tosatv
