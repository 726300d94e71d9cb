#include "semantics/eval/Samples.h"

#include "semantics/term/Arithmetic.h"

#include <cmath>

namespace tosatv {

std::vector<uint64_t> cornerValues(Sort sort) {
  std::vector<uint64_t> values;
  if (!sort.isFloat()) {
    for (int64_t value :
         {int64_t(0), int64_t(1), int64_t(-1), sort.minSigned(),
          sort.maxSigned(), int64_t(2), sort.minSigned() + 1, int64_t(-2),
          int64_t(sort.width - 1), int64_t(sort.width)})
      values.push_back(value & sort.mask());
    return values;
  }
  for (double size : {0.0, 1.0, double(INFINITY), largestFinite(sort),
                      toDouble(sort, 1), 0.5, smallestNormal(sort)})
    values.insert(values.end(),
                  {fromDouble(sort, -size), fromDouble(sort, size)});
  values.insert(values.begin() + 4, fromDouble(sort, NAN));
  return values;
}

uint64_t randomValue(Sort sort, Spread spread, uint64_t noise) {
  noise = scramble(noise);
  auto whole = [&](int64_t value) {
    return sort.isFloat() ? fromDouble(sort, static_cast<double>(value))
                          : value & sort.mask();
  };
  auto upTo = [&](uint64_t count) {
    return static_cast<int64_t>(noise % count);
  };
  if (spread == Spread::Small || spread == Spread::Natural)
    return whole(spread == Spread::Small ? upTo(7) - 3 : upTo(4));
  if (!sort.isFloat())
    return spread == Spread::Moderate
               ? whole(upTo(256) - 128)
               : whole(
                     llvm::SignExtend64(scramble(noise), 1 + upTo(sort.width)));
  double unit = static_cast<double>(static_cast<int64_t>(noise)) * 0x1p-63;
  if (spread == Spread::Moderate)
    return fromDouble(sort, unit);
  return noise & 1
             ? scramble(noise) & sort.mask()
             : fromDouble(sort,
                          std::ldexp(unit, static_cast<int>(upTo(41)) - 8));
}

} // namespace tosatv
