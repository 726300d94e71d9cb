// A sample of a rule as an ordinary pair of functions.
#pragma once

#include "tools/rule/Sampler.h"

namespace tosatv::rule {

struct Concrete {
  /// Each is a module with a function `@f`.
  std::string before, after;
  /// The value of each variable, as in "!T = i8, #size = [-1]".
  std::string values;
  /// Why MLIR does not accept `after`, if it does not.
  std::string objection;
  /// Whether the guard says the same of each input of `@f` as of the sample.
  bool decidesGuard = false;
};

/// Sizes are static, except where the sample says that they are not. Empty if
/// MLIR does not accept `before`.
std::optional<Concrete> makeConcrete(const Sampler &sampler,
                                     const Inputs &inputs);

} // namespace tosatv::rule
