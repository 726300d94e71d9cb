// Decides equalities of scalars, by evaluation or in the solver.

#include "semantics/eval/Evaluator.h"
#include "validator/prove/Prover.h"
#include "validator/prove/Simulation.h"

namespace tosatv {

Term Prover::claimEqual(Term a, Term b, Likeness likeness) {
  if (!a.sort().isFloat())
    return eq(a, b);
  if (likeness == Likeness::AsResults)
    return options.ignoresZeroSign ? same(a, b) | eq(a, b) : same(a, b);
  if (!options.tracksNaNs)
    return same(a, b);
  // Whichever NaN `after` makes, `before` may make too.
  if (a.is(Op::Quiet) && b.is(Op::Quiet))
    return same(a[0], b[0]);
  Sort bits = Sort::integer(a.sort().width);
  return eq(bitcast(a, bits), bitcast(b, bits));
}

/// Runs a claim about constants at each value of its indices.
std::optional<bool> Prover::evaluate(Term claim) {
  if (claim.isConst())
    return claim.isTrue();
  if (!context.isInputFree(claim))
    return std::nullopt;
  Binder all(Op::All);
  all.body = claim;
  Interval size{1, 1};
  for (Term variable : claim.freeVars()) {
    if (variable.operands().size() != 1 || !variable[0].isConst())
      return std::nullopt;
    all.indices.push_back(variable);
    all.bounds.push_back(variable[0]);
    size = size * context.range(variable[0]);
  }
  // The solver is better at large claims about indices alone.
  if (size.high > (context.isIndexOnly(claim) ? 1 << 16 : Wide(1) << 32))
    return std::nullopt;
  try {
    Datum result = Evaluator({}, deadline.budget()).scalar(context.bind(all));
    if (result.flags)
      return std::nullopt;
    if (!result.bits)
      return false;
    for (Term part : postOrder(claim))
      if (part.is(Op::Named))
        context.journal.unfolded.insert(part);
    return conclude(Rewrite::EvaluateClaim, claim, context.boolean(true), {});
  } catch (const OverBudget &) {
    return std::nullopt;
  }
}

bool Prover::solve(ArrayRef<Term> given, Term claim, double seconds,
                   bool keepsModel) {
  Terms roots(given);
  if (claim.isTrue() || llvm::is_contained(given, claim))
    return true;
  roots.push_back(claim);
  auto keep = [&](Model model) {
    constexpr size_t maxModels = 32;
    if (keepsModel && models.size() < maxModels)
      models.push_back(std::move(model));
  };
  if (std::optional<Model> model =
          Simulation(context, roots).falsify(given, claim)) {
    keep(std::move(*model));
    return false;
  }

  // The solver cannot see the ranges of what it takes as unknown.
  Terms known(given);
  std::vector<Term> terms = scalarsUnder(roots);
  for (Term term : terms) {
    Sort sort = term.sort();
    if (!(term.is(Op::Read) || term.is(Op::Result)) || !sort.isInt() ||
        sort.isBool() || context.range(term) == Interval::of(sort))
      continue;
    auto notBelow = [&](Term x, Term y) {
      return ~context.intern(Op::Lt, Sort::boolean(), {x, y});
    };
    known.push_back(notBelow(
        term, like(term, static_cast<int64_t>(context.range(term).low))));
    known.push_back(notBelow(
        like(term, static_cast<int64_t>(context.range(term).high)), term));
  }

  auto ask = [&](Precision precision, Model *model) {
    deadline.check();
    auto limit = std::chrono::milliseconds(
        static_cast<int64_t>(1000 * std::min(seconds, deadline.secondsLeft())));
    // A quick proof leaves the time for a search, which is likelier to end.
    constexpr unsigned maxQuickTimeouts = 2;
    if (!options.isThorough && solverTimeouts >= maxQuickTimeouts)
      return Solver::Answer::Unknown;
    Solver::Answer answer = solver.check(known, claim, precision, limit, model);
    solverTimeouts += answer == Solver::Answer::Unknown;
    return answer;
  };
  if (llvm::any_of(terms, Solver::isAbstracted) &&
      ask(Precision::Abstract, nullptr) == Solver::Answer::Valid)
    return true;
  Model model;
  Solver::Answer answer = ask(Precision::Exact, keepsModel ? &model : nullptr);
  if (answer == Solver::Answer::Invalid)
    keep(std::move(model));
  solverGaveUp |= keepsModel && answer == Solver::Answer::Unknown;
  return answer == Solver::Answer::Valid;
}

/// Whether `claim` holds with any values in place of `details`. What is left
/// recurs in each layer that a pass treats alike, and is proved once.
bool Prover::holdsWithout(const TermSet &details, Term claim) {
  unsigned count = 0;
  auto isKept = [&](Term term) {
    return !details.contains(term) && !term.sort().isTensor() &&
           !term.is(Op::Result) && !term.is(Op::Opaque) && !term.is(Op::All);
  };
  Term general = Rewriter(context, isKept, [&](Term term) {
    return details.contains(term) ? context.placeholder(term, count++) : term;
  })(claim);
  constexpr size_t maxSize = 200;
  if (!localClaims.contains(general)) {
    bool holds =
        scalarsUnder(general).size() <= maxSize &&
        solve({}, general, options.isThorough ? 5 : 1, /*keepsModel=*/false);
    localClaims[general] = holds;
  }
  return localClaims[general];
}

/// The data that both terms are made from.
static TermSet sharedData(Simplifier &context, Term a, Term b,
                          bool withConditions) {
  std::vector<Term> underA = scalarsUnder(a);
  TermSet inA(underA.begin(), underA.end()), shared;
  for (Term term : scalarsUnder(b))
    if (inA.contains(term) && !term.isConst() && !context.isIndexOnly(term) &&
        (withConditions || !term.sort().isBool()))
      shared.insert(term);
  return shared;
}

/// Looks only at where the two terms differ.
bool Prover::equalLocally(Term a, Term b, Likeness likeness) {
  Term claim = claimEqual(a, b, likeness);
  std::optional<bool> holds = evaluate(claim);
  return holds ? *holds
               : holdsWithout(
                     sharedData(context, a, b, /*withConditions=*/true), claim);
}

/// One fact that gives the claim, looking only above the values that it is
/// about.
Term Prover::findSufficient(ArrayRef<Term> known, Term claim) {
  constexpr size_t maxTried = 4;
  size_t tried = 0;
  for (Term fact : llvm::reverse(known)) {
    TermSet shared = sharedData(context, fact, claim, /*withConditions=*/false);
    if (!shared.empty() && ++tried <= maxTried &&
        holdsWithout(shared, implies(fact, claim)))
      return fact;
  }
  return {};
}

/// `b`, with each subterm replaced that is found to equal one of `a`.
Term Prover::sweep(Term a, Term b) {
  Simulation simulation(context, {a, b});
  std::vector<Term> underA = scalarsUnder(a);
  TermSet inA(underA.begin(), underA.end());
  llvm::DenseMap<uint64_t, Term> bySignature;
  for (Term term : underA)
    if (std::optional<uint64_t> signature = simulation.signatureOf(term))
      bySignature.try_emplace(*signature, term);

  TermMap merged;
  int failuresLeft = 8;
  for (Term term : scalarsUnder(b)) {
    if (inA.contains(term) || term.is(Op::Var) || term.operands().empty())
      continue;
    Terms operands;
    for (Term operand : term.operands())
      operands.push_back(merged.lookup_or(operand, operand));
    bool isLeaf =
        !isStrict(term.op()) && !term.is(Op::Select) && !term.is(Op::Read);
    Term rebuilt = isLeaf ? term
                          : context.build(term.op(), term.sort(), operands,
                                          term.payload());
    std::optional<uint64_t> signature = simulation.signatureOf(term);
    Term twin = signature && term != b && !inA.contains(rebuilt)
                    ? bySignature.lookup(*signature)
                    : Term();
    if (twin && failuresLeft > 0) {
      if (equalLocally(twin, rebuilt, Likeness::Interchangeable))
        rebuilt = twin;
      else
        --failuresLeft;
    }
    merged[term] = rebuilt;
  }
  return merged.lookup_or(b, b);
}

bool Prover::decide(Term a, Term b, Likeness likeness) {
  Terms known = facts.about({a, b}), roots = known;
  Term claim = claimEqual(a, b, likeness);
  roots.push_back(claim);
  double seconds = options.isThorough ? deadline.secondsLeft() / 2 : 1;
  Simulation simulation(context, roots);
  auto holdsBy = [&, given = b](Rewrite rule, ArrayRef<Term> instances) {
    return conclude(rule, a, given, likeness, relyOn(facts, instances));
  };
  if (!simulation.falsify(known, claim)) {
    b = a.isConst() ? b : sweep(a, b);
    if (a == b || (!a.isConst() && equalLocally(a, b, likeness)))
      return holdsBy(Rewrite::GeneralizeClaim, {});
    if (Term fact = findSufficient(known, claimEqual(a, b, likeness)))
      return holdsBy(Rewrite::GeneralizeClaim, fact);
    // Facts that a claim does not need can make it far harder.
    if (!known.empty() && !simulation.falsify({}, claim) &&
        holdsWithout({}, claimEqual(a, b, likeness)))
      return holdsBy(Rewrite::SolveClaim, {});
  }
  if (likeness == Likeness::AsResults && !openClaim.before)
    openClaim = {a, b, known};
  return solve(known, claimEqual(a, b, likeness), seconds,
               /*keepsModel=*/true) &&
         holdsBy(Rewrite::SolveClaim, known);
}

} // namespace tosatv
