#include "validator/Pairing.h"

#include "semantics/Program.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace tosatv {

static void
collectFunctions(Operation *scope, const std::string &prefix,
                 llvm::MapVector<std::string, FunctionOpInterface,
                                 std::map<std::string, unsigned>> &found) {
  unsigned unnamed = 0;
  for (Region &region : scope->getRegions())
    for (Operation &op : region.getOps()) {
      auto name =
          op.getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName());
      if (auto function = dyn_cast<FunctionOpInterface>(op))
        found[prefix + function.getName().str()] = function;
      else if (op.hasTrait<OpTrait::SymbolTable>())
        collectFunctions(
            &op,
            prefix +
                (name ? name.str() : "module" + std::to_string(unnamed++)) +
                "::",
            found);
    }
}

/// Types may gain or lose sizes, change signedness, or go from tensor to
/// memref.
static bool isCompatible(Type before, Type after) {
  if (before == after)
    return true;
  if (isa<ShapedType>(before) != isa<ShapedType>(after) ||
      isa<VectorType>(before) != isa<VectorType>(after) ||
      (isa<BaseMemRefType>(before) && !isa<BaseMemRefType>(after)) ||
      failed(verifyCompatibleShape(before, after)))
    return false;
  Type x = getElementTypeOrSelf(before), y = getElementTypeOrSelf(after);
  return x == y ||
         (sortOf(x) && sortOf(x) == sortOf(y) && !x.isIndex() && !y.isIndex());
}

static std::optional<std::string>
findMismatch(StringRef what, ArrayRef<Type> before, ArrayRef<Type> after) {
  std::string reason;
  llvm::raw_string_ostream text(reason);
  if (before.size() != after.size())
    text << "the number of " << what << "s is " << before.size()
         << " before and " << after.size() << " after";
  for (auto [number, x, y] : llvm::zip(llvm::seq(before.size()), before, after))
    if (reason.empty() && !isCompatible(x, y))
      text << what << " " << number << " is " << x << " before and " << y
           << " after";
  return reason.empty() ? std::nullopt : std::optional(reason);
}

static std::optional<std::string> findMismatch(FunctionOpInterface before,
                                               FunctionOpInterface after) {
  std::optional<std::string> reason = findMismatch(
      "argument", before.getArgumentTypes(), after.getArgumentTypes());
  return reason ? reason
                : findMismatch("result", before.getResultTypes(),
                               after.getResultTypes());
}

/// Whether code outside of `top` can name `symbol`.
static bool isExported(Operation *symbol, Operation *top) {
  return symbol == top || (SymbolTable::getSymbolVisibility(symbol) ==
                               SymbolTable::Visibility::Public &&
                           isExported(symbol->getParentOp(), top));
}

std::vector<FunctionPair> pairFunctions(ModuleOp before, ModuleOp after) {
  llvm::MapVector<std::string, FunctionOpInterface,
                  std::map<std::string, unsigned>>
      first, second;
  collectFunctions(before, "", first);
  collectFunctions(after, "", second);
  llvm::DenseSet<Operation *> called;
  SymbolTableCollection tables;
  before.walk([&](func::CallOp call) {
    if (Operation *callee =
            tables.lookupNearestSymbolFrom(call, call.getCalleeAttr());
        callee && !callee->isAncestor(call))
      called.insert(callee);
  });

  std::vector<FunctionPair> pairs;
  for (auto [name, function] : first) {
    FunctionOpInterface other = second.lookup(name);
    if (!function.isExternal())
      pairs.push_back({name, function, other,
                       !isExported(function, before) &&
                           (called.contains(function) || !other ||
                            findMismatch(function, other))});
  }
  return pairs;
}

namespace {

/// Compares ops exactly, apart from locations, and follows their symbols.
class Identity {
public:
  bool ofOps(Operation *a, Operation *b);

private:
  bool ofAttributes(Attribute x, Attribute y);
  Operation *lookUp(Operation *from, SymbolRefAttr name);
  bool ofSymbols(Operation *a, Operation *b);
  bool ofRegions(Region &x, Region &y);

  IRMapping mapping;
  llvm::DenseSet<Operation *> visited;
  SymbolTableCollection tables;
};

} // namespace

