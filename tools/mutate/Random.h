// Choices that are the same for one seed, on any machine.
#pragma once

#include "semantics/term/Arithmetic.h"

#include <initializer_list>
#include <iterator>

namespace tosatv {

/// Keep picks out of argument lists, whose order compilers differ on.
class Random {
public:
  explicit Random(uint64_t seed) : state(scramble(seed)) {}

  uint64_t bits() { return scramble(state++); }
  /// From 0 to below `count`.
  int64_t pick(int64_t count) { return static_cast<int64_t>(bits() % count); }
  bool oneIn(int64_t count) { return pick(count) == 0; }
  template <typename T> T pickFrom(std::initializer_list<T> options) {
    return options.begin()[pick(std::ssize(options))];
  }
  /// A default value if there is none.
  template <typename Range> auto anyOf(const Range &options) {
    using T = std::decay_t<decltype(*options.begin())>;
    return options.empty()
               ? T()
               : T(*std::next(options.begin(), pick(std::ssize(options))));
  }
  template <typename Range> void shuffle(Range &range) {
    for (int64_t i = std::ssize(range); i > 1; --i)
      std::swap(range[i - 1], range[pick(i)]);
  }

private:
  uint64_t state;
};

} // namespace tosatv
