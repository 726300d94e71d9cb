// A definition is closed by giving each index in it a parameter, and by naming
// the parameters and its own variables in an order that depends on its form
// alone. So max(x[i + 1, j], 0) is R[i + 1, j] and max(x[k, l], 0) is R[k, l],
// with one tensor R. An index that also has a variable of the definition keeps
// its form, and each other variable in it gets a parameter.
//
// A new definition may equal an older one in a way that only `vanishes` sees,
// as when a pass has folded its constants. It then gets the older tensor.

#include "semantics/term/Arithmetic.h"
#include "validator/algebra/Algebra.h"
#include "validator/normal/Rewriter.h"
#include "validator/normal/Views.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace tosatv {

// The flags in a name, which no other variable or opaque term has.
constexpr uint64_t parameterName = uint64_t(1) << 59,
                   variableName = uint64_t(1) << 58,
                   markerName = uint64_t(1) << 57,
                   tensorName = uint64_t(1) << 62;

static Terms namesOf(Context &context, uint64_t flag, size_t count) {
  Terms names;
  for (size_t place = 0; place < count; ++place)
    names.push_back(context.intern(Op::Var, Sort::index(), {}, flag | place));
  return names;
}

Terms Algebra::boundNames(size_t count) {
  return namesOf(context, variableName, count);
}

static Terms permuted(ArrayRef<Term> terms, ArrayRef<size_t> order) {
  return llvm::map_to_vector<6>(order, [&](size_t i) { return terms[i]; });
}

const Definition *Algebra::definitionOf(Term atom) const {
  auto found = definitions.find((atom.is(Op::Read) ? atom[0] : atom).id());
  return found == definitions.end() ? nullptr : &found->second;
}

bool Algebra::isDefined(Term atom, Definition::Kind kind) const {
  const Definition *definition = definitionOf(atom);
  return definition && definition->kind == kind;
}

Polynomial Algebra::mapIndices(const Polynomial &polynomial, IndexMap map) {
  auto mapAtom = [&](Term atom) {
    if (atom.is(Op::Read)) {
      Term element = read(
          atom[0], llvm::map_to_vector<6>(atom.operands().drop_front(), map));
      return element.isConst() ? extended(element) : Polynomial(element);
    }
    if (atom.sort().isIndex())
      return of(map(atom));
    if (!atom.sort().isBool() || !context.isIndexOnly(atom))
      return Polynomial(atom);
    if (indexComparedIn(Op::Lt, atom) || indexComparedIn(Op::Eq, atom))
      return of(apply(atom.op(), map(atom[0]), atom[1]));
    return of(context.substitute(atom, atom.freeVars(),
                                 llvm::map_to_vector<6>(atom.freeVars(), map)));
  };
  Polynomial result;
  for (const auto &[monomial, coefficient] : polynomial) {
    context.budget.check();
    Polynomial product = coefficient;
    for (const auto &[atom, exponent] : monomial) {
      Polynomial mapped = mapAtom(atom);
      product =
          product * (mapped.asAtom() ? Monomial{{mapped.asAtom(), exponent}}
                                     : power(mapped, exponent));
    }
    result += product;
  }
  return result;
}

void Algebra::mapIndices(Definition &definition, IndexMap map) {
  for (Polynomial &operand : definition.operands)
    operand = mapIndices(operand, map);
  for (Term &bound : definition.bounds)
    bound = map(bound);
  if (definition.kind == Definition::Maximum ||
      (definition.kind == Definition::Apply && isCommutative(definition.op)))
    llvm::sort(definition.operands);
}

Polynomial Algebra::substitute(const Polynomial &polynomial,
                               ArrayRef<Term> variables,
                               ArrayRef<Term> values) {
  if (variables == values)
    return polynomial;
  Rewriter rewriter(context, variables, values);
  return mapIndices(polynomial, [&](Term index) { return rewriter(index); });
}

void Algebra::substitute(Definition &definition, ArrayRef<Term> variables,
                         ArrayRef<Term> values) {
  Rewriter rewriter(context, variables, values);
  mapIndices(definition, [&](Term index) { return rewriter(index); });
}

