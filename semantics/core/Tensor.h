// Tensor semantics that other dialects build on.
#pragma once

#include "semantics/translate/OpTable.h"

namespace tosatv {

/// An index as the `index` arguments of a block.
Objects indexArguments(Indices index);
Tensor uninitialized(Translator &b, mlir::ShapedType type,
                     mlir::ValueRange dynamicSizes);
/// Runs a region that gives one scalar and has no side effects.
Term runPure(Translator &b, mlir::Region &region, ArrayRef<Object> arguments);

/// The operands of `op`, in the shape of its result.
Tensor fromElements(Translator &b, mlir::Operation *op);

Tensor pad(Translator &b, const Tensor &source, Indices low, Indices high,
           function_ref<Term(Indices)> padding);
Tensor concatenate(Translator &b, ArrayRef<Object> parts, size_t axis);

} // namespace tosatv
