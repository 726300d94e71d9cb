// Makes a witness small: small sizes, few elements that matter, simple values.

#include "semantics/term/Arithmetic.h"
#include "validator/refute/Search.h"
#include "validator/support/Limits.h"

namespace tosatv {
namespace {

class Shrinker {
public:
  Shrinker(const Pair &pair, Witness witness, Budget budget)
      : pair(pair), witness(std::move(witness)), budget(budget) {}

  Witness run();

private:
  /// Takes `inputs` if they defeat all that the witness does.
  bool accept(Inputs inputs);
  bool acceptOne(size_t symbol, Input input) {
    Inputs inputs = witness.inputs;
    inputs[symbol] = std::move(input);
    return accept(std::move(inputs));
  }
  void shrinkSizes();
  void clearGroups(ArrayRef<size_t> symbols, llvm::DenseSet<size_t> &cleared);
  bool makeSparse(size_t symbol, ArrayRef<uint64_t> simple);
  void dropElements(size_t symbol);
  void simplifyValues(size_t symbol, ArrayRef<uint64_t> simple);

  const Pair &pair;
  Witness witness;
  Budget budget;
};

} // namespace

bool Shrinker::accept(Inputs inputs) {
  if (budget.isSpent() || !fitShapes(pair.workspace, inputs))
    return false;
  try {
    constexpr uint64_t leastBudget = 2'000'000;
    Replay replay(pair, std::move(inputs), 2 * witness.cost + leastBudget,
                  witness.difference.severity);
    Severity severity = Severity::WrongResult;
    std::optional<Difference> difference;
    // The first choice is the one that is reported, so it goes last.
    for (const ChoiceSet &choices : llvm::reverse(witness.defeats)) {
      replay.choose(choices.values);
      difference = replay.showDifference(witness.difference.index);
      if (!difference)
        return false;
      severity = std::max(severity, difference->severity);
    }
    if (!difference || (difference->kind == Mismatch::Undefined) !=
                           (witness.difference.kind == Mismatch::Undefined))
      return false;
    witness.inputs = replay.values();
    witness.difference = *difference;
    witness.difference.severity = severity;
    witness.replay = nullptr;
    return true;
  } catch (const OverBudget &) {
    return false;
  }
}

void Shrinker::shrinkSizes() {
  const auto &symbols = pair.workspace.symbols;
  for (bool withEquals : {true, false})
    for (size_t number = 0; number < symbols.size(); ++number) {
      if (symbols[number].kind != Symbol::Size)
        continue;
      auto resizeTo = [&](uint64_t size) {
        Inputs inputs = witness.inputs;
        for (auto [other, symbol, input] : llvm::enumerate(symbols, inputs))
          if (other == number ||
              (withEquals && symbol.kind == Symbol::Size &&
               input.fill.bits == witness.inputs[number].fill.bits))
            input.fill.bits = size;
        return accept(inputs);
      };
      for (uint64_t low = 1;
           low < witness.inputs[number].fill.bits && !budget.isSpent();) {
        uint64_t size =
            low == 1 ? low : low + (witness.inputs[number].fill.bits - low) / 2;
        if (!resizeTo(size))
          low = size + 1;
      }
    }
}

/// Sets many inputs to 0 at a time, and halves each group for which that fails.
void Shrinker::clearGroups(ArrayRef<size_t> symbols,
                           llvm::DenseSet<size_t> &cleared) {
  constexpr size_t leastGroup = 8;
  if (symbols.size() < leastGroup || budget.isSpent())
    return;
  Inputs inputs = witness.inputs;
  for (size_t number : symbols)
    inputs[number] = Input::scalar(0);
  if (accept(std::move(inputs)))
    return cleared.insert_range(symbols);
  clearGroups(symbols.take_front(symbols.size() / 2), cleared);
  clearGroups(symbols.drop_front(symbols.size() / 2), cleared);
}

/// Lists the elements that the difference reads, and makes the rest simple.
bool Shrinker::makeSparse(size_t symbol, ArrayRef<uint64_t> simple) {
  constexpr uint64_t maxListed = 1 << 15;
  const Input &input = witness.inputs[symbol];
  Input sparse;
  auto keep = [&](size_t from, uint64_t first, size_t count) {
    for (uint64_t position = first;
         from == symbol && position < first + count &&
         sparse.elements.size() <= maxListed;
         ++position)
      sparse.elements[position] = input.at(position).bits;
  };
  if (countOf(input.shape) <= maxListed / 8) {
    keep(symbol, 0, countOf(input.shape));
  } else {
    if (!witness.difference.isAtElement())
      return false;
    // The witness has been replayed, so this needs no limit.
    for (const Program *program : {&pair.before, &pair.after}) {
      Evaluator evaluator(witness.inputs, ~uint64_t(0) / 2);
      evaluateElement(evaluator,
                      program->outputs[witness.difference.output].value,
                      witness.difference.index);
      evaluator.forEachInputRead(keep);
    }
  }
  if (sparse.elements.size() > maxListed)
    return false;
  return llvm::any_of(simple, [&](uint64_t fill) {
    sparse.fill.bits = fill;
    return acceptOne(symbol, sparse);
  });
}

void Shrinker::dropElements(size_t symbol) {
  for (size_t chunk = witness.inputs[symbol].elements.size();
       chunk > 0 && !budget.isSpent(); chunk = chunk == 1 ? 0 : (chunk + 1) / 2)
    for (size_t first = 0;
         first < witness.inputs[symbol].elements.size() && !budget.isSpent();) {
      Input fewer = witness.inputs[symbol];
      auto begin =
          std::next(fewer.elements.begin(), static_cast<ptrdiff_t>(first));
      fewer.elements.erase(
          begin, std::next(begin, static_cast<ptrdiff_t>(std::min(
                                      chunk, fewer.elements.size() - first))));
      if (!acceptOne(symbol, fewer))
        first += chunk;
    }
}

void Shrinker::simplifyValues(size_t symbol, ArrayRef<uint64_t> simple) {
  constexpr size_t maxSimplified = 32;
  std::map<uint64_t, uint64_t> elements = witness.inputs[symbol].elements;
  if (elements.size() > maxSimplified)
    return;
  for (auto [position, bits] : elements)
    for (uint64_t value : simple) {
      Input simpler = witness.inputs[symbol];
      simpler.elements[position] = value;
      if (value == bits || acceptOne(symbol, simpler))
        break;
    }
}

Witness Shrinker::run() {
  shrinkSizes();
  auto simpleValuesOf = [&](size_t symbol) {
    Sort sort = pair.workspace.symbols[symbol].value.element();
    SmallVector<uint64_t> values;
    for (int64_t value : {0, 1, -1, 2})
      values.push_back(sort.isFloat()
                           ? fromDouble(sort, static_cast<double>(value))
                           : value & sort.mask());
    // A stride must step over a whole row.
    if (pair.workspace.symbols[symbol].kind == Symbol::Setting &&
        sort.isIndex())
      values.append({3, 4, 5, 8, 9, 17});
    return values;
  };
  SmallVector<size_t> given, hard, settings = pair.usedSettings();
  for (auto [number, symbol] : llvm::enumerate(pair.workspace.symbols))
    if (symbol.kind == Symbol::Data || llvm::is_contained(settings, number))
      given.push_back(number);
  llvm::DenseSet<size_t> cleared;
  clearGroups(given, cleared);
  for (size_t number : given)
    if (!cleared.contains(number) && !budget.isSpent() &&
        llvm::none_of(simpleValuesOf(number), [&](uint64_t value) {
          return acceptOne(number, Input::scalar(value));
        }))
      hard.push_back(number);

  for (size_t number : hard) {
    SmallVector<uint64_t> simple = simpleValuesOf(number);
    const Input &input = witness.inputs[number];
    bool isUniform = !input.generator && input.elements.empty();
    if (budget.isSpent() || isUniform ||
        (input.generator &&
         !makeSparse(number, ArrayRef(simple).take_front(2))))
      continue;
    dropElements(number);
    simplifyValues(number, simple);
  }
  return witness;
}

Witness shrink(const Pair &pair, Witness witness, Budget budget) {
  // A replay of a whole network takes too long to repeat.
  if (witness.cost * witness.defeats.size() >
      budget.left() / limits::leastShrinkReplays)
    return witness;
  return Shrinker(pair, std::move(witness), budget).run();
}

} // namespace tosatv
