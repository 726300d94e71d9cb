// Data layout, gather and scatter: sections 2.10 and 2.11.

#include "semantics/core/Tensor.h"
#include "semantics/core/Windows.h"
#include "semantics/tosa/Tosa.h"

using namespace mlir;
using namespace mlir::tosa;

namespace tosatv {

/// MLIR accepts -1 for an amount that is not known, but has no way to supply
/// it.
static void rejectPlaceholders(Translator &b, Value amounts) {
  if (llvm::any_of(b[amounts].shape, [](Term x) { return x.isValue(-1); }))
    b.unsupported("an amount of -1");
}

static Tensor padTensor(Translator &b, PadOp op) {
  Tensor input = b[op.getInput1()];
  rejectPlaceholders(b, op.getPadding());
  Terms low, high;
  for (auto [n, amount] :
       llvm::enumerate(shapeOperand(b, op.getPadding(), 2 * input.rank())))
    (n % 2 == 0 ? low : high).push_back(amount);
  Term padding = onlyElement(b, op.getPadConst());
  if (padding.sort() != input.element())
    b.unsupported("padding of another type");
  return pad(b, input, low, high, [&](Indices) { return padding; });
}

/// The first operand of `op`, in the shape that is its last.
static Object reshape(Translator &b, Operation *op) {
  Object input = b[op->getOperand(0)];
  Shape shape = b[op->getOperands().back()].shape;
  // In MLIR, one size of -1 takes whatever the others leave.
  Term others = b.index(1), isTaken = b.boolean(false);
  for (Term size : shape) {
    b.require(~(isTaken & eq(size, -1)), "only one size may be -1");
    isTaken = isTaken | eq(size, -1);
    others = others * select(eq(size, -1), b.index(1), size);
  }
  for (Term &size : shape)
    size = select(eq(size, -1), product(b.context, input.shape) / others, size);
  shape = b.conform(Tensor{{}, shape}, op->getResult(0).getType(),
                    "the result must fit its type")
              .shape;
  return through(b, input, reshapeWindow(b, shape, input.shape));
}

static Objects reshapeBlockScaled(Translator &b,
                                  draft::ReshapeBlockScaledOp op) {
  Object data = reshape(b, op);
  if (op.getBlockSize() == 1)
    return {data};
  Object scales = b[op->getOperand(1)];
  requireScalesOf(b, b[op->getOperand(0)], scales, op.getBlockSize());
  Shape shape = scaleShapeOf(b, data.shape, op.getBlockSize());
  return {data, through(b, scales, reshapeWindow(b, shape, scales.shape))};
}

static Tensor reverse(Translator &b, ReverseOp op) {
  Tensor input = b[op.getInput1()];
  size_t axis = op.getAxis();
  if (input.rank() == 0 && axis == 0)
    return input;
  b.requireStatically(axis < input.rank(), "the axis must be below the rank");
  return b.tensor(input.shape, [&](Indices i) {
    Terms index(i);
    index[axis] = input.shape[axis] - 1 - i[axis];
    return input(index);
  });
}

static Tensor slice(Translator &b, SliceOp op) {
  Tensor input = b[op.getInput1()];
  Shape starts = shapeOperand(b, op.getStart(), input.rank()),
        sizes = shapeOperand(b, op.getSize(), input.rank());
  for (auto [start, size, whole] :
       llvm::zip_equal(starts, sizes, input.shape)) {
    size = select(eq(size, -1), whole - start, size);
    b.require((start >= 0) & (start + size <= whole),
              "a slice must be in bounds");
  }
  return b.tensor(sizes, [&](Indices i) {
    Terms index;
    for (auto [position, start] : llvm::zip_equal(i, starts))
      index.push_back(start + position);
    return input(index);
  });
}

static Tensor tile(Translator &b, TileOp op) {
  Tensor input = b[op.getInput1()];
  rejectPlaceholders(b, op.getMultiples());
  Shape shape = shapeOperand(b, op.getMultiples(), input.rank());
  for (auto [size, original] : llvm::zip_equal(shape, input.shape))
    size = size * original;
  return b.tensor(shape, [&](Indices i) {
    Terms index;
    for (auto [position, size] : llvm::zip_equal(i, input.shape))
      index.push_back(position % size);
    return input(index);
  });
}

static Object transpose(Translator &b, TransposeOp op) {
  Object input = operandOfRank(b, op.getInput1(), op.getPerms().size());
  return through(
      b, input,
      transposeWindow(b, SmallVector<int64_t>(op.getPerms()), input.shape));
}

/// `indices[n, w]`, which must be below `limit`.
static Term checkedIndex(Translator &b, const Tensor &indices, Term n, Term w,
                         Term limit) {
  Term k = toIndex(b.definite(indices(n, w), "an index"));
  b.require(inBounds(k, limit), "an index must be in bounds");
  return k;
}

static Tensor gather(Translator &b, GatherOp op) {
  Tensor values = operandOfRank(b, op.getValues(), 3),
         indices = operandOfRank(b, op.getIndices(), 2);
  b.require(eq(values.shape[0], indices.shape[0]),
            "the batch sizes must agree");
  return b.tensor(
      {values.shape[0], indices.shape[1], values.shape[2]}, [&](Indices i) {
        return values(
            i[0], checkedIndex(b, indices, i[0], i[1], values.shape[1]), i[2]);
      });
}

/// For each index, `rowCount` rows of `operand` from there on.
static Tensor gatherRows(Translator &b, Value operand, Value indexOperand,
                         Value rowCount) {
  Tensor values = operandOfRank(b, operand, 3),
         indices = operandOfRank(b, indexOperand, 2);
  auto [batches, rows, channels] = values.sizes<3>();
  Number(b, indexOperand).requireInteger();
  Number(b, rowCount).requireInteger();
  if (isUnsigned(indexOperand.getType()) || isUnsigned(rowCount.getType()))
    b.unsupported("an unsigned index");
  Term count = toIndex(b.definite(onlyElement(b, rowCount), "a size"));
  b.require(eq(batches, indices.shape[0]), "the batch sizes must agree");
  requireOfParameter(b, count >= 1, "a row count must be positive");
  b.forAll(indices.shape, [&](Indices i) {
    checkedIndex(b, indices, i[0], i[1], rows - count + 1);
  });
  return b.tensor({batches, indices.shape[1] * count, channels},
                  [&](Term n, Term row, Term c) {
                    return values(
                        n, toIndex(indices(n, row / count)) + row % count, c);
                  });
}

static Objects gatherBlockScaledRows(Translator &b,
                                     draft::RowGatherBlockScaledOp op) {
  auto [indices, rowCount] = op.lastOperands<2>();
  if (op.getBlockSize() > 1)
    requireScalesOf(b, b[op->getOperand(0)], b[op->getOperand(1)],
                    op.getBlockSize());
  Objects results;
  for (Value values : op->getOperands().drop_back(2))
    results.push_back(gatherRows(b, values, indices, rowCount));
  return results;
}

static Tensor scatter(Translator &b, ScatterOp op) {
  Tensor values = operandOfRank(b, op.getValuesIn(), 3),
         indices = operandOfRank(b, op.getIndices(), 2);
  Tensor input = operandOfRank(b, op.getInput(), 3);
  Term width = indices.shape[1];
  b.require(eq(values.shape[0], indices.shape[0]),
            "the batch sizes must agree");
  b.requireSameShape(input.shape, {values.shape[0], width, values.shape[2]},
                     "there must be one row for each index");
  b.forAll(indices.shape, [&](Indices i) {
    checkedIndex(b, indices, i[0], i[1], values.shape[1]);
  });
  b.forAll({indices.shape[0], width, width}, [&](Indices i) {
    b.require(eq(i[1], i[2]) | ne(indices(i[0], i[1]), indices(i[0], i[2])),
              "an index must not repeat in a batch");
  });
  return b.tensor(values.shape, [&](Indices i) {
    return b.fold(width, values(i), [&](Term old, Indices w) {
      return select(eq(toIndex(indices(i[0], w[0])), i[1]),
                    input(i[0], w[0], i[2]), old);
    });
  });
}

void addTosaLayoutOps(OpTable &ops) {
  ops.add("2.10.1", [](Translator &b, ConcatOp op) {
    b.requireStatically(!op.getInput1().empty(),
                        "there must be something to concatenate");
    return concatenate(b, b[op.getInput1()], op.getAxis());
  });
  ops.add("2.10.2", padTensor);
  ops.add("2.10.3", [](Translator &b, ReshapeOp op) { return reshape(b, op); });
  ops.add("2.10.4", reverse);
  ops.add("2.10.5", slice);
  ops.add("2.10.6", tile);
  ops.add("2.10.7", transpose);
  ops.add("2.11.1", gather);
  ops.add("2.11.2", scatter);
  ops.add(tosaDraft, reshapeBlockScaled);
  ops.add(tosaDraft, [](Translator &b, draft::RowGatherOp op) {
    auto [values, indices, rowCount] = op.lastOperands<3>();
    return gatherRows(b, values, indices, rowCount);
  });
  ops.add(tosaDraft, gatherBlockScaledRows);

  ops.reads<ConcatOp, ReverseOp>({"axis"});
  ops.reads<draft::ReshapeBlockScaledOp, draft::RowGatherBlockScaledOp>(
      {"block_size"});
  ops.reads<TransposeOp>({"perms"});
}

} // namespace tosatv
