// Before TOSA 1.0, operands could differ in rank, and the last window could end
// short of the input. TosaOps.cpp mends an op whose types show that it does
// either. Where the types leave it open, today's rule would make such runs
// undefined, and so any `after` right on them. Here those ops get a form that
// today's rule cannot object to: a pooling of `tensor<1x?x1x1xf32>` with a
// stride of 2 becomes one with a stride of 1, of which every second row is
// kept.

#include "validator/upgrade/OldOp.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"

using namespace mlir;

namespace tosatv {

static TensorType typeOf(Value value) {
  return cast<TensorType>(value.getType());
}

/// `value`, with a rank in its type.
static Value withRank(ImplicitLocOpBuilder &b, Value value, int64_t rank) {
  if (typeOf(value).hasRank())
    return value;
  return tensor::CastOp::create(
      b, typeOf(value).clone(SmallVector<int64_t>(rank, ShapedType::kDynamic)),
      value);
}

//===----------------------------------------------------------------------===//
// Ranks
//===----------------------------------------------------------------------===//

namespace {

/// A rank: `offset` more than that of `base`, if there is one.
struct Rank {
  bool operator==(const Rank &) const = default;

  Value base;
  int64_t offset = 0;
};

} // namespace

/// Follows an unranked value back. Earlier ops must have operands of one rank.
static Rank rankOf(Value value) {
  int64_t offset = 0;
  // Ops outside of a function may use each other in a cycle.
  llvm::DenseSet<Value> seen;
  while (!typeOf(value).hasRank()) {
    Operation *op = value.getDefiningOp();
    if (!op || !seen.insert(value).second || op->getNumOperands() == 0 ||
        op->getNumRegions() != 0 ||
        !isa<TensorType>(op->getOperand(0).getType()) ||
        isa<tosa::CustomOp>(op) ||
        !(isa<tensor::CastOp>(op) || isa<tosa::TosaOp>(op)))
      return {value, offset};
    if (isa<tosa::ReshapeOp>(op))
      if (auto shape =
              dyn_cast<tosa::shapeType>(op->getOperands().back().getType()))
        return {{}, offset + shape.getRank()};
    offset -= isa<tosa::ArgMaxOp>(op);
    value = op->getOperand(0);
  }
  return {{}, offset + typeOf(value).getRank()};
}

static void equalizeHiddenRanks(Operation *op) {
  MutableArrayRef<OpOperand> inputs = op->getOpOperands();
  if (isa<tosa::MulOp>(op))
    inputs = inputs.take_front(2);
  auto ranks = llvm::map_to_vector(
      inputs, [](OpOperand &input) { return rankOf(input.get()); });
  if (llvm::all_equal(ranks))
    return;
  int64_t highest = 0;
  for (Rank rank : ranks) {
    if (rank.base || rank.offset < 0)
      throw NoUpgrade("its operands may differ in rank, so they need ranks");
    highest = std::max(highest, rank.offset);
  }
  ImplicitLocOpBuilder b(op->getLoc(), op);
  for (auto [input, rank] : llvm::zip_equal(inputs, ranks))
    if (rank.offset < highest)
      input.set(addUnitAxes(b, withRank(b, input.get(), rank.offset), 0,
                            highest - rank.offset));
}

//===----------------------------------------------------------------------===//
// Windows
//===----------------------------------------------------------------------===//

namespace {

/// A pooling or a convolution. Spatial axis `i` is dimension `i + 1`.
class Windows {
public:
  explicit Windows(Operation *op)
      : op(op), b(op->getLoc(), op),
        isPool(isa<tosa::MaxPool2dOp, tosa::AvgPool2dOp>(op)),
        rank(isa<tosa::Conv3DOp>(op) ? 5 : 4), stride(list("stride")) {}
  void loosen();

private:
  SmallVector<int64_t> list(StringRef key) const {
    return integersOf(op->getAttr(key), key);
  }
  int64_t kernelDimension(int64_t axis) const {
    return axis + !isa<tosa::DepthwiseConv2DOp>(op);
  }
  Value index(int64_t value) {
    return arith::ConstantIndexOp::create(b, value);
  }
  /// `type` with its rank, and without the sizes of the loose axes.
  RankedTensorType loosened(TensorType type) const;
  /// Takes `count(axis, size)` elements along each loose axis.
  Value slice(Value source, bool isStrided,
              function_ref<Value(int64_t, Value)> count);
  void thinOutResult();
  void trimInput();

