// Turns the IR dumps of a run into the states of its module.
#pragma once

#include "tools/check/OptText.h"
#include "validator/decide/Chain.h"
#include "validator/input/Sources.h"

namespace tosatv {

struct Dump {
  DumpHeader header;
  /// The op and its aliases, without what else the log holds.
  Chunk ir;
};

std::vector<Dump> dumpsIn(Chunk log);
/// Those of a log, or of the files in a folder. Throws if there are none.
std::vector<Dump> readDumps(Sources &sources, llvm::StringRef path);

/// Starts at `input`, or else at the first dumps. The dump of a function takes
/// its place in the last module. It parses, so the caller should be a worker or
/// have limited the time for that.
std::vector<Snapshot> snapshotsOf(Sources &sources, std::optional<Chunk> input,
                                  llvm::ArrayRef<Dump> dumps);

} // namespace tosatv
