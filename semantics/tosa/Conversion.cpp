// Type conversion: section 2.13.

#include "semantics/core/Arith.h"
#include "semantics/tosa/Tosa.h"

using namespace mlir;
using namespace mlir::tosa;

namespace tosatv {

/// To the nearest integer, ties to even, saturating.
static Term floatToInteger(Translator &b, Term x, const Number &out) {
  bool anyValue = b.reads(Knob::CastNaNToAnything);
  if (!anyValue)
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
  return anyValue ? poisonIf(isNaN(x), result) : result;
}

static Tensor castElements(Translator &b, CastOp op) {
  Number in(b, op.getInput()), out(b, op.getType());
  if (isa<mxint8Type>(getElementTypeOrSelf(op.getInput())) ||
      isa<mxint8Type>(getElementTypeOrSelf(op)))
    b.unsupported("mxint8 without a block scale");
  bool zeroExtends = in.isUnsigned || in.sort.isBool();
  return elementwise(b, op.getInput(), [&](Args x) {
    if (out.sort.isBool())
      return ne(x[0], 0);
    if (!in.isFloat())
      return out.isFloat() ? convert(zeroExtends ? Op::UIToFP : Op::SIToFP,
                                     x[0], out.sort)
                           : resize(x[0], out.sort, zeroExtends);
    if (!out.isFloat())
      return floatToInteger(b, x[0], out);
    bool truncates =
        out.sort.width <= in.sort.width && b.reads(Knob::NarrowTowardZero);
    return floatCast(x[0], out.sort,
                     truncates ? llvm::RoundingMode::TowardZero
                               : llvm::RoundingMode::NearestTiesToEven);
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
    if (out.isUnsigned && b.reads(Knob::LiteralUnsignedRescale))
      return select(result < 0, out.highest(), out.clip(result));
    return out.clip(result);
  });
}

void addTosaConversionOps(OpTable &ops) {
  ops.add("2.13.1", castElements);
  ops.add("2.13.2", rescale).limit = "INEXACT_ROUND is read as SINGLE_ROUND";
  ops.addScalar<ApplyScaleOp>("MLIR only", [](Translator &b, ApplyScaleOp op,
                                              Args x) {
    Term scaled = scaleAndRound(
        x[0], x[1], x[2], op.getRoundingMode() == RoundingMode::DOUBLE_ROUND);
    return poisonIf(ult(like(x[2], 63), x[2]), resize(scaled, b.elementOf(op)));
  });
}

} // namespace tosatv
