// Turns lit test files into jobs.
#pragma once

#include "tools/check/Checker.h"

namespace tosatv {

/// Part `index` of `count`, from 0.
struct Shard {
  size_t index = 0, count = 1;
};

struct Suite {
  std::vector<Job> jobs;
  size_t files = 0, chunksExpectingErrors = 0;
  /// The RUN lines that cannot be followed.
  std::vector<Note> skipped;
  /// What a folder holds that leads nowhere, or only has the name of a test.
  std::vector<Note> passedOver;
};

/// Each path is a file, or a folder to search for `.mlir` files. Throws if one
/// cannot be read.
Suite loadSuite(Checker &checker, llvm::ArrayRef<std::string> paths,
                Shard shard);

} // namespace tosatv
