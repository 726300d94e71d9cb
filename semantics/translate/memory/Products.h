// Index terms as sums of products, for guesses about addresses.
#pragma once

#include "semantics/term/Operators.h"

#include <optional>

namespace tosatv {

/// It takes no account of wrapping or of poison, so whatever is concluded from
/// it must be checked on the terms.
struct SumOfProducts {
  struct Monomial {
    bool operator==(const Monomial &) const = default;
    /// Nothing unless `divisor` divides it exactly.
    std::optional<Monomial> dividedBy(const Monomial &divisor) const;

    /// By id.
    Terms factors;
    int64_t coefficient = 1;
  };

  static SumOfProducts of(Term term);
  /// Nothing unless it has exactly one.
  std::optional<Monomial> asMonomial() const;
  void add(const Monomial &monomial);
  Term toTerm(Context &context) const;
  /// The greatest value while each factor is from 0 to below its constant in
  /// `bounds`. A monomial with any other factor counts as 0.
  int64_t greatest(const TermMap &bounds) const;

  SmallVector<Monomial, 2> monomials;
};

} // namespace tosatv
