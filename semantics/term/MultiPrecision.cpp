#include "semantics/term/MultiPrecision.h"

#include "llvm/Support/ErrorHandling.h"

namespace tosatv {

int applyPrecisely(MathFunction function, BigFloat &result, const BigFloat &x,
                   const BigFloat &y, mpfr_rnd_t mode) {
  auto unary = [&](auto apply) { return apply(result.value, x.value, mode); };
  switch (function) {
    using enum MathFunction;
  case Acos:
    return unary(mpfr_acos);
  case Acosh:
    return unary(mpfr_acosh);
  case Asin:
    return unary(mpfr_asin);
  case Asinh:
    return unary(mpfr_asinh);
  case Atan:
    return unary(mpfr_atan);
  case Atanh:
    return unary(mpfr_atanh);
  case Cbrt:
    return unary(mpfr_cbrt);
  case Cos:
    return unary(mpfr_cos);
  case Cosh:
    return unary(mpfr_cosh);
  case Erf:
    return unary(mpfr_erf);
  case Erfc:
    return unary(mpfr_erfc);
  case Exp:
    return unary(mpfr_exp);
  case Exp2:
    return unary(mpfr_exp2);
  case Expm1:
    return unary(mpfr_expm1);
  case Log:
    return unary(mpfr_log);
  case Log10:
    return unary(mpfr_log10);
  case Log1p:
    return unary(mpfr_log1p);
  case Log2:
    return unary(mpfr_log2);
  case Sin:
    return unary(mpfr_sin);
  case Sinh:
    return unary(mpfr_sinh);
  case Tan:
    return unary(mpfr_tan);
  case Tanh:
    return unary(mpfr_tanh);
  case Rsqrt:
    return unary(mpfr_rec_sqrt);
  case Atan2:
    return mpfr_atan2(result.value, x.value, y.value, mode);
  case Pow:
    return mpfr_pow(result.value, x.value, y.value, mode);
  }
  llvm_unreachable("each function has a case");
}

} // namespace tosatv
