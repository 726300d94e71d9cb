// Cuts MLIR text of any release into tokens, without judging it.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <vector>

namespace tosatv {

/// A place in a text. Copy it to look ahead. Tokens are slices of the text, and
/// the one at its end is empty.
class Lexer {
public:
  explicit Lexer(llvm::StringRef text) : rest(text) {}

  llvm::StringRef next();
  llvm::StringRef peek() const { return Lexer(*this).next(); }
  /// Takes the next token if it is `token`.
  bool take(llvm::StringRef token);
  /// Takes a group that starts with `open`, and returns it with its brackets.
  /// Takes nothing and returns nothing if no whole group comes next.
  llvm::StringRef takeGroup(llvm::StringRef open);
  /// Likewise for a type, such as `f32` or `tensor<4xf32>`.
  llvm::StringRef takeType();
  /// Likewise for a use of a value, such as `%x` or `%x#1`.
  llvm::StringRef takeValue();

  struct Entry {
    /// The key has no quotes. A unit attribute has no value.
    llvm::StringRef key, value;
  };
  /// Likewise for a dictionary of attributes, which it tells from a region.
  std::optional<std::vector<Entry>> takeDictionary();

  /// Just past the last token that was taken.
  const char *position() const { return rest.begin(); }

private:
  llvm::StringRef rest;
};

/// The text from the start of `first` to the end of `last`.
inline llvm::StringRef spanOf(llvm::StringRef first, llvm::StringRef last) {
  return {first.begin(), static_cast<size_t>(last.end() - first.begin())};
}

/// The offset of the first token that is nested more than `limit` deep, in
/// brackets, in signs or through aliases.
std::optional<size_t> findDeepNesting(llvm::StringRef text, size_t limit);

bool endsInsideBrackets(llvm::StringRef text);

} // namespace tosatv
