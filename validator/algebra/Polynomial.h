// Sums of multiples of products of powers, over the rationals or over wrapping
// integers. What their atoms stand for is up to `Algebra`.
#pragma once

#include "semantics/term/Term.h"

#include <gmpxx.h>
#include <map>

namespace tosatv {

using Rational = mpq_class;

inline bool isWhole(const Rational &number) { return number.get_den() == 1; }

struct Power {
  bool operator==(const Power &) const = default;
  bool operator<(const Power &other) const {
    return atom != other.atom ? byId(atom, other.atom)
                              : exponent < other.exponent;
  }

  Term atom;
  Rational exponent = 1;
};

/// Its atoms are in the order of their ids, and no exponent is 0. A condition
/// stands for 1 or 0, and so has the exponent 1.
using Monomial = std::vector<Power>;

Monomial operator*(const Monomial &a, const Monomial &b);
Monomial raised(Monomial monomial, const Rational &exponent);
Rational exponentIn(const Monomial &monomial, Term atom);
/// The powers whose atoms pass `test`, and the others.
std::pair<Monomial, Monomial> partition(const Monomial &monomial,
                                        function_ref<bool(const Power &)> test);

class Polynomial {
public:
  Polynomial() = default;
  Polynomial(int number) : Polynomial(Monomial(), number) {}
  Polynomial(const Rational &number) : Polynomial(Monomial(), number) {}
  Polynomial(const Monomial &monomial, const Rational &coefficient = 1) {
    add(monomial, coefficient);
  }
  explicit Polynomial(Term atom) : Polynomial(Monomial{{atom}}) {}

  auto begin() const { return terms.begin(); }
  auto end() const { return terms.end(); }
  size_t size() const { return terms.size(); }
  bool isZero() const { return terms.empty(); }
  Rational coefficientOf(const Monomial &monomial) const;
  /// Its value, if it has no atom.
  std::optional<Rational> asNumber() const;
  /// The atom that it is a multiple of, or null.
  Term asMultipleOfAtom() const;
  /// The atom that it is, or null.
  Term asAtom() const;
  /// Each once.
  Terms atoms() const;
  uint64_t hash() const;

  void add(const Monomial &monomial, const Rational &coefficient);
  Polynomial &operator+=(const Polynomial &other);
  /// With coefficients that are signed integers of `width` bits.
  Polynomial wrapped(unsigned width) const;

  bool operator==(const Polynomial &) const = default;
  bool operator<(const Polynomial &other) const { return terms < other.terms; }

private:
  std::map<Monomial, Rational> terms;
};

/// This knows no relation between atoms; `Algebra::multiply` does.
Polynomial operator*(const Polynomial &a, const Polynomial &b);
inline Polynomial operator+(Polynomial a, const Polynomial &b) {
  return a += b;
}
inline Polynomial operator-(const Polynomial &a) { return a * Polynomial(-1); }
inline Polynomial operator-(const Polynomial &a, const Polynomial &b) {
  return a + -b;
}

} // namespace tosatv
