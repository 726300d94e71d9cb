// Effort is counted in work and not in time, so that the same question gets the
// same answer at any speed.
//
// Whatever can take long calls `countWork`: building or walking terms, the
// evaluator and the solver. The count only grows, as a clock does, and a
// `Budget` is a reading of it at which to stop.
#pragma once

#include <algorithm>
#include <cstdint>
#include <exception>

namespace tosatv {

/// The unit is one operation of the evaluator on one element.
using Work = uint64_t;

namespace detail {
inline thread_local constinit Work workSoFar = 0;
} // namespace detail

inline void countWork(Work amount) { detail::workSoFar += amount; }
inline Work workSoFar() { return detail::workSoFar; }

struct OutOfWork : std::exception {};

class Budget {
public:
  /// Allows `amount` from now on.
  explicit Budget(Work amount) : end(workSoFar() + amount) {}
  static Budget unlimited() { return Budget(Work(1) << 62); }

  Work left() const { return end - std::min(end, workSoFar()); }
  bool isSpent() const { return left() == 0; }
  /// A part of what is left.
  Work share(double fraction) const {
    return static_cast<Work>(static_cast<double>(left()) * fraction);
  }
  void check() const {
    if (isSpent())
      throw OutOfWork();
  }

private:
  Work end;
};

} // namespace tosatv
