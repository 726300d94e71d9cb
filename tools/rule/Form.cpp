// The numbers that an attribute alias holds at an instance, and their text.

#include "semantics/term/Arithmetic.h"
#include "semantics/translate/Types.h"
#include "tools/rule/Instance.h"

#include "mlir/Support/DebugStringHelper.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace tosatv::rule {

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

} // namespace tosatv::rule
