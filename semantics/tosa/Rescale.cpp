// Scaling of integers by a multiplier and a shift.

#include "semantics/tosa/Tosa.h"

using namespace mlir;
using namespace mlir::tosa;

namespace tosatv {

/// A zero point, extended to `sort`, with the two ERROR_IFs that bear on it.
static Term rescaleZeroPoint(Translator &b, Value value, const Number &number,
                             Sort sort) {
  if (number.sort != Sort::integer(16) || !number.isUnsigned)
    return number.to(sort, number.zeroPoint(value));
  Term point = number.to(sort, onlyElement(b, value));
  b.require(eq(point, 0) | eq(point, 32768),
            "an unsigned 16-bit zero point must be 0 or 32768");
  return point;
}

namespace {
/// What decides a scaled value.
struct Scaling {
  Term value, multiplier, shift, outputZero;
};
} // namespace

/// A result under INEXACT_ROUND, clipped to `lowest` and `highest`. `single`,
/// which SINGLE_ROUND gives, is always within the bound. Where another integer
/// is too, the result is left wholly open.
static Term roundInexactly(Translator &b, const Scaling &scaling, Term single,
                           double lowest, double highest) {
  auto real = [](Term x) { return convert(Op::SIToFP, x, Sort::f64()); };
  Term amount = resize(scaling.shift, Sort::integer(64), /*isUnsigned=*/true);
  Term exact = real(scaling.value) * real(scaling.multiplier) /
               convert(Op::UIToFP, like(amount, 1) << amount, Sort::f64());
  Term zero = real(scaling.outputZero);
  // Four roundings in f32, and then one to an integer.
  Term error = (abs(exact) * 3 + abs(exact + zero)) * realLike(exact, 0x1p-24) +
               realLike(exact, 0.5);
  auto end = [&](Term x, llvm::RoundingMode inward) {
    return min(max(round(x + zero, inward), realLike(x, lowest)),
               realLike(x, highest));
  };
  Term isForced = eq(end(exact - error, llvm::RoundingMode::TowardPositive),
                     end(exact + error, llvm::RoundingMode::TowardNegative));
  return select(isForced, single,
                anyValue(b, "inexact rounding from " + std::to_string(lowest),
                         single,
                         {scaling.value, scaling.multiplier, scaling.shift,
                          scaling.outputZero}));
}

static void errorIf(Translator &b, bool isError, const Twine &rule) {
  b.requireStatically(!isError, rule);
}

/// The ERROR_IFs of RESCALE, in their order, after those on the zero points.
static void requireValidModes(Translator &b, RescaleOp op, const Number &in,
                              const Number &out) {
  bool scale32 = op.getScale32();
  errorIf(b, scale32 && in.sort.width > 32,
          "a 48-bit input needs a 16-bit multiplier");
  errorIf(b, !scale32 && op.getRoundingMode() == RoundingMode::DOUBLE_ROUND,
          "double rounding needs a 32-bit multiplier");
  errorIf(b, in.isUnsigned && out.isUnsigned,
          "the input and output must not both be unsigned");

  // The specification has an ERROR_IF for each wide type: i32 and i48 for the
  // input, and i32 for the output. So these four are six there.
  bool isInputWide = in.sort.width > 16, isOutputWide = out.sort.width > 16;
  errorIf(b,
          (isOutputWide && in.isUnsigned) || (isInputWide && out.isUnsigned) ||
              (isInputWide && in.isUnsigned) ||
              (isOutputWide && out.isUnsigned),
          "with an unsigned side, both must have at most 16 bits");
  errorIf(b, op.getPerChannel() && b[op.getInput()].rank() == 0,
          "scaling by channel needs a channel");
}

/// RESCALE, section 2.13.2.
static Tensor rescale(Translator &b, RescaleOp op) {
  Tensor input = b[op.getInput()];
  Number in(b, input.element(), op.getInputUnsigned()),
      out(b, b.elementOf(op), op.getOutputUnsigned());
  Number i32(b, Sort::integer(32));
  in.requireInteger();
  out.requireInteger();
  if (in.sort.width > 48)
    b.unsupported("an input wider than 48 bits");
  requireValidModes(b, op, in, out);
  bool doubleRound = op.getRoundingMode() == RoundingMode::DOUBLE_ROUND;

  Tensor multipliers = operandOfRank(b, op.getMultiplier(), 1),
         shifts = operandOfRank(b, op.getShift(), 1);
  Term channels = op.getPerChannel() ? input.shape.back() : b.index(1);
  b.require(
      eq(multipliers.shape[0], channels) & eq(shifts.shape[0], channels),
      "there must be one multiplier and one shift for each scaled channel");
  Sort working = in.sort.width > 32 ? in.sort : i32.sort;
  Term inputZero = rescaleZeroPoint(b, op.getInputZp(), in, working);
  Term outputZero = rescaleZeroPoint(b, op.getOutputZp(), out, i32.sort);

  return b.tensor(input.shape, [&](Indices i) {
    Term c = op.getPerChannel() ? i.back() : b.index(0);
    Term multiplier = multipliers(c), shift = shifts(c);
    Term value = in.to(working, input(i)) - inputZero;
    Term scaled = op.getScale32()
                      ? applyScale32(b, value, multiplier, shift, doubleRound)
                      : applyScale16(b, value, multiplier, shift);
    Term result = i32.add(scaled, outputZero);
    Term clipped = out.clip(result);
    if (out.isUnsigned && b.reads(Knob::LiteralUnsignedRescale))
      clipped = select(result < 0, out.highest(), clipped);
    if (op.getRoundingMode() != RoundingMode::INEXACT_ROUND)
      return clipped;
    double limit = std::ldexp(1, out.sort.width - !out.isUnsigned);
    return roundInexactly(b, {value, multiplier, shift, outputZero}, clipped,
                          out.isUnsigned ? 0 : -limit, limit - 1);
  });
}

/// MLIR's own op for `apply_scale_32` and `apply_scale_16`, without their
/// checks.
static Term applyScale(Translator &b, ApplyScaleOp op, Args x) {
  RoundingMode mode = op.getRoundingMode();
  Term scaled = resize(
      scaleAndRound(x[0], x[1], x[2], mode == RoundingMode::DOUBLE_ROUND),
      b.elementOf(op));
  if (mode == RoundingMode::INEXACT_ROUND)
    scaled = roundInexactly(b, {x[0], x[1], x[2], like(scaled, 0)}, scaled,
                            -INFINITY, INFINITY);
  // The specification leaves such a shift unpredictable, and MLIR's lowering
  // makes it poison.
  return poisonIf(ult(like(x[2], 63), x[2]), scaled);
}

void addTosaRescaleOps(OpTable &ops) {
  ops.add("2.13.2", rescale);
  ops.addScalar<ApplyScaleOp>("MLIR only", applyScale);

  ops.reads<ApplyScaleOp, RescaleOp>({"rounding_mode"});
  ops.reads<RescaleOp>(
      {"input_unsigned", "output_unsigned", "per_channel", "scale32"});
}

} // namespace tosatv
