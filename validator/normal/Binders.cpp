// A binder is *open* while rules work on it, and then its variables are new.
// Closing it names each variable by its *place* in the binder and the binder's
// *level*, which is one more than that of any binder in it with free variables.
//
// The invariant is that no binder has the level of an inner one in which one of
// its variables occurs. So no binder captures another's variable. And as a name
// depends on nothing outside its binder, binders that differ only in their
// variables are one term. Writing level.place for a name,
//
//   fold(i < 4, s: fold(j < 3, t from s: t + x[i, j]))
//
// closes from the inside out, whatever i, s, j and t were called, to
//
//   fold(2.0 < 4, 2.1: fold(1.0 < 3, 1.1 from 2.1: 1.1 + x[2.0, 1.0]))
//
// A map without free variables has level 0 instead. No outer variable occurs in
// it, so it may share its names with a map around it.
//
// An index has its bound as an operand, and `Ranges` reads it from there.

#include "validator/normal/Binders.h"

#include "validator/normal/Rewriter.h"

namespace tosatv {

using enum Rewrite;

// The flags in the name of a variable. A name with none is a new one.

/// The rest of the name is a level and a place.
constexpr uint64_t canonicalName = uint64_t(1) << 63;
/// An accumulator whose sizes may change. Each renaming keeps this flag.
constexpr uint64_t changesShape = uint64_t(1) << 62;
/// It stands for a shared subterm in a query.
constexpr uint64_t placeholderName = uint64_t(1) << 61;
/// It fills the place of an index that is known to be 0.
constexpr uint64_t unusedName = uint64_t(1) << 60;

static uint64_t nameAt(uint64_t level, uint64_t place) {
  return canonicalName | level << 32 | place;
}

unsigned Binders::levelOf(Term variable) {
  uint64_t name = variable.payload();
  return name & canonicalName ? static_cast<uint16_t>(name >> 32) : 0;
}

bool Binders::keepsShape(Term accumulator) {
  return !(accumulator.payload() & changesShape);
}

Term Binders::boundedVariable(uint64_t name, Term bound) {
  // A variable outlives the scope of its bound, so that has to be closed.
  if (!bound.isClosed() || !context.isIndexOnly(bound)) {
    Wide high = context.range(bound).high;
    if (high > INT64_MAX)
      return context.intern(Op::Var, Sort::index(), {}, name);
    bound = context.index(static_cast<int64_t>(std::max<Wide>(high, 0)));
  }
  return context.intern(Op::Var, Sort::index(), bound, name);
}

Term Binders::indexBelow(Term bound) {
  return context.range(bound).high <= 1
             ? context.index(0)
             : boundedVariable(context.nextName(), bound);
}

Terms Binders::indicesBelow(ArrayRef<Term> bounds) {
  Terms indices;
  for (Term bound : bounds)
    indices.push_back(indexBelow(bound));
  return indices;
}

Terms Binders::elementIndices(ArrayRef<Term> bounds) {
  Terms indices;
  for (auto [place, bound] : llvm::enumerate(bounds))
    indices.push_back(context.range(bound).high <= 1
                          ? context.index(0)
                          : boundedVariable(nameAt(0, place), bound));
  return indices;
}

Term Binders::accumulator(Sort sort, bool keeps) {
  return context.intern(Op::Var, sort, {},
                        context.nextName() |
                            (keeps || !sort.isTensor() ? 0 : changesShape));
}

Term Binders::rangedLeaf(Op op, Sort sort, uint64_t payload, Interval values) {
  Sort widest = Sort::integer(sort.width);
  if (sort.isFloat() || sort.isBool() || !values.fits(widest) ||
      values == Interval::of(sort))
    return context.intern(op, sort, {}, payload);
  Term low = context.constant(sort, static_cast<int64_t>(values.low));
  Term high = context.constant(sort, static_cast<int64_t>(values.high));
  return low == high ? low : context.intern(op, sort, {low, high}, payload);
}

Term Binders::placeholder(Term replaced, unsigned number) {
  return rangedLeaf(Op::Var, replaced.sort(), placeholderName | number,
                    context.range(replaced));
}

Binder Binders::open(Term term) {
  Binder binder(term);
  Terms old = binder.variables();
  binder.indices = indicesBelow(binder.bounds);
  for (Term &variable : binder.accumulators)
    variable = context.accumulatorLike(variable);
  Rewriter(context, old, binder.variables())(binder);
  return binder;
}

Term Binders::asGiven(Binder binder) {
  for (auto [place, variable] : llvm::enumerate(binder.indices))
    if (variable.isConst())
      variable = context.intern(Op::Var, Sort::index(), {}, unusedName | place);
  return context.bind(binder);
}

Term Binders::asGiven(const Binder &loop, size_t wanted) {
  Term model = wanted < loop.inits.size() ? loop.inits[wanted] : loop.body;
  return context.intern(Op::Result, model.sort(), asGiven(loop), wanted);
}

Term Binders::canonical(Binder binder) {
  Terms old = binder.variables();
  unsigned level = 1;
  SmallVector<unsigned> taken;
  bool closed =
      llvm::all_of(binder.bounds, [](Term bound) { return bound.isClosed(); });
  binder.forEachScoped([&](Term part) {
    level = std::max(level, facts.of(part).level + 1U);
    for (Term variable : part.freeVars())
      if (!llvm::is_contained(old, variable)) {
        closed = false;
        taken.push_back(levelOf(variable));
      }
  });
  // A rule may close a binder while one around it is being renamed.
  while (llvm::is_contained(taken, level))
    ++level;
  if (closed && !isLoop(binder.op))
    level = 0;

  uint64_t place = 0;
  for (auto [variable, bound] : llvm::zip_equal(binder.indices, binder.bounds))
    variable = boundedVariable(nameAt(level, place++), bound);
  for (Term &variable : binder.accumulators)
    variable = context.intern(Op::Var, variable.sort(), {},
                              nameAt(level, place++) |
                                  (variable.payload() & changesShape));
  Rewriter rename(context, old, binder.variables());
  rename.keepsBinders = true;
  rename(binder);
  return by(RenameVariables, context.bind(binder));
}

} // namespace tosatv
