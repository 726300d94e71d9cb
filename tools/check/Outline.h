// Finds the functions in MLIR text without parsing it, so that one function
// that does not parse costs only itself.
#pragma once

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <set>
#include <string>
#include <vector>

namespace tosatv {

class Outline {
public:
  struct Function {
    std::string name;
    /// Whole lines.
    llvm::StringRef text;
    /// How many lines come before it.
    size_t linesBefore = 0;
    /// Whether it has a body, and is not just a private callee.
    bool isEntry = false;
    std::set<std::string> symbolsUsed;
    /// Whether it names a symbol of another module.
    bool reachesOut = false;
    /// The lines that open the modules around it, from the outermost.
    std::vector<llvm::StringRef> scope;
  };

  /// One of the functions that share a name, counted from 0, or else all.
  using Ordinal = std::optional<size_t>;

  /// `text` must outlive the outline.
  explicit Outline(llvm::StringRef text);

  std::vector<std::string> entries() const;
  /// Here and below, any modules in `name`, as in "inner::f", are ignored.
  const Function *find(llvm::StringRef name, Ordinal which = {}) const;
  /// Of the function called `name` that starts on `line`, counted from 1. If
  /// there is none, the ordinal selects nothing.
  size_t ordinalOf(llvm::StringRef name, size_t line) const;
  /// The symbols of that function and of those that it needs.
  std::set<std::string> functionsOf(llvm::StringRef name) const;
  /// The text without the functions that `name` does not need. Each line that
  /// is kept keeps its number.
  std::string isolate(llvm::StringRef name) const;
  /// The same without its empty lines.
  std::string excerpt(llvm::StringRef name) const;
  /// The name of the first function, if there is one.
  std::string firstName() const {
    return functions.empty() ? "" : functions.front().name;
  }
  /// Whether the text has nothing but that function, or nothing at all.
  bool isOnly(llvm::StringRef name) const;
  /// The text with other versions of some functions, by their names. Unless it
  /// is empty, it must have just one function of each name.
  std::optional<std::string> replace(
      const llvm::MapVector<llvm::StringRef, llvm::StringRef> &versions) const;
  /// A hash of a function and what it uses, which the rest of the text and the
  /// names of values and aliases do not affect. For the generic form.
  std::string digest(llvm::StringRef name, Ordinal which = {}) const;
  /// A hash of all the tokens of `text`, for what is no one function's.
  static std::string digestOfAll(llvm::StringRef text);
  /// Whether `other` has all that `digest` covers, token for token, and in
  /// modules that are declared alike.
  bool agreesWith(const Outline &other, llvm::StringRef name,
                  Ordinal which = {}) const;

private:
  std::vector<const Function *> named(llvm::StringRef name) const;
  std::vector<const Function *> closureOf(llvm::StringRef name,
                                          Ordinal which) const;
  std::string spell(llvm::StringRef name, Ordinal which) const;

  llvm::StringRef text;
  std::vector<Function> functions;
  llvm::StringMap<llvm::StringRef> aliases;
  /// The places in `functions`.
  llvm::StringMap<llvm::SmallVector<size_t, 1>> byName;
  /// The lines outside of functions: all but aliases, and all but empty ones.
  std::vector<llvm::StringRef> otherLines, filledLines;
};

} // namespace tosatv
