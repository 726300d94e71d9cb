#include "validator/prove/Matching.h"

#include "validator/prove/LockStep.h"
#include "validator/prove/Prover.h"
#include "validator/prove/Unknowns.h"

namespace tosatv {

Term Matcher::applyLemma(Term head) {
  Term lemma = head.is(Op::Read) ? lemmas.lookup(head[0]) : Term();
  return lemma ? context.substitute(lemma, boundVars(head[0]),
                                    head.operands().drop_front())
               : Term();
}

Term Matcher::unify(Term a, Term b) {
  Terms ofB = unknownsUnder(b), candidates = unknownsUnder(a);
  if (ofB.empty())
    return b;
  TermSet sources;
  for (Term unknown : candidates)
    sources.insert(sourceOf(unknown));
  if (a.isConst())
    for (Term fact : proof.facts.about(b))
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

Term Matcher::findMatch(Term head, ArrayRef<Term> all) {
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
  Terms candidates = likelyPartners(context, head, all);
  for (Term other : candidates)
    if (Simplifier::isNamedFold(other) && Simplifier::isNamedFold(head) &&
        proveLemma(other, head))
      return applyLemma(head);
  // Two maps that differ somewhere may still agree at these indices.
  if (faults.distanceOfMap(source) > 1)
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
/// first in some layout.
bool Matcher::proveLemma(Term a, Term b) {
  std::optional<Terms> layout = guessLayout(context, a, b);
  if (!layout)
    return false;
  Term map = b[0], element = Binder(map).body, lemma = read(a[0], *layout);
  if (!triedLemmas.insert({lemma, map}).second)
    return false;

  Facts::Scope everywhere(proof.facts);
  context.journal.unfolded.insert(map);
  bool isFold = Simplifier::isNamedFold(b);
  if (!faults.track(map, isFold, [&] {
        Term partner = context.instantiate(a[0], *layout);
        return prover.equalAfresh(partner, element);
      })) {
    if (isFold && !clues.firstUnmatched)
      clues.firstUnmatched = map;
    return false;
  }
  proof.conclude(Rewrite::MatchMaps, element, lemma, proof.facts.all());
  // The audit follows these, and so must find no cycle.
  if (byId(a[0], map))
    context.journal.lemmas[map] = lemma;
  lemmas[map] = lemma;
  if (clues.firstUnmatched == map)
    clues.firstUnmatched = {};
  return true;
}

bool Matcher::equalUnknowns(Term a, Term b) {
  if (a == b)
    return true;
  if (a.sort() != b.sort())
    return false;
  if (a.is(Op::Result) && b.is(Op::Result))
    return matchLoops(prover, a, b);
  return a.is(Op::Opaque) && b.is(Op::Opaque) && a.payload() == b.payload() &&
         llvm::equal(a.operands(), b.operands(),
                     [&](Term x, Term y) { return prover.equal(x, y); }) &&
         proof.conclude(Rewrite::MatchOpaque, a, b, proof.facts.all());
}

} // namespace tosatv
