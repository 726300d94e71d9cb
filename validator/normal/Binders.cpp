// Variables, and maps in normal form.
//
// A binder's variables are named by their place and by how deeply binders nest
// inside it. So equal binders are one term, and none captures another's names.

#include "validator/normal/Rewriter.h"

namespace tosatv {

using enum Rewrite;

constexpr uint64_t canonicalName = uint64_t(1) << 63;
constexpr uint64_t changesShape = uint64_t(1) << 62;
constexpr uint64_t placeholderName = uint64_t(1) << 61;
constexpr uint64_t unusedName = uint64_t(1) << 60;

/// A larger map is named, so that its readers stay small. Mostly its arithmetic
/// counts, so that a pad or a reshape on one side does not move the cut.
constexpr size_t maxInlinedArithmetic = 64, maxInlinedNodes = 1024;

static uint64_t nameAt(uint64_t level, uint64_t place) {
  return canonicalName | level << 32 | place;
}

bool Simplifier::keepsShape(Term accumulator) {
  return !(accumulator.payload() & changesShape);
}

Term Simplifier::boundedVariable(uint64_t name, Term bound) {
  // A variable outlives the scope of its bound, so that has to be closed.
  if (!bound.isClosed() || !isIndexOnly(bound)) {
    Wide high = range(bound).high;
    if (high > INT64_MAX)
      return intern(Op::Var, Sort::index(), {}, name);
    bound = index(static_cast<int64_t>(std::max<Wide>(high, 0)));
  }
  return intern(Op::Var, Sort::index(), bound, name);
}

Term Simplifier::indexBelow(Term bound) {
  return range(bound).high <= 1 ? index(0) : boundedVariable(nextName(), bound);
}

Terms Simplifier::indicesBelow(ArrayRef<Term> bounds) {
  Terms indices;
  for (Term bound : bounds)
    indices.push_back(indexBelow(bound));
  return indices;
}

Terms Simplifier::elementIndices(ArrayRef<Term> bounds) {
  Terms indices;
  for (auto [place, bound] : llvm::enumerate(bounds))
    indices.push_back(range(bound).high <= 1
                          ? index(0)
                          : boundedVariable(nameAt(0, place), bound));
  return indices;
}

Term Simplifier::accumulator(Sort sort, bool keeps) {
  return intern(Op::Var, sort, {},
                nextName() | (keeps || !sort.isTensor() ? 0 : changesShape));
}

Term Simplifier::rangedLeaf(Op op, Sort sort, uint64_t payload,
                            Interval values) {
  Sort widest = Sort::integer(sort.width);
  if (sort.isFloat() || sort.isBool() || !values.fits(widest) ||
      values == Interval::of(sort))
    return intern(op, sort, {}, payload);
  Term low = constant(sort, static_cast<int64_t>(values.low));
  Term high = constant(sort, static_cast<int64_t>(values.high));
  return low == high ? low : intern(op, sort, {low, high}, payload);
}

Term Simplifier::placeholder(Term replaced, unsigned number) {
  return rangedLeaf(Op::Var, replaced.sort(), placeholderName | number,
                    range(replaced));
}

Term Simplifier::substitute(Term term, ArrayRef<Term> variables,
                            ArrayRef<Term> values) {
  return Rewriter(*this, variables, values)(term);
}

Term Simplifier::instantiate(Term map, ArrayRef<Term> at) {
  Terms operands{map};
  llvm::append_range(operands, at);
  Term key = intern(Op::Read, map.sort().element(), operands),
       body = map.operands().back();
  if (Term known = inlinedReads.lookup(key))
    return known;
  Terms variables, values;
  for (auto [variable, value] : llvm::zip_equal(boundVars(map), at))
    if (variable != value && body.uses(variable)) {
      variables.push_back(variable);
      values.push_back(value);
    }
  if (map.is(Op::Named))
    journal.unfolded.insert(map);
  if (variables.empty())
    return inlinedReads[key] = body;
  size_t start = fired.size();
  Term element = by(ReadOfMap, substitute(body, variables, values));
  record(start, key, element);
  return inlinedReads[key] = element;
}

Binder Simplifier::open(Term term) {
  Binder binder(term);
  Terms old = binder.variables();
  binder.indices = indicesBelow(binder.bounds);
  for (Term &variable : binder.accumulators)
    variable = accumulatorLike(variable);
  Rewriter(*this, old, binder.variables())(binder);
  return binder;
}

Term Simplifier::asGiven(Binder binder) {
  for (auto [place, variable] : llvm::enumerate(binder.indices))
    if (variable.isConst())
      variable = intern(Op::Var, Sort::index(), {}, unusedName | place);
  return bind(binder);
}

Term Simplifier::asGiven(const Binder &loop, size_t wanted) {
  Term model = wanted < loop.inits.size() ? loop.inits[wanted] : loop.body;
  return intern(Op::Result, model.sort(), asGiven(loop), wanted);
}

Term Simplifier::canonical(Binder binder) {
  Terms old = binder.variables();
  unsigned level = 1;
  bool closed =
      llvm::all_of(binder.bounds, [](Term bound) { return bound.isClosed(); });
  binder.forEachScoped([&](Term part) {
    level = std::max(level, infoOf(part).level + 1U);
    closed &= llvm::all_of(part.freeVars(), [&](Term variable) {
      return llvm::is_contained(old, variable);
    });
  });
  if (closed && !isLoop(binder.op))
    level = 0;

  uint64_t place = 0;
  for (auto [variable, bound] : llvm::zip_equal(binder.indices, binder.bounds))
    variable = boundedVariable(nameAt(level, place++), bound);
  for (Term &variable : binder.accumulators)
    variable =
        intern(Op::Var, variable.sort(), {},
               nameAt(level, place++) | (variable.payload() & changesShape));
  Rewriter rename(*this, old, binder.variables());
  rename.keepsBinders = true;
  rename(binder);
  return by(RenameVariables, bind(binder));
}

/// `body`, as a read of a named map over the indices of `map` that it uses.
Term Simplifier::name(const Binder &map, Term body) {
  Binder named(Op::Named);
  named.body = body;
  for (auto [variable, bound] : llvm::zip_equal(map.indices, map.bounds))
    if (body.uses(variable)) {
      named.indices.push_back(variable);
      named.bounds.push_back(bound);
    }
  return read(canonical(named), named.indices);
}

Term Simplifier::closeMap(const Binder &map) {
  size_t start = fired.size();
  Term result = simplifyMap(map);
  record(start, asGiven(map), result);
  return result;
}

Term Simplifier::simplifyMap(Binder map) {
  bool isAll = map.op == Op::All;
  if (llvm::any_of(map.bounds,
                   [&](Term bound) { return range(bound).high <= 0; }))
    return by(EmptyDomain,
              isAll ? boolean(true)
                    : splat(bits(map.body.sort(), 0), map.bounds.size()));

  if (isAll) {
    // A dimension that the condition ignores only decides whether it applies.
    Term applies = boolean(true);
    size_t rank = map.bounds.size();
    for (size_t d = map.bounds.size(); d-- > 0;)
      if (!map.body.uses(map.indices[d]) &&
          (map.body.isConst() || !map.body.usesAny(map.indices) ||
           map.bounds[d].isConst())) {
        applies = applies & (map.bounds[d] > 0);
        map.bounds.erase(map.bounds.begin() + d);
        map.indices.erase(map.indices.begin() + d);
      }
    if (map.bounds.size() < rank || rank == 0)
      return by(
          DropUnusedDimension,
          implies(applies, map.bounds.empty() ? map.body : closeMap(map)));
  } else if (map.body.isConst()) {
    return by(UniformMap, splat(map.body, map.bounds.size()));
  } else if (map.body.is(Op::Read) && !map.body[0].is(Op::Named) &&
             map.body[0].isClosed() &&
             map.body.operands().drop_front() == ArrayRef(map.indices)) {
    // A variable would not do: it may later become a map of other sizes.
    return by(IdentityMap, map.body[0]);
  }

  bool closed =
      llvm::all_of(map.bounds, [](Term bound) { return bound.isClosed(); }) &&
      llvm::all_of(map.body.freeVars(), [&](Term variable) {
        return llvm::is_contained(map.indices, variable);
      });
  if (!closed)
    return canonical(map);

  // Each fold gets a name, so that it is matched once for all its readers.
  if (infoOf(map.body).level > 0) {
    auto isOutsideFolds = [&](Term term) {
      return infoOf(term).level > 0 && !term.is(Op::Result) &&
             !isBinder(term.op());
    };
    map.body = Rewriter(*this, isOutsideFolds, [&](Term term) {
      bool isFold = term.is(Op::Result) && !term.isClosed() &&
                    !term.sort().isTensor() && !isStatus(term);
      return isFold ? by(NameFold, name(map, term)) : term;
    })(map.body);
  }
  auto isInline = [](Term term) {
    return !isBinder(term.op()) || !term.isClosed();
  };
  if (!isAll && infoOf(map.body).weight > maxInlinedArithmetic) {
    std::vector<Term> nodes = postOrder(map.body, isInline);
    size_t arithmetic = llvm::count_if(nodes, [&](Term term) {
      return isStrict(term.op()) && !isIndexOnly(term);
    });
    if (arithmetic > maxInlinedArithmetic || nodes.size() > maxInlinedNodes)
      map.body = by(NameLargeMap, name(map, map.body));
  }
  return canonical(map);
}

} // namespace tosatv
