// Takes claims apart, down to equalities of scalars.

#include "validator/prove/Prover.h"

#include "semantics/term/Builder.h"
#include "validator/prove/Simulation.h"

#include "llvm/Support/SaveAndRestore.h"

namespace tosatv {

/// How many points a domain has at most, if that is not above `limit`.
static std::optional<int64_t> sizeWithin(Simplifier &context,
                                         ArrayRef<Term> bounds, int64_t limit) {
  Interval size{1, 1};
  for (Term bound : bounds)
    size = size * Interval{0, std::max<Wide>(context.range(bound).high, 0)};
  return size.high <= limit ? std::optional(static_cast<int64_t>(size.high))
                            : std::nullopt;
}

/// Calls `visit` on each point that may lie in a domain, while it gives true.
static bool
forEachPoint(Simplifier &context, ArrayRef<Term> bounds, int64_t size,
             function_ref<bool(ArrayRef<Term> point, Term isInside)> visit) {
  Terms greatest;
  for (Term bound : bounds)
    greatest.push_back(
        context.index(static_cast<int64_t>(context.range(bound).high)));
  for (int64_t position = 0; position < size; ++position) {
    Terms point = unflatten(context.index(position), greatest);
    if (!visit(point, inBounds(context, point, bounds)))
      return false;
  }
  return true;
}

/// `goal` gets a rewriter that puts a point in place of `indices`.
bool Prover::forAll(ArrayRef<Term> indices, ArrayRef<Term> bounds,
                    function_ref<bool(Rewriter &)> goal) {
  auto at = [&](ArrayRef<Term> point, Term isInside) {
    Facts::Scope inside(facts, isInside);
    Rewriter rewriter(context, indices, point);
    return isInside.isFalse() || goal(rewriter);
  };
  constexpr int64_t maxPoints = 4096;
  std::optional<int64_t> size = sizeWithin(context, bounds, maxPoints);
  // A thorough proof follows a quick one that failed on a symbolic index.
  if (options.isThorough && size && *size <= 64)
    return forEachPoint(context, bounds, *size, at);
  return at(indices, inBounds(context, indices, bounds)) ||
         (options.isThorough && size &&
          forEachPoint(context, bounds, *size, at));
}

bool Prover::refines(Normal before, Normal after, ArrayRef<Term> shape) {
  openClaim = {};
  if (before.value == after.value && before.poison == after.poison)
    return true;
  Terms index = context.elementIndices(shape);
  auto element = [&](Term term) {
    return term.sort().isTensor() ? read(term, index) : term;
  };
  Term isDefined = ~element(before.poison),
       staysDefined = ~element(after.poison);
  Term a = element(before.value), b = element(after.value);
  return forAll(index, shape, [&](Rewriter &at) {
    Facts::Scope defined(facts, at(isDefined));
    return at(isDefined).isFalse() ||
           ((prove(at(staysDefined)) ||
             equal(at(isDefined), at(staysDefined))) &&
            equal(at(a), at(b), Likeness::AsResults));
  });
}

bool Prover::prove(Term claim) {
  deadline.check();
  if (claim.isTrue() || facts.has(claim))
    return true;
  if (claim.is(Op::And))
    return llvm::all_of(Simplifier::conjuncts(claim),
                        [&](Term part) { return prove(part); });
  if (Simplifier::isStatus(claim) && !claim.is(Op::All) &&
      proveLoopStatus(claim))
    return true;
  if (claim.is(Op::All) || asGuarded(claim) ||
      (claim.is(Op::Select) && isQuantified(claim)))
    return proveQuantified(claim) &&
           conclude(Rewrite::ProveForAll, claim, context.boolean(true),
                    facts.all());
  return equal(context.boolean(true), claim);
}

bool Prover::proveQuantified(Term claim) {
  if (claim.is(Op::All)) {
    Binder all = context.open(claim);
    return forAll(all.indices, all.bounds,
                  [&](Rewriter &at) { return prove(at(all.body)); });
  }
  if (auto guarded = asGuarded(claim)) {
    Facts::Scope given(facts, unify(context.boolean(true), guarded->first));
    return prove(guarded->second);
  }
  return prove(implies(claim[0], claim[1])) &&
         prove(implies(~claim[0], claim[2]));
}

/// A loop passes its checks, and ends, if it keeps step with one that does.
bool Prover::proveLoopStatus(Term status) {
  Terms known = facts.about(status), loops;
  Term yes = context.boolean(true);
  for (Term term : scalarsUnder(known))
    if (term.is(Op::Result) && Simplifier::isStatus(term) &&
        solve(known, term, 1, /*keepsModel=*/false)) {
      conclude(Rewrite::SolveClaim, term, yes, relyOn(facts, known));
      loops.push_back(term);
    }
  if (llvm::any_of(loops, [&](Term other) {
        return other == status || matchLoops(other, status);
      }))
    return true;
  if (status[0].is(Op::While))
    return false;

  // A check that holds in every state needs no invariant.
  auto holdsInAnyState = [&] {
    Binder loop = context.open(status[0]);
    Facts::Scope inside(facts, inBounds(context, loop.indices, loop.bounds));
    return prove(loop.body);
  };
  auto holdsUnrolled = [&] {
    Term unrolled = unroll(status), given = yes;
    for (Term other : loops)
      if (Term steps = unroll(other))
        given = given & steps;
    Facts::Scope passed(facts, given);
    return unrolled && prove(unrolled);
  };
  return (holdsInAnyState() || holdsUnrolled()) &&
         conclude(Rewrite::CheckEveryState, status, yes, facts.all());
}

/// The result of a fold, iteration by iteration. Null if there are too many.
Term Prover::unroll(Term result) {
  if (!result.is(Op::Result) || !result[0].is(Op::Fold))
    return {};
  Binder loop(result[0]);
  std::optional<int64_t> trips =
      sizeWithin(context, loop.bounds, options.isThorough ? 1024 : 16);
  if (!trips)
    return {};
  Terms state = loop.inits;
  Term status = context.boolean(true);
  forEachPoint(context, loop.bounds, *trips,
               [&](ArrayRef<Term> point, Term runs) {
                 deadline.check();
                 Terms values(point);
                 values.append(state);
                 Rewriter now(context, loop.variables(), values);
                 status = status & implies(runs, now(loop.body));
                 for (auto [value, step] : llvm::zip_equal(state, loop.steps))
                   value = select(runs, now(step), value);
                 return true;
               });
  state.push_back(status);
  conclude(Rewrite::UnrollLoop, result, state[result.payload()], {});
  return state[result.payload()];
}

/// Replaces each unknown that only one side has by its `expansion`, if any.
bool Prover::expand(Term &a, Term &b, function_ref<Term(Term)> expansion) {
  TermSet inA, inB;
  for (Term unknown : unknownsUnder(a))
    inA.insert(sourceOf(unknown));
  for (Term unknown : unknownsUnder(b))
    inB.insert(sourceOf(unknown));
  auto isUnshared = [&](Term source) {
    return inA.contains(source) != inB.contains(source);
  };
  bool changed = false;
  Rewriter rewriter(
      context,
      [](Term term) {
        return !term.sort().isTensor() && !term.is(Op::Result) &&
               !isBinder(term.op());
      },
      [&](Term term) {
        Term expanded = !term.sort().isTensor() && isUnshared(sourceOf(term))
                            ? expansion(term)
                            : Term();
        changed |= bool(expanded);
        return expanded ? expanded : term;
      });
  a = rewriter(a);
  b = rewriter(b);
  return changed;
}

/// Whether `a` can stand in for `b` wherever that is read.
bool Prover::equalTensors(Term a, Term b) {
  // Where the sizes of `b` do not show, it may be read anywhere.
  if (!b.is(Op::Map)) {
    Terms index;
    for (int d = 0; d < b.sort().rank; ++d)
      index.push_back(context.variable(Sort::index()));
    return equal(read(a, index), read(b, index));
  }
  Terms bounds = Binder(b).bounds, index = context.indicesBelow(bounds);
  if (a.is(Op::Map) && !prove(allEqual(context, Binder(a).bounds, bounds)))
    return false;
  Facts::Scope inside(facts, inBounds(context, index, bounds));
  return equal(read(a, index), read(b, index));
}

/// Loops under a select may match only where its condition is known.
bool Prover::equalByCases(Term a, Term b, Likeness likeness) {
  constexpr unsigned maxDepth = 4;
  Term condition;
  for (Term term : scalarsUnder({a, b}))
    if (term.is(Op::Select) &&
        !(unknownsUnder(term[1]).empty() && unknownsUnder(term[2]).empty()) &&
        (context.isIndexOnly(term[0]) || term == a || term == b ||
         term[0].isClosed()))
      condition = term[0];
  if (!condition || caseDepth == maxDepth)
    return false;
  llvm::SaveAndRestore deeper(caseDepth, caseDepth + 1);
  auto holdsWhere = [&](bool value) {
    Facts::Scope given(facts, value ? condition : ~condition);
    Rewriter decided(
        context,
        [&](Term term) {
          return term != condition && !term.sort().isTensor() &&
                 !term.is(Op::Result);
        },
        [&](Term term) {
          return term == condition ? context.boolean(value) : term;
        });
    return equal(decided(a), decided(b), likeness);
  };
  return holdsWhere(true) && holdsWhere(false) &&
         conclude(Rewrite::SplitCases, a, b, likeness, facts.all());
}

bool Prover::equal(Term a, Term b, Likeness likeness) {
  if (a == b)
    return true;
  if (a.sort() != b.sort())
    return false;
  if (a.sort().isTensor())
    return equalTensors(a, b);
  return equalScalars(a, b, likeness) &&
         conclude(Rewrite::ReplaceEquals, a, b, likeness, facts.all());
}

bool Prover::equalScalars(Term a, Term b, Likeness likeness) {
  if (evaluate(claimEqual(a, b, likeness)) == true)
    return true;

  auto unfoldLarge = [&](Term term) {
    bool isLarge = term.is(Op::Read) && term[0].is(Op::Named) &&
                   !Simplifier::isNamedFold(term);
    return isLarge ? context.instantiate(term[0], term.operands().drop_front())
                   : Term();
  };
  auto unrollSmall = [&](Term term) {
    ArrayRef<Term> index = term.operands().drop_front();
    if (!term.is(Op::Read))
      return unroll(term);
    if (term[0].is(Op::Named)) {
      Term element = context.instantiate(term[0], index);
      return element.is(Op::Result) ? unroll(element) : element;
    }
    Term tensor = unroll(term[0]);
    return tensor ? read(tensor, index) : Term();
  };

  for (bool triedCases = false;;) {
    deadline.check();
    b = unify(a, b);
    if (a == b)
      return true;
    if (expand(a, b, unfoldLarge))
      continue;

    // A difference may vanish in the next fold, but is not chased further.
    Terms ofA = unknownsUnder(a), ofB = unknownsUnder(b);
    unsigned distance = 0;
    for (Term unknown : ofB)
      distance =
          std::max(distance, distanceFromFault.lookup(sourceOf(unknown)));
    faultsSeen = std::max(faultsSeen, distance);
    if (distance > (options.isThorough ? 3 : 1))
      return false;

    if (decide(a, b, likeness))
      return true;
    if (llvm::all_of(
            ofB,
            [&](Term unknown) { return llvm::is_contained(ofA, unknown); }) &&
        ofA.size() == ofB.size())
      return false;
    if (!std::exchange(triedCases, true) && distance == 0 &&
        equalByCases(a, b, likeness))
      return true;
    if (!expand(a, b, unrollSmall))
      return false;
  }
}

} // namespace tosatv
