// The small grammar of clauses that may repair a rule.
#pragma once

#include "tools/rule/Instance.h"

namespace tosatv::rule {

/// A clause is one of these, or two with `or` between them.
struct Candidate {
  enum Kind : uint8_t {
    Enumerated,   ///< It has one value at an instance.
    Symbolic,     ///< About parameters and types.
    PerDimension, ///< The same, with the index `d`.
    Constants,    ///< About each element of a constant.
    Dropped,      ///< About an input that `@tgt` does not use.
    Inputs,       ///< About values that no pass knows.
  };

  Kind kind;
  std::string text;
};

/// From the variables of the rule and the arguments of `@src`, the simplest
/// first. `instances` must be valid.
std::vector<Candidate> candidatesFor(ArrayRef<const Instance *> instances);

/// The number of values of `d` at an instance, and as a rule writes it.
std::pair<int64_t, std::string> dimensionsOf(const Instance &instance);

} // namespace tosatv::rule
