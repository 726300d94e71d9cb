// A rule at one value of each enumerated variable.
#pragma once

#include "semantics/translate/Program.h"
#include "tools/rule/RuleFile.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

#include <deque>

namespace tosatv::rule {

/// The attribute of an argument that stands for a constant of any shape.
constexpr llvm::StringLiteral constantMark = "rule.const";

/// The rank at which a rule is written, and the most numbers in one alias.
constexpr int64_t writtenRank = 2, maxEntries = 64;

/// What an attribute alias looks like at an instance.
struct Form {
  enum Kind : uint8_t { Scalar, Array, Dense };

  /// Its text, with these bits for its entries.
  std::string spell(ArrayRef<uint64_t> bits) const;
  Sort sort() const;

  Kind kind = Scalar;
  mlir::Type element, whole;
  /// The entries that the file gives it, repeated as needed.
  SmallVector<uint64_t> given;
};

/// The parsed text of an instance. It is not verified.
struct Functions {
  mlir::OwningOpRef<mlir::ModuleOp> module;
  mlir::func::FuncOp source, target;
  /// The values of `source`, by their names.
  llvm::StringMap<mlir::Value> values;
  /// The variable that gives each attribute of an op.
  std::map<std::pair<mlir::Operation *, std::string>, const Variable *> uses;
  /// Why a part outside of `@src` does not parse. Both functions are then
  /// empty.
  std::string objection;
};

class Instance {
public:
  Instance(const RuleFile &file, mlir::MLIRContext &context)
      : file(file), context(context) {}

  /// As in "rank = 2, !T = f32".
  std::string describe() const;
  /// The type that an alias stands for. Null if that is no type here.
  mlir::Type typeOf(llvm::StringRef text) const;
  /// Empty unless the alias holds numbers.
  std::optional<Form> formOf(const Variable &variable) const;
  /// With `attributes` for the text of some aliases. Empty if `@src` does not
  /// parse.
  std::optional<Functions> parse(const llvm::StringMap<std::string> &attributes,
                                 std::string *error = nullptr) const;
  /// Sets `functions`, `isValid` and `objection`. Throws `RuleError`.
  void prepare();

  const RuleFile &file;
  mlir::MLIRContext &context;
  /// The value of each enumerated variable, as the report shows it.
  std::map<std::string, std::string> choices;
  int64_t rank = 0;

  std::shared_ptr<Functions> functions;
  /// Whether MLIR accepts `@src`. If not, there is nothing to rewrite.
  bool isValid = false;
  /// Why not; or else why the instance cannot be decided.
  std::string objection;

private:
  struct Check {
    std::string objection;
    /// Whether no value of a symbolic attribute can answer it.
    bool isSure;
  };

  std::vector<std::string>
  linesWith(const llvm::StringMap<std::string> &attributes) const;
  Check verify(Side side, const llvm::StringMap<std::string> &attributes) const;
  void requireRangeFits(const Variable &variable) const;
  std::string atRank(llvm::StringRef text) const;
  std::string textOf(const Variable &variable) const;
};

/// Each instance, valid or not, with the low ranks first. Throws `RuleError`.
std::deque<Instance> instancesOf(const RuleFile &file,
                                 mlir::MLIRContext &context);

/// Whether a float sort has `value`, apart from a rounding.
bool isNear(Sort sort, double value);
mlir::Attribute attributeOf(mlir::Type type, uint64_t bits);
/// The first error of the verifier, or an empty string.
std::string findObjection(mlir::Operation *op, bool recursively = true);

} // namespace tosatv::rule
