// Few values pass the checks of most ops, and fewer still a guard. So the
// samples come from a walk that starts at one that does, and changes a little
// at a time. Nothing here is trusted: samples only propose guards and
// instances.

#include "tools/rule/Sampler.h"

#include "semantics/eval/Samples.h"
#include "validator/refute/Describe.h"

#include "llvm/ADT/StringExtras.h"

namespace tosatv::rule {

constexpr Work fuel = 300'000;

Sampler::Sampler(const Instance &instance, const Guard &guard,
                 const Reading &reading, ArrayRef<Clause> conditions,
                 bool isProbe)
    : instance(instance), variables(instance, {}) {
  variables.isProbe = isProbe;
  variables.observe = [&](Meaning &meaning) {
    for (const Clause &clause : guard)
      guardChecks.append(meaning.checksOf(clause.tree));
    for (const Clause &condition : conditions)
      try {
        conditionChecks.emplace_back(meaning.checksOf(condition.tree));
      } catch (const RuleError &) {
        conditionChecks.emplace_back();
      }
  };
  pair.emplace(instance.functions->source, instance.functions->target, reading,
               ArrayRef<unsigned>(), std::nullopt, &variables);
  variables.observe = nullptr;
  conditionChecks.resize(conditions.size());
  search.emplace(*pair);
}

Inputs Sampler::inputsOf(const Counterexample &example) const {
  auto bitsOf = [](const Element &element) {
    uint64_t bits = 0;
    llvm::StringRef(element.bits).getAsInteger(0, bits);
    return bits;
  };
  Inputs inputs;
  for (const Symbol &symbol : pair->workspace.symbols) {
    Input &input = inputs.emplace_back(
        Input::scalar(symbol.kind == Symbol::Choice && symbol.likely));
    // A guard that does not ask takes a size to be static.
    if (symbol.name.starts_with("static(") || symbol.kind == Symbol::Size)
      input.fill.bits = 1;
    auto [alias, place] = llvm::StringRef(symbol.name).split('[');
    size_t entry = 0;
    place.consumeInteger(10, entry);
    if (const Variable *variable = instance.file.find(alias);
        variable && variable->isAttribute())
      input.fill.bits = instance.formOf(*variable)->given[entry];
    llvm::StringRef name = symbol.name;
    if (symbol.kind == Symbol::Size)
      name = name.split(" of ").second;
    auto given = llvm::find_if(example.inputs, [&](const InputValue &own) {
      return own.name == name;
    });
    if (given == example.inputs.end())
      continue;
    SmallVector<int64_t> shape;
    for (llvm::StringRef size :
         llvm::split(llvm::StringRef(given->type).split('<').second, 'x'))
      if (int64_t number = 0; !size.getAsInteger(10, number))
        shape.push_back(number);
    if (symbol.kind == Symbol::Size) {
      input.fill.bits =
          symbol.dimension < shape.size() ? shape[symbol.dimension] : 1;
      continue;
    }
    input.fill.bits = given->fill ? bitsOf(*given->fill) : 0;
    for (const Element &element : given->elements)
      input.elements[positionOf(element.index, shape)] = bitsOf(element);
  }
  fitShapes(pair->workspace, inputs);
  return inputs;
}

static bool passAll(Evaluator &evaluator, ArrayRef<Term> checks) {
  return llvm::all_of(checks, [&](Term check) {
    Datum status = evaluator.scalar(check);
    return !status.bits && !status.has(Datum::Unspecified);
  });
}

std::vector<bool> Sampler::evaluate(const Inputs &inputs) const {
  Evaluator evaluator(inputs, fuel * (conditionChecks.size() + 1));
  std::vector<bool> holds;
  try {
    for (const std::optional<Terms> &checks : conditionChecks)
      holds.push_back(checks && passAll(evaluator, *checks));
  } catch (const OverBudget &) {
    holds.resize(conditionChecks.size());
  }
  return holds;
}

std::optional<Witness> Sampler::attack(const Inputs &inputs) const {
  for (Campaign &campaign : Campaign::allFor(*pair, Severity::ZeroSign)) {
    campaign.attack(inputs, {}, fuel, Budget::unlimited());
    if (std::optional<Witness> witness = campaign.witness())
      return witness;
  }
  return std::nullopt;
}

std::optional<Sample> Sampler::classify(Inputs inputs, bool staysInGuard) {
  if (!fitShapes(pair->workspace, inputs))
    return std::nullopt;
  try {
    Evaluator evaluator(inputs, fuel);
    Sample sample{inputs};
    if (!passAll(evaluator, pair->before.checks))
      return std::nullopt;
    sample.isAdmitted = passAll(evaluator, guardChecks);
    if (staysInGuard && !sample.isAdmitted)
      return std::nullopt;
    sample.isWrong = attack(inputs).has_value();
    return sample;
  } catch (const OverBudget &) {
    return std::nullopt;
  }
}

/// A guard often asks for one particular value in each element.
Input Sampler::drawData(size_t number) {
  constexpr uint64_t numStyles = 200;
  Sort sort = pair->workspace.symbols[number].value.element();
  if (random() % 2 == 0)
    return search->generate(random() % numStyles)[number];
  if (!sort.isFloat()) {
    std::array<int64_t, 4> values{0, 1, sort.minSigned(), sort.maxSigned()};
    return Input::scalar(values[random() % values.size()] & sort.mask());
  }
  std::array<double, 5> values{0, -0.0, 1, INFINITY, -INFINITY};
  return Input::scalar(fromDouble(sort, values[random() % values.size()]));
}

void Sampler::change(Inputs &inputs) {
  const auto &symbols = pair->workspace.symbols;
  size_t number = random() % symbols.size();
  const Symbol &symbol = symbols[number];
  Sort sort = symbol.value.element();
  if (symbol.kind != Symbol::Data && symbol.kind != Symbol::Size)
    return;
  auto isFlag = [](const Symbol &own) {
    return own.kind == Symbol::Data && own.value.element().isBool() &&
           own.value.rank() == 0;
  };
  if (isFlag(symbol)) {
    // Whether a result is static goes with whether its operands are.
    uint64_t value = !inputs[number].fill.bits;
    bool takesOthers = random() % 2 == 0;
    for (auto [other, input] : llvm::zip_equal(symbols, inputs))
      if (&other == &symbol ||
          (takesOthers && isFlag(other) && random() % 4 != 0))
        input = Input::scalar(value);
    return;
  }
  if (!sort.isIndex()) {
    inputs[number] = drawData(number);
    return;
  }
  // Sizes and parameters often have to agree, or to change together.
  constexpr int64_t largest = 5;
  auto old = static_cast<int64_t>(inputs[number].fill.bits),
       value = symbol.kind == Symbol::Size
                   ? 1 + static_cast<int64_t>(random() % (largest - 1))
                   : static_cast<int64_t>(random() % (largest + 1)) - 1;
  bool takesEquals = random() % 3 == 0;
  for (auto [other, input] : llvm::zip_equal(symbols, inputs))
    if (&other == &symbol || (takesEquals && other.value.element().isIndex() &&
                              static_cast<int64_t>(input.fill.bits) == old &&
                              value > 0 && random() % 4 != 0))
      input = Input::scalar(value);
}

std::vector<Sample> Sampler::walk(const Inputs &start, unsigned numSteps,
                                  bool staysInGuard) {
  std::vector<Sample> samples;
  llvm::DenseMap<uint64_t, bool> isSample;
  Inputs current = start;
  for (unsigned step = 0; step < numSteps && (step == 0 || !start.empty());
       ++step) {
    Inputs next = current;
    for (uint64_t n = step == 0 ? 0 : 1 + random() % 3; n > 0; --n)
      change(next);
    uint64_t hash = 0;
    for (const Input &input : next)
      hash = scramble(hash + input.at(0).bits + scramble(input.at(1).bits));
    auto [entry, isNew] = isSample.try_emplace(hash >> 1, false);
    if (std::optional<Sample> sample =
            isNew ? classify(next, staysInGuard) : std::nullopt) {
      entry->second = true;
      samples.push_back(std::move(*sample));
    }
    if (entry->second)
      current = std::move(next);
    // A walk tends to lose what was special about its start.
    constexpr unsigned stepsPerWalk = 50;
    if (step % stepsPerWalk == 0)
      current = start;
  }
  return samples;
}

Inputs Sampler::descend(Inputs wrong) {
  auto costOf = [&](const Inputs &inputs) {
    int64_t cost = 0;
    for (auto [symbol, input] :
         llvm::zip_equal(pair->workspace.symbols, inputs))
      if (symbol.value.element().isIndex())
        cost += std::abs(static_cast<int64_t>(input.fill.bits));
    return cost;
  };
  constexpr unsigned patience = 1000;
  for (unsigned step = 0; step < patience && !wrong.empty(); ++step) {
    Inputs next = wrong;
    for (uint64_t n = 1 + random() % 3; n > 0; --n)
      change(next);
    if (costOf(next) >= costOf(wrong))
      continue;
    if (std::optional<Sample> sample =
            classify(std::move(next), /*staysInGuard=*/true);
        sample && sample->isWrong && costOf(sample->inputs) < costOf(wrong)) {
      wrong = sample->inputs;
      step = 0;
    }
  }
  return wrong;
}

std::optional<Inputs> Sampler::findWrong(const Inputs &start) {
  constexpr unsigned numWalks = 8, numSteps = 500;
  Inputs current = start;
  for (unsigned n = 0; n < numWalks; ++n) {
    bool isInside = classify(current, /*staysInGuard=*/true).has_value();
    for (Sample &sample :
         walk(current, isInside || n > 0 ? numSteps : 4 * numSteps, isInside)) {
      if (sample.isAdmitted && sample.isWrong)
        return std::move(sample.inputs);
      if (sample.isAdmitted)
        current = std::move(sample.inputs);
    }
  }
  return std::nullopt;
}

std::optional<FunctionResult> Sampler::describe(const Inputs &inputs) const {
  std::optional<Witness> witness = attack(inputs);
  if (!witness)
    return std::nullopt;
  FunctionResult result;
  describeRefutation(*pair, *witness, result);
  return result;
}

} // namespace tosatv::rule
