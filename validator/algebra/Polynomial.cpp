#include "validator/algebra/Polynomial.h"

#include "semantics/term/Arithmetic.h"

#include "llvm/ADT/SetVector.h"

namespace tosatv {

Monomial operator*(const Monomial &a, const Monomial &b) {
  Monomial all, result;
  std::merge(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(all));
  for (Power &power : all) {
    if (result.empty() || result.back().atom != power.atom)
      result.push_back(std::move(power));
    else if (!power.atom.sort().isBool() &&
             result.back().exponent == -power.exponent)
      result.pop_back();
    else if (!power.atom.sort().isBool())
      result.back().exponent += power.exponent;
  }
  return result;
}

Monomial raised(Monomial monomial, const Rational &exponent) {
  // A condition in a divisor holds, or the quotient is not defined.
  std::erase_if(monomial, [&](const Power &power) {
    return exponent == 0 || (exponent < 0 && power.atom.sort().isBool());
  });
  for (Power &power : monomial)
    if (!power.atom.sort().isBool())
      power.exponent *= exponent;
  return monomial;
}

Rational exponentIn(const Monomial &monomial, Term atom) {
  for (const Power &power : monomial)
    if (power.atom == atom)
      return power.exponent;
  return 0;
}

std::pair<Monomial, Monomial>
partition(const Monomial &monomial, function_ref<bool(const Power &)> test) {
  std::pair<Monomial, Monomial> parts;
  for (const Power &power : monomial)
    (test(power) ? parts.first : parts.second).push_back(power);
  return parts;
}

Rational Polynomial::coefficientOf(const Monomial &monomial) const {
  auto found = terms.find(monomial);
  return found == terms.end() ? Rational(0) : found->second;
}

std::optional<Rational> Polynomial::asNumber() const {
  if (size() > 1 || (size() == 1 && !begin()->first.empty()))
    return std::nullopt;
  return coefficientOf({});
}

Term Polynomial::asMultipleOfAtom() const {
  return size() == 1 && begin()->first.size() == 1 &&
                 begin()->first[0].exponent == 1
             ? begin()->first[0].atom
             : Term();
}

Term Polynomial::asAtom() const {
  return size() == 1 && begin()->second == 1 ? asMultipleOfAtom() : Term();
}

Terms Polynomial::atoms() const {
  llvm::SetVector<Term, Terms> all;
  for (const Monomial &monomial : llvm::make_first_range(terms))
    for (const Power &power : monomial)
      all.insert(power.atom);
  return all.takeVector();
}

uint64_t Polynomial::hash() const {
  uint64_t hash = 0;
  auto mix = [&](const Rational &number) {
    hash = scramble(scramble(hash + number.get_num().get_si()) +
                    number.get_den().get_ui());
  };
  for (const auto &[monomial, coefficient] : terms) {
    mix(coefficient);
    for (const Power &power : monomial) {
      hash += power.atom.id();
      mix(power.exponent);
    }
  }
  return hash;
}

void Polynomial::add(const Monomial &monomial, const Rational &coefficient) {
  constexpr Work powerWork = 150, limbWork = 20;
  countWork(powerWork * (monomial.size() + 1) +
            limbWork * mpz_size(coefficient.get_num_mpz_t()));
  auto entry = terms.try_emplace(monomial).first;
  entry->second += coefficient;
  if (entry->second == 0)
    terms.erase(entry);
}

Polynomial &Polynomial::operator+=(const Polynomial &other) {
  for (const auto &[monomial, coefficient] : other)
    add(monomial, coefficient);
  return *this;
}

Polynomial Polynomial::wrapped(unsigned width) const {
  Polynomial result;
  mpz_class half = mpz_class(1) << (width - 1);
  for (const auto &[monomial, coefficient] : terms)
    result.add(
        monomial,
        Rational(((coefficient.get_num() + half) & (2 * half - 1)) - half));
  return result;
}

Polynomial operator*(const Polynomial &a, const Polynomial &b) {
  Polynomial result;
  for (const auto &[first, x] : a)
    for (const auto &[second, y] : b)
      result.add(first * second, x * y);
  return result;
}

} // namespace tosatv
