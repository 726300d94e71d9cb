#include "validator/obligations/Obligations.h"

#include "semantics/eval/Evaluator.h"
#include "validator/algebra/RealAudit.h"
#include "validator/algebra/RealProver.h"
#include "validator/obligations/Blocker.h"
#include "validator/prove/Contradictions.h"
#include "validator/prove/Prover.h"
#include "validator/prove/Sizes.h"
#include "validator/prove/Unknowns.h"
#include "validator/rounding/Conformance.h"
#include "validator/rounding/Permits.h"
#include "validator/support/Limits.h"

#include "llvm/Support/SaveAndRestore.h"

#include <fmt/format.h>

namespace tosatv {

namespace {

class Obligations {
public:
  Obligations(const Pair &pair, const Attempt &attempt, Solver &solver,
              function_ref<void(const Goal &)> onGoal)
      : pair(pair), attempt(attempt), onGoal(onGoal),
        context(isOverReals() || pair.workspace.reading.has(Knob::AnyOrder)),
        prover(context, solver,
               {.tracksNaNs = pair.workspace.context.readsFloatBits(),
                .ignoresZeroSign =
                    pair.workspace.reading.has(Knob::IgnoreZeroSign),
                .isThorough = attempt.isThorough,
                .solverWork = attempt.work,
                .enumerationWork = attempt.enumerationWork}) {
    context.isOverReals = isOverReals();
  }

  ProofOutcome run();
  /// Call this for a proof.
  AuditOutcome audit(Solver &solver);

private:
  bool isOverReals() const { return pair.workspace.context.isOverReals; }
  /// The other prover knows floats only as IEEE has them.
  bool needsReals(Term term) {
    return isOverReals() && reals.isNeededFor(term);
  }
  void assume(Term condition);
  bool prove(Term claim) {
    return needsReals(claim) ? reals.prove(claim) : prover.prove(claim);
  }
  bool refines(Normalizer &normalize, Term before, Term after, Indices shape);
  void describeMeans();

  Normalizer makeNormalizer(bool showsFlags = false);
  void limitProducts(Normalizer &normalize, Indices shape);
  bool learnAboutSizes();
  Term assumeBefore(Normalizer &normalize);
  Term findContradictedCheck(Normalizer &normalize,
                             function_ref<bool(Term fact)> isRelevant);
  bool discharge(Normalizer &normalize);
  ProofOutcome describeProof(Normalizer &normalize, Term contradicted);
  void collectHints();
  void diagnose(Normalizer &normalize);
  ProofOutcome show();

  const Pair &pair;
  const Attempt &attempt;
  function_ref<void(const Goal &)> onGoal;
  Simplifier context;
  Prover prover;
  RealProver reals{context, attempt.isThorough};
  Permits permits{prover};
  ErrorBounds errors{attempt.enumerationWork};
  /// Under `--tolerance spec`: the ops, and the values that conform to them.
  TermMap cuts;
  ProofOutcome outcome;

