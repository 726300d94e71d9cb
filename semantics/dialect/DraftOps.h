// The TOSA ops that LLVM's main branch has, and MLIR 22 lacks. They join MLIR
// 22's dialect, with only the generic form, and with a block size as an
// integer.
#pragma once

#include "mlir/Dialect/Tosa/IR/TosaOps.h"

namespace tosatv::draft {

struct Form {
  llvm::StringLiteral name;
  /// A letter for each: `t` is a tensor, and `s` a shape. `b` is a tensor, and
  /// then its scales if the block size is above 1.
  llvm::StringLiteral operands, results;
  /// Its one attribute, if it has one.
  llvm::StringLiteral attribute = "";
};

mlir::LogicalResult verifyForm(mlir::Operation *op, const Form &form);

// MLIR's ops inherit their constructors, which must therefore be public.
template <typename Self>
// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility)
struct DraftOp
    : mlir::Op<Self, mlir::OpTrait::ZeroRegions, mlir::OpTrait::VariadicResults,
               mlir::OpTrait::ZeroSuccessors, mlir::OpTrait::VariadicOperands,
               mlir::MemoryEffectOpInterface::Trait> {
  using DraftOp::Op::Op;

  static constexpr llvm::StringLiteral getOperationName() {
    return Self::form.name;
  }
  static llvm::ArrayRef<llvm::StringRef> getAttributeNames() { return {}; }
  mlir::LogicalResult verify() { return verifyForm(*this, Self::form); }
  /// An assertion has no result, and must not pass for dead code.
  void getEffects(
      llvm::SmallVectorImpl<mlir::MemoryEffects::EffectInstance> &effects) {
    if (Self::form.results.empty())
      effects.emplace_back(mlir::MemoryEffects::Write::get());
  }

  template <size_t Count> std::array<mlir::Value, Count> lastOperands() {
    std::array<mlir::Value, Count> values;
    llvm::copy(this->getOperands().take_back(Count), values.begin());
    return values;
  }
  template <typename Kind> Kind attribute() {
    return (*this)->template getAttrOfType<Kind>(Self::form.attribute);
  }
  int64_t getBlockSize() { return attribute<mlir::IntegerAttr>().getInt(); }
};

struct AssertEqualShapeOp : DraftOp<AssertEqualShapeOp> {
  using DraftOp::DraftOp;
  static constexpr Form form{"tosa.assert_equal_shape", "ss", "",
                             "allow_broadcast"};
};
struct AvgPool2dAdaptiveOp : DraftOp<AvgPool2dAdaptiveOp> {
  using DraftOp::DraftOp;
  static constexpr Form form{"tosa.avg_pool2d_adaptive", "tttsss", "t",
                             "acc_type"};
};
struct Conv2DBlockScaledOp : DraftOp<Conv2DBlockScaledOp> {
  using DraftOp::DraftOp;
  static constexpr Form form{"tosa.conv2d_block_scaled", "tttttsss", "t",
                             "block_size"};
};
struct MatMulTOp : DraftOp<MatMulTOp> {
  using DraftOp::DraftOp;
  static constexpr Form form{"tosa.matmul_t", "tttt", "t"};
};
struct MaxPool2dAdaptiveOp : DraftOp<MaxPool2dAdaptiveOp> {
  using DraftOp::DraftOp;
  static constexpr Form form{"tosa.max_pool2d_adaptive", "tsss", "t",
                             "nan_mode"};
};
struct ReshapeBlockScaledOp : DraftOp<ReshapeBlockScaledOp> {
  using DraftOp::DraftOp;
  static constexpr Form form{"tosa.reshape_block_scaled", "bs", "b",
                             "block_size"};
};
struct RowGatherOp : DraftOp<RowGatherOp> {
  using DraftOp::DraftOp;
  static constexpr Form form{"tosa.row_gather", "ttt", "t"};
};
struct RowGatherBlockScaledOp : DraftOp<RowGatherBlockScaledOp> {
  using DraftOp::DraftOp;
  static constexpr Form form{"tosa.row_gather_block_scaled", "btt", "b",
                             "block_size"};
};

bool isDraftOp(llvm::StringRef name);
void registerOps(mlir::DialectRegistry &registry);

} // namespace tosatv::draft
