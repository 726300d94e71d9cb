// A sum over a range is taken apart until each piece has one monomial, none of
// whose factors is constant over the range, and variables that its factors tie
// together. Sums in it are opened first. So with S = sum(l: a[i, l] * b[l, k]),
//
//   sum(k: 2 * S * c[k, j] + d[j])  is  2 * sum(k, l: a[i, l] * b[l, k] * c[k,
//   j])
//                                       + n * d[j]
//
// whichever of k and l was the outer one.

#include "validator/algebra/Algebra.h"
#include "validator/normal/Views.h"
#include "validator/normal/loops/Reduction.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace tosatv {

Term Algebra::runs(ArrayRef<Term> bounds) {
  Term all = context.boolean(true);
  for (Term bound : bounds)
    all = all & (bound > 0);
  return all;
}

/// Without `counts`, a dimension that no factor uses gives 1 and not its
/// length. `sealed` stays in the sum, though it may use no variable.
Polynomial Algebra::closeSum(const Range &range, const Monomial &summand,
                             bool counts, const Monomial &sealed) {
  size_t rank = range.variables.size();
  if (!sealed.empty())
    return Polynomial(define({.kind = Definition::Sum,
                              .operands = {summand * sealed},
                              .variables = range.variables,
                              .bounds = range.bounds,
                              .isSealed = true})
                          .atom);
  llvm::IntEqClasses groups(rank);
  auto firstIn = [&](Term atom) {
    return llvm::find_if(range.variables,
                         [&](Term variable) { return atom.uses(variable); }) -
           range.variables.begin();
  };
  for (const Power &power : summand)
    for (auto [d, variable] : llvm::enumerate(range.variables))
      if (power.atom.uses(variable))
        groups.join(firstIn(power.atom), d);

  Polynomial result = partition(summand, [&](const Power &power) {
                        return power.atom.usesAny(range.variables);
                      }).second;
  for (size_t leader = 0; leader < rank; ++leader) {
    if (groups.findLeader(leader) != leader)
      continue;
    Definition group{Definition::Sum, {}};
    for (size_t d = leader; d < rank; ++d)
      if (groups.findLeader(d) == leader) {
        group.variables.push_back(range.variables[d]);
        group.bounds.push_back(range.bounds[d]);
      }
    Monomial own = partition(summand, [&](const Power &power) {
                     return power.atom.usesAny(group.variables);
                   }).first;
    group.operands = {own};
    Term bound = range.bounds[leader];
    result = multiply(result, !own.empty() ? Polynomial(define(group).atom)
                              : counts     ? of(max(bound, 0))
                                           : of(bound > 0));
  }
  return result;
}

