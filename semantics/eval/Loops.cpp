// Runs a loop for all the lanes of a row at once.

#include "semantics/eval/Machine.h"

namespace tosatv {

/// A status passes as 0. In normal form it is a condition, and passes as true.
static uint64_t passingBitsOf(const Binder &loop) {
  return loop.body.sort().isBool();
}

/// Exchanges the accumulators of a loop's frame with the first values of
/// `tuple`.
static void swapAccumulators(Frame &frame, std::vector<Slot> &tuple) {
  const Binder &loop = *frame.kernel->binder;
  for (size_t i = 0; i < loop.steps.size(); ++i)
    frame.values[loop.indices.size() + i].swap(tuple[i]);
}

/// Moves the indices on, in lexicographic order. Gives the first one that has
/// changed, or none after the last iteration.
static std::optional<int> advanceIndices(Frame &frame,
                                         ArrayRef<int64_t> bounds) {
  for (size_t d = bounds.size(); d-- > 0;) {
    uint64_t &index = frame.values[d].lanes.bits[0];
    if (++index < static_cast<uint64_t>(bounds[d]))
      return static_cast<int>(d);
    index = 0;
  }
  return std::nullopt;
}

/// Forgets each value that uses variable `first`, or a later one.
static void forgetFrom(Frame &frame, int first) {
  const Kernel &kernel = *frame.kernel;
  for (size_t slot = kernel.variables.size(); slot < frame.known.size(); ++slot)
    if (kernel.instructions[slot].level >= first)
      frame.known[slot] = nullptr;
}

/// A frame for the first iteration of a loop.
std::unique_ptr<Frame>
Evaluator::Machine::enterLoop(Frame &frame, const Instruction &instruction) {
  const Kernel &kernel = *instruction.kernel;
  size_t numIndices = kernel.binder->indices.size();
  std::unique_ptr<Frame> inner = acquire(kernel);
  inner->parent = &frame;
  inner->parentSlots =
      ArrayRef(instruction.operands).drop_front(kernel.variables.size());
  for (size_t i = 0; i < numIndices; ++i)
    inner->values[i].lanes.assign({0});
  for (size_t i = numIndices; i < kernel.variables.size(); ++i)
    inner->values[i].assign(get(frame, instruction.operands[i]));
  return inner;
}

/// Adds the check of this iteration to `status`, in which 0 passes. Gives false
/// if the loop has failed for every lane.
bool Evaluator::Machine::checkIteration(Frame &frame, Lanes &status) {
  const Binder &loop = *frame.kernel->binder;
  uint64_t passes = passingBitsOf(loop);
  const Lanes &check =
      get(frame, frame.kernel->roots[loop.steps.size()]).view();
  if (check.flags.empty() &&
      llvm::all_of(check.bits, [&](uint64_t bits) { return bits == passes; }))
    return true;
  Lanes earlier = status;
  status.reset(std::max(earlier.size(), check.size()));
  for (size_t i = 0; i < status.size(); ++i)
    status.set(
        i, bothStatuses(earlier[i], {check[i].bits ^ passes, check[i].flags}));
  return !status.isUniform() || !surelyFails(status[0]);
}

/// Each step reads the old accumulators, so the new ones wait in `scratch`.
void Evaluator::Machine::takeStep(Frame &frame, Slot &scratch) {
  const Kernel &kernel = *frame.kernel;
  for (size_t i = 0; i < kernel.binder->steps.size(); ++i)
    scratch.tuple[i].assign(get(frame, kernel.roots[i]));
  swapAccumulators(frame, scratch.tuple);
}

// These two leave the last accumulators in `frame`, and the status in `result`.
// They give false if the loop stopped short.

bool Evaluator::Machine::runFold(Frame &frame, ArrayRef<int64_t> bounds,
                                 bool isChecked, Slot &result) {
  if (llvm::any_of(bounds, [](int64_t bound) { return bound <= 0; }))
    return true;
  bool mayAddProducts = !frame.kernel->products.empty() && bounds.back() > 2 &&
                        !isChecked && !latitude.takesEachStep &&
                        !latitude.regroupsSums && !latitude.roundsLoosely &&
                        !latitude.followsCrossings;
  while (true) {
    charge(operatorCost + frame.kernel->instructions.size());
    if (isChecked && !checkIteration(frame, result.tuple.back().lanes))
      return false;
    if (mayAddProducts && frame.values[bounds.size() - 1].lanes.bits[0] == 0 &&
        addProducts(frame, bounds.back()))
      frame.values[bounds.size() - 1].lanes.bits[0] = bounds.back() - 1;
    else
      takeStep(frame, result);
    std::optional<int> changed = advanceIndices(frame, bounds);
    if (!changed)
      return true;
    forgetFrom(frame, *changed);
  }
}

bool Evaluator::Machine::runWhile(Frame &frame, Slot &result) {
  Lanes &status = result.tuple.back().lanes;
  while (true) {
    charge(operatorCost + frame.kernel->instructions.size());
    // It is always checked, since after a failure it may never end.
    if (!checkIteration(frame, status))
      return false;
    Datum goesOn = get(frame, frame.kernel->roots.back()).view()[0];
    if (goesOn.flags) {
      status.assign({0, Datum::Unspecified});
      return false;
    }
    if (!goesOn.bits)
      return true;
    takeStep(frame, result);
    forgetFrom(frame, 0);
  }
}

/// The result is a tuple of the last accumulators, and then the status.
void Evaluator::Machine::runLoop(Frame &frame, const Instruction &instruction,
                                 Slot &result) {
  const Binder &loop = *instruction.kernel->binder;
  result.tuple.resize(loop.steps.size() + 1);
  Lanes &status = result.tuple.back().lanes;
  auto leaveUnspecified = [&] {
    for (auto [value, init] : llvm::zip(result.tuple, loop.inits))
      fill(value, init.sort(), Datum::anything());
  };

  std::optional<SmallVector<int64_t>> bounds = boundsOf(frame, instruction);
  if (!bounds) {
    status.assign({0, Datum::Unspecified});
    return leaveUnspecified();
  }
  std::unique_ptr<Frame> inner = enterLoop(frame, instruction);
  status.assign({0});
  bool isComplete =
      loop.op == Op::While
          ? runWhile(*inner, result)
          : runFold(*inner, *bounds, instruction.isChecked, result);
  swapAccumulators(*inner, result.tuple);
  for (uint64_t &bits : status.bits)
    bits ^= passingBitsOf(loop);
  if (!isComplete)
    leaveUnspecified();
  release(std::move(inner));
}

} // namespace tosatv
