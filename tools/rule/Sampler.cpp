// Few values pass the checks of most ops, and fewer still a guard. So the samples come
// from a walk that starts at one that does, and changes a little at a time. Nothing
// here is trusted: samples only propose guards and instances.

#include "tools/rule/Sampler.h"

#include "semantics/eval/Samples.h"

#include "llvm/ADT/StringExtras.h"

namespace tosatv::rule {

constexpr Work fuel = 300'000;

Sampler::Sampler(const Instance &instance, const Guard &guard, const Reading &reading,
                 ArrayRef<Clause> conditions)
    : instance(instance), variables(instance, {}) {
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
    Input &input = inputs.emplace_back(Input::scalar(symbol.kind == Symbol::Choice && symbol.likely));
    // A guard that does not ask takes a size to be static.
    if (symbol.name.starts_with("static("))
      input.fill.bits = 1;
    llvm::StringRef name = symbol.name;
    if (symbol.kind == Symbol::Size)
      name = name.split(" of ").second;
    auto given = llvm::find_if(example.inputs, [&](const InputValue &own) { return own.name == name; });
    if (given == example.inputs.end())
      continue;
    SmallVector<int64_t> shape;
    for (llvm::StringRef size : llvm::split(llvm::StringRef(given->type).split('<').second, 'x'))
      if (int64_t number = 0; !size.getAsInteger(10, number))
        shape.push_back(number);
    if (symbol.kind == Symbol::Size) {
      input.fill.bits = symbol.dimension < shape.size() ? shape[symbol.dimension] : 1;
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

bool Sampler::isWrong(const Inputs &inputs) const {
  for (Campaign &campaign : Campaign::allFor(*pair, Severity::ZeroSign)) {
    campaign.attack(inputs, {}, fuel, Budget::unlimited());
    if (campaign.witness())
      return true;
  }
  return false;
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
    sample.isWrong = isWrong(inputs);
    return sample;
  } catch (const OverBudget &) {
    return std::nullopt;
  }
}

void Sampler::change(Inputs &inputs) {
  const auto &symbols = pair->workspace.symbols;
  size_t number = random() % symbols.size();
  const Symbol &symbol = symbols[number];
  Sort sort = symbol.value.element();
  if (symbol.kind != Symbol::Data && symbol.kind != Symbol::Size)
    return;
  if (!sort.isIndex()) {
    constexpr uint64_t numStyles = 200;
    inputs[number] = sort.isBool() && symbol.value.rank() == 0
                         ? Input::scalar(!inputs[number].fill.bits)
                         : search->generate(random() % numStyles)[number];
    return;
  }
  // Sizes and parameters often have to agree, or to change together.
  constexpr int64_t largest = 5;
  auto old = static_cast<int64_t>(inputs[number].fill.bits),
       value = symbol.kind == Symbol::Size ? 1 + static_cast<int64_t>(random() % (largest - 1))
                                           : static_cast<int64_t>(random() % (largest + 1)) - 1;
  bool takesEquals = random() % 3 == 0;
  for (auto [other, input] : llvm::zip_equal(symbols, inputs))
    if (&other == &symbol || (takesEquals && other.value.element().isIndex() &&
                              static_cast<int64_t>(input.fill.bits) == old && value > 0 && random() % 4 != 0))
      input = Input::scalar(value);
}

std::vector<Sample> Sampler::walk(const Inputs &start, unsigned numSteps, bool staysInGuard) {
  std::vector<Sample> samples;
  llvm::DenseSet<uint64_t> seen;
  Inputs current = start;
  for (unsigned step = 0; step < numSteps && (step == 0 || !start.empty()); ++step) {
    Inputs next = current;
    for (uint64_t n = step == 0 ? 0 : 1 + random() % 3; n > 0; --n)
      change(next);
    uint64_t hash = 0;
    for (const Input &input : next)
      hash = scramble(hash + input.at(0).bits + scramble(input.at(1).bits));
    if (!seen.insert(hash >> 1).second)
      continue;
    if (std::optional<Sample> sample = classify(std::move(next), staysInGuard)) {
      current = sample->inputs;
      samples.push_back(std::move(*sample));
    }
    // A walk tends to lose what was special about its start.
    constexpr unsigned stepsPerWalk = 50;
    if (step % stepsPerWalk == 0)
      current = start;
  }
  return samples;
}

} // namespace tosatv::rule
