// What the payload of an `Op::Loose` says about the op that it stands for.
#pragma once

#include "semantics/term/Term.h"

namespace tosatv {

/// Without flags, it stands for any value.
struct FastMath {
  enum Flag : uint8_t {
    Contract = 1,
    Reassociate = 2,
    Reciprocal = 4,
    NoSignedZeros = 8,
    Approximate = 16,
  };

  static FastMath of(Term loose) {
    uint64_t payload = loose.is(Op::Loose) ? loose.payload() : 0;
    auto flags = static_cast<uint8_t>(payload >> 32);
    return flags ? FastMath{flags, static_cast<Op>(payload >> 40 & 0xff),
                            (payload >> 48 & 1) != 0}
                 : FastMath();
  }
  /// `name` tells the op from others.
  uint64_t payloadFor(uint64_t name) const {
    return name | uint64_t(flags) << 32 | static_cast<uint64_t>(op) << 40 |
           uint64_t(commutes) << 48;
  }
  bool has(unsigned flag) const { return (flags & flag) != 0; }

  uint8_t flags = 0;
  /// The operator that the op applies to its operands, if it is a single one.
  Op op = Op::Loose;
  bool commutes = false;
};

} // namespace tosatv
