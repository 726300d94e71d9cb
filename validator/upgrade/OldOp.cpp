#include "validator/upgrade/OldOp.h"

#include "validator/upgrade/Respell.h"

using namespace mlir;

namespace tosatv {

OldOp::OldOp(Operation *op, Age &age)
    : op(op), builder(op->getLoc(), op), age(age),
      name(op->getName().getStringRef().drop_front(oldOpPrefix.size())),
      operands(op->getOperands()), attributes(op->getAttrDictionary()) {
  if (auto properties =
          dyn_cast_or_null<DictionaryAttr>(op->getPropertiesAsAttribute()))
    for (NamedAttribute property : properties)
      attributes.set(property.getName(), property.getValue());
}

Value OldOp::operand(size_t number) const {
  if (number >= operands.size() || !isa<ShapedType>(operands[number].getType()))
    throw NoUpgrade("operand " + Twine(number) + " must be a tensor");
  return operands[number];
}

ShapedType OldOp::resultType() const {
  if (op->getNumResults() != 1 || !isa<ShapedType>(op->getResultTypes()[0]))
    throw NoUpgrade("it must give one tensor");
  return cast<ShapedType>(op->getResultTypes()[0]);
}

SmallVector<int64_t> integersOf(Attribute attribute, StringRef what) {
  if (auto array = dyn_cast_or_null<DenseI64ArrayAttr>(attribute))
    return llvm::to_vector(array.asArrayRef());
  if (auto array = dyn_cast_or_null<DenseI32ArrayAttr>(attribute))
    return llvm::to_vector_of<int64_t>(array.asArrayRef());
  if (auto array = dyn_cast_or_null<DenseI8ArrayAttr>(attribute))
    return llvm::to_vector_of<int64_t>(array.asArrayRef());

  SmallVector<int64_t> values;
  auto add = [&](Attribute element) {
    auto integer = dyn_cast_or_null<IntegerAttr>(element);
    if (!integer || integer.getValue().getBitWidth() > 64)
      throw NoUpgrade("'" + what + "' must be made of constant integers");
    values.push_back(integer.getValue().getSExtValue());
  };
  // A splat can claim any size, and no list of sizes is this long.
  constexpr int64_t maxElements = 1 << 16;
  if (auto array = dyn_cast_or_null<ArrayAttr>(attribute))
    llvm::for_each(array, add);
  else if (auto dense = dyn_cast_or_null<DenseIntElementsAttr>(attribute);
           dense && dense.getNumElements() <= maxElements)
    llvm::for_each(dense.getValues<Attribute>(), add);
  else
    add(attribute);
  return values;
}

SmallVector<int64_t> OldOp::takeIntegers(StringRef key) {
  if (!has(key))
    throw NoUpgrade("it has no '" + key + "'");
  return integersOf(attributes.erase(key), key);
}

bool OldOp::rename(StringRef from, StringRef to) {
  if (!has(from) || has(to))
    return false;
  attributes.set(to, attributes.erase(from));
  return true;
}

Operation *OldOp::create(TypeRange resultTypes) {
  MLIRContext *context = builder.getContext();
  context->getOrLoadDialect(StringRef(name).split('.').first);
  OperationState state(op->getLoc(), name, operands, resultTypes, attributes);
  if (!state.name.isRegistered())
    throw NoUpgrade("MLIR 22 has no such op");

  // What is left of the properties would pass for attributes of no meaning.
  if (Attribute written = op->getPropertiesAsAttribute()) {
    auto properties = dyn_cast<DictionaryAttr>(written);
    if (!properties)
      throw NoUpgrade("its properties must be a dictionary");
    for (NamedAttribute property : properties)
      if (StringAttr key = property.getName();
          has(key) && key != "operand_segment_sizes" &&
          !llvm::is_contained(state.name.getAttributeNames(), key))
        throw NoUpgrade("the attribute '" + key.getValue() + "' is not known");
  }

  // Creating the op would drop an attribute of the wrong kind in silence.
  std::string problem;
  ScopedDiagnosticHandler collect(
      context, [&](Diagnostic &diagnostic) { problem = diagnostic.str(); });
  if (failed(state.name.verifyInherentAttrs(
          attributes, [&] { return emitError(state.location); })))
    throw NoUpgrade(problem);
  for (Region &region : op->getRegions())
    state.addRegion()->takeBody(region);
  return builder.create(state);
}

} // namespace tosatv
