// Type conversion: section 2.13.

#include "semantics/core/Arith.h"
#include "semantics/term/Arithmetic.h"
#include "semantics/tosa/Tosa.h"

using namespace mlir;
using namespace mlir::tosa;

namespace tosatv {

/// To the nearest integer, ties to even, saturating.
static Term floatToInteger(Translator &b, Term x, const Number &out) {
  bool spoilsElement = b.reads(Knob::CastNaNToAnything);
  if (!spoilsElement)
    b.require(~isNaN(x), "a NaN must not be cast to an integer");
  Term whole = round(x, llvm::RoundingMode::NearestTiesToEven);
  // The limits are powers of two, which every float as wide as f32 holds.
  Term wide = x.sort().width < 32 ? floatCast(whole, Sort::f32()) : whole;
  double limit = std::ldexp(1, out.sort.width - !out.isUnsigned);
  Term result = select(
      wide >= realLike(wide, limit), out.highest(),
      select(
          wide < realLike(wide, out.isUnsigned ? 0 : -limit), out.lowest(),
          convert(out.isUnsigned ? Op::FPToUI : Op::FPToSI, whole, out.sort)));
  if (!spoilsElement)
    return result;
  // MLIR's lowering gives poison, which nothing but poison would permit.
  if (b.side == Side::Before)
    b.workspace.assumptions.insert("a NaN that 'tosa.cast' makes an integer is "
                                   "poison, as is what is computed from it");
  return poisonIf(isNaN(x), result);
}

/// Cuts digits off `x`. What is then too large overflows, where IEEE 754's
/// rounding toward zero would saturate.
static Term cutDigits(Term x, Sort to) {
  Term cut = floatCast(x, to, llvm::RoundingMode::TowardZero);
  const llvm::fltSemantics &format = to.semantics();
  double largest = largestFinite(to);
  int digits = static_cast<int>(APFloat::semanticsPrecision(format)) - 1;
  double limit = largest + std::ldexp(1, std::ilogb(largest) - digits);
  if (limit > largestFinite(x.sort()))
    return cut;
  Term least = x.context().bits(
      x.sort(),
      fromDouble(x.sort(), limit, llvm::RoundingMode::TowardPositive));
  return select(abs(x) >= least, floatCast(x, to), cut);
}

static Term floatToFloat(Translator &b, Term x, Sort to) {
  if (x.sort() == to)
    return withAnyNaN(x);
  bool isExact =
      x.sort().width < to.width &&
      APFloat::isRepresentableBy(x.sort().semantics(), to.semantics());
  return !isExact && b.reads(Knob::NarrowTowardZero) ? cutDigits(x, to)
                                                     : floatCast(x, to);
}

static Tensor castElements(Translator &b, CastOp op) {
  Number in(b, op.getInput()), out(b, op.getType());
  if (isa<mxint8Type>(getElementTypeOrSelf(op.getInput())) ||
      isa<mxint8Type>(getElementTypeOrSelf(op)))
    b.unsupported("mxint8 without a block scale");
  bool zeroExtends = in.isUnsigned || in.sort.isBool();
  return elementwise(b, op.getInput(), [&](Args x) {
    if (out.sort.isBool())
      return ne(in.isFloat() ? in.flush(x[0]) : x[0], 0);
    if (!in.isFloat())
      return out.isFloat() ? convert(zeroExtends ? Op::UIToFP : Op::SIToFP,
                                     x[0], out.sort)
                           : resize(x[0], out.sort, zeroExtends);
    if (!out.isFloat())
      return floatToInteger(b, x[0], out);
    return out.flush(floatToFloat(b, in.flush(x[0]), out.sort));
  });
}

/// A zero point of RESCALE, extended to `sort`.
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

static Tensor rescale(Translator &b, RescaleOp op) {
  Tensor input = b[op.getInput()];
  Number in(b, input.element(), op.getInputUnsigned()),
      out(b, b.elementOf(op), op.getOutputUnsigned());
  Number i32(b, Sort::integer(32));
  in.requireInteger();
  out.requireInteger();
  if (in.sort.width > 48)
    b.unsupported("an input wider than 48 bits");
  bool doubleRound = op.getRoundingMode() == RoundingMode::DOUBLE_ROUND;
  b.requireStatically(!(op.getScale32() && in.sort.width > 32),
                      "a 48-bit input needs a 16-bit multiplier");
  b.requireStatically(op.getScale32() || !doubleRound,
                      "double rounding needs a 32-bit multiplier");
  b.requireStatically(!(in.isUnsigned && out.isUnsigned),
                      "the input and output must not both be unsigned");
  b.requireStatically(!(in.isUnsigned || out.isUnsigned) ||
                          std::max(in.sort.width, out.sort.width) <= 16,
                      "with an unsigned side, both must have at most 16 bits");
  b.requireStatically(!op.getPerChannel() || input.rank() > 0,
                      "scaling by channel needs a channel");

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
    Term channel = op.getPerChannel() ? i.back() : b.index(0);
    Term value = in.to(working, input(i)) - inputZero;
    requireScalable(b, value, multipliers(channel), shifts(channel));
    Term scaled = scaleAndRound(value, multipliers(channel), shifts(channel),
                                doubleRound);
    if (!op.getScale32())
      b.require(fitsIn(scaled, 32), "a scaled value must fit in 32 bits");
    Term result = i32.add(resize(scaled, i32.sort), outputZero);
    Term clipped = out.clip(result);
    if (out.isUnsigned && b.reads(Knob::LiteralUnsignedRescale))
      clipped = select(result < 0, out.highest(), clipped);
    if (op.getRoundingMode() != RoundingMode::INEXACT_ROUND)
      return clipped;
    double limit = std::ldexp(1, out.sort.width - !out.isUnsigned);
    return roundInexactly(
        b, {value, multipliers(channel), shifts(channel), outputZero}, clipped,
        out.isUnsigned ? 0 : -limit, limit - 1);
  });
}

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

void addTosaConversionOps(OpTable &ops) {
  ops.add("2.13.1", castElements);
  ops.add("2.13.2", rescale);
  ops.addScalar<ApplyScaleOp>("MLIR only", applyScale);

  ops.reads<ApplyScaleOp, RescaleOp>({"rounding_mode"});
  ops.reads<RescaleOp>(
      {"input_unsigned", "output_unsigned", "per_channel", "scale32"});
}

} // namespace tosatv
