// Software for the float formats and roundings that LLVM does not have.

#include "encoder/backend/Backend.h"

#include "encoder/lowering/Structure.h"
#include "semantics/term/Arithmetic.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/IRMapping.h"

#include <cmath>

using namespace mlir;
using namespace mlir::arith;

namespace tosatv {
namespace {

/// Converts between one format and f64, which holds all its values.
class Format {
public:
  Format(ImplicitLocOpBuilder &b, Type type)
      : b(b), type(type),
        sort(Sort::floating(cast<FloatType>(type).getFloatSemantics())),
        digits(APFloat::semanticsPrecision(sort.semantics()) - 1),
        minExponent(APFloat::semanticsMinExponent(sort.semantics())),
        hasZero(APFloat::semanticsHasZero(sort.semantics())),
        signBit(APFloat::semanticsHasSignedRepr(sort.semantics())
                    ? sort.signBit()
                    : 0),
        largest(fromDouble(sort, largestFinite(sort))) {}

  /// False for the formats that spend the bits of -0 on NaN.
  bool isSupported() const { return !signBit || !isNaN(sort, signBit); }
  Value widen(Value x);
  Value narrow(Value x, arith::RoundingMode mode);

private:
  Value integer(uint64_t value) {
    return ConstantIntOp::create(b, static_cast<int64_t>(value), 64);
  }
  Value real(double value) {
    return ConstantOp::create(b, b.getF64FloatAttr(value));
  }
  template <typename OpType> Value with(Value x, uint64_t y) {
    return OpType::create(b, x, integer(y));
  }
  Value test(CmpIPredicate predicate, Value x, uint64_t y) {
    return CmpIOp::create(b, predicate, x, integer(y));
  }
  Value pick(Value condition, Value x, Value y) {
    return SelectOp::create(b, condition, x, y);
  }
  /// 2 ^ (`exponent` + `offset`).
  Value power(Value exponent, int64_t offset) {
    return BitcastOp::create(
        b, b.getF64Type(),
        with<ShLIOp>(with<AddIOp>(exponent, offset + bias), fractionBits));
  }

  static constexpr int64_t bias = 1023, fractionBits = 52;

