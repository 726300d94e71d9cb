// The loops of the scf dialect.

#include "semantics/core/Reductions.h"
#include "semantics/core/Tensor.h"
#include "semantics/core/Windows.h"
#include "semantics/translate/memory/Tenancy.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace tosatv {
namespace {

/// The values that the induction variables of a loop nest take.
struct Range {
  Range(Translator &b, Indices lower, Indices upper, Indices steps,
        bool isSigned64 = true)
      : lower(lower), steps(steps) {
    for (auto [first, end, step] : llvm::zip_equal(lower, upper, steps)) {
      b.require(step > 0, "a loop's step must be positive");
      trips.push_back(ceilDiv(end - first, step));
      // A 64-bit counter is taken not to wrap, as a lowered one would.
      if (isSigned64 && b.side == Side::Before && b.workspace.isCompared &&
          !step.isValue(1))
        b.require((trips.back() <= 0) |
                      (first + trips.back() * step <= INT64_MAX),
                  "a loop's counter must not wrap");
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
              bound(op.getStep()), counter.width == 64 && !op.getUnsignedCmp());
  // The counter takes one step past its last value.
  if (counter.width < 64)
    b.require((range.trips[0] <= 0) |
                  (range.at(range.trips)[0] <=
                   static_cast<int64_t>(counter.mask() >>
                                        (op.getUnsignedCmp() ? 0 : 1))),
              "a loop's counter must not wrap");
  return b.loop(range.trips, b[op.getInitArgs()],
                [&](Indices i, ArrayRef<Object> state) {
                  Objects arguments{fromIndex(range.at(i)[0], counter)};
                  llvm::append_range(arguments, state);
                  return b.run(op.getRegion(), arguments);
                });
}

static Objects whileLoop(Translator &b, scf::WhileOp op) {
  Objects last =
      b.loopWhile(blocksOf(op), b[op.getInits()], [&](ArrayRef<Object> state) {
        Objects passed = b.run(op.getBefore(), state);
        Term goesOn = b.definite(passed[0].data, "a loop's condition");
        Objects next;
        b.when(goesOn, [&] {
          next = b.run(op.getAfter(), ArrayRef(passed).drop_front());
        });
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
  auto reduce = cast<scf::ReduceOp>(op.getBody()->getTerminator());
  b.memory.requireNoRace(range.trips, {}, [&](Indices i) {
    Objects values = body(i);
    // What a combiner touches may depend on the order, so it is no fact.
    if (b.side == Side::Before)
      return;
    for (auto [value, region] :
         llvm::zip_equal(values, reduce.getReductions())) {
      Object sofar = value;
      if (sofar.data)
        sofar.data = b.unknown(b.freshName(), sofar.data);
      b.run(region, {sofar, value});
    }
  });
  Term runs = b.boolean(true);
  for (Term trips : range.trips)
    runs = runs & (trips > 0);
  b.at(reduce);
  for (Region &combiner : reduce.getReductions())
    b.when(runs, [&] { requireAnyOrder(b, combiner); });
  b.at(op);
  return b.parallelLoop(
      range.trips, b[op.getInitVals()], [&](Indices i, ArrayRef<Object> state) {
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

/// The element of `memref` at `index`, which need not be in bounds.
static Object elementOf(Translator &b, const Object &memref,
                        const Terms &index) {
  IndexMap window;
  window.toSource = [=](Indices) { return index; };
  window.fromSource = [=, &context = b.context](Indices element) {
    return std::pair(allEqual(context, element, index), Terms());
  };
  return b.memory.view(memref, {}, {memref.layout.addressOf(index), {}},
                       window);
}

/// Notes what an iteration reads of `value`, a part of a shared output that
/// lives in `memref`. To take a slice is not yet to read it. A read that may
/// not take place, or may take less, is in doubt.
static void noteReads(Translator &b, scf::ForallOp op, Value value,
                      const Object &memref) {
  auto isFixed = [&](Value index) {
    return index.getParentRegion()->isAncestor(&op.getRegion());
  };
  for (OpOperand &use : value.getUses()) {
    Operation *user = use.getOwner();
    auto insert = dyn_cast<tensor::ParallelInsertSliceOp>(user);
    if (isa<tensor::DimOp>(user) ||
        (insert && &use == &insert.getDestMutable()))
      continue;
    bool runsOnce = user->getBlock() == op.getBody();
    auto extract = dyn_cast<tensor::ExtractOp>(user);
    if (auto slice = dyn_cast<tensor::ExtractSliceOp>(user); slice && runsOnce)
      noteReads(b, op, slice, sliceOf(b, memref, slice));
    else if (extract && llvm::all_of(extract.getIndices(), isFixed))
      b.memory.noteRead(elementOf(b, memref, b.indicesOf(extract.getIndices())),
                        runsOnce ? b.boolean(true) : b.doubt());
    else if (insert && insert->getParentOp() == op.getTerminator())
      b.memory.noteRead(memref);
    else
      b.memory.noteRead(memref, runsOnce ? select(surelyReadsAll(b, use),
                                                  b.boolean(true), b.doubt())
                                         : b.doubt());
  }
}

/// Whether, along some dimension, one slice ends before the other begins.
static Term areApart(Translator &b, tensor::ParallelInsertSliceOp one,
                     tensor::ParallelInsertSliceOp other) {
  auto extentOf = [&](tensor::ParallelInsertSliceOp slice, size_t d) {
    Term first = b.indicesOf(slice.getMixedOffsets())[d],
         last = first + (b.indicesOf(slice.getMixedSizes())[d] - 1) *
                            b.indicesOf(slice.getMixedStrides())[d];
    return std::pair(min(first, last), max(first, last));
  };
  Term apart = b.boolean(false);
  for (size_t d = 0; d < one.getStaticOffsets().size(); ++d) {
    auto [x, y] = std::pair(extentOf(one, d), extentOf(other, d));
    apart = apart | (x.second < y.first) | (y.second < x.first);
  }
  return apart;
}

/// Bufferization may update a part of a shared output in place. That shows
/// unless the iteration then inserts that very part.
static void requireUpdatesInserted(Translator &b, scf::ForallOp op,
                                   BlockArgument shared) {
  auto partOf = [&](OffsetSizeAndStrideOpInterface slice) {
    Terms part = b.indicesOf(slice.getMixedOffsets());
    part.append(b.indicesOf(slice.getMixedSizes()));
    part.append(b.indicesOf(slice.getMixedStrides()));
    return part;
  };
  Shape shape = b[shared].shape;
  Terms whole(shape.size(), b.index(0));
  whole.append(shape);
  whole.append(shape.size(), b.index(1));
  for (OpOperand &use : shared.getUses()) {
    Operation *user = use.getOwner();
    auto slice = dyn_cast<tensor::ExtractSliceOp>(user);
    auto update = dyn_cast<DestinationStyleOpInterface>(user);
    if (isa<tensor::DimOp, tensor::ExtractOp, tensor::ParallelInsertSliceOp>(
            user) ||
        (update && !update.isDpsInit(&use)) ||
        !mayBeUpdatedAfter(slice ? slice.getResult() : Value(shared),
                           &op.getBody()->front()))
      continue;
    Terms part =
        slice && user->getBlock() == op.getBody() ? partOf(slice) : whole;
    Term isInserted = b.boolean(false);
    for (auto insert :
         op.getTerminator().getRegion().getOps<tensor::ParallelInsertSliceOp>())
      if (insert.getDest() == shared)
        isInserted = isInserted | allEqual(b.context, part, partOf(insert)) |
                     allEqual(b.context, whole, partOf(insert));
    b.requireSufficient(
        isInserted,
        "an update of a shared output must be inserted where it was made");
  }
}

/// One iteration of a forall, whose shared outputs live in `shared`.
static void forallIteration(Translator &b, scf::ForallOp op, Indices index,
                            ArrayRef<Object> shared) {
  Objects arguments = indexArguments(index);
  for (const Object &memref : shared)
    arguments.push_back(b.memory.contentsOf(memref));
  b.run(op.getRegion(), arguments);

  if (b.memory.isComparingIterations())
    for (auto [argument, memref] :
         llvm::zip_equal(op.getRegionOutArgs(), shared))
      noteReads(b, op, argument, memref);
  SmallVector<tensor::ParallelInsertSliceOp> done;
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
    // They take place in any order.
    for (tensor::ParallelInsertSliceOp earlier : done)
      if (earlier.getDest() == insert.getDest())
        b.requireSufficient(areApart(b, earlier, insert),
                            "the slices of one iteration must not overlap");
    done.push_back(insert);
  }
  b.at(op);
  if (b.side == Side::After)
    for (BlockArgument argument : op.getRegionOutArgs())
      requireUpdatesInserted(b, op, argument);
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
  b.parallelLoop(range.trips, shared, [&](Indices i, ArrayRef<Object>) {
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
  ops.add(section, whileLoop);
  ops.add(section, parallelLoop);
  ops.add(section, forallLoop);
  ops.addTerminators<scf::ConditionOp, scf::ReduceOp, scf::ReduceReturnOp,
                     scf::InParallelOp>(section);

  ops.reads<scf::ForOp>({"unsignedCmp"});
  ops.reads<scf::ForallOp>(
      {"staticLowerBound", "staticUpperBound", "staticStep"});
  ops.waives<scf::ForallOp, scf::ParallelOp>("mapping",
                                             "it says where iterations run");
}

} // namespace tosatv
