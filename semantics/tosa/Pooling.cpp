// The pooling ops of section 2.3.

#include "semantics/tosa/Tosa.h"
#include "semantics/translate/Variables.h"

using namespace mlir;
using namespace mlir::tosa;

namespace tosatv {

namespace {

/// From the attributes of a pooling op, or from the operands of an adaptive
/// one.
struct PoolWindow {
  static PoolWindow ofAttributes(Translator &b, auto op) {
    return {indicesOfAttribute(b, "kernel", op.getKernel()),
            indicesOfAttribute(b, "stride", op.getStride()),
            indicesOfAttribute(b, "pad", op.getPad())};
  }
  static PoolWindow ofOperands(Translator &b, auto op) {
    auto [kernel, stride, pad] = op.template lastOperands<3>();
    return {shapeOperand(b, kernel, 2), shapeOperand(b, stride, 2),
            shapeOperand(b, pad, 4)};
  }

  /// Spatial dimension `d`, counted from 0.
  Slide slide(Translator &b, size_t d, Term inputSize) const {
    Indices padding = Indices(pad).slice(2 * d, 2);
    requireOfParameter(
        b, inBounds(padding[0], kernel[d]) & inBounds(padding[1], kernel[d]),
        "padding must be at least 0 and below the kernel size");
    return {b, inputSize, kernel[d], padding, stride[d], b.index(1)};
  }

  Shape kernel, stride, pad;
};

} // namespace

/// MAX_POOL2D, section 2.3.8.
static Tensor maxPool(Translator &b, Operation *op, const PoolWindow &window,
                      NanPropagationMode nanMode) {
  Tensor input = operandOfRank(b, op->getOperand(0), 4);
  auto [batches, inHeight, inWidth, channels] = input.sizes<4>();
  Slide rows = window.slide(b, 0, inHeight), cols = window.slide(b, 1, inWidth);
  Number number(b, op->getOperand(0));

  auto maximumAt = [&](Term n, Term oy, Term ox, Term c) {
    auto visit = [&](Term acc, Term ky, Term kx) {
      Term y = oy * rows.stride - rows.padBefore + ky;
      Term x = ox * cols.stride - cols.padBefore + kx;
      Term value = number.flush(input(n, y, x, c));
      return select(rows.contains(y) & cols.contains(x),
                    number.extreme(Op::Max, acc, value, nanMode), acc);
    };
    return b.fold({rows.kernelSize, cols.kernelSize},
                  number.extremeInit(Op::Max, nanMode), visit);
  };
  return b.tensor({batches, rows.outputSize, cols.outputSize, channels},
                  maximumAt);
}

/// How much of a kernel that starts at `first` lies in the input.
static Term countFrom(const Slide &slide, Term first) {
  if (!slide.isPadded())
    return slide.kernelSize;
  return slide.kernelSize + min(first, 0) +
         min(slide.inputSize - first - slide.kernelSize, 0);
}

/// The multiplier and the shift that stand for 1 / `count`, which the
/// specification calls `reciprocal_scale`.
static std::pair<Term, Term> reciprocalScale(Translator &b, Term count) {
  Sort wide = Sort::integer(64);
  Term bits = like(count, 32) - apply(Op::Clz, count - 1);
  Term numerator = b.constant(wide, (1 << 30) + 1)
                   << resize(bits, wide, /*isUnsigned=*/true);
  Term multiplier = resize(
      apply(Op::UDiv, numerator, resize(count, wide, /*isUnsigned=*/true)),
      count.sort());
  return {multiplier, resize(bits, Sort::integer(8)) + 30};
}

/// AVG_POOL2D, section 2.3.2.
static Tensor averagePool(Translator &b, Operation *op,
                          const PoolWindow &window, Type accType) {
  Value operand = op->getOperand(0), inputZp = op->getOperand(1),
        outputZp = op->getOperand(2);
  Tensor input = operandOfRank(b, operand, 4);
  auto [batches, inHeight, inWidth, channels] = input.sizes<4>();
  Slide rows = window.slide(b, 0, inHeight), cols = window.slide(b, 1, inWidth);
  Number in(b, operand), acc(b, accType), out(b, op->getResult(0));
  Term inputZero = in.to(acc.sort, in.zeroPoint(inputZp));
  Term outputZero = out.to(acc.sort, out.zeroPoint(outputZp));

  auto averageAt = [&](Term n, Term oy, Term ox, Term c) {
    Term iy = oy * rows.stride - rows.padBefore;
    Term ix = ox * cols.stride - cols.padBefore;
    auto sumBy = [&](function_ref<Term(Term, Term)> add) {
      auto visit = [&](Term sum, Term ky, Term kx) {
        Term y = iy + ky, x = ix + kx;
        Term value = in.to(acc.sort, input(n, y, x, c));
        return b.ifElse(
            rows.contains(y) & cols.contains(x),
            [&] { return add(sum, value); }, [&] { return sum; });
      };
      return b.fold({rows.kernelSize, cols.kernelSize}, acc.sumInit(), visit);
    };
    Term count =
        fromIndex(countFrom(rows, iy) * countFrom(cols, ix), Sort::integer(32));

    if (acc.isFloat()) {
      Term sum =
          sumBy([&](Term sum, Term value) { return acc.add(sum, value); });
      Term divisor = convert(Op::SIToFP, count, acc.sort);
      return acc.to(out.sort, b.reads(Knob::AverageByReciprocal)
                                  ? sum * acc.flush(like(sum, 1) / divisor)
                                  : sum / divisor);
    }
    // The checks are those of the centred sum. Its value is taken with the
    // zero points removed at once, which is the same integer.
    sumBy([&](Term sum, Term value) {
      return acc.add(sum, acc.subtract(value, inputZero));
    });
    Term sum = sumBy(std::plus<>()) - resize(count, acc.sort) * inputZero;
    auto [multiplier, shift] = reciprocalScale(b, count);
    Term mean = applyScale32(b, sum, multiplier, shift, /*doubleRound=*/false);
    return out.clip(acc.add(resize(mean, acc.sort), outputZero));
  };
  return b.tensor({batches, rows.outputSize, cols.outputSize, channels},
                  averageAt);
}

void addTosaPoolingOps(OpTable &ops) {
  ops.add("2.3.2", [](Translator &b, AvgPool2dOp op) {
    return averagePool(b, op, PoolWindow::ofAttributes(b, op), op.getAccType());
  });
  ops.add("2.3.8", [](Translator &b, MaxPool2dOp op) {
    return maxPool(b, op, PoolWindow::ofAttributes(b, op), op.getNanMode());
  });
  ops.add(tosaDraft, [](Translator &b, draft::AvgPool2dAdaptiveOp op) {
    return averagePool(b, op, PoolWindow::ofOperands(b, op),
                       op.attribute<TypeAttr>().getValue());
  });
  ops.add(tosaDraft, [](Translator &b, draft::MaxPool2dAdaptiveOp op) {
    auto mode = op.attribute<NanPropagationModeAttr>();
    return maxPool(b, op, PoolWindow::ofOperands(b, op),
                   mode ? mode.getValue() : NanPropagationMode::PROPAGATE);
  });

  ops.reads<AvgPool2dOp, MaxPool2dOp>({"kernel", "pad", "stride"});
  ops.reads<AvgPool2dOp, draft::AvgPool2dAdaptiveOp>({"acc_type"});
  ops.reads<MaxPool2dOp, draft::MaxPool2dAdaptiveOp>({"nan_mode"});
}

} // namespace tosatv
