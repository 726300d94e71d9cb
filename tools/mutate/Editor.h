// One function under change, and the changes that can be made to it.
#pragma once

#include "tools/mutate/Random.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace tosatv::mutate {

using Sizes = llvm::SmallVector<int64_t>;

/// An edit may leave the function invalid. The verifier has the last word.
class Editor {
public:
  Editor(mlir::func::FuncOp function, Random &random, uint64_t turn);

  /// For the main choice of a change. Consecutive turns go through the options
  /// in order, which misses fewer than chance would.
  template <typename T> T inTurn(std::initializer_list<T> options) const {
    return options.begin()[turn % options.size()];
  }

  /// Arguments and results, at any depth.
  llvm::SmallVector<mlir::Value>
  values(llvm::function_ref<bool(mlir::Value)> isSuch) const;
  /// The ops of the body, at any depth.
  llvm::SmallVector<mlir::Operation *>
  ops(llvm::function_ref<bool(mlir::Operation *)> isSuch) const;
  /// Whether its type follows from no operand.
  bool isLeaf(mlir::Value value) const;
  /// As in "argument 1" or "a tosa.add".
  std::string nameOf(mlir::Value value) const;

  /// Keeps what defines the value in step, such as the contents of a constant.
  /// Does nothing where that cannot be done.
  void setType(mlir::Value value, mlir::Type type);
  void setSizes(mlir::Value value, llvm::ArrayRef<int64_t> sizes);
  mlir::Value addArgument(mlir::Type type);
  mlir::Value addConstant(mlir::TypedAttr value);
  /// Corner values, or small ones. Null if `type` has no such constants.
  mlir::TypedAttr anyConstant(mlir::Type type);
  void erase(mlir::Operation *op) {
    touched.erase(op);
    op->erase();
  }
  /// Says that the results of `op` may need new types.
  void touch(mlir::Operation *op) { touched.insert(op); }

  /// Gives each op that an edit bears on the types that its operands imply, and
  /// the function its signature.
  void inferTypes();
  /// Removes the ops and arguments that nothing uses.
  void sweep();

  mlir::func::FuncOp function;
  Random &random;

private:
  llvm::SmallPtrSet<mlir::Operation *, 8> touched;
  uint64_t turn;
  bool usesTosa = false;
};

/// The value of a constant op, and the name of the attribute that holds it.
std::optional<mlir::NamedAttribute> contentsOf(mlir::Operation *op);
bool isConstant(mlir::Value value);
/// The sizes of a ranked tensor, a memref or a vector.
std::optional<llvm::ArrayRef<int64_t>> sizesOf(mlir::Value value);
/// A number or a tensor of numbers, as another type holds it. The least and the
/// greatest value stay so. Null if it cannot be.
mlir::TypedAttr convert(mlir::TypedAttr value, mlir::Type type);

/// Each of these says what it did, or nothing if it found no place for that.
using Change = std::string (*)(Editor &);

std::string hideSizes(Editor &editor);
std::string changeSizes(Editor &editor);
std::string changeRank(Editor &editor);
std::string changeElementType(Editor &editor);
std::string shrinkSizes(Editor &editor);

std::string changeFlag(Editor &editor);
std::string changeConstant(Editor &editor);
std::string changeParameter(Editor &editor);
std::string changeIndexingMap(Editor &editor);
std::string makeSplat(Editor &editor);

std::string changeOperands(Editor &editor);
std::string addUse(Editor &editor);
std::string changeLeaf(Editor &editor);
std::string changeOp(Editor &editor);
std::string returnLess(Editor &editor);
std::string bypassOp(Editor &editor);
std::string dropInput(Editor &editor);

} // namespace tosatv::mutate
