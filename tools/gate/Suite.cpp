#include "tools/gate/Suite.h"

#include "tools/gate/RunLines.h"

#include "llvm/Support/FileSystem.h"

#include <deque>
#include <fmt/format.h>

namespace fs = llvm::sys::fs;
using llvm::StringRef;

namespace tosatv {

static std::set<std::string> listFolder(const std::string &path) {
  std::set<std::string> entries;
  std::error_code error;
  for (fs::directory_iterator entry(path, error), end; entry != end && !error;
       entry.increment(error))
    entries.insert(entry->path());
  if (error)
    throw UserError("cannot read '" + path + "': " + error.message());
  return entries;
}

/// Sorted, so that every shard sees the same order. Each folder is searched
/// once, and through a link only if it has no path without one.
static std::set<std::string> findFiles(llvm::ArrayRef<std::string> paths,
                                       std::vector<Note> &passedOver) {
  std::set<std::string> files;
  std::deque<std::string> folders;
  for (const std::string &path : paths)
    if (fs::is_directory(path))
      folders.push_back(path);
    else
      files.insert(path);
  auto passOver = [&](const std::string &path, const char *reason) {
    Note &note = passedOver.emplace_back();
    note.file = path;
    note.message = reason;
  };

  for (std::set<fs::UniqueID> seen; !folders.empty();) {
    std::string folder = std::move(folders.front());
    folders.pop_front();
    if (fs::UniqueID id;
        !fs::getUniqueID(folder, id) && !seen.insert(id).second)
      continue;
    for (const std::string &path : listFolder(folder)) {
      bool isLink = fs::is_symlink_file(path);
      if (fs::is_directory(path))
        folders.insert(isLink ? folders.end() : folders.begin(), path);
      else if (isLink && !fs::exists(path))
        passOver(path, "skipped, since this link leads nowhere");
      else if (path.ends_with(".mlir") && fs::exists(path) &&
               !fs::is_regular_file(path))
        passOver(path, "skipped, since this is not a regular file");
      else if (path.ends_with(".mlir"))
        files.insert(path);
    }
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
