// Rules for bit vectors. Arithmetic on indices goes back to being an index
// wherever the ranges show that it does not wrap.

#include "validator/normal/Simplifier.h"

namespace tosatv {

static bool isFromIndex(Term term) {
  return term.is(Op::FromIndex) || term.isConst();
}
static Term underlyingIndex(Term term) {
  return term.isConst() ? toIndex(term) : term[0];
}

Term Simplifier::throughIndices(Op op, Term a, Term b) {
  if (!isFromIndex(a) || !isFromIndex(b))
    return {};
  Sort sort = a.sort();
  if (op == Op::Add || op == Op::Sub || op == Op::Mul)
    return fromIndex(apply(op, underlyingIndex(a), underlyingIndex(b)), sort);

  Term x = toIndex(a), y = toIndex(b);
  bool natural = range(x).low >= 0 && range(y).low >= 0;
  switch (op) {
  case Op::Eq:
  case Op::Lt:
    return apply(op, x, y);
  case Op::ULt:
    return select(eq(x < 0, y < 0), x < y, y < 0);
  case Op::Min:
  case Op::Max:
    return fromIndex(apply(op, x, y), sort);
  case Op::Div:
    if (range(y).low < 0)
      return {};
    return fromIndex(select(x < 0, -(-x / y), x / y), sort);
  case Op::Rem:
    return range(y).low < 0 ? Term() : a - b * (a / b);
  case Op::UDiv:
    return natural ? a / b : Term();
  case Op::URem:
    return natural ? a % b : Term();
  case Op::AShr:
    return b.isConst() && b.payload() < 63
               ? fromIndex(x / (int64_t(1) << b.payload()), sort)
               : Term();
  default:
    return {};
  }
}

Term Simplifier::simplifyConversion(Op op, Sort sort, Term a) {
  bool extends = op == Op::SExt || op == Op::ToIndex;
  if (a.sort().isBool() && op != Op::Bitcast)
    return select(a, build(op, sort, boolean(true)),
                  build(op, sort, boolean(false)));
  if (op == Op::ZExt && range(a).low >= 0)
    return convert(Op::SExt, a, sort);
  if (op == Op::UIToFP && range(a).low >= 0)
    return convert(Op::SIToFP, a, sort);
  if (op == Op::Bitcast)
    return a.is(Op::Bitcast) ? bitcast(a[0], sort) : Term();

  // Whether `a` has the signed value of its operand.
  bool same = a.is(Op::SExt) || ((a.is(Op::Trunc) || a.is(Op::FromIndex)) &&
                                 range(a[0]).fits(a.sort()));
  if (a.is(Op::FromIndex)) {
    if (op == Op::ToIndex && same)
      return a[0];
    if (op == Op::Trunc || (op == Op::SExt && same))
      return fromIndex(a[0], sort);
    if (op == Op::SIToFP && same && a.sort().width < 64)
      return convert(op, fromIndex(a[0]), sort);
    return {};
  }
  if ((op == Op::SIToFP || op == Op::ToIndex) && same)
    return convert(op, a[0], sort);
  if (op == Op::SIToFP && a.is(Op::ZExt))
    return convert(Op::UIToFP, a[0], sort);
  if (op == Op::SIToFP || op == Op::UIToFP || op == Op::ToIndex)
    return {};
  if ((extends && same) ||
      (op == Op::Trunc && (a.is(Op::SExt) || a.is(Op::Trunc))))
    return resize(a[0], sort);
  return a.is(Op::ZExt) ? resize(a[0], sort, /*isUnsigned=*/true) : Term();
}

Term Simplifier::simplifyComparison(Op op, Term a, Term b) {
  Interval x = range(a), y = range(b);
  if (a == b)
    return boolean(op == Op::Eq);
  if (op == Op::ULt)
    return x.low >= 0 && y.low >= 0 ? a < b
           : b.isValue(0)           ? boolean(false)
                                    : Term();
  if (op == Op::Eq && (x.high < y.low || y.high < x.low))
    return boolean(false);
  if (op == Op::Eq)
    if (Linear gap = Linear(a).add(b, -1); gap.atoms.empty())
      return boolean(gap.constant == 0);
  if (op == Op::Lt && (x.high < y.low || x.low >= y.high))
    return boolean(x.high < y.low);
  // The ranges overlap, so the constants below are small enough.
  if (a.isConst())
    return op == Op::Eq ? eq(b, a) : ~(b < a + 1);
  if (a.is(Op::SExt) && b.isConst() && y.fits(a[0].sort()))
    return apply(op, a[0], resize(b, a[0].sort()));
  if (a.is(Op::SExt) && b.is(Op::SExt) && a[0].sort() == b[0].sort())
    return apply(op, a[0], b[0]);
  return {};
}

Term Simplifier::simplifyBitwise(Op op, Term a, Term b) {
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

Term Simplifier::simplifyInteger(Op op, Sort sort, ArrayRef<Term> operands) {
  Term a = operands[0];
  if (operands.size() == 1)
    return op == Op::Clz || op == Op::Popcount
               ? Term()
               : simplifyConversion(op, sort, a);
  Term b = operands[1];
  if (Term lifted = throughIndices(op, a, b))
    return lifted;

  // Long sums stay as they are, or a chain of additions would cost its square.
  constexpr size_t maxAtoms = 256;
  switch (op) {
  case Op::Add:
  case Op::Sub: {
    Linear total = Linear(a).add(b, op == Op::Add ? 1 : -1);
    return total.atoms.size() > maxAtoms ? Term() : sum(total);
  }
  case Op::Mul: {
    Linear x(a), y(b);
    auto isMonomial = [](const Linear &l) {
      return l.atoms.size() + (l.constant != 0) <= 1;
    };
    for (auto [padded, other] : {std::pair(a, b), std::pair(b, a)})
      if (padded.is(Op::Select) && isIndexOnly(padded[0]) &&
          (padded[1].isValue(0) || padded[2].isValue(0)))
        return select(padded[0], padded[1] * other, padded[2] * other);
    if (a.isConst() || b.isConst() ||
        (isMonomial(x) && isMonomial(y) &&
         infoOf(a).weight + infoOf(b).weight < 1024))
      return sum(multiply(x, y));
    return {};
  }
  case Op::Min:
  case Op::Max:
    return simplifyExtreme(op, a, b);
  case Op::Eq:
  case Op::Lt:
  case Op::ULt:
    return simplifyComparison(op, a, b);
  case Op::And:
  case Op::Or:
  case Op::Xor:
    return simplifyBitwise(op, a, b);
  case Op::Shl:
    return b.isConst() ? a * (like(a, 1) << b) : a.isValue(0) ? a : Term();
  case Op::LShr:
    return b.isValue(0) ? a : range(a).low >= 0 ? a >> b : Term();
  case Op::AShr:
    return b.isValue(0) || a.isValue(0) ? a : Term();
  case Op::Div:
  case Op::UDiv:
    return b.isValue(1) || a.isValue(0) ? a : Term();
  case Op::Rem:
    return a - b * (a / b);
  default:
    return {};
  }
}

} // namespace tosatv
