// Compiles the terms of one op. The result need only be right where the op's
// checks pass.
#pragma once

#include "semantics/translate/Program.h"

#include "mlir/IR/Builders.h"

namespace tosatv {

/// What a symbol stands for: a tensor or scalar, or one size of a tensor.
struct Origin {
  mlir::Value value;
  std::optional<int64_t> dimension;
};
using Origins = llvm::DenseMap<Term, Origin>;

/// An index as an affine expression, if `leaf` gives one for each part of it
/// that is not affine. Null otherwise.
mlir::AffineExpr toAffine(Term index, mlir::MLIRContext *context,
                          function_ref<mlir::AffineExpr(Term)> leaf);

/// Its methods throw `Unsupported`.
class Emitter {
public:
  /// Emits just before `op`.
  Emitter(mlir::Operation *op, const Origins &origins)
      : b(op), loc(op->getLoc()), op(op), origins(origins) {}

  /// Says that `value` holds `tensor`.
  void provide(const Tensor &tensor, mlir::Value value) {
    tensors[tensor.data] = {value, tensor.shape};
  }
  /// Takes note of the sizes that a check requires to be equal.
  void assume(Term check);

  mlir::Value tensor(const Tensor &tensor);
  mlir::Value scalar(Term term);

  mlir::OpBuilder b;

private:
  struct Stored {
    mlir::Value value;
    Shape shape;
  };
  /// An operand of a `linalg.generic`, whose element stands for `term`.
  struct Access {
    Term term;
    mlir::Value value;
    SmallVector<mlir::AffineExpr> index;
  };
  struct Nest;

  // Tensors.cpp
  Stored stored(Term tensor);
  mlir::Value map(Indices indices, Indices bounds, Term element);
  SmallVector<mlir::Value> fold(Term loop, Indices indices, Indices bounds);
  SmallVector<mlir::Value> generic(const Nest &nest, ArrayRef<Term> results,
                                   mlir::ValueRange outputs);
  SmallVector<Access> accessesOf(const Nest &nest, ArrayRef<Term> results);
  std::optional<Access> accessOf(const Nest &nest, Term read, bool isGuarded);
  SmallVector<unsigned> orderLoops(const Nest &nest,
                                   llvm::MutableArrayRef<Access> accesses);
  mlir::Value empty(Indices shape, mlir::Type element);
  SmallVector<mlir::OpFoldResult> sizes(Indices shape);
  bool areEqual(Term x, Term y) const;

  // Scalars.cpp
  mlir::Type typeOf(Sort sort);
  mlir::Value constant(Sort sort, uint64_t bits);
  mlir::Value compute(Term term);
  mlir::Value choose(Term select);
  mlir::Value affineApply(Term index);
  mlir::Value castFloat(Term cast);
  [[noreturn]] void unsupported(const llvm::Twine &what);

  mlir::Location loc;
  mlir::Operation *op;
  const Origins &origins;
  llvm::DenseMap<Term, Stored> tensors;
  llvm::DenseMap<Term, SmallVector<mlir::Value>> folds;
  /// The scalars that are at hand where the builder is.
  llvm::DenseMap<Term, mlir::Value> scalars;
  llvm::DenseSet<std::pair<Term, Term>> equalSizes;
};

} // namespace tosatv
