// Ops that compute with compound elements.
#pragma once

#include "semantics/translate/OpTable.h"

namespace tosatv {

/// The parts of each operand or result of an elementwise op, at one index.
using Elements = SmallVector<Terms, 2>;

/// Maps `semantics` over the operands of the current op, which may be scalars,
/// or tensors or vectors of one shape.
Objects mapParts(Translator &b,
                 function_ref<Elements(const Elements &)> semantics);

/// The parts of an attribute whose type is compound, and no shaped one.
Terms constantParts(Translator &b, mlir::Attribute value, mlir::Type type);

} // namespace tosatv
