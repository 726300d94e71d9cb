// The rules that join the pieces which tiling and peeling leave.

#include "validator/normal/Views.h"
#include "validator/normal/Widening.h"
#include "validator/normal/affine/Constraints.h"
#include "validator/normal/loops/OpenLoop.h"
#include "validator/normal/loops/Reduction.h"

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
  if (!isSimpleFold(term))
    return std::nullopt;
  return context.open(term[0]);
}

/// The same, if only its start may depend on the accumulator of `loop`.
static std::optional<Binder> asInnerFold(const OpenLoop &loop, Term term) {
  std::optional<Binder> inner = asSimpleFold(loop.context, term);
  auto usesOuter = [&](Term part) { return part.uses(loop.accumulators[0]); };
  if (!inner || usesOuter(inner->steps[0]) ||
      llvm::any_of(inner->bounds, usesOuter))
    return std::nullopt;
  return inner;
}

/// The step of `inner`, from the start of `loop` and over the dimensions of
/// both. It is a fold only once `isRectangular` holds.
static Binder nestOf(const OpenLoop &loop, Binder inner) {
  inner.inits = loop.inits;
  inner.indices.insert(inner.indices.begin(), loop.indices.begin(),
                       loop.indices.end());
  inner.bounds.insert(inner.bounds.begin(), loop.bounds.begin(),
                      loop.bounds.end());
  return inner;
}

/// Whether no bound of `nest` depends on an index of `loop`.
static bool isRectangular(const OpenLoop &loop, const Binder &nest) {
  return llvm::none_of(nest.bounds,
                       [&](Term bound) { return bound.usesAny(loop.indices); });
}

/// The two arms, if `bound` is a minimum plus a sum. A constant comes last.
static std::optional<Binary> asMinimum(Term bound) {
  for (auto [atom, coefficient] : Linear(bound).atoms)
    if (atom.is(Op::Min) && coefficient == 1) {
      Term left = bound - atom + atom[0], right = bound - atom + atom[1];
      return left.isConst() ? Binary{right, left} : Binary{left, right};
    }
  return std::nullopt;
}

/// Before: dimensions k < n and j < min(total - size * k, size), and a step
///         f(size * k + j).
/// After:  dimensions k < 1 and i < min(total, size * n), and the step f(i).
/// If:     size is a positive constant, total uses no index of `loop`, and k is
///         used nowhere else.
/// `tile` and `within` are the places of k and j in `nest`, which stays as it
/// is if the rule does not apply.
static void joinTiles(const OpenLoop &loop, Binder &nest, size_t tile,
                      size_t within) {
  Simplifier &context = loop.context;
  Term k = nest.indices[tile], j = nest.indices[within];
  std::optional<Binary> length = asMinimum(nest.bounds[within]);
  if (!length)
    return;
  auto [remaining, size] = *length;
  if (!size.isConst() || size.value() <= 0 || !remaining.uses(k))
    return;
  Term total = remaining + size * k;
  if (total.usesAny(loop.indices))
    return;
  Term bound = min(total, size * nest.bounds[tile]),
       i = context.indexBelow(bound),
       step = context.substitute(nest.steps[0], j, i - size * k);
  if (step.uses(k) || llvm::count_if(nest.bounds, [&](Term other) {
                        return other.uses(k);
                      }) != 1)
    return;
  nest.steps[0] = step;
  nest.indices[within] = i;
  nest.bounds[within] = bound;
  nest.indices[tile] = context.index(0);
  nest.bounds[tile] = context.index(1);
}

/// Before: dimensions k < m and j < (n - k) / c, as for one lane of c.
/// After:  dimensions k < m and j < n / c, with the first bound as a guard.
static void guardLanes(const OpenLoop &loop, Binder &nest, size_t within) {
  Simplifier &context = loop.context;
  Term bound = nest.bounds[within];
  if (!bound.usesAny(loop.indices) ||
      llvm::none_of(Linear(bound).atoms, [&](auto &atom) {
        return atom.first.is(Op::Div) && atom.first.usesAny(loop.indices);
      }))
    return;
  Term longest = context.substitute(
      bound, loop.indices, Terms(loop.indices.size(), context.index(0)));
  if (!Constraints(context).imply(bound <= longest))
    return;
  // The step was simplified for the shorter bound, and stays behind it.
  Term j = context.indexBelow(longest);
  nest.steps[0] = select(
      j < bound, context.substitute(nest.steps[0], nest.indices[within], j),
      nest.accumulators[0]);
  nest.indices[within] = j;
  nest.bounds[within] = longest;
}

/// The result of `nest`, if each of its tiles can be joined.
static Term mergeTiles(const OpenLoop &loop, Binder nest) {
  // In an ordered loop, only neighbouring dimensions can join.
  bool anyOrder = Reduction::of(loop.context, nest).has_value();
  size_t firstInner = loop.indices.size();
  for (size_t tile = 0; tile < firstInner; ++tile)
    for (size_t within = firstInner; within < nest.indices.size(); ++within)
      if (anyOrder || within == tile + 1)
        joinTiles(loop, nest, tile, within);
  for (size_t within = firstInner; anyOrder && within < nest.indices.size();
       ++within)
    guardLanes(loop, nest, within);
  return isRectangular(loop, nest) ? loop.by(MergeTiles, loop.again(nest))
                                   : Term();
}

