#include "validator/prove/LockStep.h"

#include "semantics/term/Builder.h"
#include "validator/normal/loops/Reduction.h"
#include "validator/prove/Prover.h"
#include "validator/support/Limits.h"

#include "llvm/ADT/Sequence.h"

namespace tosatv {
namespace {

class LockStep {
public:
  LockStep(Prover &prover, bool isStatus)
      : prover(prover), proof(prover.proof), context(proof.context),
        isStatus(isStatus) {}

  /// Looks for a way to run `b` in step with `a`, and gives the rule that it
  /// took.
  std::optional<Rewrite> align(const Binder &a, const Binder &b);

private:
  Binder following(const Binder &lead, Binder other, ArrayRef<Term> indices);
  bool haveSameTrips(const Binder &a, const Binder &b);
  bool matchReversed(const Binder &a, const Binder &b);
  bool matchRegrouped(const Binder &a, const Binder &b);
  bool agreeAfterFirstStep(const Binder &a, const Binder &b);
  bool matchIterations(const Binder &a, const Binder &b);
  bool matchSteps(const Binder &a, Binder b, ArrayRef<size_t> partners);

  Prover &prover;
  Proof &proof;
  Simplifier &context;
  /// Whether the claim is about the loops' checks, and not their first results.
  bool isStatus;
};

} // namespace

/// `other` as a loop over the domain of `lead`, with `indices` for its own.
Binder LockStep::following(const Binder &lead, Binder other,
                           ArrayRef<Term> indices) {
  Rewriter(context, other.indices, indices)(other);
  other.indices = lead.indices;
  other.bounds = lead.bounds;
  return other;
}

bool LockStep::haveSameTrips(const Binder &a, const Binder &b) {
  return a.bounds.size() == b.bounds.size() &&
         llvm::equal(a.bounds, b.bounds, [&](Term x, Term y) {
           return prover.equal(max(x, 0), max(y, 0));
         });
}

/// Runs some dimensions of `b` backward. The right ones show in the terms at
/// once.
bool LockStep::matchReversed(const Binder &a, const Binder &b) {
  size_t rank = a.bounds.size();
  for (unsigned reversed = 1;
       reversed < 1U << std::min(rank, limits::maxReversed); ++reversed) {
    Terms indices = a.indices;
    for (size_t d = 0; d < std::min(rank, limits::maxReversed); ++d)
      if (reversed >> d & 1)
        indices[d] = a.bounds[d] - 1 - indices[d];
    Binder turned = following(a, b, indices);
    if (context.substitute(turned.steps[0], turned.accumulators,
                           a.accumulators) == a.steps[0] &&
        matchIterations(a, turned))
      return true;
  }
  return false;
}

/// The same iterations, grouped differently. The finer grouping leads.
bool LockStep::matchRegrouped(const Binder &a, const Binder &b) {
  auto isStatic = [&](const Binder &loop) {
    return sizeWithin(context, loop.bounds, INT64_MAX) &&
           llvm::all_of(loop.bounds,
                        [](Term bound) { return bound.isConst(); });
  };
  if (!isStatic(a) || !isStatic(b) ||
      product(context, a.bounds) != product(context, b.bounds))
    return false;
  auto regrouped = [&](const Binder &lead, const Binder &other) {
    Term position = flatten(context, lead.indices, lead.bounds);
    return following(lead, other, unflatten(position, other.bounds));
  };
  return a.bounds.size() >= b.bounds.size()
             ? matchIterations(a, regrouped(a, b))
             : matchIterations(regrouped(b, a), b);
}

std::optional<Rewrite> LockStep::align(const Binder &a, const Binder &b) {
  bool anyOrder =
      !isStatus && Reduction::of(context, a) && Reduction::of(context, b);
  SmallVector<size_t> order = llvm::to_vector(llvm::seq(b.indices.size()));
  for (size_t tried = 0; tried < limits::maxOrders; ++tried) {
    Binder reordered = b;
    for (auto [d, from] : llvm::enumerate(order)) {
      reordered.indices[d] = b.indices[from];
      reordered.bounds[d] = b.bounds[from];
    }
    if (haveSameTrips(a, reordered)) {
      Binder forward = following(a, reordered, a.indices);
      if (anyOrder && matchReversed(a, reordered))
        return Rewrite::MatchReversed;
      if (matchIterations(a, forward))
        return tried == 0 ? Rewrite::MatchInLockStep : Rewrite::MatchReordered;
    } else if (matchRegrouped(a, reordered)) {
      return Rewrite::MatchRegrouped;
    }
    if (!anyOrder || !std::next_permutation(order.begin(), order.end()))
      break;
  }
  return std::nullopt;
}

/// Folds that start apart, as a maximum from -inf and from the lowest finite
/// value, may still meet in their first step.
bool LockStep::agreeAfterFirstStep(const Binder &a, const Binder &b) {
  Terms origin(a.indices.size(), context.index(0));
  auto first = [&](const Binder &loop) {
    Terms values = origin;
    values.append(loop.inits);
    return context.substitute(loop.steps[0], loop.variables(), values);
  };
  return a.op == Op::Fold && a.inits.size() == 1 && a.inits[0].isConst() &&
         b.inits[0].isConst() &&
         prover.prove(inBounds(context, origin, a.bounds)) &&
         prover.equal(first(a), first(b));
}

/// Pairs each accumulator of `b` with one of `a` that starts out equal.
bool LockStep::matchIterations(const Binder &a, const Binder &b) {
  SmallVector<SmallVector<size_t>> choices(b.inits.size());
  for (auto [j, partners] : llvm::enumerate(choices)) {
    // The first accumulator is the result.
    for (size_t i = 0; i < (j == 0 && !isStatus ? 1 : a.inits.size()); ++i)
      if (prover.equal(a.inits[i], b.inits[j]))
        partners.insert(i == j ? partners.begin() : partners.end(), i);
    if (partners.empty())
      return choices.size() == 1 && !isStatus && agreeAfterFirstStep(a, b) &&
             matchSteps(a, b, {0}) &&
             proof.conclude(Rewrite::MatchAfterFirstStep, context.asGiven(a, 0),
                            context.asGiven(b, 0), proof.facts.all());
  }
  int left = limits::maxPairings;
  SmallVector<size_t> chosen;
  std::function<bool()> search = [&] {
    if (chosen.size() == choices.size())
      return --left >= 0 && matchSteps(a, b, chosen);
    for (size_t i : choices[chosen.size()]) {
      chosen.push_back(i);
      if (left > 0 && search())
        return true;
      chosen.pop_back();
    }
    return false;
  };
  return search();
}

/// The step of the induction: equal states stay equal.
bool LockStep::matchSteps(const Binder &a, Binder b,
                          ArrayRef<size_t> partners) {
  Terms shared;
  for (size_t i : partners)
    shared.push_back(a.accumulators[i]);
  Rewriter(context, b.accumulators, shared)(b);

  Facts::Scope inside(proof.facts,
                      inBounds(context, a.indices, a.bounds) & a.body);
  if ((isStatus && !prover.prove(b.body)) ||
      (a.condition && !prover.equal(a.condition, b.condition)))
    return false;
  Facts::Scope running(proof.facts,
                       a.condition ? a.condition : context.boolean(true));
  return llvm::all_of(llvm::zip_equal(partners, b.steps), [&](auto pair) {
    return prover.equal(a.steps[std::get<0>(pair)], std::get<1>(pair));
  });
}

bool matchLoops(Prover &prover, Term resultA, Term resultB) {
  Proof &proof = prover.proof;
  Simplifier &context = proof.context;
  bool isStatus = Simplifier::isStatus(resultA);
  if (resultA[0].op() != resultB[0].op() ||
      isStatus != Simplifier::isStatus(resultB))
    return false;
  std::optional<Rewrite> rule =
      LockStep(prover, isStatus)
          .align(context.open(resultA[0]), context.open(resultB[0]));
  if (!rule)
    return false;
  std::vector<Term> premises = proof.facts.all();
  if (!isStatus)
    return proof.conclude(*rule, resultA, resultB, premises);
  premises.push_back(resultA);
  return proof.conclude(*rule, resultB, context.boolean(true), premises);
}

} // namespace tosatv
