// Tries pairs of changes to an input, without running the network on each.
//
// Two changes that are far apart in the input mostly reach different elements
// of the cut. Making both then changes the cut by about the sum of what each
// did. So n runs up to the cut give about n * n / 2 cuts, for which only the
// tail is run. That is a guess, and a pair that seems to hit must still be run
// whole.
#pragma once

#include "validator/refute/Gauge.h"

namespace tosatv {

class Crossing {
public:
  /// `gauge` must have a late cut.
  Crossing(Gauge &gauge, Inputs base);

  /// Takes more changed copies of the base. Gives the inputs, made of two
  /// changes, that seem to take the op to a faulty value.
  std::vector<Inputs> add(ArrayRef<Inputs> batch);

private:
  struct Variant {
    Inputs inputs;
    /// The positions at which its cut differs from the base's, and by how much.
    std::vector<size_t> positions;
    Bits steps;
  };

  Inputs join(const Variant &first, const Variant &second) const;

  Gauge &gauge;
  Inputs base;
  Bits baseCut;
  std::vector<Variant> variants;
};

} // namespace tosatv
