#include "validator/real/Classes.h"

#include "semantics/term/Arithmetic.h"
#include "semantics/term/Table.h"

#include <cmath>

namespace tosatv {

unsigned classOf(double value) {
  if (std::isinf(value))
    return value < 0 ? MinusInfinity : PlusInfinity;
  return value < 0 ? Negative : value > 0 ? Positive : Zero;
}

/// What `function` gives on two numbers of each class, unless that is NaN.
static unsigned lift(unsigned a, unsigned b,
                     double (*function)(double, double)) {
  constexpr double samples[] = {-INFINITY, -2, -1, 0, 1, 2, INFINITY};
  unsigned result = 0;
  for (double x : samples)
    for (double y : samples)
      if (classOf(x) & a && classOf(y) & b && !std::isnan(function(x, y)))
        result |= classOf(function(x, y));
  return result;
}

unsigned classOfNegation(unsigned a) { return classOfProduct(a, Negative); }
unsigned classOfSum(unsigned a, unsigned b) {
  return lift(a, b, [](double x, double y) { return x + y; });
}
unsigned classOfProduct(unsigned a, unsigned b) {
  return lift(a, b, [](double x, double y) { return x * y; });
}
unsigned classOfMaximum(unsigned a, unsigned b) {
  return lift(a, b, [](double x, double y) { return std::max(x, y); });
}

/// A normal form may have a choice between what were two constant factors.
bool mayScaleInfinity(Term factor) {
  if (factor.is(Op::Select))
    return mayScaleInfinity(factor[1]) || mayScaleInfinity(factor[2]);
  return factor.isConst() &&
         classOf(toDouble(factor.sort(), factor.payload())) &
             (Negative | Positive);
}

unsigned Classes::ofProduct(Term a, Term b) {
  unsigned first = of(a) & (mayScaleInfinity(b) ? ~0U : Finite),
           second = of(b) & (mayScaleInfinity(a) ? ~0U : Finite);
  return classOfProduct(first, second) & (a == b ? ~Negative : ~0U);
}

unsigned Classes::ofMath(Term term) {
  using enum MathFunction;
  unsigned x = of(term[0]);
  switch (static_cast<MathFunction>(term.payload())) {
  case Exp:
  case Exp2:
    return x & MinusInfinity ? Zero | Positive : Positive;
  case Cosh:
  case Erfc:
  case Rsqrt:
    return Positive;
  case Pow:
    return x & Negative ? Finite : x & Zero ? Zero | Positive : Positive;
  case Atan:
  case Asinh:
  case Cbrt:
  case Erf:
  case Expm1:
  case Log1p:
  case Sinh:
  case Tanh:
    return x & Finite;
  default:
    return Finite;
  }
}

SmallVector<unsigned> Classes::enter(const Binder &loop) {
  SmallVector<unsigned> state;
  for (Term init : loop.inits)
    state.push_back(of(init));
  for (bool grew = true; std::exchange(grew, false);) {
    for (auto [variable, classes] : llvm::zip_equal(loop.accumulators, state))
      variables[variable] = classes;
    scoped.clear();
    for (auto [step, classes] : llvm::zip_equal(loop.steps, state)) {
      unsigned next = classes | of(step);
      grew |= std::exchange(classes, next) != next;
    }
  }
  return state;
}

unsigned Classes::ofResult(Term term) {
  Binder loop(term[0]);
  SmallVector<unsigned> outer;
  for (Term variable : loop.accumulators)
    outer.push_back(variables.lookup_or(variable, Finite | Infinite));
  auto saved = scoped;
  unsigned result = enter(loop)[term.payload()];
  if (loop.op == Op::Fold && llvm::all_of(loop.bounds, isPositive))
    result = of(loop.steps[term.payload()]);
  for (auto [variable, classes] : llvm::zip_equal(loop.accumulators, outer))
    variables[variable] = classes;
  scoped = std::move(saved);
  return result;
}

unsigned Classes::compute(Term term) {
  Term a = term.operands().empty() ? Term() : term[0];
  switch (term.op()) {
  case Op::Const:
    return classOf(toDouble(term.sort(), term.payload()));
  case Op::Table: {
    unsigned all = 0;
    for (size_t position = 0; position < term.table().size(); ++position)
      all |= classOf(toDouble(term.sort().element(), term.table()[position]));
    return all;
  }
  case Op::Var:
    return variables.lookup_or(term, Finite | Infinite);
  case Op::Opaque:
    return ofLeaf(term);
  case Op::Add:
    return classOfSum(of(a), of(term[1]));
  case Op::Sub:
    return classOfSum(of(a), classOfNegation(of(term[1])));
  case Op::Mul:
    return ofProduct(a, term[1]);
  case Op::Fma:
    return classOfSum(ofProduct(a, term[1]), of(term[2]));
  case Op::Div:
    return classOfProduct(of(a) & (mayScaleInfinity(term[1]) ? ~0U : Finite),
                          of(term[1]) & (Negative | Positive));
  case Op::Max:
    return classOfMaximum(of(a), of(term[1]));
  case Op::Min:
    return classOfNegation(
        classOfMaximum(classOfNegation(of(a)), classOfNegation(of(term[1]))));
  case Op::Neg:
    return classOfNegation(of(a));
  case Op::Abs:
    return (of(a) | classOfNegation(of(a))) & (Zero | Positive | PlusInfinity);
  case Op::Sqrt:
    return of(a) & (Zero | Positive);
  case Op::Math:
    return ofMath(term);
  case Op::SIToFP:
    return ofLeaf(a);
  case Op::UIToFP:
    return Zero | Positive;
  case Op::Select:
    return of(term[1]) | of(term[2]);
  case Op::FloatCast:
  case Op::Quiet:
  case Op::Loose:
  case Op::Read:
  case Op::Splat:
    return of(a);
  case Op::Map:
  case Op::Named:
    return of(term.operands().back());
  case Op::Result:
    return ofResult(term);
  default:
    return Finite;
  }
}

unsigned Classes::of(Term term) {
  if (term.sort().kind != Sort::Float)
    return Finite;
  bool isScoped = llvm::any_of(term.freeVars(), [](Term variable) {
    return variable.sort().kind == Sort::Float;
  });
  if (unsigned known = (isScoped ? scoped : fixed).lookup(term))
    return known;
  constexpr Work termWork = 100;
  countWork(termWork);
  // No class is left for a term that is never defined. It gets none of the
  // infinite ones, so that its sign can be asked for.
  unsigned result = compute(term);
  return (isScoped ? scoped : fixed)[term] = result ? result : Finite;
}

} // namespace tosatv
