// From a term to its polynomial, operator by operator.

#include "semantics/term/Arithmetic.h"
#include "semantics/term/FastMath.h"
#include "validator/algebra/Algebra.h"
#include "validator/normal/Views.h"

#include <cmath>

namespace tosatv {

using enum Rewrite;

/// The flag in the name of an unknown, which no other opaque term has.
constexpr uint64_t unknownName = uint64_t(1) << 60;

Algebra::Algebra(Simplifier &context, Options chosen)
    : context(context), options(std::move(chosen)) {
  for (Term condition : options.given)
    given.assume(condition);
  classes.isPositive = [this](Term bound) { return isSurelyPositive(bound); };
  classes.ofLeaf = [this](Term leaf) -> unsigned {
    if (leaf.sort().isInt() || leaf.sort().isIndex())
      return classesOf(leaf);
    return classesOfState(leaf) ? classesOfState(leaf) : Finite;
  };
}

Polynomial Algebra::infinity() {
  return Polynomial(context.real(Sort::f64(), INFINITY));
}

Polynomial Algebra::of(Term term) {
  if (auto found = known.find(term.id()); found != known.end())
    return found->second;
  context.budget.check();
  size_t start = log.begin();
  Polynomial result = expand(term);
  // The audit runs each step, and learns little from one more like the others.
  constexpr size_t maxSteps = 2000, maxSize = 64;
  if (log.begin() > start && options.isOverReals && !term.sort().isIndex() &&
      (isReal(term) || term.sort().isBool()) && result.size() <= maxSize &&
      journal.steps.size() < maxSteps)
    log.record(start, term, formulaOf(result));
  log.discard(start);
  return known[term.id()] = std::move(result);
}

Polynomial Algebra::extended(Term term) {
  if (!isReal(term))
    return of(term);
  Polynomial value = of(term);
  for (bool isNegative : {true, false})
    // Such an atom is infinite itself where its term is.
    if (Term where = infinities.where(term, isNegative);
        !where.isFalse() && !(infinities.isBasic(where) && where[0] == term))
      value = choose(where, isNegative ? -infinity() : infinity(), value);
  return value;
}

Polynomial Algebra::choose(Term condition, const Polynomial &then,
                           const Polynomial &otherwise) {
  return otherwise + of(condition) * (then - otherwise);
}

Term Algebra::unknownFor(double constant) {
  Term &unknown = unknowns[constant];
  return unknown = unknown ? unknown
                           : context.intern(Op::Opaque, Sort::f64(), {},
                                            unknownName | context.nextName());
}

Polynomial Algebra::negated(const Polynomial &operand) {
  return options.view == View::Plain ? -operand
         : options.view == View::Unsigned
             ? operand
             : operand * Polynomial(unknownFor(-1));
}

Polynomial Algebra::ofConstant(Term constant) {
  Sort sort = constant.sort();
  if (!sort.isFloat())
    return Rational(sort.isBool() ? constant.isTrue() : constant.value());
  if (!options.isOverReals)
    return Polynomial(constant);
  double value = toDouble(sort, constant.payload());
  if (options.view == View::Formal)
    return Polynomial(unknownFor(value));
  if (options.view == View::Unsigned)
    value = std::abs(value);
  // Where it counts, `extended` gives the infinity.
  if (std::isinf(value))
    return 0;
  if (auto found = options.unrounded.find(std::abs(value));
      found != options.unrounded.end())
    return Rational(value < 0 ? -found->second : found->second);
  if (!options.allowsRounding || !mayBeRounded(sort, value))
    return Rational(value);
  // 1/3, -1/3 and 1/6 then share their atom.
  double scale = std::copysign(std::ldexp(1, std::ilogb(value)), value);
  return {{{context.real(sort, value / scale)}}, Rational(scale)};
}

Polynomial Algebra::ofIndex(Term index) {
  Linear sum(index);
  if (sum.overflowed)
    return Polynomial(index);
  Polynomial result = Rational(static_cast<int64_t>(sum.constant));
  for (auto [atom, coefficient] : sum.atoms)
    result += (atom.is(Op::Mul) && atom != index ? of(atom)
               : atom.is(Op::Mul)                ? of(atom[0]) * of(atom[1])
                                                 : Polynomial(atom)) *
              Rational(static_cast<int64_t>(coefficient));
  return result;
}

Polynomial Algebra::ofRead(Term term) {
  Term tensor = term[0];
  ArrayRef<Term> index = term.operands().drop_front();
  if (tensor.is(Op::Named)) {
    context.journal.unfolded.insert(tensor);
    if (options.unfoldsMaps)
      return of(context.instantiate(tensor, index));
    return substitute(of(tensor.operands().back()), boundVars(tensor), index);
  }
  if (tensor.is(Op::Result)) {
    Term element = projectLoop(tensor, index);
    // Only a basic condition says where such a read is infinite.
    if (element && !(classes.of(term) & Infinite))
      return of(element);
    return element ? extended(element) : ofAnyBinder(tensor, index);
  }
  if (tensor.is(Op::Opaque) && !tensor.operands().empty())
    return ofOther(tensor, index);
  return Polynomial(term);
}

/// x, if `condition` is x < y or x <= y. They differ only where y - x is 0.
static std::optional<Binary> asOrder(Term condition) {
  if (std::optional<Binary> less = Binary::of(Op::Lt, condition))
    return less;
  Terms parts = Simplifier::conjuncts(condition);
  for (size_t first = 0; first < 2 && parts.size() == 2; ++first)
    if (Term less = negatedIn(parts[first]);
        less && less.is(Op::Lt) && parts[1 - first] == ne(less[0], less[1]))
      return Binary{less[1], less[0]};
  return std::nullopt;
}

Polynomial Algebra::ofSelect(Term term) {
  auto [condition, then, otherwise] = *Select::of(term);
  if (isReal(term) && !(classes.of(then) & Finite))
    return by(MaskByInfinity, of(otherwise));
  if (isReal(term) && !(classes.of(otherwise) & Finite))
    return by(MaskByInfinity, of(then));
  Polynomial a = of(then), b = of(otherwise);
  if (std::optional<Binary> order = asOrder(condition);
      order && isReal(term) && isReal(order->left) &&
      !((classes.of(term) | classes.of(order->left) |
         classes.of(order->right)) &
        Infinite)) {
    Polynomial gap = of(order->right) - of(order->left);
    if (gap == a - b)
      return by(CollectExtremes, maximum({a, b}));
    if (gap == b - a)
      return by(CollectExtremes, -maximum({-a, -b}));
  }
  return by(ChooseByIndicator, choose(condition, a, b));
}

Polynomial Algebra::ofMath(Term term) {
  using enum MathFunction;
  Polynomial x = of(term[0]), one = 1, half = Rational(1, 2);
  auto exp = [&](const Polynomial &exponent) {
    return by(SplitExponential, exponential(exponent));
  };
  auto logTo = [&](int base) {
    return multiply(logarithm(x), power(logarithm(base), -1));
  };
  switch (auto function = static_cast<MathFunction>(term.payload())) {
  case Exp:
  case Exp2: {
    Polynomial value = exp(function == Exp ? x : multiply(x, logarithm(2)));
    Term isMasked = infinities.where(term[0], /*isNegative=*/true);
    return isMasked.isFalse() ? value
                              : by(MaskByInfinity, choose(isMasked, 0, value));
  }
  case Expm1:
    return exp(x) - one;
  case Sinh:
    return half * (exp(x) - exp(-x));
  case Cosh:
    return half * (exp(x) + exp(-x));
  case Tanh:
    return one - 2 * power(exp(2 * x) + one, -1);
  case Log:
    return by(SplitLogarithm, logarithm(x));
  case Log1p:
    return by(SplitLogarithm, logarithm(x + one));
  case Log2:
    return by(SplitLogarithm, logTo(2));
  case Log10:
    return by(SplitLogarithm, logTo(10));
  case Rsqrt:
    return by(CombinePowers, power(x, Rational(-1, 2)));
  case Erfc:
    return by(ExpandPolynomial, one - of(math(Erf, term[0])));
  case Pow: {
    constexpr int maxExponent = 16;
    if (std::optional<Rational> y = of(term[1]).asNumber();
        y && abs(*y) <= maxExponent)
      return by(CombinePowers, power(x, *y));
    if (classesOf(x) == Positive)
      return exp(multiply(of(term[1]), logarithm(x)));
    return ofOther(term);
  }
  default:
    return ofOther(term);
  }
}

Polynomial Algebra::ofReal(Term term) {
  auto operand = [&](size_t number) { return of(term[number]); };
  switch (term.op()) {
  case Op::FloatCast:
  case Op::Quiet:
    return by(ExpandPolynomial, operand(0));
  case Op::Neg:
    return by(ExpandPolynomial, negated(operand(0)));
  case Op::Add:
  case Op::Sub: {
    Polynomial first = operand(0);
    return by(ExpandPolynomial,
              first + (term.is(Op::Add) ? operand(1) : negated(operand(1))));
  }
  case Op::Mul:
  case Op::Fma: {
    Polynomial first = operand(0), product = multiply(first, operand(1));
    return by(ExpandPolynomial,
              term.is(Op::Mul) ? product : product + operand(2));
  }
  case Op::Div: {
    Polynomial first = operand(0);
    return by(CombinePowers, multiply(first, power(operand(1), -1)));
  }
  case Op::Sqrt:
    return by(CombinePowers, power(operand(0), Rational(1, 2)));
  case Op::Abs:
    return by(CollectExtremes, absolute(operand(0)));
  case Op::Max:
    return by(CollectExtremes, maximum({extended(term[0]), extended(term[1])}));
  case Op::Min:
    return by(CollectExtremes,
              -maximum({-extended(term[0]), -extended(term[1])}));
  case Op::Math:
    return ofMath(term);
  case Op::Loose:
    if (Op op = FastMath::of(term).op; llvm::is_contained(
            {Op::Add, Op::Sub, Op::Mul, Op::Div, Op::Neg, Op::Fma}, op))
      return ofReal(
          context.intern(op, term.sort(), term.operands().drop_front()));
    return ofOther(term);
  case Op::SIToFP:
    return by(ConvertExactly, signedValueOf(term[0]));
  default:
    return ofOther(term);
  }
}

Interval Algebra::rangeOf(const Polynomial &polynomial) {
  Interval total{0, 0};
  for (const auto &[monomial, coefficient] : polynomial) {
    if (!isWhole(coefficient) || !coefficient.get_num().fits_slong_p())
      return {};
    Interval product{coefficient.get_num().get_si(),
                     coefficient.get_num().get_si()};
    for (const auto &[atom, exponent] : monomial) {
      const Definition *definition = definitionOf(atom);
      Interval own = atom.sort().isBool()    ? Interval{0, 1}
                     : definition            ? definition->range
                     : atom.sort().isFloat() ? Interval()
                                             : context.range(atom);
      if (!isWhole(exponent) || exponent < 0 || exponent > 64)
        return {};
      for (int n = 0; n < exponent; ++n)
        product = product * own;
    }
    total = total + product;
  }
  return total;
}

/// An integer is its polynomial up to a multiple of 2 ^ width. If that is in
/// range, the multiple is 0.
Polynomial Algebra::signedValueOf(Term term) {
  Polynomial wrapped = of(term);
  if (term.sort().isBool())
    return -wrapped;
  if (rangeOf(wrapped).fits(term.sort()))
    return wrapped;
  return Polynomial(define({.kind = Definition::Apply,
                            .operands = {wrapped},
                            .sort = term.sort(),
                            .op = Op::SExt})
                        .atom);
}

Polynomial Algebra::ofInteger(Term term) {
  switch (term.op()) {
  case Op::Add:
  case Op::Sub:
  case Op::Mul: {
    Polynomial a = of(term[0]), b = of(term[1]);
    return term.is(Op::Mul) ? multiply(a, b) : term.is(Op::Add) ? a + b : a - b;
  }
  case Op::SExt:
    return signedValueOf(term[0]);
  case Op::Trunc:
  case Op::FromIndex:
    return of(term[0]);
  default:
    return ofOther(term);
  }
}

/// A tensor among the operands stands for its element at each index.
Polynomial Algebra::ofOther(Term term, ArrayRef<Term> index) {
  Definition apply{.kind = Definition::Apply,
                   .operands = {},
                   .sort = term.sort().element(),
                   .op = term.op(),
                   .tags = {term.payload()}};
  for (Term operand : llvm::concat<const Term>(term.operands(), index)) {
    apply.tags.push_back(operand.sort().isFloat() && options.isOverReals
                             ? 0
                             : operand.sort().key());
    if (operand.sort().isTensor()) {
      while (std::ssize(apply.variables) < operand.sort().rank)
        apply.variables.push_back(context.variable(Sort::index()));
      operand = read(operand,
                     ArrayRef(apply.variables).take_front(operand.sort().rank));
    }
    apply.operands.push_back(extended(operand));
  }
  if (isReal(context.bits(apply.sort, 0)))
    apply.sort = Sort::f64();
  return by(ApplyToEqual, Polynomial(define(apply).atom));
}

Polynomial Algebra::expand(Term term) {
  Sort sort = term.sort();
  if (sort.isIndex())
    return ofIndex(term);
  if (term.isConst())
    return ofConstant(term);
  if (sort.isBool() && (context.isIndexOnly(term) || isStrict(term.op())))
    return ofCondition(term);
  if (auto final = finalStates.find(term.id()); final != finalStates.end())
    return final->second;
  if (term.is(Op::Symbol) || term.is(Op::Var) ||
      (term.is(Op::Opaque) && term.operands().empty()))
    return Polynomial(term);
  if (options.hide && isReal(term))
    if (std::optional<Polynomial> atom = options.hide(term))
      return *atom;

  Polynomial result = term.is(Op::Read)     ? ofRead(term)
                      : term.is(Op::Select) ? ofSelect(term)
                      : term.is(Op::Result) ? ofResult(term)
                      : term.is(Op::All)    ? ofAnyBinder(term, {})
                      : isReal(term)        ? ofReal(term)
                      : sort.isInt()        ? ofInteger(term)
                                            : ofOther(term);
  return sort.isInt() && !sort.isBool() ? result.wrapped(sort.width) : result;
}

} // namespace tosatv
