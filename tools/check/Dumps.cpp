// A pass on functions dumps one function at a time, and each function goes
// through all such passes before the next one starts:
//
//   module, f after cse, f after inline, g after cse, g after inline, module
//
// Such passes see only their own function. So the n-th dumps of all functions
// between two modules make one state of the module.

#include "tools/check/Dumps.h"

#include "tools/check/Outline.h"
#include "validator/input/Parse.h"
#include "validator/support/Errors.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using llvm::ArrayRef;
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
  for (const std::string &path : paths) {
    Chunk file = sources.read(path);
    std::vector<Dump> own = dumpsIn(file);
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

namespace {

/// The text of the module, as the dumps change it.
class Timeline {
public:
  explicit Timeline(Sources &sources) : sources(sources) {}

  void addModule(Chunk ir, StringRef pass);
  void add(const Dump &dump);
  /// Makes states of the dumps of functions since the last module.
  void flush();

  std::vector<Snapshot> snapshots;

private:
  struct Version {
    StringRef pass;
    Chunk ir;
  };

  /// For a dump that cannot be placed. No state is known until the next module.
  void loseTrack(Chunk ir, StringRef pass);

  Sources &sources;
  Chunk current;
  bool isLost = false;
  llvm::MapVector<std::string, std::vector<Version>,
                  std::map<std::string, unsigned>>
      pending;
  /// For each function, and under "" for the module: the pass that a dump has
  /// been made before, and none after yet.
  llvm::StringMap<StringRef> running;
  StringRef lastStarted;
};

} // namespace

static StringRef withoutHeader(StringRef text) {
  auto [line, rest] = text.split('\n');
  return (dumpHeaderIn(line) ? rest : text).trim();
}

static StringRef firstOpLine(StringRef text) {
  for (StringRef line : llvm::split(text, '\n'))
    if (opensOp(line))
      return line.rtrim();
  return "";
}

static StringRef kindOf(const Dump &dump) {
  return firstOpLine(dump.ir.text).ltrim('"').take_until([](char c) {
    return c == ' ' || c == '"';
  });
}

static bool hasHeader(const Dump &dump) {
  return dumpHeaderIn(dump.ir.text.split('\n').first).has_value();
}

/// At least 1, since a text has a module around it if it shows none.
static size_t countModules(StringRef text) {
  return std::max<size_t>(
      1, llvm::count_if(llvm::split(text, '\n'), [](StringRef line) {
        return line.ltrim().starts_with("module ") ||
               line.ltrim().starts_with("\"builtin.module\"");
      }));
}

/// A file without a header is a whole state, whatever it starts with.
static bool isWhole(const Dump &dump) {
  return kindOf(dump) == "module" || kindOf(dump) == "builtin.module" ||
         !hasHeader(dump);
}

/// How many dumps after the first are of passes that its own pass runs, as the
/// inliner runs the canonicalizer. They show work that is half done.
static size_t countNested(ArrayRef<Dump> dumps) {
  const Dump &first = dumps.consume_front();
  if (!first.header.isBefore || !isWhole(first))
    return 0;
  const Dump *next = llvm::find_if(dumps, isWhole);
  return next != dumps.end() && !next->header.isBefore &&
                 next->header.pass.flag == first.header.pass.flag
             ? next - dumps.begin()
             : 0;
}

void Timeline::addModule(Chunk ir, StringRef pass) {
  bool isSame = !std::exchange(isLost, false) && !snapshots.empty() &&
                withoutHeader(ir.text) == withoutHeader(current.text);
  if (isSame && pass.empty())
    return;
  Snapshot snapshot = isSame ? snapshots.back() : Snapshot();
  snapshot.pass = pass.str();
  snapshot.passOf.clear();
  if (!isSame) {
    Parsed parsed = sources.tryParse(ir);
    snapshot.module = parsed.module;
    for (const Note &note : parsed.diagnostics)
      if (&note == parsed.diagnostics.data())
        snapshot.problem = note;
      else if (note.line == 0)
        snapshot.problem.message += "; " + note.message;
  }
  snapshots.push_back(std::move(snapshot));
  current = ir;
}

void Timeline::loseTrack(Chunk ir, StringRef pass) {
  isLost = true;
  Snapshot &snapshot = snapshots.emplace_back();
  snapshot.pass = pass.str();
  snapshot.problem.file = ir.file.str();
  snapshot.problem.line = static_cast<int64_t>(ir.linesBefore) + 1;
  snapshot.problem.column = 1;
  snapshot.problem.message = "a dump has no certain place in the module; "
                             "--mlir-print-ir-module-scope dumps the whole";
}

void Timeline::flush() {
  for (size_t round = 0;; ++round) {
    std::vector<std::pair<StringRef, Version>> changes;
    for (const auto &[name, versions] : pending)
      if (round < versions.size())
        changes.emplace_back(name, versions[round]);
    if (changes.empty())
      break;

    Outline outline(current.text);
    llvm::MapVector<StringRef, StringRef> texts;
    StringRef pass;
    for (const auto &[name, version] : changes) {
      texts[name] = withoutHeader(version.ir.text);
      pass = pass.empty() ? version.pass : pass;
    }
    Chunk ir = changes.front().second.ir;
    std::optional<std::string> text = outline.replace(texts);
    if (isLost || !text) {
      loseTrack(ir, pass);
      continue;
    }
    // A lone function keeps its place in the log.
    if (changes.size() > 1 || !outline.isOnly(changes.front().first))
      ir = sources.add(ir.file.str() + " (state " +
                           std::to_string(snapshots.size()) + ")",
                       *text + "\n//" + dumpMarker.str() + "\n");
    size_t count = snapshots.size();
    addModule(ir, pass);
    for (const auto &[name, version] : changes)
      if (snapshots.size() > count && !version.pass.empty())
        snapshots.back().passOf[name] = version.pass.str();
  }
  pending.clear();
}

void Timeline::add(const Dump &dump) {
  bool isModule = isWhole(dump);
  std::string name = isModule || kindOf(dump) != "func.func"
                         ? ""
                         : Outline(dump.ir.text).firstName();
  if (dump.header.hasFailed)
    return;
  // A pass on an inner module dumps only that.
  isModule =
      isModule && (countModules(dump.ir.text) >= countModules(current.text) ||
                   !hasHeader(dump));

  StringRef pass = dump.header.pass.flag;
  if (dump.header.isBefore) {
    StringRef started = std::exchange(running[name], pass),
              last = std::exchange(lastStarted, pass);
    if (isModule)
      running = {{"", pass}};
    pass = isModule ? last : started.empty() ? running.lookup("") : started;
  } else {
    running.erase(name);
    lastStarted = "";
  }
  if (!name.empty())
    return pending[name].push_back({pass, dump.ir});
  flush();
  if (isModule)
    addModule(dump.ir, pass);
  else if (!snapshots.empty())
    loseTrack(dump.ir, pass);
}

std::vector<Snapshot> snapshotsOf(Sources &sources, std::optional<Chunk> input,
                                  ArrayRef<Dump> dumps) {
  Timeline timeline(sources);
  if (input)
    timeline.addModule(*input, "");
  for (; !dumps.empty(); dumps = dumps.drop_front(1 + countNested(dumps)))
    timeline.add(dumps.front());
  timeline.flush();
  return std::move(timeline.snapshots);
}

} // namespace tosatv