Definition Algebra::instantiate(Term atom) {
  Definition definition = *definitionOf(atom);
  Terms old = definition.parameters,
        values(atom.is(Op::Read) ? atom.operands().drop_front()
                                 : ArrayRef<Term>());
  Rewriter atIndex(context, old, values);
  for (auto [variable, bound] :
       llvm::zip(definition.variables, definition.bounds)) {
    old.push_back(variable);
    // A constant would lose the dimension.
    variable = context.indexBelow(atIndex(bound));
    if (variable.isConst())
      variable = context.variable(Sort::index());
    values.push_back(variable);
  }
  substitute(definition, old, values);
  return definition;
}

/// An order of `variables` that does not depend on what they are called. Each
/// is known by the form that the definition has with it alone marked. Ties are
/// broken by the least definition that `names` then give.
SmallVector<size_t> Algebra::orderOf(const Definition &definition,
                                     ArrayRef<Term> variables,
                                     ArrayRef<Term> names) {
  auto order = llvm::to_vector(llvm::seq(variables.size()));
  if (variables.size() < 2)
    return order;
  Terms markers = namesOf(context, markerName, 3);
  auto hashWith = [&](ArrayRef<Term> values, size_t marked) {
    Terms from(variables), to(values);
    for (Term parameter : definition.parameters)
      if (!llvm::is_contained(variables, parameter)) {
        from.push_back(parameter);
        to.push_back(markers[2]);
      }
    Definition renamed = definition;
    substitute(renamed, from, to);
    uint64_t hash = 0;
    for (const Polynomial &operand : renamed.operands)
      hash = scramble(hash + operand.hash());
    for (auto [variable, bound] :
         llvm::zip(definition.variables, renamed.bounds))
      if (variables.data() != definition.variables.data() ||
          (marked < variables.size() && variable == variables[marked]))
        hash += scramble(bound.id());
    return hash;
  };
  SmallVector<uint64_t> signatures;
  for (size_t marked : order) {
    Terms values(variables.size(), markers[0]);
    values[marked] = markers[1];
    signatures.push_back(hashWith(values, marked));
  }
  llvm::sort(order, [&](size_t a, size_t b) {
    return std::pair(signatures[a], a) < std::pair(signatures[b], b);
  });

  auto hashOf = [&](ArrayRef<size_t> candidate) {
    Terms values(variables.size());
    for (auto [place, number] : llvm::enumerate(candidate))
      values[number] = names[place];
    return hashWith(values, variables.size());
  };
  constexpr ptrdiff_t maxTied = 4;
  for (auto *first = order.begin(); first != order.end();) {
    auto *last = std::find_if(first, order.end(), [&](size_t number) {
      return signatures[number] != signatures[*first];
    });
    if (last - first > 1 && last - first <= maxTied) {
      std::pair best(hashOf(order), order);
      while (std::next_permutation(first, last))
        best = std::min(best, std::pair(hashOf(order), order));
      llvm::copy(best.second, order.begin());
    }
    first = last;
  }
  return order;
}

/// Gives the indices that its parameters stand for.
Terms Algebra::close(Definition &definition) {
  Terms arguments;
  TermMap parameterOf;
  auto abstract = [&](Term index) {
    if (!parameterOf.contains(index)) {
      arguments.push_back(index);
      definition.parameters.push_back(parameterOf[index] =
                                          context.variable(Sort::index()));
    }
    return parameterOf[index];
  };
  mapIndices(definition, [&](Term index) {
    if (index.isClosed())
      return index;
    if (index.sort().isIndex() && !index.usesAny(definition.variables))
      return abstract(index);
    Terms others, parameters;
    for (Term variable : index.freeVars())
      if (variable.sort().isIndex() &&
          !llvm::is_contained(definition.variables, variable)) {
        others.push_back(variable);
        parameters.push_back(abstract(variable));
      }
    return context.substitute(index, others, parameters);
  });

  Terms names = boundNames(definition.variables.size());
  if (definition.kind != Definition::Apply) {
    SmallVector<size_t> order =
        orderOf(definition, definition.variables, names);
    definition.variables = permuted(definition.variables, order);
    definition.bounds = permuted(definition.bounds, order);
  }
  substitute(definition, std::exchange(definition.variables, names), names);

  names = namesOf(context, parameterName, arguments.size());
  SmallVector<size_t> order = orderOf(definition, definition.parameters, names);
  substitute(definition,
             permuted(std::exchange(definition.parameters, names), order),
             names);
  return permuted(arguments, order);
}

