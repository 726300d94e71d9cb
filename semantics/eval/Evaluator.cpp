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

#include "semantics/eval/Evaluator.h"

#include "semantics/eval/Kernel.h"
#include "semantics/eval/Stores.h"
#include "semantics/term/Arithmetic.h"
#include "semantics/term/Table.h"

#include "llvm/Support/SaveAndRestore.h"

namespace tosatv {
namespace {

constexpr unsigned rowLengthLog2 = 9;
/// What one operator, one store and one tensor cost beyond their elements.
constexpr uint64_t operatorCost = 24, storeCost = 100, tensorCost = 4000;
/// Keeps the recursion within the stack of a worker.
constexpr unsigned maxDepth = 200'000;

struct Value {
  Lanes lanes;
  TensorValue tensor;
  std::vector<Value> tuple;

  /// If set, a row of a tensor that stands in for `lanes`.
  const Lanes *borrowed = nullptr;

  const Lanes &view() const { return borrowed ? *borrowed : lanes; }
  /// These two are for values that are not tuples.
  void assign(const Value &other) {
    lanes = other.view();
    tensor = other.tensor;
  }
  void swap(Value &other) noexcept {
    lanes.bits.swap(other.lanes.bits);
    lanes.flags.swap(other.lanes.flags);
    lanes.drifts.swap(other.lanes.drifts);
    lanes.isRun = other.lanes.isRun = false;
    std::swap(tensor, other.tensor);
  }
};

struct Frame {
  const Kernel *kernel = nullptr;
  std::vector<Value> values;
  /// Where each value is, once it is known.
  std::vector<const Value *> known;
  /// A loop captures on demand, from the instruction that runs it.
  Frame *parent = nullptr;
  ArrayRef<unsigned> parentSlots;
};

} // namespace

class Evaluator::Machine {
public:
  Machine(const Inputs &inputs, uint64_t budget, Latitude latitude,
          Machine *exact)
      : inputs(inputs), budget(budget), latitude(latitude), exact(exact) {
    topFrame.kernel = &top;
  }

  const Value &evaluate(Term term) {
    unsigned slot = compiler.compile(top, term);
    if (topFrame.values.size() < top.instructions.size()) {
      topFrame.values.resize(2 * top.instructions.size());
      topFrame.known.resize(topFrame.values.size());
      for (auto [known, value] : llvm::zip(topFrame.known, topFrame.values))
        known = known ? &value : nullptr;
    }
    return get(topFrame, slot);
  }

  void charge(uint64_t cost) {
    spent += cost;
    countWork(cost);
    if (spent > budget || depth > maxDepth)
      throw OverBudget();
  }

  uint64_t spent = 0;
  std::vector<std::tuple<size_t, uint64_t, size_t>> inputReads;

private:
  bool isTranscendental(Term term);

