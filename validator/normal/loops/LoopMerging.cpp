// The rules that join the pieces which tiling and peeling leave.

#include "validator/normal/loops/LoopSummarizer.h"

namespace tosatv {

using enum Rewrite;

/// The fold itself, if `term` reads a named one.
static Term withoutName(Simplifier &context, Term term) {
  return Simplifier::isNamedFold(term)
             ? context.instantiate(term[0], term.operands().drop_front())
             : term;
}

/// The fold of one scalar that `term` is the result of, with new variables.
static std::optional<Binder> asSimpleFold(Simplifier &context, Term term) {
  if (!term.is(Op::Result) || !term[0].is(Op::Fold) ||
      Simplifier::isStatus(term) || Binder(term[0]).inits.size() != 1)
    return std::nullopt;
  return context.open(term[0]);
}

/// A fold whose step is a fold is one fold. Over tiles, it is the whole range.
Term LoopSummarizer::mergeNest() {
  Term step = loop.steps[0], old = loop.accumulators[0],
       addend = context.addendOf(step, old);
  constexpr size_t maxDimensions = 4;
  if (addend && loop.indices.size() < maxDimensions)
    addend = withoutName(context, addend);
  std::optional<Binder> inner = asSimpleFold(context, addend ? addend : step);
  if (!inner || inner->steps[0].uses(old) ||
      llvm::any_of(inner->bounds, [&](Term bound) { return bound.uses(old); }))
    return {};
  if (addend ? !isNeutral(Op::Add, inner->inits[0], loop.inits[0]) ||
                   !context.addendOf(inner->steps[0], inner->accumulators[0])
             : inner->inits[0] != old)
    return {};

  Binder merged = *inner;
  merged.inits = loop.inits;
  merged.indices.insert(merged.indices.begin(), loop.indices.begin(),
                        loop.indices.end());
  merged.bounds.insert(merged.bounds.begin(), loop.bounds.begin(),
                       loop.bounds.end());
  auto isRectangular = [&] {
    return llvm::none_of(
        merged.bounds, [&](Term bound) { return bound.usesAny(loop.indices); });
  };
  if (isRectangular())
    return by(addend ? MergeSums : MergeNest, again(merged));

  // Tiles of min(size, total - size * k) elements, from size * k onward. Only
  // a sum may move an outer loop past others to meet its tile.
  for (size_t outer = addend ? 0 : loop.indices.size() - 1;
       outer < loop.indices.size(); ++outer)
    for (size_t d = loop.indices.size();
         d < (addend ? merged.indices.size() : loop.indices.size() + 1); ++d) {
      Term k = merged.indices[outer], length = merged.bounds[d];
      if (!length.is(Op::Min) || !length[1].isConst() ||
          length[1].value() <= 0 || !length.uses(k))
        continue;
      Term size = length[1], total = length[0] + size * k;
      if (total.usesAny(loop.indices))
        continue;
      Term bound = min(total, size * merged.bounds[outer]),
           whole = context.indexBelow(bound);
      Term flat = context.substitute(merged.steps[0], merged.indices[d],
                                     whole - size * k);
      if (flat.uses(k) || llvm::count_if(merged.bounds, [&](Term other) {
                            return other.uses(k);
                          }) != 1)
        continue;
      merged.steps[0] = flat;
      merged.indices[d] = whole;
      merged.bounds[d] = bound;
      merged.indices[outer] = context.index(0);
      merged.bounds[outer] = context.index(1);
    }
  return isRectangular() ? by(MergeTiles, again(merged)) : Term();
}

/// Two dimensions that only ever appear as n * i + j are one.
Term LoopSummarizer::mergeDimensions() {
  for (size_t d = 0; d + 1 < loop.indices.size(); ++d) {
    Term size = loop.bounds[d + 1];
    if (!size.isConst())
      continue;
    Term bound = loop.bounds[d] * size, whole = context.indexBelow(bound);
    Binder merged = with(loop.indices[d + 1], whole - loop.indices[d] * size);
    if (llvm::any_of(merged.steps,
                     [&](Term step) { return step.uses(loop.indices[d]); }))
      continue;
    merged.indices[d + 1] = whole;
    merged.bounds[d + 1] = bound;
    eraseDimension(merged, d);
    return by(MergeDimensions, again(merged));
  }
  return {};
}

/// A fold that goes on where another one stopped is that fold, made longer.
Term LoopSummarizer::mergePeeled() {
  if (loop.indices.size() != 1)
    return {};
  std::optional<Binder> first =
      asSimpleFold(context, withoutName(context, loop.inits[0]));
  if (!first || first->indices.size() != 1 ||
      context.range(first->bounds[0]).low < 0 ||
      context.range(loop.bounds[0]).low < 0)
    return {};
  Binder merged = *first;
  merged.bounds[0] = first->bounds[0] + loop.bounds[0];
  merged.indices[0] = context.indexBelow(merged.bounds[0]);
  merged.steps[0] =
      context.substitute(first->steps[0], first->indices[0], merged.indices[0]);
  Term continued = context.substitute(
      merged.steps[0], merged.variables(),
      {first->bounds[0] + loop.indices[0], loop.accumulators[0]});
  return continued == loop.steps[0] ? by(MergePeeled, again(merged)) : Term();
}

} // namespace tosatv
