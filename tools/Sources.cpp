#include "tools/Sources.h"

#include "tools/Errors.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/AsmParser/AsmParserState.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/Verifier.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;

namespace tosatv {

// Workers are forked, which only a process without threads can do safely.
Sources::Sources() : context(MLIRContext::Threading::DISABLED) {
  DialectRegistry registry;
  registerAllDialects(registry);
  registerAllExtensions(registry);
  context.appendDialectRegistry(registry);
  context.allowUnregisteredDialects();
  context.printOpOnDiagnostic(false);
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
  if (path == "-" && textOf.contains("<stdin>"))
    throw UserError("standard input can be only one of the files");
  auto buffer = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!buffer)
    throw UserError("cannot read '" + path +
                    "': " + buffer.getError().message());
  return add(std::move(*buffer));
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

/// Replaces the locations that the text gave, which point into other files.
static void relocate(const AsmParserState &state, llvm::SourceMgr &manager,
                     StringAttr file) {
  auto placeOf = [&](SMRange range) {
    auto [line, column] = manager.getLineAndColumn(range.Start);
    return FileLineColLoc::get(file, line, column);
  };
  for (const AsmParserState::OperationDefinition &definition :
       state.getOpDefs())
    definition.op->setLoc(placeOf(definition.loc));
  for (const AsmParserState::BlockDefinition &definition : state.getBlockDefs())
    for (auto [argument, source] :
         llvm::zip(definition.block->getArguments(), definition.arguments))
      if (source.loc.isValid())
        argument.setLoc(placeOf(source.loc));
}

Parsed Sources::tryParse(Chunk chunk) {
  Parsed parsed;
  ScopedDiagnosticHandler collect(&context, [&](Diagnostic &diagnostic) {
    if (diagnostic.getSeverity() != DiagnosticSeverity::Error)
      return;
    parsed.diagnostics.emplace_back(diagnostic.getLocation(), diagnostic.str());
    for (Diagnostic &note : diagnostic.getNotes())
      parsed.diagnostics.emplace_back(note.getLocation(), note.str());
  });
  // With a manager of its own, each file keeps the names of its resources.
  context.getLoadedDialect<BuiltinDialect>()
      ->getRegisteredInterface<ResourceBlobManagerDialectInterface>()
      ->setBlobManager(resources.emplace_back(
          std::make_shared<DialectResourceBlobManager>()));

  llvm::SourceMgr manager;
  bool isWhole = chunk.text.data() == textOf.lookup(chunk.file).data() &&
                 chunk.text.size() == textOf.lookup(chunk.file).size();
  manager.AddNewSourceBuffer(
      isWhole ? llvm::MemoryBuffer::getMemBuffer(chunk.text, chunk.file)
              : llvm::MemoryBuffer::getMemBufferCopy(
                    std::string(chunk.linesBefore, '\n') + chunk.text.str(),
                    chunk.file),
      SMLoc());
  ParserConfig config(&context, /*verifyAfterParse=*/false);
  StringAttr file = StringAttr::get(&context, chunk.file);
  Block block;
  AsmParserState state;
  bool hasLocations =
      !isBytecode(*manager.getMemoryBuffer(1)) && chunk.text.contains("loc(");
  OwningOpRef<ModuleOp> module;
  if (succeeded(hasLocations
                    ? parseAsmSourceFile(manager, &block, config, &state)
                    : parseSourceFile(manager, &block, config))) {
    relocate(state, manager, file);
    module = detail::constructContainerOpForParserIfNecessary<ModuleOp>(
        &block, &context, FileLineColLoc::get(file, 0, 0));
  }
  if (module && succeeded(verify(*module)))
    parsed.module = *modules.emplace_back(std::move(module));
  for (Note &note : parsed.diagnostics)
    if (note.file.empty())
      note.file = chunk.file.str();
  return parsed;
}

ModuleOp Sources::parse(Chunk chunk) {
  Parsed parsed = tryParse(chunk);
  if (parsed.module)
    return parsed.module;
  if (parsed.diagnostics.empty())
    throw UserError("'" + chunk.file + "' does not parse");
  for (auto [i, note] : llvm::enumerate(parsed.diagnostics))
    print(llvm::errs(), note,
          i == 0 ? llvm::SourceMgr::DK_Error : llvm::SourceMgr::DK_Note);
  throw ReportedError();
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
      << (note.file.empty() ? "tosa-tv" : note.file)
      << (note.line > 0 ? ":" + std::to_string(note.line) + ":" +
                              std::to_string(note.column)
                        : "")
      << ": ";
  (kind == llvm::SourceMgr::DK_Error     ? llvm::WithColor::error(out)
   : kind == llvm::SourceMgr::DK_Warning ? llvm::WithColor::warning(out)
                                         : llvm::WithColor::note(out))
      << note.message << "\n";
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
  out << indent << shown << (first + width < line.size() ? "..." : "") << "\n";
  llvm::WithColor(out.indent(indent.size() + column - first),
                  llvm::raw_ostream::GREEN, /*Bold=*/true)
      << "^";
  out << "\n";
}

} // namespace tosatv
