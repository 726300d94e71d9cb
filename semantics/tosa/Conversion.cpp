// CAST: section 2.13.1.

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
  // MLIR 22's op lacks this attribute, and so does not verify it.
  Attribute flag = op->getAttr("input_unsigned");
  if (flag && !isa<BoolAttr>(flag))
    b.unsupported("an 'input_unsigned' that is no boolean");
  bool isInputUnsigned = flag && cast<BoolAttr>(flag).getValue();
  b.requireStatically(!isInputUnsigned || !in.isFloat(),
                      "only an integer may be unsigned");
  bool zeroExtends = isInputUnsigned || in.isUnsigned || in.sort.isBool();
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

void addTosaConversionOps(OpTable &ops) {
  ops.add("2.13.1", castElements);
  ops.reads<CastOp>({"input_unsigned"});
}

} // namespace tosatv
