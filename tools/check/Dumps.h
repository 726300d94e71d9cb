// Finds the IR dumps in a log or a folder.
#pragma once

#include "tools/check/OptText.h"
#include "validator/input/Sources.h"

namespace tosatv {

struct Dump {
  /// The name of the op, as its first line has it.
  llvm::StringRef kind() const;

  DumpHeader header;
  /// The op and its aliases, without what else the log holds.
  Chunk ir;
};

std::vector<Dump> dumpsIn(Chunk log);
/// Those of a log, or of the files in a folder. Throws if there are none.
std::vector<Dump> readDumps(Sources &sources, llvm::StringRef path);

} // namespace tosatv
