#include "semantics/eval/Errors.h"

#include "semantics/term/Arithmetic.h"

#include <cmath>

namespace tosatv {

Term exponentOfSigmoid(Term term) {
  auto isOne = [](Term part) {
    return part.isConst() && toDouble(part.sort(), part.payload()) == 1;
  };
  if (!term.is(Op::Div) || !term.sort().isFloat() || !isOne(term[0]) ||
      !term[1].is(Op::Add))
    return {};
  Term power = term[1][0], one = term[1][1];
  if (isOne(power))
    std::swap(power, one);
  bool matches = isOne(one) && power.is(Op::Math) &&
                 power.payload() == static_cast<uint64_t>(MathFunction::Exp);
  return matches ? power[0] : Term();
}

uint64_t pickResult(Sort sort, Tolerated results, uint64_t seed,
                    uint64_t site) {
  uint64_t noise = seed <= 2 ? seed : scramble(scramble(seed) + site);
  double value = noise & 1 ? results.high : results.low;
  // Errors of one size can cancel, and leave the low bits as they were.
  if (seed > 2 && seed % 4 == 0 && std::isfinite(value - results.reference))
    value -= (value - results.reference) * std::ldexp(noise >> 32, -32);
  // A flushed result may be either zero.
  if (value == 0 && results.low != results.high)
    value = scramble(noise) & 1 ? 0.0 : -0.0;
  return fromDouble(sort, value);
}

uint64_t roundLoosely(Term term, ArrayRef<uint64_t> args, uint64_t result,
                      uint64_t seed) {
  Sort sort = term.sort();
  double value = toDouble(sort, result);
  if (!std::isfinite(value) ||
      !wasRounded(term.op(), term[0].sort(), args, value))
    return result;
  llvm::APFloat moved(sort.semantics(), llvm::APInt(sort.width, result));
  moved.next(/*nextDown=*/(scramble(scramble(seed / 2) + result) + seed) & 1);
  return moved.isFinite() ? moved.bitcastToAPInt().getZExtValue() : result;
}

uint64_t stopAtCrossing(Term term, ArrayRef<Datum> args, Datum result,
                        uint64_t seed) {
  Sort sort = term.sort(), from = term[0].sort();
  Datum a = args.front(), b = args.back();
  auto areOpposite = [](double x, double y) {
    return (x < 0 && y > 0) || (x > 0 && y < 0);
  };
  // Other runs go on past the crossing.
  uint64_t noise = scramble(scramble(seed) + term.id());
  if (noise & 1)
    return result.bits;
  if (from.isBool() && args.size() == 2 && a.drift && b.drift)
    return *compute(term.op(), sort, from, term.payload(),
                    {a.bits ^ (noise >> 1 & 1), b.bits ^ (~noise >> 1 & 1)});
  if (term.is(Op::Eq) || term.is(Op::Same))
    return result.bits ||
           areOpposite(numberOf(from, a.bits) - numberOf(from, b.bits),
                       numberOf(from, a.nominal()) -
                           numberOf(from, b.nominal()));
  if (sort.isBool() || !areOpposite(numberOf(sort, result.bits),
                                    numberOf(sort, result.nominal())))
    return result.bits;
  return sort.isFloat() ? fromDouble(sort, noise & 2 ? 0.0 : -0.0) : 0;
}

} // namespace tosatv
