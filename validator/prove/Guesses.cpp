#include "validator/prove/Guesses.h"

#include "validator/normal/Views.h"
#include "validator/prove/Unknowns.h"
#include "validator/support/Limits.h"

#include "llvm/Support/SaveAndRestore.h"

namespace tosatv {

Terms likelyPartners(Simplifier &context, Term head, ArrayRef<Term> all) {
  Term source = sourceOf(head);
  // The likeliest partner has the same inputs, under as many loops.
  auto unlikeness = [&](Term other) {
    Term from = sourceOf(other);
    return 2 * (context.inputsOf(from) != context.inputsOf(source)) +
           (context.loopDepth(from) != context.loopDepth(source));
  };
  Terms partners;
  llvm::copy_if(all, std::back_inserter(partners), [&](Term other) {
    return other.sort() == head.sort() &&
           sourceOf(other).is(Op::Opaque) == source.is(Op::Opaque) &&
           (!sourceOf(other).is(Op::Named) || Simplifier::isNamedFold(other));
  });
  llvm::sort(partners, [&](Term x, Term y) {
    return std::pair(unlikeness(x), x.id()) < std::pair(unlikeness(y), y.id());
  });
  while (partners.size() > limits::maxPartners ||
         (partners.size() > limits::maxUnlikelyPartners &&
          unlikeness(partners.back()) > 0))
    partners.pop_back();
  return partners;
}

Term guessCase(Simplifier &context, Term a, Term b) {
  Term condition;
  for (Term term : scalarsUnder({a, b}))
    if (term.is(Op::Select) &&
        !(unknownsUnder(term[1]).empty() && unknownsUnder(term[2]).empty()) &&
        (context.isIndexOnly(term[0]) || term == a || term == b ||
         term[0].isClosed()))
      condition = term[0];
  return condition;
}

Term guessLane(Term a, Term b) {
  Terms loops;
  for (Term unknown : llvm::concat<Term>(unknownsUnder(a), unknownsUnder(b)))
    if (unknown.is(Op::Result) && !unknown.isClosed())
      loops.push_back(unknown);
  llvm::DenseMap<Term, unsigned> numTests;
  for (Term test : postOrder(loops, [](Term term) {
         return !term.isClosed() && !term.sort().isTensor();
       })) {
    if (!test.is(Op::Eq) || test.freeVars().size() != 1)
      continue;
    Term index = test.freeVars()[0], bound = boundOf(index);
    if (bound && bound.isConst() && bound.value() <= limits::maxLanes &&
        (a.uses(index) || b.uses(index)) && ++numTests[index] > 1)
      return index;
  }
  return {};
}

Term guessPiecewiseIndex(Term a, Term b, size_t maxTests) {
  if (a.isClosed() && b.isClosed())
    return {};
  llvm::DenseMap<Term, size_t> numTests;
  for (Term test : scalarsUnder({a, b})) {
    if (!(test.is(Op::Lt) || test.is(Op::Eq)) || !test[0].sort().isIndex() ||
        test.freeVars().size() != 1)
      continue;
    Term index = test.freeVars()[0], bound = boundOf(index);
    // Halving decides only a comparison of the index itself with a number.
    Linear gap = Linear(test[0]).add(test[1], -1);
    if (bound && bound.isConst() && bound.value() > 1 &&
        gap.atoms.size() == 1 && gap.atoms[0].first == index &&
        ++numTests[index] > maxTests)
      return index;
  }
  return {};
}

Term findChoiceInProduct(Term claim) {
  for (Term term : scalarsUnder(claim))
    if ((term.is(Op::Mul) || term.is(Op::Div) || term.is(Op::Rem)) &&
        !term.sort().isFloat() && !term[1].isConst())
      for (Term part : scalarsUnder(term))
        if (part.is(Op::Select) && !part.sort().isTensor())
          return part[0];
  return {};
}

unsigned Faults::distanceOf(ArrayRef<Term> unknowns) {
  unsigned distance = 0;
  for (Term unknown : unknowns)
    distance = std::max(distance, distanceOfMap(sourceOf(unknown)));
  seen = std::max(seen, distance);
  return distance;
}

bool Faults::track(Term map, bool isFold, function_ref<bool()> compare) {
  llvm::SaveAndRestore outer(seen, 0U);
  bool matches = compare();
  if (matches)
    distances.erase(map);
  else if (isFold)
    distances[map] = seen + 1;
  return matches;
}

} // namespace tosatv
