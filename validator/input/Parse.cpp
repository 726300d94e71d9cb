#include "validator/input/Parse.h"

#include "validator/input/Losses.h"
#include "validator/upgrade/Lexer.h"
#include "validator/upgrade/MainSyntax.h"
#include "validator/upgrade/Upgrade.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/AsmParser/AsmParserState.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;

namespace tosatv {

/// An `offset` of `npos` stands for the whole file.
static Note noteAt(StringRef file, StringRef text, size_t offset,
                   const Twine &message) {
  Note note;
  note.file = file.str();
  note.message = message.str();
  if (offset != StringRef::npos) {
    StringRef before = text.take_front(offset);
    note.line = static_cast<int64_t>(before.count('\n')) + 1;
    note.column = static_cast<int64_t>(offset - before.rfind('\n'));
  }
  return note;
}

std::optional<Note> findRefusal(StringRef file, StringRef text) {
  if (isBytecode({text, file})) {
    // The producer's name follows the magic number and a one-byte version.
    StringRef producer = text.substr(5);
    unsigned release = 0;
    if (!producer.consume_front("MLIR") ||
        producer.consumeInteger(10, release) || release >= Age::current)
      return std::nullopt;
    // It lists properties without names, so it could be misread in silence.
    return noteAt(file, text, StringRef::npos,
                  "this is bytecode from MLIR " + Twine(release) +
                      ", and only text can be upgraded; print it with that "
                      "release's mlir-opt");
  }
  if (text.contains('\0'))
    return noteAt(file, text, StringRef::npos,
                  "this is a binary file, but not MLIR bytecode");
  if (std::optional<size_t> offset = findDeepNesting(text, maxNesting))
    return noteAt(file, text, *offset,
                  "this is nested deeper than the limit of " +
                      Twine(maxNesting) + " levels");
  return std::nullopt;
}

namespace {

struct Attempt {
  /// Null unless it parsed and verified.
  OwningOpRef<ModuleOp> module;
  bool parsed = false;
  std::vector<Note> diagnostics;
  /// Whether all that is wrong is an attribute that the parser dropped.
  bool isLossy = false;

  Place placeOfError() const {
    return {size_t(diagnostics[0].line), size_t(diagnostics[0].column)};
  }
};

class Reader {
public:
  Reader(MLIRContext &context, StringRef file, StringRef text,
         function_ref<void()> startAttempt)
      : context(context), file(StringAttr::get(&context, file)), text(text),
        isText(!isBytecode({text, file})), startAttempt(startAttempt) {}
  Attempt read();
  /// Reads the text as it is or, given `old`, with an upgrade.
  Attempt attempt(Respelled *old);

private:
  OwningOpRef<ModuleOp> parse(StringRef source);
  Location findSilentLine(StringRef source);
  Attempt upgrade(Attempt plain);
  void addHints(std::vector<Note> &diagnostics) const;

  Note noteOnFile(const Twine &message) const {
    return noteAt(file, text, StringRef::npos, message);
  }

  MLIRContext &context;
  StringAttr file;
  StringRef text;
  bool isText;
  function_ref<void()> startAttempt;
  /// What the last parse dropped.
  std::optional<std::pair<Location, std::string>> dropped;
};

} // namespace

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

OwningOpRef<ModuleOp> Reader::parse(StringRef source) {
  llvm::SourceMgr manager;
  manager.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(source, file),
                             SMLoc());
  ParserConfig config(&context, /*verifyAfterParse=*/false);
  Block block;
  AsmParserState state;
  if (failed(isText ? parseAsmSourceFile(manager, &block, config, &state)
                    : parseSourceFile(manager, &block, config)))
    return nullptr;
  if (source.contains("loc("))
    relocate(state, manager, file);
  dropped = isText ? findDroppedAttribute(source, state) : std::nullopt;
  return detail::constructContainerOpForParserIfNecessary<ModuleOp>(
      &block, &context, FileLineColLoc::get(file, 0, 0));
}

static Location originOf(Location location, const EditedText &edited) {
  auto place = dyn_cast<FileLineColLoc>(location);
  if (!place)
    return location;
  Place origin = edited.originOf({place.getLine(), place.getColumn()});
  return FileLineColLoc::get(place.getFilename(), origin.line, origin.column);
}

