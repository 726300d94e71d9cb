// The oracle's arith and affine ops.

#include "test/fuzz/prover/Oracle.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "llvm/ADT/APSInt.h"

using namespace mlir;
using namespace mlir::arith;
namespace ints = llvm::APIntOps;

namespace fuzz {

using Int = const APInt &;
using Float = const APFloat &;
constexpr auto nearest = APFloat::rmNearestTiesToEven;

static Scalar wrap(Scalar x) { return x; }
static Scalar wrap(bool x) { return {x}; }
static Scalar wrap(Int x) { return {x.getZExtValue()}; }
static Scalar wrap(Float x) { return wrap(x.bitcastToAPInt()); }
static Scalar unless(bool isPoison, Int x) {
  return isPoison ? poison : wrap(x);
}

Scalar scalarOf(Attribute attribute) {
  if (auto integer = dyn_cast<IntegerAttr>(attribute))
    return wrap(integer.getValue());
  return wrap(cast<FloatAttr>(attribute).getValue());
}

static const llvm::fltSemantics &formatOf(Value value) {
  return cast<FloatType>(getElementTypeOrSelf(value)).getFloatSemantics();
}

template <typename Number> static Number numberOf(Machine &m, Value value) {
  if (m[value].storage)
    undecided("arithmetic on tensors");
  APInt bits(widthOf(value.getType()), m[value].scalar.bits);
  if constexpr (std::is_same_v<Number, APFloat>)
    return APFloat(formatOf(value), bits);
  else
    return bits;
}

/// Adds ops of one or two operands that give poison if an operand is poison.
/// With one operand, `meaning` gets it twice.
template <typename Number, typename... OpTypes, typename Meaning>
static void addStrict(Meanings &ops, Meaning meaning) {
  ops.add<OpTypes...>([=](Machine &m, auto op) {
    Value x = op->getOperands().front(), y = op->getOperands().back();
    if constexpr (requires { op.getFastmath() != FastMathFlags::none; })
      if (op.getFastmath() != FastMathFlags::none)
        undecided("fast-math flags");
    Number a = numberOf<Number>(m, x), b = numberOf<Number>(m, y);
    if (m[x].scalar.isPoison || m[y].scalar.isPoison)
      return poison;
    if constexpr (std::is_invocable_v<Meaning, Number, Number>)
      return wrap(meaning(a, b));
    else
      return wrap(meaning(op, a, b));
  });
}

using Checked = APInt (APInt::*)(Int, bool &) const;

template <typename OpType>
static void addWrapping(Meanings &ops, Checked asSigned, Checked asUnsigned) {
  addStrict<APInt, OpType>(ops, [=](OpType op, Int a, Int b) {
    bool signedWraps = false, unsignedWraps = false;
    APInt result = (a.*asSigned)(b, signedWraps);
    std::ignore = (a.*asUnsigned)(b, unsignedWraps);
    return unless(
        (signedWraps && op.hasNoSignedWrap()) ||
            (unsignedWraps && op.hasNoUnsignedWrap()) ||
            (std::is_same_v<OpType, ShLIOp> && b.uge(a.getBitWidth())),
        result);
  });
}

template <typename OpType, typename Meaning>
static void addDivision(Meanings &ops, bool mayOverflow, Meaning meaning) {
  ops.add<OpType>([=](Machine &m, OpType op) {
    auto a = numberOf<APInt>(m, op.getLhs()),
         b = numberOf<APInt>(m, op.getRhs());
    if (m.definite(op.getRhs()) == 0)
      undefined("a division by 0");
    bool isPoison = m[op.getLhs()].scalar.isPoison;
    if (mayOverflow && b.isAllOnes() && isPoison)
      undecided("poison divided by -1");
    if (mayOverflow && b.isAllOnes() && a.isMinSignedValue())
      undefined("a division that overflows");
    APInt result = meaning(a, b);
    if constexpr (requires { op.getIsExact(); })
      isPoison |= op.getIsExact() && result * b != a;
    return unless(isPoison, result);
  });
}

static void addIntegerOps(Meanings &ops) {
  addWrapping<AddIOp>(ops, &APInt::sadd_ov, &APInt::uadd_ov);
  addWrapping<SubIOp>(ops, &APInt::ssub_ov, &APInt::usub_ov);
  addWrapping<MulIOp>(ops, &APInt::smul_ov, &APInt::umul_ov);
  addWrapping<ShLIOp>(ops, &APInt::sshl_ov, &APInt::ushl_ov);
  addStrict<APInt, ShRSIOp, ShRUIOp>(ops, [](auto op, Int a, Int b) {
    return unless(b.uge(a.getBitWidth()) ||
                      (op.getIsExact() && b.ugt(a.countr_zero())),
                  isa<ShRSIOp>(*op) ? a.ashr(b) : a.lshr(b));
  });
  addStrict<APInt, AndIOp>(ops, [](Int a, Int b) { return a & b; });
  addStrict<APInt, OrIOp>(ops, [](Int a, Int b) { return a | b; });
  addStrict<APInt, XOrIOp>(ops, [](Int a, Int b) { return a ^ b; });
  addStrict<APInt, MinSIOp>(ops, ints::smin);
  addStrict<APInt, MaxSIOp>(ops, ints::smax);
  addStrict<APInt, MinUIOp>(ops, ints::umin);
  addStrict<APInt, MaxUIOp>(ops, ints::umax);
  addStrict<APInt, CmpIOp>(ops, [](CmpIOp op, Int a, Int b) {
    return applyCmpPredicate(op.getPredicate(), a, b);
  });

  addDivision<DivSIOp>(ops, true, [](Int a, Int b) { return a.sdiv(b); });
  addDivision<DivUIOp>(ops, false, [](Int a, Int b) { return a.udiv(b); });
  addDivision<RemSIOp>(ops, false, [](Int a, Int b) { return a.srem(b); });
  addDivision<RemUIOp>(ops, false, [](Int a, Int b) { return a.urem(b); });
  addDivision<FloorDivSIOp>(ops, true, [](Int a, Int b) {
    return ints::RoundingSDiv(a, b, APInt::Rounding::DOWN);
  });
  addDivision<CeilDivSIOp>(ops, true, [](Int a, Int b) {
    return ints::RoundingSDiv(a, b, APInt::Rounding::UP);
  });
  addDivision<CeilDivUIOp>(ops, false, [](Int a, Int b) {
    return ints::RoundingUDiv(a, b, APInt::Rounding::UP);
  });

  addStrict<APInt, ExtSIOp, IndexCastOp>(ops, [](auto op, Int a, Int) {
    return a.sextOrTrunc(widthOf(op.getType()));
  });
  addStrict<APInt, ExtUIOp, IndexCastUIOp>(ops, [](auto op, Int a, Int) {
    return a.zextOrTrunc(widthOf(op.getType()));
  });
  addStrict<APInt, TruncIOp>(ops, [](TruncIOp op, Int a, Int) {
    unsigned width = widthOf(op.getType());
    return unless((op.hasNoSignedWrap() && !a.isSignedIntN(width)) ||
                      (op.hasNoUnsignedWrap() && !a.isIntN(width)),
                  a.trunc(width));
  });
}

static void addFloatOps(Meanings &ops) {
  addStrict<APFloat, AddFOp>(ops, [](Float a, Float b) { return a + b; });
  addStrict<APFloat, SubFOp>(ops, [](Float a, Float b) { return a - b; });
  addStrict<APFloat, MulFOp>(ops, [](Float a, Float b) { return a * b; });
  addStrict<APFloat, DivFOp>(ops, [](Float a, Float b) { return a / b; });
  addStrict<APFloat, NegFOp>(ops, [](Float a, Float) { return -a; });
  addStrict<APFloat, MinimumFOp>(ops, llvm::minimum);
  addStrict<APFloat, MaximumFOp>(ops, llvm::maximum);
  addStrict<APFloat, CmpFOp>(ops, [](CmpFOp op, Float a, Float b) {
    return applyCmpPredicate(op.getPredicate(), a, b);
  });
  addStrict<APInt, SIToFPOp, UIToFPOp>(ops, [](auto op, Int a, Int) {
    APFloat result(formatOf(op.getResult()));
    result.convertFromAPInt(a, isa<SIToFPOp>(*op), nearest);
    return result;
  });
  addStrict<APFloat, FPToSIOp, FPToUIOp>(ops, [](auto op, Float a, Float) {
    APSInt result(widthOf(op.getType()), isa<FPToUIOp>(*op));
    bool isExact = false;
    auto status = a.convertToInteger(result, APFloat::rmTowardZero, &isExact);
    return unless(status == APFloat::opInvalidOp, result);
  });
}

Scalar evaluate(AffineExpr expr, ArrayRef<int64_t> dims,
                ArrayRef<int64_t> symbols) {
  auto number = [](int64_t n) { return Scalar{static_cast<uint64_t>(n)}; };
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return number(constant.getValue());
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return number(dims[dim.getPosition()]);
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
    return number(symbols[symbol.getPosition()]);
  auto binary = cast<AffineBinaryOpExpr>(expr);
  Scalar x = evaluate(binary.getLHS(), dims, symbols),
         y = evaluate(binary.getRHS(), dims, symbols);
  if (x.isPoison || y.isPoison)
    return poison;
  APInt a(64, x.bits), b(64, y.bits);
  bool overflows = false;
  if (expr.getKind() == AffineExprKind::Mul) {
    APInt product = a.smul_ov(b, overflows);
    return unless(overflows, product);
  }
  if (expr.getKind() == AffineExprKind::Add) {
    APInt sum = a.sadd_ov(b, overflows);
    if (overflows)
      undecided("an affine sum that overflows");
    return wrap(sum);
  }
  if (!b.isStrictlyPositive())
    undefined("an affine divisor that is not positive");
  bool isCeiling = expr.getKind() == AffineExprKind::CeilDiv;
  if (isCeiling && a.isMinSignedValue())
    undecided("an affine quotient that overflows");
  APInt quotient = ints::RoundingSDiv(
      a, b, isCeiling ? APInt::Rounding::UP : APInt::Rounding::DOWN);
  return wrap(expr.getKind() == AffineExprKind::Mod ? a - quotient * b
                                                    : quotient);
}

static Scalar affineOp(Machine &m, Operation *op, AffineMap map) {
  Sizes operands, results;
  for (auto [n, operand] : llvm::enumerate(op->getOperands())) {
    unsigned numDims = map.getNumDims();
    if (m[operand].scalar.isPoison &&
        (n < numDims ? map.isFunctionOfDim(n)
                     : map.isFunctionOfSymbol(n - numDims)))
      return poison;
    operands.push_back(static_cast<int64_t>(m[operand].scalar.bits));
  }
  for (AffineExpr expr : map.getResults()) {
    Scalar result = evaluate(expr, operands,
                             ArrayRef(operands).drop_front(map.getNumDims()));
    if (result.isPoison)
      return poison;
    results.push_back(static_cast<int64_t>(result.bits));
  }
  return {static_cast<uint64_t>(isa<affine::AffineMinOp>(op)
                                    ? *llvm::min_element(results)
                                    : *llvm::max_element(results))};
}

void addScalarOps(Meanings &ops) {
  addIntegerOps(ops);
  addFloatOps(ops);
  ops.add<affine::AffineApplyOp, affine::AffineMinOp, affine::AffineMaxOp>(
      [](Machine &m, auto op) { return affineOp(m, op, op.getMap()); });
  ops.add<SelectOp>([](Machine &m, SelectOp op) -> Object {
    const Object &condition = m[op.getCondition()];
    if (condition.storage ||
        (condition.scalar.isPoison && m[op.getTrueValue()].storage))
      undecided("a select of arrays by a tensor or by poison");
    if (condition.scalar.isPoison)
      return poison;
    return m[condition.scalar.bits ? op.getTrueValue() : op.getFalseValue()];
  });
  ops.add<ub::PoisonOp>([](Machine &, ub::PoisonOp op) {
    if (isa<TensorType, MemRefType>(op.getType()))
      undecided("an array that is poison");
    return tabulateLanes(op, [](auto &) { return poison; });
  });
}

} // namespace fuzz
