// The instructions of a kernel, other than loops.

#include "semantics/eval/Machine.h"
#include "semantics/term/Arithmetic.h"
#include "semantics/term/Table.h"

#include "llvm/Support/SaveAndRestore.h"

namespace tosatv {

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

const Slot &Evaluator::Machine::compute(Frame &frame, unsigned slot) {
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
  Slot &result = frame.values[slot];
  execute(frame, instruction, result);
  // Loops and tensors of a high rank have many operands.
  constexpr size_t usualOperands = 6;
  size_t numOperands = instruction.operands.size() + instruction.store.size();
  charge(operatorCost * std::max<size_t>(1, numOperands / usualOperands) +
         result.lanes.size());
  return *(frame.known[slot] = &result);
}

void Evaluator::Machine::execute(Frame &frame, const Instruction &instruction,
                                 Slot &result) {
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
          if (input.generator && input.elements.empty())
            for (auto [i, bits] : llvm::enumerate(row.bits))
              bits = input.generator(first + i);
          else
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
    // A closed term's value outlives the rows that a sweep frees.
    if (&frame == &topFrame)
      result.lanes = row;
    else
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
      if (row.flags.empty() &&
          llvm::count(row.bits, isCondition) == std::ssize(row.bits))
        return true;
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

  // Errors are slow to make. That takes no fuel, which is set by an exact run.
  constexpr Work errorWork = 16;
  if (!applyToLanes(term, lanesOf(operands), result.lanes, latitude) &&
      (latitude.errorSeed != 0 || latitude.regroupsSums))
    countWork(errorWork * result.lanes.size());
  if (instruction.exponent)
    applySigmoid(term.sort(), get(frame, *instruction.exponent).view(),
                 result.lanes, latitude);
  // A read is far quicker along one dimension than along two.
  if (term.sort().isIndex() && result.lanes.flags.empty() &&
      llvm::all_equal(result.lanes.bits))
    result.lanes.bits.truncate(1);
}

void Evaluator::Machine::select(Frame &frame, const Instruction &instruction,
                                Slot &result) {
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
  std::vector<Slot> captures;
  if (llvm::all_of(*shape, [](int64_t size) { return size > 0; }))
    for (unsigned slot :
         ArrayRef(instruction.operands).drop_front(shape->size()))
      captures.emplace_back().assign(get(frame, slot));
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

void Evaluator::sweep(ArrayRef<Term> checks, ArrayRef<Term> results) {
  machine->sweep(checks, results);
}

uint64_t Evaluator::fingerprint(Term term, ArrayRef<int64_t> shape) {
  if (auto known = machine->fingerprints.find(term);
      known != machine->fingerprints.end() &&
      ArrayRef(known->second.first) == shape)
    return known->second.second;
  uint64_t sum = 0;
  Lanes one;
  forEachElement(term, shape, [&](Datum datum) {
    one.assign(datum);
    sum += fingerprintOf(term.sort().element(), one, 1);
  });
  return sum;
}

uint64_t Evaluator::spent() const { return machine->spent; }

void Evaluator::forEachInputRead(
    function_ref<void(size_t, uint64_t, size_t)> visit) const {
  for (auto [symbol, first, count] : machine->inputReads)
    visit(symbol, first, count);
}

} // namespace tosatv
