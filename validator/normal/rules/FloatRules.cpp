#include "validator/normal/rules/FloatRules.h"

#include "validator/normal/Simplifier.h"
#include "validator/normal/Views.h"

#include <cmath>

namespace tosatv {

using enum Rewrite;

static double realOf(Term constant) {
  return toDouble(constant.sort(), constant.payload());
}

/// x, if `term` is a cast that keeps each value of x, and else null.
static Term beforeWidening(Term term) {
  bool widens = term.is(Op::FloatCast) && isIEEE(term.sort()) &&
                isIEEE(term[0].sort()) &&
                llvm::APFloat::isRepresentableBy(term[0].sort().semantics(),
                                                 term.sort().semantics());
  return widens ? term[0] : Term();
}

/// A sum is -0.0 only if both its operands are. `assumed` is taken not to be.
bool FloatRules::isNeverNegativeZero(Term term, Term assumed, int depth) {
  auto holdsFor = [&](Term part) {
    return isNeverNegativeZero(part, assumed, depth - 1);
  };
  if (term.isConst() || term == assumed || depth == 0)
    return term == assumed || (term.isConst() && !isReal(term, -0.0));
  switch (term.op()) {
  case Op::Add:
    return holdsFor(term[0]) || holdsFor(term[1]);
  case Op::Select:
    return holdsFor(term[1]) && holdsFor(term[2]);
  case Op::Read:
    if (!term[0].is(Op::Named) || context.mayLeaveMap(term) ||
        !isNeverNegativeZero(term[0].operands().back(), {}, depth - 1))
      return false;
    log.journal.unfolded.insert(term[0]);
    return true;
  case Op::Result: {
    Binder loop(term[0]);
    size_t number = term.payload();
    return holdsFor(loop.inits[number]) &&
           isNeverNegativeZero(loop.steps[number], loop.accumulators[number],
                               depth - 1);
  }
  case Op::Abs:
  case Op::SIToFP:
  case Op::UIToFP:
    return true;
  default:
    return false;
  }
}

Term FloatRules::upToZeroSign(Term term, int depth) {
  if (depth == 0 || !(term.is(Op::Add) || term.is(Op::Mul) ||
                      term.is(Op::Neg) || term.is(Op::Select)))
    return term;
  if (term.is(Op::Add) && term[1].isValue(0))
    return upToZeroSign(term[0], depth - 1);
  Terms operands(term.operands());
  for (Term &operand : llvm::drop_begin(operands, term.is(Op::Select)))
    operand = upToZeroSign(operand, depth - 1);
  return ArrayRef(operands) == term.operands()
             ? term
             : term.context().build(term.op(), term.sort(), operands);
}

Term FloatRules::simplifySum(Term a, Term b) {
  if (isReal(b, -0.0))
    return by(AddNegativeZero, a);
  if (isReal(b, 0) && isNeverNegativeZero(a))
    return by(AddPositiveZero, a);
  if (Term plainer = isReal(b, 0) ? upToZeroSign(a) : a; plainer != a)
    return by(AddZeroOnce, plainer + b);
  return a == b ? by(AddToItself, a * 2) : Term();
}

/// `Mul` and `Div`.
Term FloatRules::simplifyProduct(Op op, Term a, Term b) {
  auto isNegated = [](Term term) {
    return term.is(Op::Neg) || (term.isConst() && std::signbit(realOf(term)));
  };
  if (isNegated(a))
    return by(HoistNegation, -apply(op, -a, b));
  if (isNegated(b))
    return by(HoistNegation, -apply(op, a, -b));
  if (isReal(b, 1))
    return by(MultiplyByOne, a);
  Sort sort = a.sort();
  if (llvm::APFloat inverse(0.0);
      op == Op::Div && b.isConst() &&
      llvm::APFloat(sort.semantics(), llvm::APInt(sort.width, b.payload()))
          .getExactInverse(&inverse))
    return by(DivideByPowerOfTwo,
              a * context.bits(sort, inverse.bitcastToAPInt().getZExtValue()));
  return {};
}

Term FloatRules::simplify(Op op, Sort sort, ArrayRef<Term> operands,
                          uint64_t payload) {
  Term a = operands.front(), b = operands.back();
  if (op == Op::Same && a == b)
    return by(CompareWithItself, context.boolean(true));
  if (op == Op::Bitcast)
    return a.is(Op::Bitcast) ? by(BitcastTwice, bitcast(a[0], sort)) : Term();
  if (op == Op::Quiet)
    return a.is(Op::Quiet) ? by(QuietTwice, a) : Term();
  if (!isIEEE(a.sort()) || op == Op::Math)
    return {};

  if (operands.size() == 2)
    for (Term operand : operands)
      if (operand.isConst() && std::isnan(realOf(operand)))
        return by(OperandIsNaN, op == Op::Same  ? isNaN(operand == a ? b : a)
                                : sort.isBool() ? context.boolean(false)
                                                : realLike(a, NAN));
  if (isCommutative(op) && a.isConst())
    std::swap(a, b);

  if (sort.isBool())
    if (Term x = beforeWidening(a), y = beforeWidening(b);
        x && y && x.sort() == y.sort())
      return by(CompareWidened, op == Op::IsNaN ? isNaN(x) : apply(op, x, y));

  switch (op) {
  case Op::Neg:
    return a.is(Op::Neg) ? by(NegateTwice, a[0]) : Term();
  case Op::Abs:
    return a.is(Op::Neg) || a.is(Op::Abs) ? by(AbsIgnoresSign, abs(a[0]))
                                          : Term();
  case Op::Sub:
    return by(SubtractByAdding, a + -b);
  case Op::Add:
    return simplifySum(a, b);
  case Op::Mul:
  case Op::Div:
    return simplifyProduct(op, a, b);
  case Op::Min:
  case Op::Max:
    return extremes.simplify(op, a, b);
  case Op::Eq:
    return a == b ? by(EqualsItself, ~isNaN(a)) : Term();
  case Op::Lt:
    return a == b ? by(CompareWithItself, context.boolean(false)) : Term();
  case Op::IsNaN:
    if (a.is(Op::Neg) || a.is(Op::Abs) || a.is(Op::Round) || a.is(Op::Quiet))
      return by(NaNOfOperand, isNaN(a[0]));
    return a.is(Op::SIToFP) || a.is(Op::UIToFP)
               ? by(NaNOfInteger, context.boolean(false))
               : Term();
  case Op::Round:
    return a.is(Op::Round) ? by(RoundTwice, a) : Term();
  case Op::FloatCast:
    if (Term narrow = beforeWidening(a))
      return by(
          CastWidened,
          floatCast(narrow, sort, static_cast<llvm::RoundingMode>(payload)));
    return {};
  default:
    return {};
  }
}

} // namespace tosatv
