#include "validator/refute/Describe.h"

#include "semantics/term/Arithmetic.h"
#include "validator/refute/Trace.h"

#include <cmath>
#include <fmt/format.h>
#include <fmt/ranges.h>

using namespace mlir;

namespace tosatv {

Element describeElement(Type type, ArrayRef<int64_t> index, Datum datum) {
  if (datum.has(Datum::Poison | Datum::Unspecified))
    return {index.vec(),
            datum.has(Datum::Unspecified) ? "unspecified" : "poison", ""};
  unsigned digits = (sortOf(type).value_or(Sort::integer(64)).width + 3) / 4;
  return {index.vec(), formatValue(type, datum.bits),
          fmt::format("0x{:0{}X}", datum.bits, digits)};
}

static std::string formatIndex(ArrayRef<int64_t> index) {
  return fmt::format("[{}]", fmt::join(index, ", "));
}

static InputValue describeInput(const Symbol &symbol, const Input &input) {
  constexpr uint64_t maxWhole = 8, maxShown = 8, maxStored = 1 << 15;
  bool isTensor = symbol.value.data.sort().isTensor();
  InputValue value{
      .name = symbol.name, .type = {}, .text = {}, .fill = {}, .elements = {}};
  llvm::raw_string_ostream(value.type)
      << (isTensor ? RankedTensorType::get(input.shape, symbol.type)
                   : symbol.type);

  uint64_t count = countOf(input.shape);
  auto list = [&](uint64_t position) {
    value.elements.push_back(describeElement(
        symbol.type, indexAt(position, input.shape), input.at(position)));
  };
  if (!input.generator) {
    value.fill =
        describeElement(symbol.type, {}, count == 1 ? input.at(0) : input.fill);
    for (auto [position, bits] : input.elements)
      if (count > 1 && position < count && bits != input.fill.bits)
        list(position);
  } else if (count <= maxStored / 8) {
    for (uint64_t position = 0; position < count; ++position)
      list(position);
  }

  std::vector<std::string> parts;
  if (count == 0) {
    value.text = "no elements";
  } else if (value.fill && value.elements.empty()) {
    value.text = (count > 1 ? "all " : "") + value.fill->value;
  } else if (!value.fill || (count <= maxWhole && input.shape.size() <= 1)) {
    for (uint64_t position = 0; position < std::min(count, maxWhole);
         ++position)
      parts.push_back(formatValue(symbol.type, input.at(position).bits));
    value.text = fmt::format(
        fmt::runtime(count <= maxWhole ? "[{}]" : "pseudo-random: [{}, ...]"),
        fmt::join(parts, ", "));
  } else {
    for (const Element &element : ArrayRef(value.elements).take_front(maxShown))
      parts.push_back(formatIndex(element.index) + " = " + element.value);
    if (value.elements.size() > maxShown)
      parts.push_back(
          fmt::format("and {} more", value.elements.size() - maxShown));
    value.text = fmt::format("all {} except {}", value.fill->value,
                             fmt::join(parts, ", "));
  }
  return value;
}

/// The witness's own run if that was long, and else a new one with fuel to
/// spare.
static std::shared_ptr<Replay> replayOf(const Pair &pair,
                                        const Witness &witness) {
  constexpr Work spareFuel = 200'000'000;
  if (witness.replay && witness.cost >= spareFuel)
    return witness.replay;
  auto replay = std::make_shared<Replay>(pair, witness.inputs,
                                         2 * witness.cost + spareFuel);
  replay->choose(witness.defeats.front().values);
  return replay;
}

static Location locationOf(const Program &program, const Output &output) {
  return output.source && output.source.getDefiningOp()
             ? output.source.getLoc()
             : program.function->getRegion(0).back().back().getLoc();
}

/// Gives one note to each side, which `traceRefutation` may move.
static void describeValues(const Pair &pair, const Difference &difference,
                           FunctionResult &result, Counterexample &example) {
  const Output &before = pair.before.outputs[difference.output],
               &after = pair.after.outputs[difference.output];
  example.before =
      describeElement(before.elementType, difference.index, difference.before);
  example.after =
      describeElement(after.elementType, difference.index, difference.after);
  if (before.isLabelled) {
    example.before->value = pair.workspace.labels[difference.before.bits];
    example.after->value = pair.workspace.labels[difference.after.bits];
  }
  std::string where =
      before.name +
      (difference.index.empty() ? "" : " at " + formatIndex(difference.index));
  result.reason = fmt::format("{} is {} before and {} after", where,
                              example.before->value, example.after->value);
  result.notes = {
      {locationOf(pair.before, before),
       fmt::format("`before` gives {} here", example.before->value)},
      {locationOf(pair.after, after),
       fmt::format("`after` gives {} here", example.after->value)}};
}

void traceRefutation(const Pair &pair, const Witness &witness,
                     FunctionResult &result) {
  const Difference &difference = witness.difference;
  // The values on the way would be those of IEEE arithmetic.
  if (!difference.isAtElement() || !result.counterexample ||
      pair.workspace.context.isOverReals)
    return;
  const Output &before = pair.before.outputs[difference.output],
               &after = pair.after.outputs[difference.output];
  std::shared_ptr<Replay> replay = replayOf(pair, witness);
  auto stepsOf = [&](const Program &program, const Output &output, Side side) {
    std::vector<Step> steps;
    for (const TracedValue &traced :
         traceElement(program, replay->evaluator(side), output.value,
                      difference.index)) {
      Operation *op = traced.value.getDefiningOp();
      steps.push_back({Note(op->getLoc(), op->getName().getStringRef().str()),
                       describeElement(scalarTypeOf(traced.value.getType()),
                                       traced.index, traced.datum)});
    }
    return steps;
  };
  try {
    result.counterexample->beforeSteps =
        stepsOf(pair.before, before, Side::Before);
    result.counterexample->afterSteps = stepsOf(pair.after, after, Side::After);
    auto [first, second] =
        findFirstDivergence(pair, *replay, difference.output);
    if (first && first != before.source)
      result.notes[0] = {first.getLoc(),
                         "the values of `before` first part ways here"};
    if (second && second != after.source)
      result.notes[1] = {second.getLoc(),
                         "the values of `after` first part ways here"};
  } catch (const OverBudget &) {
    // The refutation stands without them.
    return;
  }
}

/// Names a buffer, and the ops that may have made its use undefined.
static void describeHistory(const History &history, FunctionResult &result) {
  constexpr size_t maxEvents = 3;
  auto nameOf = [](Operation *op) {
    return "'" + op->getName().getStringRef().str() + "'";
  };
  std::vector<std::string> events;
  if (history.name.empty())
    result.notes.emplace_back(history.origin->getLoc(),
                              "the buffer comes from here");
  for (auto [op, verb] : history.events.getArrayRef().take_front(maxEvents)) {
    events.push_back(nameOf(op) + " " + verb.str());
    result.notes.emplace_back(op->getLoc(), "this op " + verb.str() + " it");
  }
  if (!events.empty())
    result.reason += fmt::format(
        "; {} the buffer of {}", fmt::join(events, " or "),
        history.name.empty() ? nameOf(history.origin) : history.name);
}

void describeRefutation(const Pair &pair, const Witness &witness,
                        FunctionResult &result) {
  const Difference &difference = witness.difference;
  Counterexample example;
  example.kind = difference.kind;
  SmallVector<size_t> settings = pair.usedSettings();
  for (auto [number, symbol, input] :
       llvm::enumerate(pair.workspace.symbols, witness.inputs)) {
    if (symbol.kind == Symbol::Data || llvm::is_contained(settings, number))
      example.inputs.push_back(describeInput(symbol, input));
    if (symbol.kind == Symbol::Choice && !input.fill.flags)
      example.choices.push_back(
          (symbol.side == Side::Before ? "before: " : "after: ") +
          pair.describeChoice(number, input.fill.bits != 0));
  }
  result.verdict = Verdict::Refuted;
  result.severity = difference.severity;
  result.notes.clear();

  if (difference.kind == Mismatch::Undefined) {
    const Rule &rule = pair.workspace.ruleOf(difference.after.bits);
    result.reason =
        fmt::format("`after` is undefined at '{}': {}",
                    rule.op->getName().getStringRef().str(), rule.text);
    result.notes.emplace_back(rule.op->getLoc(), rule.text);
    if (rule.history)
      describeHistory(*rule.history, result);
  } else if (example.output = pair.before.outputs[difference.output].name;
             difference.kind == Mismatch::Shape) {
    std::shared_ptr<Replay> replay = replayOf(pair, witness);
    auto shapeOf = [&](const Program &program, Side side) {
      const Output &output = program.outputs[difference.output];
      std::string text =
          formatIndex(evaluateShape(replay->evaluator(side), output.value.shape)
                          .value_or(SmallVector<int64_t>()));
      result.notes.emplace_back(output.source ? output.source.getLoc()
                                              : program.function->getLoc(),
                                "its shape is " + text + " here");
      return text;
    };
    std::string before = shapeOf(pair.before, Side::Before);
    result.reason =
        fmt::format("{} has shape {} before and {} after", example.output,
                    before, shapeOf(pair.after, Side::After));
  } else {
    describeValues(pair, difference, result, example);
  }
  result.counterexample = std::move(example);
}

} // namespace tosatv
