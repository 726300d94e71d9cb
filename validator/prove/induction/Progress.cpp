// If one step reads x[k], and the other reads x[m + 2 * t] and x[m + 2 * t +
// 1], then k is likely to be m + 2 * t as iteration t begins. Where the indices
// say nothing, the size of the steps may.

#include "validator/prove/induction/Progress.h"

#include "semantics/term/Builder.h"
#include "validator/normal/Ordering.h"
#include "validator/normal/Views.h"

namespace tosatv {
namespace {

/// An index in a step, as `start` + `slope` * the first index of its fold.
struct Use {
  Term user;
  size_t place;
  Term start, slope;
};

} // namespace

/// `index` as each loop inside a step begins. `outer` are the other variables.
static Term atFirstIterations(Simplifier &context, Term index,
                              ArrayRef<Term> outer) {
  Terms inner, zeros;
  for (Term variable : index.freeVars())
    if (variable.sort().isIndex() && !llvm::is_contained(outer, variable)) {
      inner.push_back(variable);
      zeros.push_back(context.index(0));
    }
  return context.substitute(index, inner, zeros);
}

static SmallVector<Use> usesIn(Simplifier &context, const Binder &fold) {
  constexpr size_t maxUses = 64;
  Term k = fold.indices[0];
  Terms outer{k};
  for (Term step : fold.steps)
    llvm::copy_if(step.freeVars(), std::back_inserter(outer), [&](Term used) {
      return !llvm::is_contained(fold.indices, used);
    });
  SmallVector<Use> uses;
  for (Term user :
       postOrder(fold.steps, [&](Term term) { return term.uses(k); }))
    for (auto [place, index] : llvm::enumerate(user.operands())) {
      if (user.sort().isIndex() || isBinder(user.op()) ||
          !index.sort().isIndex() || !index.uses(k) ||
          !context.isIndexOnly(index) || uses.size() == maxUses)
        continue;
      auto [multiples, rest] =
          splitMultiples(atFirstIterations(context, index, outer), k);
      Term slope = sumOf(context, multiples), start = sumOf(context, rest);
      if (slope && start && !slope.uses(k) && !start.uses(k))
        uses.push_back({user, place, start, slope});
    }
  return uses;
}

/// Each pair of like uses gives one vote.
static SmallVector<Progress> guessFromIndices(Simplifier &context,
                                              const Binder &fine,
                                              const Binder &coarse) {
  SmallVector<std::pair<Progress, int>> votes;
  SmallVector<Use> coarseUses = usesIn(context, coarse);
  for (const Use &own : usesIn(context, fine))
    for (const Use &other : coarseUses) {
      if (own.user.op() != other.user.op() || own.place != other.place ||
          own.user.sort() != other.user.sort() ||
          (own.user.is(Op::Read) && own.user[0].is(Op::Symbol) &&
           own.user[0] != other.user[0]))
        continue;
      Term gap = other.start - own.start;
      Progress guess{exactQuotient(gap, own.slope),
                     exactQuotient(other.slope, own.slope)};
      if (!guess.first && !gap.isConst())
        guess.first = gap / own.slope;
      if (!guess.first || !guess.stride ||
          context.range(guess.stride).high <= 0 ||
          context.range(guess.first).high < 0)
        continue;
      auto *same = llvm::find_if(
          votes, [&](const auto &vote) { return vote.first == guess; });
      if (same == votes.end())
        votes.emplace_back(guess, 1);
      else
        ++same->second;
    }
  // Each copy of an unrolled body gets as many votes as the first.
  auto rankOf = [](const std::pair<Progress, int> &vote) {
    auto [first, stride] = vote.first;
    return std::tuple(-vote.second, Linear(first).constant, first.id(),
                      stride.id());
  };
  llvm::sort(votes, [&](auto &x, auto &y) { return rankOf(x) < rankOf(y); });
  SmallVector<Progress> guesses;
  for (auto [guess, count] : ArrayRef(votes).take_front(2))
    if (guesses.empty() ||
        (count == votes[0].second && guess.stride != guesses[0].stride))
      guesses.push_back(guess);
  return guesses;
}

/// How often an iteration of a fold runs its innermost step, if it is not cut
/// short, and how many operators of that lie on the way to the accumulator.
static std::pair<Term, int> sizeOfIteration(Simplifier &context, Binder fold) {
  Terms indices = fold.indices;
  Term trips = product(context, ArrayRef(fold.bounds).drop_front());
  while (fold.steps[0].is(Op::Result) && fold.steps[0][0].is(Op::Fold)) {
    fold = Binder(fold.steps[0][0]);
    for (Term bound : fold.bounds) {
      if (bound.is(Op::Min))
        bound = bound[bound[0].usesAny(indices)];
      trips = trips * bound;
    }
    indices.append(fold.indices);
  }
  llvm::DenseMap<Term, int> depths;
  Term old = fold.accumulators[0];
  for (Term term :
       postOrder(fold.steps[0], [&](Term part) { return part.uses(old); })) {
    int depth = 0;
    for (Term operand : term.operands())
      depth = std::max(depth, depths.lookup(operand));
    depths[term] = depth + (term.uses(old) && term != old &&
                            !term.is(Op::Select) && !term.sort().isTensor());
  }
  return {trips.usesAny(indices) ? Term() : trips,
          std::max(depths[fold.steps[0]], 1)};
}

SmallVector<Progress> guessProgress(Simplifier &context, const Binder &fine,
                                    const Binder &coarse, Term reached) {
  // Then only the loops inside differ.
  if (fine.bounds[0] == coarse.bounds[0] &&
      fine.bounds.size() != coarse.bounds.size())
    return {{context.index(0), context.index(1)}};

  if (SmallVector<Progress> guesses = guessFromIndices(context, fine, coarse);
      !guesses.empty())
    return guesses;

  auto [fineTrips, fineDepth] = sizeOfIteration(context, fine);
  auto [coarseTrips, coarseDepth] = sizeOfIteration(context, coarse);
  if (!fineTrips || !coarseTrips || coarseDepth % fineDepth != 0)
    return {};
  Progress bySize{
      reached,
      exactQuotient(coarseTrips * (coarseDepth / fineDepth), fineTrips)};
  if (!bySize.stride)
    return {};
  // One that starts from something else is likelier to do the last iterations.
  if (reached.isValue(0) && coarse.inits != fine.inits)
    bySize.first = fine.bounds[0] - bySize.stride * coarse.bounds[0];
  return {bySize};
}

} // namespace tosatv
