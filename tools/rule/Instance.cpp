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
#include "semantics/term/Arithmetic.h"
#include "semantics/translate/Types.h"
#include "tools/rule/Meaning.h"
#include "validator/pair/Signature.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/AsmParser/AsmParserState.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Support/DebugStringHelper.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace mlir;

namespace tosatv::rule {

constexpr int64_t writtenRank = 2, maxRank = 8, maxEntries = 64;
constexpr size_t maxInstances = 20'000;

Attribute attributeOf(Type type, uint64_t bits) {
  APInt number =
      APInt(64, bits).trunc(type.isIndex() ? 64 : type.getIntOrFloatBitWidth());
  if (auto real = dyn_cast<FloatType>(type))
    return FloatAttr::get(real, APFloat(real.getFloatSemantics(), number));
  return IntegerAttr::get(type, number);
}

Sort Form::sort() const {
  return element.isIndex() || kind == Array ? Sort::index() : *sortOf(element);
}

std::string Form::spell(ArrayRef<uint64_t> bits) const {
  SmallVector<Attribute> entries;
  for (uint64_t own : bits)
    entries.push_back(attributeOf(element, own));
  if (kind != Array)
    return debugString(kind == Scalar ? entries[0]
                                      : DenseElementsAttr::get(
                                            cast<ShapedType>(whole), entries));
  auto numbers = llvm::map_range(bits, [](uint64_t own) {
    return llvm::itostr(static_cast<int64_t>(own));
  });
  return "array<" + debugString(element) + ": " + llvm::join(numbers, ", ") +
         ">";
}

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

bool isNear(Sort sort, double value) {
  double rounded = toDouble(sort, fromDouble(sort, value));
  return std::isfinite(value)
             ? std::abs(rounded - value) <= std::abs(value) / 4
             : rounded == value || (std::isnan(rounded) && std::isnan(value));
}

namespace {
struct Number {
  uint64_t bits;
  bool fits;
};
} // namespace

/// An integer fits as a signed or as an unsigned one, as in MLIR.
static std::optional<Number> parseNumber(StringRef word, Sort sort) {
  bool isHex = word.starts_with("0x");
  APInt size;
  if (StringRef digits = word.drop_front(word.starts_with("-"));
      (isHex || !sort.isFloat()) &&
      !digits.getAsInteger(isHex ? 0 : 10, size)) {
    APInt whole = size.zext(size.getBitWidth() + 65);
    whole = word.starts_with("-") ? -whole : whole;
    unsigned width = llvm::popcount(sort.mask());
    return Number{whole.trunc(64).getZExtValue() & sort.mask(),
                  whole.isIntN(width) || whole.isSignedIntN(width)};
  }
  double value = word == "true";
  if (word != "true" && word != "false" && word.getAsDouble(value))
    return std::nullopt;
  if (sort.isFloat())
    return Number{fromDouble(sort, value), isNear(sort, value)};
  return Number{std::llround(value) & sort.mask(), value == 0 || value == 1};
}

std::optional<Form> Instance::formOf(const Variable &variable) const {
  Form form;
  auto chosen = choices.find(variable.name);
  // A listed value may be a whole attribute.
  bool isWhole =
      chosen != choices.end() && StringRef(chosen->second).contains(':');
  StringRef given = isWhole ? chosen->second : variable.given, numbers = given,
            type = given.contains('.') ? "f64" : "i64";
  if (!variable.isAttribute() || given == "true" || given == "false")
    return std::nullopt;
  int64_t count = 1;
  if (given.consume_front("array<") && given.consume_back(">")) {
    form.kind = Form::Array;
    std::tie(type, numbers) = given.split(':');
    count = static_cast<int64_t>(numbers.count(',')) + 1;
    if (file.isRanked() && count % writtenRank == 0 &&
        variable.kind != Variable::Fixed && !isWhole)
      count = count / writtenRank * rank;
  } else if (given.contains(':')) {
    std::tie(numbers, type) = given.rsplit(':');
  }
  form.element = form.whole = typeOf(atRank(type.trim()));
  if (numbers.consume_front("dense<")) {
    auto shaped = dyn_cast_or_null<ShapedType>(form.whole);
    if (!shaped || !shaped.hasStaticShape())
      return std::nullopt;
    form.kind = Form::Dense;
    form.element = shaped.getElementType();
    count = shaped.getNumElements();
  }
  if ((form.kind == Form::Scalar && numbers.contains('[')) || !form.element ||
      (form.kind == Form::Array && !form.element.isSignlessInteger()) ||
      !form.element.isIntOrIndexOrFloat() || !sortOf(form.element) ||
      count < 1 || count > maxEntries)
    return std::nullopt;

  SmallVector<StringRef> words;
  llvm::SplitString(
      chosen == choices.end() || isWhole ? numbers : StringRef(chosen->second),
      words, " ,[]<>");
  if (variable.kind == Variable::Listed && chosen != choices.end() &&
      words.size() > 1 && std::ssize(words) != count &&
      parseNumber(words[0], form.sort()))
    throw RuleError(
        noteAt(variable.place, 0,
               chosen->second + " must have " + Twine(count) + " entries"));
  Sort sort = form.sort();
  for (int64_t n = 0; n < count && !words.empty(); ++n) {
    StringRef word = words[n % words.size()];
    std::optional<Number> number = parseNumber(word, sort);
    if (!number)
      return std::nullopt;
    // What is written for any other kind only stands in for its values.
    if (!number->fits && variable.kind != Variable::Symbolic &&
        variable.kind != Variable::Computed)
      throw RuleError(
          noteAt(variable.place, 0,
                 word + " is no value of " + debugString(form.element)));
    form.given.push_back(number->bits);
  }
  return form.given.empty() ? std::nullopt : std::optional(form);
}

std::string Instance::textOf(const Variable &variable) const {
  auto chosen = choices.find(variable.name);
  StringRef given = variable.given;
  if (variable.isAttribute() && variable.kind != Variable::Fixed &&
      (chosen == choices.end() || !StringRef(chosen->second).contains(':')))
    if (std::optional<Form> form = formOf(variable))
      return form->spell(form->given);
  if (chosen != choices.end() && variable.isAttribute() &&
      given.contains(':') && !StringRef(chosen->second).contains(':'))
    throw RuleError(noteAt(variable.place, 0,
                           "'" + variable.name + "' must hold up to " +
                               Twine(maxEntries) +
                               " numbers of up to 64 bits, at each instance"));
  if (chosen == choices.end())
    return atRank(given);
  // A case of an enumeration is listed by its name.
  if (variable.isAttribute() && given.starts_with("#") &&
      given.ends_with(">") && !chosen->second.starts_with('#'))
    return given.split('<').first.str() + "<" + chosen->second + ">";
  return atRank(chosen->second);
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
    depth += llvm::count(line, '{') - llvm::count(line, '}');
    if (depth <= 0 && line.contains('}'))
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

std::string findObjection(Operation *op, bool recursively) {
  std::string first;
  ScopedDiagnosticHandler keep(op->getContext(), [&](Diagnostic &diagnostic) {
    if (first.empty())
      first = diagnostic.str();
  });
  SymbolTableCollection symbols;
  auto user = dyn_cast<SymbolUserOpInterface>(op);
  if (succeeded(verify(op, recursively)) &&
      (!user || succeeded(user.verifySymbolUses(symbols))))
    return "";
  return first.empty() ? "it does not verify" : first;
}

/// The ops of `@src` and of all that it refers to, or all ops for `@tgt`. Inner
/// ops come before the op that holds them.
static SmallVector<Operation *> opsOf(const Functions &functions, Side side) {
  llvm::SetVector<Operation *> parts;
  parts.insert(side == Side::Before ? functions.source
                                    : functions.source->getParentOp());
  SmallVector<Operation *> ops;
  for (size_t next = 0; next < parts.size(); ++next)
    parts[next]->walk([&](Operation *op) {
      ops.push_back(op);
      op->getAttrDictionary().walk([&](SymbolRefAttr name) {
        if (Operation *part = SymbolTable::lookupNearestSymbolFrom(op, name);
            part && side == Side::Before)
          parts.insert(part);
      });
    });
  return ops;
}

/// What the file writes for a symbolic attribute must not decide anything. So
/// an op that takes one is tried with 0 and 1 too. If MLIR still rejects it,
/// nothing is known.
Instance::Check
Instance::verify(Side side,
                 const llvm::StringMap<std::string> &attributes) const {
  llvm::SetVector<const Variable *> open;
  llvm::DenseSet<Operation *> takers;
  for (const Variable &variable : file.variables)
    for (const auto &[use, given] : functions->uses)
      if (given == &variable) {
        open.insert(given);
        takers.insert(use.first);
        if (use.first->hasTrait<OpTrait::ConstantLike>())
          takers.insert_range(use.first->getUsers());
      }
  SmallVector<Operation *> ops = opsOf(*functions, side);
  std::map<size_t, std::string> doubts;
  for (auto [place, op] : llvm::enumerate(ops))
    if (std::string objection = findObjection(op, /*recursively=*/false);
        !objection.empty()) {
      if (!takers.contains(op))
        return {objection, /*isSure=*/true};
      doubts[place] = objection;
    }

  constexpr size_t maxVaried = 8;
  for (unsigned bits = 0;
       !doubts.empty() && bits < 1U << std::min(open.size(), maxVaried);
       ++bits) {
    llvm::StringMap<std::string> texts = attributes;
    for (auto [number, variable] : llvm::enumerate(open)) {
      Form form = *formOf(*variable);
      uint64_t value = bits >> number % maxVaried & 1;
      if (form.sort().isFloat())
        value = fromDouble(form.sort(), static_cast<double>(value));
      texts[variable->name] =
          form.spell(SmallVector<uint64_t>(form.given.size(), value));
    }
    std::optional<Functions> other = parse(texts);
    SmallVector<Operation *> twins =
        other ? opsOf(*other, side) : SmallVector<Operation *>();
    if (twins.size() == ops.size())
      std::erase_if(doubts, [&](const auto &doubt) {
        return findObjection(twins[doubt.first], /*recursively=*/false).empty();
      });
  }
  return {doubts.empty() ? "" : doubts.begin()->second, /*isSure=*/false};
}

/// A range is one of signed numbers, unless the type is unsigned.
void Instance::requireRangeFits(const Variable &variable) const {
  Form form = *formOf(variable);
  Sort sort = form.kind == Form::Array ? *sortOf(form.element) : form.sort();
  if (sort.isFloat() && variable.kind == Variable::Counted)
    variable.range[0].fail(
        "this float is not symbolic, so its values must be listed");
  if (!sort.isInt() || sort.isBool() || form.element.isUnsignedInteger() ||
      variable.range.empty())
    return;
  const Expression &high = variable.range[1];
  Context terms;
  Expression isTooHigh{
      Expression::Call,
      ">",
      {high, {Expression::Number, llvm::itostr(sort.maxSigned())}},
      high.place};
  if (Meaning(*this, terms).decide(isTooHigh) == true)
    high.fail("this is above " + Twine(sort.maxSigned()) +
              ", the greatest signed " + debugString(form.element));
}

void Instance::prepare() {
  Context terms;
  Meaning meaning(*this, terms);
  llvm::StringMap<std::string> attributes;
  for (const Variable &variable : file.variables) {
    if (variable.kind == Variable::Counted && formOf(variable))
      requireRangeFits(variable);
    if (variable.kind != Variable::Computed &&
        variable.kind != Variable::Symbolic)
      continue;
    if (variable.kind == Variable::Computed)
      if (std::optional<std::string> text = meaning.spell(variable)) {
        attributes[variable.name] = *text;
        continue;
      }
    if (!formOf(variable))
      throw RuleError(noteAt(
          variable.place, 0,
          "'" + variable.name +
              "' must be a number, an array or a dense constant of up to " +
              Twine(maxEntries) + " elements, or have its values listed"));
    requireRangeFits(variable);
  }
  std::optional<Functions> parsed = parse(attributes, &objection);
  if (!parsed)
    return;
  functions = std::make_shared<Functions>(std::move(*parsed));
  Check source = verify(Side::Before, attributes),
        target = verify(Side::After, attributes);
  if (!functions->objection.empty()) {
    isValid = true;
    objection =
        "MLIR rejects @tgt, or a part outside of @src: " + functions->objection;
    return;
  }
  isValid = !source.isSure;
  objection = !isValid ? source.objection
              : !source.objection.empty()
                  ? "MLIR rejects @src at each value that was tried (" +
                        source.objection +
                        "); list the values, or add a clause that keeps this "
                        "instance out"
              : !target.objection.empty()
                  ? "MLIR rejects @tgt: " + target.objection
                  : "";
  if (objection.empty())
    objection = findNewClaim(functions->source, functions->target)
                    .value_or(Note())
                    .message;
}

/// Each list of `length` of the `entries`, or more than `maxInstances` of them.
static std::vector<std::string> listsOf(ArrayRef<std::string> entries,
                                        size_t length) {
  std::vector<std::string> lists{"["};
  for (size_t n = 1; n <= length; ++n)
    for (const std::string &start : std::exchange(lists, {}))
      for (const std::string &entry : entries)
        if (lists.size() <= maxInstances)
          lists.push_back(start + entry + (n < length ? ", " : "]"));
  return lists;
}

static std::vector<std::string> valuesOf(const Variable &variable,
                                         const Instance &sofar) {
  std::vector<std::string> values = variable.values;
  if (variable.kind == Variable::Counted) {
    Context terms;
    Meaning meaning(sofar, terms);
    int64_t low = meaning.wholeNumberOf(variable.range[0]),
            high = meaning.wholeNumberOf(variable.range[1]);
    for (int64_t n = low; n <= high && values.size() <= maxInstances; ++n)
      values.push_back(llvm::itostr(n));
  }
  std::optional<Form> form =
      variable.isAttribute() ? sofar.formOf(variable) : std::nullopt;
  if (size_t length = form ? form->given.size() : 0; length > 1) {
    if (variable.kind == Variable::Counted)
      return listsOf(values, length);
    // The report shows that a number stands for all entries at once.
    for (std::string &value : values)
      if (value.find_first_of("[<:") == std::string::npos)
        value = listsOf(value, length).front();
  }
  if (variable.kind == Variable::Permuted) {
    if (!form || form->kind == Form::Scalar ||
        std::ssize(form->given) > maxRank)
      throw RuleError(
          noteAt(variable.place, 0,
                 "a permutation must be an array of up to 8 entries"));
    auto order = llvm::to_vector(llvm::seq(form->given.size()));
    do
      values.push_back(
          "[" +
          llvm::join(
              llvm::map_range(order, [](size_t d) { return llvm::utostr(d); }),
              ", ") +
          "]");
    while (std::next_permutation(order.begin(), order.end()));
  }
  return values;
}

std::deque<Instance> instancesOf(const RuleFile &file, MLIRContext &context) {
  std::deque<Instance> all;
  all.emplace_back(file, context);
  for (const Variable &variable : file.variables) {
    if (!variable.isEnumerated())
      continue;
    for (const Instance &sofar : std::exchange(all, {}))
      for (const std::string &value : valuesOf(variable, sofar)) {
        Instance &next = all.emplace_back(sofar);
        next.choices[variable.name] = value;
        if (variable.name == "rank" &&
            (StringRef(value).getAsInteger(10, next.rank) || next.rank < 1 ||
             next.rank > maxRank))
          throw RuleError(noteAt(variable.place, 0,
                                 "a rank must be from 1 to " + Twine(maxRank)));
        if (all.size() > maxInstances)
          throw RuleError(noteAt(variable.place, 0,
                                 "this makes more than " + Twine(maxInstances) +
                                     " instances"));
      }
    if (all.empty())
      throw RuleError(
          noteAt(variable.place, 0, "'" + variable.name + "' has no value"));
  }
  for (Instance &instance : all)
    instance.prepare();
  return all;
}

} // namespace tosatv::rule
