// A fold has a closed form if some h of its other accumulators makes each step
// add to h * s something that depends on no accumulator. A plain sum has h = 1.
// In
//
//   m' = max(m, x[k])      s' = s * exp(m - m') + exp(x[k] - m')
//
// h is exp(m), since exp(m') * s' = exp(m) * s + exp(x[k]) for any m and m'. By
// induction, s ends as sum(k: exp(x[k])) / exp(m), for any number of steps.
//
// While a step is expanded, each accumulator is a *state*: an opaque term, of
// which only the classes are known.

#include "semantics/eval/Shapes.h"
#include "validator/algebra/Algebra.h"
#include "validator/normal/Rewriter.h"
#include "validator/normal/Views.h"
#include "validator/normal/loops/Reduction.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace tosatv {

using enum Rewrite;

// The name of a state has this flag, its classes, and a level or a new number.
constexpr uint64_t stateName = uint64_t(1) << 61;
constexpr unsigned classesShift = 48, levelShift = 32;

unsigned Algebra::classesOfState(Term opaque) {
  return opaque.is(Op::Opaque) && opaque.payload() >> 61 == 1
             ? opaque.payload() >> classesShift & 0xff
             : 0;
}

Term Algebra::stateLike(Sort sort, unsigned own, uint64_t name) {
  return context.intern(Op::Opaque, sort, {},
                        stateName | uint64_t(own) << classesShift | name);
}

/// With a `level`, loops that are alike get the same states.
Terms Algebra::statesFor(const Binder &loop, std::optional<uint64_t> level) {
  Terms states;
  SmallVector<unsigned> all =
      options.isOverReals ? classes.enter(loop)
                          : SmallVector<unsigned>(loop.inits.size(), Finite);
  for (auto [place, accumulator] : llvm::enumerate(loop.accumulators))
    states.push_back(
        stateLike(accumulator.sort(), all[place],
                  level ? *level << levelShift | place : context.nextName()));
  return states;
}

class Algebra::LoopSolver {
public:
  LoopSolver(Algebra &algebra, Binder loop, size_t wanted)
      : algebra(algebra), context(algebra.context), loop(std::move(loop)),
        wanted(wanted), states(algebra.statesFor(this->loop, std::nullopt)) {}

  std::optional<Polynomial> solve();

private:
  bool isFree(const Polynomial &polynomial);
  Polynomial wrapped(const Polynomial &polynomial) const;
  std::optional<Polynomial> addUp();
  Terms findWeights(Term step);
  std::optional<Polynomial> rescale(Term weight, Term step);

  Algebra &algebra;
  Simplifier &context;
  Binder loop;
  size_t wanted;
  /// For each accumulator: its value before a step, and after it.
  Terms states, nextStates;
};

bool Algebra::LoopSolver::isFree(const Polynomial &polynomial) {
  return llvm::none_of(algebra.statesIn(polynomial), [&](Term state) {
    return llvm::is_contained(states, state) ||
           llvm::is_contained(nextStates, state);
  });
}

Polynomial Algebra::LoopSolver::wrapped(const Polynomial &polynomial) const {
  Sort sort = states[wanted].sort();
  return sort.isInt() && !sort.isBool() ? polynomial.wrapped(sort.width)
                                        : polynomial;
}

std::optional<Polynomial> Algebra::LoopSolver::addUp() {
  Term step = context.substitute(loop.steps[wanted], loop.accumulators, states);
  Range symbolic, unrolled;
  for (auto [variable, bound] : llvm::zip_equal(loop.indices, loop.bounds)) {
    Range &range =
        bound.isConst() && bound.value() <= algebra.options.maxUnrolled
            ? unrolled
            : symbolic;
    range.variables.push_back(variable);
    range.bounds.push_back(bound);
  }
  Polynomial total;
  bool isSum = forEachIndex(
      llvm::map_to_vector(unrolled.bounds,
                          [](Term bound) { return bound.value(); }),
      [&](ArrayRef<int64_t> point, size_t) {
        Terms values = llvm::map_to_vector<6>(
            point, [&](int64_t i) { return context.index(i); });
        Polynomial added = wrapped(
            algebra.of(context.substitute(step, unrolled.variables, values)) -
            Polynomial(states[wanted]));
        if (!isFree(added) || (step.sort().isBool() && !added.isZero()))
          return false;
        total += algebra.sum(symbolic, added);
        return true;
      });
  if (!isSum)
    return std::nullopt;
  return algebra.by(DistributeSum, algebra.of(loop.inits[wanted]) + total);
}