static void movePlaces(ModuleOp module, function_ref<Location(Location)> move) {
  module.walk([&](Operation *op) {
    op->setLoc(move(op->getLoc()));
    for (Region &region : op->getRegions())
      for (Block &block : region)
        for (BlockArgument argument : block.getArguments())
          argument.setLoc(move(argument.getLoc()));
  });
}

void moveDown(ModuleOp module, size_t numLines) {
  if (numLines > 0)
    movePlaces(module, [&](Location location) -> Location {
      auto place = dyn_cast<FileLineColLoc>(location);
      if (!place || place.getLine() == 0)
        return location;
      return FileLineColLoc::get(place.getFilename(),
                                 place.getLine() + numLines, place.getColumn());
    });
}

/// The dump of a function comes without those that it calls.
static void declareCallees(ModuleOp module) {
  module.walk([&](func::CallOp call) {
    if (SymbolTable::getNearestSymbolTable(call) != module ||
        module.lookupSymbol(call.getCallee()))
      return;
    auto callee = func::FuncOp::create(call.getLoc(), call.getCallee(),
                                       call.getCalleeType());
    callee.setPrivate();
    module.push_back(callee);
  });
}

/// Says whether `body` ended without a crash. Some of MLIR's parsers and
/// verifiers crash on malformed ops.
static bool survives(function_ref<void()> body) {
  llvm::CrashRecoveryContext::Enable();
  bool survived = llvm::CrashRecoveryContext().RunSafely(body);
  llvm::CrashRecoveryContext::Disable();
  return survived;
}

/// The first op whose own verifier fails or crashes, or else the module.
static Operation *findInvalidOp(ModuleOp module) {
  Operation *last = module;
  survives([&] {
    module.walk([&](Operation *op) {
      last = op;
      return WalkResult(verify(op, /*verifyRecursively=*/false));
    });
  });
  return last;
}

/// Where the parser gives up without a word. A text that is cut off before
/// that line parses, or gets an error, so this bisects.
Location Reader::findSilentLine(StringRef source) {
  if (!isText)
    return FileLineColLoc::get(file, 0, 0);
  SmallVector<StringRef> lines;
  source.split(lines, '\n');
  const StringRef *line =
      llvm::partition_point(ArrayRef(lines).drop_back(), [&](StringRef last) {
        bool answers = false;
        ScopedDiagnosticHandler notice(&context,
                                       [&](Diagnostic &) { answers = true; });
        std::string start(source.begin(), last.end());
        startAttempt();
        survives([&] {
          if (parse(start))
            answers = true;
        });
        return answers;
      });
  return FileLineColLoc::get(file, line - lines.begin() + 1,
                             line->size() - line->ltrim().size() + 1);
}

Attempt Reader::attempt(Respelled *old) {
  Attempt result;
  auto add = [&](Diagnostic &diagnostic) {
    Location place = diagnostic.getLocation();
    result.diagnostics.emplace_back(
        old && !result.parsed ? originOf(place, old->edited) : place,
        diagnostic.str());
  };
  ScopedDiagnosticHandler collect(&context, [&](Diagnostic &diagnostic) {
    if (diagnostic.getSeverity() != DiagnosticSeverity::Error)
      return;
    add(diagnostic);
    llvm::for_each(diagnostic.getNotes(), add);
  });
  startAttempt();

  StringRef source = old ? old->edited.text() : text;
  OwningOpRef<ModuleOp> module;
  bool isVerifying = false;
  bool survived = survives([&] {
    module = parse(source);
    if (!module)
      return;
    result.parsed = true;
    if (old)
      movePlaces(*module,
                 [&](Location place) { return originOf(place, old->edited); });
    if (old && !old->age.isMain() && failed(upgradeOps(*module, old->age)))
      return;
    isVerifying = true;
    if (isText && text.contains(dumpMarker))
      declareCallees(*module);
    if (failed(verify(*module)))
      return;
    result.isLossy = dropped.has_value();
    if (dropped)
      result.diagnostics.emplace_back(
          old ? originOf(dropped->first, old->edited) : dropped->first,
          dropped->second);
    else
      result.module = std::move(module);
  });
  if (!result.module && result.diagnostics.empty()) {
    ScopedDiagnosticHandler ignore(&context, [](Diagnostic &) {});
    if (isVerifying) {
      Operation *op = findInvalidOp(*module);
      result.diagnostics.emplace_back(
          op->getLoc(),
          ("'" + op->getName().getStringRef() + "' op is malformed: " +
           (survived ? "MLIR's verifier rejects it, and gives no reason"
                     : "MLIR's verifier crashed on it"))
              .str());
    } else if (!result.parsed) {
      Location place = findSilentLine(source);
      result.diagnostics.emplace_back(
          old ? originOf(place, old->edited) : place,
          survived ? "this does not parse, and MLIR gives no reason"
                   : "MLIR's parser crashed on this file");
    } else {
      result.diagnostics.push_back(
          noteOnFile("cannot upgrade a malformed op in this file"));
    }
  }
  // A crash may have left it in no state to be destroyed.
  if (!survived)
    module.release();
  return result;
}

