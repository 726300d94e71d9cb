#include "semantics/eval/Evaluator.h"

#include "semantics/eval/Errors.h"
#include "semantics/term/Arithmetic.h"
#include "semantics/term/Table.h"

#include "llvm/Support/SaveAndRestore.h"

namespace tosatv {
namespace {

constexpr unsigned rowLengthLog2 = 9;
/// What one operator, and one tensor, cost beyond their elements.
constexpr uint64_t operatorCost = 24, tensorCost = 4000;
/// Keeps the recursion within the stack of a worker.
constexpr unsigned maxDepth = 200'000;

struct Kernel;

struct Instruction {
  Term term;
  /// For a binder: its bounds and initial values, then what it captures.
  SmallVector<unsigned, 3> operands;
  const Kernel *kernel = nullptr;
  /// For a term from outside the kernel: its place among the captures.
  std::optional<unsigned> capture;
  /// For a sigmoid in a run with errors: the argument of its exponential.
  std::optional<unsigned> exponent;
  /// The last index of the binder whose change makes the value stale.
  int level = -1;
  /// For a loop: whether anything asks for its status.
  bool isChecked = false;
};

/// The scoped parts of a binder. What does not use the binder's variables is
/// captured from outside, and so is computed once.
struct Kernel {
  std::optional<Binder> binder;
  Terms variables, captures;
  std::deque<Instruction> instructions;
  llvm::DenseMap<Term, unsigned> slots;
  /// The steps, then the body, then the condition.
  SmallVector<unsigned> roots;
  /// Whether control flow or a tensor may differ from one element to the next.
  bool diverges = false;
  /// The bounds of the loops in it, at any depth.
  Terms innerBounds;
};

struct Value {
  Lanes lanes;
  Rows *tensor = nullptr;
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
    unsigned slot = compile(top, term);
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
    if (spent > budget || depth > maxDepth)
      throw OverBudget();
  }

  uint64_t spent = 0;
  std::vector<std::tuple<size_t, uint64_t, size_t>> inputReads;

private:
  unsigned compile(Kernel &kernel, Term term);
  const Kernel &kernelOf(Term binder);
  bool isTranscendental(Term term);

  const Value &get(Frame &frame, unsigned slot) {
    return frame.known[slot] ? *frame.known[slot] : compute(frame, slot);
  }
  const Value &compute(Frame &frame, unsigned slot);
  void execute(Frame &frame, const Instruction &instruction, Value &result);
  void select(Frame &frame, const Instruction &instruction, Value &result);
  void runLoop(Frame &frame, const Instruction &instruction, Value &result);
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