/// Lets the rules for loops join the dimensions that tiling has split, and use
/// the guards. They see a sum of integers, each of which holds all the indices
/// of the summand.
Polynomial Algebra::mergeSums(const Range &outer, const Range &inner,
                              const Monomial &summand, bool counts) {
  auto [guards, factors] = partition(summand, [&](const Power &power) {
    return power.atom.sort().isBool() && context.isIndexOnly(power.atom);
  });
  auto indicesOf = [](const Term &atom) {
    return atom.is(Op::Read)       ? atom.operands().drop_front()
           : atom.sort().isIndex() ? ArrayRef(atom)
                                   : ArrayRef<Term>();
  };
  Terms indices;
  for (const Power &power : factors)
    llvm::append_range(indices, indicesOf(power.atom));

  auto asGiven = [&] {
    Polynomial result;
    for (const auto &[monomial, coefficient] : closeSum(inner, summand, counts))
      result += closeSum(outer, monomial, counts) * coefficient;
    return result;
  };
  if (indices.empty() || indices.size() > INT8_MAX ||
      (outer.variables.size() + inner.variables.size() < 2 && guards.empty()))
    return asGiven();

  Sort sort = Sort::integer(64);
  Term carrier = context.intern(Op::Opaque, sort.tensor(indices.size()), {},
                                ~uint64_t(1)),
       guard = context.boolean(true), zero = context.constant(sort, 0);
  for (const Power &power : guards)
    guard = guard & power.atom;
  auto foldOf = [&](const Range &range, Term condition, Term element) {
    Binder loop(Op::Fold);
    loop.indices = range.variables;
    loop.bounds = range.bounds;
    loop.inits = {zero};
    loop.accumulators = {context.accumulator(sort, /*keepsShape=*/true)};
    loop.steps = {select(condition, loop.accumulators[0] + element,
                         loop.accumulators[0])};
    loop.body = context.boolean(true);
    return context.closeLoop(loop, 0);
  };
  Term element = read(carrier, indices),
       merged = inner.variables.empty() ? foldOf(outer, guard, element)
                                        : foldOf(outer, context.boolean(true),
                                                 foldOf(inner, guard, element));

  bool isUnderstood = true;
  auto readBack = [&](auto &self, Term term) -> Polynomial {
    if (term.is(Op::Read) && term[0] == carrier) {
      TermMap moved;
      for (auto [from, to] :
           llvm::zip_equal(indices, term.operands().drop_front()))
        moved[from] = to;
      return mapIndices(factors,
                        [&](Term index) { return moved.lookup(index); });
    }
    if (term.is(Op::Select)) {
      Polynomial then = self(self, term[1]);
      return choose(term[0], then, self(self, term[2]));
    }
    if (term.is(Op::Add)) {
      Polynomial first = self(self, term[0]);
      return first + self(self, term[1]);
    }
    if (isSimpleFold(term)) {
      Binder loop = context.open(term[0]);
      if (auto own = Reduction::of(context, loop);
          own && own->combiner.op == Op::Add) {
        Polynomial result = self(self, loop.inits[0]);
        for (const auto &[monomial, coefficient] : self(self, own->element))
          result += closeSum({loop.indices, loop.bounds}, monomial, counts) *
                    coefficient;
        return result;
      }
    }
    isUnderstood &= term == zero;
    return 0;
  };
  Polynomial result = readBack(readBack, merged);
  return isUnderstood ? result : asGiven();
}

/// Replaces each sum that `opens` accepts by its summand, and adds its
/// variables to `range`.
Polynomial Algebra::openSums(const Monomial &monomial, Range &range,
                             function_ref<bool(Term)> opens) {
  constexpr int maxCopies = 3;
  Polynomial product = 1;
  for (const Power &power : monomial) {
    if (!isDefined(power.atom, Definition::Sum) ||
        definitionOf(power.atom)->isSealed || !isWhole(power.exponent) ||
        power.exponent < 0 || power.exponent > maxCopies ||
        !opens(power.atom)) {
      product = product * Monomial{power};
      continue;
    }
    for (int copy = 0; copy < power.exponent; ++copy) {
      Definition inner = instantiate(power.atom);
      range.variables.append(inner.variables);
      range.bounds.append(inner.bounds);
      product = product * inner.operands[0];
    }
  }
  return product;
}

/// Taking a divisor q out of a sum that may have no terms needs care, since
/// q may then be 0. If q is that very sum, q / q would wrongly be 1.
/// Whether `variable` moves some index of a read, and each only down.
static bool onlyDescends(const Polynomial &summand, Term variable) {
  bool descends = false;
  for (Term atom : summand.atoms())
    if (atom.is(Op::Read) && atom.usesAny(variable))
      for (Term index : atom.operands().drop_front()) {
        Linear sum(index);
        Wide step = sum.coefficientOf(variable);
        if (sum.overflowed || step > 0 ||
            llvm::any_of(sum.atoms, [&](auto part) {
              return part.first != variable && part.first.uses(variable);
            }))
          return false;
        descends |= step < 0;
      }
  return descends;
}

