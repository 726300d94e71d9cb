#include "validator/prove/Scalars.h"

#include "semantics/eval/Shapes.h"
#include "validator/normal/Rewriter.h"
#include "validator/prove/Enumeration.h"
#include "validator/prove/Extremes.h"
#include "validator/prove/Guesses.h"
#include "validator/prove/Unknowns.h"
#include "validator/support/Limits.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace tosatv {

void ScalarProver::keep(Model model) {
  if (clues.models.size() < limits::maxModels)
    clues.models.push_back(std::move(model));
}

/// A few elements of a large constant
/// may be all that differs, and no search would come upon them.
static Model findFailingPoint(Simplifier &context, Binder all) {
  all.op = Op::Map;
  SmallVector<int64_t> shape;
  for (Term bound : all.bounds)
    shape.push_back(bound.value());
  Model model;
  uint64_t position = 0;
  if (!shape.empty())
    Evaluator({}, context.budget.left())
        .forEachElement(context.bind(all), shape, [&](Datum holds) {
          if (!holds.bits && model.scalars.empty())
            for (auto [variable, i] :
                 llvm::zip_equal(all.indices, indexAt(position, shape)))
              model.scalars[variable] = i;
          ++position;
        });
  return model;
}

std::optional<bool> ScalarProver::evaluate(Term claim) {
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
    Datum result =
        Evaluator({}, context.budget.left()).scalar(context.bind(all));
    if (result.flags)
      return std::nullopt;
    if (!result.bits) {
      keep(findFailingPoint(context, all));
      return false;
    }
    for (Term part : postOrder(claim))
      if (part.is(Op::Named))
        context.journal.unfolded.insert(part);
    return proof.conclude(Rewrite::EvaluateClaim, claim, context.boolean(true),
                          {});
  } catch (const OverBudget &) {
    return std::nullopt;
  }
}

Solver::Answer ScalarProver::ask(ArrayRef<Term> known, Term claim,
                                 Precision precision, Query query,
                                 Model *model) {
  context.budget.check();
  // A quick proof leaves the work for a search, which is likelier to end.
  bool isThorough = proof.options.isThorough;
  if (!isThorough && numGiveUps >= limits::maxQuickGiveUps)
    return Solver::Answer::Unknown;
  Work work =
      isThorough && query == Query::Whole
          ? context.budget.share(limits::wholeQueryShare)
          : Budget(proof.options.solverWork).share(limits::sideQueryShare);
  Solver::Answer answer = solver.check(
      known, claim, precision, std::min(work, context.budget.left()), model);
  numGiveUps += answer == Solver::Answer::Unknown;
  return answer;
}

/// Empty unless that settles it. Leaves may take values that they never have,
/// so a failure does only if all of them are inputs.
std::optional<bool> ScalarProver::enumerate(ArrayRef<Term> given, Term claim,
                                            const Simulation &simulation) {
  Enumeration all(given, claim);
  Work start = workSoFar(), left = context.budget.left(),
       granted = proof.options.enumerationWork;
  Enumeration::Answer answer = all.run(granted - std::min(granted, enumerated));
  enumerated = std::min(granted, enumerated + workSoFar() - start);
  context.budget = Budget(left);
  if (answer == Enumeration::Answer::Holds)
    return proof.conclude(Rewrite::EnumerateClaim, claim, context.boolean(true),
                          all.premises().vec());
  if (answer == Enumeration::Answer::TooLarge)
    return std::nullopt;
  keep(simulation.modelWith(all.failure));
  bool isExact = all.premises().size() == given.size() &&
                 llvm::all_of(all.failure, [](auto leaf) {
                   return sourceOf(leaf.first).is(Op::Symbol);
                 });
  return isExact ? std::optional(false) : std::nullopt;
}

/// `term`, with `replacements` made in its scalar part.
static Term replaceIn(Simplifier &context, Term term,
                      const TermMap &replacements) {
  return Rewriter(
      context,
      [&](Term part) {
        return !replacements.contains(part) && !part.sort().isTensor() &&
               (isStrict(part.op()) || part.is(Op::Select) ||
                part.is(Op::Read));
      },
      [&](Term part) { return replacements.lookup_or(part, part); })(term);
}