  Kernel top;
  Frame topFrame;
  llvm::DenseMap<Term, std::unique_ptr<Kernel>> kernels;
  llvm::DenseMap<const Kernel *, std::vector<std::unique_ptr<Frame>>>
      spareFrames;
  std::deque<Rows> tensors;
};

unsigned Evaluator::Machine::compile(Kernel &kernel, Term term) {
  if (auto found = kernel.slots.find(term); found != kernel.slots.end())
    return found->second;

  Instruction instruction;
  instruction.term = term;
  for (auto [i, variable] : llvm::enumerate(kernel.variables))
    if (term.uses(variable))
      instruction.level = static_cast<int>(i);

  if (kernel.binder && instruction.level < 0) {
    instruction.capture = kernel.captures.size();
    kernel.captures.push_back(term);
  } else if (isBinder(term.op())) {
    instruction.kernel = &kernelOf(term);
    size_t count = instruction.kernel->variables.size();
    for (Term operand : term.operands().slice(count, count))
      instruction.operands.push_back(compile(kernel, operand));
    for (Term operand : instruction.kernel->captures)
      instruction.operands.push_back(compile(kernel, operand));
    Terms bounds = Binder(term).bounds;
    bounds.append(instruction.kernel->innerBounds);
    kernel.innerBounds.append(bounds);
    kernel.diverges |= !term.is(Op::Fold) || instruction.kernel->diverges ||
                       llvm::any_of(bounds, [&](Term bound) {
                         return bound.usesAny(kernel.variables);
                       });
  } else if (term.is(Op::Result) &&
             term.payload() == Binder(term[0]).inits.size()) {
    // The status gets a run of its own, so that values do not pay for checks.
    Instruction checked = kernel.instructions[compile(kernel, term[0])];
    checked.isChecked = true;
    instruction.operands.push_back(kernel.instructions.size());
    kernel.instructions.push_back(std::move(checked));
  } else if (!term.is(Op::Var) && !term.is(Op::Opaque)) {
    for (Term operand : term.operands())
      instruction.operands.push_back(compile(kernel, operand));
    if (Term exponent = latitude.errorSeed ? exponentOfSigmoid(term) : Term())
      instruction.exponent = compile(kernel, exponent);
  }
  kernel.diverges |= !instruction.capture && term.sort().isTensor();
  kernel.instructions.push_back(std::move(instruction));
  return kernel.slots[term] = kernel.instructions.size() - 1;
}

const Kernel &Evaluator::Machine::kernelOf(Term term) {
  if (auto found = kernels.find(term); found != kernels.end())
    return *found->second;
  auto kernel = std::make_unique<Kernel>();
  Binder &binder = kernel->binder.emplace(term);
  kernel->variables = binder.variables();
  // Variable i lives in slot i.
  for (Term variable : kernel->variables)
    compile(*kernel, variable);
  binder.forEachScoped(
      [&](Term part) { kernel->roots.push_back(compile(*kernel, part)); });
  return *(kernels[term] = std::move(kernel));
}

bool Evaluator::Machine::isTranscendental(Term term) {
  if (auto found = transcendental.find(term); found != transcendental.end())
    return found->second;
  bool result = term.is(Op::Math) ||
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
            .tensor->read(lanesOf(operands.drop_front()), result.lanes);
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
                        : makeMap(frame, instruction);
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
      return status.bits == 0;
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
         {0, first.has(Datum::Poison) ? first.flags
                                      : uint8_t(Datum::Unspecified)});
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
    return &tensors.emplace_back(Datum{0, Datum::Unspecified});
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

void Evaluator::Machine::runLoop(Frame &frame, const Instruction &instruction,
                                 Value &result) {
  const Kernel &kernel = *instruction.kernel;
  const Binder &loop = *kernel.binder;
  size_t numIndices = loop.indices.size(), numSteps = loop.steps.size();
  bool isCondition = loop.body.sort().isBool();
  // A while loop that has failed a check may never end.
  bool isChecked = instruction.isChecked || loop.op == Op::While;
  result.tuple.resize(numSteps + 1);
  Lanes &status = result.tuple.back().lanes;
  auto giveUp = [&] {
    for (auto [value, init] : llvm::zip(result.tuple, loop.inits))
      fill(value, init.sort(), {0, Datum::Unspecified});
  };

  std::optional<SmallVector<int64_t>> bounds = boundsOf(frame, instruction);
  if (!bounds) {
    status.assign({0, Datum::Unspecified});
    return giveUp();
  }
  std::unique_ptr<Frame> inner = acquire(kernel);
  inner->parent = &frame;
  inner->parentSlots =
      ArrayRef(instruction.operands).drop_front(kernel.variables.size());
  for (size_t i = 0; i < numIndices; ++i)
    inner->values[i].lanes.assign({0});
  for (size_t i = numIndices; i < kernel.variables.size(); ++i)
    inner->values[i].assign(get(frame, instruction.operands[i]));

  status.assign({0});
  bool running = llvm::all_of(*bounds, [](int64_t bound) { return bound > 0; });
  bool lost = false;
  while (running) {
    charge(operatorCost + kernel.instructions.size());
    const Lanes &check =
        isChecked ? get(*inner, kernel.roots[numSteps]).view() : status;
    if (isChecked &&
        (!check.flags.empty() || llvm::any_of(check.bits, [&](uint64_t bits) {
          return bits != isCondition;
        }))) {
      Lanes earlier = status;
      status.reset(std::max(earlier.size(), check.size()));
      for (size_t i = 0; i < status.size(); ++i)
        status.set(i, bothStatuses(earlier[i], {check[i].bits ^ isCondition,
                                                check[i].flags}));
      lost = status.isUniform() && status.bits[0] != 0;
      if (lost)
        break;
    }
    if (loop.op == Op::While) {
      Datum goesOn = get(*inner, kernel.roots.back()).view()[0];
      lost = goesOn.flags != 0;
      if (lost)
        status.assign({0, Datum::Unspecified});
      if (lost || !goesOn.bits)
        break;
    }

    for (size_t i = 0; i < numSteps; ++i)
      result.tuple[i].assign(get(*inner, kernel.roots[i]));
    for (size_t i = 0; i < numSteps; ++i)
      inner->values[numIndices + i].swap(result.tuple[i]);

    int changed = static_cast<int>(numIndices) - 1;
    for (; changed >= 0; --changed) {
      uint64_t &i = inner->values[changed].lanes.bits[0];
      if (++i < static_cast<uint64_t>((*bounds)[changed]))
        break;
      i = 0;
    }
    running = changed >= 0 || loop.op == Op::While;
    for (size_t slot = kernel.variables.size(); slot < inner->known.size();
         ++slot)
      if (kernel.instructions[slot].level >= std::max(changed, 0))
        inner->known[slot] = nullptr;
  }

  for (size_t i = 0; i < numSteps; ++i)
    inner->values[numIndices + i].swap(result.tuple[i]);
  for (uint64_t &bits : status.bits)
    bits ^= isCondition;
  if (lost)
    giveUp();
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
  return machine->evaluate(tensor).tensor->read(pointers, result)[0];
}

void Evaluator::forEachElement(Term term, ArrayRef<int64_t> shape,
                               function_ref<void(Datum)> visit) {
  if (!term.sort().isTensor())
    return visit(scalar(term));
  Rows *tensor = machine->evaluate(term).tensor;
  SmallVector<Lanes, 6> lanes(shape.size());
  SmallVector<const Lanes *, 6> pointers(llvm::make_pointer_range(lanes));
  Rows(
      shape, rowLengthLog2,
      [&](ArrayRef<int64_t> first, size_t dimension, size_t count, Lanes &row) {
        for (size_t d = 0; d < first.size(); ++d)
          lanes[d].assignRun(first[d], d == dimension ? count : 1);
        const Lanes &elements = tensor->read(pointers, row);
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
