#include "validator/rounding/WorstError.h"

#include "semantics/spec/Tolerance.h"
#include "semantics/term/Arithmetic.h"
#include "semantics/term/Builder.h"
#include "validator/prove/Unknowns.h"
#include "validator/prove/Valuations.h"

#include <cmath>
#include <fmt/format.h>

namespace tosatv {
namespace {

/// The greatest of some measure so far, and the least input that has it.
struct Record {
  void add(double value, const Valuations::Row &row, size_t lane,
           ArrayRef<Term> leaves);
  void add(const Record &other) {
    if (std::pair(other.worst, input) > std::pair(worst, other.input))
      *this = other;
  }

  double worst = 0;
  SmallVector<uint64_t, 2> input;
};

/// Each thread has its own, on a cache line of its own.
struct alignas(128) Records {
  Record ulps, absolute;
  /// The error, in units of the tolerance.
  Record excess;
};

class ErrorMeter {
public:
  ErrorMeter(const Tolerance &tolerance, Term a, Term b, Term isPoison,
             const Valuations &valuations)
      : tolerance(tolerance), a(a), b(b), isPoison(isPoison),
        valuations(valuations) {}

  /// Gives false if the results are not certain.
  bool measure(const Valuations::Row &row);
  Records total();

private:
  const Tolerance &tolerance;
  Term a, b, isPoison;
  const Valuations &valuations;
  double epsilon = epsilonOf(a.sort()), tiny = smallestNormal(a.sort());
  std::array<Records, 2> records;
};

} // namespace

void Record::add(double value, const Valuations::Row &row, size_t lane,
                 ArrayRef<Term> leaves) {
  // Most inputs of a good approximation tie, so this has to be quick.
  if (value < worst || (value == worst && !input.empty() &&
                        row.of(leaves[0])[lane].bits > input[0]))
    return;
  Record own{value, {}};
  for (Term leaf : leaves)
    own.input.push_back(row.of(leaf)[lane].bits);
  add(own);
}

bool ErrorMeter::measure(const Valuations::Row &row) {
  const Lanes &first = row.of(a), &second = row.of(b),
              &poison = row.of(isPoison);
  if ((unionOfFlags(first) | unionOfFlags(second) | unionOfFlags(poison)) &
      ~Datum::AnyNaN)
    return false;
  bool isDefined =
      llvm::all_of(poison.bits, [](uint64_t bit) { return bit == 0; });
  if (isDefined && first.bits == second.bits)
    return true;
  Sort sort = a.sort();
  Records &own = records[row.thread];
  for (size_t lane = 0; lane < Valuations::rowLength; ++lane) {
    uint64_t before = first[lane].bits, after = second[lane].bits;
    if (before == after && isDefined)
      continue;
    double x = toDouble(sort, before), y = toDouble(sort, after);
    bool isLost = !isDefined && poison[lane].bits;
    if (!isLost && (x == y || (std::isnan(x) && std::isnan(y))))
      continue;
    // The power of two at or below the result.
    constexpr uint64_t exponentBits = uint64_t(0x7ff) << 52;
    double ulp = epsilon *
                 std::bit_cast<double>(
                     std::bit_cast<uint64_t>(std::max(std::abs(x), tiny)) &
                     exponentBits),
           gap = std::abs(x - y);
    if (isLost || !std::isfinite(gap)) {
      gap = INFINITY;
      ulp = 1;
    }
    double allowed = tolerance.around(ulp);
    if ((gap < own.absolute.worst && gap < own.ulps.worst * ulp &&
         (gap <= allowed || gap < own.excess.worst * allowed)) ||
        !row.counts(lane))
      continue;
    own.ulps.add(gap / ulp, row, lane, valuations.leaves);
    own.absolute.add(gap, row, lane, valuations.leaves);
    if (gap > allowed)
      own.excess.add(gap / allowed, row, lane, valuations.leaves);
  }
  return true;
}

Records ErrorMeter::total() {
  for (Record Records::*measure :
       {&Records::ulps, &Records::absolute, &Records::excess})
    (records[0].*measure).add(records[1].*measure);
  return records[0];
}

static std::string textOf(Sort sort, uint64_t bits) {
  return sort.isFloat() ? fmt::format("{:.9g}", toDouble(sort, bits))
                        : fmt::format("{}", numberOf(sort, bits));
}

/// Keeps the greater error in each measure, over all results.
static void report(const Records &found, ArrayRef<Term> leaves,
                   ErrorBounds &bounds) {
  WorstError &worst = bounds.worst ? *bounds.worst : bounds.worst.emplace();
  auto keep = [&](const Record &record, std::string &error,
                  std::vector<std::string> &at) {
    if (!error.empty() && std::strtod(error.c_str(), nullptr) >= record.worst)
      return;
    error = fmt::format("{:.9g}", record.worst);
    at.clear();
    for (auto [leaf, bits] : llvm::zip(leaves, record.input))
      at.push_back(textOf(leaf.sort(), bits));
  };
  worst.isReached &= llvm::all_of(
      leaves, [](Term leaf) { return sourceOf(leaf).is(Op::Symbol); });
  keep(found.ulps, worst.ulps, worst.ulpsAt);
  keep(found.absolute, worst.absolute, worst.absoluteAt);
}

/// Over their inputs if those are few. If not, over what the two have in
/// common, which may then take values that it never has.
static Valuations valuationsOf(Term a, Term b, Term isPoison,
                               ArrayRef<Term> facts) {
  Latitude latitude{.roundsMathCorrectly = true};
  Valuations all({a, b, isPoison}, facts, Valuations::isOperator, latitude);
  if (all.isSmall())
    return all;
  TermSet shared;
  std::vector<Term> underA = scalarsUnder(a);
  for (Term part : scalarsUnder(b))
    if (part.sort().isFloat() && llvm::is_contained(underA, part))
      shared.insert(part);
  // A shared part may be on the way to another, and is then no leaf.
  for (Term leaf : Terms(shared.begin(), shared.end())) {
    Valuations over(
        {a, b, isPoison}, facts,
        [&](Term term) { return term != leaf && Valuations::isOperator(term); },
        latitude);
    if (over.isSmall() && (!all.isSmall() || byId(leaf, all.leaves[0])))
      all = over;
  }
  return all;
}

std::optional<bool> isWithin(const Tolerance &tolerance, Prover &prover,
                             Normal before, Normal after, ArrayRef<Term> shape,
                             ErrorBounds &bounds) {
  Simplifier &context = prover.proof.context;
  Terms index = context.elementIndices(shape);
  auto element = [&](Term term) {
    term = term.sort().isTensor() ? read(term, index) : term;
    // A long formula has a name.
    return term.is(Op::Read) && term[0].is(Op::Named) &&
                   !Simplifier::isNamedFold(term)
               ? context.instantiate(term[0], term.operands().drop_front())
               : term;
  };
  Term a = element(before.value), b = element(after.value),
       isDefined = ~element(before.poison), isPoison = element(after.poison);
  if (!a.sort().isFloat() || a == b)
    return std::nullopt;
  Facts::Scope inside(prover.proof.facts,
                      isPointOf(context, index, shape) & isDefined);
  b = prover.unify(a, b);
  Terms facts = prover.proof.facts.about({a, b});
  if (Valuations alone = valuationsOf(a, b, isPoison, facts);
      !alone.isSmall() && prover.prove(~isPoison))
    isPoison = context.boolean(false);
  Valuations valuations = valuationsOf(a, b, isPoison, facts);
  if (a == b || !valuations.isSmall() || valuations.leaves.empty())
    return std::nullopt;

  ErrorMeter meter(tolerance, a, b, isPoison, valuations);
  constexpr Work measureWork = 500;
  Work start = workSoFar(), left = context.budget.left();
  Valuations::Ending ending = valuations.forEachRow(
      bounds.work, measureWork,
      [&](const Valuations::Row &row) { return meter.measure(row); });
  bounds.work -= std::min(bounds.work, workSoFar() - start);
  context.budget = Budget(left);
  bounds.lacksWork |= ending == Valuations::Ending::TooLarge;
  if (ending != Valuations::Ending::Done)
    return std::nullopt;

  Records found = meter.total();
  report(found, valuations.leaves, bounds);
  if (!found.excess.input.empty()) {
    llvm::DenseMap<Term, uint64_t> input;
    for (auto [leaf, bits] :
         llvm::zip_equal(valuations.leaves, found.excess.input))
      input[leaf] = bits;
    prover.clues.models.push_back(Simulation(context, {a, b}).modelWith(input));
    return false;
  }
  bounds.note(Rewrite::EnumerateError);
  if (llvm::any_of(postOrder(b,
                             [&](Term term) {
                               return !llvm::is_contained(valuations.leaves,
                                                          term);
                             }),
                   [&](Term term) {
                     return term.is(Op::Math) &&
                            !llvm::is_contained(valuations.leaves, term);
                   }))
    bounds.assumptions.emplace_back(correctLibrary);
  prover.proof.relyOn(prover.proof.facts, valuations.premises);
  return true;
}

} // namespace tosatv
