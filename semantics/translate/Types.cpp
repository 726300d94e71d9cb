#include "semantics/translate/Types.h"

#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;

namespace tosatv {

/// A sort keeps its rank in a byte.
constexpr int64_t maxRank = 64;
/// The terms of a product grow with the square of its parts.
constexpr unsigned maxIntegerParts = 128;

std::optional<Sort> sortOf(Type type) {
  if (auto quantized = dyn_cast<quant::QuantizedType>(type))
    return quantized.getStorageType() ? sortOf(quantized.getStorageType())
                                      : std::nullopt;
  if (type.isIndex())
    return Sort::integer(64);
  if (isa<tosa::mxint8Type>(type))
    return Sort::integer(8);
  if (!type.isIntOrFloat() || type.isInteger(0) ||
      type.getIntOrFloatBitWidth() > 64)
    return std::nullopt;
  if (auto real = dyn_cast<FloatType>(type))
    return Sort::floating(real.getFloatSemantics());
  return Sort::integer(type.getIntOrFloatBitWidth());
}

bool isUnsigned(Type type) {
  type = scalarTypeOf(type);
  if (auto quantized = dyn_cast<quant::QuantizedType>(type))
    return !quantized.isSigned();
  return type.isUnsignedInteger();
}

bool isSupported(Type type) {
  Type element = type = withScalarElements(type);
  bool fits = true;
  if (isa<TensorType, BaseMemRefType, VectorType>(type)) {
    auto shaped = cast<ShapedType>(type);
    element = shaped.getElementType();
    fits = !shaped.hasRank() || shaped.getRank() <= maxRank;
  }
  // A sparse tensor skips its zeros, which a NaN or an infinity would notice.
  if (auto ranked = dyn_cast<RankedTensorType>(type);
      ranked && ranked.getEncoding())
    fits &= ranked.getEncoding().getDialect().getNamespace() != "sparse_tensor";
  return fits && (sortOf(element) || isa<tosa::shapeType>(type));
}

SmallVector<int64_t> sizesOf(VectorType type) {
  SmallVector<int64_t> sizes;
  for (auto [size, isScalable] :
       llvm::zip_equal(type.getShape(), type.getScalableDims()))
    sizes.push_back(isScalable ? ShapedType::kDynamic : size);
  return sizes;
}

/// The parts of `element`, as a tensor. Null unless it has any.
static RankedTensorType partsOf(Type element) {
  if (auto complex = dyn_cast<ComplexType>(element);
      complex && sortOf(complex.getElementType()))
    return RankedTensorType::get(2, complex.getElementType());
  if (auto vector = dyn_cast<VectorType>(element)) {
    vector = cast<VectorType>(withScalarElements(vector));
    return sortOf(vector.getElementType())
               ? RankedTensorType::get(sizesOf(vector), vector.getElementType())
               : nullptr;
  }
  auto integer = dyn_cast<IntegerType>(element);
  if (!integer || sortOf(integer))
    return nullptr;
  unsigned total = integer.getWidth(), width = total == 0 ? 1 : 64;
  while (total % width != 0)
    --width;
  return total / width > maxIntegerParts
             ? nullptr
             : RankedTensorType::get(
                   total / width, IntegerType::get(element.getContext(), width,
                                                   IntegerType::Unsigned));
}

Type withScalarElements(Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  RankedTensorType parts = partsOf(shaped ? shaped.getElementType() : type);
  if (!parts || !shaped)
    return parts ? parts : type;
  if (!shaped.hasRank())
    return type;
  auto shape = llvm::to_vector_of<int64_t>(
      llvm::concat<const int64_t>(shaped.getShape(), parts.getShape()));
  if (auto vector = dyn_cast<VectorType>(type)) {
    SmallVector<bool> isScalable(vector.getScalableDims());
    isScalable.resize(shape.size());
    return llvm::is_contained(shape, 0)
               ? type
               : VectorType::get(shape, parts.getElementType(), isScalable);
  }
  if (auto memref = dyn_cast<MemRefType>(type))
    return memref.getLayout().isIdentity()
               ? MemRefType::get(shape, parts.getElementType(),
                                 MemRefLayoutAttrInterface(),
                                 memref.getMemorySpace())
               : type;
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && !tensor.getEncoding()
             ? RankedTensorType::get(shape, parts.getElementType())
             : type;
}

bool namesCompound(Operation *op) {
  return llvm::any_of(op->getOperandTypes(), isCompound) ||
         llvm::any_of(op->getResultTypes(), isCompound);
}

VectorType vectorIn(Type type) {
  if (!isa<VectorType>(type))
    type = getElementTypeOrSelf(type);
  return isa<VectorType>(type) ? cast<VectorType>(withScalarElements(type))
                               : nullptr;
}

Parts::Parts(Builder &b, Type element)
    : sort(*sortOf(scalarTypeOf(element))), b(b), isPlain(sortOf(element)) {
  if (RankedTensorType parts = partsOf(element))
    sizes.assign(parts.getShape());
}

Terms Parts::at(const Tensor &whole, Indices index) const {
  if (!whole.data.sort().isTensor())
    return {whole.data};
  Terms parts;
  for (int64_t position = 0; std::cmp_less(position, size()); ++position) {
    Terms place(index);
    for (int64_t i : delinearize(position, computeStrides(sizes)))
      place.push_back(b.index(i));
    parts.push_back(whole(place));
  }
  return parts;
}

Tensor Parts::join(ArrayRef<Term> parts) const {
  return join({}, llvm::map_to_vector(
                      parts, [](Term part) { return Tensor{part, {}}; }));
}

Tensor Parts::join(Indices shape, ArrayRef<Tensor> parts) const {
  if (isPlain)
    return parts.front();
  Shape own = b.indices(sizes), whole(shape);
  whole.append(own);
  return b.tensor(whole, [&](Indices i) {
    Terms choices;
    for (const Tensor &part : parts)
      choices.push_back(part.data.sort().isTensor()
                            ? part(i.take_front(shape.size()))
                            : part.data);
    return parts.empty()
               ? b.constant(sort, 0)
               : pick(flatten(b.context, i.drop_front(shape.size()), own),
                      choices);
  });
}

} // namespace tosatv
