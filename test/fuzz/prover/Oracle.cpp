// The machine: values, memory, and the walk over a region.

#include "test/fuzz/prover/Oracle.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace fuzz {

constexpr int64_t maxSteps = 20'000, maxCells = 4096;

void undefined(StringRef reason) { throw Run{Run::Undefined, reason.str()}; }
void undecided(StringRef reason) { throw Run{Run::Undecided, reason.str()}; }

unsigned widthOf(Type type) {
  type = getElementTypeOrSelf(type);
  return type.isIndex() ? 64 : type.getIntOrFloatBitWidth();
}

void forEachIndex(const Sizes &shape, function_ref<void(const Sizes &)> visit) {
  if (llvm::any_of(shape, [](int64_t size) { return size <= 0; }))
    return;
  Sizes index(shape.size());
  for (bool isDone = false; !isDone;) {
    visit(index);
    size_t d = shape.size();
    for (; d > 0 && ++index[d - 1] == shape[d - 1]; --d)
      index[d - 1] = 0;
    isDone = d == 0;
  }
}

Objects asObjects(const Sizes &index) {
  Objects objects;
  for (int64_t i : index)
    objects.push_back(Scalar{static_cast<uint64_t>(i)});
  return objects;
}

Object::Object(const Sizes &shape, Storage::State state)
    : shape(shape), strides(shape) {
  int64_t count = 1;
  for (size_t d = shape.size(); d-- > 0;) {
    if (shape[d] < 0)
      undefined("a negative size");
    strides[d] = count;
    count *= std::min<int64_t>(shape[d], maxCells + 1);
    if (shape[d] > maxCells || count > maxCells)
      undecided("too large");
  }
  storage = std::make_shared<Storage>(
      Storage{std::vector<Scalar>(count, poison), state});
}

Scalar &Object::at(ArrayRef<int64_t> index) const {
  int64_t place = offset;
  for (auto [i, size, stride] : llvm::zip_equal(index, shape, strides)) {
    if (i < 0 || i >= size)
      undefined("an access out of bounds");
    place += i * stride;
  }
  if (place < 0 || place >= std::ssize(storage->cells))
    undefined("an access outside its buffer");
  return storage->cells[place];
}

Objects Machine::operator[](ValueRange range) {
  Objects objects;
  for (Value value : range)
    objects.push_back(values[value]);
  return objects;
}

int64_t Machine::definite(OpFoldResult mixed) {
  auto value = dyn_cast<Value>(mixed);
  if (!value)
    return cast<IntegerAttr>(cast<Attribute>(mixed)).getInt();
  Scalar scalar = values[value].scalar;
  if (scalar.isPoison)
    undefined("poison as a condition, an index or a size");
  return llvm::SignExtend64(scalar.bits, widthOf(value.getType()));
}

void Machine::step() {
  if (++steps > maxSteps)
    undecided("too long");
}

Scalar &Machine::access(const Object &array, ArrayRef<int64_t> index,
                        bool writes) {
  step();
  Storage::State state = array.storage->state;
  if (state == Storage::Freed)
    undefined("a freed buffer");
  if (state == Storage::Constant && writes)
    undefined("a write to a constant");
  Scalar &cell = array.at(index);
  if (const Storage &own = *array.storage; own.home) {
    Scalar real = *own.homeCells[&cell - own.cells.data()];
    if (own.home->state == Storage::Freed ||
        (!real.isPoison && !cell.isPoison && real.bits != cell.bits))
      undefined("a tensor whose buffer has changed");
  }
  for (Accesses &loop : parallelLoops) {
    loop.keptAlive.push_back(array.storage);
    std::map<int64_t, bool> &others = loop.wrote[&cell];
    for (auto [iteration, wrote] : others) {
      if (iteration == loop.iteration || !(writes || wrote))
        continue;
      // An op on tensors may copy elements that it does not depend on.
      if (state == Storage::Tensor && writes != wrote)
        undecided("a read of a shared output");
      undefined("a race");
    }
    others[loop.iteration] |= writes;
  }
  return cell;
}

Scalar Machine::load(const Object &array, ArrayRef<int64_t> index) {
  return access(array, index, /*writes=*/false);
}

