// Reads input files, and shows places in them.
#pragma once

#include "validator/input/Watchdog.h"
#include "validator/result/Result.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "llvm/Support/SourceMgr.h"

namespace tosatv {

/// A file, or a part of one between `// -----` lines.
struct Chunk {
  llvm::StringRef file, text;
  /// How many lines of the file come before it.
  size_t linesBefore = 0;
};

struct Parsed {
  /// Null if the chunk does not parse or verify. It lives as long as its
  /// `Sources`.
  mlir::ModuleOp module;
  /// The error, and then its notes.
  std::vector<Note> diagnostics;
};

class Sources {
public:
  Sources();
  ~Sources();

  /// The whole of a file, or of standard input for "-". Throws if it cannot be
  /// read.
  Chunk read(llvm::StringRef path);
  /// The same for MLIR, which must not be empty, in chunks if `splits`.
  std::vector<Chunk> readChunks(llvm::StringRef path, bool splits);
  /// Keeps `text`, as if it were a file.
  Chunk add(llvm::StringRef name, llvm::StringRef text);
  static std::vector<Chunk> split(Chunk file);

  /// Ops get their places in the chunk, whatever locations it gives them.
  Parsed tryParse(Chunk chunk);
  /// Prints the diagnostics and throws, if the chunk does not parse or verify.
  mlir::ModuleOp parse(Chunk chunk);

  /// Makes a parse that takes longer end the process: with an error and exit
  /// code 2, or in silence and with `overrunStatus` if it is a worker.
  void limitParsing(double seconds);
  static constexpr int overrunStatus = 97;
  /// The error for such a parse.
  std::string describeOverrun() const;
  /// Puts other work on `file` under the same limit. It must not parse a chunk.
  Watchdog watch(llvm::StringRef file) const;

  /// Prints an error, and then its notes.
  void printErrors(llvm::raw_ostream &out,
                   llvm::ArrayRef<Note> diagnostics) const;
  /// Prints a note, with its line and a caret where the file is known.
  void print(llvm::raw_ostream &out, const Note &note,
             llvm::SourceMgr::DiagKind kind) const;

  mlir::MLIRContext context;

private:
  Chunk add(std::unique_ptr<llvm::MemoryBuffer> buffer);

  /// Zero for no limit.
  double parseSeconds = 0;
  /// The process that is no worker.
  int owner;
  llvm::StringMap<llvm::StringRef> textOf;
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> buffers;
  std::vector<std::shared_ptr<mlir::DialectResourceBlobManager>> resources;
  std::vector<mlir::OwningOpRef<mlir::ModuleOp>> modules;
};

} // namespace tosatv
