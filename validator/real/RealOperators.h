// What each scalar operator gives where floats are real numbers.
#pragma once

#include "semantics/term/Term.h"
#include "validator/real/Ball.h"

namespace tosatv {

struct RealValue {
  enum State : uint8_t { Known, Poison, Unknown };

  static RealValue of(Ball ball) {
    return {ball, 0, ball.isKnown() ? Known : Unknown};
  }
  static RealValue ofBits(uint64_t bits) { return {{}, bits}; }
  static RealValue unknown() { return {Ball::unknown(), 0, Unknown}; }
  bool isKnown() const { return state == Known; }

  /// Of a float.
  Ball number;
  /// Of any other scalar. The evaluator numbers its tensors here.
  uint64_t bits = 0;
  State state = Known;
};

/// What a ball must hold, beside the real value.
enum class Slack : uint8_t {
  None,
  /// The values with each constant that may be rounded off by up to one ULP.
  Constants,
  /// The values with each op off by as much as TOSA permits of any elementwise
  /// op, and with subnormals flushed.
  Operations,
};

/// An element of an input or, with `isConstant`, of a constant.
RealValue realValueOf(Sort sort, uint64_t bits, Slack slack, bool isConstant);
/// Applies the strict operator of `term`.
RealValue applyOverReals(Term term, ArrayRef<RealValue> args, Slack slack);

} // namespace tosatv