/// Before: fold(i < m, s from x: fold(j < n, t from s: f(t, i, j)))
/// After:  fold(i < m, j < n, t from x: f(t, i, j))
/// If:     n and f do not use s, and n does not use i or is the length of a
/// tile.
static Term mergeNest(const OpenLoop &loop) {
  std::optional<Binder> inner = asInnerFold(loop, loop.steps[0]);
  if (!inner || inner->inits[0] != loop.accumulators[0])
    return {};
  Binder nest = nestOf(loop, *inner);
  return isRectangular(loop, nest) ? loop.by(MergeNest, loop.again(nest))
                                   : mergeTiles(loop, nest);
}

/// Before: fold(i < m, s from x: s + fold(j < n, t from 0: t + f(i, j)))
/// After:  fold(i < m, j < n, t from x: t + f(i, j))
/// If:     + is any combiner, and n does not use i or is the length of a tile.
/// An inner start z other than 0 joins x, if z + z is z.
static Term mergeReductions(const OpenLoop &loop, Reduction outer) {
  constexpr size_t maxDimensions = 4;
  if (loop.indices.size() < maxDimensions)
    outer.element = withoutName(loop.context, outer.element);
  std::optional<Binder> inner = asInnerFold(loop, outer.element);
  std::optional<Reduction> own;
  if (inner)
    own = Reduction::of(loop.context, *inner);
  if (!own || own->combiner != outer.combiner)
    return {};
  Binder nest = nestOf(loop, *inner);
  Term start = inner->inits[0], &init = nest.inits[0];
  if (!outer.combiner.ignores(start, init)) {
    if (start.usesAny(loop.indices) || outer.combiner(start, start) != start)
      return {};
    init = select(loop.runs(), outer.combiner(init, start), init);
  }
  return isRectangular(loop, nest) ? loop.by(MergeSums, loop.again(nest))
                                   : mergeTiles(loop, nest);
}

Term mergeInnerFold(const OpenLoop &loop) {
  std::optional<Reduction> outer = Reduction::of(loop.context, loop);
  return outer ? mergeReductions(loop, *outer) : mergeNest(loop);
}

/// Before: fold(i < m, j < n, s: f(s, n * i + j))
/// After:  fold(k < m * n, s: f(s, k))
/// If:     n is a constant, and i and j are used nowhere else.
static Term mergePair(const OpenLoop &loop, size_t outer, size_t inner) {
  Term size = loop.bounds[inner];
  if (!size.isConst())
    return {};
  Term bound = loop.bounds[outer] * size,
       whole = loop.context.indexBelow(bound);
  Binder merged =
      loop.with(loop.indices[inner], whole - loop.indices[outer] * size);
  if (llvm::any_of(merged.steps,
                   [&](Term step) { return step.uses(loop.indices[outer]); }))
    return {};
  merged.indices[inner] = whole;
  merged.bounds[inner] = bound;
  eraseDimension(merged, outer);
  return loop.by(MergeDimensions, loop.again(merged));
}

/// Whether some index in the step adds a multiple of `outer` to `inner`.
static bool areAdded(const OpenLoop &loop, size_t outer, size_t inner) {
  Term i = loop.indices[outer], j = loop.indices[inner];
  return llvm::any_of(
      postOrder(loop.steps, [&](Term term) { return term.uses(i); }),
      [&](Term term) {
        return term.is(Op::Add) && term.sort().isIndex() &&
               loop.bounds[inner].isValue(
                   static_cast<int64_t>(Linear(term).coefficientOf(i))) &&
               Linear(term).coefficientOf(j) == 1;
      });
}

Term mergeDimensions(const OpenLoop &loop) {
  size_t rank = loop.indices.size();
  for (size_t d = 0; d + 1 < rank; ++d)
    if (Term merged = mergePair(loop, d, d + 1))
      return merged;
  // A reduction has no order, so any two of its dimensions can join.
  for (size_t outer = 0; outer < rank; ++outer)
    for (size_t inner = 0; inner < rank; ++inner)
      if (inner != outer && inner != outer + 1 &&
          areAdded(loop, outer, inner) && Reduction::of(loop.context, loop))
        if (Term merged = mergePair(loop, outer, inner))
          return merged;
  return {};
}

/// Before: fold(j < n, t from fold(i < m, s from x: f(s, i)): f(t, m + j))
/// After:  fold(i < m + n, s from x: f(s, i))
/// If:     neither m nor n is negative, and no reads cancel in f(t, m + j).
Term mergePeeled(const OpenLoop &loop) {
  Simplifier &context = loop.context;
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
  Term later = first->bounds[0] + loop.indices[0],
       continued = context.substitute(merged.steps[0], merged.variables(),
                                      {later, loop.accumulators[0]});
  return continued == loop.steps[0] && keepsReadsAt(context, merged.steps[0],
                                                    merged.indices[0], later)
             ? loop.by(MergePeeled, loop.again(merged))
             : Term();
}

} // namespace tosatv
