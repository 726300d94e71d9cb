// Upgrades of TOSA ops. Each rule looks for an old form, and leaves an op that
// lacks it alone.

#include "validator/upgrade/OldOp.h"

#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"

using namespace mlir;

namespace tosatv {

//===----------------------------------------------------------------------===//
// New operands
//===----------------------------------------------------------------------===//

/// The integer or float type in which the elements of `shaped` are stored.
static Type storageOf(Type shaped) {
  Type type = getElementTypeOrSelf(shaped);
  if (auto quantized = dyn_cast<quant::QuantizedType>(type))
    type = IntegerType::get(
        type.getContext(), quantized.getStorageTypeIntegralWidth(),
        quantized.isSigned() ? IntegerType::Signless : IntegerType::Unsigned);
  if (!type.isIntOrFloat() || type.isInteger(0) ||
      type.getIntOrFloatBitWidth() > 64)
    throw NoUpgrade("its elements must be numbers of up to 64 bits");
  return type;
}

static std::pair<int64_t, int64_t> rangeOf(Type integer, bool isUnsigned) {
  unsigned width = integer.getIntOrFloatBitWidth();
  if (isUnsigned || integer.isUnsignedInteger())
    return {0, llvm::maxUIntN(std::min(width, 63U))};
  return {llvm::minIntN(width), llvm::maxIntN(width)};
}

static Attribute integerOf(Type type, int64_t value) {
  return IntegerAttr::get(type,
                          APInt(64, value).trunc(type.getIntOrFloatBitWidth()));
}

/// Appends a constant of rank 1. Wrapping a value to fit would change the op.
static void addConstant(OldOp &old, StringRef what, Type element,
                        ArrayRef<int64_t> values, bool isUnsigned = false) {
  SmallVector<Attribute> elements;
  for (int64_t value : values) {
    auto [low, high] = element.isInteger() ? rangeOf(element, isUnsigned)
                                           : std::pair<int64_t, int64_t>();
    if (value < low || value > high)
      throw NoUpgrade("'" + what + "' is " + Twine(value) +
                      ", but must now be from " + Twine(low) + " to " +
                      Twine(high));
    elements.push_back(element.isInteger() ? integerOf(element, value)
                                           : old.builder.getZeroAttr(element));
  }
  auto type = RankedTensorType::get(values.size(), element);
  old.operands.push_back(tosa::ConstOp::create(
      old.builder, type, DenseElementsAttr::get(type, elements)));
}

static Value shapeOf(ImplicitLocOpBuilder &builder, ArrayRef<int64_t> sizes) {
  return tosa::ConstShapeOp::create(
      builder, tosa::shapeType::get(builder.getContext(), sizes.size()),
      builder.getIndexTensorAttr(sizes));
}

/// TOSA writes an unknown size as -1.
static Value shapeOfSizes(ImplicitLocOpBuilder &builder,
                          ArrayRef<int64_t> sizes) {
  SmallVector<int64_t> written(sizes);
  llvm::replace(written, ShapedType::kDynamic, int64_t(-1));
  return shapeOf(builder, written);
}

static int64_t takeInteger(OldOp &old, StringRef key) {
  if (!old.has(key))
    return 0;
  SmallVector<int64_t> values = old.takeIntegers(key);
  if (values.size() != 1)
    throw NoUpgrade("'" + key + "' must be one integer");
  return values[0];
}

static SmallVector<int64_t> constantOperand(OldOp &old, size_t number,
                                            StringRef what) {
  Operation *source = old.operand(number).getDefiningOp();
  StringRef name = source ? source->getName().getStringRef() : "";
  return integersOf(name == "tosa.const"       ? source->getAttr("values")
                    : name == "arith.constant" ? source->getAttr("value")
                                               : Attribute(),
                    what);
}

static ArrayRef<int64_t> sizesOf(Value value) {
  auto type = dyn_cast<RankedTensorType>(value.getType());
  if (!type)
    throw NoUpgrade("its operands must have ranks");
  return type.getShape();
}

Value addUnitAxes(ImplicitLocOpBuilder &builder, Value value, size_t axis,
                  size_t count) {
  SmallVector<int64_t> sizes(sizesOf(value));
  size_t rank = sizes.size();
  sizes.insert(sizes.begin() + axis, count, 1);
  auto type = cast<RankedTensorType>(value.getType()).clone(sizes);
  if (type.getNumDynamicDims() <= 1)
    return tosa::ReshapeOp::create(builder, type, value,
                                   shapeOfSizes(builder, sizes));
  // A reshape can infer only one size.
  SmallVector<ReassociationIndices> groups(rank);
  for (size_t i = 0; i < sizes.size(); ++i)
    groups[i < axis + count ? std::min(i, axis) : i - count].push_back(i);
  return tensor::ExpandShapeOp::create(builder, type, value, groups);
}

//===----------------------------------------------------------------------===//
// Attributes
//===----------------------------------------------------------------------===//

/// Turns each field of `quantization_info` into an attribute of the op.
static void spreadQuantization(OldOp &old) {
  Attribute info = old.attributes.erase("quantization_info");
  auto set = [&](StringRef key, int64_t value) {
    old.attributes.set(key, old.builder.getI64IntegerAttr(value));
  };
  if (auto fields = dyn_cast<DictionaryAttr>(info)) {
    old.age.saw(14);
    for (NamedAttribute field : fields)
      old.attributes.set(field.getName(), field.getValue());
  } else if (auto conv = dyn_cast<tosa::ConvOpQuantizationAttr>(info)) {
    set("input_zp", conv.getInputZp());
    set("weight_zp", conv.getWeightZp());
  } else if (auto unary = dyn_cast<tosa::UnaryOpQuantizationAttr>(info)) {
    set("input_zp", unary.getInputZp());
    set("output_zp", unary.getOutputZp());
  } else if (auto matmul = dyn_cast<tosa::MatMulOpQuantizationAttr>(info)) {
    set("a_zp", matmul.getAZp());
    set("b_zp", matmul.getBZp());
  } else if (auto pad = dyn_cast<tosa::PadOpQuantizationAttr>(info)) {
    set("input_zp", pad.getInputZp());
  } else {
    throw NoUpgrade("its 'quantization_info' is of no known kind");
  }
}

template <typename EnumAttr> static void unquote(OldOp &old, StringRef key) {
  auto text = dyn_cast_or_null<StringAttr>(old.attributes.get(key));
  if (!text)
    return;
  old.age.saw(21);
  auto value = tosa::symbolizeEnum<decltype(EnumAttr().getValue())>(text);
  if (!value)
    throw NoUpgrade("'" + text.getValue() + "' is not a '" + key + "'");
  old.attributes.set(key, EnumAttr::get(text.getContext(), *value));
}

/// The changes that many ops share.
static void upgradeAttributes(OldOp &old) {
  Builder &b = old.builder;
  for (StringRef key : {"dilation", "kernel", "out_pad", "pad", "stride"})
    if (isa_and_nonnull<ArrayAttr>(old.attributes.get(key))) {
      old.age.saw(15);
      old.attributes.set(key, b.getDenseI64ArrayAttr(old.takeIntegers(key)));
    }
  if (auto axis = dyn_cast_or_null<IntegerAttr>(old.attributes.get("axis"));
      axis && axis.getType().isSignlessInteger(64) &&
      llvm::isInt<32>(axis.getInt())) {
    old.age.saw(17);
    old.attributes.set("axis", b.getI32IntegerAttr(axis.getInt()));
  }
  if (auto twice =
          dyn_cast_or_null<BoolAttr>(old.attributes.get("double_round"));
      twice && !old.has("rounding_mode")) {
    old.age.saw(beforeTosa1);
    old.attributes.erase("double_round");
    old.attributes.set(
        "rounding_mode",
        b.getStringAttr(twice.getValue() ? "DOUBLE_ROUND" : "SINGLE_ROUND"));
  }
  unquote<tosa::NanPropagationModeAttr>(old, "nan_mode");
  unquote<tosa::ResizeModeAttr>(old, "mode");
  unquote<tosa::RoundingModeAttr>(old, "rounding_mode");
}

//===----------------------------------------------------------------------===//
// Rules for single ops
//===----------------------------------------------------------------------===//

/// Whether the op has only `count` operands, as it did before TOSA 1.0.
static bool hasOldOperands(OldOp &old, size_t count) {
  if (old.operands.size() != count)
    return false;
  old.age.saw(beforeTosa1);
  if (old.has("quantization_info"))
    spreadQuantization(old);
  return true;
}

static void addZeroPoint(OldOp &old, StringRef key, Type of,
                         bool isUnsigned = false) {
  addConstant(old, key, storageOf(of), takeInteger(old, key), isUnsigned);
}

/// Sums used to run in `natural`, which is still allowed for all but bf16.
static void setAccumulator(OldOp &old, Type natural) {
  old.attributes.set(
      "acc_type",
      TypeAttr::get(natural.isBF16() ? old.builder.getF32Type() : natural));
}

static void addAccumulator(OldOp &old, Type natural, unsigned lastRelease) {
  if (old.has("acc_type"))
    return;
  old.age.saw(lastRelease);
  setAccumulator(old, natural);
}

static void convolution(OldOp &old) {
  if (!hasOldOperands(old, 3))
    return;
  addZeroPoint(old, "input_zp", old.operand(0).getType());
  addZeroPoint(old, "weight_zp", old.operand(1).getType());
  addAccumulator(old, storageOf(old.resultType()), 19);
}

/// The output's sizes used to be given, and now follow from the padding.
static void padToOutputShape(OldOp &old) {
  SmallVector<int64_t> given = old.takeIntegers("out_shape"),
                       pad = old.takeIntegers("out_pad"),
                       stride =
                           integersOf(old.attributes.get("stride"), "stride");
  if (given.size() != 4 || stride.size() != 2 || pad.size() != 4)
    throw NoUpgrade("it needs 4 sizes, 4 paddings and 2 strides");
  auto sizeOf = [](Type type, size_t d) {
    auto tensor = dyn_cast<RankedTensorType>(type);
    return tensor && tensor.getRank() == 4 ? tensor.getDimSize(d)
                                           : ShapedType::kDynamic;
  };
  for (size_t d = 0; d < 2; ++d) {
    int64_t declared = sizeOf(old.resultType(), d + 1),
            size = declared >= 0 ? declared : given[d + 1],
            input = sizeOf(old.operand(0).getType(), d + 1),
            kernel = sizeOf(old.operand(1).getType(), d + 1);
    if (llvm::all_of(ArrayRef{size, input, kernel, stride[d]},
                     llvm::isUInt<31>) &&
        llvm::isInt<32>(pad[2 * d]))
      pad[2 * d + 1] = size - (input - 1) * stride[d] - pad[2 * d] - kernel;
    else if (size >= 0)
      throw NoUpgrade("'out_shape' needs static sizes in the operands");
  }
  old.attributes.set("out_pad", old.builder.getDenseI64ArrayAttr(pad));
}

static void transposeConvolution(OldOp &old) {
  if (old.operands.size() == 3 && old.has("dilation") &&
      !llvm::all_of(old.takeIntegers("dilation"),
                    [](int64_t step) { return step == 1; }))
    throw NoUpgrade("it can no longer be dilated");
  if (old.has("out_shape"))
    padToOutputShape(old);
  convolution(old);
}

static void averagePool(OldOp &old) {
  if (!hasOldOperands(old, 1))
    return;
  addZeroPoint(old, "input_zp", old.operand(0).getType());
  addZeroPoint(old, "output_zp", old.resultType());
  Type element = storageOf(old.resultType());
  addAccumulator(old, element.isInteger() ? old.builder.getI32Type() : element,
                 16);
}

static void matmul(OldOp &old) {
  if (!hasOldOperands(old, 2))
    return;
  addZeroPoint(old, "a_zp", old.operand(0).getType());
  addZeroPoint(old, "b_zp", old.operand(1).getType());
}

static void negate(OldOp &old) {
  if (!hasOldOperands(old, 1))
    return;
  old.rename("input1_zp", "input_zp");
  addZeroPoint(old, "input_zp", old.operand(0).getType());
  addZeroPoint(old, "output_zp", old.resultType());
}

static void multiply(OldOp &old) {
  if (hasOldOperands(old, 2))
    addConstant(old, "shift", old.builder.getI8Type(),
                takeInteger(old, "shift"));
}

static void rescale(OldOp &old) {
  if (!hasOldOperands(old, 1))
    return;
  Builder &b = old.builder;
  auto isSet = [&](StringRef key) {
    return old.attributes.get(key) == b.getBoolAttr(true);
  };
  addConstant(old, "multiplier", b.getIntegerType(isSet("scale32") ? 32 : 16),
              old.takeIntegers("multiplier"));
  addConstant(old, "shift", b.getI8Type(), old.takeIntegers("shift"));
  auto addSide = [&](StringRef zeroPoint, StringRef flag, Type type) {
    bool isUnsigned = isSet(flag) || storageOf(type).isUnsignedInteger();
    old.attributes.set(flag, b.getBoolAttr(isUnsigned));
    addZeroPoint(old, zeroPoint, type, isUnsigned);
  };
  addSide("input_zp", "input_unsigned", old.operand(0).getType());
  addSide("output_zp", "output_unsigned", old.resultType());
}

/// A clamp had bounds for integers and for floats, and used one pair.
static void clamp(OldOp &old) {
  if (!old.has("max_int") && !old.has("max_fp"))
    return;
  old.age.saw(beforeTosa1);
  Type type = storageOf(old.operand(0).getType());
  for (std::string end : {"min", "max"}) {
    Attribute real = old.attributes.erase(end + "_fp"), bound;
    if (type.isInteger()) {
      if (!old.has(end + "_int"))
        throw NoUpgrade("it has no '" + end + "_int'");
      auto [low, high] = rangeOf(type, /*isUnsigned=*/false);
      bound = integerOf(type,
                        std::clamp(takeInteger(old, end + "_int"), low, high));
    } else {
      if (!isa_and_nonnull<FloatAttr>(real))
        throw NoUpgrade("it has no '" + end + "_fp'");
      APFloat value = cast<FloatAttr>(real).getValue();
      bool isInexact = false;
      value.convert(cast<FloatType>(type).getFloatSemantics(),
                    APFloat::rmNearestTiesToEven, &isInexact);
      bound = FloatAttr::get(type, value);
      old.attributes.erase(end + "_int");
    }
    old.attributes.set(end + "_val", bound);
  }
}

static void reluN(OldOp &old) {
  old.age.saw(15);
  old.name = "tosa.clamp";
  old.attributes.set("min_int", old.builder.getI64IntegerAttr(0));
  old.attributes.set("min_fp", old.builder.getF32FloatAttr(0));
  clamp(old);
}

static void pad(OldOp &old) {
  if (hasOldOperands(old, 2)) {
    addZeroPoint(old, "input_zp", old.operand(0).getType());
  } else if (old.operands.size() != 3) {
    return;
  } else if (sizesOf(old.operands[2]).empty()) {
    old.age.saw(beforeTosa1);
    old.operands[2] = addUnitAxes(old.builder, old.operands[2], 0, 1);
  }
  // An explicit value wins over the zero point.
  old.attributes.erase("quantization_info");
  if (isa<TensorType>(old.operands[1].getType())) {
    old.age.saw(19);
    old.operands[1] = shapeOf(old.builder, constantOperand(old, 1, "padding"));
  }
}

static void transpose(OldOp &old) {
  if (!hasOldOperands(old, 2))
    return;
  SmallVector<int64_t> axes = constantOperand(old, 1, "perms");
  if (!llvm::all_of(axes, llvm::isInt<32>))
    throw NoUpgrade("'perms' is not a permutation");
  old.attributes.set("perms", old.builder.getDenseI32ArrayAttr(
                                  llvm::to_vector_of<int32_t>(axes)));
  old.operands.pop_back();
}

/// Turns the attributes `keys` into shape operands.
static void addShapes(OldOp &old, ArrayRef<StringRef> keys) {
  if (hasOldOperands(old, 1))
    for (StringRef key : keys)
      old.operands.push_back(shapeOfSizes(old.builder, old.takeIntegers(key)));
}

static void resize(OldOp &old) {
  if (old.has("output_size")) {
    old.age.saw(15);
    throw NoUpgrade("a stride and a shift sample other points than a scale");
  }
  addShapes(old, {"scale", "offset", "border"});
}

static void constant(OldOp &old) {
  if (old.rename("value", "values"))
    old.age.saw(beforeTosa1);
}

static void custom(OldOp &old) {
  if (!old.rename("identifier", "operator_name"))
    return;
  old.age.saw(17);
  old.rename("config", "domain_name");
  for (StringRef key : {"domain_name", "implementation_attrs"})
    if (!old.has(key))
      old.attributes.set(key, old.builder.getStringAttr(""));
}

/// A 1x1 convolution, unlike a matmul and an add, leaves open when the bias is
/// added. The old lowerings differ in that.
static ValueRange fullyConnected(OldOp &old) {
  old.age.saw(beforeTosa1);
  ShapedType type = old.resultType();
  if (!type.hasRank() || type.getRank() != 2 || type.getNumDynamicDims() > 1 ||
      sizesOf(old.operand(0)).size() != 2 ||
      sizesOf(old.operand(1)).size() != 2)
    throw NoUpgrade("it needs matrices, and a known size in its result");
  auto &b = old.builder;
  old.name = "tosa.conv2d";
  for (Value &matrix : MutableArrayRef(old.operands).take_front(2))
    matrix = addUnitAxes(old.builder, matrix, 1, 2);
  old.attributes.set("pad", b.getDenseI64ArrayAttr({0, 0, 0, 0}));
  old.attributes.set("stride", b.getDenseI64ArrayAttr({1, 1}));
  old.attributes.set("dilation", b.getDenseI64ArrayAttr({1, 1}));
  setAccumulator(old, storageOf(type));
  convolution(old);
  Type wide = type.clone({type.getDimSize(0), 1, 1, type.getDimSize(1)});
  Value sums = old.create(wide)->getResult(0);
  return tosa::ReshapeOp::create(b, type, sums,
                                 shapeOfSizes(old.builder, type.getShape()))
      ->getResults();
}

//===----------------------------------------------------------------------===//
// What older verifiers let pass
//===----------------------------------------------------------------------===//

/// An operand of lower rank used to be aligned with the last axes.
static void equalizeRanks(OldOp &old) {
  MutableArrayRef<Value> inputs = old.operands;
  if (old.name == "tosa.mul")
    inputs = inputs.take_front(2);
  else if (!OperationName(old.name, old.builder.getContext())
                .hasTrait<OpTrait::ResultsBroadcastableShape>())
    return;
  size_t rank = 0;
  for (Value input : inputs) {
    if (!isa<RankedTensorType>(input.getType()))
      return;
    rank = std::max(rank, sizesOf(input).size());
  }
  for (Value &input : inputs)
    if (size_t missing = rank - sizesOf(input).size()) {
      old.age.saw(19);
      input = addUnitAxes(old.builder, input, 0, missing);
    }
}

/// The last window used to be allowed to end short of the padded input. This
/// removes what no window reaches: padding first, and then input.
static void trimUnreached(OldOp &old) {
  bool isPool = old.name == "tosa.max_pool2d" || old.name == "tosa.avg_pool2d",
       isDepthwise = old.name == "tosa.depthwise_conv2d";
  if (!isPool && !isDepthwise && old.name != "tosa.conv2d" &&
      old.name != "tosa.conv3d")
    return;
  auto list = [&](StringRef key) {
    auto array = dyn_cast_or_null<DenseI64ArrayAttr>(old.attributes.get(key));
    return array ? array.asArrayRef() : ArrayRef<int64_t>();
  };
  size_t axes = old.name == "tosa.conv3d" ? 3 : 2;
  auto input = dyn_cast<RankedTensorType>(old.operand(0).getType()),
       weight =
           dyn_cast<RankedTensorType>(old.operand(isPool ? 0 : 1).getType());
  if (!input || !weight || input.getShape().size() != axes + 2 ||
      weight.getRank() != input.getRank())
    return;
  SmallVector<int64_t> pad(list("pad")), sizes(input.getShape()), ones(axes, 1);
  ArrayRef<int64_t> stride = list("stride"),
                    dilation = isPool ? ones : list("dilation"),
                    kernel = isPool
                                 ? list("kernel")
                                 : weight.getShape().slice(!isDepthwise, axes);
  if (pad.size() != 2 * axes || stride.size() != axes ||
      dilation.size() != axes || kernel.size() != axes)
    return;

  for (size_t i = 0; i < axes; ++i) {
    int64_t &size = sizes[i + 1], &after = pad[2 * i + 1];
    if (stride[i] == 0 ||
        !llvm::all_of(ArrayRef{size, pad[2 * i], after, kernel[i], stride[i],
                               dilation[i]},
                      llvm::isUInt<31>))
      continue;
    int64_t room =
        size + pad[2 * i] + after - (kernel[i] - 1) * dilation[i] - 1;
    int64_t unreached = room < 0 ? 0 : room % stride[i];
    if (unreached == 0 || unreached >= size + after)
      continue;
    old.age.saw(beforeTosa1);
    size -= std::max<int64_t>(unreached - after, 0);
    after = std::max<int64_t>(after - unreached, 0);
  }
  old.attributes.set("pad", old.builder.getDenseI64ArrayAttr(pad));
  if (ArrayRef(sizes) != input.getShape())
    old.operands[0] = tosa::SliceOp::create(
        old.builder, input.clone(sizes), old.operands[0],
        shapeOf(old.builder, SmallVector<int64_t>(sizes.size(), 0)),
        shapeOfSizes(old.builder, sizes));
}

ValueRange upgradeTosaOp(OldOp &old, bool predatesTosa1) {
  static const llvm::StringMap<void (*)(OldOp &)> rules{
      {"tosa.avg_pool2d", averagePool},
      {"tosa.clamp", clamp},
      {"tosa.const", constant},
      {"tosa.const_shape", constant},
      {"tosa.conv2d", convolution},
      {"tosa.conv3d", convolution},
      {"tosa.custom", custom},
      {"tosa.depthwise_conv2d", convolution},
      {"tosa.matmul", matmul},
      {"tosa.mul", multiply},
      {"tosa.negate", negate},
      {"tosa.pad", pad},
      {"tosa.reluN", reluN},
      {"tosa.rescale", rescale},
      {"tosa.reshape", [](OldOp &op) { addShapes(op, {"new_shape"}); }},
      {"tosa.resize", resize},
      {"tosa.slice", [](OldOp &op) { addShapes(op, {"start", "size"}); }},
      {"tosa.tile", [](OldOp &op) { addShapes(op, {"multiples"}); }},
      {"tosa.transpose", transpose},
      {"tosa.transpose_conv2d", transposeConvolution}};
  if (old.name == "tosa.fully_connected")
    return fullyConnected(old);
  upgradeAttributes(old);
  if (auto rule = rules.lookup(old.name))
    rule(old);
  if (predatesTosa1) {
    equalizeRanks(old);
    trimUnreached(old);
  }
  return old.create(old.op->getResultTypes())->getResults();
}

} // namespace tosatv
