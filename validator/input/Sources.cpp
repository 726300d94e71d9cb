#include "validator/input/Sources.h"

#include "semantics/dialect/DraftOps.h"
#include "validator/input/Parse.h"
#include "validator/input/Printable.h"
#include "validator/support/Errors.h"
#include "validator/support/Files.h"
#include "validator/upgrade/Lexer.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/BuiltinDialect.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/WithColor.h"

#include <fmt/format.h>
#include <unistd.h>

using namespace mlir;

namespace tosatv {

// Workers are forked, which only a process without threads can do safely.
Sources::Sources()
    : context(MLIRContext::Threading::DISABLED), owner(getpid()) {
  DialectRegistry registry;
  registerAllDialects(registry);
  registerAllExtensions(registry);
  draft::registerOps(registry);
  context.appendDialectRegistry(registry);
  context.allowUnregisteredDialects();
  context.printOpOnDiagnostic(false);
}

// MLIR's own order takes time by the square of the nesting.
Sources::~Sources() {
  for (OwningOpRef<ModuleOp> &module : modules) {
    (*module)->dropAllReferences();
    module->getBody()->walk([](Operation *op) { op->erase(); });
  }
}

Chunk Sources::add(std::unique_ptr<llvm::MemoryBuffer> buffer) {
  Chunk chunk{buffer->getBufferIdentifier(), buffer->getBuffer()};
  chunk.text.consume_front("\xEF\xBB\xBF");
  textOf[chunk.file] = chunk.text;
  buffers.push_back(std::move(buffer));
  return chunk;
}

Chunk Sources::add(StringRef name, StringRef text) {
  return add(llvm::MemoryBuffer::getMemBufferCopy(text, name));
}

Chunk Sources::read(StringRef path) {
  constexpr uint64_t maxGiB = 2;
  if (path == "-" && textOf.contains("<stdin>"))
    throw UserError("standard input can be only one of the files");
  auto file = readFile(path, maxGiB);
  if (!file)
    throw UserError("cannot read '" + path +
                    "': " + llvm::toString(file.takeError()));
  std::unique_ptr<llvm::MemoryBuffer> buffer = std::move(*file);

  // PowerShell writes redirected output as UTF-16.
  ArrayRef<char> bytes(buffer->getBufferStart(), buffer->getBufferSize());
  if (std::string text; llvm::hasUTF16ByteOrderMark(bytes) &&
                        llvm::convertUTF16ToUTF8String(bytes, text))
    return add(buffer->getBufferIdentifier(), text);
  return add(std::move(buffer));
}

std::vector<Chunk> Sources::readChunks(StringRef path, bool splits) {
  Chunk file = read(path);
  // A compiler that failed leaves such a file, which must not pass for a module
  // that lost its functions.
  if (Lexer(file.text).peek().empty())
    throw UserError("'" + file.file + "' is empty" +
                    (file.text.trim().empty() ? "" : ", apart from comments"));
  return splits ? split(file) : std::vector{file};
}

std::vector<Chunk> Sources::split(Chunk file) {
  std::vector<Chunk> chunks{file};
  size_t lines = 0;
  for (StringRef rest = file.text; !rest.empty();) {
    auto [line, next] = rest.split('\n');
    ++lines;
    if (line.trim() == "// -----") {
      chunks.back().text = chunks.back().text.drop_back(rest.size());
      chunks.push_back({file.file, next, lines});
    }
    rest = next;
  }
  return chunks;
}

static bool isSameSlice(StringRef a, StringRef b) {
  return a.begin() == b.begin() && a.end() == b.end();
}

void Sources::limitParsing(double seconds) {
  // Even a small file needs its dialects loaded.
  constexpr double minSeconds = 1;
  parseSeconds = std::max(seconds, minSeconds);
}

std::string Sources::describeOverrun() const {
  return fmt::format(
      "the time limit of {} s ran out while parsing; --timeout raises it",
      parseSeconds);
}

Watchdog Sources::watch(StringRef file) const {
  if (getpid() != owner)
    return {parseSeconds, "", overrunStatus};
  // The process will end without a flush.
  llvm::outs().flush();
  return {parseSeconds,
          printable(file) + ": error: " + describeOverrun() + "\n", 2};
}

Parsed Sources::tryParse(Chunk chunk) {
  Watchdog watchdog = watch(chunk.file);
  // With a manager of its own, each file keeps the names of its resources.
  auto renewResources = [&] {
    context.getLoadedDialect<BuiltinDialect>()
        ->getRegisteredInterface<ResourceBlobManagerDialectInterface>()
        ->setBlobManager(resources.emplace_back(
            std::make_shared<DialectResourceBlobManager>()));
  };
  std::string terminated;
  if (!isSameSlice(chunk.text, textOf.lookup(chunk.file)))
    chunk.text = terminated = chunk.text.str();
  Parsed parsed;
  if (OwningOpRef<ModuleOp> module =
          parseAnyRelease(context, chunk.file, chunk.text, renewResources,
                          parsed.diagnostics)) {
    parsed.module = *modules.emplace_back(std::move(module));
    moveDown(parsed.module, chunk.linesBefore);
  }
  for (Note &note : parsed.diagnostics)
    note.line += note.line > 0 ? chunk.linesBefore : 0;
  return parsed;
}

ModuleOp Sources::parse(Chunk chunk) {
  Parsed parsed = tryParse(chunk);
  if (parsed.module)
    return parsed.module;
  printErrors(llvm::errs(), parsed.diagnostics);
  throw ReportedError();
}

void Sources::printErrors(llvm::raw_ostream &out,
                          ArrayRef<Note> diagnostics) const {
  for (auto [i, note] : llvm::enumerate(diagnostics))
    print(out, note,
          i == 0 ? llvm::SourceMgr::DK_Error : llvm::SourceMgr::DK_Note);
}

void Sources::print(llvm::raw_ostream &out, const Note &note,
                    llvm::SourceMgr::DiagKind kind) const {
  StringRef line, rest = note.line > 0 ? textOf.lookup(note.file) : "";
  if (isBytecode({rest, note.file}))
    rest = "";
  for (int64_t i = 0; i < note.line; ++i)
    std::tie(line, rest) = rest.split('\n');
  line = line.rtrim('\r');

  llvm::WithColor(out, llvm::raw_ostream::SAVEDCOLOR, /*Bold=*/true)
      << (note.file.empty() ? "tosa-tv" : printable(note.file))
      << (note.line > 0 ? ":" + std::to_string(note.line) + ":" +
                              std::to_string(note.column)
                        : "")
      << ": ";
  (kind == llvm::SourceMgr::DK_Error     ? llvm::WithColor::error(out)
   : kind == llvm::SourceMgr::DK_Warning ? llvm::WithColor::warning(out)
                                         : llvm::WithColor::note(out))
      << printable(note.message) << "\n";
  if (line.empty())
    return;

  // A line may hold megabytes of weights, so only a window of it is shown.
  constexpr size_t width = 120;
  size_t column =
      std::min<size_t>(std::max<int64_t>(note.column, 1) - 1, line.size());
  size_t first = column > width / 2 ? column - width / 2 : 0;
  std::string shown = line.substr(first, width).str(),
              indent = first ? "..." : "";
  std::replace_if(
      shown.begin(), shown.end(), [](unsigned char c) { return c < ' '; }, ' ');
  out << indent << printable(shown)
      << (first + width < line.size() ? "..." : "") << "\n";
  llvm::WithColor(out.indent(indent.size() + column - first),
                  llvm::raw_ostream::GREEN, /*Bold=*/true)
      << "^";
  out << "\n";
}

} // namespace tosatv