  ImplicitLocOpBuilder &b;
  Type type;
  Sort sort;
  int64_t digits, minExponent;
  bool hasZero;
  uint64_t signBit, largest;
};

} // namespace

Value Format::widen(Value x) {
  Value bits = ExtUIOp::create(
      b, b.getI64Type(), BitcastOp::create(b, b.getIntegerType(sort.width), x));
  Value magnitude = with<AndIOp>(bits, ~signBit);
  // How many times the spacing has doubled since the least values.
  Value doublings = with<ShRUIOp>(magnitude, digits), units = integer(1);
  if (hasZero) {
    doublings = with<SubIOp>(with<MaxSIOp>(doublings, 1), 1);
    units = SubIOp::create(b, magnitude, with<ShLIOp>(doublings, digits));
  }
  Value value = SIToFPOp::create(b, b.getF64Type(), units);
  value = MulFOp::create(b, value, power(doublings, minExponent - digits));
  value = pick(test(CmpIPredicate::ugt, magnitude, largest), real(NAN), value);
  if (isIEEE(sort)) {
    Value isInfinite = test(CmpIPredicate::eq, magnitude, largest + 1);
    value = pick(isInfinite, real(INFINITY), value);
  }
  Value isNegative = CmpIOp::create(b, CmpIPredicate::ne, bits, magnitude);
  return pick(isNegative, NegFOp::create(b, value), value);
}

Value Format::narrow(Value x, arith::RoundingMode mode) {
  auto round = [&](Value value) -> Value {
    switch (mode) {
    case arith::RoundingMode::toward_zero:
      return math::TruncOp::create(b, value);
    case arith::RoundingMode::upward:
      return math::CeilOp::create(b, value);
    case arith::RoundingMode::downward:
      return math::FloorOp::create(b, value);
    case arith::RoundingMode::to_nearest_away:
      return math::RoundOp::create(b, value);
    case arith::RoundingMode::to_nearest_even:
      return math::RoundEvenOp::create(b, value);
    }
    llvm_unreachable("unknown rounding mode");
  };
  Value raw = BitcastOp::create(b, b.getI64Type(), x);
  Value isNegative = test(CmpIPredicate::slt, raw, 0);
  Value exponent = with<SubIOp>(
      with<ShRUIOp>(with<AndIOp>(raw, INT64_MAX), fractionBits), bias);
  exponent = with<MaxSIOp>(exponent, minExponent);
  Value scale = power(with<MulIOp>(exponent, -1), digits);
  Value units = math::AbsFOp::create(b, round(MulFOp::create(b, x, scale)));
  // A carry out of the units raises the exponent, as it should.
  Value bits = with<ShLIOp>(with<SubIOp>(exponent, minExponent), digits);
  bits = AddIOp::create(b, bits, FPToSIOp::create(b, b.getI64Type(), units));
  if (!hasZero)
    bits = with<MaxSIOp>(with<SubIOp>(bits, 1), 0);

  Value infinity = integer(fromDouble(sort, INFINITY)), overflow = infinity;
  if (mode == arith::RoundingMode::toward_zero)
    overflow = integer(largest);
  else if (mode == arith::RoundingMode::upward)
    overflow = pick(isNegative, integer(largest), infinity);
  else if (mode == arith::RoundingMode::downward)
    overflow = pick(isNegative, infinity, integer(largest));
  bits = pick(test(CmpIPredicate::sgt, bits, largest), overflow, bits);
  bits = pick(test(CmpIPredicate::sgt, exponent, bias), infinity, bits);
  bits = pick(isNegative, with<OrIOp>(bits, signBit), bits);
  Value isNotANumber = CmpFOp::create(b, CmpFPredicate::UNO, x, x);
  bits = pick(isNotANumber, integer(fromDouble(sort, NAN)), bits);
  return BitcastOp::create(
      b, type, TruncIOp::create(b, b.getIntegerType(sort.width), bits));
}

static bool isNarrow(Type type) {
  return isa<FloatType>(type) && !type.isF16() &&
         type.getIntOrFloatBitWidth() < 32;
}

/// With f64's digits, rounding twice gives what rounding once would.
static LogicalResult expand(Operation *op, arith::RoundingMode mode) {
  ImplicitLocOpBuilder b(op->getLoc(), op);
  Type wide = b.getF64Type(), type = op->getResultTypes()[0];
  for (Type used : {op->getOperandTypes()[0], type})
    if (isa<FloatType>(used) && !Format(b, used).isSupported())
      return emitError(op->getLoc(), "cannot compile arithmetic on ") << used;
  IRMapping widened;
  for (Value operand : op->getOperands())
    if (isNarrow(operand.getType()))
      widened.map(operand, Format(b, operand.getType()).widen(operand));
    else if (isa<FloatType>(operand.getType()) && operand.getType() != wide)
      widened.map(operand, ExtFOp::create(b, wide, operand).getResult());

  Value result = widened.lookupOrDefault(op->getOperand(0));
  if (!isa<ExtFOp, TruncFOp>(op)) {
    result = b.clone(*op, widened)->getResult(0);
    if (isa<FloatType>(type))
      result.setType(wide);
  }
  if (isNarrow(type) || isa<TruncFOp>(op))
    result = Format(b, type).narrow(result, mode);
  else if (result.getType() != type)
    result = TruncFOp::create(b, type, result);
  op->getResult(0).replaceAllUsesWith(result);
  op->erase();
  return success();
}

LogicalResult expandNarrowFloats(ModuleOp module) {
  module.getContext()->loadDialect<ArithDialect, math::MathDialect>();
  for (Operation *op : opsIn<Operation *>(module)) {
    if (!isa_and_nonnull<ArithDialect, math::MathDialect>(op->getDialect()) ||
        isa<ConstantOp, SelectOp, BitcastOp>(op) || op->getNumResults() != 1 ||
        isa<ShapedType>(op->getResultTypes()[0]))
      continue;
    auto cast = dyn_cast<TruncFOp>(op);
    std::optional<arith::RoundingMode> mode =
        cast ? cast.getRoundingmode() : std::nullopt;
    if ((mode || isNarrow(op->getOperandTypes()[0]) ||
         isNarrow(op->getResultTypes()[0])) &&
        failed(expand(op, mode.value_or(arith::RoundingMode::to_nearest_even))))
      return failure();
  }
  return success();
}

} // namespace tosatv
