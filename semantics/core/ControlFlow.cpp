// Calls, prints, branches, assertions and the globals of ml_program.

#include "semantics/translate/OpTable.h"
#include "semantics/translate/Symbols.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MLProgram/IR/MLProgram.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace tosatv {

static Objects call(Translator &b, func::CallOp op) {
  func::FuncOp callee = Callee::functionOf(op);
  if (callee.isExternal() || b.isRunning(callee.getBody()))
    return b.outside.call(op);
  return b.follow(op, callee);
}

static Objects switchFrom(Translator &b, scf::IndexSwitchOp op, size_t number) {
  if (number == op.getNumCases())
    return b.run(op.getDefaultRegion(), {});
  return b.branch(
      eq(b[op.getArg()].data, op.getCases()[number]),
      [&] { return b.run(op.getCaseRegions()[number], {}); },
      [&] { return switchFrom(b, op, number + 1); });
}

static Object mutableGlobal(Translator &b, SymbolRefAttr name) {
  std::optional<Object> memref = b.memory.global(name.getRootReference());
  if (!memref)
    b.unsupported("a global that is not a static tensor with known contents");
  return *memref;
}

static Tensor loadGlobal(Translator &b, Operation *op, SymbolRefAttr name) {
  auto global = dyn_cast_or_null<ml_program::GlobalOp>(lookUpSymbol(op, name));
  if (global && !global.getIsMutable())
    if (auto value = dyn_cast_or_null<ElementsAttr>(global.getValueAttr()))
      return b.constantTensor(value);
  return b.memory.load(mutableGlobal(b, name));
}

void addControlFlowOps(OpTable &ops) {
  ops.add("func dialect", call).limit =
      "a recursive call is matched, not followed";
  ops.addTerminators<func::ReturnOp>("func dialect");

  OpInfo &print =
      ops.add("vector.print", "vector dialect",
              [](Translator &b, Operation *op) { return b.outside.call(op); });
  print.attributes = {{"punctuation", ""}, {"stringLiteral", ""}};

  ops.add("cf dialect", [](Translator &b, cf::AssertOp op) {
    b.require(b.definite(b[op.getArg()].data, "an asserted condition"),
              "the assertion \"" + op.getMsg() + "\" must hold");
  });
  ops.addTerminators<cf::BranchOp, cf::CondBranchOp, cf::SwitchOp>(
      "cf dialect");

  StringRef section = "scf dialect";
  ops.add(section, [](Translator &b, scf::IfOp op) {
    return b.branch(
        b[op.getCondition()].data,
        [&] { return b.run(op.getThenRegion(), {}); },
        [&] { return b.run(op.getElseRegion(), {}); });
  });
  ops.add(section, [](Translator &b, scf::IndexSwitchOp op) {
    return switchFrom(b, op, 0);
  });
  ops.add(section, [](Translator &b, scf::ExecuteRegionOp op) {
    return b.run(op.getRegion(), {});
  });
  ops.addTerminators<scf::YieldOp>(section);

  section = "ml_program dialect";
  ops.addAll<ml_program::GlobalLoadOp, ml_program::GlobalLoadConstOp>(
      section,
      [](Translator &b, auto op) { return loadGlobal(b, op, op.getGlobal()); });
  ops.add(section, [](Translator &b, ml_program::GlobalStoreOp op) {
    b.memory.store(mutableGlobal(b, op.getGlobal()), b[op.getValue()]);
  });

  ops.reads<func::CallOp>({"callee"});
  ops.reads<cf::AssertOp>({"msg"});
  ops.reads<cf::SwitchOp>({"case_operand_segments", "case_values"});
  ops.reads<scf::IndexSwitchOp>({"cases"});
  ops.reads<ml_program::GlobalLoadOp, ml_program::GlobalLoadConstOp,
            ml_program::GlobalStoreOp>({"global"});
  ops.waives<func::CallOp, scf::ExecuteRegionOp>(
      "no_inline", "it is a hint to later passes");
  ops.waives<cf::CondBranchOp>("branch_weights",
                               "it is a hint to later passes");
}

} // namespace tosatv
