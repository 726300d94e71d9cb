#include "validator/prove/Prover.h"

#include "semantics/term/Builder.h"
#include "validator/algebra/Algebra.h"
#include "validator/normal/Views.h"
#include "validator/prove/Extremes.h"
#include "validator/prove/LockStep.h"
#include "validator/prove/Unknowns.h"
#include "validator/prove/induction/Induction.h"
#include "validator/support/Limits.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Support/SaveAndRestore.h"

namespace tosatv {

/// `goal` gets a rewriter that puts a point in place of `indices`.
bool Prover::forAll(ArrayRef<Term> indices, ArrayRef<Term> bounds,
                    function_ref<bool(Rewriter &)> goal) {
  auto at = [&](ArrayRef<Term> point, Term isInside) {
    Facts::Scope inside(proof.facts, isInside);
    Rewriter rewriter(context, indices, point);
    return isInside.isFalse() || goal(rewriter);
  };
  std::optional<int64_t> size =
      sizeWithin(context, bounds, limits::maxSmallDomain);
  // A thorough proof follows a quick one that failed on a symbolic index.
  if (proof.options.isThorough && size && *size <= limits::maxTinyDomain)
    return forEachPoint(context, bounds, *size, at);
  return at(indices, isPointOf(context, indices, bounds)) ||
         (proof.options.isThorough && size &&
          forEachPoint(context, bounds, *size, at));
}

bool Prover::refines(Normal before, Normal after, ArrayRef<Term> shape) {
  clues.openClaim = {};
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
    Facts::Scope defined(proof.facts, at(isDefined));
    return at(isDefined).isFalse() ||
           ((prove(at(staysDefined)) ||
             equal(at(isDefined), at(staysDefined))) &&
            equal(at(a), at(b), Likeness::AsResults));
  });
}

bool Prover::prove(Term claim) {
  context.budget.check();
  if (claim.isTrue() || proof.facts.has(claim))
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
           proof.conclude(Rewrite::ProveForAll, claim, context.boolean(true),
                          proof.facts.all());
  return equal(context.boolean(true), claim);
}

bool Prover::proveQuantified(Term claim) {
  if (claim.is(Op::All)) {
    Binder all = context.open(claim);
    return forAll(all.indices, all.bounds,
                  [&](Rewriter &at) { return prove(at(all.body)); });
  }
  if (auto guarded = asGuarded(claim)) {
    Facts::Scope given(proof.facts,
                       matcher.unify(context.boolean(true), guarded->first));
    return prove(guarded->second);
  }
  return prove(implies(claim[0], claim[1])) &&
         prove(implies(~claim[0], claim[2]));
}

/// A loop passes its checks, and ends, if it keeps step with one that does.
bool Prover::proveLoopStatus(Term status) {
  Terms known = proof.facts.about(status), loops;
  Term yes = context.boolean(true);
  for (Term term : scalarsUnder(known))
    if (term.is(Op::Result) && Simplifier::isStatus(term) &&
        scalars.follows(known, term)) {
      proof.conclude(Rewrite::SolveClaim, term, yes,
                     proof.relyOn(proof.facts, known));
      loops.push_back(term);
    }
  if (llvm::any_of(loops, [&](Term other) {
        return other == status || matchLoops(*this, other, status);
      }))
    return true;
  if (status[0].is(Op::While)) {
    Term counted = proof.narrow(status);
    return !(counted.is(Op::Result) && counted[0].is(Op::While)) &&
           prove(counted);
  }

  // A check that holds in every state needs no invariant.
  auto holdsInAnyState = [&] {
    Binder loop = context.open(status[0]);
    Facts::Scope inside(proof.facts,
                        isPointOf(context, loop.indices, loop.bounds));
    return prove(loop.body);
  };
  auto holdsUnrolled = [&] {
    Term unrolled = proof.unroll(status), given = yes;
    for (Term other : loops)
      if (Term steps = proof.unroll(other))
        given = given & steps;
    Facts::Scope passed(proof.facts, given);
    return unrolled && prove(unrolled);
  };
  if (holdsInAnyState() || holdsUnrolled())
    return proof.conclude(Rewrite::CheckEveryState, status, yes,
                          proof.facts.all());
  llvm::SaveAndRestore deeper(inductionDepth, inductionDepth + 1);
  return inductionDepth <= limits::maxInductionDepth &&
         llvm::any_of(loops, [&](Term other) {
           return followsByInduction(*this, other, status);
         });
}

