// The parser says where each op starts and ends, and a dictionary belongs to
// the innermost op around it. Its entries are then compared with what that op
// holds:
// `"arith.negf"(%x) <{exact = true}>` parses, but holds no `exact`.

#include "validator/input/Losses.h"

#include "validator/upgrade/Lexer.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/Operation.h"
#include "llvm/ADT/StringExtras.h"

#include <set>

using namespace mlir;

namespace tosatv {
namespace {

/// Each method that returns a string gives the complaint, or nothing.
class Auditor {
public:
  explicit Auditor(StringRef text);

  /// `lexer` is just past the name of an op in generic form.
  std::string checkProperties(Operation *op, Lexer lexer) const;
  /// `lexer` is at a brace, which may open a region.
  std::string checkAttributes(Operation *op, Lexer lexer);

private:
  /// The text from the start of what `value` stands for, if it is an alias.
  StringRef resolve(StringRef value) const;
  bool isOfWrongKind(Operation *op, StringRef key, StringRef value) const;

  llvm::StringMap<StringRef> aliases;
  std::set<std::tuple<StringRef, StringRef, StringRef>> seen;
};

} // namespace

Auditor::Auditor(StringRef text) {
  Lexer lexer(text);
  for (StringRef token = lexer.next(); !token.empty(); token = lexer.next())
    if (token[0] == '#' && lexer.take("="))
      aliases[token] =
          resolve(text.substr(lexer.peek().begin() - text.begin()));
}

StringRef Auditor::resolve(StringRef value) const {
  auto alias = aliases.find(Lexer(value).peek());
  return alias == aliases.end() ? value : alias->second;
}

static std::string describe(Operation *op, StringRef key, StringRef problem) {
  return ("the attribute '" + key + "' of '" + op->getName().getStringRef() +
          "' " + problem)
      .str();
}

std::string Auditor::checkProperties(Operation *op, Lexer lexer) const {
  lexer.takeGroup("(");
  lexer.takeGroup("[");
  StringRef group = lexer.takeGroup("<");
  if (group.empty())
    return "";
  auto entries = Lexer(resolve(group.drop_front())).takeDictionary();
  if (!entries)
    return "";
  auto kept = dyn_cast_or_null<DictionaryAttr>(op->getPropertiesAsAttribute());
  for (const Lexer::Entry &entry : *entries) {
    // MLIR still reads the former names of the segment sizes.
    std::string key = entry.key.ends_with("_segment_sizes")
                          ? llvm::convertToCamelFromSnakeCase(entry.key)
                          : entry.key.str();
    if (!kept || (!kept.contains(key) && !kept.contains(entry.key)))
      return describe(op, entry.key, "is not known");
  }
  return "";
}

bool Auditor::isOfWrongKind(Operation *op, StringRef key,
                            StringRef value) const {
  // Reading megabytes of weights again would show no more than this.
  Attribute kept = op->getAttr(key);
  if (!kept)
    return true;
  if (isa<ElementsAttr>(kept))
    return false;
  MLIRContext *context = op->getContext();
  ScopedDiagnosticHandler ignore(context, [](Diagnostic &) {});
  constexpr size_t maxLength = 4096;
  size_t numRead = 0;
  Attribute written =
      value.empty() ? UnitAttr::get(context)
                    : parseAttribute(resolve(value).take_front(maxLength).str(),
                                     context, {}, &numRead);
  // An op's own parser may read bare enums, or convert the elements of a list.
  if (!written || (isa<ArrayAttr>(written) && isa<ArrayAttr>(kept)))
    return false;
  NamedAttrList alone;
  alone.set(key, written);
  return written != kept &&
         failed(op->getName().verifyInherentAttrs(
             alone, [&] { return emitError(op->getLoc()); }));
}

std::string Auditor::checkAttributes(Operation *op, Lexer lexer) {
  auto entries = lexer.takeDictionary();
  if (!entries)
    return "";
  for (auto [key, value] : *entries)
    if (llvm::is_contained(op->getName().getAttributeNames(), key) &&
        seen.emplace(op->getName().getStringRef(), key, value).second &&
        isOfWrongKind(op, key, value))
      return describe(op, key, "is of the wrong kind");
  return "";
}

std::optional<std::pair<Location, std::string>>
findDroppedAttribute(StringRef text, const AsmParserState &state) {
  using Definition = AsmParserState::OperationDefinition;
  llvm::DenseMap<const char *, const Definition *> startingAt;
  for (const Definition &definition : state.getOpDefs())
    startingAt[definition.loc.Start.getPointer()] = &definition;

  Auditor auditor(text);
  // Each op that has begun, and how many brackets of its own are open.
  SmallVector<std::pair<const Definition *, int>> open;
  for (Lexer lexer(text), start = lexer;; start = lexer) {
    StringRef token = lexer.next();
    if (token.empty())
      return std::nullopt;
    while (!open.empty() &&
           open.back().first->scopeLoc.End.getPointer() <= token.begin())
      open.pop_back();
    const Definition *starting = startingAt.lookup(token.begin());
    if (starting)
      open.emplace_back(starting, 0);
    if (open.empty() || !open.back().first->op->isRegistered())
      continue;

    Operation *op = open.back().first->op;
    int &depth = open.back().second;
    std::string complaint;
    if (starting && token[0] == '"')
      complaint = auditor.checkProperties(op, lexer);
    else if (token == "{" && depth == 0)
      complaint = auditor.checkAttributes(op, start);
    if (!complaint.empty())
      return std::pair(op->getLoc(), complaint);
    // A dictionary in a type or in other brackets is not the op's.
    if (lexer.peek() == "<" && !starting && token != ")" && token != "]")
      lexer.takeGroup("<");
    depth +=
        StringRef("([{").contains(token) - StringRef(")]}").contains(token);
  }
}

} // namespace tosatv
