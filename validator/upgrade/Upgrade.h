// The second step of an upgrade: turns parsed older ops into today's.
#pragma once

#include "validator/result/Result.h"
#include "validator/upgrade/Age.h"

#include "mlir/IR/BuiltinOps.h"

namespace tosatv {

/// Upgrades a module that was parsed from the result of `respell`, and is not
/// verified. Emits an error at an op that has no upgrade.
mlir::LogicalResult upgradeOps(mlir::ModuleOp module, Age &age);

/// A file from before TOSA 1.0 need not show its age. If one of two modules
/// does, and the other shows no later form, both get the rules of that time.
/// Gives an error at an op that has no upgrade.
std::optional<Note> shareAge(mlir::ModuleOp one, mlir::ModuleOp other);

/// Records in the module's location, where no pass or printer sees it, that its
/// file was upgraded.
void markUpgraded(mlir::ModuleOp module, llvm::StringRef file, Age age);
/// A sentence that says so, if `op` is in such a module.
std::optional<std::string> describeUpgrade(mlir::Operation *op);

} // namespace tosatv
