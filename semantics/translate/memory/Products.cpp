#include "semantics/translate/memory/Products.h"

namespace tosatv {

using Monomial = SumOfProducts::Monomial;

static int64_t wrappingSum(uint64_t x, uint64_t y) {
  return static_cast<int64_t>(x + y);
}

static int64_t wrappingProduct(uint64_t x, uint64_t y) {
  return static_cast<int64_t>(x * y);
}

std::optional<Monomial> Monomial::dividedBy(const Monomial &divisor) const {
  if (coefficient == INT64_MIN || coefficient % divisor.coefficient != 0)
    return std::nullopt;
  Monomial quotient{{}, coefficient / divisor.coefficient};
  std::ranges::set_difference(factors, divisor.factors,
                              std::back_inserter(quotient.factors), byId);
  if (quotient.factors.size() + divisor.factors.size() != factors.size())
    return std::nullopt;
  return quotient;
}

void SumOfProducts::add(const Monomial &monomial) {
  auto *like = llvm::find_if(monomials, [&](const Monomial &other) {
    return other.factors == monomial.factors;
  });
  if (like == monomials.end())
    monomials.push_back(monomial);
  else
    like->coefficient = wrappingSum(like->coefficient, monomial.coefficient);
  llvm::erase_if(monomials,
                 [](const Monomial &one) { return one.coefficient == 0; });
}

static SumOfProducts times(const SumOfProducts &x, const SumOfProducts &y) {
  SumOfProducts product;
  for (const Monomial &left : x.monomials)
    for (const Monomial &right : y.monomials) {
      Monomial both{{}, wrappingProduct(left.coefficient, right.coefficient)};
      std::ranges::merge(left.factors, right.factors,
                         std::back_inserter(both.factors), byId);
      product.add(both);
    }
  return product;
}

/// `fuel` keeps a large shared term from being expanded.
static SumOfProducts expand(Term term, int &fuel) {
  SumOfProducts sum;
  bool isWord = term.sort().isIndex() || term.sort() == Sort::integer(64);
  bool expands = isWord && --fuel > 0;
  if (term.isConst()) {
    sum.add({{}, term.value()});
  } else if (expands &&
             (term.is(Op::FromIndex) ||
              (term.is(Op::ToIndex) && term[0].sort().width == 64))) {
    sum = expand(term[0], fuel);
  } else if (expands && term.is(Op::Select) && term[1].is(Op::Poison)) {
    sum = expand(term[2], fuel);
  } else if (expands && term.is(Op::Mul)) {
    SumOfProducts left = expand(term[0], fuel);
    sum = times(left, expand(term[1], fuel));
    fuel -= static_cast<int>(sum.monomials.size());
  } else if (expands && (term.is(Op::Add) || term.is(Op::Sub))) {
    sum = expand(term[0], fuel);
    for (Monomial monomial : expand(term[1], fuel).monomials) {
      monomial.coefficient =
          wrappingProduct(monomial.coefficient, term.is(Op::Sub) ? -1 : 1);
      sum.add(monomial);
    }
  } else {
    sum.add({{term.sort().isIndex() ? term : toIndex(term)}, 1});
  }
  return sum;
}

SumOfProducts SumOfProducts::of(Term term) {
  int fuel = 400;
  return expand(term, fuel);
}

std::optional<Monomial> SumOfProducts::asMonomial() const {
  return monomials.size() == 1 ? std::optional(monomials[0]) : std::nullopt;
}

Term SumOfProducts::toTerm(Context &context) const {
  Term sum = context.index(0);
  for (const Monomial &monomial : monomials) {
    Term product = context.index(monomial.coefficient);
    for (Term factor : monomial.factors)
      product = factor * product;
    sum = sum + product;
  }
  return sum;
}

int64_t SumOfProducts::greatest(const TermMap &bounds) const {
  int64_t sum = 0;
  for (auto [factors, value] : monomials) {
    for (Term factor : factors) {
      Term bound = bounds.lookup(factor);
      value = bound && bound.isConst() && value > 0
                  ? wrappingProduct(value, wrappingSum(bound.value(), -1))
                  : 0;
    }
    sum = wrappingSum(sum, value);
  }
  return sum;
}

} // namespace tosatv
