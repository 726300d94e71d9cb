#include "validator/upgrade/Respell.h"

#include "validator/upgrade/Lexer.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using llvm::StringRef;

namespace tosatv {
namespace {

/// What became of an op's name. It has no successor if it was dropped.
struct Fate {
  StringRef successor;
  unsigned lastRelease;
};

/// Each method that is named after an op starts just past that name. If the
/// rest is not the old form that it knows, it returns false and edits nothing.
class Respeller {
public:
  explicit Respeller(StringRef text)
      : lexer(text), result{EditedText(text), {}, {}} {}
  Respelled run() &&;

private:
  void customOp(StringRef name, bool hasResults);
  void genericOp(StringRef quoted);
  bool changeForm(StringRef name, StringRef current);

  bool tosaOp(StringRef name, StringRef current);
  bool condIf(StringRef name);
  bool initTensor(StringRef name);
  bool fillOrCopy(StringRef name);
  bool expandShape(StringRef name, StringRef current);
  bool bufferCast(StringRef name, StringRef current);
  bool tensorStore(StringRef name);
  bool transposedMatmul(StringRef name);
  bool elementwise(StringRef name);
  bool reduce(StringRef name);

  /// These give nothing unless `separator` comes next.
  StringRef valueAfter(StringRef separator) {
    return lexer.take(separator) ? lexer.takeValue() : StringRef();
  }
  StringRef typeAfter(StringRef separator) {
    return lexer.take(separator) ? lexer.takeType() : StringRef();
  }

  /// Replaces all from `name` to the last token that was taken.
  bool rewrite(StringRef name, unsigned lastRelease, const llvm::Twine &text);
  /// The tensor type with the shape of a memref type, or nothing.
  std::string tensorTypeOf(StringRef memref) const;