bool Algebra::isConstant(Term atom) {
  // Unless floats are real numbers, nothing that has one may be evaluated.
  auto isFloat = [](Term term) { return term.sort().kind == Sort::Float; };
  if (!options.isOverReals &&
      ((isFloat(atom) && !definitionOf(atom)) ||
       (atom.is(Op::Read) &&
        llvm::any_of(postOrder(atom.operands().drop_front()), isFloat))))
    return false;
  if (atom.isConst())
    return atom.sort().isFloat() && atom != infinity().asAtom();
  const Definition *definition = definitionOf(atom);
  if (!atom.is(Op::Read))
    return definition && definition->isConstant;
  return (definition ? definition->isConstant : atom[0].is(Op::Table)) &&
         llvm::all_of(atom.operands().drop_front(),
                      [&](Term index) { return context.isInputFree(index); });
}

/// Whether it may be 0 just where something else is not computed.
bool Algebra::mayMask(Term atom) const {
  const Definition *definition = definitionOf(atom);
  return atom.sort().isBool() || atom.sort().isIndex() ||
         (definition && definition->mayBeMasked);
}

Terms Algebra::statesIn(const Polynomial &polynomial) {
  llvm::SetVector<Term, Terms> states;
  for (Term part : postOrder(polynomial.atoms(),
                             [](Term term) { return !term.is(Op::Named); }))
    if (classesOfState(part))
      states.insert(part);
    else if (const Definition *definition = definitionOf(part))
      states.insert_range(definition->states);
  return states.takeVector();
}

void Algebra::describe(Definition &definition) {
  Terms own = std::exchange(definition.states, {});
  std::vector<Polynomial> parts = definition.operands;
  for (Term bound : definition.bounds)
    parts.emplace_back(bound);
  definition.isConstant = definition.kind != Definition::Apply ||
                          (options.isOverReals && isStrict(definition.op) &&
                           definition.sort == Sort::f64());
  for (const Polynomial &part : parts)
    for (Term state : statesIn(part))
      if (!llvm::is_contained(own, state) &&
          !llvm::is_contained(definition.states, state))
        definition.states.push_back(state);
  for (Term bound : definition.bounds) {
    definition.isConstant &= bound.isConst();
    definition.mayBeMasked |= !isSurelyPositive(bound);
  }
  for (const Polynomial &operand : definition.operands)
    for (Term atom : operand.atoms()) {
      definition.mayBeMasked |= mayMask(atom);
      if (isConstant(atom))
        continue;
      definition.isConstant = false;
      if (isDefined(atom, Definition::Sum) || isDefined(atom, Definition::Base))
        llvm::copy(definitionOf(atom)->support,
                   std::inserter(definition.support, definition.support.end()));
      else if (!context.isIndexOnly(atom))
        definition.support.insert((atom.is(Op::Read) ? atom[0] : atom).id());
    }
  definition.mayBeMasked &=
      definition.kind == Definition::Sum || definition.kind == Definition::Base;
  definition.classes = classesOf(definition);
  definition.range = Interval::of(definition.sort);
  if (definition.kind == Definition::Sum) {
    definition.range = rangeOf(definition.operands[0]);
    for (Term bound : definition.bounds)
      definition.range =
          definition.range *
          Interval{0, std::max<Wide>(context.range(bound).high, 0)};
  }
}

static std::vector<uint64_t> headOf(const Definition &definition) {
  std::vector<uint64_t> head{definition.kind,
                             static_cast<uint64_t>(definition.op),
                             definition.sort.key(),
                             definition.isSealed,
                             definition.operands.size(),
                             definition.parameters.size(),
                             definition.variables.size(),
                             definition.tags.size()};
  llvm::append_range(head, definition.tags);
  for (Term bound : definition.bounds)
    head.push_back(bound.id());
  return head;
}

