// The runs of `before` that a reading leaves out of the comparison.
#pragma once

#include "semantics/translate/Translator.h"

namespace tosatv {

/// Under `special-values=absent`, requires each element to be finite.
void requireOrdinary(Translator &b, const Tensor &value);
/// Requires the inputs that have been made so far to be in the reading's range.
void requireInputsInRange(Translator &b);

} // namespace tosatv