static bool isScalarPart(Term term) {
  return !term.sort().isTensor() && !term.is(Op::Result) &&
         !isBinder(term.op());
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
  Rewriter rewriter(context, isScalarPart, [&](Term term) {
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

/// What `test` says of the tensor that the selects in `tensor` choose.
static Term ofChosen(Term tensor, function_ref<Term(Term)> test) {
  return tensor.is(Op::Select) ? select(tensor[0], ofChosen(tensor[1], test),
                                        ofChosen(tensor[2], test))
                               : test(tensor);
}

/// Whether, if `a` is a map, `b` is one with the same bounds.
static Term haveOneShape(Term a, Term b) {
  Context &context = a.context();
  return ofChosen(a, [&](Term x) {
    if (!x.is(Op::Map))
      return context.boolean(true);
    return ofChosen(b, [&](Term y) {
      return y.is(Op::Map)
                 ? allEqual(context, Binder(x).bounds, Binder(y).bounds)
                 : context.boolean(false);
    });
  });
}

/// Whether `a` can stand in for `b` wherever that is read.
bool Prover::equalTensors(Term a, Term b) {
  if (!prove(haveOneShape(a, b)))
    return false;
  // Where the sizes of `b` do not show, it may be read anywhere.
  if (!b.is(Op::Map)) {
    Terms index;
    for (int d = 0; d < b.sort().rank; ++d)
      index.push_back(context.variable(Sort::index()));
    return equal(read(a, index), read(b, index));
  }
  Terms bounds = Binder(b).bounds, index = context.indicesBelow(bounds);
  Facts::Scope inside(proof.facts, inBounds(context, index, bounds));
  return equal(read(a, index), read(b, index));
}

/// Loops under a select may match only where its condition is known.
bool Prover::equalByCases(Term a, Term b, Likeness likeness) {
  Term condition = guessCase(context, a, b);
  if (!condition || caseDepth == limits::maxCaseDepth)
    return false;
  llvm::SaveAndRestore deeper(caseDepth, caseDepth + 1);
  auto holdsWhere = [&](bool value) {
    Facts::Scope given(proof.facts, value ? condition : ~condition);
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
         proof.conclude(Rewrite::SplitCases, a, b, likeness, proof.facts.all());
}

bool Prover::equalByLanes(Term a, Term b, Term lane, Likeness likeness) {
  return llvm::all_of(llvm::seq(boundOf(lane).value()),
                      [&](int64_t value) {
                        Facts::Scope given(proof.facts, eq(lane, value));
                        Rewriter at(context, lane, context.index(value));
                        return equal(at(a), at(b), likeness);
                      }) &&
         proof.conclude(Rewrite::SplitLanes, a, b, likeness, proof.facts.all());
}

/// In each half, ranges alone decide the tests of the other half's pieces.
bool Prover::equalByHalves(Term a, Term b, Term index, Likeness likeness) {
  auto holdsFrom = [&](int64_t first, int64_t end) {
    Term inside = context.indexBelow(context.index(end - first)) + first;
    Facts::Scope given(proof.facts, eq(index, inside));
    Rewriter at(context, index, inside);
    return equal(at(a), at(b), likeness);
  };
  // Single pieces mostly match as they are, so it pays to go on.
  llvm::SaveAndRestore<size_t> finer(maxPieces, 0);
  int64_t size = boundOf(index).value();
  return holdsFrom(0, size / 2) && holdsFrom(size / 2, size) &&
         proof.conclude(Rewrite::SplitRange, a, b, likeness, proof.facts.all());
}

bool Prover::mayTryInduction() {
  return proof.options.isThorough ||
         ++numInductions <= limits::maxQuickInductions;
}

/// Wrapping integers form a ring, so their sums distribute and exchange.
bool Prover::equalAsPolynomials(Term a, Term b, Likeness likeness) {
  auto hasIntegerFold = [](Term term) {
    return llvm::any_of(unknownsUnder(term), [](Term unknown) {
      return unknown.sort().isInt() && !unknown.sort().isBool() &&
             (Simplifier::isNamedFold(unknown) || unknown.is(Op::Result));
    });
  };
  Work granted =
      limits::quickIdentityWork * (proof.options.isThorough ? 20 : 1);
  if (inductionDepth > 0 || identityWork >= granted ||
      !(hasIntegerFold(a) || hasIntegerFold(b)))
    return false;
  // It builds terms, but leaves none of them to the rest of the proof.
  llvm::SaveAndRestore exposures(context.numExposures);
  Work start = workSoFar(), left = context.budget.left();
  context.budget = Budget(std::min(left, granted - identityWork));
  bool holds = false;
  try {
    holds = Algebra(context, {.isOverReals = false})
                .areEqual(a, b, context.boolean(true));
  } catch (const OutOfWork &) {
    holds = false;
  }
  identityWork += workSoFar() - start;
  context.budget = Budget(left - std::min(left, workSoFar() - start));
  return holds && proof.conclude(Rewrite::IntegerIdentity, a, b, likeness, {});
}

/// The bounds of the one fold that `term` is, or reads.
static std::optional<Terms> boundsOfFold(Term term) {
  if (Simplifier::isNamedFold(term))
    term = term[0].operands().back();
  return isSimpleFold(term) ? std::optional(Binder(term[0]).bounds)
                            : std::nullopt;
}

bool Prover::equalRegrouped(Term a, Term b, Likeness likeness) {
  if (inductionDepth == limits::maxInductionDepth)
    return false;
  // Folds that run alike and are not in lock step mostly differ.
  if (std::optional<Terms> bounds = boundsOfFold(a);
      !proof.options.isThorough && inductionDepth == 0 && bounds &&
      bounds == boundsOfFold(b) &&
      llvm::all_of(*bounds, std::mem_fn(&Term::isConst)))
    return false;
  llvm::SaveAndRestore deeper(inductionDepth, inductionDepth + 1);
  llvm::SaveAndRestore outerCases(caseDepth, 0U);
  // Out of its map, a fold may show what the facts make of it.
  if (expand(a, b, [&](Term term) {
        return Simplifier::isNamedFold(term)
                   ? context.instantiate(term[0], term.operands().drop_front())
                   : Term();
      }))
    if (Term x = proof.narrow(a), y = proof.narrow(b); x != a || y != b)
      return equal(x, y, likeness);
  return equalByInduction(*this, a, b, likeness);
}

bool Prover::equal(Term a, Term b, Likeness likeness) {
  if (a == b)
    return true;
  if (a.sort() != b.sort())
    return false;
  if (a.sort().isTensor())
    return equalTensors(a, b);
  TermSet unmatched = clues.unmatchedLoops;
  if (!equalScalars(a, b, likeness)) {
    Terms shared = unknownsUnder(a);
    for (Term unknown : unknownsUnder(b))
      if (Term source = sourceOf(unknown);
          source.is(Op::Result) && !llvm::is_contained(shared, unknown))
        clues.unmatchedLoops.insert(source[0]);
    return false;
  }
  clues.unmatchedLoops = std::move(unmatched);
  return proof.conclude(Rewrite::ReplaceEquals, a, b, likeness,
                        proof.facts.all());
}

bool Prover::equalAfresh(Term a, Term b) {
  llvm::SaveAndRestore outerCases(caseDepth, 0U);
  llvm::SaveAndRestore outerInductions(inductionDepth, 0U);
  return equal(a, b);
}

bool Prover::equalScalars(Term a, Term b, Likeness likeness) {
  if (scalars.evaluate(proof.claimEqual(a, b, likeness)) == true)
    return true;

  if (isExtremeFold(a) && isExtremeFold(b))
    if (Term x = proof.unroll(a), y = proof.unroll(b);
        x && y && scalars.equalAsExtremes(x, y, likeness))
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
      return proof.unroll(term);
    if (term[0].is(Op::Named)) {
      Term element = context.instantiate(term[0], index);
      return element.is(Op::Result) ? proof.unroll(element) : element;
    }
    Term tensor = proof.unroll(term[0]);
    return tensor ? context.readExposed(tensor, index) : Term();
  };

  // Where one side has no maps to share, the other's need not go one by one.
  Rewriter unfoldAll(context, isScalarPart, [&](Term term) {
    Term element = unfoldLarge(term);
    return element ? unfoldAll(element) : term;
  });
  if (Terms ofA = unknownsUnder(a), ofB = unknownsUnder(b);
      ofA.empty() != ofB.empty()) {
    Term &folded = ofA.empty() ? b : a;
    folded = unfoldAll(folded);
  }

  for (bool isNarrowed = false, triedCases = false;;) {
    context.budget.check();
    b = matcher.unify(a, b);
    if (a == b)
      return true;
    if (expand(a, b, unfoldLarge))
      continue;

    // A difference may vanish in the next fold, but is not chased further.
    Terms ofA = unknownsUnder(a), ofB = unknownsUnder(b);
    unsigned distance = faults.distanceOf(ofB);
    if (distance > (proof.options.isThorough ? limits::maxThoroughChase
                                             : limits::maxQuickChase))
      return false;

    // A fold that matched nothing as a whole may be a part of one.
    bool isNear = distance <= 1;
    bool sharesUnknowns =
        ofA.size() == ofB.size() && llvm::all_of(ofB, [&](Term unknown) {
          return llvm::is_contained(ofA, unknown);
        });
    if (Term index =
            sharesUnknowns ? guessPiecewiseIndex(a, b, maxPieces) : Term())
      return equalByHalves(a, b, index, likeness);
    if (isNear && !std::exchange(isNarrowed, true)) {
      std::pair given(a, b);
      a = proof.narrow(a);
      b = proof.narrow(b);
      if (given != std::pair(a, b))
        continue;
    }
    if (Term lane = isNear && !sharesUnknowns ? guessLane(a, b) : Term())
      return equalByLanes(a, b, lane, likeness);
    if (!sharesUnknowns && equalAsPolynomials(a, b, likeness))
      return true;
    if (scalars.decide(a, b, likeness))
      return true;
    if (sharesUnknowns && isNear &&
        scalars.decideWithEmptyFolds(a, b, likeness))
      return true;
    if (isNear && !std::exchange(triedCases, true) &&
        ((!sharesUnknowns && equalByCases(a, b, likeness)) ||
         (!ofB.empty() && (distance == 0 || proof.options.isThorough) &&
          equalRegrouped(a, b, likeness))))
      return true;
    if (sharesUnknowns)
      return false;
    if (!expand(a, b, unrollSmall))
      return false;
  }
}

} // namespace tosatv
