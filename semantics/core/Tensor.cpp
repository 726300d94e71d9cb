// The tensor dialect.

#include "semantics/core/Tensor.h"

#include "semantics/core/Windows.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::tensor;

namespace tosatv {

Objects indexArguments(Indices index) {
  Objects arguments;
  for (Term i : index)
    arguments.push_back(fromIndex(i));
  return arguments;
}

Tensor uninitialized(Translator &b, ShapedType type, ValueRange dynamicSizes) {
  Shape shape = b.shapeOf(type, dynamicSizes);
  return {splat(b.context.poison(*sortOf(scalarTypeOf(type))), shape.size()),
          shape};
}

Term runPure(Translator &b, Region &region, ArrayRef<Object> arguments) {
  llvm::SaveAndRestore outer(b.iteration);
  for (const Object &argument : arguments)
    b.iteration.push_back(argument.data);
  SmallVector<unsigned> buffers = b.memory.allBuffers();
  Terms entry = b.memory.save(buffers, /*withLifetimes=*/true);
  Objects results = b.run(region, arguments);
  b.memory.forgetBuffersFrom(buffers.size());
  if (b.memory.save(buffers, true) != entry)
    b.unsupported("a side effect in this region");
  return results[0].data;
}

Tensor pad(Translator &b, const Tensor &source, Indices low, Indices high,
           function_ref<Term(Indices)> padding) {
  Shape shape;
  for (auto [before, size, after] : llvm::zip_equal(low, source.shape, high)) {
    shape.push_back(before + size + after);
    b.require((before >= 0) & (after >= 0), "padding must not be negative");
    b.require(shape.back() <= INT64_MAX, "a size must fit in 64 bits");
  }
  return b.tensor(shape, [&](Indices i) {
    Terms inner;
    for (auto [position, before] : llvm::zip_equal(i, low))
      inner.push_back(position - before);
    return b.ifElse(
        inBounds(b.context, inner, source.shape), [&] { return source(inner); },
        [&] { return padding(i); });
  });
}

Tensor concatenate(Translator &b, ArrayRef<Object> parts, size_t axis) {
  Shape shape = parts[0].shape;
  b.requireStatically(axis < shape.size(), "the axis must be below the rank");
  Terms starts;
  Term length = b.index(0);
  for (const Tensor &part : parts) {
    b.requireStatically(part.rank() == shape.size(),
                        "the operands must have one rank");
    starts.push_back(length);
    length = length + (shape[axis] = part.shape[axis]);
    b.requireSameShape(part.shape, shape,
                       "the operands must agree off the axis");
  }
  shape[axis] = length;
  return b.tensor(shape, [&](Indices i) {
    Term value;
    for (auto [part, start] : llvm::zip_equal(parts, starts)) {
      Terms inner(i);
      inner[axis] = i[axis] - start;
      value = value ? select(i[axis] < start, value, part(inner)) : part(inner);
    }
    return value;
  });
}

Tensor fromElements(Translator &b, Operation *op) {
  Shape shape =
      b.indices(cast<ShapedType>(op->getResult(0).getType()).getShape());
  Terms elements;
  for (const Object &element : b[op->getOperands()])
    elements.push_back(element.data);
  return b.tensor(shape, [&](Indices i) {
    return elements.empty() ? b.context.poison(b.elementOf(op->getResult(0)))
                            : pick(flatten(b.context, i, shape), elements);
  });
}

/// The coordinates that `indices` holds at `outer`, checked against `shape`.
static Terms coordinatesAt(Translator &b, const Tensor &indices, Indices outer,
                           ArrayRef<int64_t> dims, Indices shape) {
  Terms coordinates;
  for (auto [k, d] : llvm::enumerate(dims)) {
    Terms at(outer);
    at.push_back(b.index(static_cast<int64_t>(k)));
    coordinates.push_back(toIndex(b.definite(indices(at), "an index")));
    b.require(inBounds(coordinates.back(), shape[d]),
              "an index must be in bounds");
  }
  return coordinates;
}

static void requireUnique(Translator &b, const Tensor &indices, size_t count) {
  Indices outer = ArrayRef(indices.shape).drop_back();
  auto coordinates = [&](Indices i) {
    Terms at(i), found;
    at.emplace_back();
    for (size_t k = 0; k < count; ++k) {
      at.back() = b.index(static_cast<int64_t>(k));
      found.push_back(toIndex(indices(at)));
    }
    return found;
  };
  b.forAll(outer, [&](Indices i) {
    b.forAll(outer, [&](Indices j) {
      b.require(implies(allEqual(b.context, coordinates(i), coordinates(j)),
                        allEqual(b.context, i, j)),
                "the indices must be unique");
    });
  });
}

/// The shape that a gather gives: a slice of `source` for each coordinate.
static Shape gatheredShape(Translator &b, Indices outer, Indices source,
                           ArrayRef<int64_t> dims, bool keepsUnitDims) {
  Shape shape(outer);
  for (auto [d, size] : llvm::enumerate(source))
    if (!llvm::is_contained(dims, d))
      shape.push_back(size);
    else if (keepsUnitDims)
      shape.push_back(b.index(1));
  return shape;
}

static Tensor gather(Translator &b, GatherOp op) {
  Tensor source = b[op.getSource()], indices = b[op.getIndices()];
  ArrayRef<int64_t> dims = op.getGatherDims();
  Indices outer = ArrayRef(indices.shape).drop_back();
  bool keepsUnitDims = op.getType().getRank() ==
                       static_cast<int64_t>(outer.size() + source.rank());
  if (op.getUnique())
    requireUnique(b, indices, dims.size());
  return b.tensor(
      gatheredShape(b, outer, source.shape, dims, keepsUnitDims),
      [&](Indices i) {
        Terms coordinates = coordinatesAt(
            b, indices, i.take_front(outer.size()), dims, source.shape);
        Indices next = coordinates, rest = i.drop_front(outer.size());
        Terms at;
        for (size_t d = 0; d < source.rank(); ++d) {
          bool gathered = llvm::is_contained(dims, d);
          Term own = !gathered || keepsUnitDims ? rest.consume_front() : Term();
          at.push_back(gathered ? next.consume_front() : own);
        }
        return source(at);
      });
}

static Tensor scatter(Translator &b, ScatterOp op) {
  Tensor source = b[op.getSource()], dest = b[op.getDest()],
         indices = b[op.getIndices()];
  ArrayRef<int64_t> dims = op.getScatterDims();
  Indices outer = ArrayRef(indices.shape).drop_back();
  bool keepsUnitDims = source.rank() == outer.size() + dest.rank();
  b.requireSameShape(source.shape,
                     gatheredShape(b, outer, dest.shape, dims, keepsUnitDims),
                     "the source must hold one slice for each index");
  auto coordinates = [&](Indices i) {
    return coordinatesAt(b, indices, i, dims, dest.shape);
  };
  b.forAll(outer, coordinates);
  requireUnique(b, indices, dims.size());
  return b.tensor(dest.shape, [&](Indices e) {
    return b.fold(outer, dest(e), [&](Term old, Indices i) {
      Terms at(i), target;
      for (size_t d = 0; d < e.size(); ++d) {
        bool scattered = llvm::is_contained(dims, d);
        if (scattered)
          target.push_back(e[d]);
        if (!scattered || keepsUnitDims)
          at.push_back(scattered ? b.index(0) : e[d]);
      }
      return select(allEqual(b.context, coordinates(i), target), source(at),
                    old);
    });
  });
}

static Terms checkedIndex(Translator &b, ValueRange values,
                          const Tensor &tensor) {
  Terms index = b.indicesOf(values);
  b.require(inBounds(b.context, index, tensor.shape),
            "an index must be in bounds");
  return index;
}

void addTensorOps(OpTable &ops) {
  StringRef section = "tensor dialect";
  ops.add(section, [](Translator &b, EmptyOp op) {
    return uninitialized(b, op.getType(), op.getDynamicSizes());
  });
  ops.add(section, [](Translator &b, SplatOp op) {
    return b.tensor(b.shapeOf(op.getType(), op.getDynamicSizes()),
                    [&](Indices) { return b[op.getInput()].data; });
  });
  ops.add(section, [](Translator &b, GenerateOp op) {
    return b.tensor(
        b.shapeOf(op.getType(), op.getDynamicExtents()),
        [&](Indices i) { return runPure(b, op.getBody(), indexArguments(i)); });
  });
  ops.add(section,
          [](Translator &b, FromElementsOp op) { return fromElements(b, op); });

  ops.add(section, [](Translator &b, CastOp op) { return b[op.getSource()]; });
  ops.addScalar<BitcastOp>(section, [](Translator &b, BitcastOp op, Args x) {
    return bitcast(x[0], b.elementOf(op));
  });
  ops.add(section, [](Translator &b, DimOp op) {
    return fromIndex(
        sizeAt(b, b[op.getSource()].shape, b.indexOf(op.getIndex())));
  });
  ops.add(section, [](Translator &b, RankOp op) {
    return fromIndex(b.index(static_cast<int64_t>(b[op.getTensor()].rank())));
  });

  ops.add(section, [](Translator &b, ExtractOp op) {
    Tensor source = b[op.getTensor()];
    return source(checkedIndex(b, op.getIndices(), source));
  });
  ops.add(section, [](Translator &b, InsertOp op) {
    Tensor dest = b[op.getDest()];
    Terms index = checkedIndex(b, op.getIndices(), dest);
    return b.tensor(dest.shape, [&](Indices i) {
      return select(allEqual(b.context, i, index), b[op.getScalar()].data,
                    dest(i));
    });
  });
  ops.add(section, [](Translator &b, ExtractSliceOp op) {
    Object source = b[op.getSource()];
    return through(b, source,
                   sliceWindow(b, op, op.getDroppedDims(), source.shape));
  });
  ops.add(section, [](Translator &b, InsertSliceOp op) {
    Tensor dest = b[op.getDest()];
    return insertThrough(b, dest,
                         sliceWindow(b, op, op.getDroppedDims(), dest.shape),
                         b[op.getSource()]);
  });
  ops.add(section, gather);
  ops.add(section, scatter);

  ops.add(section, [](Translator &b, CollapseShapeOp op) {
    Object source = b[op.getSrc()];
    return through(
        b, source,
        collapseWindow(b, op.getReassociationIndices(), source.shape));
  });
  ops.add(section, [](Translator &b, ExpandShapeOp op) {
    Object source = b[op.getSrc()];
    Shape shape = b.indicesOf(op.getMixedOutputShape());
    return through(
        b, source,
        expandWindow(b, op.getReassociationIndices(), shape, source.shape));
  });
  ops.add(section,
          [](Translator &b, ReshapeOp op) {
            Object source = b[op.getSource()];
            return through(
                b, source,
                reshapeWindow(b, sizesIn(b, b[op.getShape()]), source.shape));
          })
      .limit = "a static rank";
  ops.add(section, [](Translator &b, PadOp op) {
    // The verifier compares only their shapes.
    if (op.getSourceType().getElementType() != op.getType().getElementType())
      b.unsupported("a pad that changes the element type");
    return pad(b, b[op.getSource()], b.indicesOf(op.getMixedLowPad()),
               b.indicesOf(op.getMixedHighPad()), [&](Indices i) {
                 return runPure(b, op.getRegion(), indexArguments(i));
               });
  });
  ops.add(section, [](Translator &b, ConcatOp op) {
    return concatenate(b, b[op.getInputs()], op.getDim());
  });
  ops.addTerminators<YieldOp, ParallelInsertSliceOp>(section);

  ops.reads<CollapseShapeOp, ExpandShapeOp>({"reassociation"});
  ops.reads<ExpandShapeOp>({"static_output_shape"});
  ops.reads<ConcatOp>({"dim"});
  ops.reads<ExtractSliceOp, InsertSliceOp, ParallelInsertSliceOp>(
      {"static_offsets", "static_sizes", "static_strides"});
  ops.reads<GatherOp>({"gather_dims", "unique"});
  ops.reads<PadOp>({"static_low", "static_high"});
  ops.reads<ScatterOp>({"scatter_dims"});
  ops.waives<PadOp>("nofold", "it is a hint to later passes");
  ops.waives<ScatterOp>("unique", "the verifier asks for it");
}

} // namespace tosatv
