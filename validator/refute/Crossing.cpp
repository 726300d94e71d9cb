#include "validator/refute/Crossing.h"

namespace tosatv {

Crossing::Crossing(Gauge &gauge, Inputs inputs)
    : gauge(gauge), base(std::move(inputs)),
      baseCut(gauge.cutsOf(base).front()) {}

Inputs Crossing::join(const Variant &first, const Variant &second) const {
  Inputs both = first.inputs;
  for (auto [input, other, given] : llvm::zip_equal(both, second.inputs, base))
    for (auto [position, bits] : other.elements)
      if (bits != given.at(position).bits)
        input.elements[position] = bits;
  return both;
}

/// Whether two sorted lists have little in common.
static bool areApart(ArrayRef<size_t> a, ArrayRef<size_t> b) {
  std::vector<size_t> shared;
  std::ranges::set_intersection(a, b, std::back_inserter(shared));
  return shared.size() <= std::min(a.size(), b.size()) / 4;
}

std::vector<Inputs> Crossing::add(ArrayRef<Inputs> batch) {
  std::vector<std::pair<size_t, size_t>> pairs;
  for (auto [inputs, cut] : llvm::zip_equal(batch, gauge.cutsOf(batch))) {
    Variant own{inputs, {}, {}};
    for (auto [position, bits, given] : llvm::enumerate(cut, baseCut))
      if (bits != given) {
        own.positions.push_back(position);
        own.steps.push_back(bits - given);
      }
    if (own.positions.empty() ||
        llvm::any_of(variants, [&](const Variant &other) {
          return other.positions == own.positions;
        }))
      continue;
    for (auto [number, other] : llvm::enumerate(variants))
      if (areApart(own.positions, other.positions))
        pairs.emplace_back(number, variants.size());
    variants.push_back(std::move(own));
  }

  std::vector<Nearness> guesses =
      gauge.measureCuts(pairs.size(), [&](size_t i) {
        Bits cut = baseCut;
        for (size_t number : {pairs[i].first, pairs[i].second})
          for (auto [position, step] : llvm::zip_equal(
                   variants[number].positions, variants[number].steps))
            cut[position] += step;
        return cut;
      });
  std::vector<Inputs> hits;
  for (auto [pair, guess] : llvm::zip_equal(pairs, guesses))
    if (guess.distance == 0)
      hits.push_back(join(variants[pair.first], variants[pair.second]));
  return hits;
}

} // namespace tosatv
