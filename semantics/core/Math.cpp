// The math dialect.

#include "semantics/translate/Freedom.h"
#include "semantics/translate/OpTable.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir::math;
using llvm::RoundingMode;

namespace tosatv {

template <MathFunction Function>
constexpr auto transcendental = [](Args x) { return math(Function, x); };

template <RoundingMode Mode>
constexpr auto rounding = [](Args x) { return round(x[0], Mode); };

/// By squaring, over the bits of the exponent.
static Term integerPower(Translator &b, IPowIOp, Args x) {
  Term base = x[0], exponent = x[1], one = like(base, 1), power = one;
  b.require(~(eq(base, 0) & (exponent < 0)),
            "0 must not be raised to a negative power");
  Term square = base;
  for (unsigned bit = 0; bit + 1 < base.sort().width;
       ++bit, square = square * square)
    power = power * select(ne((exponent >> bit) & 1, 0), square, one);
  Term inverse = select(eq(abs(base), 1),
                        select(eq(exponent & 1, 0), one, base), like(base, 0));
  return select(exponent < 0, inverse, power);
}

/// The magnitude comes from `pow`, where a float can hold the exponent.
static Term floatPower(Translator &b, FPowIOp, Args x) {
  Term base = abs(x[0]), exponent = convert(Op::SIToFP, x[1], base.sort());
  Term magnitude = select(eq(convert(Op::FPToSI, exponent, x[1].sort()), x[1]),
                          math(MathFunction::Pow, {base, exponent}),
                          b.opaque("a large power", base.sort(), {base, x[1]}));
  return withAnyNaN(
      select(isNegative(x[0]) & ne(x[1] & 1, 0), -magnitude, magnitude));
}

/// Like `negf` and `absf`, this only sets a bit, so a NaN keeps its others.
static Term copySign(Args x) {
  if (!llvm::APFloat::semanticsHasSignedRepr(x[1].sort().semantics()))
    return x[0];
  Term sign = (x[1].context().isOverReals
                   ? x[1]
                   : bitcast(x[1], Sort::integer(x[1].sort().width))) < 0;
  return select(sign, -abs(x[0]), abs(x[0]));
}

void addMathOps(OpTable &ops) {
  using enum MathFunction;
  llvm::StringRef section = "math dialect";
  ops.addScalar<AcosOp>(section, transcendental<Acos>);
  ops.addScalar<AcoshOp>(section, transcendental<Acosh>);
  ops.addScalar<AsinOp>(section, transcendental<Asin>);
  ops.addScalar<AsinhOp>(section, transcendental<Asinh>);
  ops.addScalar<AtanOp>(section, transcendental<Atan>);
  ops.addScalar<Atan2Op>(section, transcendental<Atan2>);
  ops.addScalar<AtanhOp>(section, transcendental<Atanh>);
  ops.addScalar<CbrtOp>(section, transcendental<Cbrt>);
  ops.addScalar<CosOp>(section, transcendental<Cos>);
  ops.addScalar<CoshOp>(section, transcendental<Cosh>);
  ops.addScalar<ErfOp>(section, transcendental<Erf>);
  ops.addScalar<ErfcOp>(section, transcendental<Erfc>);
  ops.addScalar<ExpOp>(section, transcendental<Exp>);
  ops.addScalar<Exp2Op>(section, transcendental<Exp2>);
  ops.addScalar<ExpM1Op>(section, transcendental<Expm1>);
  ops.addScalar<LogOp>(section, transcendental<Log>);
  ops.addScalar<Log10Op>(section, transcendental<Log10>);
  ops.addScalar<Log1pOp>(section, transcendental<Log1p>);
  ops.addScalar<Log2Op>(section, transcendental<Log2>);
  ops.addScalar<PowFOp>(section, transcendental<Pow>);
  ops.addScalar<RsqrtOp>(section, transcendental<Rsqrt>);
  ops.addScalar<SinOp>(section, transcendental<Sin>);
  ops.addScalar<SinhOp>(section, transcendental<Sinh>);
  ops.addScalar<TanOp>(section, transcendental<Tan>);
  ops.addScalar<TanhOp>(section, transcendental<Tanh>);
  ops.addScalar<SincosOp>(
      section, [](Args x) { return Terms{math(Sin, x), math(Cos, x)}; });
  ops.addScalar<FPowIOp>(section, floatPower);

  ops.addScalar<CeilOp>(section, rounding<RoundingMode::TowardPositive>);
  ops.addScalar<FloorOp>(section, rounding<RoundingMode::TowardNegative>);
  ops.addScalar<RoundOp>(section, rounding<RoundingMode::NearestTiesToAway>);
  ops.addScalar<RoundEvenOp>(section,
                             rounding<RoundingMode::NearestTiesToEven>);
  ops.addScalar<TruncOp>(section, rounding<RoundingMode::TowardZero>);

  ops.addScalar<AbsFOp>(section, [](Args x) { return abs(x[0]); });
  ops.addScalar<SqrtOp>(section, [](Args x) { return apply(Op::Sqrt, x[0]); });
  ops.addScalar<FmaOp>(section, [](Args x) {
    return x[0].context().build(Op::Fma, x[0].sort(), x);
  });
  ops.addScalar<CopySignOp>(section, copySign);
  ops.addScalar<ClampFOp>(section,
                          [](Args x) { return max(min(x[0], x[2]), x[1]); });
  ops.addScalar<IsNaNOp>(section, [](Args x) { return isNaN(x[0]); });
  ops.addScalar<IsInfOp>(section, [](Args x) { return isInfinite(x[0]); });
  ops.addScalar<IsFiniteOp>(section, [](Args x) { return isFinite(x[0]); });
  ops.addScalar<IsNormalOp>(section, [](Args x) {
    return isFinite(x[0]) & ~isSubnormal(x[0]) & (abs(x[0]) > 0);
  });

  ops.addScalar<AbsIOp>(section, [](Args x) { return abs(x[0]); });
  ops.addScalar<IPowIOp>(section, integerPower);
  ops.addScalar<CtPopOp>(section,
                         [](Args x) { return apply(Op::Popcount, x[0]); });
  ops.addScalar<CountLeadingZerosOp>(
      section, [](Args x) { return apply(Op::Clz, x[0]); });
  ops.addScalar<CountTrailingZerosOp>(
      section, [](Args x) { return apply(Op::Popcount, ~x[0] & (x[0] - 1)); });
}

} // namespace tosatv
