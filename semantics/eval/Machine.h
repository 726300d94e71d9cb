// Runs kernels, on demand and a row of elements at a time.
//
// Each binder has a kernel, with a slot for each of its terms. A frame is one
// run of a kernel. The invariant is that a slot which the frame knows holds the
// value of its term at the frame's present variables. A slot is computed when
// it is first asked for, so an arm that no lane selects is never run. When an
// index of a loop moves, the slots that use it or a later variable are
// forgotten, and the others are kept. In
//
//   tensor(i < 1000: fold(j < 3, k < 5, s from 0: s + x[i, j] * y[k]))
//
// a read of the tensor computes one row, with a lane for each of up to 512
// values of i. The fold runs once for all the lanes. It captures i, x and y,
// and reads x[i, j] 3 times and y[k] 15 times. If the bounds of a loop, or a
// tensor, could differ from lane to lane, a row has only one.

#pragma once

#include "semantics/eval/Evaluator.h"
#include "semantics/eval/Kernel.h"
#include "semantics/eval/Products.h"
#include "semantics/eval/Stores.h"

namespace tosatv {

constexpr unsigned rowLengthLog2 = 9;
/// What one operator, one store and one tensor cost beyond their elements.
constexpr uint64_t operatorCost = 24, storeCost = 100, tensorCost = 4000;
/// Keeps the recursion within the stack of a worker.
constexpr unsigned maxDepth = 200'000;

struct Slot {
  Lanes lanes;
  TensorValue tensor;
  std::vector<Slot> tuple;

  /// If set, a row of a tensor that stands in for `lanes`.
  const Lanes *borrowed = nullptr;

  const Lanes &view() const { return borrowed ? *borrowed : lanes; }
  /// These two are for values that are not tuples.
  void assign(const Slot &other) {
    lanes = other.view();
    tensor = other.tensor;
  }
  void swap(Slot &other) noexcept {
    lanes.bits.swap(other.lanes.bits);
    lanes.flags.swap(other.lanes.flags);
    lanes.drifts.swap(other.lanes.drifts);
    lanes.isRun = other.lanes.isRun = false;
    std::swap(tensor, other.tensor);
  }
};

struct Frame {
  const Kernel *kernel = nullptr;
  std::vector<Slot> values;
  /// Where each value is, once it is known.
  std::vector<const Slot *> known;
  /// A loop captures on demand, from the instruction that runs it.
  Frame *parent = nullptr;
  ArrayRef<unsigned> parentSlots;
};

class Evaluator::Machine {
public:
  Machine(const Inputs &inputs, uint64_t budget, Latitude latitude,
          Machine *exact)
      : inputs(inputs), budget(budget), latitude(latitude), exact(exact) {
    topFrame.kernel = &top;
  }

  const Slot &evaluate(Term term) {
    unsigned slot = compiler.compile(top, term);
    if (topFrame.values.size() < top.instructions.size()) {
      topFrame.values.resize(2 * top.instructions.size());
      topFrame.known.resize(topFrame.values.size());
      for (auto [known, value] : llvm::zip(topFrame.known, topFrame.values))
        known = known ? &value : nullptr;
    }
    return get(topFrame, slot);
  }

  void sweep(ArrayRef<Term> checks, ArrayRef<Term> results);

  void charge(uint64_t cost) {
    spent += cost;
    countWork(cost);
    if (spent > budget || depth > maxDepth)
      throw OverBudget();
  }

  uint64_t spent = 0;
  std::vector<std::tuple<size_t, uint64_t, size_t>> inputReads;
  /// Of each tensor that a sweep has computed whole.
  llvm::DenseMap<Term, std::pair<SmallVector<int64_t>, uint64_t>> fingerprints;

private:
  bool isTranscendental(Term term);
  bool isWorthSweeping(ArrayRef<Term> steps);

  const Slot &get(Frame &frame, unsigned slot) {
    return frame.known[slot] ? *frame.known[slot] : compute(frame, slot);
  }
  const Slot &compute(Frame &frame, unsigned slot);
  void execute(Frame &frame, const Instruction &instruction, Slot &result);
  void select(Frame &frame, const Instruction &instruction, Slot &result);
  void runLoop(Frame &frame, const Instruction &instruction, Slot &result);
  std::unique_ptr<Frame> enterLoop(Frame &frame,
                                   const Instruction &instruction);
  bool runFold(Frame &frame, ArrayRef<int64_t> bounds, bool isChecked,
               Slot &result);
  bool runWhile(Frame &frame, Slot &result);
  bool addProducts(Frame &frame, int64_t count);
  const Matrix *matrixOf(Frame &frame, const FactorSlots &factor,
                         int64_t count);
  bool checkIteration(Frame &frame, Lanes &status);
  void takeStep(Frame &frame, Slot &scratch);
  TensorValue makeTensor(Frame &frame, const Instruction &instruction);
  Rows *makeMap(Frame &frame, const Instruction &instruction);
  Rows *makeStored(ArrayRef<int64_t> shape,
                   std::function<void(uint64_t, Lanes &)> fill);
  std::optional<SmallVector<int64_t>> boundsOf(Frame &frame,
                                               const Instruction &instruction);
  void fill(Slot &value, Sort sort, Datum datum) {
    if (sort.isTensor())
      value.tensor = &tensors.emplace_back(datum);
    else
      value.lanes.assign(datum);
  }

  /// Frames are reused, so that their rows need no new memory.
  std::unique_ptr<Frame> acquire(const Kernel &kernel);
  void release(std::unique_ptr<Frame> frame) {
    spareFrames[frame->kernel].push_back(std::move(frame));
  }

  const Inputs &inputs;
  uint64_t budget;
  Latitude latitude;
  Machine *exact;
  llvm::DenseMap<Term, bool> transcendental;
  unsigned depth = 0;

  KernelCompiler compiler{/*marksSigmoids=*/latitude.errorSeed != 0};
  Kernel top;
  Frame topFrame;
  llvm::DenseMap<const Kernel *, std::vector<std::unique_ptr<Frame>>>
      spareFrames;
  std::deque<Rows> tensors;
  std::deque<Stores> stores;
  /// By the factor, and by the values that it depends on.
  std::map<SmallVector<uint64_t, 12>, std::optional<Matrix>> matrices;
  uint64_t numMatrixElements = 0;
};

} // namespace tosatv
