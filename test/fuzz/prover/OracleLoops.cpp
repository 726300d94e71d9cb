// The oracle's scf and linalg ops.

#include "test/fuzz/prover/Oracle.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace fuzz {

static int64_t countTrips(Machine &m, int64_t lower, int64_t upper,
                          int64_t step) {
  if (step <= 0)
    undefined("a step that is not positive");
  if (upper <= lower)
    return 0;
  uint64_t span = static_cast<uint64_t>(upper) - lower;
  auto trips = static_cast<int64_t>(
      std::min<uint64_t>((span - 1) / step, INT32_MAX) + 1);
  m.longestLoop = std::max(m.longestLoop, trips);
  if (trips > 1000)
    undecided("too long");
  return trips;
}

static Objects forLoop(Machine &m, scf::ForOp op) {
  if (op.getUnsignedCmp())
    undecided("an unsigned loop");
  unsigned width = widthOf(op.getInductionVar().getType());
  int64_t lower = m.definite(op.getLowerBound()),
          step = m.definite(op.getStep()),
          trips = countTrips(m, lower, m.definite(op.getUpperBound()), step);
  if (width < 64 && lower + trips * step > llvm::maxIntN(width))
    undefined("a counter that wraps");
  if (lower + static_cast<__int128_t>(trips) * step > INT64_MAX)
    undecided("a counter of 64 bits that wraps");
  Objects state = m[op.getInitArgs()];
  for (uint64_t counter = lower; trips-- > 0; counter += step) {
    state.insert(state.begin(), Scalar{counter & llvm::maxUIntN(width)});
    state = m.run(op.getRegion(), state);
  }
  return state;
}

static Objects whileLoop(Machine &m, scf::WhileOp op) {
  Objects state = m[op.getInits()];
  for (int64_t trips = 1;; ++trips) {
    m.longestLoop = std::max(m.longestLoop, trips);
    state = m.run(op.getBefore(), state);
    state.erase(state.begin());
    if (!m.definite(op.getConditionOp().getCondition()))
      return state;
    state = m.run(op.getAfter(), state);
  }
}

/// Runs the iterations in order, and watches for races between them.
static void inParallel(Machine &m, LoopLikeOpInterface op,
                       function_ref<void(Objects)> body) {
  Sizes lower = m.allDefinite(*op.getLoopLowerBounds()),
        upper = m.allDefinite(*op.getLoopUpperBounds()),
        steps = m.allDefinite(*op.getLoopSteps()), trips;
  for (auto [first, end, step] : llvm::zip_equal(lower, upper, steps))
    trips.push_back(countTrips(m, first, end, step));
  m.parallelLoops.emplace_back();
  forEachIndex(trips, [&](Sizes index) {
    for (auto [i, first, step] : llvm::zip_equal(index, lower, steps))
      i = first + i * step;
    ++m.parallelLoops.back().iteration;
    body(asObjects(index));
  });
  m.parallelLoops.pop_back();
}

static bool isPlainCombiner(Block &block) {
  using namespace arith;
  Operation *op = block.getTerminator()->getOperand(0).getDefiningOp();
  auto flags = dyn_cast_if_present<ArithIntegerOverflowFlagsInterface>(op);
  return isa_and_present<AddIOp, MulIOp, AndIOp, OrIOp, XOrIOp, MinSIOp,
                         MaxSIOp, MinUIOp, MaxUIOp, AddFOp, MulFOp>(op) &&
         !(flags && (flags.hasNoSignedWrap() || flags.hasNoUnsignedWrap())) &&
         llvm::all_of(block.getArguments(), [&](Value argument) {
           return llvm::is_contained(op->getOperands(), argument);
         });
}

static Objects parallelLoop(Machine &m, scf::ParallelOp op) {
  auto combiners = op.getBody()->getTerminator()->getRegions();
  for (Region &combiner : combiners)
    if (!isPlainCombiner(combiner.front()))
      undecided("a combiner that may depend on the order");
  Objects totals = m[op.getInitVals()];
  inParallel(m, op, [&](const Objects &index) {
    Objects values = m.run(op.getRegion(), index);
    for (auto [total, value, combiner] :
         llvm::zip_equal(totals, values, combiners))
      total = m.run(combiner, {total, value})[0];
  });
  return totals;
}

