// Writes sums, products and chains in their one order, and applies no rule.
#pragma once

#include "validator/normal/Linear.h"

namespace tosatv {

/// The node itself, with the operands of a commutative operator in order.
Term ordered(Op op, Sort sort, Term a, Term b);
/// The inverse of `flattenChain`, with the parts in order and constants last.
Term chain(Op op, Terms parts);
/// Gives null if a coefficient has overflowed.
Term sumOf(Context &context, const Linear &linear);
Linear multiply(const Linear &a, const Linear &b);
/// The multiples of `divisor` in `dividend`, divided by it, and then the rest.
/// None are found unless `divisor` is one product.
std::pair<Linear, Linear> splitMultiples(Term dividend, Term divisor);
/// An index q for which q * `divisor` is `dividend`, if it is plain. Else null.
Term exactQuotient(Term dividend, Term divisor);

} // namespace tosatv
