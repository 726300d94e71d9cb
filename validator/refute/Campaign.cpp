#include "validator/refute/Campaign.h"

#include "validator/support/Limits.h"

namespace tosatv {

constexpr Datum eitherWay{0, Datum::Unspecified};

bool ChoiceSet::covers(const ChoiceSet &other) const {
  return llvm::all_of_zip(values, other.values, [](Datum a, Datum b) {
    return a.flags || a.bits == b.bits;
  });
}

static bool isDefeated(const ChoiceSet &choices, const Witness &witness) {
  return llvm::any_of(witness.defeats, [&](const ChoiceSet &defeated) {
    return defeated.covers(choices);
  });
}

/// Every way to choose, likeliest first, with the knobs in `open` left open. So
/// is the sign of a zero, since it never refutes.
static std::vector<ChoiceSet> waysToChoose(const Pair &pair, Side side,
                                           ArrayRef<Knob> open = {}) {
  std::vector<ChoiceSet> ways(1);
  for (size_t number : pair.choicesOf(side)) {
    const Symbol &symbol = pair.workspace.symbols[number];
    bool isPrecision = symbol.knob == Knob::ExtraPrecision;
    // A pass that joins two ops lets `after` keep digits where `before` could
    // not, which is no fault of that pass.
    bool isFixed =
        isPrecision && side == Side::After &&
        llvm::any_of(pair.choicesOf(Side::Before), [&](size_t other) {
          return pair.workspace.symbols[other].knob == symbol.knob;
        });
    // Each op chooses its own precision, so there may be any number of those.
    constexpr size_t maxWays = 16;
    bool isOpen = symbol.knob == Knob::OrderedZeros ||
                  llvm::is_contained(open, symbol.knob) ||
                  (isPrecision && !isFixed && ways.size() >= maxWays);
    for (size_t i = 0, count = ways.size(); i < count; ++i) {
      if (!isOpen && !isFixed) {
        ways.push_back(ways[i]);
        ways.back().values.push_back({!symbol.likely});
      }
      ways[i].values.push_back(isOpen ? eitherWay : Datum{symbol.likely});
    }
  }
  return ways;
}

Campaign::Campaign(const Pair &pair, ChoiceSet after, Severity mildest)
    : pair(pair), after(std::move(after)), mildest(mildest),
      all(waysToChoose(pair, Side::Before)), standing(all) {}

std::vector<Campaign> Campaign::allFor(const Pair &pair, Severity mildest) {
  std::vector<Campaign> campaigns;
  for (const ChoiceSet &after : waysToChoose(pair, Side::After))
    if (campaigns.size() < limits::maxCampaigns)
      campaigns.push_back({pair, after, mildest});
  return campaigns;
}

/// One input, and what it has defeated so far.
struct Campaign::Round {
  std::shared_ptr<Replay> replay;
  ArrayRef<int64_t> hint;
  Budget budget;
  Witness witness = {};
};

/// Runs `before` with `choices`, and strikes them off if a difference shows.
bool Campaign::defeat(Round &round, const ChoiceSet &choices) {
  round.budget.check();
  Witness &witness = round.witness;
  Replay &replay = *round.replay;
  witness.replay = nullptr;
  replay.choose(choices.values);
  std::optional<Difference> difference = replay.showDifference(
      witness.defeats.empty() ? round.hint : witness.difference.index);
  if (!difference)
    return false;
  if (witness.defeats.empty())
    witness = {replay.values(), *difference, {}, replay.spent(), round.replay};
  witness.defeats.push_back(choices);
  witness.difference.severity =
      std::max(witness.difference.severity, difference->severity);
  llvm::erase_if(standing,
                 [&](const ChoiceSet &way) { return choices.covers(way); });
  return true;
}

/// Goes from wide sets to single ways, since a set that falls saves their runs.
/// Gives up on an input that fails on the first single way.
bool Campaign::defeatEach(Round &round) {
  constexpr std::array oftenIdle{Knob::MultiplyPadding, Knob::BiasFirst};
  if (all.size() > 1 &&
      defeat(round, waysToChoose(pair, Side::Before, oftenIdle).front()))
    return true;
  for (const ChoiceSet &group :
       waysToChoose(pair, Side::Before, Knob::MultiplyPadding)) {
    if (all.size() > 2 && defeat(round, group))
      continue;
    for (const ChoiceSet &way : all)
      if (group.covers(way) && !isDefeated(way, round.witness) &&
          !defeat(round, way) && round.witness.defeats.empty())
        return false;
  }
  return true;
}

size_t Campaign::reachOf(const Witness &witness) const {
  return llvm::count_if(
      all, [&](const ChoiceSet &way) { return isDefeated(way, witness); });
}

void Campaign::attack(Inputs inputs, ArrayRef<int64_t> hint, Work fuel,
                      Budget budget) {
  for (auto [number, choice] :
       llvm::zip_equal(pair.choicesOf(Side::After), after.values))
    inputs[number] = Input::scalar(choice.bits, choice.flags);
  Round round{std::make_shared<Replay>(pair, std::move(inputs), fuel, mildest),
              hint, budget};
  // Once some ways have fallen, an input is of use only if the next one does.
  if (!standing.empty() && standing.size() < all.size() &&
      !defeat(round, ChoiceSet(standing.front())))
    return;
  if (defeatEach(round) && (!best || reachOf(round.witness) > reachOf(*best)))
    best = std::move(round.witness);
}

bool Campaign::hasDefeated(ArrayRef<Chosen> choices) const {
  SmallVector<size_t> theirs = pair.choicesOf(Side::After);
  ChoiceSet wanted;
  for (const Chosen &chosen : choices)
    wanted.values.push_back(
        chosen.follows
            ? after.values[llvm::find(theirs, *chosen.follows) - theirs.begin()]
            : Datum{chosen.value});
  return llvm::none_of(
      standing, [&](const ChoiceSet &way) { return way.covers(wanted); });
}

} // namespace tosatv
