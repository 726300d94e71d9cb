#include "test/differential/Pinned.h"

#include "semantics/translate/Program.h"
#include "validator/refute/Replay.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace tosatv::differential {

static Value constantOf(ImplicitLocOpBuilder &b, const Array &array,
                        Type type) {
  Type element = getElementTypeOrSelf(type);
  unsigned width = sortOf(element)->width;
  Type stored =
      isa<FloatType, IndexType>(element) ? element : b.getIntegerType(width);
  SmallVector<Attribute> elements;
  for (uint64_t bits : array.elements) {
    APInt value = APInt(64, bits).trunc(width);
    if (auto real = dyn_cast<FloatType>(stored))
      elements.push_back(
          b.getFloatAttr(real, APFloat(real.getFloatSemantics(), value)));
    else
      elements.push_back(b.getIntegerAttr(stored, value));
  }
  auto tensor = RankedTensorType::get(array.shape, stored);
  Value value = arith::ConstantOp::create(
      b, array.isScalar ? cast<TypedAttr>(elements[0])
                        : DenseElementsAttr::get(tensor, elements));
  if (stored != element)
    value = UnrealizedConversionCastOp::create(
                b, array.isScalar ? element : tensor.clone(element), value)
                .getResult(0);
  return value.getType() == type ? value
                                 : tensor::CastOp::create(b, type, value);
}

Pinned::Pinned(func::FuncOp function, const Arrays &arguments,
               const Arrays &results, std::optional<Spot> only)
    : module(function->getParentOfType<ModuleOp>().clone()) {
  MLIRContext *context = function.getContext();
  context->loadDialect<arith::ArithDialect, tensor::TensorDialect>();
  ImplicitLocOpBuilder b(function.getLoc(), context);
  auto define = [&](StringRef name, function_ref<SmallVector<Value>()> body) {
    b.setInsertionPointToEnd(module->getBody());
    auto defined = func::FuncOp::create(b, name, b.getFunctionType({}, {}));
    b.setInsertionPointToStart(defined.addEntryBlock());
    SmallVector<Value> values = body();
    if (only) {
      const Array &array = results[only->result];
      values = {values[only->result]};
      SmallVector<Value> index;
      for (int64_t i : indexAt(only->position, array.shape))
        index.push_back(arith::ConstantIndexOp::create(b, i));
      if (!array.isScalar)
        values[0] = tensor::ExtractOp::create(b, values[0], index);
    }
    func::ReturnOp::create(b, values);
    defined.setType(b.getFunctionType({}, ValueRange(values).getTypes()));
    return defined;
  };
  auto constants = [&](const Arrays &arrays, TypeRange types) {
    SmallVector<Value> values;
    for (auto [array, type] : llvm::zip_equal(arrays, types))
      values.push_back(constantOf(b, array, type));
    return values;
  };
  computes = define("computes", [&] {
    SmallVector<Value> operands =
        constants(arguments, function.getArgumentTypes());
    return SmallVector<Value>(
        func::CallOp::create(b, function, operands).getResults());
  });
  recalls = define(
      "recalls", [&] { return constants(results, function.getResultTypes()); });
}

} // namespace tosatv::differential