  Operation *op;
  ImplicitLocOpBuilder b;
  bool isPool;
  int64_t rank;
  SmallVector<int64_t> stride;
  /// The axes along which a window may end short, for all that the types say.
  SmallVector<int64_t> loose;
};

} // namespace

RankedTensorType Windows::loosened(TensorType type) const {
  SmallVector<int64_t> sizes(rank, ShapedType::kDynamic);
  if (type.hasRank())
    sizes = llvm::to_vector(type.getShape());
  for (int64_t axis : loose)
    sizes[axis + 1] = ShapedType::kDynamic;
  return type.clone(sizes);
}

Value Windows::slice(Value source, bool isStrided,
                     function_ref<Value(int64_t, Value)> count) {
  SmallVector<OpFoldResult> offsets(rank, b.getIndexAttr(0)),
      steps(rank, b.getIndexAttr(1)),
      sizes = tensor::getMixedSizes(b, b.getLoc(), source);
  for (int64_t axis : loose) {
    sizes[axis + 1] = count(axis, tensor::DimOp::create(b, source, axis + 1));
    if (isStrided)
      steps[axis + 1] = b.getIndexAttr(stride[axis]);
  }
  return tensor::ExtractSliceOp::create(b, source, offsets, sizes, steps);
}

/// Computes every window, and keeps those that the stride selects.
void Windows::thinOutResult() {
  Value result = op->getResult(0);
  TensorType declared = typeOf(result);
  auto uses = llvm::to_vector(llvm::make_pointer_range(result.getUses()));
  SmallVector<int64_t> dense = stride;
  for (int64_t axis : loose)
    dense[axis] = 1;
  op->setAttr("stride", b.getDenseI64ArrayAttr(dense));
  result.setType(loosened(declared));

  b.setInsertionPointAfter(op);
  Value kept = slice(result, /*isStrided=*/true, [&](int64_t axis, Value size) {
    Value last = arith::SubIOp::create(b, size, index(1));
    Value steps = arith::DivSIOp::create(b, last, index(stride[axis]));
    return arith::AddIOp::create(b, steps, index(1));
  });
  if (kept.getType() != declared)
    kept = tensor::CastOp::create(b, declared, kept);
  for (OpOperand *use : uses)
    use->set(kept);
}

/// Pads the input with its zero point, and cuts off what no window reaches.
void Windows::trimInput() {
  Value input = withRank(b, op->getOperand(0), rank),
        weight = withRank(b, op->getOperand(1), rank);
  SmallVector<int64_t> pad = list("pad"), dilation = list("dilation"),
                       padding(2 * rank, 0);
  if (std::ssize(pad) != 2 * (rank - 2) || dilation.size() != stride.size() ||
      op->getNumOperands() != 5 || *llvm::min_element(pad) < 0)
    return;
  for (int64_t axis : loose)
    std::swap(padding[2 * axis + 3], pad[2 * axis + 1]);
  if (*llvm::max_element(padding) > 0) {
    Value amounts = tosa::ConstShapeOp::create(
        b, tosa::shapeType::get(b.getContext(), 2 * rank),
        b.getIndexTensorAttr(padding));
    input = tosa::PadOp::create(b, loosened(typeOf(input)), input, amounts,
                                op->getOperand(3));
  }
  op->setAttr("pad", b.getDenseI64ArrayAttr(pad));
  op->setOperand(
      0, slice(input, /*isStrided=*/false, [&](int64_t axis, Value size) {
        Value taps = tensor::DimOp::create(b, weight, kernelDimension(axis));
        Value gaps = arith::SubIOp::create(b, taps, index(1));
        Value reach = arith::MulIOp::create(b, gaps, index(dilation[axis]));
        Value padded = arith::AddIOp::create(b, size, index(pad[2 * axis] - 1));
        Value room = arith::SubIOp::create(b, padded, reach);
        Value unreached = arith::RemSIOp::create(b, room, index(stride[axis]));
        return arith::SubIOp::create(b, size, unreached);
      }));
}

void Windows::loosen() {
  Value input = op->getOperand(0), weight = op->getOperand(isPool ? 0 : 1);
  // The verifier objects to these.
  if (std::ssize(stride) != rank - 2 ||
      llvm::any_of(
          ArrayRef<Value>{input, weight, op->getResult(0)}, [&](Value value) {
            return typeOf(value).hasRank() && typeOf(value).getRank() != rank;
          }))
    return;
  auto isHidden = [](Value value, int64_t d) {
    return !typeOf(value).hasRank() || typeOf(value).isDynamicDim(d);
  };
  for (int64_t axis = 0; axis < rank - 2; ++axis)
    if (stride[axis] > 1 &&
        (isHidden(input, axis + 1) ||
         (!isPool && isHidden(weight, kernelDimension(axis)))))
      loose.push_back(axis);
  if (loose.empty())
    return;
  // An integer sum may overflow in a window that the stride would have skipped.
  if (isPool || isa<FloatType>(typeOf(input).getElementType()))
    thinOutResult();
  else
    trimInput();
}

LogicalResult keepLooseRules(Operation *root, const Age &age) {
  std::vector<Operation *> ops;
  root->walk([&](Operation *op) {
    auto isTensor = llvm::IsaPred<TensorType>;
    if (isa<tosa::TosaOp>(op) && op->getNumResults() == 1 &&
        op->getNumOperands() >= (isa<tosa::MaxPool2dOp>(op) ? 1 : 2) &&
        llvm::all_of(op->getOperandTypes(), isTensor) &&
        llvm::all_of(op->getResultTypes(), isTensor))
      ops.push_back(op);
  });
  for (Operation *op : ops) {
    try {
      if (isa<tosa::AvgPool2dOp, tosa::Conv2DOp, tosa::Conv3DOp,
              tosa::DepthwiseConv2DOp, tosa::MaxPool2dOp>(op))
        Windows(op).loosen();
      else if (isa<tosa::MulOp>(op) ||
               op->hasTrait<OpTrait::ResultsBroadcastableShape>())
        equalizeHiddenRanks(op);
    } catch (const NoUpgrade &problem) {
      return emitError(op->getLoc())
             << "cannot upgrade '" << op->getName() << "' from "
             << age.describe() << ": " << problem.reason;
    }
  }
  return success();
}

} // namespace tosatv
