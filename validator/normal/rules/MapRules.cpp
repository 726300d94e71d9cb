#include "validator/normal/rules/MapRules.h"

#include "validator/normal/Rewriter.h"
#include "validator/normal/Views.h"

namespace tosatv {

using enum Rewrite;

/// A larger map is named, so that its readers stay small. Mostly its arithmetic
/// counts, so that a pad or a reshape on one side does not move the cut.
constexpr size_t maxInlinedArithmetic = 64, maxInlinedNodes = 1024;

Term MapRules::instantiate(Term map, ArrayRef<Term> at) {
  Terms operands{map};
  llvm::append_range(operands, at);
  Term key = context.intern(Op::Read, map.sort().element(), operands),
       body = map.operands().back();
  if (Term known = inlinedReads.lookup(key)) {
    context.numExposures += exposingReads.contains(key);
    return known;
  }
  Terms variables, values;
  for (auto [variable, value] : llvm::zip_equal(boundVars(map), at))
    if (variable != value && body.uses(variable)) {
      variables.push_back(variable);
      values.push_back(value);
    }
  if (map.is(Op::Named))
    log.journal.unfolded.insert(map);
  if (variables.empty())
    return inlinedReads[key] = body;
  size_t start = log.begin();
  uint64_t exposures = context.numExposures;
  Term element = by(ReadOfMap, context.substitute(body, variables, values));
  if (context.numExposures != exposures)
    exposingReads.insert(key);
  log.record(start, key, element);
  return inlinedReads[key] = element;
}

Term MapRules::simplifyRead(ArrayRef<Term> operands) {
  Term tensor = operands[0];
  ArrayRef<Term> at = operands.drop_front();
  Sort element = tensor.sort().element();
  std::optional<Select> choice = Select::of(tensor);
  if (!choice)
    return by(ReadOfConstant,
              context.Context::build(Op::Read, element, operands, 0));
  Term key = context.intern(Op::Read, element, operands),
       value = inlinedReads.lookup(key);
  if (!value) {
    value = select(choice->condition, read(choice->then, at),
                   read(choice->otherwise, at));
    inlinedReads[key] = value;
  }
  return by(ReadOfSelect, value);
}

/// `body`, as a read of a named map over the indices of `map` that it uses.
Term MapRules::name(const Binder &map, Term body) {
  Binder named(Op::Named);
  named.body = body;
  for (auto [variable, bound] : llvm::zip_equal(map.indices, map.bounds))
    if (body.uses(variable)) {
      named.indices.push_back(variable);
      named.bounds.push_back(bound);
    }
  return read(binders.canonical(named), named.indices);
}

Term MapRules::close(const Binder &map) {
  size_t start = log.begin();
  Term result = simplify(map);
  log.record(start, binders.asGiven(map), result);
  return result;
}

/// A dimension that the condition ignores only decides whether it applies.
Term MapRules::dropUnusedDimensions(Binder all) {
  Term applies = context.boolean(true);
  size_t rank = all.bounds.size();
  for (size_t d = rank; d-- > 0;)
    if (!all.body.uses(all.indices[d]) &&
        (all.body.isConst() || !all.body.usesAny(all.indices) ||
         all.bounds[d].isConst())) {
      applies = applies & (all.bounds[d] > 0);
      all.bounds.erase(all.bounds.begin() + d);
      all.indices.erase(all.indices.begin() + d);
    }
  if (rank > 0 && all.bounds.size() == rank)
    return {};
  return by(DropUnusedDimension,
            implies(applies, all.bounds.empty() ? all.body : close(all)));
}

/// t, if `map` is tensor(i: t[i]). A variable would not do for t, since it may
/// later become a map of other sizes.
static Term tensorCopiedBy(const Binder &map) {
  if (!map.body.is(Op::Read))
    return {};
  Term tensor = map.body[0];
  bool isCopy = !tensor.is(Op::Named) && tensor.isClosed() &&
                map.body.operands().drop_front() == ArrayRef(map.indices);
  return isCopy ? tensor : Term();
}

static bool hasFreeVariables(const Binder &map) {
  return llvm::any_of(map.bounds,
                      [](Term bound) { return !bound.isClosed(); }) ||
         llvm::any_of(map.body.freeVars(), [&](Term variable) {
           return !llvm::is_contained(map.indices, variable);
         });
}

/// The body of `map`, with a name for each fold, so that the fold is matched
/// once for all its readers.
Term MapRules::nameFolds(const Binder &map) {
  if (facts.of(map.body).level == 0)
    return map.body;
  auto isOutsideFolds = [&](Term term) {
    return facts.of(term).level > 0 && !term.is(Op::Result) &&
           !isBinder(term.op());
  };
  std::vector<Term> parts =
      postOrder(map.body, [](Term term) { return !term.isClosed(); });
  return Rewriter(context, isOutsideFolds, [&](Term term) {
    if (!term.is(Op::Result) || term.isClosed() || term.sort().isTensor() ||
        Simplifier::isStatus(term))
      return term;
    Term named = by(NameFold, name(map, term));
    // A fold that meets its own name shows what that stands for.
    if (llvm::is_contained(parts, named[0]))
      log.journal.unfolded.insert(named[0]);
    return named;
  })(map.body);
}

bool MapRules::isLarge(Term element) {
  if (facts.of(element).weight <= maxInlinedArithmetic)
    return false;
  std::vector<Term> nodes = postOrder(element, [](Term term) {
    return !isBinder(term.op()) || !term.isClosed();
  });
  size_t arithmetic = llvm::count_if(nodes, [&](Term term) {
    return isStrict(term.op()) && !facts.of(term).indexOnly;
  });
  return arithmetic > maxInlinedArithmetic || nodes.size() > maxInlinedNodes;
}

Term MapRules::simplify(Binder map) {
  bool isAll = map.op == Op::All;
  size_t rank = map.bounds.size();
  if (llvm::any_of(map.bounds,
                   [&](Term bound) { return context.range(bound).high <= 0; }))
    return by(EmptyDomain, isAll
                               ? context.boolean(true)
                               : splat(context.bits(map.body.sort(), 0), rank));
  if (isAll) {
    if (Term smaller = dropUnusedDimensions(map))
      return smaller;
  } else if (map.body.isConst()) {
    return by(UniformMap, splat(map.body, rank));
  } else if (Term tensor = tensorCopiedBy(map)) {
    return by(IdentityMap, tensor);
  }

  if (!hasFreeVariables(map)) {
    map.body = nameFolds(map);
    if (!isAll && isLarge(map.body))
      map.body = by(NameLargeMap, name(map, map.body));
  }
  return binders.canonical(map);
}

} // namespace tosatv
