// The main branch spells properties out, where MLIR 22 has a dictionary:
//
//   tosa.argmax %x axis(1) nan_mode<IGNORE> : ...
//
// Such a TOSA op is given the generic form, which takes any attribute:
//
//   "tosa.argmax"(%x) {axis = 1 : i32, nan_mode = #tosa.nan_mode<IGNORE>} : ...

#include "validator/upgrade/MainSyntax.h"

#include "semantics/dialect/DraftOps.h"
#include "validator/upgrade/Lexer.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace tosatv {
namespace {

/// The attributes of one op, as MLIR 22 should get them.
struct Attributes {
  void add(StringRef key, const llvm::Twine &value);
  void addProperty(StringRef key, StringRef group);
  /// Takes a dictionary, if one comes next.
  void addDictionary(Lexer &lexer);
  std::string text() const { return "{" + llvm::join(entries, ", ") + "}"; }

  StringRef op;
  std::vector<std::string> entries = {};
  bool hasUnsignedFlag = false;
};

} // namespace

static bool isEnum(StringRef key) {
  return llvm::is_contained({"block_size", "mode", "nan_mode", "rounding_mode"},
                            key);
}

void Attributes::add(StringRef key, const llvm::Twine &given) {
  std::string value = given.str();
  if (isEnum(key) && !value.empty() && llvm::isAlpha(value[0]))
    value =
        ("#tosa." + (key == "mode" ? "resize_mode" : key) + "<" + value + ">")
            .str();
  // MLIR 22's enum has no block of 1.
  if (StringRef size = value;
      draft::isDraftOp(op) &&
      size.consume_front("#tosa.block_size<BLOCK_SIZE_"))
    value = size.split('>').first.str() + " : i32";
  hasUnsignedFlag |= key == "input_unsigned";
  // Without it, MLIR 22's passes know that a cast is plain.
  if (op != "tosa.cast" || key != "input_unsigned" || value != "false")
    entries.push_back(
        ("\"" + key + (value.empty() ? "\"" : "\" = ") + value).str());
}

void Attributes::addProperty(StringRef key, StringRef group) {
  // A comment may follow the last token.
  Lexer inside(group.drop_front().drop_back());
  StringRef value = inside.peek();
  while (!inside.peek().empty())
    value = spanOf(value, inside.next());
  if (value.consume_front("[") && value.consume_back("]"))
    add(key, llvm::Twine(key == "perms" ? "array<i32" : "array<i64") +
                 (value.trim().empty() ? "" : ": ") + value + ">");
  else
    add(key, value + (key == "axis" && !value.contains(':') ? " : i32" : ""));
}

void Attributes::addDictionary(Lexer &lexer) {
  if (auto all = lexer.takeDictionary())
    for (auto [key, value] : *all)
      add(key, value);
}

static bool isKeyword(StringRef token) {
  return !token.empty() && llvm::isAlpha(token[0]);
}

/// Takes each `key(value)` and `key<VALUE>` that comes next.
static bool takeProperties(Lexer &lexer, Attributes &attributes) {
  bool found = false;
  while (isKeyword(lexer.peek())) {
    Lexer ahead = lexer;
    StringRef key = ahead.next(),
              group = ahead.takeGroup(ahead.peek() == "<" ? "<" : "(");
    if (group.empty())
      break;
    attributes.addProperty(key, group);
    lexer = ahead;
    lexer.take(",");
    found = true;
  }
  return found;
}

static StringRef upTo(StringRef first, const Lexer &lexer) {
  return spanOf(first, {lexer.position(), 0});
}

// Each of these starts just past the op's name, and edits only a form of main.

static bool customTosaOp(StringRef name, Lexer &lexer, EditedText &edited) {
  llvm::SmallVector<StringRef> operands;
  for (StringRef value; !(value = lexer.takeValue()).empty(); lexer.take(","))
    operands.push_back(value);
  Attributes attributes{name};
  bool hasProperties = takeProperties(lexer, attributes);
  attributes.addDictionary(lexer);
  if (lexer.peek() != ":" ||
      !(hasProperties || draft::isDraftOp(name) || name == "tosa.const"))
    return false;
  edited.replace(upTo(name, lexer), "\"" + name + "\"(" +
                                        llvm::join(operands, ", ") + ") " +
                                        attributes.text());
  return true;
}

/// MLIR 22 has no properties for these.
static bool genericTosaOp(StringRef name, Lexer &lexer, EditedText &edited) {
  if (!(draft::isDraftOp(name) || name == "tosa.cast") ||
      lexer.takeGroup("(").empty())
    return false;
  StringRef first = lexer.peek();
  Attributes attributes{name};
  if (lexer.take("<")) {
    attributes.addDictionary(lexer);
    lexer.take(">");
  }
  attributes.addDictionary(lexer);
  if (lexer.peek() != ":" || first == ":" ||
      (name == "tosa.cast" && !attributes.hasUnsignedFlag))
    return false;
  edited.replace(upTo(first, lexer), attributes.text());
  return true;
}

static bool elementwiseKind(Lexer &lexer, EditedText &edited) {
  StringRef kind = lexer.takeGroup("<");
  if (!kind.empty())
    edited.replace(kind, "kind=#linalg.elementwise_kind" + kind);
  return !kind.empty();
}

static bool isMemRefProperty(StringRef key) {
  return key == "alignment" || key == "nontemporal";
}

/// `alignment = 64` on an allocation or a global, or `alignment(8)` on an
/// access.
static bool memRefProperties(StringRef first, Lexer &lexer,
                             EditedText &edited) {
  Attributes attributes{};
  for (StringRef key = first;; key = lexer.next()) {
    if (lexer.take("="))
      attributes.add(key, lexer.next());
    else if (StringRef group = lexer.takeGroup("("); !group.empty())
      attributes.addProperty(key, group);
    else
      return false;
    if (!isMemRefProperty(lexer.peek()))
      break;
  }
  attributes.addDictionary(lexer);
  edited.replace(upTo(first, lexer), attributes.text());
  return true;
}

std::optional<Respelled> respellMain(StringRef text) {
  Respelled result{EditedText(text), {}, {}};
  bool isInMemRefOp = false;
  StringRef last;
  for (Lexer lexer(text); !lexer.peek().empty();) {
    StringRef token = lexer.next(), name = token.trim('"');
    if (isKeyword(token) && token.contains('.'))
      isInMemRefOp = token.starts_with("memref.");
    Lexer ahead = lexer;
    bool isEdited = false;
    if (name.starts_with("tosa."))
      isEdited = (name == token ? customTosaOp : genericTosaOp)(name, ahead,
                                                                result.edited);
    else if (token == "linalg.elementwise")
      isEdited = elementwiseKind(ahead, result.edited);
    else if (isInMemRefOp && isMemRefProperty(token) && last != "{" &&
             last != ",")
      isEdited = memRefProperties(token, ahead, result.edited);
    if (isEdited) {
      lexer = ahead;
      result.age.sawMain();
    }
    last = token;
  }
  result.edited.finish();
  return result.age.isMain() ? std::optional(std::move(result)) : std::nullopt;
}

} // namespace tosatv
