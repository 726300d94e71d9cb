#include "semantics/eval/Rows.h"

namespace tosatv {

Rows::Rows(ArrayRef<int64_t> sizes, unsigned lengthLog2, Producer producer)
    : producer(std::move(producer)), shape(sizes), strides(sizes.size()),
      lengthLog2(lengthLog2) {
  for (size_t d = 0; d < shape.size(); ++d) {
    shape[d] = std::max<int64_t>(shape[d], 0);
    if (shape[d] > 1)
      dimension = d;
  }
  for (size_t d = shape.size(); d-- > 0;) {
    strides[d] = numRows;
    uint64_t rows =
        d == dimension ? llvm::divideCeil(shape[d], 1 << lengthLog2) : shape[d];
    if (__builtin_mul_overflow(numRows, rows, &numRows) || numRows >> 62)
      throw OverBudget();
  }
}

void Rows::produce(uint64_t number, Lanes &result) {
  SmallVector<int64_t> first;
  for (uint64_t stride : strides) {
    first.push_back(static_cast<int64_t>(number / stride));
    number %= stride;
  }
  int64_t count = 1;
  if (!shape.empty()) {
    first[dimension] <<= lengthLog2;
    count =
        std::min<int64_t>(shape[dimension] - first[dimension], 1 << lengthLog2);
  }
  producer(first, dimension, count, result);
}

const Lanes &Rows::row(uint64_t number) {
  if (!denseCache.empty() && denseCache[number])
    return *denseCache[number];
  if (const Lanes *known = sparseCache.lookup(number))
    return *known;

  Lanes &result = storage.emplace_back();
  produce(number, result);
  // An array pays off once a fair share of the rows is in use.
  if (denseCache.empty() && numRows / 64 < storage.size()) {
    denseCache.resize(numRows);
    for (auto [known, lanes] : sparseCache)
      denseCache[known] = lanes;
    sparseCache.shrink_and_clear();
  }
  (denseCache.empty() ? sparseCache[number] : denseCache[number]) = &result;
  return result;
}

const Lanes &Rows::read(ArrayRef<const Lanes *> index, Lanes &result) {
  if (!producer) {
    result.assign(splat);
    return result;
  }
  if (whole) {
    whole->read(index, result);
    return result;
  }

  uint64_t rowMask = (1 << lengthLog2) - 1;
  struct Place {
    uint64_t row = 0, offset = 0;
    uint8_t flags = 0;
    bool inside = true;
  };
  auto advance = [&](Place &place, size_t d, Datum i) {
    place.inside &= i.bits < static_cast<uint64_t>(shape[d]);
    place.flags |= i.flags;
    place.row += (d == dimension ? i.bits >> lengthLog2 : i.bits) * strides[d];
    if (d == dimension)
      place.offset = i.bits & rowMask;
  };

  Place shared;
  SmallVector<size_t> varying;
  size_t count = 1;
  for (auto [d, lanes] : llvm::enumerate(index)) {
    if (lanes->isUniform()) {
      advance(shared, d, (*lanes)[0]);
    } else {
      varying.push_back(d);
      count = lanes->size();
    }
  }

  // Networks spend their time on reads along one dimension: a row of the input,
  // or a column of the weights that each pixel needs again.
  Lanes *column = nullptr;
  if (varying.size() == 1 && shared.inside && !shared.flags &&
      isRunBelow(*index[varying[0]], shape[varying[0]])) {
    size_t d = varying[0];
    uint64_t first = index[d]->bits[0], offset = first & rowMask;
    if (d == dimension && offset + count <= rowMask + 1) {
      const Lanes &known = row(shared.row + (first >> lengthLog2) * strides[d]);
      if (known.isUniform() || known.size() == count)
        return known;
      result.bits.assign(&known.bits[offset], &known.bits[offset] + count);
      result.flags.assign(known.flags.empty()
                              ? ArrayRef<uint8_t>()
                              : ArrayRef(known.flags).slice(offset, count));
      result.drifts.assign(known.drifts.empty()
                               ? ArrayRef<uint64_t>()
                               : ArrayRef(known.drifts).slice(offset, count));
      result.isRun = false;
      return result;
    }
    if (d != dimension) {
      uint64_t key = (shared.offset << 32) + (count << 8) + d;
      auto [entry, isNew] =
          columns.try_emplace({shared.row + first * strides[d], key});
      if (!isNew)
        return *entry->second;
      column = entry->second = &storage.emplace_back();
    }
  }

  result.reset(count);
  for (size_t lane = 0; lane < count; ++lane) {
    Place place = shared;
    for (size_t d : varying)
      advance(place, d, (*index[d])[lane]);
    Datum datum =
        place.inside ? row(place.row)[place.offset] : Datum{0, Datum::Poison};
    result.set(lane, datum.readAt(place.flags));
  }
  if (column)
    *column = result;
  return result;
}

bool Rows::fill(Sort element, function_ref<bool(const Lanes &, size_t)> visit) {
  Dense all(element, shape);
  Lanes current;
  uint64_t length = shape[dimension], full = 1 << lengthLog2, first = 0;
  for (uint64_t number = 0; number < numRows; ++number) {
    produce(number, current);
    size_t count = std::min(full, length - first);
    first = (first + count) % length;
    all.append(current, count);
    if (!visit(current, count))
      return false;
  }
  whole = std::move(all);
  return true;
}

void Rows::forget() {
  whole.reset();
  storage = {};
  denseCache = std::vector<const Lanes *>();
  sparseCache.shrink_and_clear();
  columns.shrink_and_clear();
}

void Rows::scan(function_ref<bool(const Lanes &)> visit) {
  Lanes current;
  for (uint64_t number = 0; number < numRows; ++number) {
    produce(number, current);
    if (!visit(current))
      return;
  }
}

} // namespace tosatv
