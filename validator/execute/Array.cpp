#include "validator/execute/Array.h"

#include "encoder/lowering/Structure.h"
#include "semantics/eval/Shapes.h"
#include "semantics/term/Arithmetic.h"
#include "validator/execute/Format.h"
#include "validator/support/Errors.h"

#include "mlir/IR/DialectResourceBlobManager.h"

using namespace mlir;

namespace tosatv {

static std::string describeExcess(Type type, uint64_t limit) {
  return spell(type) + " has more than " + std::to_string(limit) +
         " elements, which is the limit for a run";
}

void checkSize(Type type, Location location, uint64_t limit) {
  if (auto shaped = dyn_cast<ShapedType>(type);
      shaped && shaped.hasStaticShape() && countOf(shaped.getShape()) > limit)
    throw Unsupported(describeExcess(type, limit), location);
}

Array Array::generate(Type element, ArrayRef<int64_t> shape,
                      function_ref<uint64_t(uint64_t)> bitsAt) {
  Array array{element, SmallVector<int64_t>(shape), {}};
  if (countOf(shape) > maxElements)
    throw UserError(describeExcess(array.type(), maxElements));
  array.bits.resize(countOf(shape));
  uint64_t mask = array.sort().mask();
  for (auto [position, bits] : llvm::enumerate(array.bits))
    bits = bitsAt(position) & mask;
  return array;
}

Array Array::of(Type element, const Input &input) {
  // `Input::at` would search the listed elements at every position.
  Array array = generate(element, input.shape, [&](uint64_t position) {
    return input.generator ? input.generator(position) : input.fill.bits;
  });
  for (auto [position, bits] : input.elements)
    if (position < array.bits.size())
      array.bits[position] = bits & array.sort().mask();
  return array;
}

std::optional<Array> Array::of(Attribute constant) {
  auto typed = dyn_cast<TypedAttr>(constant);
  if (!typed || !sortOf(getElementTypeOrSelf(typed.getType())))
    return std::nullopt;
  Type element = getElementTypeOrSelf(typed.getType());
  if (isa<IntegerAttr, FloatAttr>(constant))
    constant =
        DenseElementsAttr::get(RankedTensorType::get({}, element), constant);
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(constant)) {
    const AsmResourceBlob *blob = resource.getRawHandle().getBlob();
    TableData table(*sortOf(element), {},
                    blob ? blob->getData() : ArrayRef<char>());
    if (table.size() != countOf(resource.getType().getShape()))
      return std::nullopt;
    return generate(element, resource.getType().getShape(),
                    [&](uint64_t position) { return table[position]; });
  }
  auto dense = dyn_cast<DenseIntOrFPElementsAttr>(constant);
  if (!dense)
    return std::nullopt;
  return generate(element, dense.getType().getShape(), [&](uint64_t position) {
    return (isa<FloatType>(element)
                ? dense.getValues<APFloat>()[position].bitcastToAPInt()
                : dense.getValues<APInt>()[position])
        .getZExtValue();
  });
}

DenseElementsAttr Array::attribute() const {
  auto shaped = cast<ShapedType>(signless(type()));
  Sort format = sort();
  auto integers = llvm::map_to_vector(
      bits, [&](uint64_t value) { return APInt(format.width, value); });
  if (!format.isFloat())
    return DenseElementsAttr::get(shaped, integers);
  return DenseElementsAttr::get(
      shaped, llvm::map_to_vector(integers, [&](const APInt &value) {
        return APFloat(format.semantics(), value);
      }));
}

std::string Array::text() const {
  std::string out = spell(type()) + " = ";
  if (bits.empty())
    return out + "[]";
  size_t next = 0;
  std::function<void(size_t)> print = [&](size_t d) {
    if (d == shape.size()) {
      out += formatValue(element, bits[next++]);
      return;
    }
    for (int64_t i = 0; i < shape[d]; ++i) {
      out += i == 0 ? "[" : ", ";
      print(d + 1);
    }
    out += "]";
  };
  print(0);
  return out;
}

} // namespace tosatv
