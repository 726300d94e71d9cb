#include "semantics/eval/Vectorized.h"

#include "semantics/term/Arithmetic.h"
#include "semantics/term/MathFunctions.h"

#include <bit>
#include <cmath>

#ifdef __x86_64__
#define WITH_VECTOR_CLONES [[gnu::target_clones("arch=x86-64-v3", "default")]]
#else
#define WITH_VECTOR_CLONES
#endif

namespace tosatv {

[[gnu::always_inline]] static inline float floatOf(uint64_t bits) {
  return std::bit_cast<float>(static_cast<uint32_t>(bits));
}

template <Op... Ops>
[[gnu::always_inline]] static inline bool
zipIntegers(Op op, Sort from, const Lanes &a, const Lanes &b, Lanes &result) {
  return ((op == Ops && (zipLanes(a, b, result,
                                  [from](uint64_t x, uint64_t y) {
                                    return computeInteger(Ops, from, x, y);
                                  }),
                         true)) ||
          ...);
}

template <typename Function>
[[gnu::always_inline]] static inline bool
zipFloats(const Lanes &a, const Lanes &b, Lanes &result, Function function) {
  zipLanes(a, b, result, [function](uint64_t x, uint64_t y) -> uint64_t {
    auto value = function(floatOf(x), floatOf(y));
    if constexpr (std::is_same_v<decltype(value), bool>)
      return value;
    else
      return std::bit_cast<uint32_t>(value);
  });
  return true;
}

/// Whether every index fits in 32 bits, so that one operation cannot overflow.
static bool areSmall(const Lanes &lanes) {
  uint64_t high = 0;
  for (uint64_t bits : lanes.bits)
    high |= (bits + (uint64_t(1) << 31)) >> 32;
  return high == 0;
}

/// A reshape divides a row of indices, most often within one multiple.
static bool divideRun(Op op, const Lanes &a, const Lanes &b, Lanes &result) {
  uint64_t divisor = b.bits[0];
  if (!b.isUniform() || static_cast<int64_t>(divisor) <= 0 ||
      !isRunBelow(a, INT64_MAX))
    return false;
  uint64_t quotient = a.bits[0] / divisor, rest = a.bits[0] % divisor;
  for (uint64_t &bits : result.bits) {
    bits = op == Op::Div ? quotient : rest;
    if (++rest == divisor) {
      rest = 0;
      ++quotient;
    }
  }
  return true;
}

[[gnu::always_inline]] static inline bool zipFma(ArrayRef<const Lanes *> args,
                                                 Lanes &result) {
  const uint64_t *z = args[2]->bits.data();
  if (args[2]->isUniform())
    return zipFloats(*args[0], *args[1], result,
                     [addend = floatOf(*z)](float x, float y) {
                       return std::fma(x, y, addend);
                     });
  const Lanes *row = args[args[0]->isUniform()],
              *other = args[!args[0]->isUniform()];
  if (other->isUniform())
    return zipFloats(*row, *args[2], result,
                     [factor = floatOf(other->bits[0])](float x, float addend) {
                       return std::fma(x, factor, addend);
                     });
  const uint64_t *x = row->bits.data(), *y = other->bits.data();
  uint64_t *out = result.bits.data();
  for (size_t i = 0, count = result.size(); i < count; ++i)
    out[i] = std::bit_cast<uint32_t>(
        std::fma(floatOf(x[i]), floatOf(y[i]), floatOf(z[i])));
  return true;
}

static bool roundCorrectly(Term term, const Lanes &a, const Lanes &b,
                           Lanes &result) {
  auto function = static_cast<MathFunction>(term.payload());
  return zipFloats(a, b, result, [=](float x, float y) {
    double value = referenceValue(function, x, y);
    auto low = static_cast<float>(value * (1 - referenceSlack));
    return low == static_cast<float>(value * (1 + referenceSlack))
               ? low
               : floatOf(roundedValue(function, Sort::f32(), x, y));
  });
}

WITH_VECTOR_CLONES static bool
applyToFloats(Term term, ArrayRef<const Lanes *> args, Lanes &result) {
  Op op = term.op();
  const Lanes &a = *args.front(), &b = *args.back();
  switch (op) {
  case Op::Add:
    return zipFloats(a, b, result, std::plus<>());
  case Op::Sub:
    return zipFloats(a, b, result, std::minus<>());
  case Op::Mul:
    return zipFloats(a, b, result, std::multiplies<>());
  case Op::Div:
    return zipFloats(a, b, result, std::divides<>());
  case Op::Min:
  case Op::Max:
    return zipFloats(a, b, result, [isMin = op == Op::Min](float x, float y) {
      return std::isunordered(x, y)                        ? NAN
             : (x == y ? std::signbit(x) : x < y) == isMin ? x
                                                           : y;
    });
  case Op::Lt:
    return zipFloats(a, b, result, std::less<>());
  case Op::Eq:
    return zipFloats(a, b, result, std::equal_to<>());
  case Op::Neg:
    return zipFloats(a, a, result, [](float, float x) { return -x; });
  case Op::Abs:
    return zipFloats(a, a, result, [](float, float x) { return std::abs(x); });
  case Op::Same:
    return zipFloats(a, b, result, [](float x, float y) {
      return std::bit_cast<uint32_t>(x) == std::bit_cast<uint32_t>(y) ||
             (std::isnan(x) && std::isnan(y));
    });
  case Op::IsNaN:
    return zipFloats(a, a, result,
                     [](float, float x) { return std::isnan(x); });
  case Op::Quiet:
    return zipFloats(a, a, result, [](float, float x) { return x; });
  case Op::Fma:
    return zipFma(args, result);
  case Op::Round:
    switch (static_cast<llvm::RoundingMode>(term.payload())) {
    case llvm::RoundingMode::TowardNegative:
      return zipFloats(a, a, result,
                       [](float, float x) { return std::floor(x); });
    case llvm::RoundingMode::NearestTiesToEven:
      return zipFloats(a, a, result,
                       [](float, float x) { return std::nearbyint(x); });
    default:
      return false;
    }
  case Op::Bitcast:
    return zipFloats(a, a, result, [](float, float x) { return x; });
  case Op::FPToSI:
    return term.sort().width == 32 &&
           zipFloats(a, a, result, [](float, float x) {
             return x >= -0x1p31F && x < 0x1p31F ? static_cast<int32_t>(x) : 0;
           });
  default: // Left to `compute`.
    return false;
  }
}

WITH_VECTOR_CLONES static bool hasNaN(const Lanes &lanes) {
  uint64_t any = 0;
  for (uint64_t bits : lanes.bits)
    any |= (bits & 0x7fffffff) + 0x007fffff;
  return any >> 31;
}

WITH_VECTOR_CLONES static bool applyToIntegers(Term term, const Lanes &a,
                                               const Lanes &b, Lanes &result) {
  Op op = term.op();
  Sort from = term[0].sort();
  uint64_t mask = term.sort().mask();
  if (op == Op::SIToFP && term.sort() == Sort::f32() && from.width <= 32) {
    zipLanes(a, a, result, [sign = from.signBit()](uint64_t, uint64_t x) {
      return std::bit_cast<uint32_t>(
          static_cast<float>(static_cast<int32_t>((x ^ sign) - sign)));
    });
    return true;
  }
  if (from.isIndex() && (op == Op::Div || op == Op::Rem))
    return divideRun(op, a, b, result);
  if (from.isIndex() && (!areSmall(a) || !areSmall(b)))
    return false;
  if (op == Op::SExt || op == Op::ToIndex) {
    zipLanes(a, a, result, [=, sign = from.signBit()](uint64_t, uint64_t x) {
      return ((x ^ sign) - sign) & mask;
    });
    return true;
  }
  if (op == Op::ZExt || op == Op::Trunc || op == Op::FromIndex ||
      op == Op::Bitcast) {
    zipLanes(a, a, result, [=](uint64_t, uint64_t x) { return x & mask; });
    return true;
  }
  return zipIntegers<Op::Add, Op::Sub, Op::Mul, Op::Lt, Op::Eq, Op::And, Op::Or,
                     Op::Xor, Op::Min, Op::Max, Op::ULt, Op::Shl, Op::LShr,
                     Op::AShr>(op, from, a, b, result);
}

WITH_VECTOR_CLONES static void selectBits(const Lanes &condition,
                                          const Lanes &a, const Lanes &b,
                                          Lanes &result) {
  const uint64_t *tests = condition.bits.data(), *x = a.bits.data(),
                 *y = b.bits.data();
  uint64_t *out = result.bits.data();
  bool oneTest = condition.isUniform(), oneX = a.isUniform(),
       oneY = b.isUniform();
  for (size_t i = 0, count = result.size(); i < count; ++i) {
    uint64_t first = oneX ? x[0] : x[i], second = oneY ? y[0] : y[i];
    out[i] = second ^ ((first ^ second) & -(oneTest ? tests[0] : tests[i]));
  }
}

void selectQuickly(const Lanes &condition, const Lanes &a, const Lanes &b,
                   Lanes &result) {
  selectBits(condition, a, b, result);
}

WITH_VECTOR_CLONES static uint64_t hashAll(ArrayRef<uint64_t> all,
                                           bool areSingles) {
  uint64_t sum = 0;
  for (uint64_t bits : all)
    sum += hashOf(areSingles &&
                          static_cast<int64_t>(bits & 0x7fffffff) > 0x7f800000
                      ? 0
                      : bits);
  return sum;
}

uint64_t sumOfHashes(const Lanes &lanes, bool areSingles) {
  return hashAll(lanes.bits, areSingles);
}

bool applyQuickly(Term term, ArrayRef<const Lanes *> args, Lanes &result,
                  const Latitude &latitude) {
  const Lanes &a = *args.front(), &b = *args.back();
  Sort from = term[0].sort();
  if (!from.isFloat())
    return applyToIntegers(term, a, b, result);
  if (from != Sort::f32() ||
      !(term.is(Op::Math)
            ? latitude.roundsMathCorrectly && roundCorrectly(term, a, b, result)
            : applyToFloats(term, args, result)))
    return false;
  // The bits of a NaN are left open.
  return !term.context().readsFloatBits() || !scramblesNaN(term.op()) ||
         !hasNaN(result);
}

} // namespace tosatv
