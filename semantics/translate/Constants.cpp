// Turns MLIR's constant attributes into terms.

#include "semantics/translate/Constants.h"

#include "semantics/translate/Translator.h"

#include "mlir/IR/DialectResourceBlobManager.h"

using namespace mlir;

namespace tosatv {

static std::string nameOf(DenseResourceElementsAttr resource) {
  return "dense_resource<" + resource.getRawHandle().getKey().str() + ">";
}

std::string elidedKeyOf(Attribute attribute) {
  std::string key;
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(attribute);
      resource && !resource.getRawHandle().getBlob())
    llvm::raw_string_ostream(key) << nameOf(resource) << resource.getType();
  return key;
}

Term Translator::constantScalar(TypedAttr attribute) {
  std::optional<Sort> sort = sortOf(attribute.getType());
  if (auto real = dyn_cast<FloatAttr>(attribute); real && sort)
    return context.bits(*sort, real.getValue().bitcastToAPInt().getZExtValue());
  if (auto integer = dyn_cast<IntegerAttr>(attribute); integer && sort)
    return context.bits(*sort, integer.getValue().getZExtValue());
  unsupported("this kind of constant");
}

/// Each element's bits, for attributes that do not store them in whole bytes.
static std::optional<std::vector<uint64_t>> unpack(ElementsAttr attribute,
                                                   size_t count) {
  std::vector<uint64_t> elements;
  // Asked for integers, a sparse attribute of floats makes a zero of any width.
  if (auto values = isa<FloatType>(attribute.getElementType())
                        ? std::nullopt
                        : attribute.tryGetValues<APInt>())
    for (auto it = values->begin(); elements.size() < count; ++it)
      elements.push_back((*it).getZExtValue());
  else if (auto values = attribute.tryGetValues<APFloat>())
    for (auto it = values->begin(); elements.size() < count; ++it)
      elements.push_back((*it).bitcastToAPInt().getZExtValue());
  else
    return std::nullopt;
  return elements;
}

Tensor Translator::constantTensor(ElementsAttr attribute) {
  // MLIR passes off the `uninitialized` of a constant global as its elements.
  if (isa<UnitAttr>(Attribute(attribute)))
    unsupported("a constant global without contents");
  ShapedType type = attribute.getShapedType();
  checkSupported(type, current->getLoc());
  if (isCompound(type))
    unsupported("a constant of this type");
  Sort element = *sortOf(type.getElementType());
  auto vector = dyn_cast<VectorType>(type);
  if (vector && vector.isScalable() && !attribute.isSplat())
    unsupported("a scalable constant that is no splat");
  Shape shape = vector ? shapeOf(vector) : indices(type.getShape());
  size_t count = type.getNumElements(), stride = (element.width + 7) / 8;
  auto uniform = [&](uint64_t bits) {
    return Tensor{splat(context.bits(element, bits), shape.size()), shape};
  };
  auto fromTable = [&](const TableData &table) {
    for (size_t i = 1; i < count; ++i)
      if (table[i] != table[0])
        return Tensor{context.table(table), shape};
    return uniform(table[0]);
  };
  if (count == 0)
    return uniform(0);

  if (auto resource = dyn_cast<DenseResourceElementsAttr>(attribute)) {
    if (const AsmResourceBlob *blob = resource.getRawHandle().getBlob()) {
      if (blob->getData().size() != count * stride)
        unsupported("a resource whose size does not match its type");
      return fromTable(
          workspace.tables.borrow(element, type.getShape(), blob->getData()));
    }
    std::string key = elidedKeyOf(resource);
    Tensor &input = workspace.elidedConstants[key];
    // What one side has alone may be a fold of what the other has.
    if (!input.data &&
        (side == Side::After || workspace.unsharedConstants.contains(key))) {
      input = {context.build(Op::Opaque, element.tensor(shape.size()), Terms(),
                             workspace.opaqueFunction(key)),
               shape};
      workspace.warnings.insert("an elided constant that the two sides may not "
                                "share cannot refute");
    }
    if (!input.data)
      input = workspace.addInput(nameOf(resource), type.getElementType(),
                                 element, type.getShape());
    workspace.assumptions.insert(
        "elided constants are equal where their attributes are");
    if (elidedUsers.try_emplace(attribute, current).first->second != current)
      workspace.warnings.insert(
          "several ops share one elided constant, and are taken to be equal");
    return input;
  }

  if (auto dense = dyn_cast<DenseIntOrFPElementsAttr>(attribute);
      dense && element.width > 1) {
    if (dense.isSplat())
      return uniform(TableData(element, {}, dense.getRawData())[0]);
    if (dense.getRawData().size() == count * stride)
      return fromTable(workspace.tables.borrow(element, type.getShape(),
                                               dense.getRawData()));
  }
  constexpr size_t maxUnpacked = size_t(1) << 26;
  bool isSplat = attribute.isSplat();
  if (!isSplat && count > maxUnpacked)
    unsupported("a sparse or packed constant of this size");
  std::optional<std::vector<uint64_t>> elements =
      unpack(attribute, isSplat ? 1 : count);
  if (!elements)
    unsupported("this kind of constant");
  return isSplat ? uniform(elements->front())
                 : fromTable(workspace.tables.copy(element, type.getShape(),
                                                   *elements));
}

} // namespace tosatv