  Sizes sizes;
  /// Of the output that is being compared.
  Terms outputIndex, outputShape;
};

} // namespace

constexpr Wide sizeLimit = Wide(1) << 62;

static Work workForSize(const Pair &pair) {
  return limits::proofWorkPerTerm * pair.workspace.context.size();
}

Normalizer Obligations::makeNormalizer(bool showsFlags) {
  Normalizer::Options options{{},
                              pair.workspace.context.readsFloatBits(),
                              showsFlags || !pair.after.looseOps.empty(),
                              attempt.bound};
  options.keepsOperands = showsFlags;
  options.cuts = cuts;
  for (auto [number, symbol] : llvm::enumerate(pair.workspace.symbols)) {
    Sort sort = symbol.value.data.sort();
    options.symbols.push_back(
        symbol.kind == Symbol::Mode
            ? context.boolean(attempt.takesShortcuts ||
                              !pair.workspace.isShortcutMode(symbol))
        : sizes.equalTo[number] != number
            ? options.symbols[sizes.equalTo[number]]
        : sort.isIndex()
            ? context.rangedLeaf(Op::Symbol, sort, number, sizes.ranges[number])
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

/// Says whether it learnt anything new.
bool Obligations::learnAboutSizes() {
  Normalizer normalize = makeNormalizer();
  bool learnt = false;
  for (Term check : pair.before.checks)
    if (check.is(Op::Require))
      learnt |= sizes.learn(context, normalize(check).value);
  return learnt;
}

static bool evaluatesToFalse(Term condition) {
  try {
    Datum holds = Evaluator({}, limits::constantCheckFuel).scalar(condition);
    return !holds.flags && !holds.bits;
  } catch (const OverBudget &) {
    return false;
  }
}

/// The first check of `before` that cannot pass together with those before it,
/// going by the relevant parts of each. Null if none is found.
Term Obligations::findContradictedCheck(Normalizer &normalize,
                                        function_ref<bool(Term)> isRelevant) {
  Terms conditions, checks;
  for (Term check : pair.before.checks)
    for (Term part : Simplifier::conjuncts(normalize(check).value))
      if (!part.isTrue() && !needsReals(part) && isRelevant(part)) {
        conditions.push_back(part);
        checks.push_back(check);
      }
  std::optional<size_t> first =
      findContradiction(prover.proof, prover.scalars, conditions);
  return first ? checks[*first] : Term();
}

void Obligations::assume(Term condition) {
  if (!isOverReals())
    return prover.proof.facts.assume(condition);
  reals.assume(condition);
  for (Term part : Simplifier::conjuncts(condition))
    if (!needsReals(part))
      prover.proof.facts.assume(part);
}

/// Gives a check of `before` that shows it never to be defined, if one is
/// plain.
Term Obligations::assumeBefore(Normalizer &normalize) {
  for (Term check : pair.before.checks) {
    Term condition = normalize(check).value;
    if (condition.isFalse() ||
        (!condition.isTrue() && context.isInputFree(condition) &&
         !needsReals(condition) && evaluatesToFalse(condition)))
      return check;
    assume(condition);
  }
  if (Term check = findContradictedCheck(normalize, std::not_fn(isQuantified)))
    return check;

  for (const Symbol &symbol : pair.workspace.symbols) {
    Term count =
        normalize(product(symbol.value.data.context(), symbol.value.shape))
            .value;
    // As a range, the limit would simplify this to nothing.
    if (!count.isConst() && attempt.isThorough)
      prover.proof.facts.assume(context.intern(
          Op::Lt, Sort::boolean(),
          {count - static_cast<int64_t>(sizeLimit), context.index(0)}));
  }
  for (const auto &[shape, layout] : pair.workspace.givenLayouts)
    for (auto [size, stride] : llvm::zip_equal(shape, layout.strides))
      prover.proof.facts.assume(
          normalize(between(size * stride, -maxAddress, maxAddress)).value);
  return {};
}

/// The rules that a check stands for, in order.
static SmallVector<const Rule *> rulesOf(const Workspace &workspace,
                                         Term check) {
  SmallVector<const Rule *> rules;
  for (Term part : postOrder(check, [](Term term) {
         return term.sort() == Sort::status() || isLoop(term.op());
       }))
    if (part.is(Op::Require))
      rules.push_back(&workspace.ruleOf(part.payload()));
  return rules;
}

static mlir::Location locationOf(const Output &output, const Program &program) {
  return output.source ? output.source.getLoc() : program.function->getLoc();
}

bool Obligations::refines(Normalizer &normalize, Term before, Term after,
                          Indices shape) {
  Normal first = normalize(before), second = normalize(after);
  if (llvm::any_of(
          std::array{first.value, first.poison, second.value, second.poison},
          [&](Term term) { return needsReals(term); }))
    return reals.refines(first, second, shape);
  if (const Tolerance &tolerance = pair.workspace.reading.tolerance;
      attempt.boundsErrors && tolerance.isNumeric())
    if (std::optional<bool> holds =
            isWithin(tolerance, prover, first, second, shape, errors))
      return *holds;
  // The solver takes long to find that rounding tells two terms apart.
  if (!pair.before.looseOps.empty() && first.value != second.value &&
      !attempt.bound) {
    Normalizer withFlags = makeNormalizer(/*showsFlags=*/true);
    if (permits.refines(withFlags(before), withFlags(after), shape))
      return true;
  }
  return prover.refines(first, second, shape);
}

bool Obligations::discharge(Normalizer &normalize) {
  Note wholeOfAfter(pair.after.function->getLoc(), "`after` is here");
  auto dischargeChecks = [&](bool quantified) {
    onGoal({"could not show that `after` is defined", {wholeOfAfter}});
    for (Term check : pair.after.checks) {
      if (check.is(Op::Require) == quantified)
        continue;
      outcome.reason = "could not show that `after` is defined";
      outcome.notes = {wholeOfAfter};
      Term condition = normalize(check).value;
      if (condition.isTrue())
        continue;
      outcome.reason = "could not show that each loop of `after` ends";
      outcome.notes.clear();
      constexpr size_t maxNotes = 3;
      for (const Rule *rule : rulesOf(pair.workspace, check)) {
        if (outcome.notes.empty())
          outcome.reason =
              check.is(Op::Result)
                  ? "could not show that a loop of `after` ends and is defined"
                  : "could not show that in `after` " + rule->text;
        if (outcome.notes.size() < maxNotes)
          outcome.notes.emplace_back(rule->op->getLoc(), rule->text);
      }
      onGoal(outcome);
      if (needsReals(condition)
              ? !llvm::all_of(Simplifier::conjuncts(condition),
                              [&](Term part) { return prove(part); })
              : !prover.prove(condition))
        return false;
      // An earlier check, which is still to be shown, may guard what a loop
      // reads.
      if (!needsReals(condition) &&
          (quantified || llvm::none_of(scalarsUnder(condition), isUnknown)))
        prover.proof.facts.assume(condition);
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
      Term isKept = eq(shape.back(), normalize(y).value);
      if (!prove(isKept))
        return false;
      // The solver would have to find this again for each element.
      if (context.isIndexOnly(isKept))
        prover.proof.facts.assume(isKept);
    }
    outcome.reason = "could not show that " + before.name + " stays the same";
    onGoal(outcome);
    outputIndex = context.elementIndices(shape);
    outputShape = shape;
    if (before.value.data &&
        !refines(normalize, before.value.data, after.value.data, shape))
      return false;
  }
  outputIndex.clear();
  outputShape.clear();
  // These come last, since they can use the folds that the values matched.
  return dischargeChecks(/*quantified=*/true);
}

/// `contradicted` is a check that shows `before` never to be defined, or null.
ProofOutcome Obligations::describeProof(Normalizer &normalize,
                                        Term contradicted) {
  ProofOutcome proof;
  proof.proved = true;
  if (contradicted) {
    proof.vacuous = true;
    proof.reason = "`before` is undefined on every input";
    SmallVector<const Rule *> rules = rulesOf(pair.workspace, contradicted);
    if (rules.empty())
      proof.reason += ": a loop must end";
    // The checks of one loop are not told apart, so any of them may be at
    // fault.
    constexpr size_t maxRules = 3;
    for (const Rule *rule : ArrayRef(rules).take_front(maxRules)) {
      proof.reason += (proof.notes.empty() ? ": at '" : ", and at '") +
                      rule->op->getName().getStringRef().str() + "', " +
                      rule->text;
      proof.notes.emplace_back(rule->op->getLoc(), rule->text);
    }
    return proof;
  }
  auto isAllPoison = [&](const Output &output) {
    Term poison = output.value.data ? normalize(output.value.data).poison
                                    : context.boolean(false);
    return (poison.is(Op::Splat) ? poison[0] : poison).isTrue();
  };
  proof.vacuous = !pair.before.outputs.empty() &&
                  llvm::all_of(pair.before.outputs, isAllPoison) &&
                  llvm::all_of(pair.before.aliases, isAllPoison);
  if (proof.vacuous)
    proof.reason = "`before` gives no defined element";
  return proof;
}

void Obligations::collectHints() {
  for (const Model &model : llvm::reverse(prover.clues.models)) {
    Hint &hint = outcome.hints.emplace_back();
    for (auto [leaf, bits] : model.scalars)
      if (leaf.is(Op::Symbol))
        hint.scalars[leaf.payload()] = bits;
    for (auto [number, root] : llvm::enumerate(sizes.equalTo)) {
      if (root != number && hint.scalars.contains(root))
        hint.scalars.insert({number, hint.scalars.lookup(root)});
      else if (root == number &&
               pair.workspace.symbols[number].kind == Symbol::Size)
        hint.scalars.insert({number, static_cast<uint64_t>(std::clamp<Wide>(
                                         1, sizes.ranges[number].low,
                                         sizes.ranges[number].high))});
    }
    for (const Model::Element &element : model.elements)
      hint.elements.push_back(
          {element.tensor.payload(), element.index, element.bits});
    for (Term variable : outputIndex)
      hint.index.push_back(
          static_cast<int64_t>(model.scalars.lookup(variable)));
  }
}

/// Says more about a failure, as far as a little work does.
void Obligations::diagnose(Normalizer &normalize) {
  context.budget =
      Budget(std::min(attempt.work, limits::diagnosisWork) + workForSize(pair));
  try {
    if (std::optional<Note> note = findBlocker(pair, normalize, prover.clues))
      outcome.notes.push_back(*note);
    if (!attempt.bound && !outputShape.empty() && !isOverReals())
      outcome.suspect =
          findSuspect(pair.before, context, normalize, prover.clues.openClaim,
                      outputIndex, outputShape);
  } catch (const OutOfWork &) {
    return;
  }
}

Interval rangeOf(const Workspace &workspace, const Symbol &symbol) {
  if (symbol.value.data == workspace.usedVscale())
    return {1, maxVscale};
  if (symbol.lanes > 0)
    return {symbol.lanes, Wide(symbol.lanes) * maxVscale};
  if (symbol.kind == Symbol::Size)
    return {0, sizeLimit - 1};
  return symbol.kind == Symbol::Setting ? Interval{-maxAddress, maxAddress}
                                        : Interval::of(Sort::integer(64));
}

std::vector<Term> symbolsForRuns(const Workspace &workspace,
                                 Simplifier &context) {
  std::vector<Term> symbols;
  for (auto [number, symbol] : llvm::enumerate(workspace.symbols)) {
    Sort sort = symbol.value.data.sort();
    symbols.push_back(symbol.kind == Symbol::Mode ? context.boolean(false)
                      : sort.isIndex()
                          ? context.rangedLeaf(Op::Symbol, sort, number,
                                               rangeOf(workspace, symbol))
                          : context.intern(Op::Symbol, sort, {}, number));
  }
  return symbols;
}

ProofOutcome Obligations::show() {
  outcome.reason = "could not work out when `before` is defined";
  outcome.notes = {{pair.before.function->getLoc(), "`before` is here"}};
  onGoal(outcome);
  bool hasIndices = false;
  for (const Symbol &symbol : pair.workspace.symbols) {
    bool isBounded =
        attempt.bound && symbol.kind == Symbol::Size && symbol.lanes == 0;
    sizes.addSymbol(isBounded ? Interval{0, *attempt.bound}
                              : rangeOf(pair.workspace, symbol));
    hasIndices |= symbol.value.data.sort().isIndex();
  }
  constexpr int maxRounds = 4;
  for (int round = 0; hasIndices && round < maxRounds && learnAboutSizes();)
    ++round;

  Normalizer normalize = makeNormalizer();
  Term contradicted = assumeBefore(normalize);
  std::optional<Normalizer> withCuts;
  if (!contradicted && attempt.boundsErrors &&
      pair.workspace.reading.tolerance.followsSpec) {
    cuts = findConformingValues(pair, prover, errors, [&](const TermMap &some) {
      llvm::SaveAndRestore trying(cuts, some);
      return makeNormalizer();
    });
    contradicted = assumeBefore(withCuts.emplace(makeNormalizer()));
  }
  if (!contradicted && !discharge(withCuts ? *withCuts : normalize)) {
    outcome.lacksWork = prover.clues.solverGaveUp;
    if (outcome.lacksWork)
      outcome.reason += " (the solver gave up)";
    Term layer = prover.clues.firstUnmatched;
    outcome.hasMatchedLayers = layer && context.loopDepth(layer) > 1;
    diagnose(normalize);
    return outcome;
  }

  if (prover.proof.hasReplacedLoopTensor && context.numExposures > 0) {
    outcome.reason = "could not show that the matched loops read their tensors "
                     "only in bounds";
    outcome.notes = {{pair.after.function->getLoc(), "`after` is here"}};
    return outcome;
  }

  // A claim follows from any facts that contradict each other.
  // Matching a loop relies on its checks without naming its status.
  const Proof &proof = prover.proof;
  auto isStatus = [](Term fact) { return fact.is(Op::Result); };
  if (!contradicted && !proof.usedFacts.empty() &&
      (llvm::any_of(proof.usedFacts, isQuantified) ||
       llvm::any_of(proof.facts.all(), isStatus)))
    contradicted = findContradictedCheck(normalize, [&](Term fact) {
      return proof.usedFacts.contains(fact) || isStatus(fact);
    });
  return describeProof(normalize, contradicted);
}

ProofOutcome Obligations::run() {
  context.budget = Budget(attempt.work + workForSize(pair));
  try {
    outcome = show();
  } catch (const OutOfWork &) {
    // The context was left in the middle of a step, and builds nothing more.
    outcome.reason += " (that needs more work than this --timeout allows)";
    outcome.lacksWork = true;
  }
  if (!outcome.proved)
    collectHints();
  outcome.enumerationWork = std::min(attempt.enumerationWork,
                                     prover.scalars.workEnumerated() +
                                         attempt.enumerationWork - errors.work);
  describeMeans();
  return outcome;
}

void Obligations::describeMeans() {
  outcome.ruleUses = context.journal.uses;
  reals.countUses(outcome.ruleUses);
  for (auto [total, own] :
       llvm::zip_equal(outcome.ruleUses, permits.journal.uses))
    total += own;
  for (Rewrite rule : errors.rules)
    ++outcome.ruleUses[static_cast<size_t>(rule)];
  outcome.usesTolerance = !errors.rules.empty();
  outcome.worstError = errors.worst;
  outcome.assumptions = errors.assumptions;
  if (!outcome.proved && errors.lacksWork) {
    outcome.reason += " (running each input needs a longer --timeout)";
    outcome.lacksWork = true;
  }
  if (isOverReals())
    outcome.assumptions.emplace_back("floats are real numbers, which ignores "
                                     "rounding, overflow and cancellation");
  if (double slack = reals.slackUsed(); slack > 0)
    outcome.assumptions.push_back(
        fmt::format("constants were rounded: coefficients differ by up to "
                    "{:.2g} of their size",
                    slack));
}

AuditOutcome Obligations::audit(Solver &solver) {
  AuditOutcome all =
      auditSteps(context, attempt.audit, solver, Budget(attempt.auditWork));
  context.budget = Budget::unlimited();
  if (all.failure.empty())
    all.failure = reals.audit(attempt.audit, all.tally);
  if (all.failure.empty())
    all.failure = auditOverReals(permits.journal, nullptr, context, {},
                                 attempt.audit, all.tally);
  // Only the runs of both functions check these.
  all.tally.steps += std::ssize(errors.rules);
  all.tally.unchecked += std::ssize(errors.rules);
  return all;
}

ProofOutcome tryToProve(const Pair &pair, const Attempt &attempt,
                        Solver &solver,
                        function_ref<void(const Goal &)> onGoal) {
  Obligations obligations(pair, attempt, solver, onGoal);
  ProofOutcome outcome = obligations.run();
  if (!outcome.proved)
    return outcome;
  onGoal({"found a proof, but could not finish its audit", {}});
  outcome.audit = obligations.audit(solver);
  return outcome;
}

} // namespace tosatv
