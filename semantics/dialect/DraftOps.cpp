#include "semantics/dialect/DraftOps.h"

#include "llvm/ADT/StringSwitch.h"

using namespace mlir;

namespace tosatv::draft {

namespace {

template <typename... Ops> struct List {
  static bool has(StringRef name) { return ((Ops::form.name == name) || ...); }
  static void addTo(Dialect &dialect) {
    (RegisteredOperationName::insert<Ops>(dialect), ...);
  }
};

using All = List<AssertEqualShapeOp, AvgPool2dAdaptiveOp, Conv2DBlockScaledOp,
                 MatMulTOp, MaxPool2dAdaptiveOp, ReshapeBlockScaledOp,
                 RowGatherOp, RowGatherBlockScaledOp>;

} // namespace

bool isDraftOp(StringRef name) { return All::has(name); }

void registerOps(DialectRegistry &registry) {
  registry.addExtension(
      +[](MLIRContext *, tosa::TosaDialect *dialect) { All::addTo(*dialect); });
}

static bool isBlockSize(Attribute attribute) {
  auto size = dyn_cast_or_null<IntegerAttr>(attribute);
  return size && size.getType().isSignlessInteger(32) &&
         (size.getInt() == 1 || size.getInt() == 32);
}

static bool isValid(StringRef name, Attribute value) {
  return llvm::StringSwitch<bool>(name)
      .Case("acc_type", isa_and_present<TypeAttr>(value) &&
                            cast<TypeAttr>(value).getValue().isIntOrFloat())
      .Case("allow_broadcast", isa_and_present<BoolAttr>(value))
      .Case("block_size", isBlockSize(value))
      .Case("nan_mode", !value || isa<tosa::NanPropagationModeAttr>(value))
      .Default(true);
}

LogicalResult verifyForm(Operation *op, const Form &form) {
  Attribute attribute =
      form.attribute.empty() ? nullptr : op->getAttr(form.attribute);
  if (!isValid(form.attribute, attribute))
    return op->emitOpError("needs a valid '") << form.attribute << "'";
  auto check = [&](StringRef letters, TypeRange types,
                   StringRef noun) -> LogicalResult {
    std::string kinds = letters.str();
    if (letters.starts_with("b") && cast<IntegerAttr>(attribute).getInt() > 1)
      kinds.insert(0, "b");
    if (types.size() != kinds.size())
      return op->emitOpError("needs ")
             << kinds.size() << " " << noun << "s, and has " << types.size();
    for (auto [number, kind, type] : llvm::enumerate(kinds, types))
      if (kind == 's' ? !isa<tosa::shapeType>(type) : !isa<TensorType>(type))
        return op->emitOpError("needs a ") << (kind == 's' ? "shape" : "tensor")
                                           << " as " << noun << " " << number;
    return success();
  };
  return success(
      succeeded(check(form.operands, op->getOperandTypes(), "operand")) &&
      succeeded(check(form.results, op->getResultTypes(), "result")));
}

} // namespace tosatv::draft
