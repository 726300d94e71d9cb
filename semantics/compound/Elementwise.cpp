#include "semantics/compound/Elementwise.h"

using namespace mlir;

namespace tosatv {

Objects mapParts(Translator &b,
                 function_ref<Elements(const Elements &)> semantics) {
  Operation *op = b.op();
  auto partsOf = [&](Value value) {
    return Parts(b, getElementTypeOrSelf(value));
  };
  std::optional<Shape> shape;
  for (Value operand : op->getOperands()) {
    if (isa<BaseMemRefType>(operand.getType()))
      b.unsupported("a memref as an operand");
    if (!isa<ShapedType>(operand.getType()))
      continue;
    Shape own(partsOf(operand).shapeOf(b[operand]));
    if (shape)
      b.requireSameShape(*shape, own, "the operands must have one shape");
    shape = own;
  }
  auto element = [&](Indices i) {
    Elements operands;
    for (Value operand : op->getOperands())
      operands.push_back(partsOf(operand).at(
          b[operand], isa<ShapedType>(operand.getType()) ? i : Indices()));
    Terms all;
    for (const Terms &result : semantics(operands))
      all.append(result);
    return all;
  };
  SmallVector<Tensor, 2> all;
  if (shape)
    all = b.tensors(*shape, element);
  else
    for (Term part : element({}))
      all.push_back({part, {}});

  Objects results;
  ArrayRef<Tensor> rest = all;
  for (Value result : op->getResults()) {
    Parts parts = partsOf(result);
    results.push_back(
        parts.join(shape.value_or(Shape()), rest.take_front(parts.size())));
    rest = rest.drop_front(parts.size());
  }
  return results;
}

Terms constantParts(Translator &b, Attribute value, Type type) {
  Parts parts(b, type);
  Terms terms;
  if (auto pair = dyn_cast<ArrayAttr>(value); pair && pair.size() == 2)
    for (Attribute part : pair)
      terms.push_back(b.constantScalar(cast<TypedAttr>(part)));
  else if (auto integer = dyn_cast<IntegerAttr>(value))
    for (unsigned k = 0; k < parts.size(); ++k)
      terms.push_back(b.context.bits(
          parts.sort, integer.getValue().extractBitsAsZExtValue(
                          parts.sort.width, k * parts.sort.width)));
  else
    b.unsupported("this kind of constant");
  return terms;
}

} // namespace tosatv
