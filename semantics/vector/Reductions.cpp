// The ops that combine lanes. Each starts from its accumulator, and takes the
// lanes that its mask sets in row-major order. That is the order of
// `vector.reduction`. The others leave theirs open, and a report says so.

#include "semantics/core/Arith.h"
#include "semantics/term/Arithmetic.h"
#include "semantics/vector/Vector.h"

using namespace mlir;
using namespace mlir::vector;

namespace tosatv {

static arith::AtomicRMWKind toArith(CombiningKind kind) {
  using Arith = arith::AtomicRMWKind;
  switch (kind) {
  case CombiningKind::ADD:
    return Arith::addi;
  case CombiningKind::MUL:
    return Arith::muli;
  case CombiningKind::MINUI:
    return Arith::minu;
  case CombiningKind::MINSI:
    return Arith::mins;
  case CombiningKind::MINNUMF:
    return Arith::minnumf;
  case CombiningKind::MINIMUMF:
    return Arith::minimumf;
  case CombiningKind::MAXUI:
    return Arith::maxu;
  case CombiningKind::MAXSI:
    return Arith::maxs;
  case CombiningKind::MAXNUMF:
    return Arith::maxnumf;
  case CombiningKind::MAXIMUMF:
    return Arith::maximumf;
  case CombiningKind::AND:
    return Arith::andi;
  case CombiningKind::OR:
    return Arith::ori;
  case CombiningKind::XOR:
    return Arith::xori;
  }
  llvm_unreachable("each kind has a case");
}

static Term combine(Translator &b, CombiningKind kind, Term sofar, Term lane) {
  using enum CombiningKind;
  bool isForFloats =
      llvm::is_contained({MINNUMF, MAXNUMF, MINIMUMF, MAXIMUMF}, kind);
  if (sofar.sort() != lane.sort() ||
      (kind != ADD && kind != MUL && isForFloats != lane.sort().isFloat()))
    b.unsupported("this kind on these types");
  Term result = combine(b, toArith(kind), sofar, lane);
  auto reduction = dyn_cast<ReductionOp>(b.op());
  return reduction
             ? applyFastMath(b, reduction.getFastmath(), {sofar, lane}, result)
             : result;
}

/// What a reduction with no accumulator starts from.
static Term identityOf(Translator &b, CombiningKind kind, Sort sort) {
  using enum CombiningKind;
  Term zero = b.constant(sort, 0);
  switch (kind) {
  case ADD:
    if (sort.isFloat() && !APFloat::semanticsHasZero(sort.semantics()))
      b.unsupported("a sum with no accumulator in a format without a zero");
    return sort.isFloat() && b.reads(Knob::NoSumInit) ? b.real(sort, -0.0)
                                                      : zero;
  case MUL:
    return like(zero, 1);
  case MAXUI:
  case OR:
  case XOR:
    return zero;
  case MINUI:
  case AND:
    return like(zero, -1);
  case MINSI:
    return like(zero, sort.maxSigned());
  case MAXSI:
    return like(zero, sort.minSigned());
  case MINNUMF:
  case MAXNUMF:
    return noExtremeLike(zero, kind == MAXNUMF ? Op::Max : Op::Min);
  case MINIMUMF:
  case MAXIMUMF:
    return infinityLike(zero, /*negative=*/kind == MAXIMUMF);
  }
  llvm_unreachable("each kind has a case");
}

static void noteOpenOrder(Translator &b, CombiningKind kind, Sort sort) {
  if (sort.isFloat() &&
      (kind == CombiningKind::ADD || kind == CombiningKind::MUL) &&
      !b.reads(Knob::AnyOrder) && !b.context.isOverReals)
    b.workspace.warnings.insert(
        ("'" + b.op()->getName().getStringRef() +
         "' leaves its order open; accumulation-order=sequential takes it in "
         "order")
            .str());
}

/// Takes a `step` at each point of `bounds`, on an element of `acc`.
/// Dimension `d` of that element is the point's dimension `kept[d]`.
static Tensor reduceInto(Translator &b, Operation *op, const Tensor &acc,
                         Indices bounds, ArrayRef<unsigned> kept,
                         function_ref<Term(Term, Indices)> step) {
  Mask mask(b, op);
  Shape reduced;
  for (auto [d, bound] : llvm::enumerate(bounds))
    if (!llvm::is_contained(kept, d))
      reduced.push_back(bound);
  return buildResult(b, op->getResult(0), [&](Indices element) {
    return b.fold(reduced, laneOf(acc, element), [&](Term sofar, Indices rest) {
      Terms point(bounds.size());
      for (auto [d, i] : llvm::zip_equal(kept, element))
        point[d] = i;
      for (Term &i : point)
        i = i ? i : rest.consume_front();
      return merge(mask(point), step(sofar, point), sofar);
    });
  });
}

static Tensor reduction(Translator &b, ReductionOp op) {
  Tensor source = b[op.getVector()];
  CombiningKind kind = op.getKind();
  // A flag would make poison of an identity that is NaN or infinite.
  if (op.getFastmath() != arith::FastMathFlags::none && !op.getAcc() &&
      kind != CombiningKind::ADD && kind != CombiningKind::MUL)
    b.unsupported(
        "a fast-math flag on a minimum or maximum with no accumulator");
  Term start =
      op.getAcc() ? b[op.getAcc()].data : identityOf(b, kind, source.element());
  return reduceInto(b, op, {start, {}}, source.shape, {},
                    [&](Term sofar, Indices i) {
                      return combine(b, kind, sofar, source(i));
                    });
}

static Tensor multiReduction(Translator &b, MultiDimReductionOp op) {
  Tensor source = b[op.getSource()];
  SmallVector<unsigned> kept;
  for (unsigned d = 0; d < source.rank(); ++d)
    if (!op.isReducedDim(d))
      kept.push_back(d);
  noteOpenOrder(b, op.getKind(), source.element());
  return reduceInto(b, op, b[op.getAcc()], source.shape, kept,
                    [&](Term sofar, Indices i) {
                      return combine(b, op.getKind(), sofar, source(i));
                    });
}

static SmallVector<unsigned> dimensionsOf(Translator &b, AffineMap map) {
  if (!map.isProjectedPermutation())
    b.unsupported("a map that is no projected permutation");
  return llvm::map_to_vector(llvm::seq(map.getNumResults()),
                             [&](unsigned d) { return map.getDimPosition(d); });
}

static Term fusedMultiplyAdd(Args x) {
  return x[0].context().build(Op::Fma, x[0].sort(), x);
}

static Tensor contract(Translator &b, ContractionOp op) {
  Objects factors{b[op.getLhs()], b[op.getRhs()]};
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  Sort sort = b.elementOf(op);
  Shape bounds(maps[0].getNumDims());
  for (auto [factor, map] : llvm::zip(factors, maps))
    for (SmallVector<unsigned> dimensions = dimensionsOf(b, map);
         auto [d, size] : llvm::zip_equal(dimensions, factor.shape)) {
      if (bounds[d] && bounds[d] != size)
        b.unsupported("operands whose sizes differ");
      bounds[d] = size;
    }
  SmallVector<unsigned> kept = dimensionsOf(b, maps[2]);
  Tensor acc = b[op.getAcc()];
  if (llvm::is_contained(bounds, Term()) ||
      !llvm::all_of_zip(kept, acc.shape, [&](unsigned d, Term size) {
        return bounds[d] == size;
      }))
    b.unsupported("operands whose sizes differ");
  if (factors[0].element().isFloat() != sort.isFloat() ||
      factors[0].element().width > sort.width)
    b.unsupported("an accumulator that is narrower than its operands, or of "
                  "another kind");
  noteOpenOrder(b, op.getKind(), sort);

  auto factorAt = [&](size_t number, Indices point) {
    Terms index;
    for (unsigned d : dimensionsOf(b, maps[number]))
      index.push_back(point[d]);
    Term value = factors[number](index);
    return sort.isFloat() ? floatCast(value, sort) : resize(value, sort);
  };
  bool fuses = sort.isFloat() && op.getKind() == CombiningKind::ADD &&
               b.reads(Knob::FuseContraction);
  return reduceInto(b, op, acc, bounds, kept, [&](Term sofar, Indices point) {
    Term x = factorAt(0, point), y = factorAt(1, point);
    return fuses ? fusedMultiplyAdd({x, y, sofar})
                 : combine(b, op.getKind(), sofar, x * y);
  });
}

/// A float sum is fused with its product.
static Tensor outerProduct(Translator &b, OuterProductOp op) {
  Tensor left = b[op.getLhs()], right = b[op.getRhs()];
  Mask mask(b, op);
  return buildResult(b, op, [&](Indices i) {
    Term x = left(i[0]), y = laneOf(right, i.drop_front());
    if (!op.getAcc())
      return merge(mask(i), x * y, b.context.poison(x.sort()));
    Term acc = b[op.getAcc()](i);
    bool fuses = x.sort().isFloat() && op.getKind() == CombiningKind::ADD;
    return merge(mask(i),
                 fuses ? fusedMultiplyAdd({x, y, acc})
                       : combine(b, op.getKind(), acc, x * y),
                 acc);
  });
}

/// Only an exclusive scan uses its initial value. The second result is the last
/// element of the first.
static Objects scan(Translator &b, ScanOp op) {
  Tensor source = b[op.getSource()], initial = b[op.getInitialValue()];
  auto axis = static_cast<ptrdiff_t>(op.getReductionDim());
  auto at = [&](Indices others, Term position) {
    Terms index(others);
    index.insert(index.begin() + axis, position);
    return index;
  };
  bool isInclusive = op.getInclusive();
  Tensor partial = b.tensor(source.shape, [&](Indices i) {
    Terms others(i);
    others.erase(others.begin() + axis);
    Term start = isInclusive ? source(at(others, b.index(0))) : initial(others);
    return b.fold({i[axis]}, start, [&](Term sofar, Term k) {
      return combine(b, op.getKind(), sofar,
                     source(at(others, k + (isInclusive ? 1 : 0))));
    });
  });
  return {partial, b.tensor(initial.shape, [&](Indices others) {
            return partial(at(others, source.shape[axis] - 1));
          })};
}

void addVectorReductionOps(OpTable &ops) {
  ops.add(vectorSection, reduction);
  ops.add(vectorSection, multiReduction);
  ops.add(vectorSection, contract);
  ops.add(vectorSection, outerProduct);
  ops.addScalar<FMAOp>(vectorSection, fusedMultiplyAdd);
  ops.add(vectorSection, scan);

  ops.reads<ContractionOp, MultiDimReductionOp, OuterProductOp, ReductionOp,
            ScanOp>({"kind"});
  ops.reads<ContractionOp>({"indexing_maps"});
  ops.reads<MultiDimReductionOp>({"reduction_dims"});
  ops.reads<ReductionOp>({"fastmath"});
  ops.reads<ScanOp>({"inclusive", "reduction_dim"});
  ops.waives<ContractionOp>("iterator_types",
                            "a loop reduces if the result lacks it");
}

} // namespace tosatv