bool Identity::ofAttributes(Attribute x, Attribute y) {
  if (x == y || !x || !y)
    return x == y;
  if (isa<DictionaryAttr>(x) && isa<DictionaryAttr>(y))
    return llvm::all_of_zip(cast<DictionaryAttr>(x), cast<DictionaryAttr>(y),
                            [&](NamedAttribute a, NamedAttribute b) {
                              return a.getName() == b.getName() &&
                                     ofAttributes(a.getValue(), b.getValue());
                            });
  auto first = dyn_cast<DenseResourceElementsAttr>(x),
       second = dyn_cast<DenseResourceElementsAttr>(y);
  if (!first || !second)
    return false;
  const AsmResourceBlob *a = first.getRawHandle().getBlob(),
                        *b = second.getRawHandle().getBlob();
  return first.getType() == second.getType() &&
         (a && b ? a->getData() == b->getData()
                 : a == b && first.getRawHandle().getKey() ==
                                 second.getRawHandle().getKey());
}

/// Some dialects look beyond the nearest symbol table.
Operation *Identity::lookUp(Operation *from, SymbolRefAttr name) {
  Operation *found = nullptr;
  for (; from && !found; from = from->getParentOp())
    found = tables.lookupNearestSymbolFrom(from, name);
  return found;
}

bool Identity::ofSymbols(Operation *a, Operation *b) {
  bool same = true;
  auto follow = [&](SymbolRefAttr name) {
    Operation *x = lookUp(a, name), *y = lookUp(b, name);
    same = same && (x && y ? !visited.insert(x).second || ofOps(x, y) : x == y);
  };
  for (NamedAttribute attribute : a->getAttrDictionary())
    if (!isa<ElementsAttr>(attribute.getValue()))
      attribute.getValue().walk(follow);
  // These name their variable with a plain string.
  if (isa<tosa::VariableReadOp, tosa::VariableWriteOp>(a))
    follow(FlatSymbolRefAttr::get(a->getAttrOfType<StringAttr>("name")));
  return same;
}

bool Identity::ofRegions(Region &x, Region &y) {
  // Everything is paired up first, since a use may come before its definition.
  auto pairUp = [&](Block &a, Block &b) {
    mapping.map(&a, &b);
    mapping.map(a.getArguments(), b.getArguments());
    return a.getArgumentTypes() == b.getArgumentTypes() &&
           llvm::all_of_zip(a, b, [&](Operation &p, Operation &q) {
             mapping.map(p.getResults(), q.getResults());
             return true;
           });
  };
  return llvm::all_of_zip(x, y, pairUp) &&
         llvm::all_of_zip(
             x.getOps(), y.getOps(),
             [&](Operation &a, Operation &b) { return ofOps(&a, &b); });
}

bool Identity::ofOps(Operation *a, Operation *b) {
  auto mapsTo = [&](auto x, auto y) { return mapping.lookupOrNull(x) == y; };
  return a->getName() == b->getName() &&
         a->getResultTypes() == b->getResultTypes() &&
         llvm::all_of_zip(a->getOperands(), b->getOperands(), mapsTo) &&
         llvm::all_of_zip(a->getSuccessors(), b->getSuccessors(), mapsTo) &&
         ofAttributes(a->getAttrDictionary(), b->getAttrDictionary()) &&
         ofAttributes(a->getPropertiesAsAttribute(),
                      b->getPropertiesAsAttribute()) &&
         ofSymbols(a, b) &&
         llvm::all_of_zip(
             a->getRegions(), b->getRegions(),
             [&](Region &x, Region &y) { return ofRegions(x, y); });
}

std::optional<FunctionResult> compareStructure(const FunctionPair &pair) {
  FunctionOpInterface before = pair.before, after = pair.after;
  FunctionResult result;
  result.name = pair.name;
  if (after && Identity().ofOps(before, after)) {
    result.verdict = Verdict::Unchanged;
    return result;
  }

  std::optional<std::string> reason;
  if (!after || after.isExternal())
    reason = "`after` does not define this function";
  else if (before.isPublic() && !after.isPublic())
    reason = "this function is no longer public";
  else if (!isa<func::FuncOp>(before) || !isa<func::FuncOp>(after)) {
    Operation *other = isa<func::FuncOp>(before) ? after : before;
    result.verdict = Verdict::Unsupported;
    result.reason =
        ("the op '" + other->getName().getStringRef() + "' has no semantics")
            .str();
    result.notes.emplace_back(other->getLoc(), result.reason);
    return result;
  } else
    reason = findMismatch(before, after);
  if (!reason)
    return std::nullopt;

  result.verdict = Verdict::Refuted;
  result.reason = *reason;
  result.counterexample.emplace().kind = "signature";
  result.notes.emplace_back(before.getLoc(), "`before` defines it here");
  if (after)
    result.notes.emplace_back(after.getLoc(), "`after` declares it here");
  return result;
}

} // namespace tosatv
