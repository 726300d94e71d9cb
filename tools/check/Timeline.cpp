// No dump is passed over in silence: it makes a state, or else a gap that lasts
// until the whole module is dumped again.
//
// A pass on functions dumps one function at a time, and each function goes
// through all such passes before the next one starts:
//
//   module, f after cse, f after sccp, g after cse, g after sccp, module
//
// Such passes see only their own function. So the n-th dumps of all functions
// between two modules make one state, if they are of one pass.

#include "tools/check/Timeline.h"

#include "tools/check/Outline.h"
#include "validator/input/Parse.h"
#include "validator/support/Errors.h"

#include "llvm/ADT/StringExtras.h"

using llvm::ArrayRef;
using llvm::StringRef;

namespace tosatv {
namespace {

class Timeline {
public:
  explicit Timeline(Sources &sources) : sources(sources) {}

  std::vector<Snapshot> run(std::optional<Chunk> input,
                            ArrayRef<Dump> dumps) &&;

private:
  struct Version {
    StringRef pass;
    Chunk ir;
  };
  using Functions = llvm::MapVector<StringRef, Chunk>;

  bool isWhole(const Dump &dump) const;
  size_t countNested(ArrayRef<Dump> dumps) const;
  StringRef passLeadingTo(const Dump &dump, StringRef function);
  void add(const Dump &dump);
  void addModule(Chunk ir, StringRef pass);
  void addFunctions(const Functions &functions, StringRef pass);
  void addGap(Chunk ir, StringRef pass, StringRef reason);
  /// Makes states of the dumps of functions since the last module.
  void flush();

