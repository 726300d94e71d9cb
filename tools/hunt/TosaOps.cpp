// Makes the TOSA ops on tensors.

#include "tools/hunt/OpMakers.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/STLExtras.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

using llvm::StringRef;

namespace tosatv::hunt {

static std::string arrayOf(StringRef name, llvm::ArrayRef<int64_t> numbers) {
  return fmt::format("{} = array<i64: {}>", name.str(),
                     fmt::join(numbers, ", "));
}

static std::string nanMode(Draft &d, const Value &x) {
  return fmt::format(
      "nan_mode = #tosa.nan_mode<{}>",
      d.oneIn(2) && x.element.kind == Scalar::Float ? "IGNORE" : "PROPAGATE");
}

static Value zeroPoint(Draft &d, Scalar element) {
  return element == i8 && d.oneIn(2)
             ? d.anyConstant(element, {1})
             : d.constant(element, {1},
                          element.kind == Scalar::Float ? "0.0" : "0");
}

/// An operand that broadcasts with `shape`, which grows to the result's.
static Value partner(Draft &d, Scalar element, Shape &shape) {
  Shape own = shape;
  for (auto [mine, result] : llvm::zip_equal(own, shape))
    if (d.oneIn(4))
      mine = mine == 1 ? result = 2 + d.pick(2) : 1;
  return d.operand(element, own);
}

// Elementwise ops.

static Made unary(Draft &d, StringRef op, const Value &x) {
  return d.emit(op, x, "", x.element, x.shape);
}

static Made binary(Draft &d, StringRef op, const Value &x) {
  if (op == "intdiv" && x.element != i32)
    return {};
  Shape shape = x.shape;
  std::vector operands{x, partner(d, x.element, shape)};
  if (d.oneIn(2))
    std::swap(operands[0], operands[1]);
  std::string attributes;
  Scalar element = op == "equal" || op.starts_with("greater") ? i1 : x.element;
  if (op == "maximum" || op == "minimum")
    attributes = nanMode(d, x);
  if (op == "arithmetic_right_shift")
    attributes = fmt::format("round = {}", d.oneIn(2));
  if (op == "mul") {
    int shift = x.element == i32 ? d.pickFrom({0, 0, 1, 2, 15, 31}) : 0;
    operands.push_back(d.constant(i8, {1}, std::to_string(shift)));
    if (x.element.kind == Scalar::Signed && x.element.bits < 32)
      element = i32;
  }
  return d.emit(op, operands, attributes, element, shape);
}

static Made select(Draft &d, StringRef op, const Value &x) {
  Shape shape = x.shape;
  bool isCondition = x.element == i1 && !d.oneIn(3);
  Scalar element = isCondition ? d.anyScalar() : x.element;
  std::vector operands{isCondition ? x : partner(d, i1, shape),
                       isCondition ? partner(d, element, shape) : x,
                       partner(d, element, shape)};
  if (d.oneIn(2))
    std::swap(operands[1], operands[2]);
  return d.emit(op, operands, "", element, shape);
}

static Made negate(Draft &d, StringRef op, const Value &x) {
  std::vector operands{x, zeroPoint(d, x.element), zeroPoint(d, x.element)};
  return d.emit(op, operands, "", x.element, x.shape);
}

static Made clamp(Draft &d, StringRef op, const Value &x) {
  std::string low = d.literal(x.element), high = d.literal(x.element);
  // A float may be given as its bits.
  auto numberOf = [&](const std::string &text) -> double {
    if (!StringRef(text).starts_with("0x"))
      return std::stod(text);
    return llvm::APFloat(
               x.element == f32   ? llvm::APFloat::IEEEsingle()
               : x.element == f16 ? llvm::APFloat::IEEEhalf()
                                  : llvm::APFloat::BFloat(),
               llvm::APInt(x.element.bits, StringRef(text).substr(2), 16))
        .convertToDouble();
  };
  if (numberOf(low) > numberOf(high))
    std::swap(low, high);
  if (!(numberOf(low) <= numberOf(high)))
    return {};
  std::string attributes =
      fmt::format("min_val = {1} : {0}, max_val = {2} : {0}, {3}",
                  x.element.name.data(), low, high, nanMode(d, x));
  return d.emit(op, x, attributes, x.element, x.shape);
}

static Made cast(Draft &d, StringRef op, const Value &x) {
  return d.emit(op, x, "", d.anyScalar(), x.shape);
}

static Made table(Draft &d, StringRef op, const Value &x) {
  // MLIR's verifier takes a dynamic size here for a mismatch.
  if ((x.element != i8 && x.element != i16) || StringRef(x.type).contains('?'))
    return {};
  Value entries = d.argument(x.element, {x.element == i8 ? 256 : 513});
  return d.emit(op, {x, entries}, "", x.element == i8 ? i8 : i32, x.shape);
}

static Made rescale(Draft &d, StringRef op, const Value &x) {
  if (x.element.bits > 32)
    return {};
  Scalar element = d.pickFrom({i8, i16, i32});
  bool is32 = !d.oneIn(3),
       perChannel = d.oneIn(4) && x.rank() > 0 && !d.hasDynamicSizes;
  int64_t unsignedSide = x.element == i32 || element == i32 ? 0 : d.pick(4);
  Shape channels{perChannel ? x.shape.back() : 1};
  int64_t one = is32 ? 1 << 30 : 1 << 14,
          multiplier = d.pickFrom<int64_t>({one, 1, 2 * one - 1, one + 12345}),
          shift = d.pickFrom({is32 ? 30 : 14, 2, 15, 31, 32, 33, 40, 62});
  std::vector operands{
      x, d.constant(is32 ? i32 : i16, channels, std::to_string(multiplier)),
      d.constant(i8, channels, std::to_string(shift)), zeroPoint(d, x.element),
      zeroPoint(d, element)};
  std::string attributes = fmt::format(
      "scale32 = {}, rounding_mode = #tosa.rounding_mode<{}_ROUND>, "
      "per_channel = {}, input_unsigned = {}, output_unsigned = {}",
      is32, d.oneIn(2) && is32 ? "DOUBLE" : "SINGLE", perChannel,
      unsignedSide == 2, unsignedSide == 3);
  return d.emit(op, operands, attributes, element, x.shape);
}

// Reductions and data movement.

static Made reduce(Draft &d, StringRef op, const Value &x) {
  if (x.rank() == 0)
    return {};
  int64_t axis = d.pick(x.rank());
  std::string attributes = fmt::format("axis = {} : i32", axis);
  if (op.ends_with("max") || op.ends_with("min"))
    attributes += ", " + nanMode(d, x);
  Shape shape = x.shape;
  if (op == "argmax")
    shape.erase(shape.begin() + axis);
  else if (op != "reverse")
    shape[axis] = 1;
  return d.emit(op, x, attributes, op == "argmax" ? i32 : x.element, shape);
}

static Made concat(Draft &d, StringRef op, const Value &x) {
  if (x.rank() == 0)
    return {};
  int64_t axis = d.pick(x.rank());
  Shape shape = x.shape, other = x.shape;
  std::vector operands{x};
  for (int64_t count = d.pick(3); count > 0; --count) {
    other[axis] = 1 + d.pick(3);
    shape[axis] += other[axis];
    bool isFirst = d.oneIn(2);
    Value added = d.operand(x.element, other);
    operands.insert(isFirst ? operands.begin() : operands.end(), added);
  }
  return d.emit(op, operands, fmt::format("axis = {} : i32", axis), x.element,
                shape);
}

static Made pad(Draft &d, StringRef op, const Value &x) {
  if (x.rank() == 0)
    return {};
  Shape shape = x.shape, padding;
  bool isSpatial = !d.oneIn(4) && x.rank() == 4;
  for (int64_t i = 0; i < 2 * x.rank(); ++i) {
    padding.push_back(isSpatial && (i < 2 || i > 5) ? 0
                                                    : d.pickFrom({0, 1, 0, 2}));
    shape[i / 2] += padding.back();
  }
  std::vector operands{x, d.shapeConstant(padding),
                       d.anyConstant(x.element, {1})};
  return d.emit(op, operands, "", x.element, shape);
}

static Made reshape(Draft &d, StringRef op, const Value &x) {
  int64_t count = llvm::product_of(x.shape);
  Shape shape(d.pick(4) + (count > 1), 1);
  for (int64_t factor = 2; count > 1; ++factor)
    for (; count % factor == 0; count /= factor)
      shape[d.pick(std::ssize(shape))] *= factor;
  Shape given = shape;
  if (d.oneIn(3) && !shape.empty())
    given[d.pick(std::ssize(shape))] = -1;
  return d.emit(op, {x, d.shapeConstant(given)}, "", x.element, shape);
}

static Made slice(Draft &d, StringRef op, const Value &x) {
  if (x.rank() == 0)
    return {};
  Shape starts, sizes, shape;
  for (int64_t size : x.shape) {
    starts.push_back(d.oneIn(2) ? d.pick(size) : 0);
    int64_t rest = size - starts.back();
    shape.push_back(d.oneIn(2) ? 1 + d.pick(rest) : rest);
    sizes.push_back(d.oneIn(3) && d.hasDynamicSizes && shape.back() == rest
                        ? -1
                        : shape.back());
  }
  std::vector operands{x, d.shapeConstant(starts), d.shapeConstant(sizes)};
  return d.emit(op, operands, "", x.element, shape);
}

static Made tile(Draft &d, StringRef op, const Value &x) {
  if (x.rank() == 0)
    return {};
  Shape shape = x.shape, multiples;
  for (int64_t &size : shape)
    size *= multiples.emplace_back(d.pickFrom({1, 2, 1, 3}));
  return d.emit(op, {x, d.shapeConstant(multiples)}, "", x.element, shape);
}

static Made transpose(Draft &d, StringRef op, const Value &x) {
  if (x.rank() == 0)
    return {};
  Shape order = anyPermutation(d, x.rank()), shape;
  for (int64_t from : order)
    shape.push_back(x.shape[from]);
  return d.emit(op, x,
                fmt::format("perms = array<i32: {}>", fmt::join(order, ", ")),
                x.element, shape);
}

static Made gatherOrScatter(Draft &d, StringRef op, const Value &x) {
  if (x.rank() != 3)
    return {};
  Shape some{x.shape[0], 1 + d.pick(x.shape[1]), x.shape[2]};
  Value indices = d.argument(i32, {some[0], some[1]});
  if (op == "gather")
    return d.emit(op, {x, indices}, "", x.element, some);
  return d.emit(op, {x, indices, d.operand(x.element, some)}, "", x.element,
                x.shape);
}

// Ops with windows and sums of products.

static bool isMultiplied(Scalar element) {
  return element == i8 || element == f32 || element == f16;
}

static Made matmul(Draft &d, StringRef op, const Value &x) {
  if (x.rank() != 3 || !isMultiplied(x.element))
    return {};
  int64_t width = 1 + d.pick(3);
  std::vector operands{x, d.operand(x.element, {x.shape[0], x.shape[2], width}),
                       zeroPoint(d, x.element), zeroPoint(d, x.element)};
  return d.emit(op, operands, "", x.element == i8 ? i32 : x.element,
                {x.shape[0], x.shape[1], width});
}

namespace {

struct Window {
  /// Over the axes between the first and the last.
  Window(Draft &d, const Value &x, bool mayDilate) : shape(x.shape) {
    for (int64_t &size :
         llvm::MutableArrayRef(shape).drop_front().drop_back()) {
      int64_t length = kernel.emplace_back(1 + d.pick(3));
      dilation.push_back(mayDilate && d.oneIn(4) ? 2 : 1);
      size += pad.emplace_back(d.oneIn(2) ? d.pick(length) : 0);
      size += pad.emplace_back(d.oneIn(2) ? d.pick(length) : 0);
      size -= (length - 1) * dilation.back() + 1;
      stride.push_back(d.oneIn(2) && size % 2 == 0 ? 2 : 1);
      size = size < 0 ? 0 : size / stride.back() + 1;
    }
  }
  std::string attributes() const {
    return arrayOf("pad", pad) + ", " + arrayOf("stride", stride);
  }

