// The ops of the arith dialect that work on values of any type, memrefs too.

#include "semantics/translate/OpTable.h"
#include "semantics/translate/Variables.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlir::arith;

namespace tosatv {

/// A poison condition gives a memref that is harmless until it is used.
static Object selectMemRef(Translator &b, Term condition, const Object &x,
                           const Object &y) {
  Term isLost = isPoison(condition);
  Object chosen = b.branch(
      select(isLost, b.boolean(false), condition), [&] { return Objects{x}; },
      [&] { return Objects{y}; })[0];
  if (isLost.isFalse())
    return chosen;
  View view = *chosen.view;
  for (Target &target : view)
    target.isPoison = target.isPoison | isLost;
  chosen.setTargets(std::move(view));
  return chosen;
}

void addValueOps(OpTable &ops) {
  StringRef section = "arith dialect";
  ops.add(section, [](Translator &b, ConstantOp op) -> Object {
    if (auto elements = dyn_cast<ElementsAttr>(op.getValue())) {
      Tensor contents = tensorOfAttribute(b, "value", elements);
      return isa<MemRefType>(op.getType())
                 ? b.memory.allocate(contents, Buffer::Constant, op.getType())
                 : contents;
    }
    return scalarOfAttribute(b, "value", op.getValue());
  });
  ops.add(section, [](Translator &b, SelectOp op) -> Objects {
    Object condition = b[op.getCondition()], x = b[op.getTrueValue()],
           y = b[op.getFalseValue()];
    if (!isa<ShapedType>(op.getType()) && x.data)
      return {select(condition.data, x.data, y.data)};
    if (!condition.data.sort().isTensor() && x.data && x.rank() == y.rank()) {
      // The sizes must not be poison, but this alone is no refutation.
      if (x.shape != y.shape)
        b.require(eq(condition.data, condition.data),
                  "a size must not be poison");
      Object chosen = merge(condition.data, x, y);
      chosen.data = select(condition.data, x.data, y.data);
      return {chosen};
    }
    if (x.view)
      return {selectMemRef(b, condition.data, x, y)};
    if (!condition.data.sort().isTensor())
      return b.branch(
          condition.data, [&] { return Objects{x}; },
          [&] { return Objects{y}; });
    for (const Object &arm : {x, y})
      b.requireSameShape(condition.shape, arm.shape,
                         "the operands must have one shape");
    return {b.tensor(
        x.shape, [&](Indices i) { return select(condition(i), x(i), y(i)); })};
  });

  ops.reads<ConstantOp>({"value"});
}

} // namespace tosatv
