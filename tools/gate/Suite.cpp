#include "tools/gate/Suite.h"

#include "tools/gate/RunLines.h"

#include "llvm/Support/FileSystem.h"

#include <fmt/format.h>

namespace fs = llvm::sys::fs;
using llvm::StringRef;

namespace tosatv {

/// Sorted, so that every shard sees the same order.
static std::set<std::string> findFiles(llvm::ArrayRef<std::string> paths) {
  std::set<std::string> files;
  for (const std::string &path : paths) {
    if (!fs::is_directory(path)) {
      files.insert(path);
      continue;
    }
    std::error_code error;
    for (fs::recursive_directory_iterator
             entry(path, error, /*follow_symlinks=*/false),
         end;
         entry != end && !error; entry.increment(error))
      if (StringRef(entry->path()).ends_with(".mlir") &&
          !fs::is_directory(entry->path()))
        files.insert(entry->path());
    if (error)
      throw UserError("cannot read '" + path + "': " + error.message());
  }
  return files;
}

static bool expectsError(StringRef text) {
  for (StringRef line : llvm::split(text, '\n'))
    if (line.split("//").second.ltrim().starts_with("expected-error"))
      return true;
  return false;
}

Suite loadSuite(Checker &checker, llvm::ArrayRef<std::string> paths,
                Shard shard) {
  // Only passes get through, so a test cannot have a plugin loaded.
  llvm::StringSet<> passes = checker.optimizer.listPasses();
  passes.insert("pass-pipeline");

  Suite suite;
  size_t numChunks = 0;
  for (const std::string &path : findFiles(paths)) {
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
