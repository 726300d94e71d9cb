// A climber changes its input a batch of times, and moves to the best of them
// if that is no further from a faulty value.
//
// That alone does not end the search in a network, where the least change of an
// input moves the result by far more than the last distance. There a hit is a
// matter of chance, and its odds are best where the steps are smallest. So
// climbers compete by how near their batches come, and not by their luckiest
// point: after each round the better half goes on, for twice as long. The
// winner's nudges are then tried in pairs, which is far cheaper; see
// Crossing.h.

#include "validator/refute/Steer.h"

#include "semantics/eval/Samples.h"
#include "semantics/term/Arithmetic.h"
#include "validator/refute/Crossing.h"

#include <set>

namespace tosatv {
namespace {

/// Flips one bit in each of a run of elements.
struct Leap {
  uint64_t bit = 0, lengthLog2 = 0;
};

/// A climber's other move is a nudge. It flips the lowest bit of a few elements
/// in a corner, which few ops read.
struct Climber {
  Inputs inputs;
  Nearness at = {};
  /// How many elements a nudge changes: just enough to have an effect.
  double strength = 1;
  /// The last one that brought it nearer.
  Leap leap = {};
  bool nudgesNext = true;
  /// Whether its last nudges moved the result by more than its distance.
  bool isInNoise = false;
  /// How near its better batches came, in the last round.
  double score = 0;
};

class Steering {
public:
  Steering(const Pair &pair, const Suspect &suspect, Search &search,
           Budget budget)
      : pair(pair), search(search), budget(budget),
        gauge(pair, suspect, budget),
        outcome{std::nullopt, suspect.faulty.front()} {}

  Steered run();

private:
  uint64_t random() { return scramble(++draws); }
  std::optional<Inputs> drawStart(bool isUniform);
  std::optional<size_t> drawSymbol(const Inputs &inputs);
  void nudge(Inputs &inputs, double strength, uint64_t corner);
  Leap leap(Inputs &inputs, Leap last);
  void note(const Inputs &inputs, const Nearness &nearness);
  double step(Climber &climber);
  void cross(const Climber &climber);
  void holdTournament(bool isUniform);

