// The ops that move vectors to and from tensors and memrefs.
//
// Each says which element a lane stands for, and which lanes are active. Only
// those touch the base, and only those must be in bounds. For
//
//   vector.transfer_read %m[%i, %j], %pad, %mask : memref<?x?xf32>,
//   vector<4xf32>
//
// lane k stands for (i, j + k), and is active if the mask sets it and j + k is
// below the second size. The others get the padding.

#include "semantics/core/Affine.h"
#include "semantics/core/Windows.h"
#include "semantics/translate/memory/Tenancy.h"
#include "semantics/vector/Vector.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace mlir::vector;

namespace tosatv {
namespace {

/// The elements of a tensor or a memref that the lanes of a vector stand for.
struct Access {
  Tensor read(function_ref<Term(Indices)> otherwise) const;
  /// Gives the new tensor, or nothing for a memref.
  Objects write(const Tensor &value) const;
  void requireInBounds() const;

  Translator &b;
  Object base;
  Shape shape;
  std::function<Terms(Indices)> elementOf;
  /// Whether a lane stands for an element, and which one does.
  std::function<std::pair<Term, Terms>(Indices)> laneAt;
  std::function<Term(Indices)> isActive;

private:
  bool isFull() const;
  /// Whether any lane is active. Only the first is looked at, and else it is in
  /// doubt.
  Term happens() const;
  Object view() const;
};

} // namespace

void Access::requireInBounds() const {
  b.forAll(shape, [&](Indices lane) {
    // MLIR does not say whether such a lane is active.
    if (!isFull())
      b.requireSufficient(~isPoison(isActive(lane)),
                          "the mask of an access must not be poison");
    b.when(isActive(lane), [&] {
      b.require(inBounds(b.context, elementOf(lane), base.shape),
                "an active lane must be in bounds");
    });
  });
}

bool Access::isFull() const {
  return isActive(Terms(shape.size(), b.context.variable(Sort::index())))
      .isTrue();
}

Term Access::happens() const {
  return isFull()
             ? Term()
             : orElse(isActive(Terms(shape.size(), b.index(0))), b.doubt());
}

Object Access::view() const {
  for (const Target &target : base.targets())
    if (const std::optional<IndexMap> &window = target.window;
        window &&
        (window->isInside ||
         (window->mayRepeat && !isNever(window->mayRepeat))) &&
        !isFull())
      b.unsupported("inactive lanes of a view that may leave its buffer or "
                    "overlap itself");
  if (Sort element = base.targets()[0].element;
      element.width != 8 * bytesOf(element))
    b.workspace.assumptions.insert(
        "the lanes of a vector lie in a memref as its elements do, though LLVM "
        "packs those of " +
        toString(element));
  IndexMap window{elementOf, [*this](Indices element) {
                    auto [isCovered, lane] = laneAt(element);
                    return std::pair(andAlso(isCovered, isActive(lane)), lane);
                  }};
  // Nothing asks for the layout of these lanes.
  return b.memory.view(base, shape,
                       {b.index(0), Terms(shape.size(), b.index(0))}, window);
}

Tensor Access::read(function_ref<Term(Indices)> otherwise) const {
  Tensor loaded = base.view ? b.memory.load(view(), happens()) : Tensor();
  return b.tensor(shape, [&](Indices lane) {
    return merge(isActive(lane),
                 base.view ? loaded(lane) : base(elementOf(lane)),
                 otherwise(lane));
  });
}

Objects Access::write(const Tensor &value) const {
  if (base.view) {
    b.memory.store(view(), value, happens());
    return {};
  }
  return {b.tensor(base.shape, [&](Indices element) {
    auto [isCovered, lane] = laneAt(element);
    return select(andAlso(isCovered, isActive(lane)), value(lane),
                  base(element));
  })};
}

/// A box that starts at `start`. Its dimension `k` runs along `along[k]`.
static Access boxAt(Translator &b, Value base, const Terms &start,
                    const SmallVector<unsigned> &along, const Shape &shape,
                    const Mask &mask) {
  auto elementOf = [=](Indices lane) {
    Terms element = start;
    for (auto [d, i] : llvm::zip_equal(along, lane))
      element[d] = element[d] + i;
    return element;
  };
  auto laneAt = [=, &b](Indices element) {
    Term isCovered = b.boolean(true);
    Terms lane;
    for (unsigned d = 0; d < start.size(); ++d)
      if (!llvm::is_contained(along, d))
        isCovered = isCovered & eq(element[d], start[d]);
    for (unsigned d : along)
      lane.push_back(element[d] - start[d]);
    return std::pair(isCovered & inBounds(b.context, lane, shape), lane);
  };
  return {b, b[base], shape, elementOf, laneAt, mask};
}

/// The box of a vector's shape in the last dimensions of `base`.
static Access lastDimensions(Translator &b, Value base, const Terms &start,
                             VectorType type, const Mask &mask,
                             std::optional<uint64_t> alignment) {
  if (std::cmp_greater(type.getRank(), start.size()))
    b.unsupported("a vector with more dimensions than its memref");
  if (alignment)
    b.memory.requireAligned(b[base], start, *alignment);
  return boxAt(b, base, start,
               llvm::to_vector(llvm::seq<unsigned>(
                   start.size() - type.getRank(), start.size())),
               b.shapeOf(type), mask);
}

//===----------------------------------------------------------------------===//
// Transfers. Their lanes and masks are in the order of the base's dimensions.
//===----------------------------------------------------------------------===//

namespace {

struct Transfer {
  Access access;
  /// For each dimension of the access, that of the vector.
  SmallVector<unsigned> inVector;
};

} // namespace

static Transfer transferOf(Translator &b, VectorTransferOpInterface op) {
  // The verifier lets that pass.
  if (op.getVectorType().getElementType() !=
      op.getShapedType().getElementType())
    b.unsupported("a vector with other elements than its base");
  AffineMap map = op.getPermutationMap();
  Shape sizes = b.shapeOf(op.getVectorType()), shape;
  SmallVector<unsigned> along, inVector, mayOverrun;
  for (unsigned d = 0; d < map.getNumDims(); ++d)
    if (std::optional<unsigned> k =
            map.getResultPosition(getAffineDimExpr(d, op.getContext()))) {
      along.push_back(d);
      inVector.push_back(*k);
      shape.push_back(sizes[*k]);
      if (!op.isDimInBounds(*k))
        mayOverrun.push_back(d);
    }
  Mask mask(b, op, op.getMask());
  Terms start = b.indicesOf(op.getIndices());
  Access access = boxAt(b, op.getBase(), start, along, shape, mask);
  access.isActive = [=, elementOf = access.elementOf,
                     limits = access.base.shape, &b](Indices lane) {
    // A mask has at least one dimension.
    Term isActive = lane.empty() ? mask(b.index(0)) : mask(lane);
    for (unsigned d : mayOverrun)
      isActive = andAlso(elementOf(lane)[d] < limits[d], isActive);
    return isActive;
  };
  access.requireInBounds();
  // With a mask, MLIR's own lowering makes transfers that break this.
  if (mask.isFull()) {
    Terms last = access.elementOf(
        llvm::map_to_vector(shape, [](Term size) { return size - 1; }));
    for (auto [d, size] : llvm::enumerate(access.base.shape))
      b.require(llvm::is_contained(mayOverrun, d)
                    ? start[d] >= 0
                    : (start[d] >= 0) & (last[d] < size),
                "a transfer may leave its base only past the end, and only "
                "where `in_bounds` lets it");
  }
  return {access, inVector};
}

static Tensor transferRead(Translator &b, TransferReadOp op) {
  auto [access, inVector] = transferOf(b, op);
  Term padding = b[op.getPadding()].data;
  Tensor lanes = access.read([&](Indices) { return padding; });
  return buildResult(b, op, [&](Indices i) {
    return lanes(
        llvm::map_to_vector(inVector, [&](unsigned k) { return i[k]; }));
  });
}

static Objects transferWrite(Translator &b, TransferWriteOp op) {
  auto [access, inVector] = transferOf(b, op);
  Object value = b[op.getValueToStore()];
  if (inVector.size() != value.rank())
    b.unsupported("a write that broadcasts");
  return access.write(through(
      b, value,
      transposeWindow(b, SmallVector<int64_t>(inVector.begin(), inVector.end()),
                      value.shape)));
}

//===----------------------------------------------------------------------===//
// Loads and stores
//===----------------------------------------------------------------------===//

/// What a lane out of bounds does is up to the target.
static Access plainAccess(Translator &b, Value base, const Terms &start,
                          VectorType type, std::optional<uint64_t> alignment) {
  Access access =
      lastDimensions(b, base, start, type, Mask(b, b.op()), alignment);
  Terms last;
  for (Term size : access.shape)
    last.push_back(size - 1);
  Term isInside =
      inBounds(b.context, start, access.base.shape) &
      inBounds(b.context, access.elementOf(last), access.base.shape);
  b.requireSufficient(isInside, "a vector must lie within its memref");
  if (b.side == Side::Before && !isInside.isTrue())
    access.isActive = [elementOf = access.elementOf, limits = access.base.shape,
                       &b](Indices lane) {
      return inBounds(b.context, elementOf(lane), limits);
    };
  return access;
}

static Tensor load(Translator &b, Value base, const Terms &start,
                   VectorType type, std::optional<uint64_t> alignment = {}) {
  std::string outside = b.freshName();
  Term zero = b.constant(b.elementOf(base), 0);
  return plainAccess(b, base, start, type, alignment).read([&](Indices lane) {
    Terms place(lane);
    place.append(b.iteration);
    return b.unknown(outside, zero, place);
  });
}

static Access maskedAccess(Translator &b, auto op, VectorType type) {
  return lastDimensions(b, op.getBase(), b.indicesOf(op.getIndices()), type,
                        Mask(b, op, op.getMask()), op.getAlignment());
}

/// Each active lane stands for the element after that of the one before it.
static Access packedAccess(Translator &b, auto op, VectorType type) {
  if (type.getRank() != 1)
    b.unsupported("a vector of several dimensions");
  Access access = maskedAccess(b, op, type);
  access.elementOf = [&b, isActive = access.isActive,
                      inRow = access.elementOf](Indices lane) {
    return inRow(b.fold(lane, b.index(0), [&](Term count, Indices k) {
      return select(isActive(k), count + 1, count);
    }));
  };
  return access;
}

/// For an access whose lanes may lie anywhere.
static void searchLanes(Access &access) {
  access.laneAt = [&b = access.b, shape = access.shape,
                   elementOf = access.elementOf,
                   isActive = access.isActive](Indices element) {
    Term found = b.fold(shape, b.index(-1), [&](Term sofar, Indices lane) {
      return select(andAlso(isActive(lane),
                            allEqual(b.context, elementOf(lane), element)),
                    flatten(b.context, lane, shape), sofar);
    });
    return std::pair(found >= 0, unflatten(max(found, 0), shape));
  };
}

/// Vectorization runs an index past the end of a row, where the rows follow
/// each other.
static Access indexedAccess(Translator &b, auto op) {
  Object base = b[op.getBase()];
  Tensor indices = b[op.getIndices()];
  Terms start = b.indicesOf(op.getOffsets());
  auto memref = dyn_cast<MemRefType>(op.getBase().getType());
  if (start.empty() || start.size() != base.rank() ||
      op.getAlignment().value_or(1) >
          static_cast<uint64_t>(bytesOf(b.elementOf(op.getBase()))))
    b.unsupported("a base of rank 0, or an alignment above that of an element");
  bool isFlat =
      start.size() > 1 &&
      (memref ? memref.getLayout().isIdentity()
              : llvm::none_of(ancestorsOf(op.getBase()), [](Value tensor) {
                  return isa_and_nonnull<bufferization::ToTensorOp,
                                         tensor::ExtractSliceOp>(
                      tensor.getDefiningOp());
                }));
  if (isFlat && !memref)
    b.workspace.assumptions.insert("the rows of a tensor that is gathered from "
                                   "or scattered to follow each other");
  auto elementOf = [=, &b](Indices lane) {
    Terms element = start;
    element.back() = element.back() + toIndex(indices(lane));
    return isFlat
               ? unflatten(flatten(b.context, element, base.shape), base.shape)
               : element;
  };
  Access access{b,         base, indices.shape,
                elementOf, {},   Mask(b, op, op.getMask())};
  searchLanes(access);
  if (start.size() > 1 && !isFlat)
    b.unsupported("a base of several dimensions whose rows may lie apart");
  access.requireInBounds();
  return access;
}

static Tensor gather(Translator &b, GatherOp op) {
  Tensor passthru = b[op.getPassThru()];
  // Nothing says what a lane holds that a `vector.mask` alone turns off.
  Mask around(b, op);
  return indexedAccess(b, op).read(
      [&](Indices i) { return poisonIf(~around(i), passthru(i)); });
}

static Objects scatter(Translator &b, ScatterOp op) {
  Access access = indexedAccess(b, op);
  b.forAll(access.shape, [&](Indices lane) {
    b.when(access.isActive(lane), [&] {
      b.require(allEqual(b.context,
                         access.laneAt(access.elementOf(lane)).second, lane),
                "no two active lanes may have one index");
    });
  });
  return access.write(b[op.getValueToStore()]);
}

void addVectorAccessOps(OpTable &ops) {
  StringRef section = vectorSection;
  ops.add(section, transferRead);
  ops.add(section, transferWrite);
  ops.add(section, [](Translator &b, LoadOp op) {
    return load(b, op.getBase(), b.indicesOf(op.getIndices()), op.getType(),
                op.getAlignment());
  });
  ops.add(section, [](Translator &b, StoreOp op) {
    plainAccess(b, op.getBase(), b.indicesOf(op.getIndices()),
                op.getVectorType(), op.getAlignment())
        .write(b[op.getValueToStore()]);
  });
  ops.add("affine dialect", [](Translator &b, affine::AffineVectorLoadOp op) {
    return load(b, op.getMemRef(),
                addressOf(b, op.getAffineMap(), op.getMapOperands()),
                op.getVectorType());
  });
  ops.add("affine dialect", [](Translator &b, affine::AffineVectorStoreOp op) {
    plainAccess(b, op.getMemRef(),
                addressOf(b, op.getAffineMap(), op.getMapOperands()),
                op.getVectorType(), {})
        .write(b[op.getValueToStore()]);
  });

  auto read = [](const Access &access, const Tensor &passthru) {
    access.requireInBounds();
    return access.read([&](Indices lane) { return passthru(lane); });
  };
  auto write = [](const Access &access, const Tensor &value) {
    access.requireInBounds();
    access.write(value);
  };
  ops.add(section, [=](Translator &b, MaskedLoadOp op) {
    return read(maskedAccess(b, op, op.getType()), b[op.getPassThru()]);
  });
  ops.add(section, [=](Translator &b, MaskedStoreOp op) {
    write(maskedAccess(b, op, op.getVectorType()), b[op.getValueToStore()]);
  });
  ops.add(section,
          [=](Translator &b, ExpandLoadOp op) {
            Access access = packedAccess(b, op, op.getType());
            searchLanes(access);
            return read(access, b[op.getPassThru()]);
          })
      .limit = "one dimension";
  ops.add(section,
          [=](Translator &b, CompressStoreOp op) {
            Access access = packedAccess(b, op, op.getVectorType());
            searchLanes(access);
            write(access, b[op.getValueToStore()]);
          })
      .limit = "one dimension";
  ops.add(section, gather);
  ops.add(section, scatter);

  ops.reads<TransferReadOp, TransferWriteOp>({"in_bounds", "permutation_map"});
  ops.reads<CompressStoreOp, ExpandLoadOp, GatherOp, LoadOp, MaskedLoadOp,
            MaskedStoreOp, ScatterOp, StoreOp>({"alignment"});
  ops.reads<affine::AffineVectorLoadOp, affine::AffineVectorStoreOp>({"map"});
  ops.waives<LoadOp, StoreOp>("nontemporal", "it is a hint to the cache");
}

} // namespace tosatv
