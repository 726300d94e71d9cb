// Files are told apart by device and inode, so that links and other spellings
// of a path change nothing. For example, under `>> log` the paths `log` and
// `/dev/stdout` are both the file that descriptor 1 has open, and both are
// written through that descriptor.

#include "validator/support/Files.h"

#include "validator/support/Errors.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"

#include <fcntl.h>
#include <filesystem>
#include <fmt/format.h>
#include <fstream>
#include <set>
#include <unistd.h>

namespace fs = llvm::sys::fs;
using llvm::StringRef;
using llvm::Twine;

namespace tosatv {

std::string fileStem(StringRef name) {
  constexpr size_t maxLength = 64;
  std::string stem = name.take_front(maxLength).str();
  std::replace_if(
      stem.begin(), stem.end(), [](char c) { return !llvm::isAlnum(c); }, '_');
  return stem;
}

/// It belongs to the process, so that no writer can forget to ask.
static std::set<fs::UniqueID> &inputs() {
  static std::set<fs::UniqueID> files;
  return files;
}

static void protect(const fs::file_status &status) {
  // A terminal may well be both read and written.
  if (fs::is_regular_file(status))
    inputs().insert(status.getUniqueID());
}

void protectInput(const Twine &path) {
  if (fs::file_status status; !fs::status(path, status))
    protect(status);
}

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readFile(StringRef path, uint64_t maxGiB, StringRef magic) {
  bool isStdin = path == "-";
  llvm::Expected<fs::file_t> file =
      isStdin ? fs::getStdinHandle() : fs::openNativeFileForRead(path);
  if (!file)
    return file.takeError();
  llvm::scope_exit close([&] {
    if (!isStdin)
      std::ignore = fs::closeFile(*file);
  });
  auto tooLarge = [&] {
    return llvm::createStringError("it is larger than the limit of " +
                                   Twine(maxGiB) + " GiB");
  };
  fs::file_status status;
  if (std::error_code error = fs::status(*file, status))
    return llvm::errorCodeToError(error);
  if (fs::is_directory(status))
    return llvm::createStringError("it is a folder");
  if (status.getSize() > maxGiB << 30)
    return tooLarge();
  protect(status);

  // A vector of plain bytes grows in place, without a second copy.
  llvm::SmallVector<char, 0> bytes;
  bytes.reserve(status.getSize());
  std::vector<char> block(1 << 16);
  while (magic.starts_with(
      StringRef(bytes.data(), bytes.size()).take_front(magic.size()))) {
    llvm::Expected<size_t> count = fs::readNativeFile(*file, block);
    if (!count)
      return count.takeError();
    if (*count == 0)
      break;
    if (bytes.size() + *count > maxGiB << 30)
      return tooLarge();
    bytes.append(block.data(), block.data() + *count);
  }
  return std::make_unique<llvm::SmallVectorMemoryBuffer>(
      std::move(bytes), isStdin ? "<stdin>" : path);
}

namespace {

/// Where a path leads, and how to write there.
class Target {
public:
  /// Throws if it is a folder or an input.
  explicit Target(std::string given);

  bool isReplaced() const { return !isStream; }
  bool isSameAs(const Target &other) const {
    return place == other.place ||
           (fs::exists(status) && fs::exists(other.status) &&
            fs::equivalent(status, other.status));
  }
  bool holdsMlir() const;
  /// Throws if `write` would fail at once.
  void probe() const;
  void write(StringRef text) const;

private:
  void followLinks();
  std::string temporary() const {
    return place.parent_path() / fmt::format(".tosa-tv.{}.tmp", getpid());
  }
  void replace(StringRef text) const;
  [[noreturn]] void fail(const Twine &reason) const {
    throw UserError("cannot write '" + path + "': " + reason);
  }
  void check(std::error_code error) const {
    if (error)
      fail(error.message());
  }

