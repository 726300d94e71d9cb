#include "tools/hunt/Generator.h"

#include "tools/hunt/OpMakers.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

namespace tosatv::hunt {

/// Fills in the text, and returns whether every op fits.
static bool build(Sample &sample, std::mt19937_64 *random) {
  constexpr int64_t maxElements = 256;
  Draft draft;
  draft.follow(sample.choices.front(), random);
  Scalar element = draft.anyScalar();
  draft.hasDynamicSizes = draft.oneIn(4);
  bool isConstant = draft.oneIn(3);
  size_t rank = draft.pickFrom({1, 2, 4, 3, 0, 1, 2, 4, 4, 5});
  Shape shape(5);
  for (int64_t &size : shape)
    size = draft.pickFrom({1, 2, 3, 1, 2, 4});
  shape.resize(rank);
  std::optional<Value> value = isConstant ? draft.anyConstant(element, shape)
                                          : draft.argument(element, shape);

  for (std::vector<unsigned> &choices : llvm::drop_begin(sample.choices)) {
    draft.follow(choices, random);
    const OpMaker &maker = allOpMakers()[draft.pick(std::ssize(allOpMakers()))];
    if (!(maker.kinds & value->element.kind))
      return false;
    value = maker.make(draft, maker.name, *value);
    if (!value || llvm::product_of(value->shape) > maxElements ||
        llvm::any_of(value->shape, [](int64_t size) { return size < 1; }))
      return false;
  }
  sample.text = draft.finish(*value);
  return true;
}

Sample generate(std::mt19937_64 &random, llvm::ArrayRef<unsigned> aims) {
  // The ops are chosen first, or those that take few inputs would be rare.
  constexpr int attemptsForEachChain = 40;
  while (true) {
    std::vector<std::vector<unsigned>> chain(2 + random() % 4);
    size_t aimed = 1 + random() % (chain.size() - 1);
    for (size_t i = 1; i < chain.size(); ++i) {
      unsigned op = random() % allOpMakers().size();
      // Many rewrites are about an op applied twice.
      if (!aims.empty() && (i == aimed || random() % 2 == 0))
        op = aims[random() % aims.size()];
      else if (i > 1 && random() % 4 == 0)
        op = chain[i - 1].front();
      chain[i] = {op};
    }
    for (int attempt = 0; attempt < attemptsForEachChain; ++attempt)
      if (Sample sample{chain, ""}; build(sample, &random))
        return sample;
  }
}

Sample shrink(Sample sample, llvm::function_ref<bool(const Sample &)> isKept) {
  std::set<std::string> tried{sample.text};
  auto adopt = [&](auto change) {
    Sample candidate = sample;
    change(candidate.choices);
    if (!build(candidate, nullptr) ||
        candidate.text.size() > sample.text.size() ||
        !tried.insert(candidate.text).second || !isKept(candidate))
      return false;
    sample = std::move(candidate);
    return true;
  };
  for (bool hasShrunk = true; std::exchange(hasShrunk, false);) {
    for (size_t i = sample.choices.size();
         --i > 0 && sample.choices.size() > 2;)
      hasShrunk |= adopt([&](auto &all) { all.erase(all.begin() + i); });
    // An op's first choice is which op it is, and stays.
    for (size_t i = 0; i < sample.choices.size(); ++i)
      for (size_t j = i > 0; j < sample.choices[i].size(); ++j)
        for (unsigned lower : {0, 1})
          if (lower < sample.choices[i][j])
            hasShrunk |= adopt([&](auto &all) { all[i][j] = lower; });
  }
  return sample;
}

} // namespace tosatv::hunt
