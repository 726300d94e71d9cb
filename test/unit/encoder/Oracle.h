// What each strict operator gives, by APInt and APFloat and without `compute`.
#pragma once

#include "semantics/term/Term.h"

#include <optional>

namespace tosatv {

/// Gives nothing for an operator that it does not know.
std::optional<uint64_t> oracle(Op op, Sort sort, Sort from, uint64_t payload,
                               ArrayRef<uint64_t> args);

/// Every float format of at most 64 bits.
std::vector<Sort> allFloatSorts();

} // namespace tosatv
