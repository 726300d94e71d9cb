// Parses a module as any supported release of MLIR wrote it.
#pragma once

#include "validator/result/Result.h"

#include "mlir/IR/BuiltinOps.h"

namespace tosatv {

/// Far above real use, and far below what would overflow the stack.
constexpr size_t maxNesting = 2000;

/// In the line that opens a dump of `mlir-opt`. A text that has one may call
/// functions that it lacks, which are then declared.
constexpr llvm::StringLiteral dumpMarker = " IR Dump ";

/// Why `text` should not go to MLIR's parser at all.
std::optional<Note> findRefusal(llvm::StringRef file, llvm::StringRef text);

/// What MLIR 22 would drop from `text` in silence, if it can parse that.
std::optional<Note> findLoss(mlir::MLIRContext &context, llvm::StringRef file,
                             llvm::StringRef text);

/// For a module that was parsed from a text which starts further down its file.
void moveDown(mlir::ModuleOp module, size_t numLines);

/// Parses, upgrades and verifies text or bytecode, which a null character must
/// follow. Ops get their places in `text`, whatever locations it gives them. On
/// failure, returns null and sets `diagnostics` to an error and its notes.
/// Calls `startAttempt` each time that it starts to parse.
mlir::OwningOpRef<mlir::ModuleOp>
parseAnyRelease(mlir::MLIRContext &context, llvm::StringRef file,
                llvm::StringRef text, llvm::function_ref<void()> startAttempt,
                std::vector<Note> &diagnostics);

} // namespace tosatv
