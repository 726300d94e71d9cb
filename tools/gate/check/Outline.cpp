#include "tools/gate/check/Outline.h"

#include "tools/upgrade/Lexer.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MD5.h"

using llvm::StringRef;

namespace tosatv {

/// Removes and returns a token, in which `@"f"` counts as one.
static StringRef takeToken(StringRef &rest) {
  Lexer lexer(rest);
  StringRef token = lexer.next();
  if (token == "@" && lexer.peek().starts_with("\""))
    token = spanOf(token, lexer.next());
  rest = rest.drop_front(lexer.position() - rest.begin());
  return token;
}

/// The name that `@f`, `@"f"` or `"f"` spells.
static std::string nameIn(StringRef token) {
  token.consume_front("@");
  if (token.consume_front("\""))
    token.consume_back("\"");
  std::string name;
  while (!token.empty()) {
    uint8_t byte = 0;
    if (token.consume_front("\\") && token.size() > 1 &&
        llvm::tryGetHexFromNibbles(token[0], token[1], byte)) {
      name += static_cast<char>(byte);
      token = token.drop_front(2);
    } else {
      name += token.take_front();
      token = token.substr(1);
    }
  }
  return name;
}

static bool startsFunction(StringRef line) {
  line = line.ltrim(" \t");
  return line.starts_with("func.func ") || line.starts_with("\"func.func\"");
}

static StringRef takeLine(StringRef &rest) {
  size_t end = std::min(rest.find('\n'), rest.size() - 1) + 1;
  StringRef line = rest.take_front(end);
  rest = rest.drop_front(line.size());
  return line;
}

static Outline::Function takeFunction(StringRef &rest, bool &isPrivate) {
  Outline::Function function;
  StringRef start = rest, last, beforeLast;
  bool isGeneric = rest.ltrim().starts_with("\""), isNamed = false;
  int depth = 0;
  // Unbalanced brackets must not swallow the next function.
  do {
    StringRef line = takeLine(rest);
    for (StringRef token; !(token = takeToken(line)).empty();
         beforeLast = std::exchange(last, token)) {
      depth +=
          StringRef("({[").contains(token) - StringRef(")}]").contains(token);
      isPrivate |= (token == "private" && !isNamed) ||
                   (beforeLast == "sym_visibility" && token == "\"private\"");
      // A body returns or computes something.
      function.isEntry |= token.trim('"') == "func.return" ||
                          token == "return" ||
                          (token == "=" && last.starts_with("%"));
      if (!isNamed &&
          (isGeneric ? beforeLast == "sym_name" : token[0] == '@')) {
        function.name = nameIn(token);
        isNamed = true;
      } else if (token[0] == '@') {
        function.symbolsUsed.insert(nameIn(token));
      }
    }
    StringRef ahead = rest, next = takeToken(ahead);
    if (depth <= 0 && last != "->" &&
        !llvm::is_contained({"->", "{", "(", "attributes"}, next))
      break;
    if (depth <= 0 && rest.ltrim().starts_with("{-#"))
      break;
  } while (!rest.empty() && !startsFunction(rest));
  function.text = start.drop_back(rest.size());
  return function;
}

Outline::Outline(StringRef text) : text(text) {
  std::vector<size_t> privates;
  size_t lines = 0;
  for (StringRef rest = text; !rest.empty();) {
    if (startsFunction(rest)) {
      bool isPrivate = false;
      Function function = takeFunction(rest, isPrivate);
      function.linesBefore = lines;
      lines += function.text.count('\n');
      if (isPrivate)
        privates.push_back(functions.size());
      functions.push_back(std::move(function));
      continue;
    }
    StringRef line = takeLine(rest);
    ++lines;
    if (line.starts_with("#") || line.starts_with("!"))
      aliases.insert(line.split(" = "));
    else
      otherLines.push_back(line);
  }
  for (size_t i : privates)
    for (const Function &other : functions)
      if (&other != &functions[i] && other.symbolsUsed.count(functions[i].name))
        functions[i].isEntry = false;
}

std::vector<std::string> Outline::entries() const {
  std::vector<std::string> names;
  for (const Function &function : functions)
    if (function.isEntry && !llvm::is_contained(names, function.name))
      names.push_back(function.name);
  return names;
}

static bool hasName(const Outline::Function &function, StringRef name) {
  return name.consume_back(function.name) &&
         (name.empty() || name.ends_with("::"));
}

const Outline::Function *Outline::find(StringRef name) const {
  std::vector<const Function *> closure = closureOf(name);
  return closure.empty() ? nullptr : closure.front();
}

std::vector<const Outline::Function *>
Outline::closureOf(StringRef name) const {
  std::vector<const Function *> closure;
  for (const Function &function : functions)
    if (hasName(function, name))
      closure.push_back(&function);
  for (size_t i = 0; i < closure.size(); ++i)
    for (const Function &function : functions)
      if (closure[i]->symbolsUsed.count(function.name) &&
          !llvm::is_contained(closure, &function))
        closure.push_back(&function);
  return closure;
}

std::string Outline::isolate(StringRef name) const {
  std::vector<const Function *> closure = closureOf(name);
  std::string kept;
  const char *from = text.begin();
  for (const Function &function : functions)
    if (!llvm::is_contained(closure, &function)) {
      kept.append(from, function.text.begin());
      kept.append(function.text.count('\n'), '\n');
      from = function.text.end();
    }
  return kept.append(from, text.end());
}

std::string Outline::digest(StringRef name) const {
  std::vector<StringRef> parts;
  for (const Function *function : closureOf(name))
    parts.push_back(function->text);

  llvm::MD5 hash;
  llvm::StringMap<size_t> numbers;
  std::set<std::string> seen;
  auto addLinesWith = [&](const std::string &needle) {
    if (!seen.insert(needle).second)
      return;
    for (StringRef line : otherLines) {
      if (!line.contains(needle))
        continue;
      // The outline does not know where a symbol with a region ends.
      if (line.rtrim().ends_with("({") || line.ltrim().starts_with("})"))
        llvm::append_range(parts, otherLines);
      else
        parts.push_back(line);
    }
  };
  // Aliases, globals and resources join the parts as they are met.
  for (size_t i = 0; i < parts.size(); ++i) {
    StringRef rest = parts[i], last, beforeLast;
    for (StringRef token; !(token = takeToken(rest)).empty();
         beforeLast = std::exchange(last, token)) {
      auto alias = aliases.find(token);
      if (token[0] == '%' || alias != aliases.end()) {
        auto [entry, isNew] = numbers.try_emplace(token, numbers.size());
        if (isNew && alias != aliases.end())
          parts.push_back(alias->second);
        hash.update("%" + std::to_string(entry->second));
      } else {
        hash.update(token);
      }
      hash.update(" ");
      if (token[0] == '@' || (token[0] == '"' && beforeLast.ends_with("name")))
        addLinesWith(
            ("sym_name = \"" + token.ltrim('@').trim('"') + "\"").str());
      else if (beforeLast == "dense_resource")
        addLinesWith(" " + token.str() + ": \"");
    }
  }
  return hash.final().digest().substr(0, 16).str();
}

} // namespace tosatv
