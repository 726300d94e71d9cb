// A term as a solver sees it: scalar operators, over leaves that it knows
// nothing about.
#pragma once

#include "semantics/term/Term.h"

namespace tosatv {

/// The scalar terms under `roots` that a solver would look at, operands first.
std::vector<Term> scalarsUnder(ArrayRef<Term> roots);

/// Whether a solver takes a term as unknown, though it is no input: a read of a
/// computed tensor, the result of a loop, or an opaque value.
bool isUnknown(Term term);
Terms unknownsUnder(Term term);
/// The tensor that an unknown reads, or else the unknown itself.
inline Term sourceOf(Term unknown) {
  return unknown.is(Op::Read) ? unknown[0] : unknown;
}

} // namespace tosatv
