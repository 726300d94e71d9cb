#include "semantics/eval/Dense.h"

namespace tosatv {

Dense::Dense(Sort element, ArrayRef<int64_t> shape) : shape(shape) {
  for (int64_t length : shape)
    size *= length;
  if (element.width > 32)
    bits.emplace<3>();
  else if (element.width > 16)
    bits.emplace<2>();
  else if (element.width > 8)
    bits.emplace<1>();
  std::visit([&](auto &all) { all.reserve(size); }, bits);
}

void Dense::append(const Lanes &row, size_t count) {
  size_t first = std::visit(
      [&](auto &all) {
        if (row.isUniform())
          all.append(count, row.bits[0]);
        else
          all.append(row.bits.begin(), row.bits.end());
        return all.size() - count;
      },
      bits);
  if (row.flags.empty())
    return;
  flags.resize(size);
  for (size_t lane = 0; lane < count; ++lane)
    flags[first + lane] = row[lane].flags;
}

void Dense::readStrided(uint64_t first, uint64_t stride, size_t count,
                        Lanes &result) const {
  result.reset(count);
  std::visit(
      [&](const auto &all) {
        const auto *from = all.data() + first;
        uint64_t *to = result.bits.data();
        if (stride == 1)
          std::copy_n(from, count, to);
        else
          for (size_t lane = 0; lane < count; ++lane)
            to[lane] = from[lane * stride];
      },
      bits);
  if (flags.empty())
    return;
  result.flags.resize_for_overwrite(count);
  uint8_t any = 0;
  for (auto [lane, own] : llvm::enumerate(result.flags))
    any |= own = flags[first + lane * stride];
  if (!any)
    result.flags.clear();
}

void Dense::gather(ArrayRef<const Lanes *> index, size_t count,
                   Lanes &result) const {
  result.reset(count);
  std::visit(
      [&](const auto &all) {
        for (size_t lane = 0; lane < count; ++lane) {
          uint64_t position = 0;
          uint8_t ofIndex = 0;
          bool isInside = true;
          for (auto [lanes, length] : llvm::zip_equal(index, shape)) {
            Datum i = (*lanes)[lane];
            isInside &= i.bits < static_cast<uint64_t>(length);
            position = position * length + i.bits;
            ofIndex |= i.flags;
          }
          Datum datum =
              isInside ? Datum{all[position],
                               flags.empty() ? uint8_t(0) : flags[position]}
                       : Datum{0, Datum::Poison};
          result.set(lane, datum.readAt(ofIndex));
        }
      },
      bits);
}

void Dense::read(ArrayRef<const Lanes *> index, Lanes &result) const {
  uint64_t first = 0, stride = 0;
  size_t count = 1;
  bool isStrided = true;
  for (auto [lanes, length] : llvm::zip_equal(index, shape)) {
    isStrided &= isRunBelow(*lanes, length);
    first = first * length + lanes->bits[0];
    stride = stride * length + !lanes->isUniform();
    count = std::max(count, lanes->size());
  }
  if (isStrided)
    readStrided(first, stride, count, result);
  else
    gather(index, count, result);
}

} // namespace tosatv
