#include "semantics/eval/Shapes.h"

namespace tosatv {

std::optional<SmallVector<int64_t>> evaluateShape(Evaluator &evaluator,
                                                  Indices shape) {
  SmallVector<int64_t> sizes;
  for (Term size : shape) {
    Datum value = evaluator.scalar(size);
    if (value.flags)
      return std::nullopt;
    sizes.push_back(static_cast<int64_t>(value.bits));
  }
  return sizes;
}

Datum evaluateElement(Evaluator &evaluator, const Tensor &tensor,
                      ArrayRef<int64_t> index) {
  return tensor.data.sort().isTensor() ? evaluator.element(tensor.data, index)
                                       : evaluator.scalar(tensor.data);
}

SmallVector<int64_t> indexAt(uint64_t position, ArrayRef<int64_t> shape) {
  SmallVector<int64_t> index(shape.size());
  for (size_t d = shape.size(); d-- > 0; position /= shape[d])
    index[d] = static_cast<int64_t>(position % shape[d]);
  return index;
}

uint64_t positionOf(ArrayRef<int64_t> index, ArrayRef<int64_t> shape) {
  uint64_t position = 0;
  for (auto [i, size] : llvm::zip_equal(index, shape))
    position = position * size + i;
  return position;
}

uint64_t countOf(ArrayRef<int64_t> shape) {
  uint64_t count = 1;
  for (int64_t size : shape)
    count =
        llvm::SaturatingMultiply<uint64_t>(count, std::max<int64_t>(size, 0));
  return count;
}

} // namespace tosatv
