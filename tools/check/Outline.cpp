#include "tools/check/Outline.h"

#include "validator/upgrade/Lexer.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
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
        function.reachesOut |= last == ":" && beforeLast == ":";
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
  std::vector<StringRef> scope;
  size_t lines = 0;
  for (StringRef rest = text; !rest.empty();) {
    if (startsFunction(rest)) {
      bool isPrivate = false;
      Function function = takeFunction(rest, isPrivate);
      function.linesBefore = lines;
      function.scope = scope;
      lines += function.text.count('\n');
      if (isPrivate)
        privates.push_back(functions.size());
      functions.push_back(std::move(function));
      continue;
    }
    StringRef line = takeLine(rest);
    ++lines;
    if (line != "\n")
      filledLines.push_back(line);
    for (StringRef tokens = line, token; !(token = takeToken(tokens)).empty();)
      if (token == "{")
        scope.push_back(line);
      else if (token == "}" && !scope.empty())
        scope.pop_back();
    if (line.starts_with("#") || line.starts_with("!"))
      aliases.insert(line.split(" = "));
    else
      otherLines.push_back(line);
  }
  llvm::StringMap<size_t> numUsers;
  for (const Function &function : functions) {
    byName[function.name].push_back(&function - functions.data());
    for (const std::string &used : function.symbolsUsed)
      ++numUsers[used];
  }
  for (size_t i : privates)
    if (Function &own = functions[i];
        numUsers.lookup(own.name) > own.symbolsUsed.count(own.name))
      own.isEntry = false;
}

std::vector<std::string> Outline::entries() const {
  std::vector<std::string> names;
  llvm::StringSet<> seen;
  for (const Function &function : functions)
    if (function.isEntry && seen.insert(function.name).second)
      names.push_back(function.name);
  return names;
}

std::vector<const Outline::Function *> Outline::named(StringRef name) const {
  std::vector<const Function *> found;
  for (size_t place : byName.lookup(name))
    found.push_back(&functions[place]);
  return found;
}

const Outline::Function *Outline::find(StringRef name, Ordinal which) const {
  std::vector<const Function *> closure = closureOf(name, which);
  return closure.empty() ? nullptr : closure.front();
}

size_t Outline::ordinalOf(StringRef name, size_t line) const {
  for (auto [ordinal, function] : llvm::enumerate(named(name)))
    if (function->linesBefore + 1 == line)
      return ordinal;
  return StringRef::npos;
}

static const char *moduleOf(const Outline::Function &function) {
  return function.scope.empty() ? nullptr : function.scope.back().data();
}

std::vector<const Outline::Function *> Outline::closureOf(StringRef name,
                                                          Ordinal which) const {
  std::vector<const Function *> found = named(name);
  if (which)
    found =
        *which < found.size() ? std::vector{found[*which]} : decltype(found)();
  for (size_t end = 0;
       !which && (end = name.find("::", end)) != StringRef::npos; ++end)
    llvm::append_range(found, named(name.drop_front(end + 2)));
  // A digest depends on this order, which is that of the text at each step.
  llvm::SetVector<const Function *> closure;
  for (size_t i = 0;; ++i) {
    llvm::sort(found);
    closure.insert_range(std::exchange(found, {}));
    if (i == closure.size())
      return {closure.begin(), closure.end()};
    const Function &user = *closure[i];
    auto isNear = [&](const Function *used) {
      return moduleOf(*used) == moduleOf(user);
    };
    for (const std::string &symbol : user.symbolsUsed) {
      std::vector<const Function *> used = named(symbol);
      // A function in the user's own module hides its namesakes elsewhere.
      if (!user.reachesOut && llvm::any_of(used, isNear))
        std::erase_if(used, std::not_fn(isNear));
      llvm::append_range(found, used);
    }
  }
}

std::set<std::string> Outline::functionsOf(StringRef name) const {
  std::set<std::string> names;
  for (const Function *function : closureOf(name, {}))
    names.insert(function->name);
  return names;
}

std::string Outline::isolate(StringRef name) const {
  std::vector<const Function *> closure = closureOf(name, {});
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

std::string Outline::excerpt(StringRef name) const {
  std::vector<StringRef> parts = filledLines;
  for (const Function *function : closureOf(name, {}))
    parts.push_back(function->text);
  std::ranges::sort(parts, {}, &StringRef::data);
  std::string kept;
  for (StringRef part : parts)
    for (StringRef line : llvm::split(part, '\n'))
      if (!line.empty())
        kept += (line + "\n").str();
  return kept;
}

bool Outline::isOnly(StringRef name) const {
  return llvm::all_of(
             functions,
             [&](const Function &function) { return function.name == name; }) &&
         llvm::all_of(otherLines, [](StringRef line) {
           return Lexer(line).peek().empty();
         });
}

std::optional<std::string>
Outline::replace(const llvm::MapVector<StringRef, StringRef> &versions) const {
  if (text.empty())
    return llvm::join(versions.values(), "\n");
  llvm::StringMap<int> counts;
  std::string result;
  const char *from = text.begin();
  for (const Function &function : functions)
    if (versions.contains(function.name)) {
      ++counts[function.name];
      result.append(from, function.text.begin());
      result += versions.lookup(function.name).str() + "\n";
      from = function.text.end();
    }
  if (llvm::any_of(versions.keys(),
                   [&](StringRef name) { return counts.lookup(name) != 1; }))
    return std::nullopt;
  return result.append(from, text.end());
}

/// The tokens of a function and what it uses, with numbers for local names.
std::string Outline::spell(StringRef name, Ordinal which) const {
  std::vector<const Function *> closure = closureOf(name, which);
  std::vector<StringRef> parts;
  parts.reserve(closure.size());
  for (const Function *function : closure)
    parts.push_back(function->text);
  size_t numDirect = parts.size();
  auto addFunctions = [&](const std::string &used) {
    for (const Function &function : functions)
      if (function.name == used && !llvm::is_contained(closure, &function)) {
        closure.push_back(&function);
        parts.push_back(function.text);
      }
  };

  std::string spelled;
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
        spelled += "%" + std::to_string(entry->second);
      } else {
        spelled += token;
      }
      spelled += " ";
      if (token[0] == '@' && i >= numDirect)
        addFunctions(nameIn(token));
      if (token[0] == '@' || (token[0] == '"' && beforeLast.ends_with("name")))
        addLinesWith(
            ("sym_name = \"" + token.ltrim('@').trim('"') + "\"").str());
      else if (beforeLast == "dense_resource")
        addLinesWith(" " + token.str() + ": \"");
    }
  }
  return spelled;
}

static std::string hashOf(StringRef text) {
  return llvm::MD5::hash(llvm::arrayRefFromStringRef(text))
      .digest()
      .substr(0, 16)
      .str();
}

std::string Outline::digest(StringRef name, Ordinal which) const {
  return hashOf(spell(name, which));
}

std::string Outline::digestOfAll(StringRef text) {
  std::string spelled;
  for (StringRef token; !(token = takeToken(text)).empty(); spelled += " ")
    spelled += token;
  return hashOf(spelled);
}

bool Outline::agreesWith(const Outline &other, StringRef name,
                         Ordinal which) const {
  return find(name, which) &&
         llvm::all_of_zip(closureOf(name, which), other.closureOf(name, which),
                          [](const Function *a, const Function *b) {
                            return a->scope == b->scope;
                          }) &&
         spell(name, which) == other.spell(name, which);
}

} // namespace tosatv