/// An older tensor that equals `definition` within the ranges of `arguments`.
Algebra::Alias Algebra::findAlias(const Definition &definition,
                                  ArrayRef<Term> arguments, Scaling scaling) {
  std::vector<uint64_t> likeness = headOf(definition);
  llvm::append_range(likeness, definition.support);
  Terms at, variables;
  for (Term argument : arguments) {
    Interval range = context.range(argument);
    at.push_back(
        context.rangedLeaf(Op::Var, Sort::index(), context.nextName(), range));
  }
  // A bound that is a parameter would tie the two to one order of them.
  bool hasOrder = llvm::any_of(definition.bounds,
                               [](Term bound) { return !bound.isClosed(); });
  for (auto [place, variable] : llvm::enumerate(definition.variables))
    variables.push_back(place < definition.bounds.size() && !hasOrder
                            ? context.indexBelow(definition.bounds[place])
                            : context.variable(Sort::index()));
  auto operandsOf = [&](Definition closed, Terms values) {
    closed.parameters.append(closed.variables);
    values.append(variables);
    substitute(closed, closed.parameters, values);
    return closed.operands;
  };
  std::vector<Polynomial> own;
  auto matches = [&](ArrayRef<Polynomial> theirs, const Rational &scale) {
    auto same = [&](size_t a, size_t b) {
      return vanishes(own[a] - theirs[b] * scale);
    };
    return llvm::all_of(llvm::seq(own.size()),
                        [&](size_t i) { return same(i, i); }) ||
           (definition.kind == Definition::Maximum && own.size() == 2 &&
            same(0, 1) && same(1, 0));
  };

  constexpr size_t maxCandidates = 6, maxPermuted = 4;
  for (Term tensor :
       Terms(ArrayRef(similar[likeness]).take_back(maxCandidates))) {
    if (own.empty())
      own = operandsOf(definition, at);
    auto order = llvm::to_vector(llvm::seq(arguments.size()));
    do {
      std::vector<Polynomial> theirs =
          operandsOf(*definitionOf(tensor), permuted(at, order));
      if (matches(theirs, 1))
        return {tensor, order};
      if (scaling == Scaling::None || own.back().isZero() ||
          theirs.back().isZero())
        continue;
      Rational scale =
          own.back().begin()->second / theirs.back().begin()->second;
      if (scale != 1 && (scale > 0 || scaling == Scaling::ByAny) &&
          matches(theirs, scale))
        return {tensor, order, scale};
    } while (!hasOrder && order.size() <= maxPermuted &&
             std::next_permutation(order.begin(), order.end()));
  }
  return {};
}

Algebra::Defined Algebra::define(Definition definition, Scaling scaling) {
  Terms arguments = close(definition);
  auto elementOf = [&](Term tensor, ArrayRef<Term> index) {
    return index.empty() ? tensor : read(tensor, index);
  };
  Key key(headOf(definition), definition.operands);
  if (auto found = tensors.find(key); found != tensors.end())
    return {elementOf(found->second, arguments)};
  if (arguments.size() > INT8_MAX)
    throw OutOfWork();
  describe(definition);

  // Sums and constants are compared where they are used.
  bool mayHaveAlias =
      definition.kind != Definition::Sum && !definition.isConstant;
  if (mayHaveAlias) {
    std::vector<Wide> ranges{static_cast<Wide>(scaling)};
    for (Term argument : arguments)
      ranges.insert(ranges.end(), {context.range(argument).low,
                                   context.range(argument).high});
    auto entry = aliases.find({key, ranges});
    Alias alias = entry != aliases.end()
                      ? entry->second
                      : findAlias(definition, arguments, scaling);
    if (alias.tensor) {
      aliases[{key, ranges}] = alias;
      return {elementOf(alias.tensor, permuted(arguments, alias.order)),
              alias.scale};
    }
  }

  Term tensor = context.intern(Op::Opaque,
                               arguments.empty()
                                   ? definition.sort
                                   : definition.sort.tensor(arguments.size()),
                               {}, tensorName | context.nextName());
  if (mayHaveAlias) {
    std::vector<uint64_t> likeness = key.first;
    llvm::append_range(likeness, definition.support);
    similar[likeness].push_back(tensor);
  }
  definitions.emplace(tensor.id(), std::move(definition));
  tensors.emplace(std::move(key), tensor);
  return {elementOf(tensor, arguments)};
}

} // namespace tosatv
