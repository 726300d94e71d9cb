// A point in time at which work stops.
#pragma once

#include <chrono>
#include <cstdint>
#include <exception>

namespace tosatv {

struct OutOfTime : std::exception {};

class Deadline {
public:
  using Clock = std::chrono::steady_clock;

  explicit Deadline(double seconds)
      : end(Clock::now() + std::chrono::duration_cast<Clock::duration>(
                               std::chrono::duration<double>(seconds))) {}

  double secondsLeft() const {
    return std::chrono::duration<double>(end - Clock::now()).count();
  }
  /// Roughly how many operations the evaluator can do in the time that is left.
  uint64_t budget() const {
    constexpr double operationsPerSecond = 5e8;
    return static_cast<uint64_t>(std::max(secondsLeft(), 0.0) *
                                 operationsPerSecond);
  }
  bool hasPassed() const { return Clock::now() >= end; }
  /// A deadline that leaves the rest of the time for other work.
  Deadline share(double fraction, double atMost = 1e6) const {
    return Deadline(std::min(secondsLeft() * fraction, atMost));
  }
  void check() const {
    if (hasPassed())
      throw OutOfTime();
  }

private:
  Clock::time_point end;
};

} // namespace tosatv
