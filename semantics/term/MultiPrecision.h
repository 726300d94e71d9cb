// The transcendentals to any number of digits, by MPFR.
#pragma once

#include "semantics/term/Op.h"

#include <mpfr.h>

namespace tosatv {

class BigFloat {
public:
  explicit BigFloat(double initial = 0) {
    mpfr_init2(value, precision);
    mpfr_set_d(value, initial, MPFR_RNDN);
  }
  BigFloat(const BigFloat &) = delete;
  ~BigFloat() { mpfr_clear(value); }

  mpfr_t value;

private:
  static constexpr mpfr_prec_t precision = 128;
};

/// Gives the sign of the rounding error, as MPFR does. A unary function ignores
/// `y`.
int applyPrecisely(MathFunction function, BigFloat &result, const BigFloat &x,
                   const BigFloat &y, mpfr_rnd_t mode);

} // namespace tosatv
