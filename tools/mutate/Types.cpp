// Changes to sizes, ranks and element types.

#include "tools/mutate/Editor.h"
#include "validator/execute/Array.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/SetVector.h"

#include <fmt/format.h>

using namespace mlir;

namespace tosatv::mutate {

constexpr int64_t dynamic = ShapedType::kDynamic;

static bool hasSizes(Value value) {
  return sizesOf(value) && !sizesOf(value)->empty();
}

static std::string spellSize(int64_t size) {
  return size == dynamic ? "dynamic" : std::to_string(size);
}

static Sizes allSizes(Editor &editor) {
  llvm::SetVector<int64_t, Sizes, std::set<int64_t>> sizes;
  for (Value value : editor.values(hasSizes))
    sizes.insert_range(*sizesOf(value));
  return sizes.takeVector();
}

/// In shape operands and in lists of integers, such as the sizes of a slice.
static void replaceInParameters(Editor &editor, int64_t from, int64_t to) {
  for (Operation *op : editor.ops([](Operation *) { return true; }))
    for (NamedAttribute attribute : op->getAttrDictionary()) {
      auto list = dyn_cast<DenseI64ArrayAttr>(attribute.getValue());
      auto dense = dyn_cast<DenseIntElementsAttr>(attribute.getValue());
      if (!list && !(dense && dense.getElementType().isIndex()))
        continue;
      Sizes numbers =
          list ? Sizes(list.asArrayRef()) : Sizes(dense.getValues<int64_t>());
      llvm::replace(numbers, from, to);
      op->setAttr(
          attribute.getName(),
          list ? Attribute(DenseI64ArrayAttr::get(op->getContext(), numbers))
               : DenseIntElementsAttr::get(dense.getType(), numbers));
    }
}

static std::string replaceSize(Editor &editor, int64_t from, int64_t to) {
  if (from == to)
    return "";
  for (Value value : editor.values(hasSizes)) {
    Sizes sizes(*sizesOf(value));
    llvm::replace(sizes, from, to);
    editor.setSizes(value, sizes);
  }
  if (from != dynamic && to != dynamic && editor.random.oneIn(2))
    replaceInParameters(editor, from, to);
  return fmt::format("size {} becomes {}", spellSize(from), spellSize(to));
}

static std::string replaceOneSize(Editor &editor, Value value, int64_t to) {
  if (!value)
    return "";
  Sizes sizes(*sizesOf(value));
  int64_t d = editor.random.pick(std::ssize(sizes));
  sizes[d] = to;
  editor.setSizes(value, sizes);
  return fmt::format("size {} of {} becomes {}", d, editor.nameOf(value),
                     spellSize(to));
}

/// Many patterns look through a cast.
static std::string castOperand(Editor &editor) {
  Value value = editor.random.anyOf(editor.values([](Value value) {
    return isa<RankedTensorType>(value.getType()) && hasSizes(value) &&
           !value.use_empty();
  }));
  if (!value || !value.getContext()->getLoadedDialect<tensor::TensorDialect>())
    return "";
  OpOperand &use = *value.use_begin();
  Sizes sizes(*sizesOf(value));
  for (int64_t &size : sizes)
    size = editor.random.oneIn(3) ? size : dynamic;
  OpBuilder builder(use.getOwner());
  use.set(tensor::CastOp::create(builder, value.getLoc(),
                                 cast<ShapedType>(value.getType()).clone(sizes),
                                 value));
  editor.touch(use.getOwner());
  return "a cast hides sizes of " + editor.nameOf(value);
}

static bool isVector(Value value) {
  return isa<VectorType>(value.getType()) && hasSizes(value);
}

/// A vector has no dynamic sizes, but it may have scalable ones.
static std::string toggleScalable(Editor &editor) {
  Value model = editor.random.anyOf(editor.values(isVector));
  if (!model)
    return "";
  auto type = cast<VectorType>(model.getType());
  int64_t d = editor.random.pick(type.getRank()), size = type.getDimSize(d);
  bool becomes = !type.getScalableDims()[d];
  for (Value value : editor.values(isVector)) {
    auto old = cast<VectorType>(value.getType());
    SmallVector<bool> isScalable(old.getScalableDims());
    for (auto [own, flag] : llvm::zip_equal(old.getShape(), isScalable))
      flag = own == size ? becomes : flag;
    editor.setType(value, VectorType::get(old.getShape(), old.getElementType(),
                                          isScalable));
  }
  return fmt::format("size {} becomes {}", size,
                     becomes ? "scalable" : "fixed");
}

std::string hideSizes(Editor &editor) {
  Random &random = editor.random;
  auto mayBeHidden = [](Value value) {
    return hasSizes(value) && !isConstant(value) &&
           !isa<VectorType>(value.getType());
  };
  if (editor.values(mayBeHidden).empty() ||
      (!editor.values(isVector).empty() && random.oneIn(3)))
    return toggleScalable(editor);
  enum Extent : uint8_t { All, EachOfASize, One, Cast };
  Extent extent =
      editor.inTurn({All, One, EachOfASize, Cast, EachOfASize, One});
  if (extent == Cast)
    return castOperand(editor);
  if (extent == One)
    return replaceOneSize(editor, random.anyOf(editor.values(mayBeHidden)),
                          dynamic);
  if (extent == EachOfASize)
    return replaceSize(editor, random.anyOf(allSizes(editor)), dynamic);
  for (Value value : editor.values(mayBeHidden))
    editor.setSizes(value, Sizes(sizesOf(value)->size(), dynamic));
  return "all sizes become dynamic";
}

std::string changeSizes(Editor &editor) {
  Random &random = editor.random;
  int64_t from = random.anyOf(allSizes(editor)),
          to = random.pickFrom({1, 1, 2, 3});
  if (random.oneIn(2))
    return replaceSize(editor, from,
                       from > 0 && random.oneIn(4) ? from + 1 : to);
  return replaceOneSize(editor, random.anyOf(editor.values([&](Value value) {
    return hasSizes(value) && editor.isLeaf(value);
  })),
                        to);
}

std::string shrinkSizes(Editor &editor) {
  Random &random = editor.random;
  int64_t from = random.anyOf(allSizes(editor)),
          to = random.pickFrom({1, 2, 3});
  if (from == dynamic || random.oneIn(2))
    return replaceSize(editor, from, to);
  return replaceOneSize(editor, random.anyOf(editor.values(hasSizes)), to);
}

std::string changeRank(Editor &editor) {
  Random &random = editor.random;
  Value model = random.anyOf(
      editor.values([](Value value) { return sizesOf(value).has_value(); }));
  if (!model)
    return "";
  auto rank = std::ssize(*sizesOf(model));
  bool grows = rank == 0 || !random.oneIn(3), sparesSingles = random.oneIn(2);
  int64_t place = random.pick(rank + grows), size = random.pickFrom({1, 2, 3});
  for (Value value : editor.values([&](Value value) {
         return sizesOf(value) && std::ssize(*sizesOf(value)) == rank;
       })) {
    Sizes sizes(*sizesOf(value));
    // Zero points and shifts keep their one element.
    if (sparesSingles && isConstant(value) && sizes == Sizes{1})
      continue;
    if (grows)
      sizes.insert(sizes.begin() + place, size);
    else
      sizes.erase(sizes.begin() + place);
    editor.setSizes(value, sizes);
  }
  return fmt::format("rank {} becomes {}", rank, grows ? rank + 1 : rank - 1);
}

/// Narrow types come most often, since their corners are nearest.
static Type anyElementType(Editor &editor) {
  mlir::Builder b(editor.function.getContext());
  Random &random = editor.random;
  Type isUnsigned = b.getIntegerType(random.pickFrom({8, 8, 16, 32}),
                                     /*isSigned=*/false),
       real = random.pickFrom<Type>(
           {b.getF16Type(), b.getBF16Type(), b.getF64Type()}),
       wide = random.pickFrom<Type>(
           {b.getI16Type(), b.getI32Type(), b.getI64Type(), b.getIndexType()});
  return editor.inTurn<Type>({b.getI8Type(), b.getI1Type(), b.getF32Type(),
                              isUnsigned, b.getI8Type(), b.getI1Type(), real,
                              wide});
}

/// The values of the same element type that ops link to `start`.
static llvm::SetVector<Value> kinOf(Editor &editor, Value start) {
  Type element = getElementTypeOrSelf(start);
  llvm::SetVector<Value> kin;
  auto add = [&](ValueRange values) {
    for (Value value : values)
      if (getElementTypeOrSelf(value) == element)
        kin.insert(value);
  };
  auto addAround = [&](Operation *op) {
    if (op == editor.function || isa<func::ReturnOp>(op))
      return;
    add(op->getOperands());
    add(op->getResults());
    for (Region &region : op->getRegions())
      for (Block &block : region) {
        add(block.getArguments());
        add(block.empty() ? ValueRange() : block.back().getOperands());
      }
  };
  add(start);
  for (size_t next = 0; next < kin.size(); ++next) {
    Value value = kin[next];
    addAround(isa<OpResult>(value) ? value.getDefiningOp()
                                   : value.getParentBlock()->getParentOp());
    llvm::for_each(value.getUsers(), addAround);
  }
  return kin;
}

/// Such as the bounds of a clamp. An integer may be a count instead, and a type
/// that of an accumulator, so those change only if `isEager`.
static void convertAttributes(Operation *op, Type from, Type to, bool isEager) {
  for (NamedAttribute attribute : op->getAttrDictionary()) {
    Attribute value = attribute.getValue(), converted;
    if (isEager && value == TypeAttr::get(from))
      converted = TypeAttr::get(to);
    else if ((isa<FloatAttr>(value) || (isEager && isa<IntegerAttr>(value))) &&
             cast<TypedAttr>(value).getType() == from)
      converted = convert(cast<TypedAttr>(value), to);
    if (converted)
      op->setAttr(attribute.getName(), converted);
  }
}

std::string changeElementType(Editor &editor) {
  Random &random = editor.random;
  Value start =
      random.anyOf(editor.values([&, isLeaf = random.oneIn(2)](Value value) {
        return getElementTypeOrSelf(value).isIntOrFloat() &&
               !value.use_empty() && (!isLeaf || editor.isLeaf(value));
      }));
  if (!start)
    return "";
  Type from = getElementTypeOrSelf(start), to = anyElementType(editor);
  llvm::SetVector<Value> kin = kinOf(editor, start);
  // A cast can part two values of one type, and a shift need not follow.
  if (random.oneIn(6))
    kin.remove_if([&](Value value) { return value != start; });
  else if (random.oneIn(3))
    kin.remove(random.anyOf(kin));
  bool isEager = random.oneIn(2);
  for (Value value : kin) {
    auto shaped = dyn_cast<ShapedType>(value.getType());
    editor.setType(value, shaped ? shaped.clone(to) : to);
    if (Operation *op = value.getDefiningOp(); op && !isConstant(value))
      convertAttributes(op, from, to, isEager);
  }
  return spell(from) + " becomes " + spell(to);
}

} // namespace tosatv::mutate
