// Vectors of fixed size. A vector is an array that no race can be about.

#include "test/fuzz/prover/Oracle.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::vector;

namespace fuzz {

static Sizes shapeOf(Value value) {
  auto type = dyn_cast<VectorType>(value.getType());
  return type ? Sizes(type.getShape()) : Sizes();
}

Object tabulateLanes(Value result, function_ref<Scalar(const Sizes &)> lane) {
  if (!isa<VectorType>(result.getType()))
    return lane({});
  Object lanes(shapeOf(result), Storage::Tensor);
  forEachIndex(lanes.shape, [&](const Sizes &i) { lanes.at(i) = lane(i); });
  return lanes;
}

static Scalar laneOf(const Object &object, ArrayRef<int64_t> index) {
  return object.storage ? object.at(index) : object.scalar;
}

/// By the op's own mask, and by one around it.
static bool isActive(Machine &m, Operation *op, Value own,
                     ArrayRef<int64_t> lane) {
  auto around = dyn_cast<MaskOp>(op->getParentOp());
  return llvm::all_of(
      std::array{own, around ? Value(around.getMask()) : Value()},
      [&](Value mask) {
        Scalar bit = mask ? m[mask].at(lane) : Scalar{1};
        if (bit.isPoison)
          undecided("a mask that is poison");
        return bit.bits != 0;
      });
}

/// The element that a lane stands for, unless that lane is left out.
static std::optional<Sizes> elementOf(Machine &m, VectorTransferOpInterface op,
                                      const Sizes &lane) {
  Sizes element = m.allDefinite(op.getIndices()), sizes = m[op.getBase()].shape,
        inMask;
  bool isMasked = op.getMask() || isa<MaskOp>(op->getParentOp()),
       isPastEnd = false;
  for (auto [d, i] : llvm::enumerate(element)) {
    std::optional<unsigned> k = op.getPermutationMap().getResultPosition(
        getAffineDimExpr(d, op.getContext()));
    if (k) {
      if (llvm::AddOverflow(i, lane[*k], i))
        undecided("a lane whose index overflows");
      inMask.push_back(lane[*k]);
    }
    bool mayOverrun = k && !op.isDimInBounds(*k);
    isPastEnd |= mayOverrun && i >= sizes[d];
    if (!isMasked && (i < 0 || (!mayOverrun && i >= sizes[d])))
      undefined("a transfer out of bounds");
  }
  if (!isActive(m, op, op.getMask(), inMask.empty() ? Sizes{0} : inMask) ||
      isPastEnd)
    return std::nullopt;
  return element;
}

static Objects transferWrite(Machine &m, TransferWriteOp op) {
  Object base = m[op.getBase()], value = m[op.getValueToStore()];
  if (op.getResult())
    base = m.clone(base, Storage::Tensor);
  forEachIndex(value.shape, [&](const Sizes &lane) {
    if (std::optional<Sizes> element = elementOf(m, op, lane))
      m.store(base, *element, value.at(lane));
  });
  return op.getResult() ? Objects{base} : Objects();
}

static Scalar combine(CombiningKind kind, Type type, Scalar x, Scalar y) {
  using enum CombiningKind;
  if (x.isPoison || y.isPoison)
    return poison;
  APInt a(widthOf(type), x.bits), b(widthOf(type), y.bits);
  if (auto real = dyn_cast<FloatType>(type)) {
    APFloat p(real.getFloatSemantics(), a), q(real.getFloatSemantics(), b);
    if (!llvm::is_contained({ADD, MUL, MINIMUMF, MAXIMUMF}, kind))
      undecided("a choice between zeros");
    return {(kind == ADD        ? p + q
             : kind == MUL      ? p * q
             : kind == MINIMUMF ? minimum(p, q)
                                : maximum(p, q))
                .bitcastToAPInt()
                .getZExtValue()};
  }
  std::map<CombiningKind, APInt> results{{ADD, a + b},
                                         {MUL, a * b},
                                         {AND, a & b},
                                         {OR, a | b},
                                         {XOR, a ^ b},
                                         {MINSI, a.slt(b) ? a : b},
                                         {MAXSI, a.slt(b) ? b : a},
                                         {MINUI, a.ult(b) ? a : b},
                                         {MAXUI, a.ult(b) ? b : a}};
  return {results.at(kind).getZExtValue()};
}

static Object reduce(Machine &m, auto op, Value source,
                     function_ref<bool(int64_t d)> isReduced) {
  if (!op.getAcc())
    undecided("a reduction with no accumulator");
  return tabulateLanes(op, [&](const Sizes &kept) {
    Scalar sofar = laneOf(m[op.getAcc()], kept);
    forEachIndex(shapeOf(source), [&](const Sizes &lane) {
      Sizes own;
      for (int64_t d = 0; d < std::ssize(lane); ++d)
        if (!isReduced(d))
          own.push_back(lane[d]);
      if (own == kept && isActive(m, op, {}, lane))
        sofar = combine(op.getKind(), getElementTypeOrSelf(source), sofar,
                        m[source].at(lane));
    });
    return sofar;
  });
}

/// Nothing if it is poison or out of bounds.
static std::optional<Sizes> positionIn(Machine &m, auto op, Value whole) {
  Sizes position;
  for (OpFoldResult entry : op.getMixedPosition()) {
    if (isa<Value>(entry) && m[cast<Value>(entry)].scalar.isPoison)
      return std::nullopt;
    position.push_back(m.definite(entry));
    if (position.back() < 0 ||
        position.back() >= shapeOf(whole)[position.size() - 1])
      return std::nullopt;
  }
  return position;
}

static Object maskBelow(Value mask, const Sizes &bounds) {
  return tabulateLanes(mask, [&](const Sizes &lane) {
    return Scalar{
        llvm::all_of_zip(lane.empty() ? Sizes{0} : lane, bounds, std::less())};
  });
}

/// Adds an op whose result has, at each index, what `lane` gives.
template <typename OpType>
static void addLanes(Meanings &ops,
                     Scalar (*lane)(Machine &, OpType, const Sizes &)) {
  ops.add<OpType>([lane](Machine &m, OpType op) {
    return tabulateLanes(op, [&](const Sizes &i) { return lane(m, op, i); });
  });
}

void addVectorOps(Meanings &ops) {
  ops.add<MaskOp>([](Machine &m, MaskOp op) {
    if (op.hasPassthru())
      undecided("a passthru");
    return m.run(op.getMaskRegion(), {});
  });
  ops.add<ConstantMaskOp>([](Machine &, auto op) {
    return maskBelow(op, Sizes(op.getMaskDimSizes()));
  });
  ops.add<CreateMaskOp>([](Machine &m, auto op) {
    if (llvm::any_of(m[op.getOperands()],
                     [](const Object &bound) { return bound.scalar.isPoison; }))
      undecided("a mask that is poison");
    return maskBelow(op, m.allDefinite(op.getOperands()));
  });
  ops.add<TransferWriteOp>(transferWrite);
  addLanes<TransferReadOp>(ops,
                           [](Machine &m, TransferReadOp op, const Sizes &i) {
                             std::optional<Sizes> element = elementOf(m, op, i);
                             return element ? m.load(m[op.getBase()], *element)
                                            : m[op.getPadding()].scalar;
                           });
  ops.add<ReductionOp>([](Machine &m, auto op) {
    return reduce(m, op, op.getVector(), [](int64_t) { return true; });
  });
  ops.add<MultiDimReductionOp>([](Machine &m, auto op) {
    return reduce(m, op, op.getSource(),
                  [&](int64_t d) { return op.isReducedDim(d); });
  });

  addLanes<StepOp>(ops, [](Machine &, StepOp, const Sizes &i) {
    return asObjects(i)[0].scalar;
  });
  addLanes<BroadcastOp>(ops, [](Machine &m, BroadcastOp op, const Sizes &i) {
    Sizes shape = shapeOf(op.getSource()),
          index(ArrayRef(i).take_back(shape.size()));
    for (auto [position, size] : llvm::zip_equal(index, shape))
      position %= size;
    return laneOf(m[op.getSource()], index);
  });
  addLanes<FromElementsOp>(
      ops, [](Machine &m, FromElementsOp op, const Sizes &i) {
        return m[op.getElements()[linearize(i, computeStrides(shapeOf(op)))]]
            .scalar;
      });
  addLanes<ShapeCastOp>(ops, [](Machine &m, ShapeCastOp op, const Sizes &i) {
    return m[op.getSource()]
        .storage->cells[linearize(i, computeStrides(shapeOf(op)))];
  });
  addLanes<TransposeOp>(ops, [](Machine &m, TransposeOp op, const Sizes &i) {
    return m[op.getVector()].at(applyPermutation(
        ArrayRef(i), invertPermutationVector(op.getPermutation())));
  });
  addLanes<ShuffleOp>(ops, [](Machine &m, ShuffleOp op, const Sizes &i) {
    Sizes index = i;
    int64_t row = op.getMask()[i[0]], length = shapeOf(op.getV1())[0];
    index[0] = row < length ? row : row - length;
    return row < 0 ? poison
                   : m[row < length ? op.getV1() : op.getV2()].at(index);
  });
  addLanes<ExtractOp>(ops, [](Machine &m, ExtractOp op, const Sizes &i) {
    std::optional<Sizes> index = positionIn(m, op, op.getSource());
    if (index)
      index->append(i);
    return index ? m[op.getSource()].at(*index) : poison;
  });
  addLanes<InsertOp>(ops, [](Machine &m, InsertOp op, const Sizes &i) {
    std::optional<Sizes> position = positionIn(m, op, op.getDest());
    if (!position)
      return poison;
    return ArrayRef(i).take_front(position->size()) == ArrayRef(*position)
               ? laneOf(m[op.getValueToStore()],
                        ArrayRef(i).drop_front(position->size()))
               : m[op.getDest()].at(i);
  });
}

} // namespace fuzz
