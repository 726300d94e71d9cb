#include "validator/pair/Identity.h"

#include "semantics/translate/Symbols.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;

namespace tosatv {
namespace {

class Identity {
public:
  bool ofOps(Operation *a, Operation *b);

private:
  bool ofAttributes(Attribute x, Attribute y);
  Operation *lookUp(Operation *from, SymbolRefAttr name);
  bool ofSymbols(Operation *a, Operation *b);
  bool ofRegions(Region &x, Region &y);

  IRMapping mapping;
  llvm::DenseSet<std::pair<Operation *, Operation *>> visited;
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
    found = lookUpSymbol(from, name);
  return found;
}

bool Identity::ofSymbols(Operation *a, Operation *b) {
  bool same = true;
  auto follow = [&](SymbolRefAttr name) {
    Operation *x = lookUp(a, name), *y = lookUp(b, name);
    same = same &&
           (x && y ? !visited.insert({x, y}).second || ofOps(x, y) : x == y);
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

bool areIdentical(Operation *a, Operation *b) {
  SymbolIndex symbols({a, b});
  return Identity().ofOps(a, b);
}

} // namespace tosatv
