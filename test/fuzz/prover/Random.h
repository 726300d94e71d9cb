// Random choices that are the same with every standard library.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>

namespace fuzz {

class Random {
public:
  explicit Random(uint64_t seed) : state(seed) {}

  /// SplitMix64.
  uint64_t next() {
    uint64_t x = state += 0x9E3779B97F4A7C15;
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
    x = (x ^ x >> 27) * 0x94D049BB133111EB;
    return x ^ x >> 31;
  }
  int64_t below(uint64_t count) { return static_cast<int64_t>(next() % count); }
  /// Both ends are included.
  int64_t between(int64_t low, int64_t high) {
    return low + below(high - low + 1);
  }
  bool percent(int chance) { return below(100) < chance; }

  template <typename T> T pick(std::initializer_list<T> options) {
    return options.begin()[below(options.size())];
  }
  template <typename Range> auto pick(const Range &options) {
    return options[below(std::size(options))];
  }

private:
  uint64_t state;
};

} // namespace fuzz
