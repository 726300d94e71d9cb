// What the checks of `before` say about index symbols. Folded into the symbols
// themselves, it is there for every rule to use.
#pragma once

#include "validator/normal/Simplifier.h"

namespace tosatv {

/// Each list goes by the number of the symbol.
struct Sizes {
  void addSymbol(Interval range) {
    equalTo.push_back(ranges.size());
    ranges.push_back(range);
  }
  /// Takes bounds and equalities from a condition that holds. Says whether any
  /// of them is new.
  bool learn(Simplifier &context, Term condition);

  std::vector<Interval> ranges;
  /// An earlier symbol with the same value, or else the symbol itself.
  std::vector<size_t> equalTo;

private:
  bool narrow(size_t symbol, Interval within);
};

} // namespace tosatv
