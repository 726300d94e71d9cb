#include "semantics/core/Affine.h"

#include "semantics/core/Arith.h"
#include "semantics/core/Tensor.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/IR/IntegerSet.h"

using namespace mlir;
using namespace mlir::affine;

namespace tosatv {

static Term wrap(Term index) { return toIndex(fromIndex(index)); }

/// Whether `index` may be anything that the caller likes, unlike a size.
static bool isData(Translator &b, Term index) {
  auto isScalar = [](Term term) {
    return isStrict(term.op()) || term.is(Op::Select);
  };
  return llvm::any_of(postOrder(index, isScalar), [&](Term term) {
    return term.is(Op::Read) ||
           (term.is(Op::Symbol) &&
            b.workspace.symbols[term.payload()].kind == Symbol::Data);
  });
}

/// Ranges decide this best on indices, but a replay cannot compute an index
/// that is too large.
Term overflowsIndex(Translator &b, Op op, Term x, Term y) {
  if (x.isConst())
    std::swap(x, y);
  if (y.isValue(0) || (op == Op::Mul && y.isValue(1)))
    return b.boolean(false);
  // Ranges can decide the first test, whose constant has room to spare.
  if (op == Op::Mul && y.isValue(-1))
    return select(x < INT64_MIN / 2, eq(x, INT64_MIN), b.boolean(false));
  if (op == Op::Mul && y.isConst()) {
    int64_t one = INT64_MIN / y.value(), other = INT64_MAX / y.value();
    return ~between(x, std::min(one, other), std::max(one, other));
  }
  Term result = apply(op, x, y), wraps = ne(wrap(result), result);
  return isData(b, result) ? select(b.isProof(), wraps,
                                    overflows(op, fromIndex(x), fromIndex(y),
                                              /*isUnsigned=*/false))
                           : wraps;
}

/// A sum or a product, or poison where it does not fit in 64 bits.
static Term noSignedWrap(Translator &b, Op op, Term x, Term y) {
  Term result = apply(op, x, y), wraps = overflowsIndex(b, op, x, y);
  return wraps.isFalse() ? result : toIndex(poisonIf(wraps, fromIndex(result)));
}

static Term times(Translator &b, Term x, Term y) {
  return noSignedWrap(b, Op::Mul, x, y);
}

/// A sum that is still to be wrapped. A replay must do that at once.
static Term wrappingSum(Translator &b, Term x, Term y) {
  return isData(b, x + y)
             ? select(b.isProof(), x + y, toIndex(fromIndex(x) + fromIndex(y)))
             : x + y;
}

Terms applyAffineMap(Translator &b, AffineMap map, Indices operands,
                     bool wraps) {
  auto exact = [&](Term index) { return wraps ? wrap(index) : index; };
  std::function<Term(AffineExpr)> build = [&](AffineExpr expr) {
    if (auto number = dyn_cast<AffineConstantExpr>(expr))
      return b.index(number.getValue());
    if (auto dim = dyn_cast<AffineDimExpr>(expr))
      return operands[dim.getPosition()];
    if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
      return operands[map.getNumDims() + symbol.getPosition()];
    auto binary = cast<AffineBinaryOpExpr>(expr);
    Term x = build(binary.getLHS()), y = build(binary.getRHS());
    if (expr.getKind() == AffineExprKind::Add)
      return wraps ? wrappingSum(b, x, y) : x + y;
    x = exact(x);
    y = exact(y);
    if (expr.getKind() == AffineExprKind::Mul)
      return wraps ? times(b, x, y) : x * y;
    b.require(b.definite(y, "a divisor") > 0,
              "an affine divisor must be positive");
    if (expr.getKind() == AffineExprKind::Mod)
      return x % y;
    if (expr.getKind() == AffineExprKind::FloorDiv)
      return x / y;
    // Lowered code negates a dividend that is not positive.
    return wraps ? -(times(b, x, b.index(-1)) / y) : ceilDiv(x, y);
  };
  Terms results;
  for (AffineExpr expr : map.getResults())
    results.push_back(exact(build(expr)));
  return results;
}

/// Poison passes through a map, and is only undefined where it is used.
static Terms resultsOf(Translator &b, AffineMap map, ValueRange operands) {
  Terms indices;
  for (Value operand : operands)
    indices.push_back(toIndex(b[operand].data));
  return applyAffineMap(b, map, indices, /*wraps=*/true);
}

static Term extremeOf(Translator &b, Op op, AffineMap map,
                      ValueRange operands) {
  Terms results = resultsOf(b, map, operands);
  b.requireStatically(!results.empty(), "the map must have a result");
  Term extreme = results[0];
  for (Term result : llvm::drop_begin(results))
    extreme = apply(op, extreme, result);
  return extreme;
}

Terms addressOf(Translator &b, AffineMap map, ValueRange operands) {
  Terms index = resultsOf(b, map, operands);
  for (Term i : index)
    b.definite(i, "an index or size");
  return index;
}

static Objects affineFor(Translator &b, AffineForOp op) {
  Term lower = b.definite(
      extremeOf(b, Op::Max, op.getLowerBoundMap(), op.getLowerBoundOperands()),
      "a loop bound");
  Term upper = b.definite(
      extremeOf(b, Op::Min, op.getUpperBoundMap(), op.getUpperBoundOperands()),
      "a loop bound");
  Term step = b.index(op.getStepAsInt());
  return b.loop(ceilDiv(upper - lower, step), b[op.getInits()],
                [&](Indices i, ArrayRef<Object> state) {
                  Objects arguments{fromIndex(lower + i[0] * step)};
                  llvm::append_range(arguments, state);
                  return b.run(op.getRegion(), arguments);
                });
}

/// Each reduction starts from the identity of its kind.
static Objects affineParallel(Translator &b, AffineParallelOp op) {
  Terms lower, trips;
  for (auto [d, step] : llvm::enumerate(op.getSteps())) {
    lower.push_back(b.definite(extremeOf(b, Op::Max, op.getLowerBoundMap(d),
                                         op.getLowerBoundsOperands()),
                               "a loop bound"));
    Term upper = b.definite(extremeOf(b, Op::Min, op.getUpperBoundMap(d),
                                      op.getUpperBoundsOperands()),
                            "a loop bound");
    b.require(b.boolean(step > 0), "a loop's step must be positive");
    trips.push_back(ceilDiv(upper - lower.back(), b.index(step)));
  }
  auto body = [&](Indices iteration) {
    Terms index;
    for (auto [first, i, step] :
         llvm::zip_equal(lower, iteration, op.getSteps()))
      index.push_back(first + i * step);
    return b.run(op.getRegion(), indexArguments(index));
  };
  SmallVector<arith::AtomicRMWKind> kinds;
  Objects inits;
  OpBuilder builder(op.getContext());
  for (auto [kind, type] : llvm::zip_equal(
           op.getReductions().getAsRange<arith::AtomicRMWKindAttr>(),
           op.getResultTypes())) {
    kinds.push_back(kind.getValue());
    if (kinds.back() == arith::AtomicRMWKind::assign || !type.isIntOrFloat())
      b.unsupported("this reduction");
    inits.push_back(b.constantScalar(
        arith::getIdentityValueAttr(kinds.back(), type, builder, op.getLoc())));
  }
  b.memory.requireNoRace(trips, {}, body);
  return b.parallelLoop(trips, inits, [&](Indices i, ArrayRef<Object> state) {
    Objects values = body(i);
    for (auto [value, sofar, kind] : llvm::zip_equal(values, state, kinds))
      value = combine(b, kind, sofar.data, value.data);
    return values;
  });
}

static Objects affineIf(Translator &b, AffineIfOp op) {
  IntegerSet set = op.getIntegerSet();
  auto map = AffineMap::get(set.getNumDims(), set.getNumSymbols(),
                            set.getConstraints(), op.getContext());
  Term holds = b.boolean(true);
  for (auto [value, isEquality] :
       llvm::zip_equal(resultsOf(b, map, op.getOperands()), set.getEqFlags()))
    holds = holds & (isEquality ? eq(value, 0) : value >= 0);
  return b.branch(
      holds, [&] { return b.run(op.getThenRegion(), {}); },
      [&] { return b.run(op.getElseRegion(), {}); });
}

static Term sizeOf(Translator &b, OpFoldResult size) {
  auto value = dyn_cast<Value>(size);
  return value ? toIndex(b[value].data) : b.indexOf(size);
}

/// The sizes of a mixed radix, without the outermost, which is only a promise.
static Terms innerBasis(Translator &b, ArrayRef<OpFoldResult> padded) {
  if (padded.empty())
    b.unsupported("an empty basis");
  Terms basis{b.index(1)};
  for (OpFoldResult size : padded.drop_front())
    basis.push_back(sizeOf(b, size));
  return basis;
}

static Objects delinearize(Translator &b, AffineDelinearizeIndexOp op) {
  SmallVector<OpFoldResult> padded = op.getPaddedBasis();
  Terms basis = innerBasis(b, padded);
  for (OpFoldResult size : padded)
    if (size)
      b.require(b.definite(sizeOf(b, size), "a basis") > 0,
                "a basis must be positive");
  Terms index = unflatten(toIndex(b[op.getLinearIndex()].data), basis);
  Term count = b.index(1), outside = b.boolean(false);
  for (Term size : basis)
    count = times(b, count, size);
  if (padded[0]) {
    outside = index[0] >= sizeOf(b, padded[0]);
    count = times(b, count, sizeOf(b, padded[0]));
  }
  outside = outside | isPoison(count);
  Objects results;
  for (Term i : index)
    results.push_back(poisonIf(outside, fromIndex(i)));
  return results;
}

static Term linearize(Translator &b, AffineLinearizeIndexOp op) {
  SmallVector<OpFoldResult> padded = op.getPaddedBasis();
  Terms index, basis = innerBasis(b, padded);
  for (Value operand : op.getMultiIndex())
    index.push_back(toIndex(b[operand].data));
  // Lowered code multiplies the dynamic sizes, and then scales by the others.
  Terms strides(index.size(), b.index(1));
  Term dynamic = b.index(1), fixed = dynamic;
  for (size_t d = index.size() - 1; d > 0; --d) {
    Term &part = basis[d].isConst() ? fixed : dynamic;
    part = times(b, part, basis[d]);
    strides[d - 1] = times(b, dynamic, fixed);
  }
  Term position = b.index(0), inside = b.boolean(true);
  for (auto [i, stride] : llvm::zip_equal(index, strides))
    position = noSignedWrap(b, Op::Add, position, times(b, i, stride));
  // The outermost index alone may be negative.
  if (op.getDisjoint())
    inside = inside & inBounds(b.context, ArrayRef(index).drop_front(),
                               ArrayRef(basis).drop_front());
  if (op.getDisjoint() && padded[0])
    inside = inside & (index[0] < sizeOf(b, padded[0]));
  // MLIR may rely on an outer bound without `disjoint`, and calls an overflow
  // undefined. Lowered code does neither, so a proof does not count on them.
  if (b.side == Side::Before && b.workspace.isCompared)
    b.when(~b.isProof(), [&] {
      Term isPlain = ~isPoison(position);
      if (padded[0] && !op.getDisjoint())
        isPlain = select(isPlain, index[0] < sizeOf(b, padded[0]), isPlain);
      b.requireSufficient(isPlain, "a linear index must not overflow, nor its "
                                   "first part pass its bound");
    });
  return poisonIf(~inside, fromIndex(position));
}

void addAffineOps(OpTable &ops) {
  StringRef section = "affine dialect";
  ops.add(section, [](Translator &b, AffineApplyOp op) {
    return fromIndex(resultsOf(b, op.getMap(), op.getMapOperands())[0]);
  });
  ops.add(section, [](Translator &b, AffineMinOp op) {
    return fromIndex(extremeOf(b, Op::Min, op.getMap(), op.getOperands()));
  });
  ops.add(section, [](Translator &b, AffineMaxOp op) {
    return fromIndex(extremeOf(b, Op::Max, op.getMap(), op.getOperands()));
  });
  ops.add(section, delinearize);
  ops.add(section, linearize);
  ops.add(section, [](Translator &b, AffineLoadOp op) {
    return b.memory.load(b[op.getMemRef()],
                         addressOf(b, op.getMap(), op.getMapOperands()));
  });
  ops.add(section, [](Translator &b, AffineStoreOp op) {
    b.memory.store(b[op.getMemRef()],
                   addressOf(b, op.getMap(), op.getMapOperands()),
                   b[op.getValue()].data);
  });
  ops.add(section, affineFor);
  ops.add(section, affineParallel);
  ops.add(section, affineIf);
  ops.add(section, [](Translator &, AffinePrefetchOp) {});
  ops.addTerminators<AffineYieldOp>(section);

  ops.reads<AffineApplyOp, AffineLoadOp, AffineMaxOp, AffineMinOp,
            AffineStoreOp>({"map"});
  ops.reads<AffineDelinearizeIndexOp, AffineLinearizeIndexOp>({"static_basis"});
  ops.reads<AffineLinearizeIndexOp>({"disjoint"});
  ops.reads<AffineForOp>({"lowerBoundMap", "upperBoundMap", "step"});
  ops.reads<AffineIfOp>({"condition"});
  ops.reads<AffineParallelOp>({"lowerBoundsGroups", "lowerBoundsMap",
                               "reductions", "steps", "upperBoundsGroups",
                               "upperBoundsMap"});
  for (StringRef name : {"isDataCache", "isWrite", "localityHint", "map"})
    ops.waives<AffinePrefetchOp>(name, "it is a hint to the cache");
}

} // namespace tosatv
