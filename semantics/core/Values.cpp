// The ops of the arith dialect that work on values of any type, memrefs too.

#include "semantics/OpTable.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlir::arith;

namespace tosatv {

void addValueOps(OpTable &ops) {
  StringRef section = "arith dialect";
  ops.add(section, [](Translator &b, ConstantOp op) -> Object {
    if (auto elements = dyn_cast<ElementsAttr>(op.getValue())) {
      Tensor contents = b.constantTensor(elements);
      return isa<MemRefType>(op.getType())
                 ? b.memory.allocate(contents, Buffer::Constant)
                 : contents;
    }
    return b.constantScalar(op.getValue());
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
      Tensor chosen{select(condition.data, x.data, y.data), x.shape};
      for (auto [size, other] : llvm::zip_equal(chosen.shape, y.shape))
        size = size == other ? size : select(condition.data, size, other);
      return {chosen};
    }
    // A poison condition would leave the buffer unknown.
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
}

} // namespace tosatv