/// The guesses at h, as terms in `states` and the index. An exponential that
/// takes both values of an accumulator gives one, and so may be scaled by
/// another.
Terms Algebra::LoopSolver::findWeights(Term step) {
  Term one = like(states[wanted], 1);
  Terms weights{one};
  for (Term part :
       postOrder(step, [](Term term) { return !term.is(Op::Named); })) {
    if (!part.is(Op::Math) || part.usesAny(loop.indices))
      continue;
    std::vector<Term> below =
        postOrder(part, [](Term term) { return isStrict(term.op()); });
    if (llvm::any_of(llvm::zip_equal(states, nextStates), [&](auto both) {
          return llvm::is_contained(below, std::get<0>(both)) &&
                 llvm::is_contained(below, std::get<1>(both));
        }))
      weights.push_back(floatCast(
          Rewriter(
              context, [](Term term) { return isStrict(term.op()); },
              [&](Term term) {
                return llvm::is_contained(nextStates, term) ? like(term, 0)
                                                            : term;
              })(part),
          one.sort()));
  }
  for (Term weight : Terms(weights))
    for (Term state : states)
      if (state != states[wanted] && state.sort().isFloat())
        weights.push_back(weight * floatCast(state, one.sort()));
  weights.erase(weights.begin());
  if (loop.indices.size() == 1 && !loop.indices[0].isConst())
    weights.push_back(
        convert(Op::SIToFP, fromIndex(loop.indices[0]), one.sort()));
  return weights;
}

std::optional<Polynomial> Algebra::LoopSolver::rescale(Term weight, Term step) {
  // A guess may not depend on a variable that the step binds.
  for (Term variable : weight.freeVars())
    if (!step.uses(variable))
      return std::nullopt;
  auto at = [&](ArrayRef<Term> values, Term index) {
    Term result = Rewriter(
        context, [](Term term) { return isStrict(term.op()); },
        [&](Term term) {
          const Term *state = llvm::find(states, term);
          return state == states.end() ? term : values[state - states.begin()];
        })(weight);
    return loop.indices.size() == 1
               ? context.substitute(result, loop.indices[0], index)
               : result;
  };
  // Only the states that `at` replaces may be in it.
  if (!isFree(algebra.of(at(loop.inits, context.index(0)))))
    return std::nullopt;
  Polynomial after = algebra.of(at(nextStates, loop.indices[0] + 1)),
             added = algebra.multiply(after, algebra.of(step)) -
                     algebra.multiply(algebra.of(weight),
                                      Polynomial(states[wanted]));
  if (!isFree(added))
    return std::nullopt;

  // If h is never 0, not even at the start, the formula holds for no steps too.
  bool coversNoSteps = !weight.usesAny(loop.indices) &&
                       !(algebra.classes.of(weight) & (Zero | Infinite));
  Terms finals = states;
  std::vector<Term> used = postOrder(weight);
  for (auto [place, final] : llvm::enumerate(finals))
    if (llvm::is_contained(used, final)) {
      final = algebra.stateLike(
          final.sort(),
          classesOfState((coversNoSteps ? states : nextStates)[place]),
          context.nextName());
      Polynomial value = algebra.extended(context.closeLoop(loop, place));
      algebra.finalStates[final.id()] = value;
    }
  Term last = at(finals, max(loop.bounds[0], 1));
  if (algebra.classes.of(last) & (Zero | Infinite))
    return std::nullopt;
  Polynomial start = algebra.of(loop.inits[wanted]),
             total = algebra.multiply(
                 algebra.of(at(loop.inits, context.index(0))), start);
  total += algebra.sum({loop.indices, loop.bounds}, added);
  total = algebra.multiply(total, algebra.power(algebra.of(last), -1));
  return algebra.by(RescaleSum, coversNoSteps
                                    ? total
                                    : algebra.choose(algebra.runs(loop.bounds),
                                                     total, start));
}

