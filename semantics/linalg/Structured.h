// One meaning for every structured Linalg op, from its maps and its region.
#pragma once

#include "semantics/core/Affine.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace tosatv {

class StructuredOp {
public:
  StructuredOp(Translator &b, mlir::linalg::LinalgOp op)
      : b(b), op(op), maps(op.getIndexingMapsArray()),
        operands(b[op->getOperands()]), firstInit(op.getNumDpsInputs()) {}

  Objects translate();

private:
  void findBounds();
  Objects compute();
  bool isFunctional();
  Tensor valueOf(size_t operand);
  Terms indexOf(size_t operand, Indices point) {
    return applyAffineMap(b, maps[operand], point, /*wraps=*/false);
  }
  Parts partsOf(size_t operand) { return {b, argumentOf(operand).getType()}; }
  /// Takes and gives the parts of elements.
  Terms runBody(Indices point, function_ref<Terms(size_t operand)> element);
  SmallVector<Tensor, 2> asFolds(ArrayRef<Tensor> values,
                                 ArrayRef<size_t> group);
  void asLoops(ArrayRef<Object> memrefs);
  bool bodyHasChecks();
  Term reaches(size_t operand);

  /// The values in the region, and from outside it, that `value` is made from.
  llvm::DenseSet<mlir::Value> sourcesOf(mlir::Value value);
  mlir::Value yielded(size_t init) {
    return op.getBlock()->getTerminator()->getOperand(init - firstInit);
  }
  mlir::Value argumentOf(size_t operand) {
    return op.getBlock()->getArgument(operand);
  }
  auto inits() { return llvm::seq(firstInit, operands.size()); }

  // Dependences.cpp
  void requireParallel();
  SmallVector<unsigned> loopsSharing(size_t init);
  void requireIndependent(size_t init, unsigned loop);
  bool variesAlong(mlir::Value value, unsigned loop);
  bool mayRace(ArrayRef<Object> memrefs);
  void requireNoRace(ArrayRef<Object> memrefs,
                     function_ref<void(Indices)> body);

  Translator &b;
  mlir::linalg::LinalgOp op;
  SmallVector<mlir::AffineMap> maps;
  Objects operands;
  size_t firstInit;
  Shape bounds;
  /// Whether an output may have two indices at one address.
  bool outputsRepeat = false;
};

} // namespace tosatv
