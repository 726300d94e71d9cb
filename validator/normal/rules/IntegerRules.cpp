#include "validator/normal/rules/IntegerRules.h"

#include "validator/normal/Ordering.h"
#include "validator/normal/Simplifier.h"
#include "validator/normal/Views.h"

namespace tosatv {

using enum Rewrite;

Term IntegerRules::throughIndices(Op op, Term a, Term b) {
  if (!isWrappedIndex(a) || !isWrappedIndex(b))
    return {};
  Sort sort = a.sort();
  if (op == Op::Add || op == Op::Sub || op == Op::Mul)
    return by(
        WrappedArithmetic,
        fromIndex(apply(op, underlyingIndex(a), underlyingIndex(b)), sort));

  Term x = toIndex(a), y = toIndex(b);
  bool natural = context.range(x).low >= 0 && context.range(y).low >= 0;
  switch (op) {
  case Op::Eq:
  case Op::Lt:
    return by(WrappedComparison, apply(op, x, y));
  case Op::ULt:
    return by(WrappedUnsignedLess, select(eq(x < 0, y < 0), x < y, y < 0));
  case Op::Min:
  case Op::Max:
    return by(WrappedExtreme, fromIndex(apply(op, x, y), sort));
  case Op::Div:
    if (context.range(y).low < 0)
      return {};
    return by(WrappedQuotient,
              fromIndex(select(x < 0, -(-x / y), x / y), sort));
  case Op::UDiv:
    return natural ? by(WrappedUnsigned, a / b) : Term();
  case Op::URem:
    return natural ? by(WrappedUnsigned, a % b) : Term();
  case Op::AShr:
    if (!b.isConst() || b.payload() >= 63)
      return {};
    return by(WrappedShift, fromIndex(x / (int64_t(1) << b.payload()), sort));
  default:
    return {};
  }
}

Term IntegerRules::simplifyConversion(Op op, Sort sort, Term a) {
  if (a.sort().isBool() && op != Op::Bitcast)
    return by(ConvertCondition,
              select(a, context.build(op, sort, context.boolean(true)),
                     context.build(op, sort, context.boolean(false))));
  if (op == Op::ZExt && context.range(a).low >= 0)
    return by(ConvertNatural, convert(Op::SExt, a, sort));
  if (op == Op::UIToFP && context.range(a).low >= 0)
    return by(ConvertNatural, convert(Op::SIToFP, a, sort));
  if (op == Op::Bitcast)
    return a.is(Op::Bitcast) ? by(BitcastTwice, bitcast(a[0], sort)) : Term();

  // Whether `a` has the signed value of its operand.
  bool same = a.is(Op::SExt) || ((a.is(Op::Trunc) || a.is(Op::FromIndex)) &&
                                 context.range(a[0]).fits(a.sort()));
  if (a.is(Op::FromIndex)) {
    if (op == Op::ToIndex && same)
      return by(UnwrapFitting, a[0]);
    if (op == Op::Trunc || (op == Op::SExt && same))
      return by(ResizeWrapped, fromIndex(a[0], sort));
    if (op == Op::SIToFP && same && a.sort().width < 64)
      return by(ConvertSameValue, convert(op, fromIndex(a[0]), sort));
    return {};
  }
  if ((op == Op::SIToFP || op == Op::ToIndex) && same)
    return by(ConvertSameValue, convert(op, a[0], sort));
  if (op == Op::SExt && same)
    return by(ConvertSameValue, resize(a[0], sort));
  if (op == Op::Trunc && (a.is(Op::SExt) || a.is(Op::Trunc)))
    return by(TruncateResized, resize(a[0], sort));
  if (op == Op::SIToFP && a.is(Op::ZExt))
    return by(ConvertZeroExtended, convert(Op::UIToFP, a[0], sort));
  if ((op == Op::SExt || op == Op::ZExt || op == Op::Trunc) && a.is(Op::ZExt))
    return by(ConvertZeroExtended, resize(a[0], sort, /*isUnsigned=*/true));
  return {};
}

Term IntegerRules::simplifyComparison(Op op, Term a, Term b) {
  Interval x = context.range(a), y = context.range(b);
  if (a == b)
    return by(CompareWithItself, context.boolean(op == Op::Eq));
  if (op == Op::ULt)
    return x.low >= 0 && y.low >= 0 ? by(UnsignedLessNatural, a < b)
           : b.isValue(0) ? by(UnsignedLessZero, context.boolean(false))
                          : Term();
  if (op == Op::Eq && (x.high < y.low || y.high < x.low))
    return by(EquateByRange, context.boolean(false));
  if (op == Op::Eq)
    if (Linear gap = Linear(a).add(b, -1); gap.atoms.empty())
      return by(EquateOffsets, context.boolean(gap.constant == 0));
  if (op == Op::Lt && (x.high < y.low || x.low >= y.high))
    return by(CompareByRange, context.boolean(x.high < y.low));
  // The ranges overlap, so the constants below are small enough.
  if (a.isConst())
    return by(CompareConstantLast, op == Op::Eq ? eq(b, a) : ~(b < a + 1));
  if (a.is(Op::SExt) && b.isConst() && y.fits(a[0].sort()))
    return by(CompareExtended, apply(op, a[0], resize(b, a[0].sort())));
  if (a.is(Op::SExt) && b.is(Op::SExt) && a[0].sort() == b[0].sort())
    return by(CompareExtended, apply(op, a[0], b[0]));
  return {};
}

static Term simplifyBitwise(Op op, Term a, Term b) {
  Terms parts = flattenChain(op, a), kept;
  parts.append(flattenChain(op, b));
  llvm::sort(parts, byId);
  Term neutral = like(a, op == Op::And ? -1 : 0), constant = neutral;
  for (Term part : parts) {
    if (part.isConst())
      constant = apply(op, constant, part);
    else if (kept.empty() || kept.back() != part)
      kept.push_back(part);
    else if (op == Op::Xor)
      kept.pop_back();
  }
  if (kept.empty() || (op != Op::Xor && constant == ~neutral))
    return constant;
  if (constant != neutral)
    kept.push_back(constant);
  return chain(op, kept);
}

Term IntegerRules::simplifyProduct(Term a, Term b) {
  for (auto [factor, other] : {std::pair(a, b), std::pair(b, a)})
    if (std::optional<Select> padded = Select::of(factor);
        padded && context.isIndexOnly(padded->condition) &&
        (padded->then.isValue(0) || padded->otherwise.isValue(0)))
      return by(MultiplyPadded, select(padded->condition, padded->then * other,
                                       padded->otherwise * other));
  Linear x(a), y(b);
  auto isMonomial = [](const Linear &l) {
    return l.atoms.size() + (l.constant != 0) <= 1;
  };
  if (a.isConst() || b.isConst() ||
      (isMonomial(x) && isMonomial(y) &&
       facts.of(a).weight + facts.of(b).weight < 1024))
    return by(ExpandProduct, sumOf(context, multiply(x, y)));
  return {};
}

Term IntegerRules::simplifyShift(Op op, Term a, Term b) {
  if (op == Op::Shl && b.isConst())
    return by(ShiftLeftConstant, a * (like(a, 1) << b));
  if (a.isValue(0) || b.isValue(0))
    return by(ShiftTrivially, a);
  return op == Op::LShr && context.range(a).low >= 0 ? by(ShiftNatural, a >> b)
                                                     : Term();
}

/// Long sums stay as they are, or a chain of additions would cost its square.
constexpr size_t maxAtoms = 256;

bool IntegerRules::isLongSum(Term term) {
  if (term.is(Op::Add) &&
      (longSums.contains(term[0]) || longSums.contains(term[1])))
    longSums.insert(term);
  return longSums.contains(term);
}

Term IntegerRules::simplify(Op op, Sort sort, ArrayRef<Term> operands) {
  Term a = operands[0];
  if (operands.size() == 1)
    return op == Op::Clz || op == Op::Popcount
               ? Term()
               : simplifyConversion(op, sort, a);
  Term b = operands[1];
  if (Term lifted = throughIndices(op, a, b))
    return lifted;

  switch (op) {
  case Op::Add:
  case Op::Sub: {
    if (isLongSum(a) || isLongSum(b))
      return {};
    Linear total = Linear(a).add(b, op == Op::Add ? 1 : -1);
    if (total.atoms.size() <= maxAtoms)
      return by(CollectTerms, sumOf(context, total));
    for (Term part : {a, b})
      if (Linear(part).atoms.size() > maxAtoms)
        longSums.insert(part);
    return {};
  }
  case Op::Mul:
    return simplifyProduct(a, b);
  case Op::Min:
  case Op::Max:
    return extremes.simplify(op, a, b);
  case Op::Eq:
  case Op::Lt:
  case Op::ULt:
    return simplifyComparison(op, a, b);
  case Op::And:
  case Op::Or:
  case Op::Xor:
    return by(CollectBitwise, simplifyBitwise(op, a, b));
  case Op::Shl:
  case Op::LShr:
  case Op::AShr:
    return simplifyShift(op, a, b);
  case Op::Div:
  case Op::UDiv:
    return b.isValue(1) || a.isValue(0) ? by(DivideTrivially, a) : Term();
  case Op::Rem:
    return by(ExpandRemainder, a - b * (a / b));
  default:
    return {};
  }
}

} // namespace tosatv
