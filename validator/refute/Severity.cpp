// A difference is as mild as its mildest explanation. Say `before` gives -0.0
// for an input of -inf, and `after` gives +0.0. That takes a special value, but
// is also only the sign of a zero, and so is `zero-sign`.

#include "validator/refute/Severity.h"

#include "semantics/term/Arithmetic.h"
#include "validator/refute/Trace.h"
#include "validator/support/Limits.h"

#include <cmath>

namespace tosatv {

static bool isSpecial(Sort sort, Datum datum) {
  return sort.isFloat() && !datum.has(Datum::Poison) &&
         !std::isfinite(toDouble(sort, datum.bits));
}

Severity worstSeverityOf(Sort sort, Datum before, Datum after) {
  if (sort.isFloat() && !after.has(Datum::Poison)) {
    double gap = toDouble(sort, before.bits) - toDouble(sort, after.bits);
    if (gap == 0)
      return Severity::ZeroSign;
    // Floats of one sign count up in steps of one ULP.
    if (std::isfinite(gap) && !((before.bits ^ after.bits) & sort.signBit()) &&
        llvm::AbsoluteDifference(before.bits, after.bits) == 1)
      return Severity::Rounding;
  }
  return isSpecial(sort, before) ? Severity::SpecialValues
                                 : Severity::WrongResult;
}

/// Whether the two sides come close when each rounding errs a little more.
/// Unlike a bound in ULP, this follows errors through a cancellation.
static bool isRounding(const Pair &pair, const Replay &replay,
                       const Difference &difference) {
  Sort sort = pair.before.outputs[difference.output].value.element();
  double first = numberOf(sort, difference.before.bits),
         gap = std::abs(numberOf(sort, difference.after.bits) - first);
  if (!std::isfinite(gap) || gap == 0)
    return false;
  constexpr uint64_t numRuns = 6;
  constexpr double margin = 3;
  double noise = 0;
  try {
    for (auto [program, exact] : {std::pair(&pair.before, difference.before),
                                  std::pair(&pair.after, difference.after)}) {
      double furthest = 0;
      for (uint64_t seed = 2; seed < 2 + numRuns; ++seed) {
        Evaluator run(replay.values(), limits::severityFuel,
                      {.errorSeed = seed, .roundsLoosely = true});
        Datum moved = evaluateElement(
            run, program->outputs[difference.output].value, difference.index);
        double error =
            std::abs(numberOf(sort, moved.bits) - numberOf(sort, exact.bits));
        if (!moved.has(Datum::Poison) && std::isfinite(error))
          furthest = std::max(furthest, error);
      }
      noise += furthest;
    }
  } catch (const OverBudget &) {
    // A long run may well lose half of its digits.
    return sort.isFloat() &&
           gap <=
               std::ldexp(std::abs(first),
                          -static_cast<int>(llvm::APFloat::semanticsPrecision(
                                                sort.semantics()) /
                                            2));
  }
  return gap <= margin * noise;
}

namespace {

/// What is out of the ordinary in the inputs of a run.
struct Oddities {
  Oddities(const Pair &pair, const Inputs &inputs);

  void add(const Symbol &symbol, Datum datum);

  bool hasData = false, hasHugeIndex = false, hasSpecialValue = false;
  /// A float so large or small that a short product of such leaves the range.
  bool hasExtremeValue = false;
};

} // namespace

void Oddities::add(const Symbol &symbol, Datum datum) {
  Sort sort = symbol.value.element();
  if (symbol.kind == Symbol::Size ||
      llvm::isa_and_present<mlir::IndexType>(symbol.type))
    hasHugeIndex |= llvm::AbsoluteValue(static_cast<int64_t>(datum.bits)) >=
                    narrowIndexLimit;
  if (!sort.isFloat())
    return;
  double size = std::abs(toDouble(sort, datum.bits)),
         limit = std::sqrt(std::sqrt(largestFinite(sort)));
  hasSpecialValue |= !std::isfinite(size);
  hasExtremeValue |= size > limit || (size != 0 && size < 1 / limit);
}

Oddities::Oddities(const Pair &pair, const Inputs &inputs) {
  // A generator draws each stretch from the same values.
  constexpr uint64_t maxGenerated = 4096;
  SmallVector<size_t> settings = pair.usedSettings();
  for (auto [number, symbol, input] :
       llvm::enumerate(pair.workspace.symbols, inputs)) {
    if (symbol.kind != Symbol::Data && symbol.kind != Symbol::Size &&
        !llvm::is_contained(settings, number))
      continue;
    uint64_t count = countOf(input.shape);
    hasData |= symbol.kind == Symbol::Data;
    hasHugeIndex |= count >= narrowIndexLimit;
    if (input.generator)
      for (uint64_t position = 0; position < std::min(count, maxGenerated);
           ++position)
        add(symbol, input.at(position));
    else if (input.elements.size() < count)
      add(symbol, input.fill);
    for (auto [position, bits] : input.elements)
      if (position < count)
        add(symbol, {bits});
  }
}

namespace {

/// The infinities and NaNs on the way to an element.
struct Specials {
  bool hasConstant = false, hasComputed = false, hasInfinity = false;
};

} // namespace

static Specials findSpecials(const Program &program, const Replay &replay,
                             const Difference &difference) {
  Specials found;
  try {
    Evaluator run(replay.values(), limits::severityFuel);
    for (const TracedValue &traced :
         traceElement(program, run, program.outputs[difference.output].value,
                      difference.index))
      if (std::optional<Sort> sort =
              sortOf(scalarTypeOf(traced.value.getType()));
          sort && isSpecial(*sort, traced.datum)) {
        (traced.value.getDefiningOp()->getNumOperands() > 0
             ? found.hasComputed
             : found.hasConstant) = true;
        found.hasInfinity |= std::isinf(toDouble(*sort, traced.datum.bits));
      }
  } catch (const OverBudget &) {
    return {};
  }
  return found;
}

Severity severityOf(const Pair &pair, const Replay &replay,
                    const Difference &difference) {
  Oddities inputs(pair, replay.values());
  Severity severity = inputs.hasHugeIndex      ? Severity::HugeIndex
                      : inputs.hasSpecialValue ? Severity::SpecialValues
                                               : Severity::WrongResult;
  bool hasFloats =
      pair.workspace.consulted[static_cast<size_t>(Knob::NoSpecialValues)];
  if (!difference.isAtElement() || !hasFloats)
    return severity;
  Sort sort = pair.before.outputs[difference.output].value.element();
  severity = std::max(
      severity, worstSeverityOf(sort, difference.before, difference.after));
  if (severity < Severity::Rounding && difference.kind == Mismatch::Value &&
      isRounding(pair, replay, difference))
    return Severity::Rounding;
  if (severity != Severity::WrongResult)
    return severity;
  if (inputs.hasExtremeValue && isSpecial(sort, difference.after))
    if (Specials made = findSpecials(pair.after, replay, difference);
        made.hasInfinity && !made.hasConstant)
      return Severity::SpecialValues;
  // A constant, such as starts a maximum, is met by every run.
  Specials met = findSpecials(pair.before, replay, difference);
  return met.hasComputed || (met.hasConstant && !inputs.hasData)
             ? Severity::SpecialValues
             : severity;
}

} // namespace tosatv