void Machine::store(const Object &array, ArrayRef<int64_t> index,
                    Scalar value) {
  access(array, index, /*writes=*/true) = value;
}

void Machine::copy(const Object &from, const Object &to) {
  if (from.shape != to.shape)
    undefined("sizes that disagree");
  forEachIndex(from.shape, [&](auto &i) { store(to, i, load(from, i)); });
}

Object Machine::clone(const Object &array, Storage::State state) {
  Object result(array.shape, state);
  copy(array, result);
  return result;
}

void Machine::bind(Value value, Object object) {
  if (object.storage &&
      failed(verifyCompatibleShape(cast<ShapedType>(value.getType()).getShape(),
                                   object.shape)))
    undefined("sizes that disagree with a type");
  values[value] = std::move(object);
}

Objects
Machine::mapLanes(Operation *op,
                  function_ref<Objects(Machine &, Operation *)> meaning) {
  Objects wholes = (*this)[op->getOperands()], results;
  for (OpResult result : op->getResults())
    results.push_back(tabulateLanes(result, [&](const Sizes &lane) {
      for (auto [operand, whole] : llvm::zip_equal(op->getOperands(), wholes))
        values[operand] = whole.storage ? whole.at(lane) : whole;
      return meaning(*this, op)[result.getResultNumber()].scalar;
    }));
  for (auto [operand, whole] : llvm::zip_equal(op->getOperands(), wholes))
    values[operand] = whole;
  return results;
}

Objects Machine::run(Region &region, ArrayRef<Object> arguments) {
  static const Meanings meanings = [] {
    Meanings all;
    addScalarOps(all);
    addArrayOps(all);
    addBufferOps(all);
    addLoopOps(all);
    addVectorOps(all);
    return all;
  }();
  step();
  if (region.empty())
    return {};
  Objects passed(arguments);
  llvm::DenseMap<Block *, int64_t> visits;
  for (Block *block = &region.front();; step()) {
    if (int64_t count = ++visits[block]; count > 1)
      longestLoop = std::max(longestLoop, count);
    for (auto [value, object] : llvm::zip_equal(block->getArguments(), passed))
      bind(value, object);
    for (Operation &op : block->without_terminator()) {
      step();
      auto meaning = meanings.ofOp.find(op.getName().getTypeID());
      if (meaning == meanings.ofOp.end())
        undecided("no meaning for " + op.getName().getStringRef().str());
      bool isOnLanes = op.hasTrait<OpTrait::Elementwise>() &&
                       isa<VectorType>(op.getResult(0).getType());
      Objects results = isOnLanes ? mapLanes(&op, meaning->second)
                                  : meaning->second(*this, &op);
      for (auto [value, object] : llvm::zip_equal(op.getResults(), results))
        bind(value, std::move(object));
    }

    Operation *last = block->getTerminator();
    if (!last->hasSuccessors())
      return (*this)[last->getOperands()];
    if (isa<cf::SwitchOp>(last))
      undecided("no meaning for cf.switch");
    auto test = dyn_cast<cf::CondBranchOp>(last);
    unsigned taken = test && !definite(test.getCondition());
    passed = (*this)[cast<BranchOpInterface>(last)
                         .getSuccessorOperands(taken)
                         .getForwardedOperands()];
    block = last->getSuccessor(taken);
  }
}

Run execute(func::FuncOp function, ArrayRef<Object> arguments) {
  Machine m;
  Run run;
  try {
    Objects own(arguments);
    for (auto [object, type] :
         llvm::zip_equal(own, function.getArgumentTypes()))
      if (isa<MemRefType>(type)) {
        object = m.clone(object, Storage::Writable);
        object.storage->isForeign = true;
      }
    run.outputs = m.run(function.getBody(), own);
    for (const Object &result : run.outputs)
      if (result.storage)
        m.clone(result, Storage::Tensor);
    llvm::append_range(run.outputs, own);
    for (const Object &output : run.outputs)
      if (output.storage && output.storage->state == Storage::Freed)
        undecided("an empty result that is freed");
  } catch (const Run &stopped) {
    run = stopped;
  }
  run.steps = m.steps;
  run.longestLoop = m.longestLoop;
  return run;
}

} // namespace fuzz
