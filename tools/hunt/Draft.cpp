#include "tools/hunt/Draft.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

using llvm::APFloat;
using llvm::APInt;
using llvm::ArrayRef;
using llvm::StringRef;

namespace tosatv::hunt {

std::string listOf(ArrayRef<int64_t> numbers) {
  return fmt::format("{}", fmt::join(numbers, ", "));
}

Scalar Draft::anyScalar() {
  if (family == Family::Scalars)
    return pickFrom({i32, i8, i8, i1, i16, i64, index, index, f32, f16, bf16});
  if (family == Family::Structured)
    return pickFrom({i32, i32, i32, f32, f32, f32, i8, i8, f16, i1});
  return pickFrom(
      {i32, f32, i8, i1, i16, f16, bf16, ui8, i64, i32, f32, f32, i8, f32});
}

static std::string floatLiteral(Draft &draft, Scalar element) {
  const llvm::fltSemantics &format = element == f32   ? APFloat::IEEEsingle()
                                     : element == f16 ? APFloat::IEEEhalf()
                                                      : APFloat::BFloat();
  APFloat value(format);
  switch (draft.pick(10)) {
  case 0:
  case 1:
    return draft.pickFrom({"0.0", "0.0", "-0.0"});
  case 2:
  case 3:
    return draft.pickFrom({"1.0", "1.0", "-1.0"});
  case 4:
  case 5:
    return draft.pickFrom({"2.0", "0.5", "3.0", "1.5", "-2.5", "0.1", "-0.75",
                           "127.5", "-128.0", "256.0", "32768.0"});
  case 6:
    value = APFloat::getInf(format, draft.oneIn(2));
    break;
  case 7:
    value = APFloat::getLargest(format, draft.oneIn(2));
    break;
  case 8:
    value = draft.oneIn(2) ? APFloat::getSmallest(format)
                           : APFloat::getQNaN(format);
    break;
  default:
    value = APFloat(format, APInt(element.bits, draft.pick(1 << 16))
                                << (element.bits - 16));
  }
  return fmt::format("0x{:0{}X}", value.bitcastToAPInt().getZExtValue(),
                     element.bits / 4);
}

std::string Draft::literal(Scalar element) {
  if (element.kind == Scalar::Float)
    return floatLiteral(*this, element);
  if (element.kind == Scalar::Bool)
    return pickFrom({"false", "true"});
  unsigned bits = element.bits;
  APInt min = APInt::getSignedMinValue(bits), zero(bits, 0);
  APInt value =
      pickFrom({zero, zero + 1, zero - 1, min, min - 1, zero, zero + 1,
                zero + 2, zero + 3, zero - 2, min + 1, zero + bits - 1});
  if (oneIn(4))
    value = oneIn(2) ? zero + pick(256) - 128 : (zero + 1) << pick(bits);
  return llvm::toString(value, 10, element.kind == Scalar::Signed);
}

Shape Draft::declare(Shape shape) {
  for (int64_t &size : shape)
    if (hasDynamicSizes && pick(5) < 3)
      size = hidden;
  return shape;
}

std::string Draft::typeOf(Scalar element, const Shape &declared) {
  std::string type = "tensor<";
  for (int64_t size : declared)
    type += (size == hidden ? "?" : std::to_string(size)) + "x";
  return type + element.name.str() + ">";
}

static Value scalarOf(Scalar element) {
  return {.name = "",
          .type = element.name.str(),
          .element = element,
          .isTensor = false};
}

Value Draft::plain(Scalar element, const Shape &shape,
                   const Shape &declared) const {
  return family == Family::Scalars ? scalarOf(element)
                                   : tensor(element, shape, declared);
}

Value Draft::withElement(const Value &model, Scalar element) {
  return model.isTensor ? tensor(element, model.shape, model.declared)
                        : scalarOf(element);
}

Value Draft::addArgument(Value value) {
  value.name = fmt::format("%arg{}", arguments.size());
  arguments.push_back(value.name + ": " + value.type);
  return values.emplace_back(value);
}

Value Draft::argument(Scalar element, const Shape &shape) {
  return addArgument(plain(element, shape, declare(shape)));
}

Value Draft::write(StringRef text, Value result) {
  result.name = fmt::format("%{}", lines.size());
  lines.push_back(fmt::format("  {} = {}\n", result.name, text.str()));
  return values.emplace_back(result);
}

static std::string scalarConstant(const Value &value, StringRef literal) {
  return "arith.constant " + literal.str() +
         (value.element == i1 ? "" : " : " + value.type);
}

Value Draft::constant(Scalar element, const Shape &shape, StringRef values) {
  Value value = plain(element, shape, shape);
  std::string contents =
      fmt::format("dense<{}> : {}", values.str(), value.type);
  return write(family == Family::Tosa
                   ? fmt::format("\"tosa.const\"() {{values = {}}} : () -> {}",
                                 contents, value.type)
               : value.isTensor ? "arith.constant " + contents
                                : scalarConstant(value, values),
               value);
}

static std::string elementsOf(Draft &draft, Scalar element,
                              ArrayRef<int64_t> shape) {
  if (shape.empty())
    return draft.literal(element);
  std::vector<std::string> parts(shape.front());
  for (std::string &part : parts)
    part = elementsOf(draft, element, shape.drop_front());
  return "[" + llvm::join(parts, ", ") + "]";
}

Value Draft::anyConstant(Scalar element, const Shape &shape) {
  return constant(element, shape,
                  oneIn(4) ? elementsOf(*this, element, shape)
                           : literal(element));
}

Value Draft::operand(Scalar element, const Shape &shape) {
  std::vector<Value> earlier;
  for (const Value &value : values)
    if (value.element == element && value.shape == shape && value.isTensor)
      earlier.push_back(value);
  if (!earlier.empty() && oneIn(5))
    return anyOf(earlier);
  // TOSA's rewrites are mostly about constants, and Linalg's are not.
  return oneIn(4) == (family == Family::Tosa) ? argument(element, shape)
                                              : anyConstant(element, shape);
}

Value Draft::operandLike(const Value &model) {
  std::vector<Value> earlier;
  for (const Value &value : values)
    if (value.type == model.type && value.shape == model.shape)
      earlier.push_back(value);
  if (!earlier.empty() && oneIn(3))
    return anyOf(earlier);
  if (!model.isTensor)
    return scalar(model.element);
  return model.declared != model.shape || oneIn(3)
             ? addArgument(model)
             : anyConstant(model.element, model.shape);
}

Value Draft::scalar(Scalar element) {
  Value value = scalarOf(element);
  return oneIn(4) ? addArgument(value)
                  : write(scalarConstant(value, literal(element)), value);
}

std::string Draft::size(int64_t value, bool isHidden) {
  if (!isHidden)
    return std::to_string(value);
  Value size = scalarOf(index);
  return (oneIn(2) ? addArgument(size)
                   : write(scalarConstant(size, std::to_string(value)), size))
      .name;
}

Value Draft::empty(Scalar element, const Shape &shape, const Shape &declared) {
  std::vector<std::string> sizes;
  for (auto [actual, shown] : llvm::zip_equal(shape, declared))
    if (shown == hidden)
      sizes.push_back(size(actual, true));
  Value result = tensor(element, shape, declared);
  Value made = write(fmt::format("tensor.empty({}) : {}",
                                 llvm::join(sizes, ", "), result.type),
                     result);
  // No later op may take it for data.
  values.pop_back();
  return made;
}

Value Draft::destination(Scalar element, const Shape &shape, bool isRead) {
  if (oneIn(isRead ? 2 : 3))
    return operand(element, shape);
  Value blank = empty(element, shape, declare(shape));
  if (!isRead && !oneIn(5))
    return blank;
  Value fill = scalar(element);
  return write(fmt::format("linalg.fill ins({}) outs({}) -> {}", fill.typed(),
                           blank.typed(), blank.type),
               blank);
}

Value Draft::shapeConstant(ArrayRef<int64_t> sizes) {
  Value result{.name = "",
               .type = fmt::format("!tosa.shape<{}>", sizes.size()),
               .isTensor = false};
  return write(fmt::format("tosa.const_shape {{values = dense<{}> : "
                           "tensor<{}xindex>}} : () -> {}",
                           sizes.empty() ? "" : "[" + listOf(sizes) + "]",
                           sizes.size(), result.type),
               result);
}

Value Draft::emit(StringRef op, ArrayRef<Value> operands, StringRef attributes,
                  Scalar element, const Shape &shape) {
  std::vector<StringRef> names, types;
  for (const Value &operand : operands) {
    names.push_back(operand.name);
    types.push_back(operand.type);
  }
  Value result = tensor(element, shape, declare(shape));
  return write(fmt::format("\"tosa.{}\"({}) {{{}}} : ({}) -> {}", op.str(),
                           llvm::join(names, ", "), attributes.str(),
                           llvm::join(types, ", "), result.type),
               result);
}

std::string Draft::finish(const Value &result) {
  std::string names = result.name, types = result.type;
  if (Value more = anyOf(values);
      oneIn(6) && more.isTensor == result.isTensor) {
    names += ", " + more.name;
    types += ", " + more.type;
  }
  return fmt::format(
      "func.func @f({0}) -> ({1}) {{\n{2}  return {3} : {1}\n}}\n",
      llvm::join(arguments, ", "), types, llvm::join(lines, ""), names);
}

} // namespace tosatv::hunt
