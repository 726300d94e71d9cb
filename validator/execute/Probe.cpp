#include "validator/execute/Probe.h"

#include "encoder/lowering/Structure.h"
#include "validator/execute/Jit.h"
#include "validator/support/Limits.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;

namespace tosatv {

static bool isStatic(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && tensor.hasStaticShape();
}

static bool isHarmless(Operation &op) {
  return isa_and_nonnull<tosa::TosaDialect>(op.getDialect()) &&
         op.getNumRegions() == 0 && isMemoryEffectFree(&op) &&
         !isa<tosa::GatherOp, tosa::ScatterOp, tosa::IntDivOp, tosa::TableOp>(
             op) &&
         (isa<tosa::ConstShapeOp>(op) ||
          llvm::all_of(op.getResultTypes(), isStatic));
}

/// A copy of the function around `value` that returns it, and does no more.
/// With `start`, it takes that in place of its arguments.
static func::FuncOp sliceAt(Value value, ModuleOp module, Value start = {}) {
  IRMapping copies;
  auto copy = cast<func::FuncOp>(
      OpBuilder::atBlockEnd(module.getBody())
          .clone(*value.getDefiningOp()->getParentOp(), copies));
  unsigned numArguments = copy.getNumArguments();
  if (start)
    copies.lookup(start).replaceAllUsesWith(
        copy.front().addArgument(start.getType(), start.getLoc()));
  returnOnly(copy, copies.lookup(value));
  if (start) {
    copy.front().eraseArguments(0, numArguments);
    copy.removeArgAttrsAttr();
    copy.setType(
        FunctionType::get(copy.getContext(), start.getType(), value.getType()));
  }
  return copy;
}

static int64_t sizeOf(Type type) {
  return isStatic(type) ? cast<ShapedType>(type).getNumElements() : 0;
}

static int64_t numLongDimensions(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor ? llvm::count_if(tensor.getShape(),
                                 [](int64_t size) { return size > 1; })
                : 0;
}

/// The last value that has as many long dimensions as an argument and no more
/// elements, at a point where no other live value depends on the arguments.
/// Null if there is none.
static Value findCut(func::FuncOp function) {
  int64_t wanted = 1, maxSize = 0;
  llvm::DenseMap<Value, size_t> usesLeft;
  auto track = [&](Value value) {
    if (!value.use_empty())
      usesLeft[value] = value.getNumUses();
  };
  for (Value argument : function.getArguments()) {
    wanted = std::max(wanted, numLongDimensions(argument.getType()));
    maxSize = std::max(maxSize, sizeOf(argument.getType()));
    track(argument);
  }
  Value cut;
  for (Operation &op : function.front().without_terminator()) {
    if (auto only = usesLeft.begin();
        usesLeft.size() == 1 && only->first.getDefiningOp() &&
        numLongDimensions(only->first.getType()) >= wanted &&
        sizeOf(only->first.getType()) <= maxSize)
      cut = only->first;
    bool varies = false;
    for (Value operand : op.getOperands())
      if (auto found = usesLeft.find(operand); found != usesLeft.end()) {
        varies = true;
        if (--found->second == 0)
          usesLeft.erase(found);
      }
    if (varies)
      llvm::for_each(op.getResults(), track);
  }
  return cut;
}

static std::shared_ptr<Jit> compile(func::FuncOp function,
                                    const Reading &reading) {
  return std::make_shared<Jit>(function, Lowering::Ours, reading,
                               Arrays(function.getNumArguments()));
}

static void addTail(Probe &probe, func::FuncOp tail, const Reading &reading) {
  auto type = cast<RankedTensorType>(tail.getArgumentTypes()[0]);
  probe.tail = [jit = compile(tail, reading), type](Bits cut) {
    Array argument{type.getElementType(), SmallVector<int64_t>(type.getShape()),
                   std::move(cut)};
    return std::move(jit->call(argument).outputs[0].bits);
  };
  probe.tailWork = 4 * type.getNumElements();
  for (Operation &op : tail.front())
    for (Type operand : op.getOperandTypes())
      probe.tailWork += sizeOf(operand) / 4;
}

std::optional<Probe> compileProbe(Value value, const Reading &reading,
                                  Work limit) {
  auto source = dyn_cast<func::FuncOp>(value.getDefiningOp()->getParentOp());
  if (!source || !source.getBody().hasOneBlock() ||
      !llvm::all_of(source.getArgumentTypes(), isStatic))
    return std::nullopt;
  std::array<OwningOpRef<ModuleOp>, 3> modules;
  for (OwningOpRef<ModuleOp> &module : modules)
    module = ModuleOp::create(source.getLoc());
  func::FuncOp slice = sliceAt(value, *modules[0]);

  // Compiling cannot be interrupted.
  Work estimate = 0;
  for (Operation &op : slice.front().without_terminator()) {
    if (!isHarmless(op))
      return std::nullopt;
    estimate +=
        op.hasTrait<OpTrait::ConstantLike>() ? 0 : limits::compileWorkPerOp;
  }
  if (estimate > limit)
    return std::nullopt;
  countWork(estimate);

  try {
    Probe probe;
    if (Value cut = findCut(slice)) {
      addTail(probe,
              sliceAt(slice.front().back().getOperand(0), *modules[1], cut),
              reading);
      slice = sliceAt(cut, *modules[2]);
    }
    // With static shapes, the first symbols are the arguments.
    probe.head = [jit = compile(slice, reading),
                  types = source.getArgumentTypes()](const Inputs &inputs) {
      Arrays arguments;
      for (auto [type, input] : llvm::zip(types, inputs))
        arguments.push_back(Array::of(getElementTypeOrSelf(type), input));
      return std::move(jit->call(arguments).outputs[0].bits);
    };
    return probe;
  } catch (const Unsupported &) {
    return std::nullopt;
  }
}

} // namespace tosatv
