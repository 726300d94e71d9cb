// The casts of the quant dialect. A quantized value is its stored integer.

#include "semantics/core/Quant.h"

#include "semantics/core/Arith.h"
#include "semantics/term/Arithmetic.h"

#include "mlir/Dialect/Quant/IR/Quant.h"

using namespace mlir;

namespace tosatv {

std::optional<Quantization> quantizationOf(quant::QuantizedType type) {
  Quantization result;
  if (auto whole = dyn_cast<quant::UniformQuantizedType>(type)) {
    result.scales = {whole.getScale()};
    result.zeroPoints = {whole.getZeroPoint()};
  } else if (auto axis = dyn_cast<quant::UniformQuantizedPerAxisType>(type)) {
    result.scales = axis.getScales();
    result.zeroPoints = axis.getZeroPoints();
    if (result.scales.size() > 1)
      result.blocks[axis.getQuantizedDimension()] = {1,
                                                     std::ssize(result.scales)};
  } else if (auto blocked =
                 dyn_cast<quant::UniformQuantizedSubChannelType>(type)) {
    ArrayRef<int64_t> counts = blocked.getScales().getType().getShape();
    for (auto [d, size] : blocked.getBlockSizeInfo())
      if (d >= std::ssize(counts) || counts[d] > 1)
        result.blocks[d] = {size, d < std::ssize(counts) ? counts[d] : 0};
    for (const APFloat &scale : blocked.getScales().getValues<APFloat>())
      result.scales.push_back(FloatAttr::getValueAsDouble(scale));
    // MLIR prints and normalizes these as signed, whatever the storage is.
    for (const APInt &point : blocked.getZeroPoints().getValues<APInt>())
      result.zeroPoints.push_back(point.getSExtValue());
  } else {
    return std::nullopt;
  }
  return result;
}

/// How many blocks lie along each dimension on which the parameters depend.
static Shape countBlocks(Translator &b, const Quantization &given,
                         Indices shape) {
  Shape counts;
  for (auto [d, blocks] : given.blocks) {
    if (std::cmp_greater_equal(d, shape.size()) || blocks.count == 0)
      b.unsupported("a quantized dimension that the tensor or its scales lack");
    counts.push_back(b.index(blocks.count));
    b.require(eq(shape[d], blocks.count * blocks.size),
              "a quantized tensor must have a block for each of its scales");
  }
  return counts;
}

/// Maps `convert` over the operand of `op`, with each element's scale and zero
/// point in the expressed type.
static Tensor
mapQuantized(Translator &b, auto op,
             function_ref<Term(Term x, Term scale, Term zeroPoint)> convert) {
  quant::QuantizedType type = op.getQuantizedType();
  std::optional<Quantization> given = quantizationOf(type);
  if (!given)
    b.unsupported("a quantized type that is not uniform");
  Sort expressed = *sortOf(type.getExpressedType()), stored = *sortOf(type);
  Tensor input = b[op.getInput()];
  Shape counts = countBlocks(b, *given, input.shape);
  std::vector<uint64_t> scales, zeroPoints;
  for (auto [scale, point] :
       llvm::zip_equal(given->scales, given->zeroPoints)) {
    if (!llvm::isIntN(stored.width, point) &&
        !llvm::isUIntN(stored.width, point))
      b.unsupported("a zero point that the storage type cannot hold");
    scales.push_back(b.real(expressed, scale).payload());
    zeroPoints.push_back(point & stored.mask());
  }
  auto element = [&](Indices i) {
    Terms block;
    for (auto [d, blocks] : given->blocks)
      block.push_back(i[d] / blocks.size);
    auto lookUp = [&](Sort sort, ArrayRef<uint64_t> values) {
      return llvm::all_equal(values)
                 ? b.context.bits(sort, values[0])
                 : read(b.context.table(b.workspace.tables.copy(
                            sort, std::ssize(values), values)),
                        flatten(b.context, block, counts));
    };
    return convert(input.data.sort().isTensor() ? input(i) : input.data,
                   lookUp(expressed, scales),
                   tosatv::convert(type.isSigned() ? Op::SIToFP : Op::UIToFP,
                                   lookUp(stored, zeroPoints), expressed));
  };
  return input.data.sort().isTensor() ? b.tensor(input.shape, element)
                                      : Tensor{element({}), {}};
}

static Tensor dequantize(Translator &b, quant::DequantizeCastOp op) {
  Op toFloat = op.getQuantizedType().isSigned() ? Op::SIToFP : Op::UIToFP;
  return mapQuantized(b, op, [&](Term x, Term scale, Term zeroPoint) {
    return (convert(toFloat, x, scale.sort()) - zeroPoint) * scale;
  });
}

/// The value is converted before it is clamped, so that one which the storage
/// type cannot hold gives poison.
static Tensor quantize(Translator &b, quant::QuantizeCastOp op) {
  quant::QuantizedType type = op.getQuantizedType();
  Sort stored = *sortOf(type);
  return mapQuantized(b, op, [&](Term x, Term scale, Term zeroPoint) {
    Term value = x / scale + zeroPoint;
    value = select(b.chooses(Knob::QuantizeToNearest, /*likely=*/false),
                   round(value, llvm::RoundingMode::NearestTiesToEven), value);
    Term whole = toInteger(value, stored, !type.isSigned());
    Term low = like(whole, type.getStorageTypeMin()),
         high = like(whole, type.getStorageTypeMax());
    return type.isSigned() ? min(max(whole, low), high)
                           : umin(umax(whole, low), high);
  });
}

void addQuantOps(OpTable &ops) {
  StringRef section = "quant dialect";
  ops.add(section, dequantize).limit = "each step rounds to nearest";
  ops.add(section, quantize).limit =
      "the quotient and the sum round to nearest";
  ops.add(section, [](Translator &b, quant::StorageCastOp op) {
    return b[op.getInput()];
  });
}

} // namespace tosatv
