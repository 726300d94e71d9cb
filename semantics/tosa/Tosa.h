// Rules and arithmetic that the TOSA ops share. Section numbers in this folder
// are those of the TOSA specification 1.0.2.
#pragma once

#include "semantics/dialect/DraftOps.h"
#include "semantics/translate/Freedom.h"
#include "semantics/translate/OpTable.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"

namespace tosatv {

/// The section of the ops that are newer than the specification.
constexpr llvm::StringLiteral tosaDraft = "TOSA 1.1 draft";

/// An operand that must have `rank` dimensions.
Tensor operandOfRank(Translator &b, mlir::Value value, size_t rank);
/// The one element of a zero point, a shift or a condition.
Term onlyElement(Translator &b, const Tensor &tensor);
inline Term onlyElement(Translator &b, mlir::Value value) {
  return onlyElement(b, b[value]);
}

/// A shape operand that must have `length` entries.
Shape shapeOperand(Translator &b, mlir::Value value, size_t length);
/// For a rule about an attribute that a newer op takes as an operand.
void requireOfParameter(Translator &b, Term condition, const llvm::Twine &rule);
/// The shape of the scales of a block-scaled tensor.
Shape scaleShapeOf(Translator &b, Indices data, int64_t blockSize);
void requireScalesOf(Translator &b, const Tensor &data, const Tensor &scales,
                     int64_t blockSize);

/// How a kernel slides along one spatial dimension of an input.
struct Slide {
  /// `padding` is that before and that after the input.
  Slide(Translator &b, Term inputSize, Term kernelSize, Indices padding,
        Term stride, Term dilation);

  /// Whether a position that the kernel reaches is in the input, and is not
  /// padding.
  Term contains(Term position) const;
  bool isPadded() const {
    return !padBefore.isValue(0) || !padAfter.isValue(0);
  }

  Term inputSize, kernelSize, outputSize;
  Term padBefore, padAfter, stride, dilation;
};

/// The parameters of a convolution, for all its spatial dimensions.
struct ConvolutionWindow {
  /// Dimension `d`, counted from 0.
  Slide slide(Translator &b, size_t d, Term inputSize, Term kernelSize) const;

  Shape pad, stride, dilation;
};

/// Applies `function` to the elements of the operands, broadcast to one shape.
Tensor elementwise(Translator &b, mlir::ValueRange operands,
                   function_ref<Term(Args)> function);

/// The arithmetic of one element type, as the specification's helpers have it.
/// Its results are flushed. An op flushes its operands as it reads them, by
/// `flush` or `to`, since only their own type says whether they are subnormal.
class Number {
public:
  Number(Translator &b, mlir::Type type);
  Number(Translator &b, mlir::Value value) : Number(b, value.getType()) {}
  Number(Translator &b, Sort sort, bool isUnsigned = false)
      : sort(sort), isUnsigned(isUnsigned), b(b) {}

  bool isFloat() const { return sort.isFloat(); }
  void requireFloat() const;
  void requireInteger() const;

  /// Integer sums and differences must not overflow. Products wrap.
  Term add(Term x, Term y) const { return checked(Op::Add, x, y); }
  Term subtract(Term x, Term y) const { return checked(Op::Sub, x, y); }
  Term multiply(Term x, Term y) const { return flush(x * y); }
  /// `x`, or a zero where the reading flushes it.
  Term flush(Term x) const;

  Term less(Term x, Term y) const { return isUnsigned ? ult(x, y) : x < y; }
  /// `op` is `Min` or `Max`.
  Term extreme(Op op, Term x, Term y,
               mlir::tosa::NanPropagationMode nanMode) const;
  /// What a search for a minimum or maximum starts from.
  Term extremeInit(Op op, mlir::tosa::NanPropagationMode nanMode) const;
  Term sumInit() const;
  Term lowest() const;
  Term highest() const;

  /// `x`, flushed, in another sort of the same kind.
  Term to(Sort other, Term x) const;
  /// A signed integer, at least as wide as this type, saturated to it.
  Term clip(Term wide) const;
  /// An operand that must be 0 unless this type is 8 bits wide.
  Term zeroPoint(mlir::Value value) const;

  Sort sort;
  bool isUnsigned;

private:
  Term checked(Op op, Term x, Term y) const;

  Translator &b;
};

/// value * multiplier / 2 ^ shift in 64 bits, with ties rounded up.
Term scaleAndRound(Term value, Term multiplier, Term shift, bool doubleRound);
/// The specification's `apply_scale_32`, for a 32-bit value and multiplier.
Term applyScale32(Translator &b, Term value, Term multiplier, Term shift,
                  bool doubleRound);
/// Its `apply_scale_16`, for a 16-bit multiplier. Both give 32 bits.
Term applyScale16(Translator &b, Term value, Term multiplier, Term shift);

} // namespace tosatv
