// An instance is made from the text of the file, line for line, so that MLIR's
// places are those of the file. A rule with a rank is written at rank 2. At
// rank 3,
//
//   tensor<?x?xf32>  !tosa.shape<4>  tensor<2xindex>  tensor<1xi8>
//
// become
//
//   tensor<?x?x?xf32>  !tosa.shape<6>  tensor<3xindex>  tensor<1xi8>

#include "tools/rule/Instance.h"

#include "encoder/lowering/Structure.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/AsmParser/AsmParserState.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace mlir;

namespace tosatv::rule {

/// Replaces each match of `pattern`. `change` gets its groups.
static std::string
replaceAll(StringRef text, const llvm::Regex &pattern,
           function_ref<std::string(ArrayRef<StringRef>)> change) {
  std::string result;
  for (SmallVector<StringRef> groups; pattern.match(text, &groups);) {
    size_t start = groups[0].data() - text.data();
    result += text.take_front(start).str() + change(groups);
    text = text.drop_front(start + groups[0].size());
  }
  return result + text.str();
}

std::string Instance::atRank(StringRef text) const {
  if (!file.isRanked())
    return text.str();
  static const llvm::Regex sizes("tensor *< *([?0-9]+ *x) *([?0-9]+ *x)"),
      counts("(!tosa\\.shape *< *)([0-9]*[02468])( *>)|"
             "(tensor *< *)([0-9]*[02468])( *x *index *>)");
  std::string counted =
      replaceAll(text, counts, [&](ArrayRef<StringRef> groups) {
        groups = groups.slice(groups[1].empty() ? 4 : 1, 3);
        int64_t count = 0;
        groups[1].getAsInteger(10, count);
        return (groups[0] + Twine(count / writtenRank * rank) + groups[2])
            .str();
      });
  return replaceAll(counted, sizes, [&](ArrayRef<StringRef> groups) {
    return "tensor<" +
           llvm::join(SmallVector<StringRef>(rank - 1, groups[1]), "") +
           groups[2].str();
  });
}

Type Instance::typeOf(StringRef text) const {
  std::string whole = text.str();
  for (const Variable &variable : llvm::reverse(file.variables))
    if (variable.isType())
      whole = replaceWord(whole, variable.name, textOf(variable));
  ScopedDiagnosticHandler silence(&context, [](Diagnostic &) {});
  return parseType(whole, &context);
}

std::string Instance::describe() const {
  std::vector<std::string> parts;
  for (const Variable &variable : file.variables)
    if (variable.isEnumerated())
      parts.push_back(variable.name + " = " + choices.at(variable.name));
  return llvm::join(parts, ", ");
}

static llvm::StringMap<Value> namesIn(func::FuncOp function,
                                      const AsmParserState &state) {
  llvm::StringMap<Value> names;
  auto nameAt = [](llvm::SMRange range) {
    return StringRef(range.Start.getPointer(),
                     range.End.getPointer() - range.Start.getPointer());
  };
  if (const auto *block = state.getBlockDef(&function.front()))
    for (auto [argument, place] :
         llvm::zip(function.getArguments(), block->arguments))
      names[nameAt(place.loc)] = argument;
  for (Operation &op : function.front())
    if (const auto *definition = state.getOpDef(&op))
      for (const auto &group : definition->resultGroups)
        names[nameAt(group.definition.loc)] = op.getResult(group.startIndex);
  return names;
}

/// The innermost op whose text holds `place`, and that has the attribute.
static Operation *ownerOf(ModuleOp module, const AsmParserState &state,
                          SMLoc place, StringRef attribute) {
  Operation *owner = nullptr;
  module->walk<WalkOrder::PreOrder>([&](Operation *op) {
    const auto *definition = state.getOpDef(op);
    if (definition && op->hasAttr(attribute) &&
        definition->scopeLoc.Start.getPointer() <= place.getPointer() &&
        place.getPointer() <= definition->scopeLoc.End.getPointer())
      owner = op;
  });
  return owner;
}

/// Whether `place` is surely in the text of `@src`. An alias's error may be at
/// the token after it, so the text starts at the name.
static bool isInSource(ArrayRef<std::string> lines, const Note &place) {
  const std::string *start = llvm::find_if(lines, [](StringRef line) {
    return line.contains("func.func ") && line.contains("@src(");
  });
  int64_t first = start - lines.begin() + 1, depth = 0;
  if (place.line < first || place.line > std::ssize(lines))
    return false;
  if (place.line == first)
    return place.column > static_cast<int64_t>(start->find("@src("));
  for (StringRef line : lines.slice(first - 1, place.line - first)) {
    static const llvm::Regex quoted(R"("([^"\]|\\.)*")");
    std::string code = replaceAll(
        line, quoted, [](ArrayRef<StringRef>) { return std::string(); });
    depth += llvm::count(code, '{') - llvm::count(code, '}');
    if (depth <= 0 && llvm::is_contained(code, '}'))
      return false;
  }
  return true;
}

/// The sides are run on the same inputs, and compared result by result.
static void requireComparable(func::FuncOp source, func::FuncOp target) {
  auto fail = [](Location place, StringRef message) {
    throw RuleError(Note(place, message.str()));
  };
  for (BlockArgument argument : source.getArguments())
    if (isa<UnrankedTensorType, UnrankedMemRefType>(argument.getType()))
      fail(argument.getLoc(), "an argument of a rule needs a rank; write "
                              "'forall rank in 1..4' to try several");
  if (source.getArgumentTypes() != target.getArgumentTypes())
    fail(target.getLoc(), "@tgt must take the same arguments as @src");
  if (!llvm::equal(
          source.getResultTypes(), target.getResultTypes(), [](Type a, Type b) {
            return a.getTypeID() == b.getTypeID() ||
                   (a.isIntOrIndexOrFloat() && b.isIntOrIndexOrFloat()) ||
                   (isa<TensorType>(a) && isa<TensorType>(b));
          }))
    fail(target.getLoc(),
         "@tgt must give as many results as @src, and of the same kinds");
}

std::vector<std::string>
Instance::linesWith(const llvm::StringMap<std::string> &attributes) const {
  std::vector<std::string> lines;
  for (const std::string &line : file.lines)
    lines.push_back(atRank(line));
  for (const Variable &variable : file.variables) {
    auto own = attributes.find(variable.name);
    if (variable.isType() || variable.isAttribute())
      lines[variable.place.line - 1] =
          variable.name + " = " +
          (own != attributes.end() ? own->second : textOf(variable));
  }
  // All ops change at once, as one may become another that is a variable.
  std::vector<const Variable *> ops;
  for (const Variable &variable : file.variables)
    if (!variable.isType() && !variable.isAttribute() &&
        variable.name != "rank")
      ops.push_back(&variable);
  for (std::string &line : lines) {
    for (const Variable *op : ops)
      line = replaceWord(line, op->name, "$" + op->name);
    for (const Variable *op : ops)
      line = replaceWord(line, "$" + op->name, choices.at(op->name));
  }
  return lines;
}

std::optional<Functions>
Instance::parse(const llvm::StringMap<std::string> &attributes,
                std::string *error) const {
  std::vector<std::string> lines = linesWith(attributes);
  llvm::SourceMgr manager;
  AsmParserState state;
  Functions parsed;
  while (true) {
    manager = llvm::SourceMgr();
    manager.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(
                                   llvm::join(lines, "\n"), file.chunk.file),
                               {});
    std::optional<Note> first;
    ScopedDiagnosticHandler keep(&context, [&](Diagnostic &diagnostic) {
      if (!first)
        first.emplace(diagnostic.getLocation(), diagnostic.str());
    });
    state = AsmParserState();
    parsed.module = ModuleOp::create(UnknownLoc::get(&context));
    if (succeeded(parseAsmSourceFile(
            manager, parsed.module->getBody(),
            ParserConfig(&context, /*verifyAfterParse=*/false), &state)))
      break;
    Note note = first.value_or(Note());
    for (const Variable &variable : file.variables)
      if (variable.kind == Variable::Listed && variable.place.line == note.line)
        throw RuleError(noteAt(variable.place, 0,
                               "at " + variable.name + " = " +
                                   choices.at(variable.name) + ": " +
                                   note.message));
    if (error)
      *error = note.message;
    if (isInSource(lines, note))
      return std::nullopt;
    // Nothing says that `@src` is invalid, so the instance must still count.
    parsed.objection = note.message;
    lines = {"func.func @src() { return }", "func.func @tgt() { return }"};
  }
  for (func::FuncOp function : opsIn<func::FuncOp>(*parsed.module)) {
    if (function.isExternal() ||
        !llvm::is_contained({"src", "tgt"}, function.getName()))
      continue;
    func::FuncOp &side =
        function.getName() == "src" ? parsed.source : parsed.target;
    if (std::exchange(side, function))
      throw RuleError(Note(function.getLoc(), "a file can hold only one rule"));
  }
  if (!parsed.source || !parsed.target)
    throw RuleError(
        noteAt(file.place(), 0, "a rule needs the functions @src and @tgt"));
  requireComparable(parsed.source, parsed.target);
  parsed.values = namesIn(parsed.source, state);
  for (const Variable &variable : file.variables) {
    if ((variable.kind != Variable::Symbolic &&
         variable.kind != Variable::Computed) ||
        attributes.contains(variable.name))
      continue;
    for (const Use &use : usesOf(variable.name, lines)) {
      Operation *owner = maybeSymbolic(use.attribute)
                             ? ownerOf(*parsed.module, state,
                                       manager.FindLocForLineAndColumn(
                                           1, use.line, use.column),
                                       use.attribute)
                             : nullptr;
      Note place = file.place();
      place.line = static_cast<int64_t>(use.line);
      if (!owner)
        throw RuleError(noteAt(
            place, use.column - 1,
            "'" + variable.name +
                "' must have one value at each instance here, "
                "so it can depend only on variables whose values are listed"));
      parsed.uses[{owner, use.attribute}] = &variable;
    }
  }
  return parsed;
}

} // namespace tosatv::rule
