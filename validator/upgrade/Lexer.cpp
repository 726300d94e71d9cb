#include "validator/upgrade/Lexer.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using llvm::StringRef;

namespace tosatv {

static bool isWordPart(char c) {
  return llvm::isAlnum(c) || c == '_' || c == '.' || c == '$';
}

static size_t lengthOfString(StringRef text) {
  // The weights of a network are strings of megabytes, with no escapes.
  StringRef plain = text.slice(1, text.find('"', 1));
  size_t i =
      plain.contains('\\') || plain.contains('\n') ? 1 : plain.size() + 1;
  while (i < text.size() && text[i] != '"' && text[i] != '\n')
    i += text[i] == '\\' ? 2 : 1;
  return std::min(i + 1, text.size());
}

static size_t lengthOfToken(StringRef text) {
  if (text.empty())
    return 0;
  if (text[0] == '"')
    return lengthOfString(text);
  if (text.starts_with("->"))
    return 2;
  bool hasSigil = StringRef("%#!^@").contains(text[0]);
  if (!hasSigil && !isWordPart(text[0]))
    return 1;
  size_t i = 1;
  while (i < text.size() &&
         (isWordPart(text[i]) ||
          (hasSigil && text[i] == '-' && !text.substr(i).starts_with("->"))))
    ++i;
  return i;
}

StringRef Lexer::next() {
  for (rest = rest.drop_while(llvm::isSpace); rest.starts_with("//");
       rest = rest.drop_while(llvm::isSpace))
    rest = rest.drop_until([](char c) { return c == '\n' || c == '\r'; });
  StringRef token = rest.take_front(lengthOfToken(rest));
  rest = rest.drop_front(token.size());
  return token;
}

bool Lexer::take(StringRef token) {
  Lexer ahead = *this;
  if (ahead.next() != token)
    return false;
  *this = ahead;
  return true;
}

/// Updates the brackets that are open. An angle bracket may be a comparison, so
/// it closes nothing else, and need not be closed.
static void track(StringRef token, std::string &open) {
  if (token.size() != 1)
    return;
  if (StringRef("([{<").contains(token[0])) {
    open += token[0];
  } else if (token[0] == '>') {
    if (open.ends_with('<'))
      open.pop_back();
  } else if (StringRef(")]}").contains(token[0])) {
    size_t last = open.find_last_not_of('<');
    open.resize(last == std::string::npos ? 0 : last);
  }
}

StringRef Lexer::takeGroup(StringRef open) {
  Lexer ahead = *this;
  StringRef first = ahead.next();
  if (first != open)
    return {};
  std::string brackets = first.str();
  for (StringRef token = ahead.next(); !token.empty(); token = ahead.next()) {
    track(token, brackets);
    if (brackets.empty()) {
      *this = ahead;
      return spanOf(first, token);
    }
  }
  return {};
}

StringRef Lexer::takeType() {
  StringRef name = peek();
  if (name.empty() || !(llvm::isAlpha(name[0]) || name[0] == '!'))
    return {};
  next();
  StringRef parameters = takeGroup("<");
  return parameters.empty() ? name : spanOf(name, parameters);
}

StringRef Lexer::takeValue() {
  if (!peek().starts_with("%"))
    return {};
  StringRef name = next();
  return rest.starts_with("#") ? spanOf(name, next()) : name;
}

std::optional<std::vector<Lexer::Entry>> Lexer::takeDictionary() {
  Lexer ahead = *this;
  if (!ahead.take("{"))
    return std::nullopt;
  std::vector<Entry> entries;
  for (bool goesOn = !ahead.take("}"); goesOn;) {
    StringRef key = ahead.next(), value, token = ahead.next();
    if (key.empty() || (key[0] != '"' && !isWordPart(key[0])))
      return std::nullopt;
    if (token == "=") {
      std::string open;
      for (token = ahead.next();
           !token.empty() && (!open.empty() || (token != "," && token != "}"));
           token = ahead.next()) {
        value = spanOf(value.empty() ? token : value, token);
        track(token, open);
      }
    }
    if (token != "," && token != "}")
      return std::nullopt;
    entries.push_back({key.trim('"'), value});
    goesOn = token == ",";
  }
  *this = ahead;
  return entries;
}

std::optional<size_t> findDeepNesting(StringRef text, size_t limit) {
  llvm::StringMap<size_t> depthOfAlias;
  size_t *defined = nullptr, signs = 0;
  std::string open;
  Lexer lexer(text);
  for (StringRef token = lexer.next(); !token.empty(); token = lexer.next()) {
    track(token, open);
    signs = token == "-" ? signs + 1 : 0;
    size_t depth = open.size() + signs;
    if (token[0] == '#' || token[0] == '!') {
      if (open.empty() && lexer.take("="))
        defined = &depthOfAlias[token];
      else
        depth += depthOfAlias.lookup(token);
    } else if (open.empty() && (token[0] == '%' || token[0] == '@' ||
                                token[0] == '"' || token == "module")) {
      defined = nullptr;
    }
    if (depth > limit)
      return token.begin() - text.begin();
    if (defined)
      *defined = std::max(*defined, depth);
  }
  return std::nullopt;
}

bool endsInsideBrackets(StringRef text) {
  std::string open;
  Lexer lexer(text);
  for (StringRef token = lexer.next(); !token.empty(); token = lexer.next())
    track(token, open);
  return !open.empty();
}

} // namespace tosatv
