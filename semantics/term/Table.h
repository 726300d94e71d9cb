// The contents of constant tensors.
#pragma once

#include "semantics/term/Term.h"

#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

namespace tosatv {

/// Elements in row-major order, each in the fewest whole bytes that hold it.
class TableData {
public:
  TableData(Sort sort, ArrayRef<int64_t> shape, ArrayRef<char> bytes)
      : elementSort(sort), sizes(shape), bytes(bytes) {}

  Sort sort() const { return elementSort; }
  ArrayRef<int64_t> shape() const { return sizes; }
  size_t size() const { return bytes.size() / stride(); }

  uint64_t operator[](size_t position) const;
  /// The element at an index, if that is constant and in bounds.
  std::optional<uint64_t> at(ArrayRef<Term> index) const;
  /// The least and greatest element of an integer table, read as signed.
  std::pair<int64_t, int64_t> range() const;

private:
  friend class TablePool;
  size_t stride() const { return (elementSort.width + 7) / 8; }

  Sort elementSort;
  SmallVector<int64_t> sizes;
  ArrayRef<char> bytes;
  std::vector<char> owned;
  mutable std::optional<std::pair<int64_t, int64_t>> cachedRange;
};

/// Interns tables by content, so that equal constants are one term.
class TablePool {
public:
  /// Refers to `bytes`, which must outlive the pool.
  const TableData &borrow(Sort sort, ArrayRef<int64_t> shape,
                          ArrayRef<char> bytes);
  const TableData &copy(Sort sort, ArrayRef<int64_t> shape,
                        ArrayRef<uint64_t> elements);

private:
  const TableData &intern(std::unique_ptr<TableData> table);

  std::unordered_multimap<uint64_t, std::unique_ptr<TableData>> tables;
};

} // namespace tosatv