std::optional<Polynomial> Algebra::LoopSolver::solve() {
  if (classesOfState(states[wanted]) & Infinite)
    return std::nullopt;
  if (std::optional<Polynomial> total = addUp())
    return total;
  if (!algebra.isReal(states[wanted]))
    return std::nullopt;

  Rewriter withStates(context, loop.accumulators, states);
  TermMap stepOf;
  for (auto [place, state] : llvm::enumerate(states)) {
    Term step = withStates(loop.steps[place]);
    nextStates.push_back(algebra.stateLike(
        state.sort(), algebra.classes.of(step), context.nextName()));
    if (place != wanted && step != state)
      stepOf[step] = nextStates.back();
  }
  Rewriter withNext(
      context,
      [&](Term term) {
        return !stepOf.contains(term) && !term.sort().isTensor();
      },
      [&](Term term) { return stepOf.lookup_or(term, term); });
  Term step = withNext(withStates(loop.steps[wanted]));
  for (Term weight : findWeights(step))
    if (std::optional<Polynomial> total = rescale(weight, step))
      return total;
  return std::nullopt;
}

/// The element of a loop's tensor as a loop over scalars, if it depends only on
/// elements at indices that stay the same. Else null.
Term Algebra::projectLoop(Term result, ArrayRef<Term> index) {
  if (!result[0].is(Op::Fold))
    return {};
  Binder loop = context.open(result[0]), scalar(Op::Fold);
  if (!llvm::all_of(loop.accumulators, Binders::keepsShape))
    return {};
  scalar.indices = loop.indices;
  scalar.bounds = loop.bounds;
  scalar.body = context.boolean(true);

  Terms elements;
  TermMap variableOf;
  Term whole = index.empty() && !result.sort().isTensor()
                   ? loop.accumulators[result.payload()]
                   : read(loop.accumulators[result.payload()], index);
  auto isFixed = [&](Term variable) {
    return whole.uses(variable) || result.uses(variable);
  };
  constexpr size_t maxElements = 8;
  Rewriter project(
      context, [&](Term term) { return term.usesAny(loop.accumulators); },
      [&](Term term) {
        bool isElement =
            !term.sort().isTensor() &&
            llvm::is_contained(loop.accumulators,
                               term.is(Op::Read) ? term[0] : term) &&
            llvm::all_of(term.operands().drop_front(term.is(Op::Read)),
                         [&](Term i) {
                           return !i.usesAny(loop.accumulators) &&
                                  llvm::all_of(i.freeVars(), isFixed);
                         });
        if (isElement && !variableOf.contains(term) &&
            elements.size() < maxElements) {
          elements.push_back(term);
          variableOf[term] =
              context.accumulator(term.sort(), /*keepsShape=*/true);
        }
        return variableOf.lookup_or(term, term);
      });
  project(whole);
  for (size_t next = 0; next < elements.size(); ++next) {
    Term element = elements[next];
    size_t place = llvm::find(loop.accumulators,
                              element.is(Op::Read) ? element[0] : element) -
                   loop.accumulators.begin();
    auto elementOf = [&](Term term) {
      return element.is(Op::Read) ? read(term, element.operands().drop_front())
                                  : term;
    };
    scalar.accumulators.push_back(variableOf[element]);
    scalar.inits.push_back(elementOf(loop.inits[place]));
    scalar.steps.push_back(project(elementOf(loop.steps[place])));
    if (scalar.steps.back().usesAny(loop.accumulators))
      return {};
  }
  return elements.empty() ? Term() : context.closeLoop(scalar, 0);
}

