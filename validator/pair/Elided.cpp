// A refutation may choose the contents of an elided constant only if both sides
// mean the same one by it. The printer calls them all `__elided__`, so a name
// and a type do not settle that: `x + transpose(c)`, with a square `c`, folds
// to what is printed as `x + c`. Such a fold leaves a trace, since `after` uses
// fewer constants of that type, computes fewer from other constants, or has
// fewer ops.

#include "validator/pair/Elided.h"

#include "semantics/translate/Constants.h"
#include "semantics/translate/Symbols.h"

#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/SetVector.h"

#include <map>

using namespace mlir;

namespace tosatv {
namespace {

/// The constants of a function and of those that it calls.
class Census {
public:
  explicit Census(Operation *function);

  struct Elided {
    DenseResourceElementsAttr attribute;
    size_t numUses = 0;
  };
  std::map<std::string, Elided> elided;
  /// How many values of each type are computed from constants alone.
  llvm::DenseMap<Type, size_t> numFoldable;
  /// Without those that take no operand, such as constants.
  size_t numOps = 0;

private:
  void visit(Operation *op);
  void countFoldable(Operation *op);

  llvm::SetVector<Operation *> functions;
  /// Constants that are no splats, and what is computed from them.
  llvm::DenseSet<Value> tabulated;
};

} // namespace

/// The same for a tensor and for its buffer.
static Type contentsOf(ShapedType type) {
  return RankedTensorType::get(type.getShape(), type.getElementType());
}

Census::Census(Operation *function) {
  functions.insert(function);
  for (size_t i = 0; i < functions.size(); ++i)
    functions[i]->walk([&](Operation *op) { visit(op); });
}

void Census::visit(Operation *op) {
  auto add = [&](ElementsAttr contents) {
    if (!contents.isSplat())
      tabulated.insert_range(op->getResults());
    if (std::string key = elidedKeyOf(contents); !key.empty()) {
      elided[key].attribute = cast<DenseResourceElementsAttr>(contents);
      elided[key].numUses += llvm::range_size(op->getUses());
    }
  };
  op->getAttrDictionary().walk(add, [&](SymbolRefAttr name) {
    Operation *symbol = lookUpSymbol(op, name);
    if (isa_and_nonnull<FunctionOpInterface>(symbol))
      functions.insert(symbol);
    else if (symbol)
      symbol->getAttrDictionary().walk(add);
  });
  countFoldable(op);
  numOps += op->getNumOperands() != 0;
}

void Census::countFoldable(Operation *op) {
  auto isTabulated = [&](Value value) { return tabulated.contains(value); };
  // These are other constants, and fresh tensors and buffers.
  auto isFixed = [&](Value value) {
    Operation *source = value.getDefiningOp();
    return isTabulated(value) || (source && source->getNumOperands() == 0);
  };
  if (llvm::none_of(op->getOperands(), isTabulated) ||
      !llvm::all_of(op->getOperands(), isFixed))
    return;
  // An op on buffers writes to its last operand.
  ValueRange results = op->getNumResults() != 0
                           ? ValueRange(op->getResults())
                           : ValueRange(op->getOperands().take_back());
  for (Value result : results) {
    auto type = dyn_cast<ShapedType>(result.getType());
    if (tabulated.insert(result).second && type && type.hasRank())
      ++numFoldable[contentsOf(type)];
  }
}

llvm::StringSet<> findUnsharedConstants(Operation *first, Operation *second) {
  llvm::StringSet<> keys;
  Census before(first);
  if (before.elided.empty())
    return keys;
  Census after(second);
  for (const auto &[key, constant] : before.elided) {
    auto other = after.elided.find(key);
    Type type = contentsOf(constant.attribute.getType());
    bool isAnonymous =
        constant.attribute.getRawHandle().getKey().starts_with("__elided__");
    if (other == after.elided.end() ||
        (isAnonymous &&
         (after.numOps < before.numOps ||
          other->second.numUses < constant.numUses ||
          after.numFoldable.lookup(type) < before.numFoldable.lookup(type))))
      keys.insert(key);
  }
  return keys;
}

} // namespace tosatv
