#include "semantics/eval/Lanes.h"

#include "semantics/eval/Errors.h"
#include "semantics/eval/Vectorized.h"
#include "semantics/term/Arithmetic.h"
#include "semantics/term/FastMath.h"

#include <bit>
#include <cmath>

namespace tosatv {

/// One datum that stands for both `a` and `b`.
static Datum either(Sort sort, Datum a, Datum b) {
  Datum result{a.bits, static_cast<uint8_t>(a.flags | b.flags), a.drift};
  if (a.has(Datum::Poison) != b.has(Datum::Poison))
    return {a.bits, Datum::anything().flags};
  if (a.bits == b.bits)
    return result;
  if (isSame(sort, a.bits, b.bits))
    result.flags |= Datum::AnyNaN;
  else if (sort.isFloat() && toDouble(sort, a.bits) == toDouble(sort, b.bits))
    result.flags |= Datum::AnyZero;
  else
    result.flags |= Datum::Unspecified;
  return result;
}

static Datum applyMath(Term term, ArrayRef<uint64_t> args, Datum exact,
                       uint64_t errorSeed) {
  auto function = static_cast<MathFunction>(term.payload());
  Sort sort = term.sort();
  if (mustBeExact(function, sort, args))
    return exact;
  exact.flags |= Datum::Approximate;
  if (errorSeed == 0 || isNaN(sort, exact.bits))
    return exact;
  Tolerated results = toleratedResults(function, sort, toDouble(sort, args[0]),
                                       toDouble(sort, args.back()));
  uint64_t site =
      scramble(scramble(term.payload() << 32 | sort.key()) + args[0]);
  exact.bits = pickResult(sort, results, errorSeed, site + args.back());
  return exact;
}

/// A whole number that leaves half of the precision spare. Sums of them are
/// exact in any order, up to as many terms as that half can count.
static bool isSmallWhole(Sort sort, double value) {
  int precision =
      static_cast<int>(llvm::APFloat::semanticsPrecision(sort.semantics()));
  return std::isnan(value) || (value == std::trunc(value) &&
                               std::abs(value) <= std::ldexp(1, precision / 2));
}

/// What one step of a sum stands for, where the terms may come in any order.
/// Another order moves a sum by far less than `slack` times its terms'
/// magnitudes, unless the format is narrow or something overflows or is
/// flushed.
static Datum inAnyOrder(Op op, Sort sort, ArrayRef<uint64_t> args, Datum sum,
                        uint64_t errorSeed) {
  constexpr double slack = 0x1p-10, maxMagnitude = 0x1p60;
  double first = toDouble(sort, args[0]),
         factor = op == Op::Fma ? toDouble(sort, args[1]) : 1,
         x = first * factor,
         y = toDouble(sort, args.back()) * (op == Op::Sub ? -1 : 1),
         value = toDouble(sort, sum.bits);
  // Terms that cancel would hide their magnitudes from the next step.
  if (!(x * y < 0) &&
      llvm::all_of(std::array{first, factor, x, y},
                   [&](double part) { return isSmallWhole(sort, part); }))
    return sum;
  double magnitude =
             (std::isfinite(first) && std::isfinite(factor) ? std::abs(x) : 0) +
             (std::isfinite(y) ? std::abs(y) : 0),
         error = std::max(slack * magnitude, smallestNormal(sort));
  sum.flags |= sort.width >= 32 && magnitude < maxMagnitude
                   ? Datum::Approximate
                   : Datum::Unspecified;
  if (errorSeed != 0 && std::isfinite(value))
    sum.bits = pickResult(sort, {value - error, value, value + error},
                          errorSeed, scramble(args[0]) + args.back());
  return sum;
}

/// What an `Op::Loose` leaves open, as the flags of a `Datum`.
static unsigned freedomOf(Term loose, ArrayRef<uint64_t> args) {
  using enum FastMath::Flag;
  FastMath permits = FastMath::of(loose);
  if (!permits.flags || permits.has(Reassociate | Reciprocal | Approximate) ||
      !loose.sort().isFloat())
    return Datum::Unspecified;
  Sort from = loose[1].sort();
  double value = toDouble(loose.sort(), args[0]);
  bool isSum =
           llvm::is_contained({Op::Add, Op::Sub, Op::Neg, Op::Fma}, permits.op),
       isPlain = isSum || permits.op == Op::Mul || permits.op == Op::FloatCast;
  // Contracting skips a rounding, and so changes nothing where there is none.
  if (permits.has(Contract) && !isSum &&
      (!isPlain || !std::isfinite(value) ||
       wasRounded(permits.op, from, args.drop_front(), value)))
    return Datum::Unspecified;
  if (!permits.has(NoSignedZeros))
    return 0;
  bool takesZero = llvm::any_of(args.drop_front(), [&](uint64_t bits) {
    return numberOf(from, bits) == 0;
  });
  return takesZero && !isPlain ? Datum::Unspecified
         : value == 0          ? Datum::AnyZero
                               : 0;
}

static Datum applyStrict(Term term, llvm::MutableArrayRef<Datum> args,
                         const Latitude &latitude) {
  Op op = term.op();
  Sort sort = term.sort(), from = term[0].sort();
  SmallVector<uint64_t, 3> bits;
  unsigned flags = 0;
  for (Datum &arg : args) {
    if (arg.has(Datum::AnyZero)) {
      Datum original = arg;
      arg.flags &= ~Datum::AnyZero;
      Datum one = applyStrict(term, args, latitude);
      arg.bits ^= from.signBit();
      Datum other = applyStrict(term, args, latitude);
      arg = original;
      return either(sort, one, other);
    }
    bits.push_back(arg.bits);
    flags |= arg.flags;
  }

  std::optional<uint64_t> value = compute(op, sort, from, term.payload(), bits);
  bool showsNaN = op == Op::Bitcast && (flags & Datum::AnyNaN);
  if (!value || showsNaN)
    flags |= Datum::Unspecified;
  if (op == Op::Loose && latitude.looseIsUnspecified)
    flags |= freedomOf(term, bits);
  if (op != Op::Neg && op != Op::Abs)
    flags &= ~Datum::AnyNaN;
  Datum result{value.value_or(0), static_cast<uint8_t>(flags)};
  if (latitude.regroupsSums && isFloatSum(term))
    result = inAnyOrder(op, sort, bits, result, latitude.errorSeed);
  if (op == Op::Math && !(latitude.roundsMathCorrectly && sort.width <= 32))
    result = applyMath(term, bits, result, latitude.errorSeed);
  if (latitude.roundsLoosely && sort.isFloat())
    result.bits = roundLoosely(term, bits, result.bits, latitude.errorSeed);
  if (latitude.followsCrossings && result.has(Datum::Approximate)) {
    for (auto [operand, arg] : llvm::zip(bits, args))
      operand = arg.nominal();
    uint64_t nominal =
        compute(op, sort, from, term.payload(), bits).value_or(0);
    result.drift = result.bits ^ nominal;
    result.bits = stopAtCrossing(term, args, result, latitude.errorSeed);
    result.drift = result.bits ^ nominal;
  }
  if (sort.isFloat() && scramblesNaN(op) && term.context().readsFloatBits() &&
      isNaN(sort, result.bits))
    result.flags |= Datum::AnyNaN;
  return result;
}

void applySigmoid(Sort sort, const Lanes &exponent, Lanes &result,
                  const Latitude &latitude) {
  for (size_t lane = 0; lane < result.size(); ++lane) {
    Datum input = exponent[lane], output = result[lane];
    if (mustBeExact(MathFunction::Exp, sort, input.bits))
      continue;
    uint64_t nominal = output.nominal();
    output.bits =
        pickResult(sort, toleratedSigmoid(sort, -toDouble(sort, input.bits)),
                   latitude.errorSeed, scramble(input.bits));
    output.drift = latitude.followsCrossings ? output.bits ^ nominal : 0;
    result.set(lane, output);
  }
}

Datum bothStatuses(Datum a, Datum b) {
  if (surelyFails(a))
    return a;
  // Whether or not the first one passes, the run is undefined.
  if (surelyFails(b) && a.has(Datum::Unspecified))
    return b;
  return {a.bits ? a.bits : b.bits, static_cast<uint8_t>(a.flags | b.flags)};
}

static Datum applyToData(Term term, llvm::MutableArrayRef<Datum> args,
                         const Latitude &latitude) {
  Datum a = args[0];
  auto doubt =
      static_cast<uint8_t>(a.flags & (Datum::Unspecified | Datum::Approximate));
  switch (term.op()) {
  case Op::IsPoison:
    return {a.has(Datum::Poison), doubt};
  case Op::Require:
    if (a.has(Datum::Poison))
      return {0, Datum::Unspecified};
    return {a.bits ? 0 : term.payload(), a.flags};
  case Op::Both:
    return bothStatuses(a, args[1]);
  default: // `compute` fails on what it does not list.
    return applyStrict(term, args, latitude);
  }
}

bool hasOpenBits(const Lanes &lanes) {
  return (unionOfFlags(lanes) & (Datum::AnyZero | Datum::AnyNaN)) != 0;
}

static void addFlags(const Lanes &from, Lanes &to) {
  if (from.flags.empty())
    return;
  uint8_t *flags = to.flags.data();
  const uint8_t *added = from.flags.data();
  for (size_t lane = 0, count = to.size(), step = !from.isUniform();
       lane < count; ++lane)
    flags[lane] |= added[lane * step];
}

/// For a sum or a product in f32: the sign of an operand's zero shows only in a
/// result that is zero, and not even there if +0.0 is added to it.
static void settleZeros(Op op, const Lanes &a, const Lanes &b, Lanes &result) {
  auto isPlusZero = [](Datum x) {
    return x.bits == 0 && !x.has(Datum::AnyZero);
  };
  for (auto [lane, flags] : llvm::enumerate(result.flags))
    if ((flags & Datum::AnyZero) &&
        (result.bits[lane] & ~Sort::f32().signBit() ||
         (op == Op::Add && (isPlusZero(a[lane]) || isPlusZero(b[lane])))))
      flags &= ~Datum::AnyZero;
  if (!unionOfFlags(result))
    result.flags.clear();
}

bool applyToLanes(Term term, ArrayRef<const Lanes *> args, Lanes &result,
                  const Latitude &latitude) {
  size_t count = 1;
  bool flagged = false;
  for (const Lanes *arg : args) {
    count = std::max(count, arg->size());
    flagged |= !arg->flags.empty();
  }
  result.reset(count);
  const Lanes &a = *args.front(), &b = *args.back();
  if (!flagged && term.is(Op::Require)) {
    zipLanes(a, a, result, [site = term.payload()](uint64_t, uint64_t holds) {
      return holds ? 0 : site;
    });
    return true;
  }
  if (!flagged && term.is(Op::Both)) {
    zipLanes(a, b, result, [](uint64_t x, uint64_t y) { return x ? x : y; });
    return true;
  }

  bool done =
      isStrict(term.op()) && !(latitude.regroupsSums && isFloatSum(term)) &&
      !latitude.roundsLoosely && !(flagged && latitude.followsCrossings) &&
      applyQuickly(term, args, result, latitude);
  if (done && !flagged)
    return true;
  // Only the first and the last operand are looked at below.
  done &= args.size() <= 2;
  bool isSumOrProduct =
      term.sort() == Sort::f32() && (term.is(Op::Add) || term.is(Op::Mul));
  uint8_t open =
      (unionOfFlags(a) | unionOfFlags(b)) & (Datum::AnyZero | Datum::AnyNaN);
  if (done && (!open || (open == Datum::AnyZero && isSumOrProduct))) {
    result.flags.assign(count, 0);
    for (const Lanes *arg : args)
      addFlags(*arg, result);
    if (open)
      settleZeros(term.op(), a, b, result);
    return true;
  }
  SmallVector<Datum, 3> data(args.size());
  for (size_t lane = 0; lane < count; ++lane) {
    uint8_t flags = 0;
    for (auto [datum, arg] : llvm::zip(data, args)) {
      datum = (*arg)[lane];
      flags |= datum.flags;
    }
    if (done && !(flags & (Datum::AnyZero | Datum::AnyNaN)))
      result.set(lane, {result.bits[lane], flags});
    else
      result.set(lane, applyToData(term, data, latitude));
  }
  return false;
}

uint64_t fingerprintOf(Sort sort, const Lanes &lanes, size_t count) {
  uint64_t sum = 0;
  if (lanes.flags.empty() && (!sort.isFloat() || sort == Sort::f32()))
    sum = sumOfHashes(lanes, sort.isFloat());
  else
    for (size_t lane = 0; lane < lanes.size(); ++lane) {
      Datum datum = lanes[lane];
      bool isOpen = datum.has(Datum::AnyZero) ||
                    (sort.isFloat() && isNaN(sort, datum.bits));
      sum += hashOf(isOpen ? 0 : datum.bits);
    }
  return lanes.isUniform() ? sum * count : sum;
}

void selectLanes(Sort sort, const Lanes &condition, const Lanes &a,
                 const Lanes &b, Lanes &result) {
  result.reset(std::max({condition.size(), a.size(), b.size()}));
  // An open choice mostly makes no difference.
  if (condition.isUniform() && condition[0].flags == Datum::Unspecified &&
      a.flags.empty() && b.flags.empty()) {
    zipLanes(a, b, result, [](uint64_t x, uint64_t) { return x; });
    const uint64_t *bits = result.bits.data(), *others = b.bits.data();
    for (size_t lane = 0, count = result.size(), step = !b.isUniform();
         lane < count; ++lane)
      if (bits[lane] != others[lane * step])
        result.set(lane, either(sort, a[lane], b[lane]));
    return;
  }
  if (condition.flags.empty() && a.drifts.empty() && b.drifts.empty()) {
    selectQuickly(condition, a, b, result);
    if (a.flags.empty() && b.flags.empty())
      return;
    result.flags.resize_for_overwrite(result.size());
    for (auto [lane, flags] : llvm::enumerate(result.flags))
      flags = (condition[lane].bits ? a : b)[lane].flags;
    if (!unionOfFlags(result))
      result.flags.clear();
    return;
  }
  Datum onPoison{0,
                 sort == Sort::status() ? uint8_t(0) : uint8_t(Datum::Poison)};
  for (size_t lane = 0; lane < result.size(); ++lane) {
    Datum test = condition[lane];
    Datum chosen = test.bits ? a[lane] : b[lane];
    if (test.has(Datum::Poison))
      chosen = onPoison;
    else if (test.has(Datum::Unspecified))
      chosen = either(sort, a[lane], b[lane]);
    if (test.has(Datum::MayBePoison))
      chosen = either(sort, chosen, onPoison);
    chosen.flags |= test.flags & Datum::Approximate;
    if (test.drift)
      chosen.drift = chosen.bits ^ (test.bits ? b : a)[lane].nominal();
    result.set(lane, chosen);
  }
}

} // namespace tosatv
