#include "tools/check/TestFiles.h"

#include "validator/support/Errors.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <deque>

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

std::set<std::string> findFiles(llvm::ArrayRef<std::string> paths,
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

bool expectsError(StringRef text) {
  for (StringRef line : llvm::split(text, '\n'))
    if (line.split("//").second.ltrim().starts_with("expected-error"))
      return true;
  return false;
}

} // namespace tosatv
