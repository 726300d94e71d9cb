// A bilinear resize is linear in four pixels, with weights that depend only on
// a few small integers: the offsets of the sample from a pixel. For each value
// of those, `after` is followed as a linear form with an error, in units of the
// largest input M. Its coefficients are then compared with the real weights of
// `before`.
//
// With an infinity or a NaN among the inputs, M is not finite, and TOSA asks
// only for a NaN where its reference has one.

#include "semantics/term/Arithmetic.h"
#include "validator/real/RealEvaluator.h"
#include "validator/rounding/Conformance.h"

#include <cmath>

namespace tosatv {
namespace {

constexpr size_t maxPixels = 4;
constexpr double maxGrowth = 4;

struct Form {
  double size() const {
    double total = 0;
    for (double coefficient : coefficients)
      total += std::abs(coefficient);
    return total + error;
  }
  Form scaled(double factor) const;

  std::array<double, maxPixels> coefficients = {};
  /// In units of M, and of the least normal number.
  double error = 0, underflow = 0;
};

/// One side, at one value of the offsets.
class Run {
public:
  /// Without `rounds`, it computes in f64, as the reference does.
  Run(const llvm::DenseMap<Term, size_t> &pixels,
      llvm::DenseMap<Term, uint64_t> offsets, Sort result, bool rounds)
      : pixels(pixels), offsets(std::move(offsets)), result(result),
        rounds(rounds) {}

  std::optional<Form> formOf(Term term);
  double valueOf(Term term, ArrayRef<double> values);

  /// Whether each pixel only ever adds to a partial result.
  bool isMonotonic = true;
  /// The most by which a partial result can exceed its format.
  double growth = 0;
  /// The signs of the weights, in the order in which they were met.
  std::string signs;

private:
  bool isWeight(Term term) const;
  std::optional<Form> ofProduct(Term a, Term b);
  Form rounded(Form form, Sort sort);

  const llvm::DenseMap<Term, size_t> &pixels;
  llvm::DenseMap<Term, uint64_t> offsets;
  Sort result;
  bool rounds;
};

} // namespace

Form Form::scaled(double factor) const {
  Form form{coefficients, error * std::abs(factor),
            underflow * std::abs(factor)};
  for (double &coefficient : form.coefficients)
    coefficient *= factor;
  return form;
}

bool Run::isWeight(Term term) const {
  return !pixels.contains(term) &&
         (offsets.contains(term) ||
          llvm::all_of(term.operands(),
                       [&](Term part) { return isWeight(part); }));
}

double Run::valueOf(Term term, ArrayRef<double> values) {
  if (auto pixel = pixels.find(term); pixel != pixels.end())
    return values[pixel->second];
  if (term.isConst())
    return toDouble(term.sort(), term.payload());
  if (term.is(Op::Select))
    return valueOf(term[offsets.lookup(term[0]) ? 1 : 2], values);
  Sort sort = rounds ? term.sort() : Sort::f64(), from = term[0].sort();
  if (from.isFloat() && !rounds)
    from = sort;
  SmallVector<uint64_t, 3> args;
  for (Term operand : term.operands())
    args.push_back(from.isFloat() ? fromDouble(from, valueOf(operand, values))
                                  : offsets.lookup(operand));
  return toDouble(
      sort, compute(term.op(), sort, from, term.payload(), args).value_or(0));
}

Form Run::rounded(Form form, Sort sort) {
  if (!rounds)
    return form;
  growth = std::max(growth, form.size() *
                                (largestFinite(result) / largestFinite(sort)));
  form.error += form.size() * epsilonOf(sort) / 2;
  form.underflow +=
      epsilonOf(sort) / 2 * smallestNormal(sort) / smallestNormal(result);
  return form;
}

std::optional<Form> Run::ofProduct(Term a, Term b) {
  if (isWeight(a))
    std::swap(a, b);
  std::optional<Form> form = isWeight(b) ? formOf(a) : std::nullopt;
  if (!form)
    return std::nullopt;
  double weight = valueOf(b, {});
  signs += weight > 0 ? '+' : weight == 0 ? '0' : '-';
  isMonotonic &= weight >= 0;
  return form->scaled(weight);
}

std::optional<Form> Run::formOf(Term term) {
  constexpr Work termWork = 200;
  countWork(termWork);
  Form form;
  if (auto pixel = pixels.find(term); pixel != pixels.end()) {
    form.coefficients[pixel->second] = 1;
    return form;
  }
  if (isWeight(term))
    return valueOf(term, {}) == 0 ? std::optional(form) : std::nullopt;
  std::optional<Form> first, second = form;
  switch (term.op()) {
  case Op::Select:
    signs += offsets.lookup(term[0]) ? 't' : 'f';
    return formOf(term[offsets.lookup(term[0]) ? 1 : 2]);
  case Op::Neg:
    isMonotonic = false;
    first = formOf(term[0]);
    return first ? std::optional(first->scaled(-1)) : std::nullopt;
  case Op::FloatCast:
    if (term.payload() == uint64_t(llvm::RoundingMode::NearestTiesToEven))
      first = formOf(term[0]);
    break;
  case Op::Add:
    first = formOf(term[0]);
    second = formOf(term[1]);
    break;
  case Op::Fma:
    second = formOf(term[2]);
    [[fallthrough]];
  case Op::Mul:
    first = ofProduct(term[0], term[1]);
    break;
  default:
    break;
  }
  if (!first || !second)
    return std::nullopt;
  for (auto [sum, x, y] :
       llvm::zip(form.coefficients, first->coefficients, second->coefficients))
    sum = x + y;
  form.error = first->error + second->error;
  form.underflow = first->underflow + second->underflow;
  return rounded(form, term.sort());
}

namespace {

/// The pixels and the offsets of both sides. Those that are equal have one
/// number.
struct Leaves {
  bool collect(Prover &prover, Term element, bool isBefore);
  llvm::DenseMap<Term, uint64_t> offsetsAt(ArrayRef<int64_t> point) const;