  Lexer lexer;
  Respelled result;
  llvm::StringMap<StringRef> typeAliases;
};

} // namespace

static const Fate *fateOf(StringRef name) {
  static const llvm::StringMap<Fate> fates{
      {"arith.maxf", {"arith.maximumf", 17}},
      {"arith.minf", {"arith.minimumf", 17}},
      {"bufferization.to_memref", {"bufferization.to_buffer", 20}},
      {"builtin.func", {"func.func", 14}},
      {"linalg.collapse_shape", {"memref.collapse_shape", 13}},
      {"linalg.conv", {"", 13}},
      {"linalg.depthwise_conv2D_nhw",
       {"linalg.depthwise_conv_2d_nhwc_hwc", 13}},
      {"linalg.depthwise_conv2D_nhwc",
       {"linalg.depthwise_conv_2d_nhwc_hwcm", 13}},
      {"linalg.elemwise_binary", {"", 20}},
      {"linalg.elemwise_unary", {"", 20}},
      {"linalg.expand_shape", {"memref.expand_shape", 13}},
      {"linalg.indexed_generic", {"", 12}},
      {"linalg.init_tensor", {"", 15}},
      {"linalg.matmul_unsigned", {"", 19}},
      {"linalg.pad_tensor", {"tensor.pad", 13}},
      {"linalg.range", {"", 13}},
      {"linalg.reshape", {"", 12}},
      {"linalg.tensor_collapse_shape", {"tensor.collapse_shape", 13}},
      {"linalg.tensor_expand_shape", {"tensor.expand_shape", 13}},
      {"linalg.tensor_reshape", {"", 12}},
      {"linalg.tiled_loop", {"", 14}},
      {"math.abs", {"math.absf", 15}},
      {"memref.buffer_cast", {"bufferization.to_buffer", 13}},
      {"memref.tensor_load", {"bufferization.to_tensor", 13}},
      {"memref.tensor_store", {"", 17}},
      {"scf.foreach_thread", {"", 16}},
      {"tensor.pack", {"linalg.pack", 20}},
      {"tensor.unpack", {"linalg.unpack", 20}},
      {"tosa.div", {"tosa.intdiv", 18}},
      {"tosa.identityn", {"", 12}},
      {"tosa.int_div", {"tosa.intdiv", 20}},
      {"tosa.reduce_prod", {"tosa.reduce_product", 20}},
      {"tosa.variable.read", {"tosa.variable_read", 20}},
      {"tosa.variable.write", {"tosa.variable_write", 20}},
      {"vector.extractelement", {"", 21}},
      {"vector.insertelement", {"", 21}},
      {"vector.splat", {"", 21}}};
  auto found = fates.find(name);
  return found == fates.end() ? nullptr : &found->second;
}

/// Today's name for an op of the standard dialect, which needed no prefix.
static StringRef successorOfStandard(StringRef name) {
  static const llvm::StringMap<std::string> successors = [] {
    llvm::StringMap<std::string> all{{"absf", "math.absf"},
                                     {"and", "arith.andi"},
                                     {"ceilf", "math.ceil"},
                                     {"divi_signed", "arith.divsi"},
                                     {"divi_unsigned", "arith.divui"},
                                     {"floorf", "math.floor"},
                                     {"fpext", "arith.extf"},
                                     {"fptrunc", "arith.truncf"},
                                     {"or", "arith.ori"},
                                     {"remi_signed", "arith.remsi"},
                                     {"remi_unsigned", "arith.remui"},
                                     {"sexti", "arith.extsi"},
                                     {"shift_left", "arith.shli"},
                                     {"shift_right_signed", "arith.shrsi"},
                                     {"shift_right_unsigned", "arith.shrui"},
                                     {"xor", "arith.xori"},
                                     {"zexti", "arith.extui"}};
    for (StringRef kept :
         {"addf", "addi", "cmpf", "cmpi", "constant", "divf", "fptosi",
          "fptoui", "index_cast", "mulf", "muli", "negf", "remf", "select",
          "sitofp", "subf", "subi", "trunci", "uitofp"})
      all[kept] = "arith." + kept.str();
    return all;
  }();
  auto found = successors.find(name);
  return found == successors.end() ? StringRef() : found->second;
}

/// Whether `name` is a TOSA op that was always written as its operands, its
/// attributes and a function type.
static bool isPlainTosaOp(StringRef name) {
  return name.consume_front("tosa.") && !name.starts_with("variable") &&
         name != "cond_if" && name != "while_loop" && name != "yield";
}

static bool isTransposedMatmul(StringRef name) {
  return (name.consume_back("_a") || name.consume_back("_b")) &&
         (name == "linalg.matmul_transpose" ||
          name == "linalg.batch_matmul_transpose");
}

static bool isElementwise(StringRef name) {
  return name == "linalg.elemwise_unary" || name == "linalg.elemwise_binary";
}

/// The token after `key =` in `text`, or nothing.
static StringRef valueOf(StringRef key, StringRef text) {
  Lexer lexer(text);
  for (StringRef token = lexer.next(); !token.empty(); token = lexer.next())
    if (token.trim('"') == key && lexer.take("="))
      return lexer.next();
  return {};
}

/// The entries of a dictionary apart from the `known` ones, each after a comma.
static std::string otherEntries(StringRef dictionary,
                                llvm::ArrayRef<StringRef> known) {
  std::string text;
  if (auto entries = Lexer(dictionary).takeDictionary())
    for (auto [key, value] : *entries)
      if (!llvm::is_contained(known, key))
        text += (", \"" + key + (value.empty() ? "\"" : "\" = ") + value).str();
  return text;
}

bool Respeller::rewrite(StringRef name, unsigned lastRelease,
                        const llvm::Twine &text) {
  result.edited.replace(spanOf(name, {lexer.position(), 0}), text);
  result.age.saw(lastRelease);
  return true;
}

std::string Respeller::tensorTypeOf(StringRef memref) const {
  Lexer type(typeAliases.contains(memref) ? typeAliases.lookup(memref)
                                          : memref);
  if (!type.take("memref") || !type.take("<"))
    return "";
  const char *begin = type.position();
  while (!llvm::is_contained({",", ">", ""}, type.peek()))
    if (type.takeGroup("<").empty())
      type.next();
  return "tensor<" + std::string(begin, type.position()) + ">";
}

bool Respeller::tosaOp(StringRef name, StringRef current) {
  while (!lexer.takeValue().empty() && lexer.take(",")) {
  }
  const char *end = lexer.position();
  StringRef attributes = lexer.takeGroup("{");
  if (!lexer.take(":") || lexer.peek() != "(")
    return false;
  // Only the op's own parser reads an enum without quotes, which is new.
  for (StringRef key : {"block_size", "mode", "nan_mode", "rounding_mode"})
    if (StringRef value = valueOf(key, attributes);
        !value.empty() && llvm::isAlpha(value[0]))
      return false;
  result.edited.replace(name, "\"" + oldOpPrefix + current + "\"(");
  result.edited.insert(end, ")");
  return true;
}

bool Respeller::condIf(StringRef name) {
  StringRef condition = lexer.takeValue();
  if (condition.empty() || (lexer.peek() != "->" && lexer.peek() != "{"))
    return false;
  return rewrite(name, 21,
                 name + " " + condition + " : tensor<i1>" +
                     (lexer.peek() == "{" ? " -> ()" : ""));
}

bool Respeller::initTensor(StringRef name) {
  Lexer sizes(lexer.takeGroup("["));
  if (!sizes.take("["))
    return false;
  llvm::SmallVector<StringRef> values;
  do {
    if (StringRef value = sizes.takeValue(); !value.empty())
      values.push_back(value);
  } while (!sizes.next().empty());
  return rewrite(name, 15, "tensor.empty(" + llvm::join(values, ", ") + ")");
}

bool Respeller::fillOrCopy(StringRef name) {
  if (!lexer.take("("))
    return false;
  StringRef from = lexer.takeValue(), to = valueAfter(",");
  if (!lexer.take(")"))
    return false;
  StringRef fromType = typeAfter(":"), toType = typeAfter(",");
  if (from.empty() || to.empty() || fromType.empty() || toType.empty())
    return false;
  // At first, a fill named its output before its value.
  if (name == "linalg.fill" &&
      (fromType.starts_with("tensor") || fromType.starts_with("memref"))) {
    std::swap(from, to);
    std::swap(fromType, toType);
  }
  return rewrite(name, 14,
                 name + " ins(" + from + " : " + fromType + ") outs(" + to +
                     " : " + toType + ")");
}

bool Respeller::expandShape(StringRef name, StringRef current) {
  StringRef source = lexer.takeValue(), groups = lexer.takeGroup("[");
  std::string others = otherEntries(lexer.takeGroup("{"), {});
  StringRef from = typeAfter(":"), to = typeAfter("into");
  if (source.empty() || groups.empty() || from.empty() || to.empty())
    return false;
  return rewrite(name, 18,
                 "\"" + oldOpPrefix + current + "\"(" + source +
                     ") {reassociation = " + groups + others + "} : (" + from +
                     ") -> " + to);
}

bool Respeller::bufferCast(StringRef name, StringRef current) {
  StringRef source = lexer.takeValue();
  while (lexer.take("restrict") || lexer.take("writable") ||
         lexer.take("read_only") || !lexer.takeGroup("{").empty()) {
  }
  if (source.empty() || !lexer.take(":"))
    return false;
  StringRef head = spanOf(source, {lexer.position(), 0});
  std::string memref = lexer.takeType().str(), tensor = tensorTypeOf(memref);
  if (tensor.empty() || lexer.peek() == "to")
    return false;
  return rewrite(name, 19,
                 current + " " + head + " " +
                     (current.ends_with("to_tensor")
                          ? memref + " to " + tensor
                          : tensor + " to " + memref));
}

bool Respeller::tensorStore(StringRef name) {
  StringRef value = lexer.takeValue(), buffer = valueAfter(","),
            memref = typeAfter(":");
  std::string tensor = tensorTypeOf(memref);
  return !value.empty() && !buffer.empty() && !tensor.empty() &&
         rewrite(name, 17,
                 "bufferization.materialize_in_destination " + value +
                     " in writable " + buffer + " : (" + tensor + ", " +
                     memref + ") -> ()");
}

bool Respeller::transposedMatmul(StringRef name) {
  std::string batch = name.contains("batch") ? "b, " : "";
  auto map = [&](const char *indices) {
    return "affine_map<(" + batch + "m, n, k) -> (" + batch + indices + ")>";
  };
  bool isFirst = name.ends_with("_a");
  return rewrite(name, 21,
                 name.drop_back(StringRef("_transpose_a").size()) +
                     " indexing_maps = [" + map(isFirst ? "k, m" : "m, k") +
                     ", " + map(isFirst ? "k, n" : "n, k") + ", " +
                     map("m, n") + "]");
}

bool Respeller::elementwise(StringRef name) {
  StringRef attributes = lexer.takeGroup("{");
  auto argumentOf = [&](StringRef key, StringRef otherwise) {
    StringRef kind = valueOf(key, attributes);
    if (kind.empty())
      return otherwise;
    Lexer argument(attributes.substr(kind.end() - attributes.begin()));
    return argument.take("<") ? argument.next() : StringRef();
  };
  StringRef function =
      argumentOf("fun", name.ends_with("unary") ? "exp" : "add");
  Lexer ahead = lexer;
  for (StringRef keyword : {"ins", "outs"})
    if (ahead.take(keyword))
      ahead.takeGroup("(");
  // The named ops know nothing unsigned, and would ignore later attributes.
  if (function.empty() || function == "min_unsigned" ||
      function == "max_unsigned" ||
      argumentOf("cast", "cast_signed") != "cast_signed" || ahead.peek() == "{")
    return false;
  function.consume_back("_signed");
  std::string others = otherEntries(attributes, {"cast", "fun"});
  return rewrite(name, 20,
                 "linalg." + function +
                     (others.empty() ? "" : " {" + others.substr(2) + "}"));
}

bool Respeller::reduce(StringRef name) {
  StringRef value = valueAfter("(");
  StringRef type = lexer.take(")") ? typeAfter(":") : StringRef();
  return !value.empty() && !type.empty() &&
         rewrite(name, 17, name + "(" + value + " : " + type + ")");
}

bool Respeller::changeForm(StringRef name, StringRef current) {
  if (isPlainTosaOp(current))
    return tosaOp(name, current);
  if (current == "tosa.cond_if")
    return condIf(name);
  if (current == "linalg.init_tensor")
    return initTensor(name);
  if (current == "linalg.fill" || current == "linalg.copy")
    return fillOrCopy(name);
  if (current == "tensor.expand_shape" || current == "memref.expand_shape")
    return expandShape(name, current);
  if (current == "bufferization.to_tensor" ||
      current == "bufferization.to_buffer")
    return bufferCast(name, current);
  if (current == "memref.tensor_store")
    return tensorStore(name);
  if (current == "scf.reduce")
    return reduce(name);
  if (isElementwise(current))
    return elementwise(name);
  return isTransposedMatmul(current) && transposedMatmul(name);
}

void Respeller::customOp(StringRef name, bool hasResults) {
  StringRef following = lexer.peek();
  if (llvm::is_contained({"=", ",", "}"}, following))
    return; // This names an attribute.
  if (name == "func" &&
      (following.starts_with("@") || following == "private")) {
    rewrite(name, 14, "func.func");
    return;
  }
  // Today, `constant @f` is short for `func.constant`.
  if (StringRef successor = successorOfStandard(name);
      hasResults && !successor.empty() && !following.starts_with("@")) {
    rewrite(name, name == "select" ? 14 : 13, successor);
    return;
  }
  // Once, these needed no prefix inside another op's region either.
  if (name == "call" && following.starts_with("@")) {
    result.edited.replace(name, "func.call");
    return;
  }

  const Fate *fate = fateOf(name);
  bool isRenamed = fate && !fate->successor.empty();
  if (fate)
    result.age.saw(fate->lastRelease);
  Lexer start = lexer;
  if (changeForm(name, isRenamed ? fate->successor : name))
    return;
  lexer = start;
  if (isRenamed)
    result.edited.replace(name, fate->successor);
  else if (fate && result.droppedOp.empty())
    result.droppedOp = name;
}

void Respeller::genericOp(StringRef quoted) {
  StringRef name = quoted.drop_front().drop_back();
  if (const Fate *fate = fateOf(name)) {
    result.age.saw(fate->lastRelease);
    if (!fate->successor.empty())
      name = fate->successor;
    else if (result.droppedOp.empty() && !isElementwise(name))
      result.droppedOp = name;
  }
  bool mayDiffer = isPlainTosaOp(name) || isElementwise(name) ||
                   isTransposedMatmul(name) || name == "tensor.expand_shape" ||
                   name == "memref.expand_shape";
  result.edited.replace(quoted, "\"" + (mayDiffer ? oldOpPrefix.str() : "") +
                                    name + "\"");
}

Respelled Respeller::run() && {
  bool hasResults = false;
  for (StringRef token = lexer.next(); !token.empty(); token = lexer.next()) {
    if (token == "loc") {
      lexer.takeGroup("(");
    } else if (token[0] == '!' && lexer.take("=")) {
      if (lexer.peek() == "type")
        rewrite(lexer.next(), 14, "");
      typeAliases[token] = lexer.takeType();
    } else if (token[0] == '"') {
      if (token.size() > 2 && token.ends_with("\"") && lexer.peek() == "(")
        genericOp(token);
    } else if (llvm::isAlpha(token[0])) {
      customOp(token, hasResults);
    }
    hasResults = token[0] == '%' && lexer.take("=");
  }
  result.edited.finish();
  return std::move(result);
}

Respelled respell(StringRef text) { return Respeller(text).run(); }

} // namespace tosatv
