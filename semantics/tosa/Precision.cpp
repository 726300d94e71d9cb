// `extra-precision=yes`: an op may compute in a wider float type, and hand the
// wide result to the next op. In
//
//   %h = tosa.cast %x : (tensor<f32>) -> tensor<f16>
//   %y = tosa.add %h, %h : (tensor<f16>, tensor<f16>) -> tensor<f16>
//
// the cast may keep all of %x, and the sum is then rounded only once. Each op
// chooses for itself. The wide op is a twin with wider types, so that it has
// the same semantics. Whatever leaves the function is rounded.

#include "semantics/tosa/Tosa.h"

using namespace mlir;
using namespace mlir::tosa;

namespace tosatv {

using Semantics = decltype(OpInfo::translate);

static unsigned floatWidthOf(Type type) {
  auto element = dyn_cast<FloatType>(getElementTypeOrSelf(type));
  return element ? element.getWidth() : 0;
}

static bool onlyMoves(Operation *op) {
  return isa<ConcatOp, GatherOp, IdentityOp, PadOp, ReshapeOp, ReverseOp,
             ScatterOp, SelectOp, SliceOp, TileOp, TransposeOp,
             draft::RowGatherOp>(op);
}

/// Whether a twin would mean something else, or could not be made.
static bool needsItsTypes(Operation *op) {
  return op->getNumRegions() != 0 || op->hasAttr("block_size") ||
         isa<ConstOp, CustomOp, VariableOp, VariableReadOp, VariableWriteOp,
             DimOp>(op);
}

static Attribute widened(Attribute attribute, FloatType wide) {
  if (auto number = dyn_cast<FloatAttr>(attribute))
    return FloatAttr::get(wide, number.getValueAsDouble());
  auto type = dyn_cast<TypeAttr>(attribute);
  return type && floatWidthOf(type.getValue()) ? TypeAttr::get(wide)
                                               : attribute;
}

static Tensor converted(Translator &b, const Tensor &tensor, Sort to) {
  if (tensor.element() == to)
    return tensor;
  return b.tensor(tensor.shape, [&](Indices i) {
    return Number(b, tensor.element()).to(to, tensor(i));
  });
}

/// Unlike other choices, this one is not shared with the ops of its kind.
static Term chooseToKeep(Translator &b) {
  StringRef name = b.op()->getName().getStringRef();
  size_t count = llvm::count_if(b.workspace.symbols, [&](const Symbol &symbol) {
    return symbol.kind == Symbol::Choice && symbol.side == b.side &&
           symbol.knob == Knob::ExtraPrecision && symbol.opName == name;
  });
  return b.workspace.choice(b.side, Knob::ExtraPrecision, name,
                            /*likely=*/false,
                            count ? " #" + std::to_string(count + 1) : "");
}

/// What `op` gives if each of its floats has the type `wide`.
static Objects runTwin(Translator &b, Operation *op, const Semantics &semantics,
                       FloatType wide) {
  auto widen = [&](Type type) {
    return floatWidthOf(type) ? cast<ShapedType>(type).clone(wide) : type;
  };
  Block &block = *b.workspace.scratch.emplace_back(std::make_unique<Block>());
  Operation *twin = op->clone();
  block.push_back(twin);
  for (OpOperand &use : twin->getOpOperands()) {
    Object operand = b[use.get()];
    if (floatWidthOf(use.get().getType())) {
      operand = converted(b, operand, *sortOf(wide));
      if (auto kept = b.precise.find(use.get()); kept != b.precise.end())
        operand = merge(kept->second.isKept,
                        Object(converted(b, kept->second.value, *sortOf(wide))),
                        operand);
    }
    use.set(block.addArgument(widen(use.get().getType()), op->getLoc()));
    b.bindHidden(use.get(), operand);
  }
  for (Value result : twin->getResults())
    result.setType(widen(result.getType()));
  for (NamedAttribute attribute : op->getAttrDictionary())
    twin->setAttr(attribute.getName(), widened(attribute.getValue(), wide));
  b.at(twin);
  Objects results = semantics(b, twin);
  b.at(op);
  return results;
}

static Objects withExtraPrecision(Translator &b, Operation *op,
                                  const Semantics &semantics) {
  constexpr unsigned usualWidth = 32;
  unsigned width = usualWidth;
  Term takesWide = b.boolean(false);
  for (Value operand : op->getOperands()) {
    width = std::max(width, floatWidthOf(operand.getType()));
    if (auto kept = b.precise.find(operand); kept != b.precise.end()) {
      takesWide = takesWide | kept->second.isKept;
      width = std::max<unsigned>(width, kept->second.value.element().width);
    }
  }
  auto isNarrow = [&](Type type) {
    return floatWidthOf(type) > 0 && floatWidthOf(type) < width;
  };
  bool rounds = !onlyMoves(op) && llvm::any_of(op->getResultTypes(), isNarrow);
  if ((!rounds && takesWide.isFalse()) || needsItsTypes(op) ||
      !b.reads(Knob::ExtraPrecision))
    return semantics(b, op);

  // It could then compute in either of two wider types.
  if (width > usualWidth && !onlyMoves(op) && !isa<CastOp>(op))
    b.unsupported("extra precision from an f64");
  for (Type type : op->getResultTypes())
    width = std::max(width, floatWidthOf(type));
  mlir::Builder types(op);
  FloatType wide = width > usualWidth ? types.getF64Type() : types.getF32Type();
  Term keeps = rounds ? chooseToKeep(b) : takesWide;
  Objects exact;
  Objects results = b.branch(
      keeps | takesWide,
      [&] {
        Objects rounded = exact = runTwin(b, op, semantics, wide);
        for (auto [result, value] : llvm::zip_equal(rounded, op->getResults()))
          if (floatWidthOf(value.getType()))
            result = converted(b, result, b.elementOf(value));
        return rounded;
      },
      [&] { return semantics(b, op); });
  for (auto [value, tensor] : llvm::zip_equal(op->getResults(), exact))
    if (isNarrow(value.getType()))
      b.precise[value] = {keeps, tensor};
  return results;
}

void addTosaPrecision(OpTable &ops) {
  ops.wrap(TosaDialect::getDialectNamespace(), withExtraPrecision);
}

} // namespace tosatv