/// Of an `All`, or of a result of a loop, which is read at `index` if it is a
/// tensor. Its parts are the operands of an atom.
Polynomial Algebra::ofAnyBinder(Term term, ArrayRef<Term> index) {
  Binder binder = context.open(term.is(Op::Result) ? term[0] : term);
  // No state that it takes from a loop around it may be one of its own.
  uint64_t level = 1;
  for (Term part :
       postOrder(term, [](Term inner) { return !inner.is(Op::Named); }))
    if (classesOfState(part))
      level = std::max(level, (part.payload() >> levelShift & 0xffff) + 1);
  Terms states = statesFor(binder, level);
  Rewriter(context, binder.accumulators, states)(binder);

  Terms parts(index);
  llvm::append_range(parts, llvm::concat<Term>(binder.inits, binder.steps));
  parts.push_back(binder.body);
  if (binder.condition)
    parts.push_back(binder.condition);
  Definition apply{
      .kind = Definition::Apply,
      .operands = {},
      .sort = term.sort().element(),
      .bounds = binder.bounds,
      .op = binder.op,
      .tags = {term.is(Op::Result) ? term.payload() : 0, index.size(), level},
      .states = states};
  for (Term variable : binder.indices)
    apply.variables.push_back(
        variable.isConst() ? context.variable(Sort::index()) : variable);
  Terms element;
  for (Term part : parts) {
    apply.tags.push_back(part.sort().key());
    while (std::ssize(element) < part.sort().rank)
      apply.variables.push_back(
          element.emplace_back(context.variable(Sort::index())));
    apply.operands.push_back(extended(
        part.sort().isTensor()
            ? read(part, ArrayRef(element).take_front(part.sort().rank))
            : part));
  }
  return by(ApplyToEqual, Polynomial(define(apply).atom));
}

Polynomial Algebra::ofResult(Term result) {
  if (!result[0].is(Op::Fold) || Simplifier::isStatus(result) ||
      !beingSolved.insert(result).second)
    return ofAnyBinder(result, {});
  llvm::scope_exit done([&] { beingSolved.erase(result); });
  Binder loop = context.open(result[0]);
  if (llvm::any_of(loop.inits,
                   [](Term init) { return init.sort().isTensor(); })) {
    Term scalar = projectLoop(result, {});
    return scalar ? extended(scalar) : ofAnyBinder(result, {});
  }

  if (auto own = Reduction::of(context, loop);
      own && isReal(result) && own->combiner.op != Op::Add) {
    Polynomial sign = own->combiner.op == Op::Max ? 1 : -1,
               start = sign * extended(loop.inits[0]);
    return by(CollectExtremes,
              sign * maximum({start, greatest({loop.indices, loop.bounds},
                                              sign * extended(own->element))}));
  }
  if (isReal(result) || result.sort().isInt())
    if (auto total = LoopSolver(*this, loop, result.payload()).solve())
      return *total;

  SmallVector<int64_t> bounds;
  for (Term bound : loop.bounds)
    bounds.push_back(bound.isConst() ? bound.value() : INT32_MAX);
  if (countOf(bounds) > static_cast<uint64_t>(options.maxUnrolled))
    return ofAnyBinder(result, {});
  Terms state = loop.inits;
  forEachIndex(bounds, [&](ArrayRef<int64_t> point, size_t) {
    Terms values = llvm::map_to_vector<6>(
        point, [&](int64_t i) { return context.index(i); });
    values.append(state);
    Rewriter now(context, loop.variables(), values);
    state = llvm::map_to_vector<6>(loop.steps,
                                   [&](Term step) { return now(step); });
    return true;
  });
  return by(UnrollRealLoop, extended(state[result.payload()]));
}

} // namespace tosatv
