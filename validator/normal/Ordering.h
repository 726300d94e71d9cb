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

} // namespace tosatv
