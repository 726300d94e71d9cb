// The rules for accumulators whose value follows from the index.
//
// A counter is an accumulator to which each step adds the same amount. If the
// loop goes on only while its counter is below a fixed limit, then
//
//   while(i from a, s from x; i < n: i + c, f(s, i))
//
// is fold(k < ceil((n - a) / c), s from x: f(s, a + c * k)), provided that c is
// positive and that the counter's last value does not wrap.

#include "validator/normal/loops/Counting.h"

#include "semantics/term/Builder.h"
#include "validator/normal/Views.h"
#include "validator/normal/Widening.h"
#include "validator/normal/loops/OpenLoop.h"

namespace tosatv {

using enum Rewrite;

/// What each step adds to accumulator `number`, if that is a counter.
static Term strideOf(const Binder &loop, size_t number) {
  Term counter = loop.accumulators[number], step = loop.steps[number];
  Sort sort = counter.sort();
  if (!(sort.isInt() || sort.isIndex()) || sort.isBool() || step == counter ||
      Linear(step).coefficientOf(counter) != 1)
    return {};
  Term stride = step - counter;
  return stride.usesAny(loop.variables()) ? Term() : stride;
}

/// `counter` after `count` steps.
static Term valueAfter(Term count, Term init, Term stride) {
  return init +
         stride *
             (init.sort().isIndex() ? count : fromIndex(count, init.sort()));
}

Term solveCounters(const OpenLoop &loop) {
  Simplifier &context = loop.context;
  for (auto [number, counter, init] :
       llvm::enumerate(loop.accumulators, loop.inits)) {
    Term stride = strideOf(loop, number);
    if (!stride)
      continue;
    if (number == loop.wanted) {
      Term trips = context.index(1);
      for (Term bound : loop.bounds)
        trips = trips * max(bound, 0);
      return loop.by(SolveCounter, valueAfter(trips, init, stride));
    }
    Term done = flatten(context, loop.indices, loop.bounds);
    return loop.by(SolveCounter, loop.again(loop.with(
                                     counter, valueAfter(done, init, stride))));
  }
  return {};
}

/// Before: fold(i, s from x, p from a: f(s, p), g(i))
/// After:  fold(i, s from x: f(s, i == 0 ? a : g(i - 1)))
/// A pipelined loop carries what it has loaded for the next iteration in this
/// way, and then a is g(-1).
Term recomputeDelayed(const OpenLoop &loop) {
  Simplifier &context = loop.context;
  Term i = loop.indices.back();
  for (auto [number, carried, init, step] :
       llvm::enumerate(loop.accumulators, loop.inits, loop.steps)) {
    if (number == loop.wanted || step.sort().isTensor() ||
        step.usesAny(loop.accumulators) ||
        (loop.indices.size() > 1 && step.usesAny(loop.indices)))
      continue;
    Term value = context.substitute(step, i, i - 1), none = context.index(-1);
    if (context.substitute(step, i, none) != init ||
        !keepsReadsAt(context, step, i, none))
      value = select(loop.isFirstIteration(), init, value);
    return loop.by(RecomputeDelayed, loop.again(loop.with(carried, value)));
  }
  return {};
}

namespace {

/// A condition on a value that moves by `stride` in each iteration, and must
/// stay within `limit`. All are signed integers.
struct Race {
  Term start, stride, limit;
  /// How the value compares to the limit while the loop goes on.
  enum Kind : uint8_t { Below, Above, Apart } kind;
  bool mayEqual;
  /// The least value for which the test is the signed one.
  int64_t least;
};

} // namespace

static std::optional<Race> asRace(Simplifier &context, const Binder &loop,
                                  Term condition) {
  bool isNegated = Simplifier::isNot(condition);
  Term test = isNegated ? condition[0] : condition;
  if (!(test.is(Op::Lt) || test.is(Op::ULt) ||
        (test.is(Op::Eq) && isNegated)) ||
      !test[0].sort().isInt())
    return std::nullopt;
  size_t moving = test[0].usesAny(loop.accumulators) ? 0 : 1;
  Term value = test[moving], limit = test[1 - moving];
  if (limit.usesAny(loop.accumulators))
    return std::nullopt;
  for (auto [number, counter] : llvm::enumerate(loop.accumulators)) {
    Term stride =
        counter.sort() == value.sort() ? strideOf(loop, number) : Term();
    if (!stride || (value - counter).usesAny(loop.accumulators))
      continue;
    Term start = context.substitute(value, counter, loop.inits[number]);
    int64_t least = value.sort().minSigned();
    if (test.is(Op::ULt) && context.range(start).low >= 0 &&
        context.range(limit).low >= 0) {
      least = 0;
    } else if (test.is(Op::ULt)) {
      // Moving both sides by half the range makes the test a signed one.
      start = start + least;
      limit = limit + least;
    }
    return Race{start,
                stride,
                limit,
                test.is(Op::Eq)              ? Race::Apart
                : (moving == 0) != isNegated ? Race::Below
                                             : Race::Above,
                isNegated && !test.is(Op::Eq),
                least};
  }
  return std::nullopt;
}

/// The number of trips, which may be negative, and where that is right.
static std::pair<Term, Term> tripsOf(Simplifier &context, const Race &race) {
  Sort sort = race.start.sort();
  Term start = toIndex(race.start), stride = toIndex(race.stride);
  bool rises = race.kind == Race::Apart ? context.range(stride).high >= 0
                                        : race.kind == Race::Below;
  Term speed = rises ? stride : -stride,
       distance =
           rises ? toIndex(race.limit) - start : start - toIndex(race.limit),
       trips = ceilDiv(distance + race.mayEqual, speed),
       last = start + trips * stride;
  if (race.kind == Race::Apart)
    return {trips, (speed > 0) & (distance >= 0) & eq(distance % speed, 0)};
  Term fits = rises ? last <= sort.maxSigned() : last >= race.least;
  if (speed.isValue(1) && !race.mayEqual)
    fits = context.boolean(true);
  return {trips, (speed > 0) & ((trips <= 0) | fits)};
}

std::optional<CountedLoop> countTrips(Simplifier &context, const Binder &loop) {
  Terms tests = Simplifier::conjuncts(loop.condition);
  for (Term test : tests) {
    std::optional<Race> race = asRace(context, loop, test);
    if (!race)
      continue;
    auto [trips, neverWraps] = tripsOf(context, *race);
    // Once another test fails the state stays, and so that test fails again.
    Binder fold = loop;
    Rewriter passed = assuming(context, test, loop.accumulators);
    passed(fold);
    for (auto [step, old] : llvm::zip_equal(fold.steps, fold.accumulators))
      step = select(fold.condition, step, old);
    fold.op = Op::Fold;
    fold.condition = {};
    fold.bounds = {trips};
    fold.indices = context.indicesBelow(fold.bounds);
    return CountedLoop{
        fold, assuming(context, ~loop.condition, loop.accumulators)(loop.body),
        neverWraps};
  }
  return std::nullopt;
}

Term CountedLoop::result(Simplifier &context, size_t wanted) const {
  if (wanted < fold.inits.size())
    return context.closeLoop(fold, wanted);
  Terms variables, values;
  for (auto [number, accumulator] : llvm::enumerate(fold.accumulators))
    if (lastCheck.uses(accumulator)) {
      variables.push_back(accumulator);
      values.push_back(context.closeLoop(fold, number));
    }
  return context.closeLoop(fold, wanted) &
         context.substitute(lastCheck, variables, values);
}

Term countWhileLoop(const OpenLoop &loop) {
  std::optional<CountedLoop> counted = countTrips(loop.context, loop);
  return counted && counted->neverWraps.isTrue()
             ? loop.by(CountWhileLoop,
                       counted->result(loop.context, loop.wanted))
             : Term();
}

} // namespace tosatv
