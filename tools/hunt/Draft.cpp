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

void Draft::follow(std::vector<unsigned> &choices, std::mt19937_64 *random) {
  this->choices = &choices;
  this->random = random;
  position = 0;
}

int64_t Draft::pick(int64_t count) {
  if (position == choices->size())
    choices->push_back(random ? (*random)() % count : 0);
  return (*choices)[position++] % count;
}

Scalar Draft::anyScalar() {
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

std::string Draft::typeOf(Scalar element, const Shape &shape,
                          bool mayHideSizes) {
  std::string type = "tensor<";
  for (int64_t size : shape) {
    // It picks either way, so that later picks keep their places.
    bool hides = mayHideSizes && !oneIn(3) && hasDynamicSizes;
    type += (hides ? "?" : std::to_string(size)) + "x";
  }
  return type + element.name.str() + ">";
}

Value Draft::argument(Scalar element, const Shape &shape) {
  Value value{fmt::format("%arg{}", arguments.size()),
              typeOf(element, shape, true), element, shape};
  arguments.push_back(value.name + ": " + value.type);
  return values.emplace_back(value);
}

std::string Draft::define(StringRef op, ArrayRef<Value> operands,
                          StringRef attributes, StringRef type) {
  std::vector<StringRef> names, types;
  for (const Value &operand : operands) {
    names.push_back(operand.name);
    types.push_back(operand.type);
  }
  std::string name = fmt::format("%{}", lines.size());
  lines.push_back(fmt::format("  {} = \"tosa.{}\"({}) {{{}}} : ({}) -> {}\n",
                              name, op.str(), llvm::join(names, ", "),
                              attributes.str(), llvm::join(types, ", "),
                              type.str()));
  return name;
}

Value Draft::constant(Scalar element, const Shape &shape, StringRef values) {
  std::string type = typeOf(element, shape, false);
  return {define("const", {},
                 fmt::format("values = dense<{}> : {}", values.str(), type),
                 type),
          type, element, shape};
}

static std::string listOf(Draft &draft, Scalar element,
                          ArrayRef<int64_t> shape) {
  if (shape.empty())
    return draft.literal(element);
  std::vector<std::string> parts(shape.front());
  for (std::string &part : parts)
    part = listOf(draft, element, shape.drop_front());
  return "[" + llvm::join(parts, ", ") + "]";
}

Value Draft::anyConstant(Scalar element, const Shape &shape) {
  return constant(element, shape,
                  oneIn(4) ? listOf(*this, element, shape) : literal(element));
}

Value Draft::operand(Scalar element, const Shape &shape) {
  int64_t source = pick(6);
  if (source == 5)
    for (const Value &value : values)
      if (value.element == element && value.shape == shape)
        return value;
  return source == 0 || source == 5 ? argument(element, shape)
                                    : anyConstant(element, shape);
}

Value Draft::shapeConstant(ArrayRef<int64_t> sizes) {
  std::string type = fmt::format("!tosa.shape<{}>", sizes.size());
  std::string list =
      sizes.empty() ? "" : fmt::format("[{}]", fmt::join(sizes, ", "));
  return {define("const_shape", {},
                 fmt::format("values = dense<{}> : tensor<{}xindex>", list,
                             sizes.size()),
                 type),
          type,
          i64,
          {}};
}

Value Draft::emit(StringRef op, ArrayRef<Value> operands, StringRef attributes,
                  Scalar element, const Shape &shape) {
  std::string type = typeOf(element, shape, true);
  return values.emplace_back(
      Value{define(op, operands, attributes, type), type, element, shape});
}

std::string Draft::finish(const Value &result) const {
  return fmt::format("func.func @f({0}) -> {1} {{\n{2}  return {3} : {1}\n}}\n",
                     llvm::join(arguments, ", "), result.type,
                     llvm::join(lines, ""), result.name);
}

} // namespace tosatv::hunt
