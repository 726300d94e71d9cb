// From a polynomial back to a term, for the evaluator. No rule is applied to
// it.

#include "validator/algebra/Algebra.h"

#include <cmath>

namespace tosatv {

static Term plain(Op op, ArrayRef<Term> operands, uint64_t payload = 0) {
  return operands[0].context().intern(op, Sort::f64(), operands, payload);
}

static Term plainMath(MathFunction function, ArrayRef<Term> operands) {
  return plain(Op::Math, operands, static_cast<uint64_t>(function));
}

/// In pieces that are whole, and so are not taken to be rounded.
static Term formulaOfNumber(Context &context, const Rational &number) {
  constexpr unsigned pieceWidth = 48;
  if (!isWhole(number))
    return plain(Op::Div, {formulaOfNumber(context, number.get_num()),
                           formulaOfNumber(context, number.get_den())});
  mpz_class piece = mpz_class(1) << pieceWidth, rest = number.get_num() / piece;
  Term low =
      context.real(Sort::f64(), mpz_class(number.get_num() % piece).get_d());
  if (rest == 0)
    return low;
  return plain(Op::Fma, {formulaOfNumber(context, rest),
                         context.real(Sort::f64(), piece.get_d()), low});
}

static Term formulaOfAtom(Term atom) {
  Context &context = atom.context();
  Sort sort = atom.sort();
  if (sort.isIndex())
    atom = context.intern(Op::FromIndex, Sort::integer(64), atom);
  if (sort == Sort::f64())
    return atom;
  return sort.isFloat() ? plain(Op::FloatCast, atom,
                                static_cast<uint64_t>(
                                    llvm::RoundingMode::NearestTiesToEven))
                        : plain(sort.isBool() ? Op::UIToFP : Op::SIToFP, atom);
}

Term Algebra::formulaOf(const Monomial &monomial, const Rational &coefficient) {
  Term product =
      coefficient == 1 ? Term() : formulaOfNumber(context, coefficient);
  // What has fewer variables comes first, and so is computed less often.
  Monomial powers = monomial;
  llvm::sort(powers, [](const Power &a, const Power &b) {
    return std::pair(a.atom.freeVars().size(), a.atom.id()) <
           std::pair(b.atom.freeVars().size(), b.atom.id());
  });
  for (const auto &[atom, exponent] : powers) {
    Term factor = formulaOfAtom(atom);
    if (exponent != 1)
      factor = plainMath(MathFunction::Pow,
                         {factor, formulaOfNumber(context, exponent)});
    product = product ? plain(Op::Mul, {product, factor}) : factor;
  }
  return product ? product : formulaOfNumber(context, 1);
}

Term Algebra::formulaOf(const Polynomial &polynomial) {
  Term total;
  for (const auto &[monomial, coefficient] : polynomial) {
    Term own = formulaOf(monomial, coefficient);
    total = total ? plain(Op::Add, {total, own}) : own;
  }
  return total ? total : formulaOfNumber(context, 0);
}

/// Null for a loop, and for an operator that takes anything but reals.
Term Algebra::formulaOf(const Definition &definition) {
  Terms operands;
  for (const Polynomial &operand : definition.operands)
    operands.push_back(formulaOf(operand));
  Term zero = formulaOfNumber(context, 0);
  switch (definition.kind) {
  case Definition::Sum:
  case Definition::Greatest: {
    bool isSum = definition.kind == Definition::Sum;
    Binder loop(Op::Fold);
    loop.indices = definition.variables;
    loop.bounds = definition.bounds;
    loop.inits = {isSum ? zero : context.real(Sort::f64(), -INFINITY)};
    loop.accumulators = {context.variable(Sort::f64())};
    loop.steps = {
        plain(isSum ? Op::Add : Op::Max, {loop.accumulators[0], operands[0]})};
    loop.body = context.boolean(true);
    return plain(Op::Result, context.bind(loop));
  }
  case Definition::Maximum:
    for (Term operand : llvm::drop_begin(Terms(operands)))
      operands[0] = plain(Op::Max, {operands[0], operand});
    return operands[0];
  case Definition::Base:
    return operands[0];
  case Definition::Exp:
    return plainMath(MathFunction::Exp, operands[0]);
  case Definition::Log:
    return plainMath(MathFunction::Log, plain(Op::Abs, operands[0]));
  case Definition::IsPositive:
  case Definition::IsZero:
    return context.intern(definition.kind == Definition::IsZero ? Op::Eq
                                                                : Op::Lt,
                          Sort::boolean(), {zero, operands[0]});
  case Definition::Apply:
    break;
  }
  return llvm::is_contained({Op::Math, Op::Round, Op::Rem}, definition.op) &&
                 definition.sort == Sort::f64()
             ? plain(definition.op, operands, definition.tags[0])
             : Term();
}

void Algebra::explainTo(RealWorld &world) {
  world.formulaOf = [this](Term opaque) -> Term {
    if (auto final = finalStates.find(opaque.id()); final != finalStates.end())
      return formulaOf(final->second);
    const Definition *definition = definitionOf(opaque);
    if (!definition)
      return {};
    if (Term formula = formulas.lookup(opaque))
      return formula;
    Binder map(Op::Map);
    map.body = formulaOf(*definition);
    if (!map.body)
      map.body = context.poison(definition->sort);
    map.indices = definition->parameters;
    map.bounds.assign(map.indices.size(), context.index(0));
    return formulas[opaque] =
               map.indices.empty() ? map.body : context.bind(map);
  };
  if (!world.valueOf)
    world.valueOf = [](Term, ArrayRef<int64_t>) {
      return RealValue::unknown();
    };
}

} // namespace tosatv
