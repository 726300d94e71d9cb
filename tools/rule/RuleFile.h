// The variables and the guard that the comments of a rule declare.
#pragma once

#include "tools/rule/Expression.h"
#include "validator/input/Sources.h"

namespace tosatv::rule {

struct Variable {
  enum Kind : uint8_t {
    Fixed,    ///< An alias without a comment.
    Listed,   ///< It takes each of `values`.
    Counted,  ///< It takes each whole number of `range`.
    Permuted, ///< It takes each permutation.
    Symbolic, ///< It stands for any value, or any in `range`.
    Computed, ///< It is `formula`.
  };

  bool isEnumerated() const {
    return kind == Listed || kind == Counted || kind == Permuted;
  }
  bool isType() const { return name.starts_with('!'); }
  bool isAttribute() const { return name.starts_with('#'); }

  Kind kind = Fixed;
  /// An alias, the name of an op, or "rank".
  std::string name;
  /// What the file gives an alias.
  std::string given = {};
  Note place = {};
  std::vector<std::string> values = {};
  /// Its least and its greatest value, or nothing.
  std::vector<Expression> range = {};
  Expression formula = {};
};

bool definesAlias(llvm::StringRef line);

/// Where the text of an attribute alias gives an op's attribute.
struct Use {
  /// From 1.
  size_t line, column;
  /// Empty if the text does not show it.
  std::string attribute;
};
std::vector<Use> usesOf(llvm::StringRef alias,
                        llvm::ArrayRef<std::string> lines);
/// Whether semantics can take a variable for an attribute of this name.
bool maybeSymbolic(llvm::StringRef attribute);

/// Each case of the boolean or the enumeration that `given` is one of.
std::vector<std::string> casesOf(llvm::StringRef given);

/// Replaces each occurrence of `word` that is no part of a longer one.
std::string replaceWord(llvm::StringRef text, llvm::StringRef word,
                        llvm::StringRef with);

struct RuleFile {
  /// Throws `RuleError`.
  explicit RuleFile(Chunk chunk);

  const Variable *find(llvm::StringRef name) const;
  bool isRanked() const { return find("rank"); }
  /// The start of the file.
  Note place() const;

  Chunk chunk;
  /// Without their comments.
  std::vector<std::string> lines;
  /// In the order of the file, with any rank first.
  std::vector<Variable> variables;
  std::vector<Clause> guard;
};

} // namespace tosatv::rule
