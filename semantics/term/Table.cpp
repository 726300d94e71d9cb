#include "semantics/term/Table.h"

#include "llvm/Support/xxhash.h"

#include "llvm/Support/Endian.h"
#include <bit>
#include <cstring>

namespace tosatv {

static_assert(std::endian::native == std::endian::little);

uint64_t TableData::operator[](size_t position) const {
  uint64_t bits = 0;
  // A copy of a known length is one load.
  if (stride() == sizeof(uint32_t))
    bits = llvm::support::endian::read32le(&bytes[position * stride()]);
  else
    std::memcpy(&bits, &bytes[position * stride()], stride());
  return bits & elementSort.mask();
}

std::optional<uint64_t> TableData::at(ArrayRef<Term> index) const {
  size_t position = 0;
  for (auto [i, size] : llvm::zip_equal(index, sizes)) {
    if (!i.isConst() || i.value() < 0 || i.value() >= size)
      return std::nullopt;
    position = position * size + i.value();
  }
  return (*this)[position];
}

std::pair<int64_t, int64_t> TableData::range() const {
  if (!cachedRange) {
    int64_t least = elementSort.maxSigned(), greatest = elementSort.minSigned();
    for (size_t i = 0; i < size(); ++i) {
      int64_t value = llvm::SignExtend64((*this)[i], elementSort.width);
      least = std::min(least, value);
      greatest = std::max(greatest, value);
    }
    cachedRange = {std::min(least, greatest), greatest};
  }
  return *cachedRange;
}

const TableData &TablePool::borrow(Sort sort, ArrayRef<int64_t> shape,
                                   ArrayRef<char> bytes) {
  return intern(std::make_unique<TableData>(sort, shape, bytes));
}

const TableData &TablePool::copy(Sort sort, ArrayRef<int64_t> shape,
                                 ArrayRef<uint64_t> elements) {
  auto table = std::make_unique<TableData>(sort, shape, ArrayRef<char>());
  size_t stride = table->stride();
  table->owned.resize(elements.size() * stride);
  for (auto [i, element] : llvm::enumerate(elements))
    std::memcpy(&table->owned[i * stride], &element, stride);
  table->bytes = table->owned;
  return intern(std::move(table));
}

const TableData &TablePool::intern(std::unique_ptr<TableData> table) {
  uint64_t hash = llvm::xxh3_64bits(
      llvm::StringRef(table->bytes.data(), table->bytes.size()));
  for (auto &[_, known] : llvm::make_range(tables.equal_range(hash)))
    if (known->sort() == table->sort() && known->sizes == table->sizes &&
        known->bytes == table->bytes)
      return *known;
  return *tables.emplace(hash, std::move(table))->second;
}

} // namespace tosatv
