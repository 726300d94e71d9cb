// The expressions of a rule's comments, as trees. docs/rules.md has the
// grammar.
#pragma once

#include "validator/result/Result.h"

namespace tosatv::rule {

/// A mistake in a rule, at a place in its file.
struct RuleError : std::exception {
  explicit RuleError(Note note) : note(std::move(note)) {}

  Note note;
};

struct Expression {
  enum Kind : uint8_t {
    Number,
    Word, ///< A name, with its `#`, `!` or `%` if it has one.
    List,
    Call, ///< Of an operator or a function, which is `text`.
    Each, ///< A list: for `text` below the first operand, the second.
  };

  [[noreturn]] void fail(const llvm::Twine &message) const;
  /// Whether `word` occurs in it.
  bool mentions(llvm::StringRef word) const;

  Kind kind = Number;
  std::string text;
  std::vector<Expression> operands = {};
  Note place = {};
};

/// A condition, as it was written and as a tree.
struct Clause {
  std::string text;
  Expression tree;
};

/// `place` is where `text` starts. These throw `RuleError`.
Expression parseExpression(llvm::StringRef text, const Note &place);
/// Splits a condition at each `and` that is inside nothing.
std::vector<Clause> parseClauses(llvm::StringRef text, const Note &place);

/// `place`, some columns further on, with a message.
Note noteAt(Note place, size_t offset, const llvm::Twine &message = "");

} // namespace tosatv::rule
