#include "validator/Choices.h"

namespace tosatv {

std::vector<SmallVector<Chosen>> choicesToTry(const Pair &pair) {
  const auto &symbols = pair.workspace.symbols;
  SmallVector<size_t> own = pair.choicesOf(Side::Before),
                      theirs = pair.choicesOf(Side::After);
  SmallVector<SmallVector<Chosen>> options;
  for (size_t number : own) {
    SmallVector<Chosen> &list = options.emplace_back();
    for (size_t other : theirs)
      if (symbols[other].knob == symbols[number].knob)
        list.insert(symbols[other].name == symbols[number].name ? list.begin()
                                                                : list.end(),
                    {false, other});
    list.append({{symbols[number].likely, {}}, {!symbols[number].likely, {}}});
  }

  // A pass tends to treat all ops alike, so whole knobs vary before single ops.
  std::vector<SmallVector<Chosen>> attempts;
  auto add = [&](function_ref<size_t(size_t)> rankOf) {
    SmallVector<Chosen> choices;
    for (auto [i, list] : llvm::enumerate(options))
      choices.push_back(list[std::min(rankOf(i), list.size() - 1)]);
    if (!llvm::is_contained(attempts, choices))
      attempts.push_back(choices);
  };
  constexpr size_t ranks = 3;
  for (size_t code = 0; code < ranks * ranks * ranks; ++code)
    add([&](size_t i) {
      Knob knob = symbols[own[i]].knob;
      return code /
             (knob == Knob::BiasFirst         ? 1
              : knob == Knob::MultiplyPadding ? ranks
                                              : ranks * ranks) %
             ranks;
    });
  for (size_t changed = 0; changed < own.size(); ++changed)
    for (size_t rank = 1; rank < options[changed].size(); ++rank)
      add([&](size_t i) { return i == changed ? rank : 0; });
  return attempts;
}

} // namespace tosatv
