// The signs that a polynomial may have, by its form and by the checks that were
// assumed. An infinity counts as a number of its sign here.

#include "validator/algebra/Algebra.h"
#include "validator/normal/Views.h"

namespace tosatv {

static unsigned signsIn(unsigned classes) {
  return (classes & Finite) | (classes & MinusInfinity ? Negative : 0) |
         (classes & PlusInfinity ? Positive : 0);
}

static Term tensorOf(Term atom) { return atom.is(Op::Read) ? atom[0] : atom; }

bool Algebra::isSurelyPositive(Term bound) {
  return context.range(bound).low > 0 ||
         (bound.isClosed() && context.isIndexOnly(bound) &&
          !options.given.empty() && given.imply(bound > 0));
}

unsigned Algebra::classesOf(Term atom) {
  Sort sort = atom.sort();
  if (sort.isBool())
    return Zero | Positive;
  const Definition *definition = definitionOf(atom);
  if (!sort.isFloat() && !definition) {
    Interval range = context.range(atom);
    return (range.low < 0 ? Negative : 0) | (range.high > 0 ? Positive : 0) |
           (range.low <= 0 && range.high >= 0 ? Zero : 0);
  }
  if (!options.isOverReals)
    return Finite;
  unsigned possible =
      definition ? definition->classes : signsIn(classes.of(atom));

  auto covers = [&](Term pattern, Term index) {
    Term bound = boundOf(pattern);
    return pattern == index ||
           (pattern.is(Op::Var) && bound &&
            ((index.is(Op::Var) && boundOf(index) == bound) ||
             (context.range(index).low >= 0 &&
              context.range(bound - index).low > 0)));
  };
  Term tensor = tensorOf(atom);
  if (auto facts = signs.find(tensor.id()); facts != signs.end())
    for (auto [element, own] : facts->second)
      if (element == atom || llvm::equal(element.operands().drop_front(),
                                         atom.operands().drop_front(), covers))
        possible &= own;
  if (possible != Positive)
    doubted.insert(tensor);
  return possible ? possible : Finite;
}

unsigned Algebra::classesOf(const Monomial &monomial) {
  unsigned product = Positive;
  for (const auto &[atom, exponent] : monomial) {
    unsigned own = classesOf(atom);
    // A root of a negative number is not defined, and has any value that fits.
    if (own & Negative && (!isWhole(exponent) || isWhole(exponent / 2)))
      own = (own & Zero) | Positive | (isWhole(exponent) ? 0 : Zero);
    product = classOfProduct(product, own);
  }
  return product;
}

unsigned Algebra::classesOf(const Polynomial &polynomial) {
  unsigned total = Zero;
  for (const auto &[monomial, coefficient] : polynomial)
    total = classOfSum(total,
                       classOfProduct(classesOf(monomial),
                                      coefficient < 0 ? Negative : Positive));
  return total;
}

unsigned Algebra::classesOf(const Definition &definition) {
  unsigned first =
      definition.operands.empty() ? Finite : classesOf(definition.operands[0]);
  bool runs = llvm::all_of(definition.bounds,
                           [&](Term bound) { return isSurelyPositive(bound); });
  switch (definition.kind) {
  case Definition::Sum:
    return first | classOfSum(first, first) | (runs ? 0 : Zero);
  case Definition::Greatest:
    return first | (runs ? 0 : Negative);
  case Definition::Maximum:
    if (definition.operands.size() == 2 &&
        definition.operands[0] == -definition.operands[1])
      return (first & Zero) | Positive;
    for (const Polynomial &operand : llvm::drop_begin(definition.operands))
      first = classOfMaximum(first, classesOf(operand));
    return first;
  case Definition::Base:
    return first;
  case Definition::Exp:
    return Positive;
  case Definition::Log:
    if (std::optional<Rational> number = definition.operands[0].asNumber();
        number && *number > 1)
      return Positive;
    return Finite;
  default:
    return Finite;
  }
}

/// Notes that `atom` is of these classes throughout `range`, if its indices are
/// the variables of that range, or closed.
void Algebra::learnSign(Term atom, unsigned own, const Range &range) {
  Terms indices(atom.is(Op::Read) ? atom.operands().drop_front()
                                  : ArrayRef<Term>());
  if (!atom.sort().isFloat() || !llvm::all_of(indices, [&](Term index) {
        return index.isClosed() || llvm::is_contained(range.variables, index);
      }))
    return;
  for (auto [variable, bound] :
       llvm::zip_equal(range.variables, range.bounds)) {
    int64_t count = variable.isConst() ? 0 : llvm::count(indices, variable);
    if (count == 0 ? !isSurelyPositive(bound)
                   : count > 1 || boundOf(variable) != bound)
      return;
  }
  bool wasNeeded = doubted.contains(tensorOf(atom));
  if (classesOf(atom) & ~own) {
    signs[tensorOf(atom).id()].emplace_back(atom, own);
    knowsMore |= wasNeeded;
  }
  if (!wasNeeded)
    doubted.erase(tensorOf(atom));
}

/// `check` passes at each point of `range`.
void Algebra::learnSigns(Term check, const Range &range) {
  for (Term part : Simplifier::conjuncts(check)) {
    if (part.is(Op::All)) {
      Binder all = context.open(part);
      Range inner = range;
      inner.variables.append(all.indices);
      inner.bounds.append(all.bounds);
      learnSigns(all.body, inner);
      continue;
    }
    Term negated = negatedIn(part), test = negated ? negated : part;
    if (!(test.is(Op::Lt) || (test.is(Op::Eq) && negated)) ||
        !isReal(test[0]) ||
        (classes.of(test[0]) | classes.of(test[1])) & Infinite)
      continue;
    Polynomial left = of(test[0]);
    auto [coefficient, monomial] = factorize(of(test[1]) - left);
    unsigned whole = test.is(Op::Eq) ? Negative | Positive
                     : negated       ? Negative | Zero
                                     : Positive;
    if (coefficient < 0)
      whole = classOfNegation(whole);
    if (!(whole & Zero))
      for (const Power &power : monomial)
        learnSign(power.atom, Negative | Positive, range);
    std::erase_if(monomial, [&](const Power &power) {
      return isDefined(power.atom, Definition::Exp) ||
             (isConstant(power.atom) && classesOf(power.atom) == Positive);
    });
    if (Term atom = Polynomial(monomial).asAtom())
      learnSign(atom, whole, range);
  }
}

} // namespace tosatv
