#include "tools/mutate/Editor.h"

#include "semantics/eval/Samples.h"
#include "semantics/translate/Program.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"

using namespace mlir;

namespace tosatv::mutate {

/// A larger constant is always a splat.
constexpr int64_t maxListed = 64;

std::optional<NamedAttribute> contentsOf(Operation *op) {
  if (op && op->hasTrait<OpTrait::ConstantLike>())
    for (NamedAttribute attribute : op->getAttrDictionary())
      if (isa<DenseIntOrFPElementsAttr, IntegerAttr, FloatAttr>(
              attribute.getValue()))
        return attribute;
  return std::nullopt;
}

bool isConstant(Value value) {
  Operation *op = value.getDefiningOp();
  return op && op->hasTrait<OpTrait::ConstantLike>();
}

std::optional<ArrayRef<int64_t>> sizesOf(Value value) {
  if (!isa<RankedTensorType, MemRefType, VectorType>(value.getType()))
    return std::nullopt;
  return cast<ShapedType>(value.getType()).getShape();
}

static TypedAttr scalarOf(Type type, Sort sort, uint64_t bits) {
  APInt pattern(sort.width, bits & sort.mask());
  if (sort.isFloat())
    return FloatAttr::get(type, APFloat(sort.semantics(), pattern));
  return IntegerAttr::get(type, pattern);
}

static std::optional<Sort> numberSortOf(Type type) {
  return type.isIntOrIndexOrFloat() ? sortOf(type) : std::nullopt;
}

/// The bits of the least and the greatest finite value.
static std::array<uint64_t, 2> extremesOf(Type type, Sort sort) {
  if (sort.isFloat())
    return {fromDouble(sort, -largestFinite(sort)),
            fromDouble(sort, largestFinite(sort))};
  if (isUnsigned(type) || sort.isBool())
    return {0, sort.mask()};
  return {sort.signBit(), sort.signBit() - 1};
}

static TypedAttr convertScalar(TypedAttr value, Type type) {
  std::optional<Sort> from = numberSortOf(value.getType()),
                      to = numberSortOf(type);
  if (!from || !to)
    return nullptr;
  uint64_t bits =
      (from->isFloat() ? cast<FloatAttr>(value).getValue().bitcastToAPInt()
                       : cast<IntegerAttr>(value).getValue())
          .getZExtValue();
  std::array<uint64_t, 2> extremes = extremesOf(value.getType(), *from);
  if (bits > 1 && llvm::is_contained(extremes, bits))
    return scalarOf(type, *to, extremesOf(type, *to)[bits == extremes[1]]);
  double number =
      from->isBool() ? static_cast<double>(bits) : numberOf(*from, bits);
  if (to->isFloat())
    return scalarOf(type, *to, fromDouble(*to, number));
  constexpr double limit = 0x1p62;
  return scalarOf(type, *to,
                  !from->isFloat() && !from->isBool()
                      ? llvm::SignExtend64(bits, from->width)
                  : std::isnan(number) ? 0
                                       : static_cast<int64_t>(std::clamp(
                                             number, -limit, limit)));
}

TypedAttr convert(TypedAttr value, Type type) {
  auto dense = dyn_cast<DenseElementsAttr>(value);
  auto shaped = dyn_cast<ShapedType>(type);
  if (!dense || !shaped)
    return dense || shaped ? nullptr : convertScalar(value, type);
  if (isa<BaseMemRefType>(type) || !shaped.hasStaticShape() || dense.empty())
    return nullptr;
  auto old = dense.getValues<Attribute>();
  int64_t count =
      dense.isSplat() || shaped.getNumElements() > maxListed * maxListed
          ? 1
          : shaped.getNumElements();
  SmallVector<Attribute> elements;
  for (int64_t i = 0; i < count; ++i)
    elements.push_back(convertScalar(cast<TypedAttr>(old[i % dense.size()]),
                                     shaped.getElementType()));
  return llvm::is_contained(elements, Attribute())
             ? nullptr
             : DenseElementsAttr::get(shaped, elements);
}

Editor::Editor(func::FuncOp function, Random &random, uint64_t turn)
    : function(function), random(random), turn(turn) {
  function.walk([&](tosa::TosaOp) { usesTosa = true; });
}

SmallVector<Value> Editor::values(function_ref<bool(Value)> isSuch) const {
  SmallVector<Value> found;
  function->walk<WalkOrder::PreOrder>([&](Block *block) {
    llvm::copy_if(block->getArguments(), std::back_inserter(found), isSuch);
    for (Operation &op : *block)
      llvm::copy_if(op.getResults(), std::back_inserter(found), isSuch);
  });
  return found;
}

SmallVector<Operation *>
Editor::ops(function_ref<bool(Operation *)> isSuch) const {
  SmallVector<Operation *> found;
  function->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op != function && isSuch(op))
      found.push_back(op);
  });
  return found;
}

