// What printing a vector does to the state of the world.
#pragma once

#include "semantics/translate/Object.h"

namespace tosatv {

class Translator;

/// The state after the current op, a `vector.print` of `vector`. It is that
/// after the prints of scalars and punctuation that MLIR spells the op out to.
Term printVector(Translator &b, const Tensor &vector, Term state);

} // namespace tosatv