  Sources &sources;
  std::vector<Snapshot> snapshots;
  /// How many modules a dump of the whole has.
  size_t numModules = 1;
  /// The text of the last state. It is out of date in a gap.
  Chunk current;
  bool isInGap = false;
  llvm::MapVector<std::string, std::vector<Version>,
                  std::map<std::string, unsigned>>
      pending;
  /// For each function, and under "" for the module: the pass that a dump has
  /// been made before, and none after yet.
  llvm::StringMap<StringRef> running;
  StringRef lastStarted;
};

} // namespace

constexpr llvm::StringLiteral noPlace =
    "a dump has no certain place in the module; --mlir-print-ir-module-scope "
    "dumps the whole";

static bool hasHeader(StringRef text) {
  return dumpHeaderIn(text.split('\n').first).has_value();
}

static StringRef withoutHeader(StringRef text) {
  return (hasHeader(text) ? text.split('\n').second : text).trim();
}

static size_t countModules(const Dump &dump) {
  if (dump.kind() != "module" && dump.kind() != "builtin.module")
    return 0;
  return llvm::count_if(llvm::split(dump.ir.text, '\n'), [](StringRef line) {
    return line.ltrim().starts_with("module ") ||
           line.ltrim().starts_with("\"builtin.module\"");
  });
}

/// A pass on an inner module dumps only that. A file without a header is a
/// whole state, whatever it starts with.
bool Timeline::isWhole(const Dump &dump) const {
  return !hasHeader(dump.ir.text) || countModules(dump) >= numModules;
}

/// How many dumps after the first are of passes that its own pass runs, as the
/// inliner runs the canonicalizer. They show work that is half done.
size_t Timeline::countNested(ArrayRef<Dump> dumps) const {
  const Dump &first = dumps.consume_front();
  if (!first.header.isBefore || !isWhole(first))
    return 0;
  const Dump *next =
      llvm::find_if(dumps, [&](const Dump &dump) { return isWhole(dump); });
  return next != dumps.end() && !next->header.isBefore &&
                 next->header.pass.flag == first.header.pass.flag
             ? next - dumps.begin()
             : 0;
}

void Timeline::addModule(Chunk ir, StringRef pass) {
  bool isSame = !std::exchange(isInGap, false) && !snapshots.empty() &&
                withoutHeader(ir.text) == withoutHeader(current.text);
  if (isSame && pass.empty())
    return;
  Snapshot snapshot = isSame ? snapshots.back() : Snapshot();
  snapshot.pass = pass.str();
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

void Timeline::addGap(Chunk ir, StringRef pass, StringRef reason) {
  if (snapshots.empty())
    throw UserError(
        "'" + ir.file +
        "' does not start with the whole module; give the input file too");
  isInGap = true;
  Snapshot &snapshot = snapshots.emplace_back();
  snapshot.pass = pass.str();
  snapshot.problem.file = ir.file.str();
  snapshot.problem.line = static_cast<int64_t>(ir.linesBefore) + 1;
  snapshot.problem.column = 1;
  snapshot.problem.message = reason.str();
}

void Timeline::addFunctions(const Functions &functions, StringRef pass) {
  llvm::MapVector<StringRef, StringRef> texts;
  for (auto [name, ir] : functions)
    texts[name] = withoutHeader(ir.text);
  Outline outline(current.text);
  auto [name, ir] = functions.front();
  std::optional<std::string> text = outline.replace(texts);
  if (isInGap || !text || (snapshots.empty() && numModules > 1))
    return addGap(ir, pass, noPlace);
  // A lone function keeps its place in the log.
  if (functions.size() > 1 || !outline.isOnly(name))
    ir = sources.add(ir.file.str() + " (state " +
                         std::to_string(snapshots.size()) + ")",
                     *text + "\n//" + dumpMarker.str() + "\n");
  addModule(ir, pass);
}

void Timeline::flush() {
  for (size_t round = 0;; ++round) {
    llvm::MapVector<StringRef, Functions> byPass;
    for (const auto &[name, versions] : pending)
      if (round < versions.size())
        byPass[snapshots.empty() ? "" : versions[round].pass][name] =
            versions[round].ir;
    if (byPass.empty())
      break;
    for (const auto &[pass, functions] : byPass)
      addFunctions(functions, pass);
  }
  pending.clear();
}

/// A dump before a pass shows the work of the pass that started last.
StringRef Timeline::passLeadingTo(const Dump &dump, StringRef function) {
  StringRef pass = dump.header.pass.flag;
  if (!dump.header.isBefore) {
    running.erase(function);
    lastStarted = "";
    return pass;
  }
  StringRef own = std::exchange(running[function], pass),
            last = std::exchange(lastStarted, pass);
  if (!isWhole(dump))
    return own.empty() ? running.lookup("") : own;
  running = {{"", pass}};
  return last;
}

void Timeline::add(const Dump &dump) {
  std::string function = !isWhole(dump) && dump.kind() == "func.func"
                             ? Outline(dump.ir.text).firstName()
                             : "";
  StringRef pass = passLeadingTo(dump, function);
  if (!function.empty() && !dump.header.hasFailed)
    return pending[function].push_back({pass, dump.ir});
  flush();
  if (dump.header.hasFailed)
    addGap(dump.ir, pass, "the pass failed");
  else if (isWhole(dump))
    addModule(dump.ir, pass);
  else
    addGap(dump.ir, pass, noPlace);
}

std::vector<Snapshot> Timeline::run(std::optional<Chunk> input,
                                    ArrayRef<Dump> dumps) && {
  if (input)
    addModule(*input, "");
  if (size_t count = 0; input && snapshots.front().module) {
    snapshots.front().module->walk([&](mlir::ModuleOp) { ++count; });
    numModules = count;
  }
  for (const Dump &dump : dumps)
    numModules = std::max(numModules, countModules(dump));
  for (; !dumps.empty(); dumps = dumps.drop_front(1 + countNested(dumps)))
    add(dumps.front());
  flush();
  return std::move(snapshots);
}

std::vector<Snapshot> snapshotsOf(Sources &sources, std::optional<Chunk> input,
                                  ArrayRef<Dump> dumps) {
  return Timeline(sources).run(input, dumps);
}

} // namespace tosatv
