// Reads and writes files, so that no output destroys an input, a test or a log.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace tosatv {

/// A name from the input, made safe as part of a file's name.
std::string fileStem(llvm::StringRef name);

/// From now on, this process and its workers refuse to write to that file,
/// under any name.
void protectInput(const llvm::Twine &path);

/// Reads a file, or standard input for "-", and protects it. Unlike LLVM's
/// readers, this gives up on a stream that never ends. It also stops, and gives
/// what it has, once that does not start with `magic`.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readFile(llvm::StringRef path, uint64_t maxGiB, llvm::StringRef magic = "");

struct OutputFile {
  /// The flag that asks for it, as in "--junit".
  std::string flag, path;
  /// Only a program may take the place of an MLIR file.
  bool isProgram = false;
};

/// Throws `UserError` if one cannot or must not be written, or if two would
/// replace the same file. Call it after reading the inputs, and before the run.
void checkOutputs(llvm::ArrayRef<OutputFile> outputs);

/// Replaces a file whole or not at all, and keeps its mode. It adds to a
/// device, a pipe or a file that is already open. "-" is standard output.
/// Throws `UserError`.
void writeFile(const llvm::Twine &path, llvm::StringRef text);

} // namespace tosatv
