#include "tools/rule/Expression.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::StringRef;

namespace tosatv::rule {

Note noteAt(Note place, size_t offset, const llvm::Twine &message) {
  place.column += static_cast<int64_t>(offset);
  place.message = message.str();
  return place;
}

void Expression::fail(const llvm::Twine &message) const {
  throw RuleError(noteAt(place, 0, message));
}

bool Expression::mentions(StringRef word) const {
  return (kind == Word && text == word) ||
         llvm::any_of(operands, [&](const Expression &part) {
           return part.mentions(word);
         });
}

namespace {

class Parser {
public:
  Parser(StringRef text, Note place)
      : whole(text), rest(text), start(std::move(place)) {
    advance();
  }

  /// Takes operators of this level, and those that bind more tightly.
  Expression parse(size_t level = 0);
  bool accept(StringRef expected);
  void expect(StringRef expected);
  /// Where the current token starts.
  size_t offset() const { return token.data() - whole.data(); }

  StringRef token;

private:
  void advance();
  Note here(const llvm::Twine &message = "") const {
    return noteAt(start, offset(), message);
  }
  Expression parseAtom();
  Expression parseEach();
  std::vector<Expression> parseList(StringRef end);

  StringRef whole, rest;
  Note start;
  unsigned depth = 0;
};

} // namespace

/// From the loosest. `not` and the sign stand before their operand.
static const std::vector<std::vector<StringRef>> &operatorLevels() {
  static const std::vector<std::vector<StringRef>> levels{
      {"or"},     {"and"},
      {"not"},    {"==", "!=", "<=", ">=", "<", ">"},
      {"+", "-"}, {"*", "/", "mod"},
      {"-"}};
  return levels;
}
constexpr size_t notLevel = 2, comparisonLevel = 3, sumLevel = 4, signLevel = 6;

static bool isWordCharacter(char c) {
  return llvm::isAlnum(c) || c == '_' || c == '.';
}

void Parser::advance() {
  rest = rest.ltrim();
  size_t length = std::min<size_t>(rest.size(), 1);
  if (llvm::is_contained({"==", "!=", "<=", ">="}, rest.take_front(2))) {
    length = 2;
  } else if (!rest.empty() &&
             (isWordCharacter(rest[0]) || StringRef("#!%").contains(rest[0]))) {
    auto isExponentSign = [&] {
      return llvm::isDigit(rest[0]) && StringRef("+-").contains(rest[length]) &&
             llvm::toLower(rest[length - 1]) == 'e';
    };
    while (length < rest.size() &&
           (isWordCharacter(rest[length]) || isExponentSign()))
      ++length;
  }
  token = rest.take_front(length);
  rest = rest.drop_front(length);
}

bool Parser::accept(StringRef expected) {
  if (token != expected)
    return false;
  advance();
  return true;
}

void Parser::expect(StringRef expected) {
  if (!accept(expected))
    throw RuleError(here(
        "expected " + (expected.empty() ? "an operator or the end of the line"
                                        : "'" + expected.str() + "'")));
}

std::vector<Expression> Parser::parseList(StringRef end) {
  std::vector<Expression> items;
  do
    items.push_back(parse());
  while (accept(","));
  expect(end);
  return items;
}

Expression Parser::parseEach() {
  Expression each{Expression::Each, token.str(), {}, here()};
  if (token.empty() || !llvm::isAlpha(token[0]))
    throw RuleError(here("expected a name for the index, as in 'each d: ...'"));
  advance();
  each.operands.push_back(
      accept("<") ? parse(sumLevel)
                  : Expression{Expression::Word, "rank", {}, each.place});
  expect(":");
  each.operands.push_back(parse());
  return each;
}

Expression Parser::parseAtom() {
  Expression atom{Expression::Word, token.str(), {}, here()};
  if (accept("(")) {
    atom = parse();
    expect(")");
  } else if (accept("[")) {
    atom = {Expression::List, "", parseList("]"), atom.place};
  } else if (accept("each")) {
    return parseEach();
  } else if (token.empty() || !isWordCharacter(token.back()) ||
             llvm::is_contained({"and", "or", "not", "mod"}, token)) {
    throw RuleError(here("expected a number, a name or '('"));
  } else {
    atom.kind = llvm::isDigit(token[0]) ? Expression::Number : Expression::Word;
    advance();
    if (atom.kind == Expression::Word && accept("("))
      atom = {Expression::Call, atom.text, parseList(")"), atom.place};
  }
  for (Note place = here(); accept("["); place = here()) {
    atom = {Expression::Call, "[]", {atom, parse()}, place};
    expect("]");
  }
  return atom;
}

Expression Parser::parse(size_t level) {
  constexpr unsigned maxDepth = 2000;
  llvm::SaveAndRestore deeper(depth, depth + 1);
  if (depth > maxDepth)
    throw RuleError(here("this is nested too deeply"));
  if (level == operatorLevels().size())
    return parseAtom();
  auto isOwn = [&] {
    return llvm::is_contained(operatorLevels()[level], token);
  };
  auto takeOperator = [&] {
    Expression call{Expression::Call, token.str(), {}, here()};
    advance();
    return call;
  };
  if (level == notLevel || level == signLevel) {
    if (!isOwn())
      return parse(level + 1);
    Expression call = takeOperator();
    call.operands.push_back(parse(level));
    return call;
  }
  Expression left = parse(level + 1);
  while (isOwn()) {
    Expression call = takeOperator();
    call.operands.push_back(std::move(left));
    call.operands.push_back(parse(level + 1));
    left = std::move(call);
    if (level == comparisonLevel && isOwn())
      throw RuleError(here("comparisons do not chain; join them with 'and'"));
  }
  return left;
}

Expression parseExpression(StringRef text, const Note &place) {
  Parser parser(text, place);
  Expression tree = parser.parse();
  parser.expect("");
  return tree;
}

std::vector<Clause> parseClauses(StringRef text, const Note &place) {
  Parser parser(text, place);
  std::vector<Clause> clauses;
  do {
    size_t first = parser.offset();
    Expression tree = parser.parse(notLevel);
    if (parser.token == "or")
      return {{text.trim().str(), parseExpression(text, place)}};
    clauses.push_back(
        {text.slice(first, parser.offset()).trim().str(), std::move(tree)});
  } while (parser.accept("and"));
  parser.expect("");
  return clauses;
}

} // namespace tosatv::rule
