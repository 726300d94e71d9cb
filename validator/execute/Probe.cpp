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
static func::FuncOp sliceAt(Value value, ModuleOp module) {
  IRMapping copies;
  auto copy = cast<func::FuncOp>(
      OpBuilder::atBlockEnd(module.getBody())
          .clone(*value.getDefiningOp()->getParentOp(), copies));
  returnOnly(copy, copies.lookup(value));
  return copy;
}

Probe compileProbe(Value value, const Reading &reading, Work limit) {
  auto source = dyn_cast<func::FuncOp>(value.getDefiningOp()->getParentOp());
  if (!source || !source.getBody().hasOneBlock() ||
      !llvm::all_of(source.getArgumentTypes(), isStatic))
    return nullptr;
  OwningOpRef<ModuleOp> module = ModuleOp::create(source.getLoc());
  func::FuncOp slice = sliceAt(value, *module);

  // Compiling cannot be interrupted.
  Work estimate = 0;
  for (Operation &op : slice.front().without_terminator()) {
    if (!isHarmless(op))
      return nullptr;
    estimate +=
        op.hasTrait<OpTrait::ConstantLike>() ? 0 : limits::compileWorkPerOp;
  }
  if (estimate > limit)
    return nullptr;
  countWork(estimate);

  try {
    Arrays unused(slice.getNumArguments());
    auto jit = std::make_shared<Jit>(slice, Lowering::Ours, reading, unused);
    // With static shapes, the first symbols are the arguments.
    return [jit, types = source.getArgumentTypes()](const Inputs &inputs) {
      Arrays arguments;
      for (auto [type, input] : llvm::zip(types, inputs))
        arguments.push_back(Array::of(getElementTypeOrSelf(type), input));
      return std::move(jit->call(arguments).outputs[0].bits);
    };
  } catch (const Unsupported &) {
    return nullptr;
  }
}

} // namespace tosatv