/// The nonlinear indices of reads that `given` makes equal to one at which
/// `claim` reads the same tensor. One dimension at a time is easy, where the
/// solver would try the cases of all dimensions together.
TermMap ScalarProver::findEqualIndices(ArrayRef<Term> given, Term claim) {
  auto readsUnder = [](ArrayRef<Term> roots) {
    return llvm::filter_to_vector(scalarsUnder(roots),
                                  [](Term term) { return term.is(Op::Read); });
  };
  auto isNonlinear = [](Term index) {
    return llvm::any_of(
        postOrder(index, [](Term term) { return !term.is(Op::Var); }),
        Solver::isNonlinear);
  };
  Terms roots{claim}, aboutIndices;
  for (Term fact : given)
    (readsUnder(fact).empty() ? aboutIndices : roots).push_back(fact);
  TermMap equal;
  llvm::DenseSet<std::pair<Term, Term>> tried;
  for (Term wanted : readsUnder(claim))
    for (Term other : readsUnder(roots))
      for (auto [i, j] :
           llvm::drop_begin(llvm::zip(wanted.operands(), other.operands())))
        if (wanted[0] == other[0] && i.freeVars() == j.freeVars() &&
            !equal.contains(j) && isNonlinear(j) && !isNonlinear(i) &&
            tried.size() < limits::maxIndexPairs &&
            tried.insert({i, j}).second && follows(aboutIndices, eq(i, j)))
          equal[j] = i;
  return equal;
}

