#include "validator/support/Files.h"

#include "validator/support/Errors.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <fmt/format.h>
#include <unistd.h>

namespace fs = llvm::sys::fs;

namespace tosatv {

/// Closes `fd`.
static std::error_code fill(int fd, llvm::StringRef text, bool syncs) {
  llvm::raw_fd_ostream out(fd, /*shouldClose=*/true);
  out << text;
  out.flush();
  // Some file systems find out only here that they are full.
  std::error_code error =
      syncs && fsync(fd) != 0 ? llvm::errnoAsErrorCode() : std::error_code();
  out.close();
  if (out.has_error())
    error = out.error();
  out.clear_error();
  return error;
}

static std::error_code replace(const llvm::Twine &path, llvm::StringRef text) {
  int fd = -1;
  // A device or a pipe is written to, and a link is followed.
  if (fs::exists(path) && !fs::is_regular_file(path)) {
    std::error_code error = fs::openFileForWrite(path, fd, fs::CD_OpenExisting);
    return error ? error : fill(fd, text, /*syncs=*/false);
  }
  llvm::SmallString<128> target;
  if (fs::real_path(path, target))
    target = path.str();
  std::string name = fmt::format("{}.{}.tmp", target.c_str(), getpid());
  if (std::error_code error = fs::openFileForWrite(name, fd, fs::CD_CreateNew))
    return error;
  std::error_code error = fill(fd, text, /*syncs=*/true);
  if (!error)
    error = fs::rename(name, target);
  if (error)
    unlink(name.c_str());
  return error;
}

std::string fileStem(llvm::StringRef name) {
  constexpr size_t maxLength = 64;
  std::string stem = name.take_front(maxLength).str();
  std::replace_if(
      stem.begin(), stem.end(), [](char c) { return !llvm::isAlnum(c); }, '_');
  return stem;
}

void writeFile(const llvm::Twine &path, llvm::StringRef text) {
  if (path.str() == "-")
    llvm::outs() << text;
  else if (std::error_code error = replace(path, text))
    throw UserError("cannot write '" + path + "': " + error.message());
}

} // namespace tosatv
