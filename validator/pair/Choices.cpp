#include "validator/pair/Choices.h"

namespace tosatv {
namespace {

/// The choice symbols that one kind of op has for one knob. Free zeros have
/// two, one for each order of the operands.
struct Group {
  Knob knob;
  llvm::StringRef name, opName;
  SmallVector<size_t, 2> numbers;
};

/// A way to choose for each symbol of a group.
using Way = SmallVector<Chosen, 2>;

} // namespace

static SmallVector<Group> groupsOf(const Pair &pair, Side side) {
  SmallVector<Group> groups;
  SmallVector<size_t> numbers = pair.choicesOf(side);
  for (size_t i = 0; i < numbers.size(); ++i) {
    const Symbol &symbol = pair.workspace.symbols[numbers[i]];
    groups.push_back({symbol.knob, symbol.name, symbol.opName, {numbers[i]}});
    if (symbol.knob == Knob::OrderedZeros)
      groups.back().numbers.push_back(numbers[++i]);
  }
  return groups;
}

/// The groups of `after` that `own` may follow, those of its own kind first.
static SmallVector<Group> leadersOf(const Group &own,
                                    SmallVector<Group> theirs) {
  llvm::erase_if(theirs,
                 [&](const Group &other) { return other.knob != own.knob; });
  auto distance = [&](const Group &other) {
    return std::tuple(other.name != own.name, other.opName != own.opName,
                      other.numbers[0]);
  };
  llvm::sort(theirs, [&](const Group &x, const Group &y) {
    return distance(x) < distance(y);
  });
  return theirs;
}

static SmallVector<Way> waysToPickZeros(const Group &own,
                                        ArrayRef<Group> leaders) {
  auto following = [](size_t first, size_t second) {
    return Way{{false, first}, {false, second}};
  };
  auto fixed = [](bool first, bool second) {
    return Way{{first, {}}, {second, {}}};
  };
  SmallVector<Way> ways;
  for (const Group &leader : leaders) {
    ways.push_back(following(leader.numbers[0], leader.numbers[1]));
    // This is for an op that was commuted.
    ways.push_back(following(leader.numbers[1], leader.numbers[0]));
  }
  // Ordering both ways round is one reading, which a report names once.
  Way ordered{{true, {}}, {false, own.numbers[0]}};
  ways.insert(ways.begin() + (leaders.empty() ? 0 : 2),
              {ordered, fixed(false, true)});
  ways.append({fixed(true, false), fixed(false, false)});
  return ways;
}

static SmallVector<Way> waysToChoose(const Pair &pair, const Group &own,
                                     ArrayRef<Group> leaders) {
  if (own.knob == Knob::OrderedZeros)
    return waysToPickZeros(own, leaders);
  SmallVector<Way> ways;
  for (const Group &leader : leaders)
    ways.push_back({Chosen{false, leader.numbers[0]}});
  bool likely = pair.workspace.symbols[own.numbers[0]].likely;
  for (bool value : {likely, !likely})
    ways.push_back({Chosen{value, {}}});
  return ways;
}

std::vector<SmallVector<Chosen>> choicesToTry(const Pair &pair) {
  SmallVector<Group> own = groupsOf(pair, Side::Before),
                     theirs = groupsOf(pair, Side::After);
  std::vector<SmallVector<Way>> options;
  for (const Group &group : own)
    options.push_back(waysToChoose(pair, group, leadersOf(group, theirs)));

  std::vector<SmallVector<Chosen>> attempts;
  // `rankOf` says which of its ways each group takes; 0 is the likeliest.
  auto add = [&](function_ref<size_t(size_t)> rankOf) {
    SmallVector<Chosen> choices;
    for (auto [i, ways] : llvm::enumerate(options))
      choices.append(ways[std::min(rankOf(i), ways.size() - 1)]);
    if (!llvm::is_contained(attempts, choices))
      attempts.push_back(choices);
  };
  // A pass tends to treat all ops alike, so whole knobs vary before single ops.
  constexpr size_t ranks = 3, zeroRanks = 4;
  for (size_t forZeros = 0; forZeros < zeroRanks; ++forZeros)
    for (size_t forOthers = 0; forOthers < ranks; ++forOthers)
      for (size_t forBias = 0; forBias < ranks; ++forBias)
        add([&](size_t i) {
          return own[i].knob == Knob::OrderedZeros ? forZeros
                 : own[i].knob == Knob::BiasFirst  ? forBias
                                                   : forOthers;
        });
  for (size_t changed = 0; changed < own.size(); ++changed)
    for (size_t rank = 1; rank < options[changed].size(); ++rank)
      add([&](size_t i) { return i == changed ? rank : 0; });
  return attempts;
}

} // namespace tosatv