static Objects forallLoop(Machine &m, scf::ForallOp op) {
  Objects shared = m[op.getOutputs()];
  for (Object &output : shared)
    output = m.clone(output, Storage::Tensor);
  inParallel(m, op, [&](Objects arguments) {
    llvm::append_range(arguments, shared);
    m.run(op.getRegion(), arguments);
    for (Operation &yielding : op.getTerminator().getYieldingOps()) {
      auto insert = cast<tensor::ParallelInsertSliceOp>(yielding);
      m.copy(m.clone(m[insert.getSource()], Storage::Tensor),
             sliceOf(m, insert, m[insert.getDest()], insert.getDroppedDims()));
    }
  });
  return shared;
}

static Objects structured(Machine &m, linalg::LinalgOp op) {
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  Objects operands = m[op->getOperands()], results;
  size_t numInputs = op.getNumDpsInputs();
  Sizes bounds(op.getNumLoops(), -1);
  for (auto [n, map, operand] : llvm::enumerate(maps, operands)) {
    for (auto [expr, size] : llvm::zip_equal(map.getResults(), operand.shape))
      if (auto dim = dyn_cast<AffineDimExpr>(expr)) {
        int64_t known = std::exchange(bounds[dim.getPosition()], size);
        if (known >= 0 && known != size)
          undefined("sizes that disagree");
      }
    if (n >= numInputs && isa<TensorType>(op->getOperand(n).getType()))
      results.push_back(operand = m.clone(operand, Storage::Tensor));
  }
  if (llvm::is_contained(bounds, -1))
    undecided("a loop that no operand bounds");

  auto iterators = op.getIteratorTypesArray();
  m.parallelLoops.emplace_back();
  forEachIndex(bounds, [&](const Sizes &point) {
    int64_t iteration = 0;
    for (auto [i, bound, kind] : llvm::zip_equal(point, bounds, iterators))
      if (kind == utils::IteratorType::parallel)
        iteration = iteration * bound + i;
    m.parallelLoops.back().iteration = iteration;
    m.points[op] = point;
    auto indexOf = [&](size_t n) {
      Sizes index;
      for (AffineExpr expr : maps[n].getResults())
        index.push_back(static_cast<int64_t>(evaluate(expr, point, {}).bits));
      return index;
    };
    Objects elements;
    for (BlockArgument argument : op.getBlock()->getArguments()) {
      size_t n = argument.getArgNumber();
      elements.push_back(!operands[n].storage ? operands[n].scalar
                         : argument.use_empty()
                             ? operands[n].at(indexOf(n))
                             : m.load(operands[n], indexOf(n)));
    }
    size_t n = numInputs;
    for (const Object &value : m.run(op->getRegion(0), elements)) {
      m.store(operands[n], indexOf(n), value.scalar);
      ++n;
    }
  });
  m.parallelLoops.pop_back();
  return results;
}

void addLoopOps(Meanings &ops) {
  ops.add<scf::IfOp>([](Machine &m, scf::IfOp op) {
    return m.run(op->getRegion(m.definite(op.getCondition()) ? 0 : 1), {});
  });
  ops.add<scf::ForOp>(forLoop);
  ops.add<scf::WhileOp>(whileLoop);
  ops.add<scf::ParallelOp>(parallelLoop);
  ops.add<scf::ForallOp>(forallLoop);
  ops.add<linalg::GenericOp, linalg::FillOp, linalg::MapOp, linalg::CopyOp>(
      structured);
  ops.add<linalg::IndexOp>([](Machine &m, linalg::IndexOp op) {
    return Scalar{
        static_cast<uint64_t>(m.points[op->getParentOp()][op.getDim()])};
  });
}

} // namespace fuzz
