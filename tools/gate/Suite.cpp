#include "tools/gate/Suite.h"

#include "tools/check/TestFiles.h"
#include "tools/gate/RunLines.h"

#include <fmt/format.h>

using llvm::StringRef;

namespace tosatv {

Suite loadSuite(Checker &checker, llvm::ArrayRef<std::string> paths,
                Shard shard) {
  // Only passes get through, so a test cannot have a plugin loaded.
  llvm::StringSet<> passes = checker.optimizer.listPasses();
  passes.insert("pass-pipeline");

  Suite suite;
  size_t numChunks = 0;
  for (const std::string &path : findFiles(paths, suite.passedOver)) {
    Chunk file = checker.sources.read(path);
    ++suite.files;
    std::set<Passes> seen;
    for (RunLine &run : readRunLines(file.text)) {
      for (const std::string &flag : run.flags)
        if (run.problem.empty() && !passes.contains(nameOfFlag(flag)))
          run.problem =
              fmt::format("'{}' has no pass '{}'", checker.optimizer.name(),
                          nameOfFlag(flag).str());
      // Only a pass with options, or a pipeline, can still be refused.
      if (run.problem.empty() && llvm::any_of(run.flags, [](StringRef flag) {
            return flag.contains('=');
          }))
        run.problem = checker.optimizer.findObjection(run.flags).value_or("");
      if (!run.problem.empty()) {
        Note &note = suite.skipped.emplace_back();
        note.file = file.file.str();
        note.line = static_cast<int64_t>(run.line);
        note.message = StringRef(run.problem).split('\n').first.str();
        continue;
      }
      if (run.flags.empty() || !seen.insert(run.flags).second)
        continue;
      Job &job = suite.jobs.emplace_back(Job{{}, run.flags});
      for (Chunk chunk :
           run.splits ? Sources::split(file) : std::vector{file}) {
        if (expectsError(chunk.text))
          ++suite.chunksExpectingErrors;
        else if (numChunks++ % shard.count == shard.index)
          job.inputs.push_back(chunk);
      }
    }
  }
  return suite;
}

} // namespace tosatv