bool ScalarProver::solve(ArrayRef<Term> given, Term claim, Query query) {
  bool keepsModel = query == Query::Whole;
  Terms roots(given);
  if (claim.isTrue() || llvm::is_contained(given, claim))
    return true;
  roots.push_back(claim);
  Simulation simulation(context, roots);
  if (std::optional<Model> model = simulation.falsify(given, claim)) {
    if (keepsModel)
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

  bool isNonlinear = llvm::any_of(terms, Solver::isNonlinear);
  if (isNonlinear && query == Query::Whole)
    if (TermMap equal = findEqualIndices(given, claim); !equal.empty()) {
      for (Term &fact : known)
        fact = replaceIn(context, fact, equal);
      claim = replaceIn(context, claim, equal);
      if (claim.isTrue() || llvm::is_contained(known, claim))
        return true;
    }
  if (isNonlinear && ask(known, claim, Precision::Linear, Query::OnTheSide,
                         nullptr) == Solver::Answer::Valid)
    return true;
  if (llvm::any_of(terms, Solver::isAbstracted)) {
    Model rough;
    Solver::Answer answer =
        ask(known, claim, Precision::Abstract, query, &rough);
    if (answer == Solver::Answer::Valid)
      return true;
    // A real failure is mostly near by, and the exact query slow to find one.
    if (answer == Solver::Answer::Invalid)
      if (std::optional<Model> model =
              Simulation(context, roots, &rough).falsify(given, roots.back())) {
        if (keepsModel)
          keep(std::move(*model));
        return false;
      }
  }
  Term choice = keepsModel && numOpenCases < limits::maxOpenCases
                    ? findChoiceInProduct(claim)
                    : Term();
  // Products of sizes that are chosen are far harder than each of their cases.
  if (choice && isNonlinear && context.isIndexOnly(choice))
    return solveByCases(given, claim, choice);
  if (choice && proof.options.isThorough) {
    Solver::Answer first =
        ask(known, claim, Precision::Exact, Query::OnTheSide, nullptr);
    if (first == Solver::Answer::Valid || (first == Solver::Answer::Unknown &&
                                           solveByCases(given, claim, choice)))
      return true;
  }
  Model model;
  Solver::Answer answer =
      ask(known, claim, Precision::Exact, query, keepsModel ? &model : nullptr);
  if (answer == Solver::Answer::Invalid && keepsModel)
    keep(std::move(model));
  if (answer == Solver::Answer::Unknown)
    if (std::optional<bool> holds = enumerate(given, claim, simulation))
      return *holds;
  clues.solverGaveUp |= keepsModel && answer == Solver::Answer::Unknown;
  return answer == Solver::Answer::Valid;
}

bool ScalarProver::solveByCases(ArrayRef<Term> given, Term claim,
                                Term condition) {
  llvm::SaveAndRestore depth(numOpenCases, numOpenCases + 1);
  return llvm::all_of(std::array{true, false}, [&](bool value) {
    TermMap decided{{condition, context.boolean(value)}};
    Terms known{value ? condition : ~condition};
    for (Term fact : given)
      known.push_back(replaceIn(context, fact, decided));
    return solve(known, replaceIn(context, claim, decided), Query::Whole);
  });
}

/// Whether `claim` holds with any values in place of `details`. What is left
/// recurs in each layer that a pass treats alike, and is proved once.
bool ScalarProver::holdsWithout(const TermSet &details, Term claim) {
  unsigned count = 0;
  auto isKept = [&](Term term) {
    return !details.contains(term) && !term.sort().isTensor() &&
           !term.is(Op::Result) && !term.is(Op::Opaque) && !term.is(Op::All);
  };
  Term general = Rewriter(context, isKept, [&](Term term) {
    return details.contains(term) ? context.placeholder(term, count++) : term;
  })(claim);
  if (!localClaims.contains(general)) {
    bool holds = scalarsUnder(general).size() <= limits::maxGeneralClaim &&
                 follows({}, general);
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
bool ScalarProver::equalLocally(Term a, Term b, Likeness likeness) {
  Term claim = proof.claimEqual(a, b, likeness);
  std::optional<bool> holds = evaluate(claim);
  return holds ? *holds
               : holdsWithout(
                     sharedData(context, a, b, /*withConditions=*/true), claim);
}

/// One fact that gives the claim, looking only above the values that it is
/// about.
Term ScalarProver::findSufficient(ArrayRef<Term> known, Term claim) {
  size_t tried = 0;
  for (Term fact : llvm::reverse(known)) {
    TermSet shared = sharedData(context, fact, claim, /*withConditions=*/false);
    if (!shared.empty() && ++tried <= limits::maxSingleFacts &&
        holdsWithout(shared, implies(fact, claim)))
      return fact;
  }
  return {};
}

/// `b`, with each subterm replaced that is found to equal one of `a`.
Term ScalarProver::sweep(Term a, Term b) {
  Simulation simulation(context, {a, b});
  std::vector<Term> underA = scalarsUnder(a);
  TermSet inA(underA.begin(), underA.end());
  llvm::DenseMap<uint64_t, Term> bySignature;
  for (Term term : underA)
    if (std::optional<uint64_t> signature = simulation.signatureOf(term))
      bySignature.try_emplace(*signature, term);

  TermMap merged;
  int failuresLeft = limits::maxFalseTwins;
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

bool ScalarProver::equalAsExtremes(Term a, Term b, Likeness likeness) {
  Term claim = claimSameExtreme(context, a, b);
  Terms known = claim ? proof.facts.about(claim) : Terms();
  return claim && follows(known, claim) &&
         proof.conclude(Rewrite::CompareMembers, a, b, likeness,
                        proof.relyOn(proof.facts, known));
}

bool ScalarProver::decide(Term a, Term b, Likeness likeness) {
  Terms known = proof.facts.about({a, b}), roots = known;
  Term claim = proof.claimEqual(a, b, likeness);
  roots.push_back(claim);
  Simulation simulation(context, roots);
  auto holdsBy = [&, given = b](Rewrite rule, ArrayRef<Term> instances) {
    return proof.conclude(rule, a, given, likeness,
                          proof.relyOn(proof.facts, instances));
  };
  if (!simulation.falsify(known, claim)) {
    if (equalAsExtremes(a, b, likeness))
      return true;
    b = a.isConst() ? b : sweep(a, b);
    if (a == b || (!a.isConst() && equalLocally(a, b, likeness)))
      return holdsBy(Rewrite::GeneralizeClaim, {});
    if (Term fact = findSufficient(known, proof.claimEqual(a, b, likeness)))
      return holdsBy(Rewrite::GeneralizeClaim, fact);
    // Facts that a claim does not need can make it far harder.
    if (!known.empty() && !simulation.falsify({}, claim) &&
        holdsWithout({}, proof.claimEqual(a, b, likeness)))
      return holdsBy(Rewrite::SolveClaim, {});
  }
  if (likeness == Likeness::AsResults && !clues.openClaim.before)
    clues.openClaim = {a, b, known};
  return solve(known, proof.claimEqual(a, b, likeness), Query::Whole) &&
         holdsBy(Rewrite::SolveClaim, known);
}

bool ScalarProver::decideWithEmptyFolds(Term a, Term b, Likeness likeness) {
  Rewriter spellOut(
      context,
      [](Term term) {
        return isStrict(term.op()) ||
               (term.is(Op::Select) && !term.sort().isTensor());
      },
      [&](Term term) {
        Term fold =
            Simplifier::isNamedFold(term)
                ? context.instantiate(term[0], term.operands().drop_front())
                : term;
        if (!fold.is(Op::Result) || !fold[0].is(Op::Fold) ||
            Simplifier::isStatus(fold) || fold.sort().isTensor())
          return term;
        Binder loop(fold[0]);
        Term runs = context.boolean(true);
        for (Term bound : loop.bounds)
          runs = runs & (bound > 0);
        Term spelled = select(runs, term, loop.inits[fold.payload()]);
        proof.conclude(Rewrite::LoopNeverRuns, term, spelled, {});
        return spelled;
      });
  Term x = spellOut(a), y = spellOut(b);
  return (x != a || y != b) && decide(x, y, likeness);
}

} // namespace tosatv
