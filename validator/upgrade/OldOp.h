// An op as an older release wrote it, on its way to today's form.
#pragma once

#include "validator/upgrade/Age.h"

#include "mlir/IR/Builders.h"

namespace tosatv {

/// The last release before TOSA 1.0 turned attributes into operands.
constexpr unsigned beforeTosa1 = 20;

/// Thrown at an op that has no upgrade.
struct NoUpgrade : std::exception {
  explicit NoUpgrade(const llvm::Twine &reason) : reason(reason.str()) {}
  std::string reason;
};

/// Rules edit the name, operands and attributes, none of which is verified.
struct OldOp {
  OldOp(mlir::Operation *op, Age &age);

  /// These throw if the op lacks what they ask for.
  mlir::Value operand(size_t number) const;
  mlir::ShapedType resultType() const;
  /// Removes an attribute that lists integers, in any of its spellings.
  llvm::SmallVector<int64_t> takeIntegers(llvm::StringRef key);

  bool has(llvm::StringRef key) const { return bool(attributes.get(key)); }
  /// Returns whether the op had the attribute.
  bool rename(llvm::StringRef from, llvm::StringRef to);

  /// Creates the op as it now stands, or throws.
  mlir::Operation *create(mlir::TypeRange resultTypes);

  mlir::Operation *op;
  mlir::ImplicitLocOpBuilder builder;
  Age &age;
  std::string name;
  llvm::SmallVector<mlir::Value> operands;
  mlir::NamedAttrList attributes;
};

/// The integers of an array or a constant. Throws at anything else.
llvm::SmallVector<int64_t> integersOf(mlir::Attribute attribute,
                                      llvm::StringRef what);

/// Inserts `count` axes of size 1 before `axis`.
mlir::Value addUnitAxes(mlir::ImplicitLocOpBuilder &builder, mlir::Value value,
                        size_t axis, size_t count);

/// Each returns the results that replace the op's. `predatesTosa1` allows the
/// upgrades that would hide an error in a newer file.
mlir::ValueRange upgradeTosaOp(OldOp &old, bool predatesTosa1);
mlir::ValueRange upgradeCoreOp(OldOp &old);

/// Gives the upgraded ops of a file from before TOSA 1.0 the looser rules of
/// that time, where their types do not show whether they need them.
mlir::LogicalResult keepLooseRules(mlir::Operation *root, const Age &age);

} // namespace tosatv
