#include "tools/check/Dumps.h"

#include "validator/support/Errors.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace tosatv {

static bool opensOp(StringRef line) {
  return !line.empty() && (llvm::isAlpha(line[0]) || line[0] == '"');
}

/// The length of the first op in `text`, with the aliases around it and its
/// resources. The printer indents all that lies within an op.
static size_t lengthOfOp(StringRef text) {
  StringRef rest = text, line;
  auto takeThrough = [&](auto isLast) {
    while (!rest.empty()) {
      std::tie(line, rest) = rest.split('\n');
      if (isLast(line))
        return;
    }
  };
  takeThrough(opensOp);
  if (line.rtrim().ends_with("{"))
    takeThrough([](StringRef next) { return next.starts_with("}"); });
  while (rest.starts_with("#"))
    rest = rest.split('\n').second;
  if (rest.ltrim().starts_with("{-#"))
    takeThrough([](StringRef next) { return next.starts_with("#-}"); });
  return text.size() - rest.size();
}

std::vector<Dump> dumpsIn(Chunk log) {
  std::vector<Dump> dumps;
  size_t lines = 0;
  for (StringRef rest = log.text; !rest.empty(); ++lines) {
    auto [line, next] = rest.split('\n');
    if (std::optional<DumpHeader> header = dumpHeaderIn(line)) {
      if (!dumps.empty())
        dumps.back().ir.text = dumps.back().ir.text.drop_back(rest.size());
      dumps.push_back({*header, {log.file, rest, lines}});
    }
    rest = next;
  }
  for (Dump &dump : dumps)
    dump.ir.text = dump.ir.text.take_front(lengthOfOp(dump.ir.text));
  return dumps;
}

/// `--mlir-print-ir-tree-dir` numbers its files, as in "2_0_cse.mlir".
static std::vector<uint64_t> numbersOf(StringRef path) {
  std::vector<uint64_t> numbers;
  StringRef name = llvm::sys::path::filename(path);
  for (uint64_t number = 0; !name.consumeInteger(10, number);
       name.consume_front("_"))
    numbers.push_back(number);
  return numbers;
}

static std::vector<Dump> dumpsInFolder(Sources &sources, StringRef folder) {
  std::vector<std::string> paths;
  std::error_code error;
  for (llvm::sys::fs::recursive_directory_iterator
           entry(folder, error, /*follow_symlinks=*/false),
       end;
       entry != end && !error; entry.increment(error))
    if (llvm::sys::path::extension(entry->path()) == ".mlir")
      paths.push_back(entry->path());
  if (error)
    throw UserError("cannot read '" + folder + "': " + error.message());
  llvm::sort(paths, [](StringRef a, StringRef b) {
    return std::pair(numbersOf(a), a.compare_numeric(b)) <
           std::pair(numbersOf(b), 0);
  });
  std::vector<Dump> dumps;
  std::string scoped, previous;
  const char *advice =
      "; leave out --mlir-print-ir-module-scope, or write a log";
  for (const std::string &path : paths) {
    Chunk file = sources.read(path);
    if (numbersOf(path).empty())
      throw UserError(
          "the name of '" + path +
          "' starts with no number, and so does not say which state it is");
    // Each function's folder counts its dumps by itself.
    std::vector<uint64_t> numbers = numbersOf(path);
    bool isScoped = numbers.size() > 1 &&
                    file.text.split('\n').first.contains("' operation");
    std::vector<Dump> own = dumpsIn(file);
    if (isScoped || numbers.size() == 1 || own.empty()) {
      if (!previous.empty() && numbers == numbersOf(previous))
        throw UserError("the names of '" + path + "' and '" + previous +
                        "' do not say which came first" +
                        (isScoped ? advice : ""));
      previous = path;
    }
    if (isScoped) {
      if (!scoped.empty() && llvm::sys::path::parent_path(scoped) !=
                                 llvm::sys::path::parent_path(path))
        throw UserError("'" + path + "' and '" + scoped +
                        "' each show the whole module, and their names do not "
                        "say which came first" +
                        advice);
      scoped = path;
    }
    if (own.empty())
      own.push_back({{{"", llvm::sys::path::stem(file.file)}}, file});
    llvm::append_range(dumps, own);
  }
  return dumps;
}

std::vector<Dump> readDumps(Sources &sources, StringRef path) {
  std::vector<Dump> dumps = llvm::sys::fs::is_directory(path)
                                ? dumpsInFolder(sources, path)
                                : dumpsIn(sources.read(path));
  if (dumps.empty())
    throw UserError("'" + path +
                    "' has no IR dump; `mlir-opt --mlir-print-ir-after-all` "
                    "writes them to standard error");
  return dumps;
}

StringRef Dump::kind() const {
  for (StringRef line : llvm::split(ir.text, '\n'))
    if (opensOp(line))
      return line.ltrim('"').take_until(
          [](char c) { return c == ' ' || c == '"'; });
  return "";
}

} // namespace tosatv
