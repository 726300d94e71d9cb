// Reductions along an axis (section 2.9), argmax, and pooling (section 2.3).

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
    return b.fold(input.shape[axis], init, [&](Term acc, Indices k) {
      Terms index(i);
      index[axis] = k[0];
      return step(acc, input(index));
    });
  });
}

template <typename OpType, Op Kind>
static Tensor reduceExtreme(Translator &b, OpType op) {
  Number number(b, op.getInput());
  Tensor extreme = reduce(
      b, op, number.extremeInit(Kind, op.getNanMode()), [&](Term acc, Term x) {
        return number.extreme(Kind, acc, number.flush(x), op.getNanMode());
      });
  if (!number.isFloat() || op.getNanMode() != NanPropagationMode::IGNORE ||
      !b.reads(Knob::FiniteMinMaxInit))
    return extreme;
  // A finite start would hide that every element is NaN.
  Tensor allNaN = reduce(b, op, b.boolean(true),
                         [](Term all, Term x) { return all & isNaN(x); });
  return b.tensor(extreme.shape, [&](Indices i) {
    return select(allNaN(i), withAnyNaN(b.real(number.sort, NAN)), extreme(i));
  });
}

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

namespace {

/// The windows of a pooling op over [batch, height, width, channel].
template <typename OpType> struct Pool {
  Pool(Translator &b, OpType op)
      : b(b), op(op), input(operandOfRank(b, op.getInput(), 4)),
        shape(input.shape) {
    for (size_t d = 0; d < 2; ++d) {
      int64_t before = op.getPad()[2 * d], after = op.getPad()[2 * d + 1],
              kernel = op.getKernel()[d];
      b.requireStatically(
          std::min(before, after) >= 0 && std::max(before, after) < kernel,
          "padding must be at least 0 and below the kernel size");
      shape[d + 1] = slidingSize(b, input.shape[d + 1], b.index(kernel),
                                 before + after, op.getStride()[d]);
    }
  }

  Term start(Indices out, size_t d) {
    return out[d + 1] * op.getStride()[d] - op.getPad()[2 * d];
  }
  bool isPadded(size_t d) {
    return op.getPad()[2 * d] != 0 || op.getPad()[2 * d + 1] != 0;
  }

  /// Folds over the elements of a window that are not padding.
  Term fold(Indices out, Term init, function_ref<Term(Term, Term)> step) {
    return b.fold(b.indices(op.getKernel()), init, [&](Term acc, Indices k) {
      Terms index{out[0], start(out, 0) + k[0], start(out, 1) + k[1], out[3]};
      Term isReal = b.boolean(true);
      for (size_t d = 0; d < 2; ++d)
        if (isPadded(d))
          isReal = isReal & inBounds(index[d + 1], input.shape[d + 1]);
      return b.ifElse(
          isReal, [&] { return step(acc, input(index)); }, [&] { return acc; });
    });
  }

  /// How many elements `fold` visits.
  Term count(Indices out) {
    Term total = b.index(1);
    for (size_t d = 0; d < 2; ++d) {
      Term kernel = b.index(op.getKernel()[d]), first = start(out, d);
      total =
          total * (isPadded(d) ? kernel + min(first, 0) +
                                     min(input.shape[d + 1] - first - kernel, 0)
                               : kernel);
    }
    return total;
  }

  Translator &b;
  OpType op;
  Tensor input;
  Shape shape;
};

} // namespace

static Tensor maxPool(Translator &b, MaxPool2dOp op) {
  Pool pool(b, op);
  Number number(b, op.getInput());
  return b.tensor(pool.shape, [&](Indices i) {
    return pool.fold(
        i, number.extremeInit(Op::Max, op.getNanMode()), [&](Term acc, Term x) {
          return number.extreme(Op::Max, acc, number.flush(x), op.getNanMode());
        });
  });
}

/// `sum` / `count`, by the multiplier and shift that stand for 1 / `count`.
static Term divideByScaling(Translator &b, Term sum, Term count) {
  Sort wide = Sort::integer(64);
  Term bits = like(count, 32) - apply(Op::Clz, count - 1);
  Term numerator = b.constant(wide, (1 << 30) + 1)
                   << resize(bits, wide, /*isUnsigned=*/true);
  Term multiplier = resize(
      apply(Op::UDiv, numerator, resize(count, wide, /*isUnsigned=*/true)),
      count.sort());
  Term shift = resize(bits, Sort::integer(8)) + 30;
  requireScalable(b, sum, multiplier, shift);
  return resize(scaleAndRound(sum, multiplier, shift, /*doubleRound=*/false),
                sum.sort());
}

static Tensor averagePool(Translator &b, AvgPool2dOp op) {
  Pool pool(b, op);
  Number in(b, op.getInput()), acc(b, op.getAccType()), out(b, op.getType());
  Term inputZero = in.to(acc.sort, in.zeroPoint(op.getInputZp()));
  Term outputZero = out.to(acc.sort, out.zeroPoint(op.getOutputZp()));
  return b.tensor(pool.shape, [&](Indices i) {
    Term count = fromIndex(pool.count(i), Sort::integer(32));
    if (acc.isFloat()) {
      Term sum = pool.fold(i, acc.sumInit(), [&](Term sum, Term x) {
        return acc.add(sum, in.to(acc.sort, x));
      });
      Term divisor = convert(Op::SIToFP, count, acc.sort);
      return acc.to(out.sort, b.reads(Knob::AverageByReciprocal)
                                  ? sum * acc.flush(like(sum, 1) / divisor)
                                  : sum / divisor);
    }
    // The checks are those of the centred sum. Its value is taken with the
    // zero points removed at once, which is the same integer.
    pool.fold(i, acc.sumInit(), [&](Term sum, Term x) {
      return acc.add(sum, acc.subtract(in.to(acc.sort, x), inputZero));
    });
    Term sum = pool.fold(i, acc.sumInit(), [&](Term sum, Term x) {
      return sum + in.to(acc.sort, x);
    }) - resize(count, acc.sort) * inputZero;
    return out.clip(acc.add(divideByScaling(b, sum, count), outputZero));
  });
}

void addTosaReductionOps(OpTable &ops) {
  ops.add("2.3.1", argmax);
  ops.add("2.3.2", averagePool);
  ops.add("2.3.8", maxPool);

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
  ops.reads<ArgMaxOp, MaxPool2dOp, ReduceMaxOp, ReduceMinOp>({"nan_mode"});
  ops.reads<AvgPool2dOp, MaxPool2dOp>({"kernel", "pad", "stride"});
  ops.reads<AvgPool2dOp>({"acc_type"});
}

} // namespace tosatv