  const Pair &pair;
  Search &search;
  Budget budget;
  Gauge gauge;
  uint64_t draws = pair.seed << 32;
  /// The fingerprints of the hits.
  std::set<uint64_t> replayed;
  double leastDistance = INFINITY;
  Steered outcome;
};

} // namespace

constexpr size_t batchSize = 16;
constexpr double maxStrength = 256;

std::optional<Inputs> Steering::drawStart(bool isUniform) {
  Inputs inputs = search.generate(0);
  for (auto [symbol, input] : llvm::zip(pair.workspace.symbols, inputs)) {
    auto draw = [sort = symbol.value.element(), seed = random()](uint64_t i) {
      return randomValue(sort, Spread::Moderate, seed + i);
    };
    if (symbol.kind == Symbol::Size)
      continue;
    input =
        Input::scalar(symbol.kind == Symbol::Choice ? symbol.likely : draw(0));
    if (!isUniform && symbol.value.rank() > 0)
      input.generator = draw;
  }
  return fitShapes(pair.workspace, inputs) ? std::optional(inputs)
                                           : std::nullopt;
}

std::optional<size_t> Steering::drawSymbol(const Inputs &inputs) {
  SmallVector<size_t> numbers;
  for (auto [number, symbol, input] :
       llvm::enumerate(pair.workspace.symbols, inputs))
    if (symbol.kind == Symbol::Data && countOf(input.shape) > 0)
      numbers.push_back(number);
  return numbers.empty() ? std::nullopt
                         : std::optional(numbers[random() % numbers.size()]);
}

static void flip(Input &input, uint64_t position, uint64_t bit) {
  input.elements[position] = input.at(position).bits ^ uint64_t(1) << bit;
}

/// Each bit of `corner` picks the end of one dimension.
void Steering::nudge(Inputs &inputs, double strength, uint64_t corner) {
  std::optional<size_t> number = drawSymbol(inputs);
  auto count = static_cast<uint64_t>(strength);
  for (uint64_t n = 0; number && n < count; ++n) {
    uint64_t position = 0, ends = corner;
    for (uint64_t size : inputs[*number].shape) {
      uint64_t depth = random() % std::min(size, count + 2);
      position = position * size + (ends & 1 ? size - 1 - depth : depth);
      ends >>= 1;
    }
    flip(inputs[*number], position, 0);
  }
}

/// Half of the leaps are like `last`, or a little shorter.
Leap Steering::leap(Inputs &inputs, Leap last) {
  constexpr uint64_t wholeLog2 = 9;
  std::optional<size_t> number = drawSymbol(inputs);
  if (!number)
    return last;
  Input &input = inputs[*number];
  uint64_t width = pair.workspace.symbols[*number].value.element().width,
           size = countOf(input.shape), first = random() % size;
  auto shorten = [&](uint64_t x) { return x - std::min(x, random() % 3); };
  Leap own =
      random() % 2
          ? Leap{shorten(last.bit) % width, shorten(last.lengthLog2)}
          : Leap{random() % width, random() % 2 * (random() % (wholeLog2 + 1))};
  if (own.lengthLog2 == wholeLog2 && !input.generator)
    input.fill.bits ^= uint64_t(1) << own.bit;
  else
    for (uint64_t i = first; i < std::min(size, first + (1 << own.lengthLog2));
         ++i)
      flip(input, i, own.bit);
  return own;
}

/// Replays a hit. That can still fail, as when the errors of transcendentals
/// explain the difference.
void Steering::note(const Inputs &inputs, const Nearness &nearness) {
  if (nearness.distance < leastDistance) {
    leastDistance = nearness.distance;
    outcome.nearest = nearness.faulty;
  }
  if (nearness.distance == 0 && !outcome.witness &&
      replayed.insert(nearness.fingerprint).second)
    outcome.witness = search.tryInput(inputs, {}, budget.left(), budget);
}

/// Gives the distance that a quarter of the changed results are within.
double Steering::step(Climber &climber) {
  bool nudges = climber.nudgesNext;
  std::vector<Inputs> batch(batchSize, climber.inputs);
  std::vector<Leap> leaps(batchSize, climber.leap);
  for (auto [inputs, own] : llvm::zip_equal(batch, leaps))
    if (nudges)
      nudge(inputs, climber.strength, /*corner=*/0);
    else
      own = leap(inputs, own);

  std::vector<Nearness> results = gauge.measure(batch);
  std::vector<std::pair<double, size_t>> changed;
  for (auto [number, nearness] : llvm::enumerate(results)) {
    note(batch[number], nearness);
    bool isChanged = nearness.fingerprint != climber.at.fingerprint;
    if (isChanged && nearness.distance != 0)
      changed.emplace_back(nearness.distance, number);
    // These factors settle where four of five nudges have an effect.
    if (nudges)
      climber.strength = std::clamp(
          climber.strength * (isChanged ? 0.97 : 1.13), 1.0, maxStrength);
  }
  llvm::sort(changed);
  auto within = [&](size_t part) -> double {
    return changed.empty() ? INFINITY : changed[changed.size() / part].first;
  };
  // Within the noise, a point with new neighbours is worth more than a nearer
  // one.
  if (!changed.empty() &&
      changed[0].first <=
          std::max(climber.at.distance, nudges ? within(2) / 8 : 0)) {
    size_t best = changed[0].second;
    climber.at = results[best];
    climber.inputs = std::move(batch[best]);
    climber.leap = leaps[best];
  }
  if (nudges)
    climber.isInNoise = !changed.empty() && within(2) > 2 * climber.at.distance;
  // The move that seems of no use still gets a turn now and then.
  bool isOtherTurn = random() % 8 == 0;
  climber.nudgesNext =
      climber.isInNoise
          ? !isOtherTurn
          : !nudges && (climber.strength < maxStrength || isOtherTurn);
  return within(4);
}

void Steering::cross(const Climber &climber) {
  // Hits that keep failing are likely to be at a value that errors explain.
  constexpr unsigned numBatches = 32, maxReplays = 3;
  size_t lastReplay = replayed.size() + maxReplays;
  Crossing crossing(gauge, climber.inputs);
  for (unsigned n = 0;
       n < numBatches && !outcome.witness && replayed.size() < lastReplay;
       ++n) {
    std::vector<Inputs> batch(batchSize, climber.inputs);
    for (Inputs &inputs : batch)
      nudge(inputs, climber.strength, /*corner=*/random());
    for (const Inputs &hit : crossing.add(batch))
      note(hit, gauge.measure(hit).front());
  }
}

void Steering::holdTournament(bool isUniform) {
  constexpr size_t numStarts = 8;
  constexpr unsigned firstRound = 4, lastRound = 128;
  std::vector<Climber> climbers;
  for (size_t n = 0; n < numStarts; ++n)
    if (std::optional<Inputs> start = drawStart(isUniform))
      climbers.push_back({std::move(*start)});
  for (unsigned length = firstRound; length <= lastRound; length *= 2) {
    for (Climber &climber : climbers) {
      std::vector<double> reaches;
      for (unsigned n = 0; n < length && !outcome.witness; ++n)
        reaches.push_back(step(climber));
      llvm::sort(reaches);
      climber.score = reaches.empty() ? 0 : reaches[reaches.size() / 4];
    }
    llvm::sort(climbers, [](const Climber &a, const Climber &b) {
      return a.score < b.score;
    });
    if (length > firstRound && !climbers.empty() &&
        climbers.front().isInNoise && gauge.hasLateCut())
      return cross(climbers.front());
    climbers.resize(llvm::divideCeil(climbers.size(), 2));
  }
}

Steered Steering::run() {
  constexpr int maxTournaments = 8;
  try {
    // Uniform inputs come first, as they make a witness easy to read.
    for (int n = 0; n < maxTournaments && !outcome.witness; ++n)
      holdTournament(n < maxTournaments / 2);
  } catch (const OutOfWork &) {
    return outcome;
  } catch (const OverBudget &) {
    return outcome;
  }
  return outcome;
}

Steered steer(const Pair &pair, const Suspect &suspect, Search &search,
              Budget budget) {
  return Steering(pair, suspect, search, budget).run();
}

} // namespace tosatv
