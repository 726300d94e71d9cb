// Data nodes, custom operators, control flow and variables: sections 2.14
// to 2.17.

#include "semantics/tosa/Tosa.h"
#include "semantics/translate/Variables.h"

using namespace mlir;
using namespace mlir::tosa;

namespace tosatv {

static Objects whileLoop(Translator &b, WhileOp op) {
  Objects last = b.loopWhile(
      blocksOf(op), b[op.getInputList()], [&](ArrayRef<Object> state) {
        Term goesOn =
            b.definite(onlyElement(b, b.run(op.getCondGraph(), state)[0]),
                       "a loop's condition");
        Objects next;
        b.when(goesOn, [&] { next = b.run(op.getBodyGraph(), state); });
        return std::pair(goesOn, next);
      });
  // The condition runs once more than the body, and may write a variable.
  b.collectChecks([&] { b.run(op.getCondGraph(), last); });
  return last;
}

static Object variableNamed(Translator &b, StringRef name) {
  std::optional<Object> memref = b.memory.global(name);
  if (!memref)
    b.unsupported("a variable that is not declared with a static shape");
  return *memref;
}

void addTosaGraphOps(OpTable &ops) {
  ops.add("2.14.1", [](Translator &b, ConstOp op) {
    Tensor values = tensorOfAttribute(b, "values", op.getValues());
    if (values.element() != b.elementOf(op))
      b.unsupported("values of another type than the result");
    return values;
  });
  ops.add("2.14.2",
          [](Translator &b, IdentityOp op) { return b[op.getInput1()]; });
  ops.add("2.15.1",
          [](Translator &b, CustomOp op) {
            std::string description;
            llvm::raw_string_ostream(description)
                << op->getName() << op.getDomainNameAttr()
                << op.getOperatorNameAttr() << op.getImplementationAttrsAttr();
            return b.opaqueResults(description, b[op.getInputList()]);
          })
      .limit = "an opaque function";

  ops.add("2.16.1", [](Translator &b, IfOp op) {
    Objects inputs = b[op.getInputList()];
    return b.branch(
        onlyElement(b, op.getCondition()),
        [&] { return b.run(op.getThenGraph(), inputs); },
        [&] { return b.run(op.getElseGraph(), inputs); });
  });
  ops.add("2.16.2", whileLoop);
  ops.addTerminators<YieldOp>("2.16");

  ops.add("2.17.1", [](Translator &, VariableOp) {}).limit = "static shapes";
  ops.add("2.17.2", [](Translator &b, VariableWriteOp op) {
    Object variable = variableNamed(b, op.getName()), value = b[op.getInput1()];
    b.requireSameShape(variable.shape, value.shape,
                       "a value must have its variable's shape");
    b.requireStatically(value.element() == b.memory.load(variable).element(),
                        "a value must have its variable's type");
    b.memory.store(variable, value);
  });
  ops.add("2.17.3", [](Translator &b, VariableReadOp op) {
    return b.memory.load(variableNamed(b, op.getName()));
  });

  ops.reads<ConstOp>({"values"});
  ops.reads<CustomOp>({"domain_name", "implementation_attrs", "operator_name"});
  ops.reads<VariableOp>({"initial_value", "sym_name", "type", "var_shape"});
  ops.reads<VariableReadOp, VariableWriteOp>({"name"});
}

} // namespace tosatv
