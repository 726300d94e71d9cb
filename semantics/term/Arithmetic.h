// What each strict operator computes. Values are bits, zero-extended to 64.
#pragma once

#include "semantics/term/Op.h"
#include "semantics/term/Sort.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <optional>

namespace tosatv {

/// Applies `op` to operands of sort `from`. Fails only where an index does not
/// fit in 64 bits.
std::optional<uint64_t> compute(Op op, Sort sort, Sort from, uint64_t payload,
                                llvm::ArrayRef<uint64_t> args);

/// Exact, since no supported float is wider than a double.
double toDouble(Sort sort, uint64_t bits);
/// The value of a float, or of an integer that is read as signed.
double numberOf(Sort sort, uint64_t bits);
/// A format without infinities overflows to NaN, or saturates if it lacks that
/// too. A format without NaN takes it as 0.
uint64_t
fromDouble(Sort sort, double value,
           llvm::RoundingMode mode = llvm::RoundingMode::NearestTiesToEven);

bool isNaN(Sort sort, uint64_t bits);
/// The same bits, or both NaN.
bool isSame(Sort sort, uint64_t a, uint64_t b);
/// Whether a float has IEEE 754's layout, with infinities, NaNs and two zeros.
bool isIEEE(Sort sort);
bool hasNaN(Sort sort);
double largestFinite(Sort sort);
double smallestNormal(Sort sort);
/// The number of significant bits.
int precisionOf(Sort sort);
/// The distance from 1 to the next float.
double epsilonOf(Sort sort);
/// The distance between the floats around a finite `value`.
double ulpOf(Sort sort, double value);

/// Whether `result`, which is finite, is not the real value of `op`.
bool wasRounded(Op op, Sort from, llvm::ArrayRef<uint64_t> args, double result);
/// Whether a constant looks like the rounding of another number. One that is
/// whole, or that uses only half of its digits, is taken to be meant as it is.
bool mayBeRounded(Sort sort, double value);

/// Throws `IllSorted`. It ends each switch that gives operators a meaning, so
/// that one which the switch does not list cannot take another's.
[[noreturn]] void noMeaning(Op op, Sort from);

/// Mixes bits, for hashes and repeatable random numbers.
constexpr uint64_t scramble(uint64_t x) {
  x = (x + 0x632be59bd9b4e019) * 0xd6e8feb86659fd93;
  x = (x ^ x >> 32) * 0xd6e8feb86659fd93;
  return x ^ x >> 32;
}

/// The binary integer operators, inline so that loops over them are fast.
[[gnu::always_inline]] inline uint64_t computeInteger(Op op, Sort from,
                                                      uint64_t a, uint64_t b) {
  uint64_t mask = from.mask();
  int64_t x = llvm::SignExtend64(a, from.width);
  int64_t y = llvm::SignExtend64(b, from.width);
  switch (op) {
  case Op::Add:
    return (a + b) & mask;
  case Op::Sub:
    return (a - b) & mask;
  case Op::Mul:
    return (a * b) & mask;
  case Op::Div:
    return (y == 0 ? 0 : y == -1 ? -a : x / y) & mask;
  case Op::Rem:
    return (y == 0 ? x : y == -1 ? 0 : x % y) & mask;
  case Op::UDiv:
    return b == 0 ? 0 : a / b;
  case Op::URem:
    return b == 0 ? a : a % b;
  case Op::Min:
    return x < y ? a : b;
  case Op::Max:
    return x < y ? b : a;
  case Op::Eq:
    return a == b;
  case Op::Lt:
    return x < y;
  case Op::ULt:
    return a < b;
  case Op::MulHigh:
    return static_cast<uint64_t>(static_cast<__uint128_t>(a) * b >> from.width);
  case Op::And:
    return a & b;
  case Op::Or:
    return a | b;
  case Op::Xor:
    return a ^ b;
  case Op::Shl:
    return b < from.width ? (a << b) & mask : 0;
  case Op::LShr:
    return b < from.width ? a >> b : 0;
  case Op::AShr:
    return (x >> std::min<uint64_t>(b, 63)) & mask;
  default:
    noMeaning(op, from);
  }
}

} // namespace tosatv
