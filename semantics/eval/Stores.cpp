#include "semantics/eval/Stores.h"

namespace tosatv {

const Lanes &TensorValue::read(ArrayRef<const Lanes *> index,
                               Lanes &scratch) const {
  if (!stores)
    return rows->read(index, scratch);
  stores->read(version, index, scratch);
  return scratch;
}

Stores::Stores(TensorValue base, ArrayRef<int64_t> shape)
    : base(base), shape(shape) {
  uint64_t count = 1;
  for (int64_t size : shape)
    if (__builtin_mul_overflow(count, size, &count) || count >> 62)
      throw OverBudget();
}

std::optional<uint64_t> Stores::positionOf(ArrayRef<const Lanes *> index,
                                           size_t lane) const {
  uint64_t position = 0;
  for (auto [lanes, size] : llvm::zip_equal(index, shape)) {
    uint64_t i = (*lanes)[lane].bits;
    if (i >= static_cast<uint64_t>(size))
      return std::nullopt;
    position = position * size + i;
  }
  return position;
}

TensorValue Stores::store(ArrayRef<const Lanes *> index, Datum value) {
  if (std::optional<uint64_t> position = positionOf(index, 0))
    changes[*position].push_back({++latest, value});
  return {this, latest};
}

void Stores::read(uint64_t version, ArrayRef<const Lanes *> index,
                  Lanes &result) const {
  size_t count = 1;
  for (const Lanes *lanes : index)
    count = std::max(count, lanes->size());
  result.reset(count);

  Lanes scratch;
  const Lanes *unchanged = nullptr;
  auto elementAt = [&](uint64_t position, size_t lane) {
    if (auto found = changes.find(position); found != changes.end()) {
      const Change *later =
          llvm::partition_point(found->second, [&](const Change &change) {
            return change.version <= version;
          });
      if (later != found->second.begin())
        return std::prev(later)->value;
    }
    if (!unchanged)
      unchanged = &base.read(index, scratch);
    return (*unchanged)[lane];
  };
  for (size_t lane = 0; lane < count; ++lane) {
    std::optional<uint64_t> position = positionOf(index, lane);
    Datum datum =
        position ? elementAt(*position, lane) : Datum{0, Datum::Poison};
    uint8_t flags = 0;
    for (const Lanes *lanes : index)
      flags |= (*lanes)[lane].flags;
    result.set(lane, datum.readAt(flags));
  }
}

} // namespace tosatv
