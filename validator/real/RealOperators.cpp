#include "validator/real/RealOperators.h"

#include "semantics/term/Arithmetic.h"
#include "semantics/term/FastMath.h"
#include "semantics/term/MathFunctions.h"

namespace tosatv {

RealValue realValueOf(Sort sort, uint64_t bits, Slack slack, bool isConstant) {
  if (!sort.isFloat())
    return RealValue::ofBits(bits);
  double value = toDouble(sort, bits);
  Ball ball = Ball::of(value);
  if (slack == Slack::Constants && isConstant && mayBeRounded(sort, value))
    ball = ball.widened(std::abs(value) * epsilonOf(sort));
  if (slack == Slack::Operations && std::abs(value) < smallestNormal(sort))
    ball = ball.widened(std::abs(value));
  return RealValue::of(ball);
}

static Ball ofInteger(uint64_t bits, bool isSigned) {
  constexpr uint64_t lowHalf = 0xffffffff;
  uint64_t top = bits & ~lowHalf;
  return Ball::around(isSigned ? static_cast<double>(static_cast<int64_t>(top))
                               : static_cast<double>(top),
                      static_cast<double>(bits & lowHalf), 0);
}

/// A step function at both ends of `x`.
static std::pair<uint64_t, uint64_t> atEnds(Term term, Sort result, Ball x) {
  auto at = [&](double end) {
    return compute(term.op(), result, Sort::f64(), term.payload(),
                   fromDouble(Sort::f64(), end))
        .value_or(0);
  };
  return {at(x.lower()), at(x.upper())};
}

static Ball numberOf(Term term, ArrayRef<RealValue> args) {
  Ball a = args.front().number, b = args.back().number;
  switch (term.op()) {
  case Op::Add:
    return a + b;
  case Op::Sub:
    return a - b;
  case Op::Mul:
    return a * b;
  case Op::Div:
    return a / b;
  case Op::Fma:
    return a * args[1].number + b;
  case Op::Rem:
    return a.isDouble() && b.isDouble() && !b.isInfinite()
               ? Ball::of(std::fmod(a.high, b.high))
               : Ball::unknown();
  case Op::Min:
    return -max(-a, -b);
  case Op::Max:
    return max(a, b);
  case Op::Neg:
    return -a;
  case Op::Abs:
    return max(a, -a);
  case Op::Sqrt:
    return sqrt(a);
  case Op::Round: {
    auto [low, high] = atEnds(term, Sort::f64(), a);
    return hull(Ball::of(toDouble(Sort::f64(), low)),
                Ball::of(toDouble(Sort::f64(), high)));
  }
  case Op::Math:
    return apply(static_cast<MathFunction>(term.payload()), a,
                 args.size() == 2 ? b : Ball());
  case Op::Quiet:
  case Op::FloatCast:
    return a;
  case Op::SIToFP:
    return ofInteger(llvm::SignExtend64(args[0].bits, term[0].sort().width),
                     /*isSigned=*/true);
  case Op::UIToFP:
    return ofInteger(args[0].bits, /*isSigned=*/false);
  default:
    return Ball::unknown();
  }
}

/// More than any elementwise op of TOSA may err by.
static Ball withErrors(Term term, ArrayRef<RealValue> args, Ball exact) {
  Sort sort = term.sort();
  if (llvm::is_contained({Op::Min, Op::Max, Op::Neg, Op::Abs, Op::Quiet},
                         term.op()) ||
      !exact.isKnown() || exact.isInfinite())
    return exact;
  double error = 2 * epsilonOf(sort) * exact.magnitude() + smallestNormal(sort);
  Ball x = args.front().number, y = args.back().number;
  if (term.is(Op::Math))
    for (auto [first, second] :
         {std::pair(x.lower(), y.lower()), std::pair(x.upper(), y.upper())}) {
      Tolerated results = toleratedResults(
          static_cast<MathFunction>(term.payload()), sort, first, second);
      error += results.high - results.low;
    }
  Ball result = exact.widened(error);
  return result.magnitude() <= largestFinite(sort) ? result : Ball::unknown();
}

static RealValue testOf(Term term, Ball a, Ball b) {
  if (term.is(Op::IsNaN))
    return RealValue::ofBits(false);
  if (term.is(Op::FPToSI) || term.is(Op::FPToUI)) {
    auto [low, high] = atEnds(term, term.sort(), a);
    return low == high && a.radius < 1 && !a.isInfinite()
               ? RealValue::ofBits(low)
               : RealValue::unknown();
  }
  std::optional<int> order = compare(a, b);
  // A ball has only one zero.
  if (!order || term.is(Op::Bitcast) ||
      (term.is(Op::Same) && order == 0 && a.high == 0))
    return RealValue::unknown();
  return RealValue::ofBits(term.is(Op::Lt) ? *order < 0 : *order == 0);
}

RealValue applyOverReals(Term term, ArrayRef<RealValue> args, Slack slack) {
  RealValue::State state = RealValue::Known;
  for (const RealValue &arg : args)
    state = std::max(state, arg.state);
  if (state != RealValue::Known)
    return {Ball::unknown(), 0, state};

  Sort sort = term.sort(), from = term[0].sort();
  if (term.is(Op::Loose)) {
    FastMath permits = FastMath::of(term);
    // An op on constants has already been folded, and so rounded.
    return permits.flags && !permits.has(FastMath::Approximate) &&
                   !term[0].isConst() && slack != Slack::Operations
               ? args[0]
               : RealValue::unknown();
  }
  if (sort.isFloat()) {
    Ball number = numberOf(term, args);
    return RealValue::of(
        slack == Slack::Operations ? withErrors(term, args, number) : number);
  }
  if (from.isFloat())
    return testOf(term, args.front().number, args.back().number);
  std::array<uint64_t, 2> bits{args.front().bits, args.back().bits};
  std::optional<uint64_t> result =
      compute(term.op(), sort, from, term.payload(),
              ArrayRef(bits).take_front(args.size()));
  return result ? RealValue::ofBits(*result) : RealValue::unknown();
}

} // namespace tosatv
