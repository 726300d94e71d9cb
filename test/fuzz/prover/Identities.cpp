#include "test/fuzz/prover/Formula.h"

namespace fuzz {

using enum Formula::Kind;
using Loops = std::vector<int64_t>;

static Formula operator+(const Formula &x, const Formula &y) {
  return {Add, {x, y}};
}
static Formula operator-(const Formula &x, const Formula &y) {
  return {Sub, {x, y}};
}
static Formula operator*(const Formula &x, const Formula &y) {
  return {Mul, {x, y}};
}
static Formula operator/(const Formula &x, const Formula &y) {
  return {Div, {x, y}};
}
static Formula exp(const Formula &x) { return {Exp, {x}}; }

static bool uses(const Formula &formula, int64_t loop) {
  return ((formula.kind == Element || formula.kind == Masked) &&
          formula.loop == loop) ||
         llvm::any_of(formula.parts,
                      [&](const Formula &part) { return uses(part, loop); });
}

namespace {

class Maker {
public:
  Maker(Random &random, bool isInteger)
      : random(random), isInteger(isInteger) {}

  Formula any(int depth, Loops loops);
  /// Changes one part. A slip is nearly always wrong.
  void change(Formula &formula, Loops loops, bool slips);

private:
  Formula whole(int64_t value) const {
    return {Constant, {}, isInteger ? value : 2 * value};
  }
  std::vector<Formula> rewritesOfSum(const Formula &sum);
  std::vector<Formula> rewritesOf(const Formula &formula, const Formula &other);

  Random &random;
  bool isInteger;
  int64_t numLoops = 0;
};

} // namespace

Formula Maker::any(int depth, Loops loops) {
  if (depth == 0 || random.percent(10)) {
    if (!loops.empty() && random.percent(70))
      return {Element, {}, random.below(2), random.pick(loops)};
    return random.percent(60)   ? Formula{Argument, {}, random.below(2)}
           : random.percent(80) ? Formula{Constant, {}, random.between(-2, 4)}
                                : Formula{Count};
  }
  Formula formula{static_cast<Formula::Kind>(
      random.between(Add, isInteger || random.percent(35) ? Masked : Online))};
  if (formula.kind == Masked && loops.empty())
    formula.kind = Sum;
  if (formula.kind == Masked)
    formula.loop = random.pick(loops);
  if (formula.kind == Greatest)
    formula.parts.push_back(any(0, loops));
  if (formula.kind == Sum || formula.kind == Greatest || formula.kind == Online)
    loops.push_back(formula.loop = ++numLoops);
  size_t count =
      formula.kind == Choose ? 4
      : formula.kind == Sum || (formula.kind >= Abs && formula.kind <= Tanh)
          ? 1
          : 2;
  while (formula.parts.size() < count)
    formula.parts.push_back(formula.kind == Masked && random.percent(40)
                                ? whole(0)
                                : any(depth - 1, loops));
  return formula;
}

std::vector<Formula> Maker::rewritesOfSum(const Formula &sum) {
  const Formula &term = sum.parts[0];
  auto over = [&](const Formula &own) {
    return Formula{Sum, {own}, 0, sum.loop};
  };
  if (!uses(term, sum.loop))
    return {term * Formula{Count}};
  if (term.kind == Add || term.kind == Sub)
    return {{term.kind, {over(term.parts[0]), over(term.parts[1])}}};
  if ((term.kind == Mul || term.kind == Div) && !uses(term.parts[1], sum.loop))
    return {{term.kind, {over(term.parts[0]), term.parts[1]}}};
  if (term.kind == Sum)
    return {{Sum, {over(term.parts[0])}, 0, term.loop}};
  return {over({Masked, {term, whole(0)}, 0, sum.loop}) +
          over({Masked, {whole(0), term}, 0, sum.loop})};
}

std::vector<Formula> Maker::rewritesOf(const Formula &formula,
                                       const Formula &other) {
  Formula zero = whole(0), one = whole(1);
  if (formula.parts.empty() || random.percent(15))
    return isInteger ? std::vector{formula + other - other}
                     : std::vector<Formula>{
                           formula + other - other,
                           formula * other / other,
                           {Log, {exp(formula)}},
                           exp({Log, {formula}}),
                           {Sqrt, {formula * formula}},
                           {Max, {formula, {Min, {formula, other}}}}};
  const Formula &x = formula.parts[0], &y = formula.parts.back();
  auto same = [&](const Formula &own) { return Formula{formula.kind, {own}}; };
  switch (formula.kind) {
  case Mul:
    if (y.kind == Add || y.kind == Sub)
      return {{y.kind, {x * y.parts[0], x * y.parts[1]}}};
    if (y.kind == Sum)
      return {{Sum, {y.parts[0] * x}, 0, y.loop}};
    return {y * x};
  case Add:
    return {y + x, x - (zero - y)};
  case Sub:
    return {zero - (y - x)};
  case Div:
    return {x * (one / y), one / (y / x), x * y / (y * y),
            x * exp(other) / (y * exp(other))};
  case Sum:
    return rewritesOfSum(formula);
  case Masked:
    return {y + Formula{Masked, {x - y, zero}, 0, formula.loop}};
  case Max:
  case Min:
    return {{Choose, {x, y, y, x}},
            x + y - Formula{formula.kind == Max ? Min : Max, {y, x}},
            Formula{formula.kind, {x * other, y * other}} / other,
            Formula{formula.kind, {x - other, y - other}} + other};
  case Abs:
    return {{Max, {x, zero - x}}, {Sqrt, {x * x}}, x};
  case Exp:
    return {exp(x - other) * exp(other), one / exp(zero - x)};
  case Log:
    return {same(x * other) - same(other), same(x * x) / whole(2),
            zero - same(one / x)};
  case Sqrt:
    return {x / same(x), same(x * other) / same(other),
            same(x * other * other) / other};
  case Tanh:
    return {(exp(x + x) - one) / (exp(x + x) + one), zero - same(zero - x)};
  case Choose:
    return {
        {Choose, {formula.parts[1], x, y, formula.parts[2]}},
        {Choose, {x * other, formula.parts[1] * other, formula.parts[2], y}},
        {Choose, {x - formula.parts[1], zero, formula.parts[2], y}}};
  case Greatest:
    return {Formula{Greatest, {x + other, y + other}, 0, formula.loop} - other,
            Formula{Greatest, {x * other, y * other}, 0, formula.loop} / other};
  default:
    return {{Sum, {exp(x) * y}, 0, formula.loop}};
  }
}

void Maker::change(Formula &formula, Loops loops, bool slips) {
  if (formula.parts.empty() || random.percent(35)) {
    Formula other = any(static_cast<int>(random.below(2)), loops);
    formula = slips ? other : random.pick(rewritesOf(formula, other));
    return;
  }
  int64_t place = random.below(formula.parts.size());
  if (formula.kind == Sum || formula.kind == Online ||
      (formula.kind == Greatest && place == 1))
    loops.push_back(formula.loop);
  change(formula.parts[place], loops, slips);
}

std::pair<Formula, Formula> makeFormulas(Random &random, bool isInteger) {
  Maker maker(random, isInteger);
  Formula first = maker.any(static_cast<int>(random.between(2, 4)), {}),
          second = first;
  for (int64_t n = random.between(1, 3); n > 0; --n)
    maker.change(second, {}, /*slips=*/random.percent(8));
  return random.percent(50) ? std::pair(first, second)
                            : std::pair(second, first);
}

} // namespace fuzz
