#include "validator/prove/Matching.h"

#include "semantics/term/Builder.h"
#include "validator/prove/Guards.h"
#include "validator/prove/LockStep.h"
#include "validator/prove/Prover.h"
#include "validator/prove/Unknowns.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Support/SaveAndRestore.h"

namespace tosatv {

Term Matcher::applyLemma(Term head, function_ref<bool()> isInside) {
  Term lemma = head.is(Op::Read) ? lemmas.lookup(head[0]) : Term();
  return lemma && isInside() ? context.substitute(lemma, boundVars(head[0]),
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
  llvm::SaveAndRestore replacing(proof.isReplacing, true);
  Guards guards(prover, context, b);
  Rewriter rewriter(context, enter, [&](Term term) {
    if (!isUnknown(term) || sources.contains(sourceOf(term)) ||
        Simplifier::isStatus(term))
      return term;
    auto isInside = [&] { return guards.keepInside(term, rewriter.original); };
    Term match = applyLemma(term, isInside);
    if (!match)
      match = findMatch(term, candidates, isInside);
    proof.hasReplacedLoopTensor |=
        match && (context.hasLoopTensor(term) || context.hasLoopTensor(match));
    return match ? match : term;
  });
  return rewriter(b);
}

/// True of all but a read of a named map, which may be out of bounds where it
/// does not matter.
static Term isInBounds(Term term) {
  Context &context = term.context();
  return term.is(Op::Read) && term[0].is(Op::Named)
             ? inBounds(context, term.operands().drop_front(),
                        Binder(term[0]).bounds)
             : context.boolean(true);
}

Term Matcher::findMatch(Term head, ArrayRef<Term> all,
                        function_ref<bool()> isInside) {
  Term source = sourceOf(head);
  if (source.is(Op::Named) && !Simplifier::isNamedFold(head)) {
    // Large maps match only if both were cut at one place. Others get unfolded.
    for (Term other : all)
      if (other.is(Op::Read) && other[0].is(Op::Named) &&
          !Simplifier::isNamedFold(other) && other.sort() == head.sort() &&
          context.loopDepth(source) > 0 &&
          context.loopDepth(other[0]) == context.loopDepth(source) &&
          proveLemma(other, head))
        return applyLemma(head, isInside);
    return {};
  }
  Terms candidates = likelyPartners(context, head, all);
  for (Term other : candidates)
    if (Simplifier::isNamedFold(other) && Simplifier::isNamedFold(head) &&
        proveLemma(other, head))
      return applyLemma(head, isInside);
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
      // A read must not come to matter where it is out of bounds.
      if (equalUnknowns(unfolded(other), unfolded(head)) &&
          prover.prove(implies(isInBounds(head), isInBounds(other))))
        return other;
    } else if (equalUnknowns(sourceOf(other), source)) {
      return read(sourceOf(other), head.operands().drop_front());
    }
  }
  return {};
}

/// Given reads of two named maps, gives where the first map may have each
/// element of the second. From `A[j, i]` and `B[i, j]` it takes `B[x, y]` for
/// `A[y, x]`, and gives `y, x`. The index is always within the first map.
static std::optional<Terms> findLayout(Simplifier &context, Term a, Term b) {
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
      return std::nullopt;
    rest = unflatten(flatten(context, rest, sizesB), sizesA);
  }
  for (auto [d, index] : llvm::zip_equal(restA, rest))
    layout[d] = index;
  return layout;
}

/// Given reads of two named maps, tries to show that the second map is the
/// first in some layout.
bool Matcher::proveLemma(Term a, Term b) {
  std::optional<Terms> layout = findLayout(context, a, b);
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
  // Of two statuses, a match shows only that the first implies the second.
  if (a.is(Op::Result) && b.is(Op::Result))
    return !Simplifier::isStatus(b) && matchLoops(prover, a, b);
  return a.is(Op::Opaque) && b.is(Op::Opaque) && a.payload() == b.payload() &&
         llvm::equal(a.operands(), b.operands(),
                     [&](Term x, Term y) { return prover.equal(x, y); }) &&
         proof.conclude(Rewrite::MatchOpaque, a, b, proof.facts.all());
}

} // namespace tosatv
