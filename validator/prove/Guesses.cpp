#include "validator/prove/Guesses.h"

#include "semantics/term/Builder.h"
#include "validator/prove/Unknowns.h"
#include "validator/support/Limits.h"

#include "llvm/ADT/Sequence.h"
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

std::optional<Terms> guessLayout(Simplifier &context, Term a, Term b) {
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
