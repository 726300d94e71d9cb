// The operators of the term language.
#pragma once

#include <cstdint>

namespace tosatv {

/// Scalar operators are total, and give poison if an operand is poison. Where
/// one name serves several sorts, integers are read as signed.
enum class Op : uint8_t {
  // Leaves.
  Const,  ///< The payload holds the bits.
  Symbol, ///< An input; the payload is its place in the `Signature`.
  Var,    ///< A bound variable. In normal form its operand, if any, bounds it.
  Table,  ///< A constant tensor; the payload points to its `TableData`.
  Poison,

  // Arithmetic on indices, integers and floats.
  Add,
  Sub,
  Mul,
  Div, ///< Indices round down, integers toward zero. x / 0 is 0 for both.
  Rem, ///< What `Div` leaves over; `fmod` for floats.
  Min, ///< For floats, NaN wins and -0 is below +0.
  Max,
  Eq, ///< For floats, as IEEE compares.
  Lt,

  // Integers.
  UDiv,
  URem,
  ULt,
  MulHigh, ///< The upper half of the unsigned product.
  And,
  Or,
  Xor,
  Shl, ///< Shifts by the width or more move every bit out.
  LShr,
  AShr,
  Clz,
  Popcount,

  // Floats.
  Neg,
  Abs,
  Sqrt,
  Fma,
  Round, ///< To a whole number; the payload is an `llvm::RoundingMode`.
  IsNaN,
  Same,  ///< The same bits, or both NaN.
  Math,  ///< A transcendental; the payload is a `MathFunction`.
  Quiet, ///< Its operand, but the bits of a NaN are unspecified.
  /// Its first operand, as an op makes it from the others under unmodelled
  /// fast-math flags. The payload names the op and the flags.
  Loose,

  // Conversions.
  SExt,
  ZExt,
  Trunc,
  ToIndex,
  FromIndex, ///< Wraps.
  Bitcast,
  FloatCast, ///< The payload is an `llvm::RoundingMode`.
  SIToFP,
  UIToFP,
  FPToSI, ///< Rounds toward zero; 0 where the result does not fit.
  FPToUI,

  // Not strict in their operands.
  Select, ///< Ignores its unchosen arm. The arms may have any sort.
  IsPoison,
  Require, ///< The status in the payload if its operand is false; open on
           ///< poison.
  Both,    ///< The first of two statuses that is a failure.

  // Tensors.
  Read,   ///< Semantics only lets a read matter when it is in bounds.
  Splat,  ///< A tensor of any shape that holds one scalar.
  Opaque, ///< An unknown function of its operands, named by the payload.
  Result, ///< An accumulator of a loop or, past the last one, its status.

  // Binders; see `Binder`.
  Map,   ///< A tensor, as a function of its index.
  Named, ///< A map that normalisation does not inline into its readers.
  All,   ///< The first failing status over an index domain.
  Fold,  ///< A counted loop nest, in lexicographic order.
  While,
};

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

constexpr bool isBinder(Op op) { return op >= Op::Map; }
constexpr bool isLoop(Op op) { return op == Op::Fold || op == Op::While; }

/// Whether the result is a function of the operands' bits alone.
constexpr bool isStrict(Op op) { return op >= Op::Add && op <= Op::FPToUI; }

constexpr bool isCommutative(Op op) {
  return op == Op::Add || op == Op::Mul || op == Op::Min || op == Op::Max ||
         op == Op::Eq || op == Op::And || op == Op::Or || op == Op::Xor ||
         op == Op::Same || op == Op::MulHigh;
}

/// Whether an operator with a float result leaves a NaN's bits unspecified.
constexpr bool scramblesNaN(Op op) {
  return isStrict(op) && op != Op::Neg && op != Op::Abs && op != Op::Bitcast;
}

} // namespace tosatv
