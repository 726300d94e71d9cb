// A concrete tensor whose elements are computed a row at a time, on demand.
#pragma once

#include "semantics/eval/Dense.h"

#include <deque>

namespace tosatv {

class Rows {
public:
  /// Fills `row` with `count` elements, from `first` onward along `dimension`.
  /// It may leave a single lane that stands for them all.
  using Producer = std::function<void(ArrayRef<int64_t> first, size_t dimension,
                                      size_t count, Lanes &row)>;

  /// A tensor of any shape that holds one value.
  explicit Rows(Datum splat) : splat(splat) {}
  /// A row holds at most 2 ^ `lengthLog2` elements.
  Rows(ArrayRef<int64_t> shape, unsigned lengthLog2, Producer producer);

  /// Gives `scratch`, or lanes that live until `forget`. A read out of
  /// bounds gives poison.
  const Lanes &read(ArrayRef<const Lanes *> index, Lanes &scratch);
  /// Computes each row in order, without keeping it, until `visit` says stop.
  void scan(function_ref<bool(const Lanes &)> visit);
  /// Computes and keeps each row, and visits it with its length, until
  /// `visit` says stop. Gives whether it came to the end.
  bool fill(Sort element, function_ref<bool(const Lanes &, size_t)> visit);
  /// Frees the rows, which are computed again if they are read.
  void forget();
  ArrayRef<int64_t> sizes() const { return shape; }

private:
  const Lanes &row(uint64_t number);
  void produce(uint64_t number, Lanes &result);

  Datum splat;
  Producer producer;
  SmallVector<int64_t> shape;
  /// How far each dimension moves the number of the row.
  SmallVector<uint64_t> strides;
  /// Rows run along the last dimension that is longer than 1.
  size_t dimension = 0;
  unsigned lengthLog2 = 0;
  uint64_t numRows = 1;

  std::optional<Dense> whole;
  std::deque<Lanes> storage;
  std::vector<const Lanes *> denseCache;
  llvm::DenseMap<uint64_t, const Lanes *> sparseCache;
  /// Runs of elements across the rows, by their first row and their layout.
  llvm::DenseMap<std::pair<uint64_t, uint64_t>, Lanes *> columns;
};

/// Thrown when an evaluation would take more than its budget.
struct OverBudget : std::exception {};

} // namespace tosatv
