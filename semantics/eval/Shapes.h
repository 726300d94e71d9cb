// Concrete shapes, and positions in row-major order.
#pragma once

#include "semantics/eval/Evaluator.h"
#include "semantics/term/Builder.h"

namespace tosatv {

/// The sizes that `shape` has in a run, if they are certain.
std::optional<SmallVector<int64_t>> evaluateShape(Evaluator &evaluator,
                                                  Indices shape);
Datum evaluateElement(Evaluator &evaluator, const Tensor &tensor,
                      ArrayRef<int64_t> index);
SmallVector<int64_t> indexAt(uint64_t position, ArrayRef<int64_t> shape);
uint64_t positionOf(ArrayRef<int64_t> index, ArrayRef<int64_t> shape);
uint64_t countOf(ArrayRef<int64_t> shape);

} // namespace tosatv