Attempt Reader::upgrade(Attempt plain) {
  if (std::optional<Respelled> newer = respellMain(text)) {
    Attempt read = attempt(&*newer);
    if (read.module)
      markUpgraded(*read.module, file, newer->age);
    else
      read.diagnostics.push_back(noteOnFile(
          "this file was read as the syntax of " + newer->age.describe()));
    return read;
  }
  Respelled old = respell(text);
  Attempt upgraded = attempt(&old);
  if (upgraded.module) {
    if (old.age.isOld())
      markUpgraded(*upgraded.module, file, old.age);
    return upgraded;
  }
  if (!old.droppedOp.empty()) {
    upgraded.diagnostics = {
        noteAt(file, text, old.droppedOp.begin() - text.begin(),
               "cannot upgrade '" + old.droppedOp + "' from " +
                   old.age.describe() + ": MLIR 22 has no such op")};
    return upgraded;
  }

  // An error in a current file is best told by MLIR itself.
  bool gotFurther =
      old.age.isOld() ||
      (!upgraded.parsed && !plain.isLossy &&
       (plain.parsed || plain.placeOfError() < upgraded.placeOfError()));
  if (!gotFurther)
    return plain;
  if (old.age.isOld() &&
      !upgraded.diagnostics[0].message.starts_with("cannot upgrade"))
    upgraded.diagnostics.push_back(noteOnFile(
        "this file was read as the syntax of " + old.age.describe()));
  return upgraded;
}

void Reader::addHints(std::vector<Note> &diagnostics) const {
  if (!isText) {
    diagnostics.push_back(
        noteOnFile("this bytecode may be damaged or cut off"));
    return;
  }
  if (endsInsideBrackets(text))
    diagnostics.push_back(
        noteOnFile("a bracket is never closed; the file may be cut off"));
  if (size_t dumps = text.count(dumpMarker); dumps > 1)
    diagnostics.push_back(
        noteOnFile("this file holds " + Twine(dumps) +
                   " IR dumps; `tosa-tv check --from-dump` takes such a log"));
  if (StringRef error = diagnostics.front().message;
      error.starts_with("undefined symbol alias"))
    diagnostics.push_back(
        noteOnFile("if this was cut from a dump, --mlir-print-local-scope "
                   "prints each alias in place"));
  else if (text.contains(dumpMarker) &&
           error.contains("does not reference a valid"))
    diagnostics.push_back(noteOnFile("--mlir-print-ir-module-scope dumps a "
                                     "function with the symbols that it uses"));
}

Attempt Reader::read() {
  Attempt result;
  if (std::optional<Note> refusal = findRefusal(file, text)) {
    result.diagnostics.push_back(*refusal);
    return result;
  }
  result = attempt(nullptr);
  if (!result.module && isText)
    result = upgrade(std::move(result));
  if (!result.module)
    addHints(result.diagnostics);
  return result;
}

std::optional<Note> findLoss(MLIRContext &context, StringRef file,
                             StringRef text) {
  auto nothing = [] {};
  Attempt plain = Reader(context, file, text, nothing).attempt(nullptr);
  return plain.isLossy ? std::optional(plain.diagnostics.front())
                       : std::nullopt;
}

OwningOpRef<ModuleOp> parseAnyRelease(MLIRContext &context, StringRef file,
                                      StringRef text,
                                      function_ref<void()> startAttempt,
                                      std::vector<Note> &diagnostics) {
  Attempt result = Reader(context, file, text, startAttempt).read();
  diagnostics = std::move(result.diagnostics);
  for (Note &note : diagnostics)
    if (note.file.empty())
      note.file = file.str();
  return std::move(result.module);
}

} // namespace tosatv
