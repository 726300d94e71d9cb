// What an expression of a rule means at an instance, as terms.
#pragma once

#include "semantics/translate/Translator.h"
#include "tools/rule/Instance.h"

namespace tosatv::rule {

struct Item {
  enum Kind : uint8_t {
    Scalar, ///< A number or a condition.
    List,
    Type,
    Word,     ///< A case of an enumeration, or the name of an op.
    Elements, ///< A number for each element of a tensor.
    Checks,   ///< Statuses, which say that a condition holds of each element.
  };

  static Item of(Term term, bool isUnsigned = false) {
    return {.kind = Scalar, .term = term, .isUnsigned = isUnsigned};
  }
  static Item listOf(std::vector<Item> items) {
    return {.kind = List, .items = std::move(items)};
  }
  static Item listOf(ArrayRef<Term> terms) {
    Item list{.kind = List};
    for (Term term : terms)
      list.items.push_back(of(term));
    return list;
  }

  Kind kind = Scalar;
  Term term = {};
  bool isUnsigned = false;
  /// A number in the text, which takes the type of what it meets.
  bool isLiteral = false;
  std::vector<Item> items = {};
  mlir::Type type = {};
  std::string word = {};
  Tensor tensor = {};
  Terms checks = {};
};

/// Thrown at what has no one value at an instance, if there is no translator.
struct IsSymbolic : std::exception {};

/// Its methods throw `RuleError`.
class Meaning {
public:
  /// Without a translator, only enumerated variables have values.
  Meaning(const Instance &instance, Context &context, Translator *b = nullptr)
      : instance(instance), context(context), b(b) {}

  /// The statuses that pass just where `condition` holds. Needs a translator.
  Terms checksOf(const Expression &condition);
  /// Empty unless it has one value at the instance.
  std::optional<bool> decide(const Expression &condition);
  int64_t wholeNumberOf(const Expression &expression);
  /// The text of a computed variable, if it has one value at the instance.
  std::optional<std::string> spell(const Variable &variable);
  /// Of an attribute that holds numbers.
  Terms entriesOf(const Variable &variable);
  /// Whether size `d` of a value of `@src` is static, which is one more
  /// unknown.
  static std::string staticFlagName(llvm::StringRef value, size_t d);

private:
  // Meaning.cpp
  Item evaluate(const Expression &expression);
  Item ofNumber(const Expression &number);
  Item ofWord(const Expression &word);
  Item ofVariable(const Variable &variable, const Expression &word);
  Item ofEach(const Expression &each);
  Item ofDecidedIf(const Expression &call, const Item &condition);
  Item ofLogic(const Expression &call);
  Item ofIndexing(const Expression &call);
  Item asCondition(Item item, const Expression &where);
  Item conjoin(const Item &first, const Item &second);
  Terms symbolsOf(const Variable &variable, const Form &form);
  Term unknown(const std::string &name, mlir::Type type, Sort sort);
  mlir::Value valueOf(const Expression &word);
  Item compute(const Variable &variable);
  bool isConstant(mlir::Value value) const;
  Shape shapeOf(const Expression &word);
  Term isStatic(const Expression &word, size_t d);

  // Functions.cpp
  Item call(const Expression &call);
  std::optional<Item> ofShapeFunction(const Expression &call);
  std::optional<Item> ofTypeFunction(const Expression &call,
                                     ArrayRef<Item> args);

  // Operators.cpp
  Item onEach(const Expression &call, ArrayRef<Item> args);
  Item onScalars(const Expression &call, SmallVector<Item, 3> args);
  Item convertTo(const Item &number, mlir::Type type);
  Term fit(const Item &number, Sort sort, const Expression &where);

  const Instance &instance;
  Context &context;
  Translator *b;
  /// The indices of the `each` around.
  llvm::StringMap<int64_t> indices;
  int64_t numSteps = 0;
  SmallVector<const Variable *> beingComputed;
};

} // namespace tosatv::rule
