// Names for the operands of the terms that rules take apart.
#pragma once

#include "semantics/term/Arithmetic.h"
#include "semantics/term/Operators.h"

namespace tosatv {

/// `condition ? then : otherwise`.
struct Select {
  static std::optional<Select> of(Term term) {
    if (!term.is(Op::Select))
      return std::nullopt;
    return Select{term[0], term[1], term[2]};
  }
  Sort sort() const { return then.sort(); }

  Term condition, then, otherwise;
};

/// An operator of two operands. If it commutes, a constant is on the right.
struct Binary {
  static std::optional<Binary> of(Op op, Term term) {
    if (!term.is(op))
      return std::nullopt;
    return Binary{term[0], term[1]};
  }
  /// The operand that is not `one`, or null if `one` is neither.
  Term otherThan(Term one) const {
    return left == one ? right : right == one ? left : Term();
  }

  Term left, right;
};

/// p, if `term` is `not p`, and else null.
inline Term negatedIn(Term term) {
  bool isNot = term.is(Op::Xor) && term.sort().isBool() && term[1].isConst();
  return isNot ? term[0] : Term();
}

/// The index i, if `term` is `i < 0` or `i == 0` as `op` says, and else null.
/// Those are the normal forms of a comparison of indices.
inline Term indexComparedIn(Op op, Term term) {
  return term.is(op) && term[0].sort().isIndex() && term[1].isValue(0) ? term[0]
                                                                       : Term();
}

/// What a variable is below, or null if it has no bound.
inline Term boundOf(Term variable) {
  return variable.operands().size() == 1 ? variable[0] : Term();
}

/// Whether an integer is `wrap(i)` for some index i, as each constant is.
inline bool isWrappedIndex(Term term) {
  return term.is(Op::FromIndex) || term.isConst();
}
inline Term underlyingIndex(Term wrapped) {
  return wrapped.isConst() ? toIndex(wrapped) : wrapped[0];
}

/// Whether `term` is the result of a fold that has one accumulator.
inline bool isSimpleFold(Term term) {
  return term.is(Op::Result) && term[0].is(Op::Fold) && term.payload() == 0 &&
         Binder(term[0]).inits.size() == 1;
}

/// Whether `term` is the float `value`. The two zeros differ.
inline bool isReal(Term term, double value) {
  return term.isConst() && term.payload() == fromDouble(term.sort(), value);
}

} // namespace tosatv
