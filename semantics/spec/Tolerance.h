// How far a float result of `after` may be from that of `before`.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <optional>

namespace tosatv {

/// An element passes if it is within any one of these.
struct Tolerance {
  /// Takes `Nulp`, a number, or `spec`.
  llvm::Error add(llvm::StringRef text);

  explicit operator bool() const { return isNumeric() || followsSpec; }
  bool isNumeric() const { return ulps || absolute; }
  /// The greatest distance from a result, one of whose ULP is `ulp`.
  double around(double ulp) const {
    return std::max(ulps.value_or(0) * ulp, absolute.value_or(0));
  }

  std::optional<double> ulps, absolute;
  /// Whether each TOSA op of `before` may err by its own bound.
  bool followsSpec = false;
};

} // namespace tosatv
