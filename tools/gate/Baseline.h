// The failures, and the undecided functions, that a gate already knows of.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <set>
#include <string>

namespace tosatv {

struct BaselineEntry {
  auto operator<=>(const BaselineEntry &) const = default;

  /// `file` is without its folder, so that the tests can be anywhere.
  std::string file, function, passes, outcome, inputDigest, outputDigest;
};

using Baseline = std::set<BaselineEntry>;

/// An error starts with its line, as in "3: ...".
llvm::Expected<Baseline> parseBaseline(llvm::StringRef text);
std::string printBaseline(const Baseline &baseline);

} // namespace tosatv
