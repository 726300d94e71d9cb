// Softmax, which is no structured op, since it makes several passes.

#include "semantics/term/Arithmetic.h"
#include "semantics/translate/Freedom.h"
#include "semantics/translate/OpTable.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;

namespace tosatv {

/// exp(x - max) / sum, along one dimension.
static Objects softmax(Translator &b, linalg::SoftmaxOp op) {
  Object input = b[op.getInput()], output = b[op.getOutput()];
  b.requireSameShape(input.shape, output.shape,
                     "the operands must have one shape");
  if (input.view != output.view)
    b.requireSufficient(b.boolean(!b.memory.mayOverlap(input, output)),
                        "the operands must not overlap in part");
  if (!b.memory.mayOverlapItself(output).isFalse())
    b.unsupported("an output whose stride may be 0");
  Tensor x = input.view ? b.memory.load(input) : input;
  if (x.element().kind != Sort::Float)
    b.unsupported("a type that is not a float");
  size_t axis = op.getDimension();
  Shape rows = x.shape;
  rows[axis] = b.index(1);
  auto with = [&](Indices i, Term position) {
    Terms index(i);
    index[axis] = position;
    return index;
  };
  auto reduce = [&](const Tensor &values, Term init,
                    function_ref<Term(Term, Term)> step) {
    return b.tensor(rows, [&](Indices i) {
      return b.fold({x.shape[axis]}, init, [&](Term acc, Term k) {
        return step(values(with(i, k)), acc);
      });
    });
  };
  Term zero = b.constant(x.element(), 0), none = noExtremeLike(zero, Op::Max);
  Tensor greatest = reduce(x, none, [&](Term value, Term acc) {
    return floatExtreme(b, Op::Max, value, acc, Zeros::Free,
                        /*ignoresNaN=*/true);
  });
  Tensor powers = b.tensor(x.shape, [&](Indices i) {
    return math(MathFunction::Exp, x(i) - greatest(with(i, b.index(0))));
  });
  Tensor sum = reduce(powers, zero, std::plus<>());
  Tensor result = b.tensor(
      x.shape, [&](Indices i) { return powers(i) / sum(with(i, b.index(0))); });
  if (!output.view)
    return {result};
  b.memory.store(output, result);
  return {};
}

void addLinalgSoftmaxOps(OpTable &ops) {
  ops.add("linalg dialect", softmax);
  ops.reads<linalg::SoftmaxOp>({"dimension"});
}

} // namespace tosatv
