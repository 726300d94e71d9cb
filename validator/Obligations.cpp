#include "validator/Obligations.h"

#include "semantics/eval/Evaluator.h"

namespace tosatv {

namespace {

class Obligations {
public:
  Obligations(const Pair &pair, const Attempt &attempt, Solver &solver,
              Deadline deadline)
      : pair(pair), attempt(attempt),
        context(pair.workspace.reading.has(Knob::AnyOrder)),
        prover(context, solver, deadline,
               {.tracksNaNs = pair.workspace.context.readsFloatBits(),

                .ignoresZeroSign =
                    pair.workspace.reading.has(Knob::IgnoreZeroSign),
                .isThorough = attempt.isThorough}) {}

  ProofOutcome run();

private:
  Normalizer makeNormalizer();
  void limitProducts(Normalizer &normalize, Indices shape);
  bool learnAboutSizes();
  bool assumeBefore(Normalizer &normalize);
  bool discharge(Normalizer &normalize);
  ProofOutcome whyUndefined(Normalizer &normalize);
  void noteFirstUnmatched(Normalizer &normalize);
  void collectHints();

  const Pair &pair;
  const Attempt &attempt;
  Simplifier context;
  Prover prover;
  ProofOutcome outcome;

  /// What the checks of `before` say about each index symbol.
  std::vector<Interval> ranges;
  std::vector<size_t> equalTo;
  /// Of the output that is being compared.
  Terms outputIndex, outputShape;
};

} // namespace

constexpr Wide sizeLimit = Wide(1) << 62;

Normalizer Obligations::makeNormalizer() {
  Normalizer::Options options{{},
                              pair.workspace.context.readsFloatBits(),
                              pair.after.isLoose,
                              attempt.bound};
  for (auto [number, symbol] : llvm::enumerate(pair.workspace.symbols)) {
    Sort sort = symbol.value.data.sort();
    options.symbols.push_back(
        equalTo[number] != number ? options.symbols[equalTo[number]]
        : sort.isIndex()
            ? context.rangedLeaf(Op::Symbol, sort, number, ranges[number])
            : context.intern(Op::Symbol, sort, {}, number));
  }
  for (auto [number, chosen] :
       llvm::zip_equal(pair.choicesOf(Side::Before), attempt.choices))
    options.symbols[number] = chosen.follows ? options.symbols[*chosen.follows]
                                             : context.boolean(chosen.value);
  Normalizer normalize(context, options);
  for (const Symbol &symbol : pair.workspace.symbols)
    limitProducts(normalize, symbol.value.shape);
  return normalize;
}

/// An input has fewer than 2 ^ 62 elements. That bounds each product of its
/// sizes that leaves out no size that may be 0, so such products do not wrap.
void Obligations::limitProducts(Normalizer &normalize, Indices shape) {
  constexpr size_t maxDynamic = 8;
  Terms dynamic;
  Wide fixed = 1;
  for (Term plain : shape) {
    if (Term size = normalize(plain).value; size.isConst())
      fixed = std::min(fixed * size.value(), sizeLimit);
    else
      dynamic.push_back(size);
  }
  if (fixed == 0 || dynamic.size() > maxDynamic)
    return;
  for (unsigned subset = 1; subset < 1U << dynamic.size(); ++subset) {
    Term part = context.index(1);
    bool isBounded = true;
    for (auto [d, size] : llvm::enumerate(dynamic)) {
      if (subset >> d & 1)
        part = part * size;
      else
        isBounded &= context.range(size).low >= 1;
    }
    if (isBounded)
      context.assumeRange(part, {0, (sizeLimit - 1) / fixed});
  }
}

/// Folds bounds and equalities of symbols into the symbols themselves, where
/// every rule can use them. Says whether it found any.
bool Obligations::learnAboutSizes() {
  Normalizer normalize = makeNormalizer();
  bool learnt = false;
  auto narrow = [&](size_t symbol, Interval within) {
    Interval narrower{std::max(ranges[symbol].low, within.low),
                      std::min(ranges[symbol].high, within.high)};
    if (narrower.low <= narrower.high)
      learnt |= std::exchange(ranges[symbol], narrower) != narrower;
  };
  for (Term check : pair.before.checks) {
    if (!check.is(Op::Require))
      continue;
    for (Term part : Simplifier::conjuncts(normalize(check).value)) {
      if (!(part.is(Op::Lt) || part.is(Op::Eq)) || !part[0].sort().isIndex() ||
          !part[1].isValue(0))
        continue;
      Linear sum(part[0]);
      if (!llvm::all_of(sum.atoms, [](auto &atom) {
            return atom.first.is(Op::Symbol) && magnitude(atom.second) == 1;
          }))
        continue;
      size_t first = sum.atoms.front().first.payload(),
             last = sum.atoms.back().first.payload();
      Wide sign = sum.atoms.front().second, value = -sum.constant * sign;
      if (sum.atoms.size() == 1) {
        narrow(first, part.is(Op::Eq) ? Interval{value, value}
                      : sign > 0 ? Interval{-Interval::infinity, value - 1}
                                 : Interval{value + 1, Interval::infinity});
      } else if (sum.atoms.size() == 2 && part.is(Op::Eq) && value == 0 &&
                 sum.atoms.back().second == -sign &&
                 equalTo[std::max(first, last)] == std::max(first, last)) {
        equalTo[std::max(first, last)] = std::min(first, last);
        narrow(std::min(first, last), ranges[std::max(first, last)]);
        learnt = true;
      }
    }
  }
  return learnt;
}

static bool evaluatesToFalse(Term condition) {
  constexpr uint64_t budget = 5'000'000;
  try {
    Datum holds = Evaluator({}, budget).scalar(condition);
    return !holds.flags && !holds.bits;
  } catch (const OverBudget &) {
    return false;
  }
}

/// Gives false if `before` is never defined.
bool Obligations::assumeBefore(Normalizer &normalize) {
  bool hasGround = false;
  for (Term check : pair.before.checks) {
    Term condition = normalize(check).value;
    if (condition.isFalse())
      return false;
    if (!condition.isTrue() && context.isInputFree(condition) &&
        evaluatesToFalse(condition))
      return false;
    hasGround |= !condition.isTrue() && !isQuantified(condition);
    prover.facts.assume(condition);
  }
  if (hasGround && prover.isInconsistent())
    return false;

  for (const Symbol &symbol : pair.workspace.symbols) {
    Term count =
        normalize(product(symbol.value.data.context(), symbol.value.shape))
            .value;
    // As a range, the limit would simplify this to nothing.
    if (!count.isConst() && attempt.isThorough)
      prover.facts.assume(context.intern(
          Op::Lt, Sort::boolean(),
          {count - static_cast<int64_t>(sizeLimit), context.index(0)}));
  }
  return true;
}

static mlir::Location locationOf(const Output &output, const Program &program) {
  return output.source ? output.source.getLoc() : program.function->getLoc();
}

bool Obligations::discharge(Normalizer &normalize) {
  auto dischargeChecks = [&](bool quantified) {
    for (Term check : pair.after.checks) {
      if (check.is(Op::Require) == quantified)
        continue;
      outcome.reason = "could not show that each loop of `after` ends";
      outcome.notes.clear();
      Term condition = normalize(check).value;
      if (condition.isTrue())
        continue;
      auto isStatus = [](Term term) {
        return term.sort() == Sort::status() || isLoop(term.op());
      };
      for (Term part : postOrder(check, isStatus))
        if (part.is(Op::Require) && outcome.notes.size() < 3) {
          const Rule &rule = pair.workspace.ruleOf(part.payload());
          if (outcome.notes.empty())
            outcome.reason =
                check.is(Op::Result)
                    ? "could not show that a loop of `after` ends and is "
                      "defined"
                    : "could not show that in `after` " + rule.text;
          outcome.notes.emplace_back(rule.op->getLoc(), rule.text);
        }
      if (!prover.prove(condition))
        return false;
      prover.facts.assume(condition);
    }
    return true;
  };
  // The order is free, since a check's normal form is right wherever the ones
  // before it pass, and no check is assumed until it is proved.
  if (!dischargeChecks(/*quantified=*/false) || !pair.after.isComplete)
    return false;

  for (auto [before, after] :
       llvm::zip_equal(pair.before.outputs, pair.after.outputs)) {
    outcome.notes = {
        {locationOf(before, pair.before), "`before` computes it here"},
        {locationOf(after, pair.after), "`after` computes it here"}};
    outcome.reason = "could not show that " + before.name + " keeps its shape";
    if (before.value.rank() != after.value.rank())
      return false;
    Terms shape;
    for (auto [x, y] : llvm::zip_equal(before.value.shape, after.value.shape)) {
      shape.push_back(normalize(x).value);
      if (!prover.prove(eq(shape.back(), normalize(y).value)))
        return false;
    }
    outcome.reason = "could not show that " + before.name + " stays the same";
    outputIndex = context.elementIndices(shape);
    outputShape = shape;
    if (before.value.data &&
        !prover.refines(normalize(before.value.data),
                        normalize(after.value.data), shape))
      return false;
  }
  outputIndex.clear();
  outputShape.clear();
  // These come last, since they can use the folds that the values matched.
  return dischargeChecks(/*quantified=*/true);
}

ProofOutcome Obligations::whyUndefined(Normalizer &normalize) {
  ProofOutcome vacuous{
      true, true, "`before` is undefined on every input", {}, {}};
  for (Term check : pair.before.checks) {
    Term part = check;
    while (part.is(Op::All))
      part = part.operands().back();
    if (part.is(Op::Require) && normalize(check).value.isFalse()) {
      const Rule &rule = pair.workspace.ruleOf(part.payload());
      vacuous.reason += ": " + rule.text;
      vacuous.notes.emplace_back(rule.op->getLoc(), rule.text);
      break;
    }
  }
  return vacuous;
}

void Obligations::noteFirstUnmatched(Normalizer &normalize) {
  for (const auto &[value, tensor] : pair.after.trace)
    if (llvm::is_contained(
            postOrder(normalize(tensor.data).value,
                      [](Term term) { return !term.is(Op::Named); }),
            prover.firstUnmatched)) {
      outcome.notes.emplace_back(
          value.getLoc(),
          "this is the first op of `after` that matches nothing in `before`");
      return;
    }
}

void Obligations::collectHints() {
  for (const Model &model : llvm::reverse(prover.models)) {
    Hint &hint = outcome.hints.emplace_back();
    for (auto [leaf, bits] : model.scalars)
      if (leaf.is(Op::Symbol))
        hint.scalars[leaf.payload()] = bits;
    for (auto [number, root] : llvm::enumerate(equalTo)) {
      if (root != number && hint.scalars.contains(root))
        hint.scalars.insert({number, hint.scalars.lookup(root)});
      else if (root == number &&
               pair.workspace.symbols[number].kind == Symbol::Size)
        hint.scalars.insert(
            {number, static_cast<uint64_t>(std::clamp<Wide>(
                         1, ranges[number].low, ranges[number].high))});
    }
    for (const Model::Element &element : model.elements)
      hint.elements.push_back(
          {element.tensor.payload(), element.index, element.bits});
    for (Term variable : outputIndex)
      hint.index.push_back(
          static_cast<int64_t>(model.scalars.lookup(variable)));
  }
}

ProofOutcome Obligations::run() {
  bool hasIndices = false;
  for (const Symbol &symbol : pair.workspace.symbols) {
    Wide largest = attempt.bound ? Wide(*attempt.bound) : sizeLimit - 1;
    equalTo.push_back(ranges.size());
    ranges.push_back(symbol.kind == Symbol::Size
                         ? Interval{0, largest}
                         : Interval::of(Sort::integer(64)));
    hasIndices |= symbol.value.data.sort().isIndex();
  }
  constexpr int maxRounds = 4;
  for (int round = 0; hasIndices && round < maxRounds && learnAboutSizes();)
    ++round;

  Normalizer normalize = makeNormalizer();
  try {
    outcome.vacuous = !assumeBefore(normalize);
    outcome.proved = outcome.vacuous || discharge(normalize);
    if (!outcome.proved && prover.solverGaveUp)
      outcome.reason += " (the solver gave up)";
  } catch (const OutOfTime &) {
    outcome.reason +=
        outcome.reason.empty() ? "ran out of time" : " in the time limit";
  }
  if (!outcome.proved) {
    collectHints();
    if (prover.firstUnmatched)
      noteFirstUnmatched(normalize);
    if (!attempt.bound && !outputShape.empty())
      outcome.suspect = findSuspect(pair.before, context, normalize,
                                    prover.openClaim, outputIndex, outputShape);
    return outcome;
  }

  auto isAllPoison = [&](const Output &output) {
    Term poison = output.value.data ? normalize(output.value.data).poison
                                    : context.boolean(false);
    return (poison.is(Op::Splat) ? poison[0] : poison).isTrue();
  };
  bool givesNothing = !outcome.vacuous && !pair.before.outputs.empty() &&
                      llvm::all_of(pair.before.outputs, isAllPoison);
  ProofOutcome success{.proved = true,
                       .vacuous = outcome.vacuous || givesNothing,
                       .reason = {},
                       .notes = {},
                       .hints = {}};
  if (givesNothing)
    success.reason = "`before` gives no defined element";
  else if (outcome.vacuous)
    success = whyUndefined(normalize);
  return success;
}

void dropPassingChecks(Pair &pair) {
  Simplifier context;
  Normalizer::Options options{
      {}, pair.workspace.context.readsFloatBits(), /*keepsLoose=*/true, {}};
  for (auto [number, symbol] : llvm::enumerate(pair.workspace.symbols))
    options.symbols.push_back(
        context.intern(Op::Symbol, symbol.value.data.sort(), {}, number));
  Normalizer normalize(context, options);
  for (Program *program : {&pair.before, &pair.after})
    llvm::erase_if(program->checks, [&](Term check) {
      return check.is(Op::All) && normalize(check).value.isTrue();
    });
}

ProofOutcome tryToProve(const Pair &pair, const Attempt &attempt,
                        Solver &solver, Deadline deadline) {
  return Obligations(pair, attempt, solver, deadline).run();
}

} // namespace tosatv