  llvm::DenseMap<Term, size_t> pixels, offsets;
  Terms firstPixels, firstOffsets;
  SmallVector<Interval> ranges;
};

} // namespace

bool Leaves::collect(Prover &prover, Term element, bool isBefore) {
  Simplifier &context = prover.proof.context;
  auto isInner = [](Term term) {
    return term.sort().isFloat() &&
           (isStrict(term.op()) || term.is(Op::Select));
  };
  for (Term term : postOrder(element, isInner)) {
    bool isPixel = term.sort().isFloat();
    if (isInner(term)
            ? term.is(Op::Loose) || term.is(Op::Math) || term.is(Op::Bitcast)
        : isPixel ? !isOperandElement(context, term)
                  : !term.sort().isInt() || !context.isIndexOnly(term))
      return false;
    if (isInner(term) || (isPixel && term.isConst()))
      continue;
    Terms &firsts = isPixel ? firstPixels : firstOffsets;
    size_t number =
        llvm::find_if(firsts,
                      [&](Term other) {
                        return other == term ||
                               (!isBefore && other.sort() == term.sort() &&
                                prover.equal(other, term));
                      }) -
        firsts.begin();
    if (number == firsts.size()) {
      if (isPixel && (!isBefore || number == maxPixels))
        return false;
      firsts.push_back(term);
      if (!isPixel)
        ranges.push_back(term.sort().isBool() ? Interval{0, 1}
                                              : context.range(term));
    }
    (isPixel ? pixels : offsets)[term] = number;
  }
  return true;
}

llvm::DenseMap<Term, uint64_t>
Leaves::offsetsAt(ArrayRef<int64_t> point) const {
  llvm::DenseMap<Term, uint64_t> values;
  for (auto [term, number] : offsets)
    values[term] = static_cast<uint64_t>(ranges[number].low + point[number]) &
                   term.sort().mask();
  return values;
}

/// Whether `after` is NaN wherever `before` is.
static bool keepsNaNs(Run &reference, Term before, Run &run, Term after) {
  constexpr std::array<double, 4> specials{1, INFINITY, -INFINITY, NAN};
  return forEachIndex(SmallVector<int64_t>(maxPixels, specials.size()),
                      [&](ArrayRef<int64_t> point, size_t) {
                        auto values = llvm::map_to_vector(
                            point, [&](int64_t i) { return specials[i]; });
                        return !std::isnan(reference.valueOf(before, values)) ||
                               std::isnan(run.valueOf(after, values));
                      });
}

bool conformsAsInterpolation(const InexactOp &inexact, Prover &prover,
                             Term before, Term after, ErrorBounds &bounds) {
  Simplifier &context = prover.proof.context;
  for (Term *side : {&before, &after})
    if (side->is(Op::Read) && (*side)[0].is(Op::Named))
      *side = context.instantiate((*side)[0], side->operands().drop_front());
  Leaves leaves;
  if (!leaves.collect(prover, before, /*isBefore=*/true) ||
      !leaves.collect(prover, after, /*isBefore=*/false))
    return false;
  constexpr Wide maxOffset = 2048;
  SmallVector<int64_t> counts;
  for (Interval range : leaves.ranges) {
    if (range.high - range.low > maxOffset)
      return false;
    counts.push_back(static_cast<int64_t>(range.high - range.low + 1));
  }

  Sort sort = inexact.result.element();
  // The bound is the greater of these, times max(M, N) and times M.
  double ofUnits = 20 * epsilonOf(sort), ofInput = 0.006;
  bool mayOverflow = false;
  llvm::StringSet<> patterns;
  bool holds = forEachIndex(counts, [&](ArrayRef<int64_t> point, size_t) {
    context.budget.check();
    Run reference(leaves.pixels, leaves.offsetsAt(point), sort,
                  /*rounds=*/false),
        run(leaves.pixels, leaves.offsetsAt(point), sort, /*rounds=*/true);
    std::optional<Form> exact = reference.formOf(before),
                        form = run.formOf(after);
    if (!exact || !form || run.growth > maxGrowth)
      return false;
    // This covers the reference's own roundings, and those of this analysis.
    double error = form->error + 0x1p-48 * form->size();
    for (auto [x, y] : llvm::zip(exact->coefficients, form->coefficients))
      error += std::abs(x - y);
    mayOverflow |=
        !run.isMonotonic ||
        !std::isfinite(run.valueOf(
            after, SmallVector<double>(maxPixels, largestFinite(sort))));
    return (error + form->underflow <= ofUnits ||
            (error <= ofInput / 2 && form->underflow <= ofUnits / 2)) &&
           (!patterns.insert(reference.signs + "/" + run.signs).second ||
            keepsNaNs(reference, before, run, after));
  });
  if (!holds)
    return false;
  bounds.note(Rewrite::BoundInterpolation);
  if (mayOverflow)
    bounds.assumptions.emplace_back(
        "no input of 'tosa.resize' is above a quarter of the largest float");
  return true;
}

} // namespace tosatv
