// Turns the IR dumps of a run into the states of its module.
#pragma once

#include "tools/check/Dumps.h"
#include "validator/decide/Chain.h"

namespace tosatv {

/// Starts at `input`, or else at the first dumps. The dump of a function takes
/// its place in the last module. It parses, so the caller should be a worker or
/// have limited the time for that.
std::vector<Snapshot> snapshotsOf(Sources &sources, std::optional<Chunk> input,
                                  llvm::ArrayRef<Dump> dumps);

} // namespace tosatv
