// Gives results the types that follow from their operands.

#include "tools/mutate/Editor.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace tosatv::mutate {

using Types = SmallVector<Type>;

static Types inferFromComponents(InferShapedTypeOpInterface op) {
  SmallVector<ShapedTypeComponents> shapes;
  if (failed(op.inferReturnTypeComponents(
          op.getContext(), std::nullopt, op->getOperands(),
          op->getDiscardableAttrDictionary(), op->getPropertiesStorage(),
          op->getRegions(), shapes)))
    return {};
  Types types;
  for (auto [shape, old] : llvm::zip(shapes, op->getResultTypes())) {
    Type element = getElementTypeOrSelf(old);
    types.push_back(shape.hasRank()
                        ? Type(RankedTensorType::get(shape.getDims(), element))
                        : Type(UnrankedTensorType::get(element)));
  }
  return types;
}

/// Nothing if the op does not say.
static Types impliedTypes(Operation *op) {
  return llvm::TypeSwitch<Operation *, Types>(op)
      .Case([](DestinationStyleOpInterface op) {
        return op->getNumResults() && op.getNumDpsInits()
                   ? Types(ValueRange(op.getDpsInits()).getTypes())
                   : Types();
      })
      .Case(
          [](InferShapedTypeOpInterface op) { return inferFromComponents(op); })
      .Case([](InferTypeOpInterface op) {
        Types types;
        std::ignore = op.inferReturnTypes(
            op.getContext(), std::nullopt, op->getOperands(),
            op->getRawDictionaryAttrs(), op->getPropertiesStorage(),
            op->getRegions(), types);
        return types;
      })
      .Case([](tensor::CollapseShapeOp op) {
        return Types{tensor::CollapseShapeOp::inferCollapsedType(
            op.getSrcType(), op.getReassociationIndices())};
      })
      .Case([](vector::TransposeOp op) {
        VectorType source = op.getSourceVectorType();
        return isPermutationVector(op.getPermutation()) &&
                       std::ssize(op.getPermutation()) == source.getRank()
                   ? Types{VectorType::get(
                         applyPermutation(source.getShape(),
                                          op.getPermutation()),
                         source.getElementType(),
                         applyPermutation(source.getScalableDims(),
                                          op.getPermutation()))}
                   : Types();
      })
      .Case([](tensor::ConcatOp op) {
        return Types{tensor::ConcatOp::inferResultType(
            static_cast<int64_t>(op.getDim()), op.getInputs().getTypes())};
      })
      .Case([](tensor::ExtractSliceOp op) {
        return Types{op.getType().clone(op.getStaticSizes())};
      })
      .Case([](tensor::PadOp op) {
        return Types{tensor::PadOp::inferResultType(
            op.getSourceType(), op.getStaticLow(), op.getStaticHigh())};
      })
      .Default([](Operation *op) {
        auto shaped =
            op->hasTrait<OpTrait::Elementwise>() && op->getNumOperands()
                ? dyn_cast<ShapedType>(op->getOperand(0).getType())
                : nullptr;
        Types types;
        for (Type type : op->getResultTypes())
          if (shaped)
            types.push_back(shaped.clone(getElementTypeOrSelf(type)));
        return types;
      });
}

static bool hasValidSizes(Type type) {
  auto shaped = dyn_cast_if_present<RankedTensorType>(type);
  return type && (!shaped || llvm::all_of(shaped.getShape(), [](int64_t size) {
           return size >= 0 || ShapedType::isDynamic(size);
         }));
}

void Editor::inferTypes() {
  // Patterns ask both whether two types are equal and whether a size is known.
  enum Policy : uint8_t { Infer, KeepIfValid, Hide };
  Policy policy =
      random.pickFrom({Infer, Infer, KeepIfValid, KeepIfValid, Hide});
  for (Operation *op :
       ops([](Operation *op) { return op->getNumResults() > 0; })) {
    if (!touched.contains(op) ||
        (policy == KeepIfValid &&
         succeeded(verify(op, /*verifyRecursively=*/false))))
      continue;
    Types types = impliedTypes(op);
    if (types.size() != op->getNumResults() ||
        !llvm::all_of(types, hasValidSizes))
      continue;
    for (auto [result, type] : llvm::zip_equal(op->getResults(), types)) {
      auto ranked = dyn_cast<RankedTensorType>(type);
      if (policy == Hide && ranked && isa<InferShapedTypeOpInterface>(op))
        type = ranked.clone(Sizes(ranked.getRank(), ShapedType::kDynamic));
      setType(result, type);
    }
  }
  touched.clear();
  Types results(function.getResultTypes());
  for (Block &block : function.getBody())
    if (isa<func::ReturnOp>(block.back()))
      results = Types(block.back().getOperandTypes());
  if (results.size() != function.getNumResults())
    function.removeResAttrsAttr();
  function.setType(FunctionType::get(
      function.getContext(), function.front().getArgumentTypes(), results));
}

} // namespace tosatv::mutate
