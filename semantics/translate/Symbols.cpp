#include "semantics/translate/Symbols.h"

#include <map>

using namespace mlir;

namespace tosatv {

static thread_local std::map<Operation *, std::optional<SymbolTable>> tables;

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
    tables.at(module).emplace(module);
}

Operation *lookUpSymbol(Operation *from, SymbolRefAttr name) {
  auto known = tables.find(SymbolTable::getNearestSymbolTable(from));
  if (known == tables.end() || !isa<FlatSymbolRefAttr>(name))
    return SymbolTable::lookupNearestSymbolFrom(from, name);
  auto &[module, table] = *known;
  if (!table)
    table.emplace(module);
  return table->lookup(name.getRootReference());
}

} // namespace tosatv