Polynomial Algebra::sum(const Range &range, const Polynomial &summand,
                        bool counts) {
  if (range.variables.empty())
    return summand;
  // A sum that reads backward is turned round.
  for (auto [variable, bound] : llvm::zip_equal(range.variables, range.bounds))
    if (onlyDescends(summand, variable))
      return sum(range, substitute(summand, variable, bound - 1 - variable),
                 counts);
  auto varies = [&](Term atom) { return atom.usesAny(range.variables); };
  bool isGuarded = llvm::any_of(summand.atoms(), [&](Term atom) {
    return atom.sort().isBool() && varies(atom);
  });
  Polynomial result;
  for (const auto &[monomial, coefficient] : summand) {
    auto [inside, outside] = partition(
        monomial, [&](const Power &power) { return varies(power.atom); });
    auto [risky, safe] = partition(outside, [&](const Power &power) {
      const Definition *definition = definitionOf(power.atom);
      return power.exponent < 0 && classesOf(power.atom) & Zero &&
             (power.atom.sort().isIndex() ||
              (definition && (definition->kind == Definition::Sum ||
                              definition->mayBeMasked)) ||
              (isDefined(power.atom, Definition::Base) &&
               llvm::any_of(
                   definition->operands[0].atoms(),
                   [&](Term atom) {
                     return isDefined(atom, Definition::Sum);
                   })));
    });
    if (!risky.empty() && isGuarded) {
      result +=
          multiply({safe, coefficient}, closeSum(range, inside, counts, risky));
      continue;
    }
    Range inner;
    Polynomial total;
    for (const auto &[body, factor] :
         multiply(openSums(inside, inner, varies), 1))
      total += mergeSums(range, inner, body, counts) * factor;
    if (!risky.empty())
      total = total * of(runs(range.bounds));
    result += multiply({outside, coefficient}, total);
  }
  return result;
}

/// Finds two terms whose sums run over neighbouring ranges, of which one may be
/// a single point, and makes them one.
bool Algebra::joinSums(Polynomial &polynomial) {
  llvm::SetVector<Term> lengths;
  lengths.insert(context.index(1));
  for (Term atom : polynomial.atoms())
    if (isDefined(atom, Definition::Sum))
      lengths.insert_range(instantiate(atom).bounds);
  constexpr size_t maxLengths = 12, maxTerms = 256;
  if (lengths.size() == 1 || lengths.size() > maxLengths ||
      polynomial.size() > maxTerms)
    return false;

  for (const auto &[monomial, coefficient] : polynomial)
    for (const Power &power : monomial) {
      if (power.exponent != 1 || !isDefined(power.atom, Definition::Sum) ||
          definitionOf(power.atom)->isSealed)
        continue;
      Definition own = instantiate(power.atom);
      Polynomial cofactor(monomial * Monomial{{power.atom, -1}}, coefficient);
      // The formula of the summand is used as it is, whatever its bounds were.
      auto stretch = [&](size_t d, Term first, Term length) {
        Definition closed = *definitionOf(power.atom);
        Range range{own.variables, own.bounds};
        range.bounds[d] = length;
        range.variables[d] = context.indexBelow(length);
        Terms values(power.atom.operands().drop_front(power.atom.is(Op::Read)));
        values.append(range.variables);
        values[closed.parameters.size() + d] = range.variables[d] + first;
        closed.parameters.append(closed.variables);
        if (length.isValue(1)) {
          range.variables.erase(range.variables.begin() + d);
          range.bounds.erase(range.bounds.begin() + d);
        }
        return multiply(cofactor,
                        sum(range, substitute(closed.operands[0],
                                              closed.parameters, values)));
      };
      for (auto [d, bound] : llvm::enumerate(own.bounds))
        for (Term length : lengths)
          for (Term first : {bound, -length}) {
            if (context.range(bound).low < 0 || context.range(length).low < 0 ||
                (context.range(length).high <= 1 && !length.isValue(1)))
              continue;
            Polynomial piece = stretch(d, first, length);
            if (piece.size() != 1 || piece.begin()->first == monomial ||
                polynomial.coefficientOf(piece.begin()->first) !=
                    piece.begin()->second)
              continue;
            polynomial = polynomial - piece -
                         Polynomial(monomial, coefficient) +
                         stretch(d, first == bound ? context.index(0) : first,
                                 bound + length);
            return by(Rewrite::JoinSums, true);
          }
    }
  return false;
}

} // namespace tosatv