  const Value &get(Frame &frame, unsigned slot) {
    return frame.known[slot] ? *frame.known[slot] : compute(frame, slot);
  }
  const Value &compute(Frame &frame, unsigned slot);
  void execute(Frame &frame, const Instruction &instruction, Value &result);
  void select(Frame &frame, const Instruction &instruction, Value &result);
  void runLoop(Frame &frame, const Instruction &instruction, Value &result);
  std::unique_ptr<Frame> enterLoop(Frame &frame,
                                   const Instruction &instruction);
  bool runFold(Frame &frame, ArrayRef<int64_t> bounds, bool isChecked,
               Value &result);
  bool runWhile(Frame &frame, Value &result);
  bool checkIteration(Frame &frame, Lanes &status);
  void takeStep(Frame &frame, Value &scratch);
  TensorValue makeTensor(Frame &frame, const Instruction &instruction);
  Rows *makeMap(Frame &frame, const Instruction &instruction);
  Rows *makeStored(ArrayRef<int64_t> shape,
                   std::function<void(uint64_t, Lanes &)> fill);
  std::optional<SmallVector<int64_t>> boundsOf(Frame &frame,
                                               const Instruction &instruction);
  void fill(Value &value, Sort sort, Datum datum) {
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
};

bool Evaluator::Machine::isTranscendental(Term term) {
  if (auto found = transcendental.find(term); found != transcendental.end())
    return found->second;
  bool result = term.is(Op::Math) ||
                (latitude.regroupsSums && isFloatSum(term)) ||
                llvm::any_of(term.operands(),
                             [&](Term part) { return isTranscendental(part); });
  return transcendental[term] = result;
}

std::unique_ptr<Frame> Evaluator::Machine::acquire(const Kernel &kernel) {
  auto &spare = spareFrames[&kernel];
  std::unique_ptr<Frame> frame;
  if (spare.empty()) {
    frame = std::make_unique<Frame>();
    frame->kernel = &kernel;
    frame->values.resize(kernel.instructions.size());
    charge(tensorCost + 200 * kernel.instructions.size());
  } else {
    frame = std::move(spare.back());
    spare.pop_back();
  }
  frame->known.assign(kernel.instructions.size(), nullptr);
  for (size_t i = 0; i < kernel.variables.size(); ++i)
    frame->known[i] = &frame->values[i];
  return frame;
}

const Value &Evaluator::Machine::compute(Frame &frame, unsigned slot) {
  const Instruction &instruction = frame.kernel->instructions[slot];
  llvm::SaveAndRestore nested(depth, depth + 1);
  if (instruction.capture)
    return *(frame.known[slot] =
                 &get(*frame.parent, frame.parentSlots[*instruction.capture]));
  // In a loop, what merely passes an operand on makes no copy of it.
  if (Term term = instruction.term; frame.parent && term.is(Op::Sub) &&
                                    !term.sort().isFloat() &&
                                    term[1].isValue(0))
    return *(frame.known[slot] = &get(frame, instruction.operands[0]));
  if (instruction.term.is(Op::Select) && frame.parent)
    if (const Lanes &test = get(frame, instruction.operands[0]).view();
        test.isUniform() && test.flags.empty())
      return *(frame.known[slot] =
                   &get(frame, instruction.operands[test.bits[0] ? 1 : 2]));
  Value &result = frame.values[slot];
  execute(frame, instruction, result);
  charge(operatorCost + result.lanes.size());
  return *(frame.known[slot] = &result);
}

void Evaluator::Machine::execute(Frame &frame, const Instruction &instruction,
                                 Value &result) {
  Term term = instruction.term;
  ArrayRef<unsigned> operands = instruction.operands;
  auto lanesOf = [&](ArrayRef<unsigned> slots) {
    SmallVector<const Lanes *, 6> lanes;
    for (unsigned slot : slots)
      lanes.push_back(&get(frame, slot).view());
    return lanes;
  };

  switch (term.op()) {
  case Op::Const:
    return result.lanes.assign({term.payload()});
  case Op::Poison:
    return fill(result, term.sort(), {0, Datum::Poison});
  case Op::Opaque:
    return fill(result, term.sort(), {0, Datum::Unspecified});
  case Op::Splat:
    return fill(result, term.sort(), get(frame, operands[0]).view()[0]);
  case Op::Symbol: {
    const Input &input = inputs[term.payload()];
    if (!term.sort().isTensor())
      return result.lanes.assign(input.at(0));
    result.tensor =
        makeStored(input.shape, [=, this, &input](uint64_t first, Lanes &row) {
          inputReads.emplace_back(term.payload(), first, row.size());
          for (size_t i = 0; i < row.size(); ++i)
            row.set(i, input.at(first + i));
        });
    return;
  }
  case Op::Table:
    result.tensor =
        makeStored(term.table().shape(), [=](uint64_t first, Lanes &row) {
          for (size_t i = 0; i < row.size(); ++i)
            row.bits[i] = term.table()[first + i];
        });
    return;
  case Op::Read: {
    const Lanes &row =
        get(frame, operands[0])
            .tensor.read(lanesOf(operands.drop_front()), result.lanes);
    result.borrowed = &row == &result.lanes ? nullptr : &row;
    return;
  }
  case Op::Select:
    return select(frame, instruction, result);
  case Op::Result:
    return result.assign(get(frame, operands[0]).tuple[term.payload()]);
  case Op::Map:
  case Op::Named:
    result.tensor = exact && term.isClosed() && !isTranscendental(term)
                        ? exact->evaluate(term).tensor
                        : makeTensor(frame, instruction);
    return;
  case Op::All: {
    // In normal form a status is a condition, which is true when it passes.
    bool isCondition = term.sort().isBool();
    Datum status;
    if (!boundsOf(frame, instruction))
      return result.lanes.assign({0, Datum::Unspecified});
    makeMap(frame, instruction)->scan([&](const Lanes &row) {
      for (size_t i = 0; i < row.size(); ++i)
        status =
            bothStatuses(status, {row.bits[i] ^ isCondition, row[i].flags});
      return !surelyFails(status);
    });
    return result.lanes.assign({status.bits ^ isCondition, status.flags});
  }
  case Op::Fold:
  case Op::While:
    return runLoop(frame, instruction, result);
  case Op::Both:
    // What follows a failure may be too large to run, or never end.
    if (const Lanes &first = get(frame, operands[0]).view();
        first.isUniform() && first.bits[0] && first.flags.empty()) {
      result.lanes = first;
      return;
    }
    break;
  case Op::IsPoison:
  case Op::Require:
    break;
  default:
    if (!isStrict(term.op()))
      noMeaning(term.op(), term.sort());
  }

  applyToLanes(term, lanesOf(operands), result.lanes, latitude);
  if (instruction.exponent)
    applySigmoid(term.sort(), get(frame, *instruction.exponent).view(),
                 result.lanes, latitude);
  // A read is far quicker along one dimension than along two.
  if (term.sort().isIndex() && result.lanes.flags.empty() &&
      llvm::all_equal(result.lanes.bits))
    result.lanes.bits.truncate(1);
}

void Evaluator::Machine::select(Frame &frame, const Instruction &instruction,
                                Value &result) {
  Sort sort = instruction.term.sort();
  ArrayRef<unsigned> operands = instruction.operands;
  const Lanes &condition = get(frame, operands[0]).view();
  Datum first = condition[0];
  bool plain = condition.flags.empty() && llvm::all_equal(condition.bits);
  if (plain || (sort.isTensor() && !first.flags))
    result.assign(get(frame, operands[first.bits ? 1 : 2]));
  else if (sort.isTensor())
    fill(result, sort,
         first.has(Datum::Poison) ? Datum{0, first.flags} : Datum::anything());
  else
    selectLanes(sort, condition, get(frame, operands[1]).view(),
                get(frame, operands[2]).view(), result.lanes);
}

std::optional<SmallVector<int64_t>>
Evaluator::Machine::boundsOf(Frame &frame, const Instruction &instruction) {
  SmallVector<int64_t> bounds;
  for (size_t i = 0; i < instruction.kernel->binder->bounds.size(); ++i) {
    Datum bound = get(frame, instruction.operands[i]).view()[0];
    if (bound.flags)
      return std::nullopt;
    bounds.push_back(static_cast<int64_t>(bound.bits));
  }
  return bounds;
}

Rows *
Evaluator::Machine::makeStored(ArrayRef<int64_t> shape,
                               std::function<void(uint64_t, Lanes &)> fill) {
  return &tensors.emplace_back(
      shape, rowLengthLog2,
      [=, this](ArrayRef<int64_t> first, size_t, size_t count, Lanes &row) {
        charge(operatorCost + 16 * count);
        uint64_t position = 0;
        for (auto [i, size] : llvm::zip(first, shape))
          position = position * size + i;
        row.reset(count);
        fill(position, row);
      });
}

Rows *Evaluator::Machine::makeMap(Frame &frame,
                                  const Instruction &instruction) {
  const Kernel &kernel = *instruction.kernel;
  std::optional<SmallVector<int64_t>> shape = boundsOf(frame, instruction);
  if (!shape)
    return &tensors.emplace_back(Datum::anything());
  // An empty tensor must not run what it captures, which nothing has checked.
  std::vector<Value> captures;
  if (llvm::all_of(*shape, [](int64_t size) { return size > 0; }))
    for (unsigned slot :
         ArrayRef(instruction.operands).drop_front(shape->size()))
      captures.push_back(get(frame, slot));
  charge(tensorCost + 200 * captures.size());

  auto produce = [this, &kernel, captures = std::move(captures)](
                     ArrayRef<int64_t> first, size_t dimension, size_t count,
                     Lanes &row) {
    std::unique_ptr<Frame> inner = acquire(kernel);
    for (auto [term, value] : llvm::zip(kernel.captures, captures))
      inner->known[kernel.slots.lookup(term)] = &value;
    for (size_t d = 0; d < first.size(); ++d)
      inner->values[d].lanes.assignRun(first[d], d == dimension ? count : 1);
    row = get(*inner, kernel.roots[0]).view();
    charge(200 + 8 * row.size());
    release(std::move(inner));
  };
  return &tensors.emplace_back(*shape, kernel.diverges ? 0 : rowLengthLog2,
                               std::move(produce));
}

TensorValue Evaluator::Machine::makeTensor(Frame &frame,
                                           const Instruction &instruction) {
  ArrayRef<unsigned> parts = instruction.store;
  std::optional<SmallVector<int64_t>> shape;
  if (!parts.empty())
    shape = boundsOf(frame, instruction);
  if (!shape || llvm::any_of(*shape, [](int64_t size) { return size <= 0; }))
    return makeMap(frame, instruction);
  SmallVector<const Lanes *, 6> index;
  for (unsigned slot : parts.drop_front(2)) {
    index.push_back(&get(frame, slot).view());
    if (!index.back()->flags.empty())
      return makeMap(frame, instruction);
  }
  TensorValue old = get(frame, parts[0]).tensor;
  Datum value = get(frame, parts[1]).view()[0];
  charge(storeCost);
  if (old.stores && old.stores->continues(old.version, *shape))
    return old.stores->store(index, value);
  charge(tensorCost);
  return stores.emplace_back(old, *shape).store(index, value);
}

/// A status passes as 0. In normal form it is a condition, and passes as true.
static uint64_t passingBitsOf(const Binder &loop) {
  return loop.body.sort().isBool();
}

/// Exchanges the accumulators of a loop's frame with the first values of
/// `tuple`.
static void swapAccumulators(Frame &frame, std::vector<Value> &tuple) {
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
void Evaluator::Machine::takeStep(Frame &frame, Value &scratch) {
  const Kernel &kernel = *frame.kernel;
  for (size_t i = 0; i < kernel.binder->steps.size(); ++i)
    scratch.tuple[i].assign(get(frame, kernel.roots[i]));
  swapAccumulators(frame, scratch.tuple);
}

// These two leave the last accumulators in `frame`, and the status in `result`.
// They give false if the loop stopped short.

bool Evaluator::Machine::runFold(Frame &frame, ArrayRef<int64_t> bounds,
                                 bool isChecked, Value &result) {
  if (llvm::any_of(bounds, [](int64_t bound) { return bound <= 0; }))
    return true;
  while (true) {
    charge(operatorCost + frame.kernel->instructions.size());
    if (isChecked && !checkIteration(frame, result.tuple.back().lanes))
      return false;
    takeStep(frame, result);
    std::optional<int> changed = advanceIndices(frame, bounds);
    if (!changed)
      return true;
    forgetFrom(frame, *changed);
  }
}

bool Evaluator::Machine::runWhile(Frame &frame, Value &result) {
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
                                 Value &result) {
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

Evaluator::Evaluator(const Inputs &inputs, uint64_t budget, Latitude latitude,
                     Evaluator *exact)
    : machine(std::make_unique<Machine>(
          inputs, budget, latitude, exact ? exact->machine.get() : nullptr)) {}

Evaluator::~Evaluator() = default;

Datum Evaluator::scalar(Term term) { return machine->evaluate(term).view()[0]; }

Datum Evaluator::element(Term tensor, ArrayRef<int64_t> index) {
  SmallVector<Lanes, 6> lanes(index.size());
  SmallVector<const Lanes *, 6> pointers;
  for (auto [one, i] : llvm::zip(lanes, index)) {
    one.assign({static_cast<uint64_t>(i)});
    pointers.push_back(&one);
  }
  Lanes result;
  machine->charge(2 * operatorCost);
  return machine->evaluate(tensor).tensor.read(pointers, result)[0];
}

void Evaluator::forEachElement(Term term, ArrayRef<int64_t> shape,
                               function_ref<void(Datum)> visit) {
  if (!term.sort().isTensor())
    return visit(scalar(term));
  TensorValue tensor = machine->evaluate(term).tensor;
  SmallVector<Lanes, 6> lanes(shape.size());
  SmallVector<const Lanes *, 6> pointers(llvm::make_pointer_range(lanes));
  Rows(
      shape, rowLengthLog2,
      [&](ArrayRef<int64_t> first, size_t dimension, size_t count, Lanes &row) {
        for (size_t d = 0; d < first.size(); ++d)
          lanes[d].assignRun(first[d], d == dimension ? count : 1);
        const Lanes &elements = tensor.read(pointers, row);
        for (size_t lane = 0; lane < count; ++lane)
          visit(elements[lane]);
      })
      .scan([](const Lanes &) { return true; });
}

uint64_t Evaluator::spent() const { return machine->spent; }

void Evaluator::forEachInputRead(
    function_ref<void(size_t, uint64_t, size_t)> visit) const {
  for (auto [symbol, first, count] : machine->inputReads)
    visit(symbol, first, count);
}

} // namespace tosatv
