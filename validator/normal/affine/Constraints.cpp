// Each term that is not a sum becomes an unknown integer, with what its
// operator says about it. So q = i / 4 comes with 4 * q <= i <= 4 * q + 3, and
// m = min(i, j) with m <= i, m <= j and (m >= i or m >= j).
//
// The invariant is that the true values of the terms solve the system. What
// cannot be stated is left out, which can only add solutions.

#include "validator/normal/affine/Constraints.h"

#include "validator/normal/Ordering.h"
#include "validator/normal/Views.h"

namespace tosatv {

constexpr int maxParts = 256;
constexpr size_t maxProducts = 10;

static bool isLogic(Term term) {
  return term.sort().isBool() &&
         (term.is(Op::And) || term.is(Op::Xor) || term.is(Op::Select));
}

bool Constraints::areAbout(Term condition) {
  return llvm::any_of(postOrder(condition, isLogic), [](Term part) {
    return (part.is(Op::Lt) || part.is(Op::Eq)) && part[0].sort().isIndex();
  });
}

Constraints::Scope::~Scope() {
  owner.system.rollBack(mark);
  while (owner.atoms.size() > numAtoms)
    owner.atoms.pop_back();
  owner.products.resize(numProducts);
}

static Linear minus(Linear a, const Linear &b, Wide gap = 0) {
  return a.add(b, -1).add(Linear(Sort::index(), gap), -1);
}
static Linear minus(Term a, Term b, Wide gap = 0) {
  return minus(Linear(a), Linear(b), gap);
}
static Linear negated(const Linear &a, Wide gap = 0) {
  return minus(Linear(Sort::index()), a, gap);
}

Constraints::Formula Constraints::atLeastZero(const Linear &linear) {
  if (linear.overflowed)
    return system.allOf({});
  presburger::Sum sum{{}, linear.constant};
  for (auto [atom, coefficient] : linear.atoms)
    sum.terms.emplace_back(variableOf(atom), coefficient);
  return system.atLeastZero(std::move(sum));
}

Constraints::Formula Constraints::isZero(const Linear &sum) {
  return system.allOf({atLeastZero(sum), atLeastZero(negated(sum))});
}

unsigned Constraints::variableOf(Term atom) {
  if (auto *found = atoms.find(atom); found != atoms.end())
    return found->second;
  unsigned variable = atoms[atom] = system.addVariable();
  if (!atom.sort().isIndex())
    return variable;
  Interval range = context.range(atom);
  if (range.low > -Interval::infinity)
    system.assume(system.atLeastZero({{{variable, 1}}, -range.low}));
  if (range.high < Interval::infinity)
    system.assume(system.atLeastZero({{{variable, -1}}, range.high}));
  if (--partsLeft > 0)
    describe(atom);
  return variable;
}

void Constraints::describeQuotient(Term atom) {
  Linear divisor(atom[1]),
      remainder = minus(Linear(atom[0]), multiply(divisor, Linear(atom)));
  Formula isRemainder = system.allOf(
      {atLeastZero(remainder), atLeastZero(minus(divisor, remainder, 1))});
  system.assume(
      context.range(atom[1]).low > 0
          ? isRemainder
          : system.anyOf({atLeastZero(negated(divisor)), isRemainder}));
}

/// Multiples of one natural number f are equal, or at least f apart. That is
/// what tiles of a size that is not constant need.
void Constraints::describeProduct(Term atom) {
  Terms factors = flattenChain(Op::Mul, atom);
  for (size_t place = 0;
       place < factors.size() && products.size() < maxProducts; ++place) {
    Terms others = factors;
    others.erase(others.begin() + place);
    Product product{atom, factors[place], chain(Op::Mul, others)};
    Linear factor(product.factor);
    auto relate = [&](const Linear &count, const Linear &multiple) {
      auto isAbove = [&](Wide sign) {
        return system.allOf(
            {atLeastZero(minus(count.times(sign), Linear(Sort::index(), 1))),
             atLeastZero(minus(multiple.times(sign), factor))});
      };
      system.assume(system.anyOf(
          {atLeastZero(negated(factor, 1)), isAbove(1), isAbove(-1),
           system.allOf({isZero(count), isZero(multiple)})}));
    };
    std::vector<Product> earlier = products;
    products.push_back(product);
    relate(Linear(product.rest), Linear(atom));
    for (const Product &other : earlier)
      for (Wide sign : {1, -1})
        if (other.factor == product.factor && other.whole != atom)
          relate(Linear(product.rest).add(other.rest, sign),
                 Linear(atom).add(other.whole, sign));
  }
}

void Constraints::describe(Term atom) {
  if (Term bound = atom.is(Op::Var) ? boundOf(atom) : Term()) {
    system.assume(atLeastZero(minus(bound, atom, 1)));
  } else if (atom.is(Op::Div)) {
    describeQuotient(atom);
  } else if (atom.is(Op::Mul)) {
    describeProduct(atom);
  } else if (atom.is(Op::Min) || atom.is(Op::Max)) {
    Wide sign = atom.is(Op::Min) ? 1 : -1;
    Linear first = minus(atom[0], atom).times(sign),
           second = minus(atom[1], atom).times(sign);
    system.assume(system.allOf({atLeastZero(first), atLeastZero(second),
                                system.anyOf({atLeastZero(negated(first)),
                                              atLeastZero(negated(second))})}));
  } else if (atom.is(Op::Select)) {
    auto takes = [&](bool value, Term arm) {
      return system.allOf({encode(atom[0], value), isZero(minus(atom, arm))});
    };
    system.assume(system.anyOf({takes(true, atom[1]), takes(false, atom[2])}));
  } else if (atom.is(Op::ToIndex) && atom[0].is(Op::FromIndex)) {
    Linear exact(atom[0][0]);
    Interval fits = Interval::of(atom[0].sort());
    if (exact.overflowed)
      return;
    // These two constants do not fit in a `Linear` that is added to.
    Linear below = exact.times(-1), above = exact;
    below.constant += fits.low - 1;
    above.constant -= fits.high + 1;
    system.assume(system.anyOf({isZero(minus(Linear(atom), exact)),
                                atLeastZero(below), atLeastZero(above)}));
  }
}

/// A formula that holds wherever `condition` has `value`.
Constraints::Formula Constraints::encode(Term condition, bool value) {
  auto join = [&](bool isAll, ArrayRef<Formula> parts) {
    return isAll ? system.allOf(parts) : system.anyOf(parts);
  };
  auto choose = [&](Term test, Formula then, Formula otherwise) {
    return system.anyOf({system.allOf({encode(test, true), then}),
                         system.allOf({encode(test, false), otherwise})});
  };
  if (condition.isConst())
    return join(condition.isTrue() == value, {});
  if (Term denied = negatedIn(condition))
    return encode(denied, !value);
  if (--partsLeft < 0)
    return system.allOf({});
  if (condition.is(Op::And)) {
    SmallVector<Formula> parts;
    for (Term part : Simplifier::conjuncts(condition))
      parts.push_back(encode(part, value));
    return join(value, parts);
  }
  if (isLogic(condition)) {
    bool isXor = condition.is(Op::Xor);
    Formula then = encode(condition[1], value != isXor);
    return choose(condition[0], then, encode(condition[isXor ? 1 : 2], value));
  }

  if (!(condition.is(Op::Lt) || condition.is(Op::Eq)) ||
      condition[0].sort().isFloat())
    // An unknown condition holds where its variable is positive.
    return system.atLeastZero(
        {{{variableOf(condition), value ? 1 : -1}}, value ? -1 : 0});
  auto side = [&](Term operand) {
    return operand.sort().isIndex() ? operand : toIndex(operand);
  };
  Linear gap = minus(side(condition[0]), side(condition[1]));
  if (condition.is(Op::Lt))
    return atLeastZero(value ? negated(gap, 1) : gap);
  return value ? isZero(gap)
               : system.anyOf({atLeastZero(negated(gap, 1)),
                               atLeastZero(negated(negated(gap), 1))});
}

void Constraints::assume(Term condition) {
  partsLeft = maxParts;
  system.assume(encode(condition, true));
}

bool Constraints::allow(Term condition, bool value) {
  context.budget.check();
  ++numQueries;
  Scope trial(*this);
  partsLeft = maxParts;
  system.assume(encode(condition, value));
  return !system.isEmpty();
}

bool Constraints::imply(Term condition) {
  return llvm::all_of(Simplifier::conjuncts(condition), [&](Term part) {
    return part.isTrue() || !allow(part, false);
  });
}

} // namespace tosatv
