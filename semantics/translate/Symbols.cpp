#include "semantics/translate/Symbols.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

#include <map>

using namespace mlir;

namespace tosatv {

static SmallVector<Operation *> declarationsIn(Block &block) {
  SmallVector<Operation *> declarations;
  for (Operation &op : block)
    if (!isa<func::FuncOp>(op))
      declarations.push_back(&op);
  return declarations;
}

namespace {
struct Contents {
  explicit Contents(Operation *module)
      : symbols(module),
        declarations(declarationsIn(module->getRegion(0).front())) {}

  SymbolTable symbols;
  SmallVector<Operation *> declarations;
};
} // namespace

static thread_local std::map<Operation *, std::optional<Contents>> tables;

/// Null if no index covers `module`.
static Contents *contentsOf(Operation *module) {
  auto known = tables.find(module);
  if (known == tables.end())
    return nullptr;
  return known->second ? &*known->second : &known->second.emplace(module);
}

SymbolIndex::SymbolIndex(ArrayRef<Operation *> ops) {
  for (Operation *op : ops)
    for (; op; op = op->getParentOp())
      if (op->hasTrait<OpTrait::SymbolTable>() && tables.try_emplace(op).second)
        added.push_back(op);
}

SymbolIndex::~SymbolIndex() {
  for (Operation *module : added)
    tables.erase(module);
}

void SymbolIndex::build() {
  for (Operation *module : added)
    contentsOf(module);
}

SmallVector<Operation *> declarationsBeside(Operation *function) {
  Contents *known = contentsOf(function->getParentOp());
  return known ? known->declarations : declarationsIn(*function->getBlock());
}

Operation *lookUpSymbol(Operation *from, SymbolRefAttr name) {
  Contents *known = contentsOf(SymbolTable::getNearestSymbolTable(from));
  return known && isa<FlatSymbolRefAttr>(name)
             ? known->symbols.lookup(name.getRootReference())
             : SymbolTable::lookupNearestSymbolFrom(from, name);
}

} // namespace tosatv
