// The solver is never given a quantifier. A fact such as
//
//   all(i < n: x[i] != 0)
//
// reaches it only as instances, at the elements that a goal reads. For a goal
// about x[j + 1], that is `0 <= j + 1 < n => x[j + 1] != 0`.
//
// The invariant is that an instance carries its own guard, and so is true
// whichever values it is given. Finding the values is a guess that can cost a
// proof, and cannot make a wrong one.

#include "validator/prove/Facts.h"

#include "semantics/term/Builder.h"

#include "llvm/ADT/SetVector.h"

namespace tosatv {

bool isQuantified(Term condition) {
  auto isLogic = [](Term term) {
    return term.sort().isBool() &&
           (term.is(Op::And) || term.is(Op::Xor) || term.is(Op::Select));
  };
  return llvm::any_of(postOrder(condition, isLogic), Simplifier::isStatus);
}

std::optional<std::pair<Term, Term>> asGuarded(Term condition) {
  if (!Simplifier::isNot(condition) || !condition[0].is(Op::And))
    return std::nullopt;
  Term guard = like(condition, 1), claim;
  for (Term part : Simplifier::conjuncts(condition[0])) {
    if (!claim && Simplifier::isNot(part) && isQuantified(part))
      claim = part[0];
    else
      guard = guard & part;
  }
  return claim ? std::optional(std::pair(guard, claim)) : std::nullopt;
}

void Facts::assume(Term condition, std::vector<Term> &list) {
  for (Term part : Simplifier::conjuncts(condition))
    if (!part.isTrue())
      list.push_back(part);
}

/// The reads under `roots`, also those in loops, but not those in named maps.
static Terms readsUnder(ArrayRef<Term> roots) {
  Terms reads;
  for (Term term :
       postOrder(roots, [](Term term) { return !term.sort().isTensor(); }))
    if (term.is(Op::Read))
      reads.push_back(term);
  return reads;
}

/// `outer.body` is the guard so far.
void Facts::split(Term condition, Quantified outer,
                  std::vector<Quantified> &parts) {
  for (Term part : Simplifier::conjuncts(condition)) {
    Quantified inner = outer;
    if (part.is(Op::All)) {
      Binder all = context.open(part);
      for (auto [variable, bound] : llvm::zip_equal(all.indices, all.bounds)) {
        inner.body = inner.body & (variable < bound);
        if (variable.is(Op::Var)) {
          inner.variables.push_back(variable);
          inner.bounds.push_back(bound);
        }
      }
      split(all.body, inner, parts);
    } else if (auto guarded = asGuarded(part)) {
      inner.body = inner.body & guarded->first;
      split(guarded->second, inner, parts);
    } else {
      inner.body = implies(inner.body, part);
      if (!inner.variables.empty())
        inner.reads = readsUnder(inner.body);
      parts.push_back(inner);
    }
  }
}

const std::vector<Facts::Quantified> &Facts::partsOf(Term condition) {
  auto [entry, isNew] = splits.try_emplace(condition);
  if (isNew)
    split(condition, {{}, {}, context.boolean(true), {}}, entry->second);
  return entry->second;
}

/// Finds values for a fact's variables: those that make one of its reads one of
/// `reads`, and for the rest, the indices `inScope` with the same bound.
void Facts::instantiate(const Quantified &fact, ArrayRef<Term> reads,
                        ArrayRef<Term> inScope,
                        function_ref<void(ArrayRef<Term>)> found) {
  constexpr int maxCompletions = 24;
  constexpr int64_t maxEnumerated = 8;
  int budget = 0;
  std::function<void(Terms)> complete = [&](Terms values) {
    Term *open = llvm::find(values, Term());
    if (open == values.end()) {
      --budget;
      return found(values);
    }
    Term variable = fact.variables[open - values.begin()],
         bound = fact.bounds[open - values.begin()];
    Terms candidates;
    if (fact.body.uses(variable))
      for (Term index : inScope)
        if (index.sort().isIndex() &&
            (index.operands() == variable.operands() || !bound.isConst()) &&
            !llvm::is_contained(values, index))
          candidates.push_back(index);
    if (candidates.empty())
      for (int64_t i = 0; i < (bound.isConst() && bound.value() <= maxEnumerated
                                   ? bound.value()
                                   : 1);
           ++i)
        candidates.push_back(context.index(i));
    for (Term candidate : candidates)
      if (*open = candidate; budget > 0)
        complete(values);
  };

  bool related = fact.reads.empty();
  for (Term pattern : fact.reads)
    for (Term target : reads) {
      if (pattern[0] != target[0])
        continue;
      related = true;
      Terms values(fact.variables.size());
      for (auto [wanted, actual] : llvm::drop_begin(
               llvm::zip_equal(pattern.operands(), target.operands())))
        for (auto [variable, value] : llvm::zip_equal(fact.variables, values))
          if (wanted.freeVars() == ArrayRef(variable) &&
              (wanted - variable).isClosed())
            value = actual - (wanted - variable);
      // A read inside a loop gives no value outside it.
      for (Term &value : values)
        if (value && !llvm::all_of(value.freeVars(), [&](Term used) {
              return llvm::is_contained(inScope, used);
            }))
          value = {};
      budget = maxCompletions / 4;
      complete(values);
    }
  budget = related ? maxCompletions : 0;
  if (related)
    complete(Terms(fact.variables.size()));
}

Term Facts::instanceAt(const Quantified &fact, ArrayRef<Term> values) {
  // The body was simplified for variables within their own bounds.
  Term applies = context.boolean(true);
  for (auto [variable, value] : llvm::zip_equal(fact.variables, values))
    applies =
        applies & (variable.operands().empty() ? value >= 0
                                               : inBounds(value, variable[0]));
  return implies(applies,
                 context.substitute(fact.body, fact.variables, values));
}

std::array<Terms, 2> Facts::endsOf(const Quantified &fact) {
  Terms last;
  for (Term bound : fact.bounds)
    last.push_back(context.substitute(
        bound - 1, ArrayRef(fact.variables).take_front(last.size()), last));
  return {Terms(last.size(), context.index(0)), last};
}

Terms Facts::aboutIndices() {
  llvm::SetVector<Term> instances;
  for (Term condition : all())
    for (const Quantified &fact : partsOf(condition)) {
      if (!fact.variables.empty() && !context.isIndexOnly(fact.body))
        continue;
      for (const Terms &point : endsOf(fact))
        if (Term instance = instanceAt(fact, point);
            !instance.isTrue() && instances.insert(instance))
          origins[instance] = {condition, context.boolean(true)};
    }
  return Terms(instances.getArrayRef());
}

Terms Facts::about(ArrayRef<Term> goal) {
  constexpr size_t maxInstances = 512;
  llvm::SetVector<Term> inScope, result;
  for (Term term : llvm::concat<const Term>(goal, local))
    inScope.insert_range(term.freeVars());
  Terms reads = readsUnder(goal);

  for (Term condition : llvm::concat<const Term>(local, global)) {
    auto add = [&](Term instance, ArrayRef<Term> values = {}) {
      if (instance.isTrue() || !result.insert(instance))
        return;
      Term where = context.boolean(true);
      for (Term value : values)
        for (Term variable : value.freeVars())
          if (variable.operands().size() == 1)
            where = where & (variable[0] > 0);
      origins[instance] = {condition, where};
    };
    for (const Quantified &fact : partsOf(condition)) {
      if (fact.variables.empty()) {
        add(fact.body);
        continue;
      }
      if (context.isIndexOnly(fact.body))
        for (const Terms &point : endsOf(fact))
          add(instanceAt(fact, point));
      instantiate(fact, reads, inScope.getArrayRef(),
                  [&](ArrayRef<Term> values) {
                    if (result.size() <= maxInstances)
                      add(instanceAt(fact, values), values);
                  });
    }
  }
  return Terms(result.getArrayRef());
}

Terms Facts::atCorners() {
  constexpr int64_t maxPoints = 64;
  Terms instances;
  for (Term condition : all())
    for (const Quantified &fact : partsOf(condition)) {
      auto add = [&](ArrayRef<Term> point) {
        instances.push_back(instanceAt(fact, point));
        origins[instances.back()] = {condition, context.boolean(true)};
      };
      if (Term size = product(context, fact.bounds);
          size.isConst() && size.value() <= maxPoints) {
        for (int64_t position = 0; position < size.value(); ++position)
          add(unflatten(context.index(position), fact.bounds));
        continue;
      }
      for (const Terms &point : endsOf(fact))
        add(point);
    }
  return instances;
}

std::vector<Term> Facts::all() const {
  std::vector<Term> conditions = local;
  llvm::append_range(conditions, global);
  return conditions;
}

} // namespace tosatv
