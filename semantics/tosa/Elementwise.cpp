// Activations, elementwise operators and comparisons: sections 2.4 to 2.8.

#include "semantics/core/Arith.h"
#include "semantics/tosa/Tosa.h"
#include "semantics/translate/Variables.h"

using namespace mlir;
using namespace mlir::tosa;

namespace tosatv {

/// Adds an op whose elements are `function` of its operands' elements.
template <typename OpType, typename Function>
static void addElementwise(OpTable &ops, StringRef section, Function function) {
  ops.add(section, [function](Translator &b, OpType op) {
    Number number(b, op->getOperands().back());
    return elementwise(b, op->getOperands(), [&](Args operands) {
      Terms x(operands);
      for (Term &operand : MutableArrayRef(x).take_back(2)) {
        if (operand.sort() != number.sort)
          b.unsupported("a mix of operand types");
        operand = number.flush(operand);
      }
      if constexpr (std::is_invocable_v<Function, const Number &, Args>)
        return function(number, x);
      else
        return function(b, op, number, x);
    });
  });
}

/// `numeric`, unless the op chooses to take -0.0 as less than +0.0. It then
/// gives `ifGreater` for (+0.0, -0.0), and false the other way round.
static Term compare(Translator &b, Args x, Term numeric, bool ifGreater) {
  if (!x[0].sort().isFloat() || !b.reads(Knob::CompareZerosAnyhow))
    return numeric;
  auto isNegativeZero = [](Term zero) {
    return same(zero, realLike(zero, -0.0));
  };
  Term areOpposite = eq(x[0], 0) & eq(x[1], 0) & ~same(x[0], x[1]);
  Term ordersZeros =
      b.workspace.choice(b.side, Knob::CompareZerosAnyhow,
                         b.op()->getName().getStringRef(), /*likely=*/false);
  return select(ordersZeros & areOpposite,
                isNegativeZero(x[1]) & b.boolean(ifGreater), numeric);
}

template <Op Kind>
constexpr auto bitwise = [](const Number &number, Args x) {
  number.requireInteger();
  return apply(Kind, x[0], x[1]);
};

constexpr auto complement = [](const Number &number, Args x) {
  number.requireInteger();
  return ~x[0];
};

template <Op Kind>
constexpr auto extreme =
    [](Translator &, auto op, const Number &number, Args x) {
      return number.extreme(Kind, x[0], x[1], op.getNanMode());
    };

static auto onFloats(std::function<Term(Term)> function) {
  return [function = std::move(function)](const Number &number, Args x) {
    number.requireFloat();
    return number.flush(function(x[0]));
  };
}

template <llvm::RoundingMode Mode>
constexpr auto rounding = [](const Number &number, Args x) {
  return number.isFloat() ? round(x[0], Mode) : x[0];
};

static auto transcendental(MathFunction function) {
  return onFloats([function](Term x) { return math(function, x); });
}

static Term checkedShift(Translator &b, Op op, const Number &number, Args x) {
  number.requireInteger();
  b.require(~ult(like(x[1], number.sort.width - 1), x[1]),
            "a shift must be below the width");
  return apply(op, x[0], x[1]);
}

static Term arithmeticRightShift(Translator &b, ArithmeticRightShiftOp op,
                                 const Number &number, Args x) {
  Term shifted = checkedShift(b, Op::AShr, number, x);
  if (!op.getRound())
    return shifted;
  return shifted + select(x[1] > 0, (x[0] >> (x[1] - 1)) & 1, like(shifted, 0));
}

static Term clamp(Translator &b, ClampOp op, const Number &number, Args x) {
  Term low = scalarOfAttribute(b, "min_val", cast<TypedAttr>(op.getMinVal()));
  Term high = scalarOfAttribute(b, "max_val", cast<TypedAttr>(op.getMaxVal()));
  if (low.sort() != number.sort || high.sort() != number.sort)
    b.unsupported("a bound of another type");
  b.require(number.isFloat() ? low <= high : ~number.less(high, low),
            "the minimum must not be above the maximum");
  low = number.flush(low);
  high = number.flush(high);
  auto propagate = NanPropagationMode::PROPAGATE;
  Term result = number.extreme(
      Op::Min, number.extreme(Op::Max, x[0], low, propagate), high, propagate);
  return number.isFloat() && op.getNanMode() != propagate
             ? select(isNaN(x[0]), low, result)
             : result;
}

static Tensor multiply(Translator &b, MulOp op) {
  Number input(b, op.getInput1()), output(b, op.getType());
  Term shift = onlyElement(b, op.getShift());
  bool mayShift = input.sort == Sort::integer(32) && !shift.isValue(0);
  b.require(mayShift ? between(shift, 0, 63) : eq(shift, 0),
            "the shift must be 0, or up to 63 for 32-bit integers");
  return elementwise(b, {op.getInput1(), op.getInput2()}, [&](Args x) {
    Term product = output.multiply(input.to(output.sort, x[0]),
                                   input.to(output.sort, x[1]));
    if (!mayShift)
      return product;
    return b.ifElse(
        eq(shift, 0), [&] { return product; },
        [&] {
          Sort wide = Sort::integer(64);
          Term scaled =
              scaleAndRound(input.to(wide, x[0]), input.to(wide, x[1]), shift,
                            /*doubleRound=*/false);
          b.require(fitsIn(scaled, 32, input.isUnsigned),
                    "a shifted product must fit in 32 bits");
          return resize(scaled, output.sort);
        });
  });
}

static Term power(Translator &b, PowOp, const Number &number, Args x) {
  number.requireFloat();
  if (!b.reads(Knob::TotalPow)) {
    b.require(isFinite(x[0]) & isFinite(x[1]),
              "a base and an exponent must be finite");
    b.require(x[0] >= 0, "a base must not be negative");
    b.require((x[0] > 0) | (x[1] > 0), "a base of 0 needs a positive exponent");
  }
  return number.flush(math(MathFunction::Pow, x));
}

static Tensor table(Translator &b, TableOp op) {
  Tensor entries = operandOfRank(b, op.getTable(), 1);
  Sort input = b.elementOf(op.getInput1()), output = b.elementOf(op),
       i32 = Sort::integer(32);
  bool interpolates = input == Sort::integer(16);
  if (entries.element() != input || !output.isInt() ||
      (!interpolates && input != Sort::integer(8)))
    b.unsupported("a table that is not of i8 or i16, like its input");
  if (llvm::any_of(op->getOperandTypes(), isUnsigned))
    b.unsupported("an unsigned operand");
  b.require(eq(entries.shape[0], interpolates ? 513 : 256),
            "a table must have 256 or 513 entries, by its type");
  return elementwise(b, op.getInput1(), [&](Args x) {
    // A read of a uniform table would forget that its index is poison.
    if (!interpolates)
      return poisonIf(isPoison(x[0]),
                      resize(entries(toIndex(x[0]) + 128), output));
    Term position = resize(x[0], i32) + 32768;
    Term step = lshr(position, like(position, 7)), fraction = position & 127;
    Term base = resize(entries(toIndex(step)), i32),
         next = resize(entries(toIndex(step + 1)), i32);
    b.require(fitsIn(next - base, 16),
              "neighbouring entries must differ by a 16-bit amount");
    return resize((base << 7) + (next - base) * fraction, output);
  });
}

static Tensor negate(Translator &b, NegateOp op) {
  Number number(b, op.getInput1());
  Term inputZero = number.zeroPoint(op.getInput1Zp()),
       outputZero = number.zeroPoint(op.getOutputZp());
  return elementwise(b, op.getInput1(), [&](Args x) {
    if (number.isFloat()) {
      Term value = number.flush(x[0]);
      return b.reads(Knob::NegateBySubtracting) ? like(value, 0) - value
                                                : withAnyNaN(-value);
    }
    if (number.sort.width >= 32)
      return number.subtract(like(x[0], 0), x[0]);
    auto widen = [&](Term value) {
      return number.to(Sort::integer(32), value);
    };
    return number.clip(widen(outputZero) - (widen(x[0]) - widen(inputZero)));
  });
}

static Term absolute(Translator &b, AbsOp, const Number &number, Args x) {
  if (number.isUnsigned)
    return x[0];
  if (!number.isFloat() && !b.reads(Knob::WrapOnOverflow))
    b.require(ne(x[0], number.lowest()),
              "integer arithmetic must not overflow");
  return withAnyNaN(abs(x[0]));
}

void addTosaElementwiseOps(OpTable &ops) {
  using enum MathFunction;
  using llvm::RoundingMode;
  addElementwise<ClampOp>(ops, "2.4.1", clamp);
  addElementwise<ErfOp>(ops, "2.4.2", transcendental(Erf));
  addElementwise<SigmoidOp>(ops, "2.4.3", onFloats([](Term x) {
                              return like(x, 1) / (math(Exp, -x) + 1);
                            }));
  addElementwise<TanhOp>(ops, "2.4.4", transcendental(Tanh));

  addElementwise<AddOp>(ops, "2.5.1", [](const Number &number, Args x) {
    return number.add(x[0], x[1]);
  });
  addElementwise<ArithmeticRightShiftOp>(ops, "2.5.2", arithmeticRightShift);
  addElementwise<BitwiseAndOp>(ops, "2.5.3", bitwise<Op::And>);
  addElementwise<BitwiseOrOp>(ops, "2.5.4", bitwise<Op::Or>);
  addElementwise<BitwiseXorOp>(ops, "2.5.5", bitwise<Op::Xor>);
  addElementwise<IntDivOp>(
      ops, "2.5.6", [](Translator &b, auto, const Number &number, Args x) {
        return number.isUnsigned ? divideUnsigned(b, x[0], x[1])
                                 : divideSigned(b, x[0], x[1]);
      });
  addElementwise<LogicalAndOp>(ops, "2.5.7", bitwise<Op::And>);
  addElementwise<LogicalLeftShiftOp>(
      ops, "2.5.8", [](Translator &b, auto, const Number &number, Args x) {
        return checkedShift(b, Op::Shl, number, x);
      });
  addElementwise<LogicalRightShiftOp>(
      ops, "2.5.9", [](Translator &b, auto, const Number &number, Args x) {
        return checkedShift(b, Op::LShr, number, x);
      });
  addElementwise<LogicalOrOp>(ops, "2.5.10", bitwise<Op::Or>);
  addElementwise<LogicalXorOp>(ops, "2.5.11", bitwise<Op::Xor>);
  addElementwise<MaximumOp>(ops, "2.5.12", extreme<Op::Max>);
  addElementwise<MinimumOp>(ops, "2.5.13", extreme<Op::Min>);
  ops.add("2.5.14", multiply);
  addElementwise<PowOp>(ops, "2.5.15", power);
  addElementwise<SubOp>(ops, "2.5.16", [](const Number &number, Args x) {
    return number.subtract(x[0], x[1]);
  });
  ops.add("2.5.17", table).limit = "inputs of i8 or i16";

  addElementwise<AbsOp>(ops, "2.6.1", absolute);
  addElementwise<BitwiseNotOp>(ops, "2.6.2", complement);
  addElementwise<CeilOp>(ops, "2.6.3", rounding<RoundingMode::TowardPositive>);
  addElementwise<ClzOp>(ops, "2.6.4", [](const Number &number, Args x) {
    number.requireInteger();
    return apply(Op::Clz, x[0]);
  });
  addElementwise<CosOp>(ops, "2.6.5", transcendental(Cos));
  addElementwise<ExpOp>(ops, "2.6.6", transcendental(Exp));
  addElementwise<FloorOp>(ops, "2.6.7", rounding<RoundingMode::TowardNegative>);
  addElementwise<LogOp>(ops, "2.6.8", transcendental(Log));
  addElementwise<LogicalNotOp>(ops, "2.6.9", complement);
  ops.add("2.6.10", negate);
  addElementwise<ReciprocalOp>(ops, "2.6.11",
                               onFloats([](Term x) { return like(x, 1) / x; }));
  addElementwise<RsqrtOp>(ops, "2.6.12", transcendental(Rsqrt));
  addElementwise<SinOp>(ops, "2.6.13", transcendental(Sin));

  addElementwise<SelectOp>(ops, "2.7.1", [](const Number &, Args x) {
    return withAnyNaN(select(x[0], x[1], x[2]));
  });

  addElementwise<EqualOp>(
      ops, "2.8.1", [](Translator &b, EqualOp, const Number &, Args x) {
        return compare(b, x, eq(x[0], x[1]), /*ifGreater=*/false);
      });
  addElementwise<GreaterOp>(
      ops, "2.8.2", [](Translator &b, GreaterOp, const Number &number, Args x) {
        return compare(b, x, number.less(x[1], x[0]), /*ifGreater=*/true);
      });
  addElementwise<GreaterEqualOp>(
      ops, "2.8.3",
      [](Translator &b, GreaterEqualOp, const Number &number, Args x) {
        return compare(
            b, x, number.isFloat() ? x[0] >= x[1] : ~number.less(x[0], x[1]),
            /*ifGreater=*/true);
      });

  ops.reads<ArithmeticRightShiftOp>({"round"});
  ops.reads<ClampOp>({"min_val", "max_val"});
  ops.reads<ClampOp, MaximumOp, MinimumOp>({"nan_mode"});
}

} // namespace tosatv
