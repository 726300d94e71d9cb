// The loops of the scf dialect.

#include "semantics/core/Tensor.h"
#include "semantics/core/Windows.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace tosatv {
namespace {

/// The values that the induction variables of a loop nest take.
struct Range {
  Range(Translator &b, Indices lower, Indices upper, Indices steps)
      : lower(lower), steps(steps) {
    for (auto [first, end, step] : llvm::zip_equal(lower, upper, steps)) {
      b.require(step > 0, "a loop's step must be positive");
      trips.push_back(ceilDiv(end - first, step));
    }
  }

  Terms at(Indices iteration) const {
    Terms values;
    for (auto [first, i, step] : llvm::zip_equal(lower, iteration, steps))
      values.push_back(first + i * step);
    return values;
  }

  Terms lower, steps, trips;
};

} // namespace

static Objects forLoop(Translator &b, scf::ForOp op) {
  Sort counter = b.elementOf(op.getInductionVar());
  auto bound = [&](Value value) {
    Term index = b.indexOf(value);
    if (!op.getUnsignedCmp())
      return index;
    Term half = b.index(int64_t(1) << (counter.width / 2));
    return select(index < 0, index + half * half * (counter.width % 2 + 1),
                  index);
  };
  Range range(b, bound(op.getLowerBound()), bound(op.getUpperBound()),
              bound(op.getStep()));
  return b.loop(range.trips, b[op.getInitArgs()],
                [&](Indices i, ArrayRef<Object> state) {
                  Objects arguments{fromIndex(range.at(i)[0], counter)};
                  llvm::append_range(arguments, state);
                  return b.run(op.getRegion(), arguments);
                });
}

static Objects whileLoop(Translator &b, scf::WhileOp op) {
  Objects last = b.loopWhile(b[op.getInits()], [&](ArrayRef<Object> state) {
    Objects passed = b.run(op.getBefore(), state);
    Term goesOn = b.definite(passed[0].data, "a loop's condition");
    Objects next;
    b.when(goesOn,
           [&] { next = b.run(op.getAfter(), ArrayRef(passed).drop_front()); });
    return std::pair(goesOn, next);
  });
  // The loop has already checked this last run of its condition.
  Objects results;
  b.collectChecks([&] { results = b.run(op.getBefore(), last); });
  results.erase(results.begin());
  return results;
}

static Objects parallelLoop(Translator &b, scf::ParallelOp op) {
  Range range(b, b.indicesOf(op.getLowerBound()),
              b.indicesOf(op.getUpperBound()), b.indicesOf(op.getStep()));
  auto body = [&](Indices i) {
    return b.run(op.getRegion(), indexArguments(range.at(i)));
  };
  b.memory.requireNoRace(range.trips, {}, body);
  auto reduce = cast<scf::ReduceOp>(op.getBody()->getTerminator());
  if (op.getNumResults() != 0)
    b.workspace.assumptions.insert(
        "'scf.reduce' combines its values in the order of the iterations");
  return b.loop(range.trips, b[op.getInitVals()],
                [&](Indices i, ArrayRef<Object> state) {
                  Objects values = body(i);
                  for (auto [value, sofar, region] :
                       llvm::zip_equal(values, state, reduce.getReductions()))
                    value = b.run(region, {sofar, value})[0];
                  return values;
                });
}

template <typename OpType>
static Object sliceOf(Translator &b, const Object &memref, OpType slice) {
  return through(b, memref,
                 sliceWindow(b, slice, slice.getDroppedDims(), memref.shape));
}

/// Notes what an iteration reads of `value`, a part of a shared output that
/// lives in `memref`. To take a slice is not yet to read it.
static void noteReads(Translator &b, scf::ForallOp op, Value value,
                      const Object &memref) {
  for (OpOperand &use : value.getUses()) {
    Operation *user = use.getOwner();
    auto insert = dyn_cast<tensor::ParallelInsertSliceOp>(user);
    if (isa<tensor::DimOp>(user) ||
        (insert && &use == &insert.getDestMutable()))
      continue;
    bool runsOnce = user->getBlock() == op.getBody();
    if (auto slice = dyn_cast<tensor::ExtractSliceOp>(user); slice && runsOnce)
      noteReads(b, op, slice, sliceOf(b, memref, slice));
    else if (auto extract = dyn_cast<tensor::ExtractOp>(user);
             extract && runsOnce)
      b.memory.load(memref, b.indicesOf(extract.getIndices()));
    else if (isa<BlockArgument>(value))
      b.unsupported("a shared output that is read other than through a slice");
    else
      b.memory.noteRead(memref);
  }
}

/// One iteration of a forall, whose shared outputs live in `shared`.
static void forallIteration(Translator &b, scf::ForallOp op, Indices index,
                            ArrayRef<Object> shared) {
  Objects arguments = indexArguments(index);
  for (const Object &memref : shared)
    arguments.push_back(b.memory.contentsOf(memref));
  b.run(op.getRegion(), arguments);

  for (auto [argument, memref] : llvm::zip_equal(op.getRegionOutArgs(), shared))
    noteReads(b, op, argument, memref);
  for (Operation &yielding : op.getTerminator().getYieldingOps()) {
    b.at(&yielding);
    auto insert = dyn_cast<tensor::ParallelInsertSliceOp>(yielding);
    if (!insert)
      b.unsupported("this way to combine results");
    const auto *argument = llvm::find(op.getRegionOutArgs(), insert.getDest());
    Object target =
        sliceOf(b, shared[argument - op.getRegionOutArgs().begin()], insert);
    Tensor source = b[insert.getSource()];
    b.requireSameShape(source.shape, target.shape,
                       "the source must have the shape of the slice");
    b.memory.store(target, source);
  }
  b.at(op);
}

static Objects forallLoop(Translator &b, scf::ForallOp op) {
  Range range(b, b.indicesOf(op.getMixedLowerBound()),
              b.indicesOf(op.getMixedUpperBound()),
              b.indicesOf(op.getMixedStep()));
  Objects shared;
  for (const Object &init : b[op.getOutputs()])
    shared.push_back(b.memory.allocate(init, Buffer::Stack));
  auto body = [&](Indices i) { forallIteration(b, op, range.at(i), shared); };
  b.memory.requireNoRace(range.trips, shared, body);
  b.loop(range.trips, shared, [&](Indices i, ArrayRef<Object>) {
    body(i);
    return shared;
  });
  Objects results;
  for (const Object &memref : shared)
    results.push_back(b.memory.contentsOf(memref));
  return results;
}

void addLoopOps(OpTable &ops) {
  StringRef section = "scf dialect";
  ops.add(section, forLoop);
  ops.add(section, whileLoop).limit = "a carried memref keeps its buffer";
  ops.add(section, parallelLoop);
  ops.add(section, forallLoop).limit = "shared outputs are read through slices";
  ops.addTerminators<scf::ConditionOp, scf::ReduceOp, scf::ReduceReturnOp,
                     scf::InParallelOp>(section);
}

} // namespace tosatv
