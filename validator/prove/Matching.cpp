// Finds, for each fold or loop of `after`, the one of `before` that it equals.

#include "semantics/term/Builder.h"
#include "validator/prove/Prover.h"
#include "validator/prove/Simulation.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Support/SaveAndRestore.h"

namespace tosatv {

static bool isUnknown(Term term) {
  Term source = sourceOf(term);
  return !term.sort().isTensor() &&
         (source.is(Op::Named) || source.is(Op::Result) ||
          source.is(Op::Opaque));
}

Terms unknownsUnder(Term term) {
  Terms unknowns;
  llvm::copy_if(scalarsUnder(term), std::back_inserter(unknowns), isUnknown);
  return unknowns;
}

Term Prover::applyLemma(Term head) {
  Term lemma = head.is(Op::Read) ? lemmas.lookup(head[0]) : Term();
  return lemma ? context.substitute(lemma, boundVars(head[0]),
                                    head.operands().drop_front())
               : Term();
}

/// `b`, with each unknown that equals one of `a` replaced by it. Against a
/// constant, as for a condition, the facts supply the candidates.
Term Prover::unify(Term a, Term b) {
  Terms ofB = unknownsUnder(b), candidates = unknownsUnder(a);
  if (ofB.empty())
    return b;
  TermSet sources;
  for (Term unknown : candidates)
    sources.insert(sourceOf(unknown));
  if (a.isConst())
    for (Term fact : facts.about(b))
      for (Term unknown : unknownsUnder(fact))
        if (!Simplifier::isStatus(unknown) &&
            sources.insert(sourceOf(unknown)).second)
          candidates.push_back(unknown);
  // What `b` has as well needs no partner.
  llvm::erase_if(candidates, [&](Term unknown) {
    return llvm::is_contained(ofB, unknown);
  });

  auto enter = [](Term term) {
    return !term.sort().isTensor() &&
           (isStrict(term.op()) || term.is(Op::Select) || term.is(Op::Read));
  };
  return Rewriter(context, enter, [&](Term term) {
    if (!isUnknown(term) || sources.contains(sourceOf(term)) ||
        Simplifier::isStatus(term))
      return term;
    Term match = applyLemma(term);
    if (!match)
      match = findMatch(term, candidates);
    return match ? match : term;
  })(b);
}

Term Prover::findMatch(Term head, ArrayRef<Term> all) {
  Term source = sourceOf(head);
  if (source.is(Op::Named) && !Simplifier::isNamedFold(head)) {
    // Large maps match only if both were cut at one place. Others get unfolded.
    for (Term other : all)
      if (other.is(Op::Read) && other[0].is(Op::Named) &&
          !Simplifier::isNamedFold(other) && other.sort() == head.sort() &&
          context.loopDepth(source) > 0 &&
          context.loopDepth(other[0]) == context.loopDepth(source) &&
          proveLemma(other, head))
        return applyLemma(head);
    return {};
  }
  // The likeliest partner has the same inputs, under as many loops.
  auto unlikeness = [&](Term other) {
    Term from = sourceOf(other);
    return 2 * (context.inputsOf(from) != context.inputsOf(source)) +
           (context.loopDepth(from) != context.loopDepth(source));
  };
  Terms candidates;
  llvm::copy_if(all, std::back_inserter(candidates), [&](Term other) {
    return other.sort() == head.sort() &&
           sourceOf(other).is(Op::Opaque) == source.is(Op::Opaque) &&
           (!sourceOf(other).is(Op::Named) || Simplifier::isNamedFold(other));
  });
  llvm::sort(candidates, [&](Term x, Term y) {
    return std::pair(unlikeness(x), x.id()) < std::pair(unlikeness(y), y.id());
  });
  constexpr size_t maxUnlikely = 2, maxTried = 12;
  while (candidates.size() > maxTried ||
         (candidates.size() > maxUnlikely && unlikeness(candidates.back()) > 0))
    candidates.pop_back();

  for (Term other : candidates)
    if (Simplifier::isNamedFold(other) && Simplifier::isNamedFold(head) &&
        proveLemma(other, head))
      return applyLemma(head);
  // Two maps that differ somewhere may still agree at these indices.
  if (distanceFromFault.lookup(source) > 1)
    return {};
  for (Term other : candidates) {
    if (source.is(Op::Named) || sourceOf(other).is(Op::Named) ||
        !source.sort().isTensor()) {
      auto unfolded = [&](Term term) {
        return Simplifier::isNamedFold(term)
                   ? context.instantiate(term[0], term.operands().drop_front())
                   : term;
      };
      if (equalUnknowns(unfolded(other), unfolded(head)))
        return other;
    } else if (equalUnknowns(sourceOf(other), source)) {
      return read(sourceOf(other), head.operands().drop_front());
    }
  }
  return {};
}

/// Given reads of two named maps, tries to show that the second map is the
/// first in another layout: the one that takes the one index to the other.
bool Prover::proveLemma(Term a, Term b) {
  Binder first(a[0]), second(b[0]);
  ArrayRef<Term> atA = a.operands().drop_front(),
                 atB = b.operands().drop_front();
  Terms layout(atA.size());
  SmallVector<size_t> restA, restB = llvm::to_vector(llvm::seq(atB.size()));
  for (size_t d = 0; d < atA.size(); ++d) {
    auto *partner = llvm::find_if(restB, [&](size_t e) {
      return atA[d] == atB[e] && first.bounds[d] == second.bounds[e];
    });
    if (partner == restB.end()) {
      restA.push_back(d);
    } else {
      layout[d] = second.indices[*partner];
      restB.erase(partner);
    }
  }
  // The other dimensions must be a reshape of each other.
  auto pick = [](ArrayRef<Term> terms, ArrayRef<size_t> places) {
    return llvm::to_vector<6>(
        llvm::map_range(places, [&](size_t d) { return terms[d]; }));
  };
  Terms sizesA = pick(first.bounds, restA), sizesB = pick(second.bounds, restB),
        rest = pick(second.indices, restB);
  if (sizesA != sizesB) {
    if (product(context, sizesA) != product(context, sizesB) ||
        flatten(context, pick(atA, restA), sizesA) !=
            flatten(context, pick(atB, restB), sizesB))
      return false;
    rest = unflatten(flatten(context, rest, sizesB), sizesA);
  }
  for (auto [d, index] : llvm::zip_equal(restA, rest))
    layout[d] = index;

  Term lemma = read(a[0], layout);
  if (!failedLemmas.insert({lemma, b[0]}).second)
    return false;
  Facts::Scope everywhere(facts);
  llvm::SaveAndRestore outerFaults(faultsSeen, 0U), outerCases(caseDepth, 0U);
  context.journal.unfolded.insert(b[0]);
  if (equal(context.instantiate(a[0], layout), second.body)) {
    conclude(Rewrite::MatchMaps, second.body, lemma, facts.all());
    // The audit follows these, and so must find no cycle.
    if (byId(a[0], b[0]))
      context.journal.lemmas[b[0]] = lemma;
    lemmas[b[0]] = lemma;
    distanceFromFault.erase(b[0]);
    firstUnmatched = firstUnmatched == b[0] ? Term() : firstUnmatched;
    return true;
  }
  if (!Simplifier::isNamedFold(b))
    return false;
  distanceFromFault[b[0]] = faultsSeen + 1;
  if (!firstUnmatched)
    firstUnmatched = b[0];
  return false;
}

bool Prover::equalUnknowns(Term a, Term b) {
  if (a == b)
    return true;
  if (a.sort() != b.sort())
    return false;
  if (a.is(Op::Result) && b.is(Op::Result))
    return matchLoops(a, b);
  return a.is(Op::Opaque) && b.is(Op::Opaque) && a.payload() == b.payload() &&
         llvm::equal(a.operands(), b.operands(),
                     [&](Term x, Term y) { return equal(x, y); }) &&
         conclude(Rewrite::MatchOpaque, a, b, facts.all());
}

/// Whether a fold gives the same result in any order of its iterations.
bool Prover::isUnordered(const Binder &loop) {
  if (loop.steps.size() != 1)
    return false;
  Term step = loop.steps[0], old = loop.accumulators[0];
  if (context.addendOf(step, old))
    return true;
  if (step.is(Op::Select) && !step[0].uses(old) &&
      (step[1] == old || step[2] == old))
    step = step[step[1] == old ? 2 : 1];
  bool associative =
      step.is(Op::Min) || step.is(Op::Max) ||
      (step.sort().isInt() && (step.is(Op::Mul) || step.is(Op::And) ||
                               step.is(Op::Or) || step.is(Op::Xor)));
  if (!associative)
    return false;
  return (step[0] == old && !step[1].uses(old)) ||
         (step[1] == old && !step[0].uses(old));
}

/// Whether two results of loops are equal. For statuses: whether the second
/// holds, given the first.
bool Prover::matchLoops(Term resultA, Term resultB) {
  bool isStatus = Simplifier::isStatus(resultA);
  if (resultA[0].op() != resultB[0].op() ||
      isStatus != Simplifier::isStatus(resultB))
    return false;
  std::optional<Rewrite> rule =
      alignLoops(context.open(resultA[0]), context.open(resultB[0]), isStatus);
  if (!rule)
    return false;
  std::vector<Term> premises = facts.all();
  if (!isStatus)
    return conclude(*rule, resultA, resultB, premises);
  premises.push_back(resultA);
  return conclude(*rule, resultB, context.boolean(true), premises);
}

/// Looks for a way to run `b` in step with `a`, and gives the rule that it
/// took.
std::optional<Rewrite> Prover::alignLoops(const Binder &a, const Binder &b,
                                          bool isStatus) {
  auto withIndices = [&](const Binder &lead, Binder other,
                         ArrayRef<Term> indices) {
    Rewriter(context, other.indices, indices)(other);
    other.indices = lead.indices;
    other.bounds = lead.bounds;
    return other;
  };
  auto sameTrips = [&](Term x, Term y) { return equal(max(x, 0), max(y, 0)); };
  bool anyOrder = !isStatus && isUnordered(a) && isUnordered(b);

  // Tries each order of the dimensions of `b` that is allowed.
  constexpr int maxOrders = 24;
  SmallVector<size_t> order = llvm::to_vector(llvm::seq(b.indices.size()));
  for (int tried = 0; tried < maxOrders; ++tried) {
    Binder c = b;
    for (auto [d, from] : llvm::enumerate(order)) {
      c.indices[d] = b.indices[from];
      c.bounds[d] = b.bounds[from];
    }
    auto isStatic = [](const Binder &loop) {
      return llvm::all_of(loop.bounds,
                          [](Term bound) { return bound.isConst(); });
    };
    if (a.bounds.size() == c.bounds.size() &&
        llvm::equal(a.bounds, c.bounds, sameTrips)) {
      Binder forward = withIndices(a, c, a.indices);
      // Each dimension may also run backward, which shows in the terms at once.
      constexpr size_t maxReversed = 5;
      for (unsigned reversed = 1;
           anyOrder && reversed < 1U << std::min(a.bounds.size(), maxReversed);
           ++reversed) {
        Terms indices = a.indices;
        for (size_t d = 0; d < indices.size(); ++d)
          if (reversed >> d & 1)
            indices[d] = a.bounds[d] - 1 - indices[d];
        Binder turned = withIndices(a, c, indices);
        if (context.substitute(turned.steps[0], turned.accumulators,
                               a.accumulators) == a.steps[0] &&
            matchIterations(a, turned, isStatus))
          return Rewrite::MatchReversed;
      }
      if (matchIterations(a, forward, isStatus))
        return tried == 0 ? Rewrite::MatchInLockStep : Rewrite::MatchReordered;
    } else if (isStatic(a) && isStatic(c) &&
               product(context, a.bounds) == product(context, c.bounds)) {
      // The same iterations, grouped differently. The finer grouping leads.
      auto regrouped = [&](const Binder &lead, const Binder &other) {
        return withIndices(
            lead, other,
            unflatten(flatten(context, lead.indices, lead.bounds),
                      other.bounds));
      };
      if (a.bounds.size() >= c.bounds.size()
              ? matchIterations(a, regrouped(a, c), isStatus)
              : matchIterations(regrouped(c, a), c, isStatus))
        return Rewrite::MatchRegrouped;
    }
    if (!anyOrder || !std::next_permutation(order.begin(), order.end()))
      break;
  }
  return std::nullopt;
}

/// Folds that start apart, as a maximum from -inf and from the lowest finite
/// value, may still meet in their first step.
bool Prover::agreeAfterFirstStep(const Binder &a, const Binder &b) {
  Terms origin(a.indices.size(), context.index(0));
  auto first = [&](const Binder &loop) {
    Terms values = origin;
    values.append(loop.inits);
    return context.substitute(loop.steps[0], loop.variables(), values);
  };
  return a.op == Op::Fold && a.inits.size() == 1 && a.inits[0].isConst() &&
         b.inits[0].isConst() && prove(inBounds(context, origin, a.bounds)) &&
         equal(first(a), first(b));
}

/// Pairs each accumulator of `b` with one of `a` that starts out equal.
bool Prover::matchIterations(const Binder &a, const Binder &b, bool isStatus) {
  SmallVector<SmallVector<size_t>> choices(b.inits.size());
  for (auto [j, partners] : llvm::enumerate(choices)) {
    // The first accumulator is the result.
    for (size_t i = 0; i < (j == 0 && !isStatus ? 1 : a.inits.size()); ++i)
      if (equal(a.inits[i], b.inits[j]))
        partners.insert(i == j ? partners.begin() : partners.end(), i);
    if (partners.empty())
      return choices.size() == 1 && !isStatus && agreeAfterFirstStep(a, b) &&
             matchSteps(a, b, {0}, isStatus) &&
             conclude(Rewrite::MatchAfterFirstStep, context.asGiven(a, 0),
                      context.asGiven(b, 0), facts.all());
  }
  int budget = 16;
  SmallVector<size_t> chosen;
  std::function<bool()> search = [&] {
    if (chosen.size() == choices.size())
      return --budget >= 0 && matchSteps(a, b, chosen, isStatus);
    for (size_t i : choices[chosen.size()]) {
      chosen.push_back(i);
      if (budget > 0 && search())
        return true;
      chosen.pop_back();
    }
    return false;
  };
  return search();
}

/// The step of the induction: equal states stay equal.
bool Prover::matchSteps(const Binder &a, Binder b, ArrayRef<size_t> partners,
                        bool isStatus) {
  Terms shared;
  for (size_t i : partners)
    shared.push_back(a.accumulators[i]);
  Rewriter(context, b.accumulators, shared)(b);

  Facts::Scope inside(facts, inBounds(context, a.indices, a.bounds) & a.body);
  if ((isStatus && !prove(b.body)) ||
      (a.condition && !equal(a.condition, b.condition)))
    return false;
  Facts::Scope running(facts,
                       a.condition ? a.condition : context.boolean(true));
  return llvm::all_of(llvm::zip_equal(partners, b.steps), [&](auto pair) {
    return equal(a.steps[std::get<0>(pair)], std::get<1>(pair));
  });
}

} // namespace tosatv
