// Reductions along an axis (section 2.9), and argmax.

#include "semantics/tosa/Tosa.h"

using namespace mlir;
using namespace mlir::tosa;

namespace tosatv {

template <typename OpType> static size_t axisOf(Translator &b, OpType op) {
  b.requireStatically(op.getAxis() < b[op.getInput()].rank(),
                      "the axis must be below the rank");
  return op.getAxis();
}

template <typename OpType>
static Tensor reduce(Translator &b, OpType op, Term init,
                     function_ref<Term(Term, Term)> step) {
  Tensor input = b[op.getInput()];
  if (input.element() != b.elementOf(op))
    b.unsupported("a change of element type");
  // MLIR lets a tensor of rank 0 be reduced along axis 0, as one element.
  if (input.rank() == 0 && op.getAxis() == 0)
    return b.tensor({}, [&](Indices) { return step(init, input()); });
  size_t axis = axisOf(b, op);
  Shape shape = input.shape;
  shape[axis] = b.index(1);
  return b.tensor(shape, [&](Indices i) {
    return b.fold({input.shape[axis]}, init, [&](Term acc, Term k) {
      Terms index(i);
      index[axis] = k;
      return step(acc, input(index));
    });
  });
}

/// REDUCE_MAX and REDUCE_MIN, sections 2.9.3 and 2.9.4.
template <typename OpType, Op Kind>
static Tensor reduceExtreme(Translator &b, OpType op) {
  Number number(b, op.getInput());
  Tensor extreme = reduce(
      b, op, number.extremeInit(Kind, op.getNanMode()), [&](Term acc, Term x) {
        return number.extreme(Kind, acc, number.flush(x), op.getNanMode());
      });
  if (!number.isFloat() || op.getNanMode() != NanPropagationMode::IGNORE ||
      !b.reads(Knob::FiniteMinMaxInit) || b.context.isOverReals)
    return extreme;
  // A finite start would hide that every element is NaN.
  Tensor allNaN = reduce(b, op, b.boolean(true),
                         [](Term all, Term x) { return all & isNaN(x); });
  return b.tensor(extreme.shape, [&](Indices i) {
    return select(allNaN(i), withAnyNaN(b.real(number.sort, NAN)), extreme(i));
  });
}

/// REDUCE_SUM, section 2.9.6.
static Tensor reduceSum(Translator &b, ReduceSumOp op) {
  Number number(b, op.getInput());
  bool widens = number.sort == Sort::floating(APFloat::BFloat());
  Number acc(b, widens ? Sort::f32() : number.sort, number.isUnsigned);
  Tensor sums = reduce(b, op, acc.sumInit(), [&](Term sum, Term x) {
    return acc.add(sum, number.to(acc.sort, x));
  });
  if (!widens)
    return sums;
  return b.tensor(sums.shape,
                  [&](Indices i) { return acc.to(number.sort, sums(i)); });
}

/// ARGMAX, section 2.3.1.
static Tensor argmax(Translator &b, ArgMaxOp op) {
  Tensor input = b[op.getInput()];
  Number number(b, op.getInput()), output(b, op.getType());
  output.requireInteger();
  size_t axis = axisOf(b, op);
  Shape shape = input.shape;
  shape.erase(shape.begin() + axis);
  Term highest = toIndex(output.to(Sort::integer(64), output.highest())),
       allFit = output.sort.width < 63 ? input.shape[axis] - 1 <= highest
                                       : b.boolean(true);
  auto beats = [&](Term x, Term best) {
    if (!number.isFloat())
      return number.less(best, x);
    bool nanWins = op.getNanMode() == NanPropagationMode::PROPAGATE;
    return (x > best) |
           (nanWins ? isNaN(x) & ~isNaN(best) : isNaN(best) & ~isNaN(x));
  };
  return b.tensor(shape, [&](Indices i) {
    Terms start{b.constant(output.sort, 0),
                number.extremeInit(Op::Max, op.getNanMode())};
    return b.fold(
        input.shape[axis], start, [&](ArrayRef<Term> best, Indices k) {
          Terms index(i);
          index.insert(index.begin() + axis, k[0]);
          Term x = number.flush(input(index)), wins = beats(x, best[1]);
          if (!allFit.isTrue())
            b.require(allFit | implies(wins, k[0] <= highest),
                      "the index of a maximum must fit in the result");
          return Terms{select(wins, fromIndex(k[0], output.sort), best[0]),
                       select(wins, x, best[1])};
        })[0];
  });
}

void addTosaReductionOps(OpTable &ops) {
  ops.add("2.3.1", argmax);
  ops.add("2.9.1", [](Translator &b, ReduceAllOp op) {
    Number(b, op.getInput()).requireInteger();
    return reduce(b, op, b.constant(b.elementOf(op), -1), std::bit_and<>());
  });
  ops.add("2.9.2", [](Translator &b, ReduceAnyOp op) {
    Number(b, op.getInput()).requireInteger();
    return reduce(b, op, b.constant(b.elementOf(op), 0), std::bit_or<>());
  });
  ops.add("2.9.3", reduceExtreme<ReduceMaxOp, Op::Max>);
  ops.add("2.9.4", reduceExtreme<ReduceMinOp, Op::Min>);
  ops.add("2.9.5", [](Translator &b, ReduceProductOp op) {
    Number number(b, op.getInput());
    return reduce(b, op, b.constant(number.sort, 1), [&](Term acc, Term x) {
      return number.multiply(acc, number.flush(x));
    });
  });
  ops.add("2.9.6", reduceSum);

  ops.reads<ArgMaxOp, ReduceAllOp, ReduceAnyOp, ReduceMaxOp, ReduceMinOp,
            ReduceProductOp, ReduceSumOp>({"axis"});
  ops.reads<ArgMaxOp, ReduceMaxOp, ReduceMinOp>({"nan_mode"});
}

} // namespace tosatv
