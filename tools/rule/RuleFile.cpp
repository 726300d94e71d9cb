#include "tools/rule/RuleFile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using llvm::ArrayRef;
using llvm::StringRef;

namespace tosatv::rule {

static size_t findWord(StringRef text, StringRef word, size_t from) {
  auto isPart = [](char c) {
    return llvm::isAlnum(c) || c == '_' || c == '.' || c == '$';
  };
  for (size_t at = text.find(word, from); at != StringRef::npos;
       at = text.find(word, at + 1))
    if (size_t end = at + word.size();
        (end == text.size() || !isPart(text[end])) &&
        (at == 0 || !isPart(word[0]) || !isPart(text[at - 1])))
      return at;
  return StringRef::npos;
}

std::string replaceWord(StringRef text, StringRef word, StringRef with) {
  std::string result;
  size_t done = 0;
  for (size_t at = 0; (at = findWord(text, word, done)) != StringRef::npos;
       done = at + word.size())
    result += (text.slice(done, at) + with).str();
  return result + text.drop_front(done).str();
}

bool definesAlias(StringRef line) {
  return llvm::Regex("^[#!][-A-Za-z0-9_$.]+[ \t]*=").match(line.ltrim());
}

std::vector<Use> usesOf(StringRef alias, ArrayRef<std::string> lines) {
  std::vector<Use> uses;
  for (auto [number, text] : llvm::enumerate(lines)) {
    StringRef line = text;
    size_t from = definesAlias(line) ? line.find('=') : 0;
    for (size_t at = 0; (at = findWord(line, alias, from)) != StringRef::npos;
         from = at + 1) {
      StringRef before = line.take_front(at).rtrim();
      llvm::SmallVector<StringRef> name;
      uses.push_back(
          {number + 1, at + 1,
           before.ends_with("arith.constant") ? "value"
           : !definesAlias(line) &&
                   llvm::Regex("([-A-Za-z_0-9.$]+) *=$").match(before, &name)
               ? name[1].str()
               : ""});
    }
  }
  return uses;
}

bool maybeSymbolic(StringRef attribute) {
  return llvm::is_contained({"dilation", "kernel", "max_val", "min_val", "pad",
                             "stride", "value", "values"},
                            attribute);
}

/// The values that a name for a set stands for, or else the name.
static std::vector<std::string> membersOf(StringRef name) {
  std::vector<std::string> integers{"i8", "i16", "i32"},
      floats{"f8E4M3FN", "f8E5M2", "f16", "bf16", "f32"};
  if (name == "integers" || name == "floats")
    return name == "floats" ? floats : integers;
  if (name != "tosa-types")
    return {name.str()};
  integers.insert(integers.begin(), "i1");
  integers.emplace_back("i48");
  llvm::append_range(integers, floats);
  return integers;
}

std::vector<std::string> casesOf(StringRef given) {
  if (given == "true" || given == "false")
    return {"false", "true"};
  StringRef type = given.split('<').first;
  if (type == "#tosa.nan_mode")
    return {"PROPAGATE", "IGNORE"};
  if (type == "#tosa.resize_mode")
    return {"NEAREST_NEIGHBOR", "BILINEAR"};
  if (type == "#tosa.rounding_mode")
    return {"SINGLE_ROUND", "INEXACT_ROUND", "DOUBLE_ROUND"};
  return {};
}

static std::vector<std::string> parseValues(StringRef text, const Note &place) {
  std::vector<std::string> values;
  size_t first = 0, depth = 0;
  for (size_t at = 0; at <= text.size(); ++at) {
    char c = at < text.size() ? text[at] : ',';
    depth += StringRef("<[").contains(c) - StringRef(">]").contains(c);
    if (c != ',' || (depth != 0 && at < text.size()))
      continue;
    StringRef value = text.slice(first, at).trim();
    if (value.empty() ||
        (value.contains(' ') && value.find_first_of("<[:") == StringRef::npos))
      throw RuleError(
          noteAt(place, first, "expected values with commas between them"));
    for (std::string &member : membersOf(value))
      if (!llvm::is_contained(values, member))
        values.push_back(std::move(member));
    first = at + 1;
  }
  return values;
}

/// `domain` is what follows `forall`, or the name after it. It lies in `line`.
static void parseDomain(Variable &variable, StringRef domain, StringRef line,
                        ArrayRef<std::string> lines) {
  auto placeOf = [&](StringRef part) {
    Note place = variable.place;
    place.column = part.data() - line.data() + 1;
    return place;
  };
  domain = domain.ltrim();
  std::vector<Use> uses = usesOf(variable.name, lines);
  bool isOpen =
      variable.isAttribute() && llvm::all_of(uses, [](const Use &use) {
        return maybeSymbolic(use.attribute);
      });
  if (domain.empty()) {
    variable.values = casesOf(variable.given);
    variable.kind =
        variable.values.empty() ? Variable::Symbolic : Variable::Listed;
    if (variable.values.empty() && !isOpen)
      throw RuleError(noteAt(placeOf(domain), 0,
                             "the values of '" + variable.name +
                                 "' must be listed, as in 'forall in " +
                                 (variable.isType() ? "i8, f32'" : "0..3'")));
  } else if (!domain.consume_front("in ")) {
    throw RuleError(noteAt(placeOf(domain), 0, "expected 'in'"));
  } else if (domain.trim() == "permutations" && variable.isAttribute()) {
    variable.kind = Variable::Permuted;
  } else if (auto [low, high] = domain.split("..");
             low != domain && !variable.isType()) {
    variable.kind =
        isOpen && !uses.empty() ? Variable::Symbolic : Variable::Counted;
    variable.range = {parseExpression(low, placeOf(low)),
                      parseExpression(high, placeOf(high))};
  } else {
    variable.kind = Variable::Listed;
    variable.values = parseValues(domain, placeOf(domain));
  }
}

/// Removes `keyword` from the start of `comment`, if it is a word there.
static bool consumeKeyword(StringRef &comment, StringRef keyword) {
  return findWord(comment, keyword, 0) == 0 && comment.consume_front(keyword);
}

static size_t commentIn(StringRef line) {
  bool isQuoted = false;
  for (size_t at = 0; at < line.size(); ++at) {
    isQuoted ^= line[at] == '"';
    if (!isQuoted && line.drop_front(at).starts_with("//"))
      return at;
  }
  return line.size();
}

/// A directive with a slip in it would pass for a remark, and the rule for
/// another rule.
static void rejectNearMiss(StringRef comment, bool isOnAlias,
                           StringRef lineAbove, const Note &place) {
  auto reject = [&](StringRef message) {
    throw RuleError(noteAt(place, 0, message));
  };
  StringRef first = comment.split(' ').first;
  if (first.equals_insensitive("forall") ||
      first.equals_insensitive("where:") || comment.starts_with("for all") ||
      (isOnAlias && !comment.empty() && first != "is"))
    reject(
        isOnAlias
            ? "a comment on the line of an alias must start with 'forall' or "
              "'is'"
            : "a directive must start its comment with 'forall' or 'where:'");
  if (first == "is" && (isOnAlias || definesAlias(lineAbove)))
    reject("'is' goes on the line of an attribute's alias");
  if ((first == "and" || first == "or") && lineAbove.contains("where:"))
    reject("a clause must be on one line; start another with 'where:'");
}

Note RuleFile::place() const {
  Note note;
  note.file = chunk.file;
  note.line = note.column = 1;
  return note;
}

RuleFile::RuleFile(Chunk chunk) : chunk(chunk) {
  llvm::SmallVector<StringRef> whole;
  chunk.text.split(whole, '\n');
  for (StringRef line : whole)
    lines.push_back(line.take_front(commentIn(line)).rtrim().str());

  for (auto [number, line] : llvm::enumerate(whole)) {
    StringRef code = StringRef(lines[number]).ltrim(),
              comment = line.drop_front(commentIn(line)).rtrim().ltrim("/ \t");
    Note start = place();
    start.line += static_cast<int64_t>(number);
    auto here = [&](const llvm::Twine &message = "") {
      return noteAt(start, comment.data() - line.data(), message);
    };
    Variable variable{.name = "", .place = here()};
    if (definesAlias(code)) {
      variable.name = code.split('=').first.trim();
      variable.given = code.split('=').second.trim();
      if (variable.name.find_first_of("-$.") != std::string::npos ||
          variable.given.empty() || StringRef(variable.given).ends_with(":"))
        throw RuleError(
            noteAt(start, 0,
                   "an alias of a rule must be on one line, and have only "
                   "letters, digits and '_' in its name"));
    }
    if (consumeKeyword(comment, "where")) {
      if (!comment.consume_front(":"))
        throw RuleError(here("expected ':'"));
      llvm::append_range(guard, parseClauses(comment, here()));
    } else if (variable.isAttribute() && consumeKeyword(comment, "is")) {
      variable.kind = Variable::Computed;
      variable.formula = parseExpression(comment, here());
    } else if (consumeKeyword(comment, "forall")) {
      if (variable.name.empty()) {
        comment = comment.ltrim();
        variable.name = comment.split(' ').first;
        if (variable.name != "rank" &&
            (!StringRef(variable.name).contains('.') ||
             usesOf(variable.name, lines).empty()))
          throw RuleError(
              here("expected 'rank' or an op of the rule; the 'forall' of an "
                   "alias goes on its line"));
        comment = comment.drop_front(variable.name.size());
      }
      parseDomain(variable, comment, line, lines);
    } else if (code.empty() || !variable.name.empty() ||
               comment.starts_with("is ")) {
      rejectNearMiss(comment, !code.empty(),
                     number > 0 ? whole[number - 1] : "", here());
    }
    if (variable.name.empty())
      continue;
    if (find(variable.name))
      throw RuleError(noteAt(variable.place, 0,
                             "'" + variable.name + "' is declared twice"));
    variables.insert(variable.name == "rank" ? variables.begin()
                                             : variables.end(),
                     variable);
  }
  // The rule would seem to hold for each value, while an op keeps its literal.
  for (const Variable &variable : variables)
    if (variable.kind != Variable::Fixed &&
        (variable.isType() || variable.isAttribute()) &&
        findWord(chunk.text, variable.name,
                 findWord(chunk.text, variable.name, 0) + 1) == StringRef::npos)
      throw RuleError(noteAt(variable.place, 0,
                             "the rule does not use '" + variable.name + "'"));
}

const Variable *RuleFile::find(StringRef name) const {
  auto found = llvm::find_if(
      variables, [&](const Variable &own) { return own.name == name; });
  return found == variables.end() ? nullptr : &*found;
}

} // namespace tosatv::rule
