#include "validator/refute/Search.h"

#include "semantics/eval/Samples.h"
#include "semantics/term/Arithmetic.h"

namespace tosatv {

Search::Search(const Pair &pair, Severity mildest)
    : pair(pair), campaigns(Campaign::allFor(pair, mildest)),
      leavesOutHugeIndices(mildest < Severity::HugeIndex ||
                           pair.workspace.reading.has(Knob::NarrowIndices)) {
  Terms roots = pair.after.roots();
  roots.append(pair.before.roots());
  constexpr size_t maxConstants = 256;
  for (Term term : postOrder(roots))
    if (term.isConst() && term.sort() != Sort::status() &&
        constants.size() < maxConstants)
      constants.push_back(term);
}

/// The corners of a sort, then the programs' constants and their neighbours.
Search::Pool Search::specialValues(Sort sort) {
  Pool &known = specials[sort.key()];
  if (known)
    return known;
  std::vector<uint64_t> values = cornerValues(sort);
  if (!sort.isFloat() && sort.width == 64 && leavesOutHugeIndices)
    values.insert(values.end(), {narrowIndexLimit - 1,
                                 static_cast<uint64_t>(1 - narrowIndexLimit)});
  for (Term constant : constants) {
    if (constant.sort().isFloat() != sort.isFloat() ||
        (constant.sort().isIndex() && sort.width < 64))
      continue;
    uint64_t bits =
        sort.isFloat()
            ? fromDouble(sort, toDouble(constant.sort(), constant.payload()))
            : constant.value();
    for (uint64_t near : {bits, bits + 1, bits - 1})
      if (!llvm::is_contained(values, near & sort.mask()))
        values.push_back(near & sort.mask());
  }
  if (sort.isFloat() && pair.workspace.context.isOverReals)
    std::erase_if(values, [&](uint64_t bits) {
      return !std::isfinite(toDouble(sort, bits));
    });
  known = std::make_shared<const std::vector<uint64_t>>(std::move(values));
  return known;
}

/// A float of either sign, from the least normal magnitude up to twice that.
static uint64_t nearLeastNormal(Sort sort, uint64_t noise) {
  constexpr uint64_t steps = 8;
  double least =
      llvm::APFloat::getSmallestNormalized(sort.semantics()).convertToDouble();
  double magnitude = least * (1 + static_cast<double>(noise % steps) / steps);
  return fromDouble(sort, noise & steps ? -magnitude : magnitude);
}

/// Early inputs treat all symbols alike.
Inputs Search::generate(uint64_t number) {
  enum Style : uint8_t {
    Moderate,
    OneCorner, ///< One special value throughout.
    Small,
    Corners, ///< Any special value at each place.
    Natural,
    Sprinkled, ///< Moderate, with a few special values.
    Wide,
    Counting,
    TwoCorners, ///< A mix of two special values.
    Spike,      ///< Moderate, with about one special value in all.
    NumStyles
  };
  static_assert(secondOrdinaryInput == NumStyles);
  constexpr uint64_t numAlike = 6 * NumStyles;
  constexpr Work symbolCost = 1000;
  countWork(symbolCost * pair.workspace.symbols.size());
  uint64_t round = number / NumStyles;
  Inputs inputs;
  for (auto [place, symbol] : llvm::enumerate(pair.workspace.symbols)) {
    Input &input = inputs.emplace_back();
    Sort sort = symbol.value.element();
    uint64_t seed = scramble(scramble(number + (pair.seed << 32)) + place);
    bool isAlike = number < numAlike || round % 3 == 0;
    auto style = static_cast<Style>((isAlike ? number : seed >> 8) % NumStyles);
    Pool shared = specialValues(sort);
    const std::vector<uint64_t> &special = *shared;

    if (symbol.kind == Symbol::Size) {
      // Sizes must often agree, so most inputs give them all one value.
      constexpr std::array<uint64_t, 12> sizes{2, 1, 3, 4,  5, 8,
                                               6, 0, 7, 16, 9, 33};
      uint64_t pick = scramble(number),
               size = sizes[(number < numAlike ? round + number % 2 : pick) %
                            sizes.size()];
      if (!isAlike && pick % 8 == 0)
        size = special[scramble(pick) % special.size()] % 4096;
      input.fill.bits = !isAlike && pick % 3 == 0 ? sizes[seed % 5] : size;
      continue;
    }
    // With no bias, one run stands for every way to add it.
    if (number == 0 && sort.isFloat() && symbol.value.rank() == 1 &&
        pair.workspace.consulted[static_cast<size_t>(Knob::BiasFirst)])
      continue;
    if (style == OneCorner) {
      input.fill.bits = special[(isAlike ? round : seed) % special.size()];
      continue;
    }
    // Where two programs differ in a constant, those two values tell them
    // apart.
    std::vector<uint64_t> own;
    for (Term constant : constants)
      if (constant.sort() == sort)
        own.push_back(constant.payload());
    const std::vector<uint64_t> &pool =
        own.size() >= 2 && round % 2 == 0 ? own : special;
    uint64_t first = seed % pool.size();
    std::array palette{
        pool[first],
        pool[(first + 1 + (seed >> 32) % (pool.size() - 1)) % pool.size()]};
    uint64_t spacing = 2;
    for (Term size : ArrayRef(symbol.value.shape).take_back(2))
      spacing *=
          size.isConst() ? std::clamp<int64_t>(size.value(), 1, 1 << 12) : 3;
    // Flushing shows where normal numbers cancel to a subnormal one.
    bool isTiny = style == Natural && round % 2 == 1 && sort.isFloat() &&
                  pair.workspace.reading.has(Knob::FlushSubnormals);
    input.generator = [=](uint64_t position) {
      const std::vector<uint64_t> &special = *shared;
      uint64_t noise = scramble(seed + position);
      if (isTiny)
        return nearLeastNormal(sort, noise);
      if (style == Corners || (style == Sprinkled && noise % 16 == 0))
        return special[scramble(noise) % special.size()];
      if (style == TwoCorners)
        return palette[noise & 1];
      if (style == Spike && noise % spacing == 0)
        return special[(round + 2) % special.size()];
      if (style == Counting)
        return sort.isFloat()
                   ? fromDouble(sort, static_cast<double>(position + round))
                   : (position + round / 2) & sort.mask();
      return randomValue(sort,
                         style == Small     ? Spread::Small
                         : style == Natural ? Spread::Natural
                         : style == Wide    ? Spread::Wide
                                            : Spread::Moderate,
                         noise);
    };
    if (!symbol.value.data.sort().isTensor())
      input = Input::scalar(input.at(0).bits);
  }
  return inputs;
}

std::optional<Witness> Search::tryInput(Inputs inputs, ArrayRef<int64_t> hint,
                                        Work fuel, Budget budget) {
  if (!fitShapes(pair.workspace, inputs))
    return std::nullopt;
  for (Campaign &campaign : campaigns) {
    try {
      campaign.attack(inputs, hint, fuel, budget);
    } catch (const OverBudget &) {
      wasCutShort = true;
    } catch (const OutOfWork &) {
      return std::nullopt;
    }
    if (std::optional<Witness> witness = campaign.witness())
      return witness;
  }
  return std::nullopt;
}

std::optional<Witness> Search::tryInputs(unsigned count, Work fuel,
                                         Budget budget) {
  // More fuel deserves the first inputs again, which are the likeliest.
  if (std::exchange(wasCutShort, false))
    next = 0;
  isTooLarge = false;
  for (unsigned i = 0, numCutShort = 0;
       i < count && !budget.isSpent() && !isTooLarge; ++i) {
    wasCutShort = false;
    std::optional<Witness> witness =
        tryInput(generate(next++), {}, fuel, budget);
    numCutShort += wasCutShort;
    wasCutShort = numCutShort > 0;
    if (witness)
      return witness;
    // The second input has all of its sizes 1, and all of its values 0.
    isTooLarge = next == 2 && numCutShort == 2;
  }
  return std::nullopt;
}

std::optional<Witness> Search::tryHints(ArrayRef<Hint> hints, Work fuel,
                                        Budget budget) {
  // What a model leaves open is first 0, then 1, and then random.
  for (int backdrop = 0; backdrop < 3; ++backdrop)
    for (const Hint &hint : hints) {
      if (budget.isSpent())
        return std::nullopt;
      Inputs inputs = generate(0);
      for (auto [number, symbol, input] :
           llvm::enumerate(pair.workspace.symbols, inputs)) {
        Sort sort = symbol.value.element();
        if (hint.scalars.contains(number))
          input = Input::scalar(hint.scalars.lookup(number));
        else if (backdrop < 2 && symbol.kind == Symbol::Data)
          input = Input::scalar(sort.isFloat() ? fromDouble(sort, backdrop)
                                               : backdrop);
      }
      if (!fitShapes(pair.workspace, inputs))
        continue;
      for (const Hint::Element &element : hint.elements) {
        Input &input = inputs[element.symbol];
        if (llvm::all_of_zip(
                element.index, input.shape,
                [](int64_t i, int64_t size) { return i >= 0 && i < size; }))
          input.elements[positionOf(element.index, input.shape)] = element.bits;
      }
      if (std::optional<Witness> witness =
              tryInput(inputs, hint.index, fuel, budget))
        return witness;
    }
  return std::nullopt;
}

bool Search::defeats(ArrayRef<Chosen> choices) const {
  return llvm::any_of(campaigns, [&](const Campaign &campaign) {
    return campaign.hasDefeated(choices);
  });
}

} // namespace tosatv
