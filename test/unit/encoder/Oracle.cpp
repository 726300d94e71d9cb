#include "test/unit/encoder/Oracle.h"

#include "llvm/ADT/APSInt.h"

namespace tosatv {

using llvm::APFloat;
using llvm::APInt;
using llvm::RoundingMode;

constexpr RoundingMode nearest = RoundingMode::NearestTiesToEven;

std::vector<Sort> allFloatSorts() {
  std::vector<Sort> sorts;
  for (int format = 0; format <= APFloat::S_MaxSemantics; ++format) {
    const llvm::fltSemantics &semantics =
        APFloat::EnumToSemantics(static_cast<APFloat::Semantics>(format));
    if (APFloat::getSizeInBits(semantics) <= 64)
      sorts.push_back(Sort::floating(semantics));
  }
  return sorts;
}

static APFloat converted(APFloat value, const llvm::fltSemantics &semantics,
                         RoundingMode mode = nearest) {
  bool inexact = false;
  value.convert(semantics, mode, &inexact);
  return value;
}

static APFloat widened(const APFloat &value) {
  return value.isNaN() ? APFloat::getQNaN(APFloat::IEEEquad())
                       : converted(value, APFloat::IEEEquad());
}

/// Rounds a quad, with the conventions of `fromDouble` for what a format lacks.
static uint64_t narrowed(APFloat value, Sort sort,
                         RoundingMode mode = nearest) {
  const llvm::fltSemantics &format = sort.semantics();
  bool hasNaN = APFloat::semanticsHasNaN(format);
  if (!APFloat::semanticsHasSignedRepr(format) && !value.isNaN()) {
    if (value.isNegative() && !value.isZero())
      value = APFloat::getQNaN(APFloat::IEEEquad());
    else if (value <= widened(APFloat(format, APInt(sort.width, 0))))
      return 0;
  }
  if (value.isNaN())
    return hasNaN ? APFloat::getQNaN(format).bitcastToAPInt().getZExtValue()
                  : 0;
  if (!hasNaN && abs(value) > widened(APFloat::getLargest(format)))
    value = widened(APFloat::getLargest(format, value.isNegative()));
  return converted(value, format, mode).bitcastToAPInt().getZExtValue();
}

static std::optional<uint64_t> floatOracle(Op op, Sort sort, Sort from,
                                           RoundingMode mode,
                                           ArrayRef<uint64_t> args) {
  SmallVector<APFloat, 3> values;
  for (uint64_t bits : args)
    values.push_back(
        widened(APFloat(from.semantics(), APInt(from.width, bits))));
  const APFloat &a = values.front(), &b = values[values.size() > 1];
  // Cuts the result short, and notes in the last bit whether that lost
  // anything.
  auto rounded = [&](auto operation) {
    APFloat result = a;
    bool inexact =
        operation(result, RoundingMode::TowardZero) & APFloat::opInexact;
    return narrowed(
        APFloat(APFloat::IEEEquad(), result.bitcastToAPInt() | inexact), sort);
  };
  switch (op) {
  case Op::Add:
    return rounded([&](APFloat &x, RoundingMode m) { return x.add(b, m); });
  case Op::Sub:
    return rounded(
        [&](APFloat &x, RoundingMode m) { return x.subtract(b, m); });
  case Op::Mul:
    return rounded(
        [&](APFloat &x, RoundingMode m) { return x.multiply(b, m); });
  case Op::Div:
    return rounded([&](APFloat &x, RoundingMode m) { return x.divide(b, m); });
  case Op::Rem:
    return rounded([&](APFloat &x, RoundingMode) { return x.mod(b); });
  case Op::Fma:
    return rounded([&](APFloat &x, RoundingMode m) {
      return x.fusedMultiplyAdd(b, values[2], m);
    });
  case Op::Sqrt: {
    if (a.isNegative() && !a.isZero())
      return narrowed(APFloat::getQNaN(APFloat::IEEEquad()), sort);
    if (!a.isFiniteNonZero())
      return narrowed(a, sort);
    // Newton's method, from within a factor of 2.
    APFloat root =
        scalbn(APFloat::getOne(APFloat::IEEEquad()), ilogb(a) / 2, nearest);
    for (int step = 0; step < 10; ++step)
      root = scalbn(root + a / root, -1, nearest);
    return narrowed(root, sort);
  }
  case Op::Round:
    return rounded([&](APFloat &x, RoundingMode) {
      x.roundToIntegral(mode);
      return APFloat::opOK;
    });
  case Op::Min:
    return narrowed(minimum(a, b), sort);
  case Op::Max:
    return narrowed(maximum(a, b), sort);
  case Op::Neg:
    return narrowed(neg(a), sort);
  case Op::Abs:
    return narrowed(abs(a), sort);
  case Op::Eq:
    return a == b;
  case Op::Lt:
    return a < b;
  case Op::IsNaN:
    return a.isNaN();
  case Op::Same:
    return a.bitwiseIsEqual(b);
  case Op::FloatCast:
    return narrowed(a, sort, mode);
  case Op::FPToSI:
  case Op::FPToUI: {
    llvm::APSInt whole(sort.width, /*isUnsigned=*/op == Op::FPToUI);
    bool isExact = false;
    bool fails = a.convertToInteger(whole, RoundingMode::TowardZero, &isExact) &
                 APFloat::opInvalidOp;
    return fails ? 0 : whole.getZExtValue();
  }
  default:
    return std::nullopt;
  }
}

static std::optional<APInt> integerOracle(Op op, Sort sort, bool isIndex,
                                          const APInt &a, const APInt &b) {
  unsigned width = a.getBitWidth();
  APInt zero(width, 0);
  auto quotient = [&] {
    return b.isZero() ? zero
                      : llvm::APIntOps::RoundingSDiv(
                            a, b,
                            isIndex ? APInt::Rounding::DOWN
                                    : APInt::Rounding::TOWARD_ZERO);
  };
  switch (op) {
  case Op::Add:
    return a + b;
  case Op::Sub:
    return a - b;
  case Op::Mul:
    return a * b;
  case Op::Div:
    return quotient();
  case Op::Rem:
    return a - b * quotient();
  case Op::UDiv:
    return b.isZero() ? zero : a.udiv(b);
  case Op::URem:
    return b.isZero() ? a : a.urem(b);
  case Op::Min:
    return llvm::APIntOps::smin(a, b);
  case Op::Max:
    return llvm::APIntOps::smax(a, b);
  case Op::Eq:
    return APInt(1, a == b);
  case Op::Lt:
    return APInt(1, a.slt(b));
  case Op::ULt:
    return APInt(1, a.ult(b));
  case Op::MulHigh:
    return llvm::APIntOps::mulhu(a, b);
  case Op::And:
    return a & b;
  case Op::Or:
    return a | b;
  case Op::Xor:
    return a ^ b;
  case Op::Shl:
    return a.shl(b);
  case Op::LShr:
    return a.lshr(b);
  case Op::AShr:
    return a.ashr(b);
  case Op::Clz:
    return APInt(width, a.countl_zero());
  case Op::Popcount:
    return APInt(width, a.popcount());
  case Op::SExt:
  case Op::ToIndex:
    return a.sext(sort.width);
  case Op::ZExt:
    return a.zext(sort.width);
  case Op::Trunc:
  case Op::FromIndex:
    return a.trunc(sort.width);
  case Op::SIToFP:
  case Op::UIToFP: {
    APFloat exact(APFloat::IEEEquad());
    exact.convertFromAPInt(a, op == Op::SIToFP, nearest);
    return APInt(sort.width, narrowed(exact, sort));
  }
  default:
    return std::nullopt;
  }
}

std::optional<uint64_t> oracle(Op op, Sort sort, Sort from, uint64_t payload,
                               ArrayRef<uint64_t> args) {
  if (op == Op::Bitcast || op == Op::Quiet || op == Op::Loose)
    return args[0];
  if (from.isFloat())
    return floatOracle(op, sort, from, static_cast<RoundingMode>(payload),
                       args);
  std::optional<APInt> result =
      integerOracle(op, sort, from.isIndex(), APInt(from.width, args.front()),
                    APInt(from.width, args.back()));
  return result ? std::optional(result->getZExtValue()) : std::nullopt;
}

} // namespace tosatv
