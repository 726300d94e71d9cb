#include "semantics/core/Arith.h"

#include "semantics/core/Affine.h"
#include "semantics/translate/Freedom.h"

#include "mlir/Dialect/UB/IR/UBOps.h"

using namespace mlir;
using namespace mlir::arith;

namespace tosatv {

static void requireDivisor(Translator &b, Term y) {
  b.require(ne(b.definite(y, "a divisor"), 0), "a divisor must not be 0");
}

static void requireNoOverflow(Translator &b, Term x, Term y) {
  // Poison may be the least value.
  Term isLeast =
      select(isPoison(x), b.boolean(true), eq(x, x.sort().minSigned()));
  b.require(~(isLeast & eq(y, -1)), "a signed division must not overflow");
}

Term divideSigned(Translator &b, Term x, Term y, Rounding rounding) {
  requireDivisor(b, y);
  requireNoOverflow(b, x, y);
  Term quotient = x / y;
  Term inexact = ne(x, quotient * y), negative = (x < 0) ^ (y < 0);
  if (rounding == Rounding::Down)
    return select(inexact & negative, quotient - 1, quotient);
  if (rounding == Rounding::Up)
    return select(inexact & ~negative, quotient + 1, quotient);
  return quotient;
}

Term divideUnsigned(Translator &b, Term x, Term y, Rounding rounding) {
  requireDivisor(b, y);
  if (rounding == Rounding::Up)
    return select(eq(x, 0), like(x, 0), apply(Op::UDiv, x - 1, y) + 1);
  return apply(Op::UDiv, x, y);
}

Term remainder(Translator &b, Op op, Term x, Term y) {
  requireDivisor(b, y);
  return apply(op, x, y);
}

Term shift(Op op, Term x, Term amount) {
  return poisonIf(ult(like(x, x.sort().width - 1), amount),
                  apply(op, x, amount));
}

Term compareIntegers(CmpIPredicate predicate, Term x, Term y) {
  switch (predicate) {
  case CmpIPredicate::eq:
    return eq(x, y);
  case CmpIPredicate::ne:
    return ne(x, y);
  case CmpIPredicate::slt:
    return x < y;
  case CmpIPredicate::sle:
    return x <= y;
  case CmpIPredicate::sgt:
    return x > y;
  case CmpIPredicate::sge:
    return x >= y;
  case CmpIPredicate::ult:
    return ult(x, y);
  case CmpIPredicate::ule:
    return ~ult(y, x);
  case CmpIPredicate::ugt:
    return ult(y, x);
  case CmpIPredicate::uge:
    return ~ult(x, y);
  }
  llvm_unreachable("unknown predicate");
}

static Term compareFloats(CmpFPredicate predicate, Term x, Term y) {
  using enum CmpFPredicate;
  switch (predicate) {
  case OEQ:
    return eq(x, y);
  case OGT:
    return x > y;
  case OGE:
    return x >= y;
  case OLT:
    return x < y;
  case OLE:
    return x <= y;
  case ONE:
    return (x < y) | (x > y);
  case ORD:
    return ~isNaN(x) & ~isNaN(y);
  case AlwaysFalse:
    return x.context().boolean(false);
  case AlwaysTrue:
    return x.context().boolean(true);
  case UNO:
    return isNaN(x) | isNaN(y);
  case UEQ:
    return ~compareFloats(ONE, x, y);
  case UGT:
    return ~(x <= y);
  case UGE:
    return ~(x < y);
  case ULT:
    return ~(x >= y);
  case ULE:
    return ~(x > y);
  case UNE:
    return ~eq(x, y);
  }
  llvm_unreachable("unknown predicate");
}

/// `result`, or poison where `wraps` says that a flag of `op` is broken.
template <typename OpType>
static Term withOverflowFlags(OpType op, Term result,
                              function_ref<Term(bool isUnsigned)> wraps) {
  if (op.hasNoSignedWrap())
    result = poisonIf(wraps(false), result);
  if (op.hasNoUnsignedWrap())
    result = poisonIf(wraps(true), result);
  return result;
}

template <Op Kind>
constexpr auto wrapping = [](Translator &b, auto op, Args x) {
  return withOverflowFlags(op, apply(Kind, x[0], x[1]), [&](bool isUnsigned) {
    Term wraps = overflows(Kind, x[0], x[1], isUnsigned);
    // A proof should see the same test as in the affine op that this came from.
    return Kind == Op::Mul && !isUnsigned && op.getType().isIndex()
               ? select(b.isProof(),
                        overflowsIndex(b, Kind, toIndex(x[0]), toIndex(x[1])),
                        wraps)
               : wraps;
  });
};

template <Op Kind>
constexpr auto shiftRight = [](Translator &, auto op, Args x) {
  Term result = shift(Kind, x[0], x[1]);
  return op.getIsExact() ? poisonIf(ne(result << x[1], x[0]), result) : result;
};

template <Op Kind>
constexpr auto binary = [](Args x) { return apply(Kind, x[0], x[1]); };

template <Op Kind>
constexpr auto conversion = [](Translator &b, Operation *op, Args x) {
  return convert(Kind, x[0], b.elementOf(op->getResult(0)));
};

template <bool IsUnsigned>
constexpr auto resizing = [](Translator &b, Operation *op, Args x) {
  return resize(x[0], b.elementOf(op->getResult(0)), IsUnsigned);
};

Term toInteger(Term x, Sort to, bool isUnsigned) {
  // Where the float type cannot hold a limit, its infinity serves as well.
  Term wide = x.sort().width < 32 ? floatCast(x, Sort::f32()) : x;
  double limit = std::ldexp(1, isUnsigned ? to.width : to.width - 1);
  Term whole = round(wide, llvm::RoundingMode::TowardZero);
  Term fits = (whole >= realLike(wide, isUnsigned ? 0 : -limit)) &
              (whole < realLike(wide, limit));
  return poisonIf(~fits, convert(isUnsigned ? Op::FPToUI : Op::FPToSI, x, to));
}

template <bool IsUnsigned>
constexpr auto floatToInteger = [](Translator &b, Operation *op, Args x) {
  return toInteger(x[0], b.elementOf(op->getResult(0)), IsUnsigned);
};

template <Op Kind>
constexpr auto numberExtreme = [](Translator &b, Operation *, Args x) {
  return floatExtreme(b, Kind, x[0], x[1], Zeros::Free,
                      /*ignoresNaN=*/true);
};

static llvm::RoundingMode roundingOf(std::optional<arith::RoundingMode> mode) {
  switch (mode.value_or(arith::RoundingMode::to_nearest_even)) {
  case arith::RoundingMode::downward:
    return llvm::RoundingMode::TowardNegative;
  case arith::RoundingMode::upward:
    return llvm::RoundingMode::TowardPositive;
  case arith::RoundingMode::toward_zero:
    return llvm::RoundingMode::TowardZero;
  case arith::RoundingMode::to_nearest_away:
    return llvm::RoundingMode::NearestTiesToAway;
  case arith::RoundingMode::to_nearest_even:
    return llvm::RoundingMode::NearestTiesToEven;
  }
  llvm_unreachable("unknown rounding mode");
}

/// MLIR does not say what a format without a sign makes of a negative number.
static Term narrow(Translator &b, Term x, Sort to,
                   std::optional<arith::RoundingMode> mode) {
  if (x.sort() == to || x.is(Op::Abs) ||
      APFloat::semanticsHasSignedRepr(to.semantics()))
    return floatCast(x, to, roundingOf(mode));
  Term magnitude = floatCast(abs(x), to, roundingOf(mode));
  return select(x < 0, anyValue(b, "a negative scale", magnitude, x),
                magnitude);
}

static Term scaleAs(Translator &b, Term scale, Sort to) {
  return floatCast(
      narrow(b, scale, Sort::floating(APFloat::Float8E8M0FNU()), {}), to);
}

static void addIntegerOps(OpTable &ops, StringRef section) {
  ops.addScalar<AddIOp>(section, wrapping<Op::Add>);
  ops.addScalar<SubIOp>(section, wrapping<Op::Sub>);
  ops.addScalar<MulIOp>(section, wrapping<Op::Mul>);
  ops.addScalar<AddUIExtendedOp>(section, [](Args x) {
    return Terms{x[0] + x[1],
                 overflows(Op::Add, x[0], x[1], /*isUnsigned=*/true)};
  });
  ops.addScalar<MulSIExtendedOp>(section, [](Args x) {
    return Terms{x[0] * x[1], signedMulHigh(x[0], x[1])};
  });
  ops.addScalar<MulUIExtendedOp>(section, [](Args x) {
    return Terms{x[0] * x[1], apply(Op::MulHigh, x[0], x[1])};
  });

  ops.addScalar<DivSIOp>(section, [](Translator &b, DivSIOp op, Args x) {
    Term quotient = divideSigned(b, x[0], x[1]);
    return op.getIsExact() ? poisonIf(ne(x[0] % x[1], 0), quotient) : quotient;
  });
  ops.addScalar<DivUIOp>(section, [](Translator &b, DivUIOp op, Args x) {
    Term quotient = divideUnsigned(b, x[0], x[1]);
    return op.getIsExact()
               ? poisonIf(ne(apply(Op::URem, x[0], x[1]), 0), quotient)
               : quotient;
  });
  ops.addScalar<CeilDivSIOp>(section, [](Translator &b, auto, Args x) {
    return divideSigned(b, x[0], x[1], Rounding::Up);
  });
  ops.addScalar<FloorDivSIOp>(section, [](Translator &b, auto, Args x) {
    return divideSigned(b, x[0], x[1], Rounding::Down);
  });
  ops.addScalar<CeilDivUIOp>(section, [](Translator &b, auto, Args x) {
    return divideUnsigned(b, x[0], x[1], Rounding::Up);
  });
  ops.addScalar<RemSIOp>(section, [](Translator &b, auto, Args x) {
    return remainder(b, Op::Rem, x[0], x[1]);
  });
  ops.addScalar<RemUIOp>(section, [](Translator &b, auto, Args x) {
    return remainder(b, Op::URem, x[0], x[1]);
  });

  ops.addScalar<AndIOp>(section, binary<Op::And>);
  ops.addScalar<OrIOp>(section, binary<Op::Or>);
  ops.addScalar<XOrIOp>(section, binary<Op::Xor>);
  ops.addScalar<ShLIOp>(section, [](Translator &, ShLIOp op, Args x) {
    Term result = shift(Op::Shl, x[0], x[1]);
    return withOverflowFlags(op, result, [&](bool isUnsigned) {
      return ne(isUnsigned ? lshr(result, x[1]) : result >> x[1], x[0]);
    });
  });
  ops.addScalar<ShRSIOp>(section, shiftRight<Op::AShr>);
  ops.addScalar<ShRUIOp>(section, shiftRight<Op::LShr>);

  ops.addScalar<MinSIOp>(section, binary<Op::Min>);
  ops.addScalar<MaxSIOp>(section, binary<Op::Max>);
  ops.addScalar<MinUIOp>(section, [](Args x) { return umin(x[0], x[1]); });
  ops.addScalar<MaxUIOp>(section, [](Args x) { return umax(x[0], x[1]); });
  ops.addScalar<CmpIOp>(section, [](Translator &, CmpIOp op, Args x) {
    return compareIntegers(op.getPredicate(), x[0], x[1]);
  });
}

Term combine(Translator &b, AtomicRMWKind kind, Term old, Term value) {
  switch (kind) {
  case AtomicRMWKind::assign:
    return value;
  case AtomicRMWKind::addf:
  case AtomicRMWKind::addi:
    return old + value;
  case AtomicRMWKind::mulf:
  case AtomicRMWKind::muli:
    return old * value;
  case AtomicRMWKind::andi:
    return old & value;
  case AtomicRMWKind::ori:
    return old | value;
  case AtomicRMWKind::xori:
    return old ^ value;
  case AtomicRMWKind::maximumf:
  case AtomicRMWKind::maxs:
    return max(old, value);
  case AtomicRMWKind::minimumf:
  case AtomicRMWKind::mins:
    return min(old, value);
  case AtomicRMWKind::maxu:
    return umax(old, value);
  case AtomicRMWKind::minu:
    return umin(old, value);
  case AtomicRMWKind::maxnumf:
    return numberExtreme<Op::Max>(b, b.op(), {old, value});
  case AtomicRMWKind::minnumf:
    return numberExtreme<Op::Min>(b, b.op(), {old, value});
  }
  llvm_unreachable("each kind has a case");
}

static void addFloatOps(OpTable &ops, StringRef section) {
  ops.addScalar<AddFOp>(section, binary<Op::Add>);
  ops.addScalar<SubFOp>(section, binary<Op::Sub>);
  ops.addScalar<MulFOp>(section, binary<Op::Mul>);
  ops.addScalar<DivFOp>(section, binary<Op::Div>);
  ops.addScalar<RemFOp>(section, binary<Op::Rem>);
  ops.addScalar<NegFOp>(section, [](Args x) { return -x[0]; });
  ops.addScalar<MinimumFOp>(section, binary<Op::Min>);
  ops.addScalar<MaximumFOp>(section, binary<Op::Max>);
  ops.addScalar<MinNumFOp>(section, numberExtreme<Op::Min>);
  ops.addScalar<MaxNumFOp>(section, numberExtreme<Op::Max>);
  ops.addScalar<CmpFOp>(section, [](Translator &, CmpFOp op, Args x) {
    return compareFloats(op.getPredicate(), x[0], x[1]);
  });
}

static void addConversionOps(OpTable &ops, StringRef section) {
  ops.addScalar<ExtSIOp>(section, resizing<false>);
  ops.addScalar<ExtUIOp>(section, resizing<true>);
  ops.addScalar<IndexCastOp>(section, resizing<false>);
  ops.addScalar<IndexCastUIOp>(section, resizing<true>);
  ops.addScalar<TruncIOp>(section, [](Translator &b, TruncIOp op, Args x) {
    Sort to = b.elementOf(op);
    return withOverflowFlags(op, resize(x[0], to), [&](bool isUnsigned) {
      return ~fitsIn(x[0], to.width, isUnsigned);
    });
  });
  ops.addScalar<SIToFPOp>(section, conversion<Op::SIToFP>);
  ops.addScalar<UIToFPOp>(section, conversion<Op::UIToFP>);
  ops.addScalar<FPToSIOp>(section, floatToInteger<false>);
  ops.addScalar<FPToUIOp>(section, floatToInteger<true>);
  ops.addScalar<BitcastOp>(section, [](Translator &b, BitcastOp op, Args x) {
    return bitcast(x[0], b.elementOf(op));
  });
  ops.addScalar<ExtFOp>(section, [](Translator &b, ExtFOp op, Args x) {
    return floatCast(x[0], b.elementOf(op));
  });
  ops.addScalar<TruncFOp>(section, [](Translator &b, TruncFOp op, Args x) {
    return narrow(b, x[0], b.elementOf(op), op.getRoundingmode());
  });
  ops.addScalar<ScalingExtFOp>(section, [](Translator &b, ScalingExtFOp op,
                                           Args x) {
    return floatCast(x[0], b.elementOf(op)) * scaleAs(b, x[1], b.elementOf(op));
  });
  ops.addScalar<ScalingTruncFOp>(
      section, [](Translator &b, ScalingTruncFOp op, Args x) {
        return narrow(b, x[0] / scaleAs(b, x[1], x[0].sort()), b.elementOf(op),
                      op.getRoundingmode());
      });
}

static Object unrealizedCast(Translator &b, UnrealizedConversionCastOp op) {
  if (op.getNumOperands() != 1 || op.getNumResults() != 1)
    b.unsupported("a cast of several values");
  Type from = op.getOperand(0).getType(), to = op.getType(0);
  std::optional<Sort> element = sortOf(getElementTypeOrSelf(from));
  auto layoutOf = [](Type type) {
    auto memref = dyn_cast<MemRefType>(type);
    return memref ? memref.getLayout() : nullptr;
  };
  if (!element || element != sortOf(getElementTypeOrSelf(to)) ||
      layoutOf(from) != layoutOf(to) ||
      isa<TensorType>(from) != isa<TensorType>(to) ||
      isa<VectorType>(from) != isa<VectorType>(to) ||
      failed(verifyCompatibleShape(from, to)))
    b.unsupported("a cast that changes more than signedness");
  return b[op.getOperand(0)];
}

void addArithOps(OpTable &ops) {
  StringRef section = "arith dialect";
  addIntegerOps(ops, section);
  addFloatOps(ops, section);
  addConversionOps(ops, section);

  ops.add("builtin dialect", unrealizedCast).limit =
      "only between types with the same bits";
  ops.add("ub dialect",
          [](Translator &b, ub::PoisonOp op) -> Object {
            if (sortOf(op.getType()))
              return b.context.poison(b.elementOf(op));
            if (auto vector = dyn_cast<VectorType>(op.getType()))
              return Tensor{
                  splat(b.context.poison(b.elementOf(op)), vector.getRank()),
                  b.shapeOf(vector)};
            auto type = dyn_cast<RankedTensorType>(op.getType());
            if (!type || !type.hasStaticShape())
              b.unsupported("poison of this type");
            return Tensor{
                splat(b.context.poison(b.elementOf(op)), type.getRank()),
                b.indices(type.getShape())};
          })
      .limit = "scalars, vectors and static tensors";

  ops.reads<AddIOp, MulIOp, ShLIOp, SubIOp, TruncIOp>({"overflowFlags"});
  ops.reads<DivSIOp, DivUIOp, ShRSIOp, ShRUIOp>({"isExact"});
  ops.reads<CmpFOp, CmpIOp>({"predicate"});
  ops.reads<ScalingTruncFOp, TruncFOp>({"roundingmode"});
  ops.waives<ub::PoisonOp>("value", "there is only one kind of poison");
}

} // namespace tosatv
