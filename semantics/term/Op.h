// The operators of the term language, and what `Ops.def` says of each.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace tosatv {

enum class Op : uint8_t {
#define TERM_OP(Enumerator, ...) Enumerator,
#include "semantics/term/Ops.def"
};

/// How the sorts of a term and of its operands must relate; see `checkSorts`.
enum class SortRule : uint8_t {
  Any,
  Constant,
  Leaf,
  Table,
  // Scalars of one sort, which the result has too.
  Numbers,
  Integers,
  Floats,
  Math,
  Statuses,
  // Scalars of one sort, which give a condition.
  TestsNumbers,
  TestsIntegers,
  TestsFloats,
  TestsScalar,
  // Conversions.
  Widens,
  Narrows,
  KeepsWidth,
  IntegerToIndex,
  IndexToInteger,
  FloatToFloat,
  IntegerToFloat,
  FloatToInteger,
  ConditionToStatus,
  // The rest.
  LikeFirst,
  Select,
  Read,
  Splat,
  Result,
  Map,
  All,
  Loop,
};

/// One line of `Ops.def`.
struct Operator {
  enum Trait : uint8_t {
    None = 0,
    Strict = 1, ///< The result is a function of the operands' bits alone.
    Commutes = 2,
    Scrambles = 4, ///< The bits of a NaN result are unspecified.
    Converts = 8,
    TakesMode = 16, ///< The payload is an `llvm::RoundingMode`.
    Binds = 32,
    Loops = 64,
  };
  static constexpr unsigned many = ~0U;

  Op op;
  llvm::StringLiteral name, spelling;
  unsigned minOperands, maxOperands;
  SortRule rule;
  unsigned traits;

  constexpr bool has(Trait trait) const { return (traits & trait) != 0; }

  /// Every operator, in the order of `Op`.
  static const Operator all[];
};

inline constexpr Operator Operator::all[] = {
#define TERM_OP(Enumerator, name, spelling, least, most, rule, traits)         \
  {Op::Enumerator, name, spelling, least, most, SortRule::rule, traits},
#include "semantics/term/Ops.def"
};

constexpr const Operator &operatorOf(Op op) {
  return Operator::all[static_cast<size_t>(op)];
}
constexpr llvm::StringRef nameOf(Op op) { return operatorOf(op).name; }

constexpr bool isBinder(Op op) { return operatorOf(op).has(Operator::Binds); }
constexpr bool isLoop(Op op) { return operatorOf(op).has(Operator::Loops); }
constexpr bool isStrict(Op op) { return operatorOf(op).has(Operator::Strict); }
constexpr bool isCommutative(Op op) {
  return operatorOf(op).has(Operator::Commutes);
}
constexpr bool scramblesNaN(Op op) {
  return operatorOf(op).has(Operator::Scrambles);
}

enum class MathFunction : uint8_t {
  Acos,
  Acosh,
  Asin,
  Asinh,
  Atan,
  Atan2,
  Atanh,
  Cbrt,
  Cos,
  Cosh,
  Erf,
  Erfc,
  Exp,
  Exp2,
  Expm1,
  Log,
  Log10,
  Log1p,
  Log2,
  Pow,
  Rsqrt,
  Sin,
  Sinh,
  Tan,
  Tanh,
};

llvm::StringRef nameOf(MathFunction function);

} // namespace tosatv
