#include "validator/obligations/Suspect.h"

#include "semantics/eval/Evaluator.h"
#include "semantics/term/Arithmetic.h"
#include "validator/prove/Unknowns.h"

#include <numeric>
#include <set>

namespace tosatv {
namespace {

/// An output and a claim about it, as functions of one scalar.
class Tail {
public:
  Tail(Simplifier &context, Term variable, Term output, Term claim)
      : context(context), variable(variable), output(output), claim(claim) {}

  /// Bisects each stretch of `values` over which the output changes.
  std::vector<uint64_t> findFaulty(Interval values);

private:
  /// A rank counts through the values of the variable in increasing order.
  uint64_t bitsAt(int64_t rank) const {
    Sort sort = variable.sort();
    return sort.isFloat() && rank < 0 ? ~rank | sort.signBit()
                                      : rank & sort.mask();
  }
  std::vector<uint64_t> evaluate(Term term, ArrayRef<int64_t> ranks);

  Simplifier &context;
  Term variable, output, claim;
};

} // namespace

std::vector<uint64_t> Tail::evaluate(Term term, ArrayRef<int64_t> ranks) {
  Input samples;
  samples.shape = {std::ssize(ranks)};
  samples.generator = [&](uint64_t i) { return bitsAt(ranks[i]); };
  Binder map(Op::Map);
  map.bounds = {context.index(samples.shape[0])};
  map.indices = context.indicesBelow(map.bounds);
  // No symbol of the programs is left in the term, so the first will do.
  Term symbol = context.intern(Op::Symbol, variable.sort().tensor(1), {}, 0);
  map.body = context.substitute(term, variable, read(symbol, map.indices));

  constexpr uint64_t budget = 20'000'000;
  Inputs inputs{samples};
  std::vector<uint64_t> results;
  Evaluator(inputs, budget)
      .forEachElement(context.closeMap(map), samples.shape,
                      [&](Datum datum) { results.push_back(datum.bits); });
  return results;
}

std::vector<uint64_t> Tail::findFaulty(Interval values) {
  // Stretches are split evenly at first, as their ends may agree by chance.
  constexpr size_t maxStretches = 1024;
  using Stretch = std::array<int64_t, 2>;
  std::vector<Stretch> stretches{
      {static_cast<int64_t>(values.low), static_cast<int64_t>(values.high)}};
  std::set<int64_t> faulty;
  for (size_t parts = 1; !stretches.empty();
       parts = std::min(2 * parts, maxStretches)) {
    std::vector<int64_t> ranks;
    for (auto [low, high] : std::exchange(stretches, {})) {
      int64_t middle = std::midpoint(low, high);
      ranks.insert(ranks.end(), {low, middle, middle, high});
    }
    for (auto [rank, holds] : llvm::zip_equal(ranks, evaluate(claim, ranks)))
      if (!holds)
        faulty.insert(rank);

    std::vector<uint64_t> outputs = evaluate(output, ranks);
    for (size_t i = 0; i < ranks.size(); i += 2)
      if (Wide(ranks[i + 1]) - ranks[i] > 1 &&
          (parts < maxStretches || outputs[i] != outputs[i + 1]))
        stretches.push_back({ranks[i], ranks[i + 1]});
    // Small numbers are the likelier ones.
    llvm::sort(stretches, [](Stretch a, Stretch b) {
      return magnitude(a[0]) < magnitude(b[0]);
    });
    stretches.resize(std::min(stretches.size(), maxStretches));
  }
  std::vector<uint64_t> bits;
  for (int64_t rank : faulty)
    bits.push_back(bitsAt(rank));
  return bits;
}

/// The faulty values of `element`, if nothing else bears on the claim.
static std::vector<uint64_t>
faultyValuesOf(Simplifier &context, const OpenClaim &open, Term element) {
  Sort sort = element.sort();
  Term variable = context.variable(sort);
  Rewriter generalize(
      context,
      [&](Term term) {
        return term != element && (isStrict(term.op()) || term.is(Op::Select) ||
                                   term.is(Op::Read));
      },
      [&](Term term) { return term == element ? variable : term; });
  auto isAboutItAlone = [&](Term term) {
    return context.isInputFree(term) && term.freeVars() == ArrayRef(variable);
  };
  Term output = generalize(open.before), other = generalize(open.after),
       claim =
           output.sort().isFloat() ? same(output, other) : eq(output, other);
  if (!isAboutItAlone(output) || !isAboutItAlone(claim))
    return {};
  for (Term fact : open.known)
    if (isAboutItAlone(generalize(fact)))
      claim = implies(generalize(fact), claim);

  Interval ranks = context.range(element);
  if (sort.isFloat()) {
    Wide largest = fromDouble(sort, largestFinite(sort));
    ranks = {~largest, largest};
  }
  try {
    return Tail(context, variable, output, claim).findFaulty(ranks);
  } catch (const OverBudget &) {
    return {};
  }
}

std::optional<Suspect> findSuspect(const Program &before, Simplifier &context,
                                   Normalizer &normalize, const OpenClaim &open,
                                   Indices index, Indices shape) {
  if (!open.before)
    return std::nullopt;
  constexpr size_t maxOps = 32;
  std::vector<Term> parts = scalarsUnder(open.before);
  for (const auto &[value, tensor] :
       llvm::reverse(ArrayRef(before.trace).take_back(maxOps))) {
    Sort sort = tensor.element();
    if (!value.getDefiningOp() || !tensor.data.sort().isTensor() ||
        (sort.isFloat() && !isIEEE(sort)))
      continue;
    Terms sizes;
    for (Term size : tensor.shape)
      sizes.push_back(normalize(size).value);
    if (product(context, sizes) != product(context, shape))
      continue;
    Term element = read(normalize(tensor.data).value,
                        ArrayRef(sizes) == shape
                            ? Terms(index)
                            : unflatten(flatten(context, index, shape), sizes));
    if (element.isConst() || !llvm::is_contained(parts, element))
      continue;
    if (std::vector<uint64_t> faulty = faultyValuesOf(context, open, element);
        !faulty.empty())
      return Suspect{value, tensor, std::move(faulty)};
  }
  return std::nullopt;
}

} // namespace tosatv