  std::string path;
  /// The same without links. The file need not exist.
  std::filesystem::path place;
  fs::file_status status;
  bool isStream = false;
  /// The descriptor through which this process already writes to it.
  std::optional<int> descriptor;
};

} // namespace

static std::optional<int> findWriter(const fs::file_status &file) {
  std::error_code error;
  for (fs::directory_iterator entry("/proc/self/fd", error), end;
       entry != end && !error; entry.increment(error)) {
    int fd = -1;
    fs::file_status status;
    if (llvm::to_integer(llvm::sys::path::filename(entry->path()), fd) &&
        !fs::status(fd, status) && fs::equivalent(status, file) &&
        (fcntl(fd, F_GETFL) & O_ACCMODE) != O_RDONLY)
      return fd;
  }
  return std::nullopt;
}

Target::Target(std::string given) : path(std::move(given)) {
  if (path.empty())
    fail("the name is empty");
  // This finds a cycle of links too, before they are followed.
  if (std::error_code error = fs::status(path, status);
      error != std::errc::no_such_file_or_directory)
    check(error);
  if (fs::is_directory(status) || path.ends_with('/'))
    fail("it is a folder");
  if (fs::exists(status)) {
    if (inputs().contains(status.getUniqueID()))
      fail("it is one of the inputs");
    descriptor = findWriter(status);
    isStream = descriptor || !fs::is_regular_file(status);
  }
  followLinks();
}

void Target::followLinks() {
  std::error_code error;
  for (place = path; !isStream;) {
    std::filesystem::path folder = std::filesystem::canonical(
        place.has_parent_path() ? place.parent_path() : ".", error);
    check(error);
    place = folder / place.filename();
    if (!fs::is_symlink_file(place.string()))
      return;
    // A link in there stands for a file that some process has open.
    isStream = folder.string().starts_with("/proc/");
    place = folder / std::filesystem::read_symlink(place, error);
    check(error);
  }
}

bool Target::holdsMlir() const {
  if (isStream || !fs::exists(status))
    return false;
  for (const std::filesystem::path &name : {std::filesystem::path(path), place})
    if (name.extension() == ".mlir" || name.extension() == ".mlirbc")
      return true;
  std::string start(4096, '\0');
  std::ifstream(place).read(start.data(), std::ssize(start));
  // Bytecode, or a comment, a module, a function or an alias.
  return start.starts_with("ML\xEFR") ||
         llvm::Regex(
             R"(^(//|module (\{|@|attributes)|func(\.func)? (@|priv)|)"
             R"re("(builtin\.module|func\.func)"|[#!][[:alnum:]_]+ = ))re")
             .match(StringRef(start).ltrim());
}

void Target::probe() const {
  if (descriptor)
    return;
  if (isStream)
    return check(fs::access(path, fs::AccessMode::Write));
  int fd = -1;
  check(fs::openFileForWrite(temporary(), fd, fs::CD_CreateNew));
  close(fd);
  check(fs::remove(temporary()));
}

/// Closes `fd`.
static std::error_code fill(int fd, StringRef text, bool syncs) {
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

void Target::replace(StringRef text) const {
  int fd = -1;
  check(fs::openFileForWrite(temporary(), fd, fs::CD_CreateNew));
  if (fs::exists(status)) {
    // Not every user may give a file away, nor has every file system modes.
    std::ignore =
        fs::changeFileOwnership(fd, status.getUser(), status.getGroup());
    std::ignore = fs::setPermissions(fd, status.permissions());
  }
  std::error_code error = fill(fd, text, /*syncs=*/true);
  if (!error)
    error = fs::rename(temporary(), place.string());
  if (error)
    unlink(temporary().c_str());
  check(error);
}

void Target::write(StringRef text) const {
  if (!isStream)
    return replace(text);
  // What was printed earlier must come first.
  llvm::outs().flush();
  int fd = descriptor ? dup(*descriptor)
                      : open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  if (fd < 0)
    check(llvm::errnoAsErrorCode());
  if (fs::is_regular_file(status))
    lseek(fd, 0, SEEK_END);
  check(fill(fd, text, /*syncs=*/false));
}

void checkOutputs(llvm::ArrayRef<OutputFile> outputs) {
  std::vector<std::pair<StringRef, Target>> replaced;
  for (const OutputFile &output : outputs) {
    if (output.path == "-")
      continue;
    Target target(output.path);
    if (!output.isProgram && target.holdsMlir())
      throw UserError("cannot write '" + output.path +
                      "': it is an MLIR file, which " + output.flag +
                      " would replace");
    target.probe();
    if (!target.isReplaced())
      continue;
    for (const auto &[flag, other] : replaced)
      if (target.isSameAs(other))
        throw UserError("cannot write '" + output.path + "': " + flag +
                        " and " + output.flag + " name the same file");
    replaced.emplace_back(output.flag, std::move(target));
  }
}

void writeFile(const Twine &path, StringRef text) {
  if (path.str() == "-")
    llvm::outs() << text;
  else
    Target(path.str()).write(text);
}

} // namespace tosatv
