// Variables and mutable globals, whose contents are inputs and results.

#include "semantics/translate/Symbols.h"
#include "semantics/translate/Translator.h"

#include "mlir/Dialect/MLProgram/IR/MLProgram.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"

#include <map>

using namespace mlir;

namespace tosatv {

bool Memory::keepsInitializer(StringRef symbol, Attribute initializer) {
  Attribute first =
      b.workspace.initializers.try_emplace(symbol, initializer).first->second;
  auto x = dyn_cast_or_null<ElementsAttr>(first),
       y = dyn_cast_or_null<ElementsAttr>(initializer);
  // A unit attribute stands for no value, and none for one from elsewhere.
  return isa_and_present<UnitAttr>(first) || first == initializer ||
         (x && y && b.constantTensor(x).data == b.constantTensor(y).data);
}

/// A proof starts both functions with the same globals, which is not so in
/// their first call if an initial value has changed.
void Memory::requireSameInitializers(ArrayRef<Term> roots) {
  for (const Global &known : globals) {
    if (!known.reinitializer ||
        !llvm::is_contained(postOrder(roots), known.initial))
      continue;
    b.at(known.reinitializer);
    b.requireSufficient(b.boolean(false),
                        "@" + known.symbol + " must keep its initial value");
  }
}

void Memory::declareGlobal(StringRef symbol, ShapedType type,
                           Attribute initializer, Operation *op) {
  std::optional<Sort> element = sortOf(type.getElementType());
  if (!element || !type.hasStaticShape() ||
      (vectorIn(type) && vectorIn(type).isScalable()))
    return;
  std::string name = ("@" + symbol).str();
  Tensor &input = b.workspace.globals[symbol.str()];
  // No caller sets a global that `after` adds, so it must not refute.
  if (!input.data && b.side == Side::After)
    input = {b.opaque(name, element->tensor(type.getRank()), {}),
             b.indices(type.getShape())};
  if (!input.data)
    input = b.workspace.addInput(name, type.getElementType(), *element,
                                 type.getShape(), {.global = symbol.str()});
  auto declaration = dyn_cast<memref::GlobalOp>(op),
       original = lookUpSymbol<memref::GlobalOp>(
           b.workspace.before, StringAttr::get(op->getContext(), symbol));
  if (input.element() != *element ||
      input.shape != b.indices(type.getShape()) ||
      (declaration && original &&
       declaration.getType().getLayout() != original.getType().getLayout()))
    throw Unsupported("a change to the type of " + name + " is not supported",
                      op->getLoc());
  Object memref = allocate(input, Buffer::Global, type, name);
  align(memref, declaration ? declaration.getAlignment() : std::nullopt);
  globals.push_back({symbol.str(), memref, input.data, type.getElementType(),
                     keepsInitializer(symbol, initializer) ? nullptr : op});
}

void Memory::declareGlobals(func::FuncOp function) {
  // In the order of their names, which is how an external call sees them.
  std::map<StringRef, std::tuple<Type, Attribute, Operation *>> found;
  auto declare = [&](Operation *op) {
    auto add = [&](StringRef name, Type type, Attribute initializer) {
      found.try_emplace(name, type, initializer, op);
    };
    Attribute blank = UnitAttr::get(op->getContext());
    if (auto variable = dyn_cast<tosa::VariableOp>(op))
      add(variable.getSymName(), tosa::getVariableType(variable),
          variable.getInitialValue().value_or(blank));
    else if (auto global = dyn_cast<ml_program::GlobalOp>(op);
             global && global.getIsMutable())
      add(global.getSymName(), global.getType(),
          global.getValue().value_or(blank));
    else if (auto global = dyn_cast<memref::GlobalOp>(op);
             global && !global.getConstant())
      add(global.getSymName(), global.getType(), global.getInitialValueAttr());
  };
  llvm::for_each(declarationsBeside(function), declare);
  for (tosa::VariableOp variable : function.getOps<tosa::VariableOp>())
    declare(variable);
  for (const auto &[symbol, declaration] : found)
    if (auto [type, initializer, op] = declaration; isa<ShapedType>(type))
      declareGlobal(symbol, cast<ShapedType>(type), initializer, op);
}

std::optional<Object> Memory::global(StringRef symbol) const {
  for (const Global &known : globals)
    if (known.symbol == symbol)
      return known.memref;
  return std::nullopt;
}

std::vector<Output> Memory::changedGlobals() {
  std::vector<Output> outputs;
  for (const Global &known : globals)
    if (Tensor now = contentsOf(known.memref); now.data != known.initial)
      outputs.push_back({"@" + known.symbol, now, Value(), known.elementType,
                         Tensor{known.initial, now.shape}, known.symbol});
  return outputs;
}

} // namespace tosatv
