// The ops that make vectors, and move their lanes about.

#include "semantics/core/Tensor.h"
#include "semantics/core/Windows.h"
#include "semantics/vector/Vector.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"

#include <numeric>

using namespace mlir;
using namespace mlir::vector;

namespace tosatv {

Tensor buildResult(Translator &b, Value result,
                   function_ref<Term(Indices)> element) {
  auto type = dyn_cast<VectorType>(result.getType());
  return type ? b.tensor(b.shapeOf(type), element) : Tensor{element({}), {}};
}

static Tensor broadcast(Translator &b, BroadcastOp op) {
  Tensor source = b[op.getSource()];
  return buildResult(b, op, [&](Indices i) {
    Terms index(i.take_back(source.rank()));
    for (auto [position, size] : llvm::zip_equal(index, source.shape))
      position = size.isValue(1) ? b.index(0) : position;
    return laneOf(source, index);
  });
}

/// A position that is out of bounds, or poison, gives poison.
static Terms positionOf(Translator &b, ArrayRef<OpFoldResult> entries) {
  Terms position;
  for (OpFoldResult entry : entries)
    position.push_back(isa<Value>(entry) ? toIndex(b[cast<Value>(entry)].data)
                                         : b.indexOf(entry));
  return position;
}

static Tensor extract(Translator &b, ExtractOp op) {
  Tensor source = b[op.getSource()];
  Terms position = positionOf(b, op.getMixedPosition());
  Term isInside = inBounds(b.context, position,
                           Indices(source.shape).take_front(position.size()));
  return buildResult(b, op, [&](Indices i) {
    Terms index = position;
    llvm::append_range(index, i);
    // The verifier lets a vector of one lane stand for a scalar.
    index.resize(source.rank(), b.index(0));
    return poisonIf(~isInside, source(index));
  });
}

static Tensor insert(Translator &b, InsertOp op) {
  Tensor value = b[op.getValueToStore()], dest = b[op.getDest()];
  Terms position = positionOf(b, op.getMixedPosition());
  Term isInside = inBounds(b.context, position,
                           Indices(dest.shape).take_front(position.size()));
  if (Indices(value.shape) != Indices(dest.shape).drop_front(position.size()))
    b.unsupported(
        "a value that does not have the last sizes of the destination");
  return b.tensor(dest.shape, [&](Indices i) {
    Term isHere = allEqual(b.context, i.take_front(position.size()), position);
    return poisonIf(
        ~isInside,
        select(isHere, laneOf(value, i.drop_front(position.size())), dest(i)));
  });
}

static Objects toElements(Translator &b, ToElementsOp op) {
  Tensor source = b[op.getSource()];
  Objects elements;
  for (int64_t position = 0; position < op.getNumResults(); ++position)
    elements.push_back(source(unflatten(b.index(position), source.shape)));
  return elements;
}

static Tensor shuffle(Translator &b, ShuffleOp op) {
  Tensor first = b[op.getV1()], second = b[op.getV2()];
  int64_t length = first.rank() == 0 ? 1 : first.shape[0].value();
  return buildResult(b, op, [&](Indices i) {
    Terms choices;
    for (int64_t row : op.getMask()) {
      Terms index(i.take_front(first.rank()));
      if (!index.empty())
        index[0] = b.index(row < length ? row : row - length);
      choices.push_back(row == ShuffleOp::kPoisonIndex
                            ? b.context.poison(first.element())
                            : (row < length ? first : second)(index));
    }
    return pick(i[0], choices);
  });
}

static Tensor interleave(Translator &b, InterleaveOp op) {
  Tensor even = b[op.getLhs()], odd = b[op.getRhs()];
  return buildResult(b, op, [&](Indices i) {
    Terms index = even.rank() == 0 ? Terms() : withLast(i, i.back() / 2);
    return select(eq(i.back() % 2, 0), even(index), odd(index));
  });
}

static Objects deinterleave(Translator &b, DeinterleaveOp op) {
  Tensor source = b[op.getSource()];
  auto from = [&](int64_t first) {
    return buildResult(b, op.getRes1(), [&](Indices i) {
      return source(withLast(i, i.back() * 2 + first));
    });
  };
  return {from(0), from(1)};
}

/// The lanes of `result`, from `offsets` in the first dimensions of `source`.
static Tensor partOf(Translator &b, Value result, const Tensor &source,
                     Indices offsets) {
  return buildResult(b, result, [&](Indices i) {
    Terms index(i);
    for (auto [position, offset] : llvm::zip(index, offsets))
      position = position + offset;
    return source(index);
  });
}

/// `part` has the last dimensions of `dest`.
static Tensor withPart(Translator &b, const Tensor &dest, const Tensor &part,
                       Indices offsets) {
  Shape sizes(dest.rank() - part.rank(), b.index(1));
  sizes.append(part.shape);
  return b.tensor(dest.shape, [&](Indices i) {
    Terms index;
    for (auto [position, offset] : llvm::zip_equal(i, offsets))
      index.push_back(position - offset);
    return select(inBounds(b.context, index, sizes),
                  part(Indices(index).take_back(part.rank())), dest(i));
  });
}

static Shape offsetsOf(Translator &b, auto op) {
  return b.indices(extractFromIntegerArrayAttr<int64_t>(op.getOffsets()));
}

/// Where a part of a scalable vector of `size` lanes starts.
static Term startOf(Translator &b, auto op, VectorType part, Term size) {
  Term start = b.index(static_cast<int64_t>(op.getPos()));
  if (part.isScalable())
    start = start * b.workspace.vscale(op.getContext());
  // LLVM gives poison for a part that does not fit, and MLIR leaves it open.
  b.requireSufficient((start >= 0) & (start + b.shapeOf(part)[0] <= size),
                      "a part must fit in its scalable vector");
  return start;
}

/// The last dimension holds the same bits, with the lowest first.
static Tensor castBits(Translator &b, BitCastOp op) {
  Tensor source = b[op.getSource()];
  Sort from = source.element(), to = b.elementOf(op),
       word = Sort::integer(from.width);
  if (getElementTypeOrSelf(op).isIndex() !=
      getElementTypeOrSelf(op.getSource()).isIndex())
    b.unsupported("a cast from or to `index`");
  // The lanes of the two types line up after this many bits.
  int64_t period = std::lcm<int64_t>(from.width, to.width),
          numOld = period / from.width, numNew = period / to.width;
  return buildResult(b, op, [&](Indices i) {
    if (from.width == to.width)
      return bitcast(source(i), to);
    Terms words, lanes;
    for (int64_t k = 0; k < numOld; ++k)
      words.push_back(
          bitcast(source(withLast(i, i.back() / numNew * numOld + k)), word));
    for (int64_t k = 0; k < numNew; ++k)
      lanes.push_back(
          sliceBits(words, k * to.width, to.width, b.constant(word, 0)));
    return bitcast(pick(i.back() % numNew, lanes), to);
  });
}

void addVectorLaneOps(OpTable &ops) {
  StringRef section = vectorSection;
  ops.add(section, [](Translator &b, VectorScaleOp op) {
    return fromIndex(b.workspace.vscale(op.getContext()));
  });
  ops.add(section, [](Translator &b, StepOp op) {
    return buildResult(b, op, [](Indices i) { return fromIndex(i[0]); });
  });
  ops.add(section, broadcast);
  ops.add(section, extract);
  ops.add(section, insert);
  ops.add(section,
          [](Translator &b, FromElementsOp op) { return fromElements(b, op); });
  ops.add(section, toElements);
  ops.add(section, shuffle);
  ops.add(section, interleave);
  ops.add(section, deinterleave);
  ops.add(section, [](Translator &b, ExtractStridedSliceOp op) {
    return partOf(b, op, b[op.getSource()], offsetsOf(b, op));
  });
  ops.add(section, [](Translator &b, InsertStridedSliceOp op) {
    return withPart(b, b[op.getDest()], b[op.getValueToStore()],
                    offsetsOf(b, op));
  });
  ops.add(section, [](Translator &b, ScalableExtractOp op) {
    Tensor source = b[op.getSource()];
    Term start = startOf(b, op, op.getType(), source.shape[0]);
    return buildResult(b, op, [&](Indices i) {
      return poisonIf(~inBounds(start + i[0], source.shape[0]),
                      source(start + i[0]));
    });
  });
  ops.add(section, [](Translator &b, ScalableInsertOp op) {
    Tensor dest = b[op.getDest()];
    return withPart(b, dest, b[op.getValueToStore()],
                    startOf(b, op, op.getSourceVectorType(), dest.shape[0]));
  });
  ops.add(section, [](Translator &b, ShapeCastOp op) {
    Object source = b[op.getSource()];
    return through(b, source,
                   reshapeWindow(b, b.shapeOf(op.getType()), source.shape));
  });
  ops.add(section, [](Translator &b, TransposeOp op) {
    Object source = b[op.getVector()];
    return through(b, source,
                   transposeWindow(b, op.getPermutation(), source.shape));
  });
  ops.add(section, castBits);

  ops.reads<ExtractOp, InsertOp>({"static_position"});
  ops.reads<ExtractStridedSliceOp, InsertStridedSliceOp>({"offsets"});
  ops.reads<ScalableExtractOp, ScalableInsertOp>({"pos"});
  ops.reads<ShuffleOp>({"mask"});
  ops.reads<TransposeOp>({"permutation"});
  ops.waives<ExtractStridedSliceOp>("sizes", "the type has them too");
  ops.waives<ExtractStridedSliceOp, InsertStridedSliceOp>(
      "strides", "the verifier takes only 1");
}

} // namespace tosatv