bool Editor::isLeaf(Value value) const {
  return isa<BlockArgument>(value)
             ? value.getParentBlock() == &function->getRegion(0).front()
             : isConstant(value) || value.getDefiningOp<tensor::EmptyOp>();
}

std::string Editor::nameOf(Value value) const {
  if (Operation *op = value.getDefiningOp())
    return op->getName().getStringRef().str();
  return (isLeaf(value) ? "argument " : "block argument ") +
         std::to_string(cast<BlockArgument>(value).getArgNumber());
}

void Editor::setType(Value value, Type type) {
  Operation *op = value.getDefiningOp();
  if (type == value.getType())
    return;
  if (isConstant(value)) {
    std::optional<NamedAttribute> contents = contentsOf(op);
    TypedAttr converted =
        contents ? convert(cast<TypedAttr>(contents->getValue()), type)
                 : nullptr;
    if (!converted)
      return;
    op->setAttr(contents->getName(), converted);
  } else if (isa_and_nonnull<tensor::EmptyOp>(op)) {
    SmallVector<Value> sizes(op->getOperands());
    sizes.resize(cast<ShapedType>(type).getNumDynamicDims());
    for (Value &size : sizes)
      size = size ? size : addArgument(IndexType::get(type.getContext()));
    op->setOperands(sizes);
  }
  value.setType(type);
  touched.insert_range(value.getUsers());
}

void Editor::setSizes(Value value, ArrayRef<int64_t> sizes) {
  auto type = cast<ShapedType>(value.getType());
  if (auto vector = dyn_cast<VectorType>(type)) {
    SmallVector<bool> isScalable(
        vector.getScalableDims().take_back(sizes.size()));
    isScalable.insert(isScalable.begin(), sizes.size() - isScalable.size(),
                      false);
    if (llvm::all_of(sizes, [](int64_t size) { return size > 0; }))
      setType(value, VectorType::get(sizes, type.getElementType(), isScalable));
    return;
  }
  auto memref = dyn_cast<MemRefType>(type);
  if (!memref || memref.getLayout().isIdentity())
    setType(value,
            memref ? Type(MemRefType::get(sizes, type.getElementType(),
                                          AffineMap(), memref.getMemorySpace()))
                   : Type(type.clone(sizes)));
  else if (std::ssize(sizes) == type.getRank())
    setType(value, type.clone(sizes));
}

Value Editor::addArgument(Type type) {
  unsigned number = function.getNumArguments();
  std::ignore = function.insertArgument(number, type, {}, function.getLoc());
  return function.getArgument(number);
}

Value Editor::addConstant(TypedAttr value) {
  OpBuilder builder = OpBuilder::atBlockBegin(&function.front());
  if (usesTosa && isa<TensorType>(value.getType()))
    return tosa::ConstOp::create(builder, function.getLoc(), value.getType(),
                                 cast<ElementsAttr>(value));
  builder.getContext()->getOrLoadDialect<arith::ArithDialect>();
  return arith::ConstantOp::create(builder, function.getLoc(), value);
}

TypedAttr Editor::anyConstant(Type type) {
  Type element = getElementTypeOrSelf(type);
  std::optional<Sort> sort = numberSortOf(element);
  if (!sort)
    return nullptr;
  auto anyScalar = [&] {
    // Most rewrites are about a neutral or an absorbing element.
    if (random.oneIn(3)) {
      int64_t value = random.pickFrom({0, 0, 1});
      return scalarOf(element, *sort,
                      sort->isFloat()
                          ? fromDouble(*sort, static_cast<double>(value))
                          : value);
    }
    if (!random.oneIn(3))
      return scalarOf(element, *sort, random.anyOf(cornerValues(*sort)));
    Spread spread =
        random.pickFrom({Spread::Small, Spread::Moderate, Spread::Wide});
    return scalarOf(element, *sort, randomValue(*sort, spread, random.bits()));
  };
  auto shaped = dyn_cast<ShapedType>(type);
  if (!shaped || isa<BaseMemRefType>(type) || !shaped.hasStaticShape())
    return type == element ? anyScalar() : nullptr;
  SmallVector<Attribute> elements(shaped.getNumElements() <= maxListed &&
                                          random.oneIn(3)
                                      ? shaped.getNumElements()
                                      : 1);
  std::ranges::generate(elements, anyScalar);
  return DenseElementsAttr::get(shaped, elements);
}

void Editor::sweep() {
  for (Operation *op : llvm::reverse(ops([](Operation *) { return true; })))
    if (isOpTriviallyDead(op))
      op->erase();
  BitVector unused(function.getNumArguments());
  for (BlockArgument argument : function.getArguments())
    unused[argument.getArgNumber()] = argument.use_empty();
  std::ignore = function.eraseArguments(unused);
}

} // namespace tosatv::mutate