  Shape shape, kernel, stride, dilation, pad;
};

} // namespace

static Made pool(Draft &d, StringRef op, const Value &x) {
  if (x.rank() != 4 ||
      (x.element.kind == Scalar::Signed && x.element.bits > 16))
    return {};
  Window window(d, x, /*mayDilate=*/false);
  std::string attributes =
      window.attributes() + ", " + arrayOf("kernel", window.kernel);
  std::vector operands{x};
  if (op == "max_pool2d") {
    attributes += ", " + nanMode(d, x);
  } else {
    attributes += x.element.kind == Scalar::Float ? ", acc_type = f32"
                                                  : ", acc_type = i32";
    operands.insert(operands.end(),
                    {zeroPoint(d, x.element), zeroPoint(d, x.element)});
  }
  return d.emit(op, operands, attributes, x.element, window.shape);
}

static Made convolution(Draft &d, StringRef op, const Value &x) {
  if (x.rank() != (op == "conv3d" ? 5 : 4) || !isMultiplied(x.element))
    return {};
  Window window(d, x, /*mayDilate=*/true);
  Shape shape = window.shape, weights = window.kernel;
  std::string attributes =
      window.attributes() + ", " + arrayOf("dilation", window.dilation);
  shape.back() = 1 + d.pick(2);
  weights.push_back(x.shape.back());
  if (op == "depthwise_conv2d") {
    weights.push_back(shape.back());
    shape.back() *= x.shape.back();
  } else {
    weights.insert(weights.begin(), shape.back());
  }
  if (op == "transpose_conv2d") {
    for (int64_t i : {0, 1}) {
      window.stride[i] = 1 + d.pick(3);
      window.pad[2 * i] *= d.pickFrom({1, -1});
      window.pad[2 * i + 1] *= d.pickFrom({1, -1});
      shape[i + 1] = (x.shape[i + 1] - 1) * window.stride[i] +
                     window.kernel[i] + window.pad[2 * i] +
                     window.pad[2 * i + 1];
    }
    attributes = arrayOf("out_pad", window.pad) + ", " +
                 arrayOf("stride", window.stride);
  }
  Scalar element = x.element == i8 ? i32 : x.element;
  // MLIR's verifier needs the size of a transposed kernel.
  bool isFixed = op == "transpose_conv2d" && d.hasDynamicSizes;
  std::vector operands{x,
                       isFixed ? d.anyConstant(x.element, weights)
                               : d.operand(x.element, weights),
                       d.operand(element, {d.oneIn(4) ? 1 : shape.back()}),
                       zeroPoint(d, x.element), zeroPoint(d, x.element)};
  return d.emit(op, operands, attributes + ", acc_type = " + element.name.str(),
                element, shape);
}

static Made resize(Draft &d, StringRef op, const Value &x) {
  if (x.rank() != 4 || !isMultiplied(x.element))
    return {};
  bool isBilinear = d.oneIn(2);
  Shape shape = x.shape, scale, offset, border;
  for (int64_t i : {1, 2}) {
    int64_t up = d.pickFrom({1, 2, 4, 3}), down = d.pickFrom({1, 2, 1, 3});
    scale.append({up, down});
    offset.push_back(d.pickFrom({0, -1, 0, 1}));
    // The border makes the division exact.
    int64_t span = (shape[i] - 1) * up - offset.back(),
            end = span + d.pickFrom<int64_t>({0, up - 1});
    shape[i] = end < 0 ? 0 : end / down + 1;
    border.push_back((shape[i] - 1) * down - span);
  }
  std::vector operands{x, d.shapeConstant(scale), d.shapeConstant(offset),
                       d.shapeConstant(border)};
  return d.emit(op, operands,
                fmt::format("mode = #tosa.resize_mode<{}>",
                            isBilinear ? "BILINEAR" : "NEAREST_NEIGHBOR"),
                isBilinear && x.element == i8 ? i32 : x.element, shape);
}

llvm::ArrayRef<OpMaker> tosaMakers() {
  static constexpr OpMaker makers[] = {
      {"tosa.abs", numbers, unary},
      {"tosa.add", numbers, binary},
      {"tosa.argmax", numbers, reduce},
      {"tosa.arithmetic_right_shift", integers, binary},
      {"tosa.avg_pool2d", numbers, pool},
      {"tosa.bitwise_and", integers, binary},
      {"tosa.bitwise_not", integers, unary},
      {"tosa.bitwise_or", integers, binary},
      {"tosa.bitwise_xor", integers, binary},
      {"tosa.cast", any, cast},
      {"tosa.ceil", floats, unary},
      {"tosa.clamp", any & ~bools, clamp},
      {"tosa.clz", integers, unary},
      {"tosa.concat", any, concat, "tosa.slice"},
      {"tosa.conv2d", numbers, convolution},
      {"tosa.conv3d", numbers, convolution},
      {"tosa.cos", floats, unary},
      {"tosa.depthwise_conv2d", numbers, convolution},
      {"tosa.equal", numbers, binary, "tosa.select"},
      {"tosa.erf", floats, unary},
      {"tosa.exp", floats, unary, "tosa.log"},
      {"tosa.floor", floats, unary},
      {"tosa.gather", numbers, gatherOrScatter},
      {"tosa.greater", numbers, binary, "tosa.select tosa.logical_not"},
      {"tosa.greater_equal", numbers, binary},
      {"tosa.identity", any, unary},
      {"tosa.intdiv", integers, binary},
      {"tosa.log", floats, unary, "tosa.exp"},
      {"tosa.logical_and", bools, binary},
      {"tosa.logical_left_shift", integers, binary},
      {"tosa.logical_not", bools, unary, "tosa.select"},
      {"tosa.logical_or", bools, binary},
      {"tosa.logical_right_shift", integers, binary},
      {"tosa.logical_xor", bools, binary},
      {"tosa.matmul", numbers, matmul},
      {"tosa.max_pool2d", numbers, pool},
      {"tosa.maximum", numbers, binary},
      {"tosa.minimum", numbers, binary},
      {"tosa.mul", numbers, binary},
      {"tosa.negate", numbers, negate},
      {"tosa.pad", any, pad,
       "tosa.slice tosa.conv2d tosa.depthwise_conv2d tosa.max_pool2d "
       "tosa.avg_pool2d"},
      {"tosa.pow", floats, binary},
      {"tosa.reciprocal", floats, unary},
      {"tosa.reduce_all", bools, reduce},
      {"tosa.reduce_any", bools, reduce},
      {"tosa.reduce_max", numbers, reduce},
      {"tosa.reduce_min", numbers, reduce},
      {"tosa.reduce_product", numbers, reduce},
      {"tosa.reduce_sum", numbers, reduce},
      {"tosa.rescale", integers, rescale, "tosa.clamp"},
      {"tosa.reshape", any, reshape, "tosa.transpose"},
      {"tosa.resize", numbers, resize},
      {"tosa.reverse", any, reduce},
      {"tosa.rsqrt", floats, unary},
      {"tosa.scatter", numbers, gatherOrScatter},
      {"tosa.select", any, select},
      {"tosa.sigmoid", floats, unary},
      {"tosa.sin", floats, unary},
      {"tosa.slice", any, slice},
      {"tosa.sub", numbers, binary},
      {"tosa.table", integers, table},
      {"tosa.tanh", floats, unary},
      {"tosa.tile", any, tile, "tosa.slice"},
      {"tosa.transpose", any, transpose,
       "tosa.reshape tosa.add tosa.mul tosa.clamp tosa.concat"},
      {"tosa.transpose_conv2d", numbers, convolution}};
  return makers;
}

} // namespace tosatv::hunt
