#include "validator/execute/Npy.h"

#include "semantics/eval/Shapes.h"
#include "semantics/term/Arithmetic.h"
#include "validator/execute/Format.h"
#include "validator/result/Result.h"

#include <fmt/ranges.h>

using namespace mlir;
using llvm::createStringError;

namespace tosatv {

namespace {

/// The Python dictionary at the start of a file.
class Header {
public:
  bool parse(StringRef text);

  StringRef descr;
  std::optional<bool> isFortran;
  std::optional<SmallVector<int64_t>> shape;

private:
  bool take(StringRef token) {
    rest = rest.ltrim();
    return rest.consume_front(token);
  }
  StringRef takeString();
  bool takeShape();

  StringRef rest;
};

} // namespace

StringRef Header::takeString() {
  StringRef text;
  for (StringRef quote : {"'", "\""})
    if (text.empty() && take(quote))
      std::tie(text, rest) = rest.split(quote);
  return text;
}

bool Header::takeShape() {
  constexpr size_t maxRank = 64;
  shape.emplace();
  if (!take("("))
    return false;
  while (!take(")")) {
    int64_t size = 0;
    if (rest.consumeInteger(10, size) || size < 0 || shape->size() == maxRank)
      return false;
    shape->push_back(size);
    if (!take(","))
      return take(")");
  }
  return true;
}

bool Header::parse(StringRef text) {
  rest = text;
  if (!take("{"))
    return false;
  while (!take("}")) {
    StringRef key = takeString();
    if (!take(":"))
      return false;
    if (key == "descr")
      descr = takeString();
    else if (key == "fortran_order" && take("True"))
      isFortran = true;
    else if (key == "fortran_order" && take("False"))
      isFortran = false;
    else if (key != "shape" || !takeShape())
      return false;
    if (!take(",") && !rest.starts_with("}"))
      return false;
  }
  return rest.trim().empty() && !descr.empty() && isFortran && shape;
}

static Type typeOfCode(StringRef code, MLIRContext *context) {
  mlir::Builder b(context);
  for (unsigned bytes : {1, 2, 4, 8}) {
    if (code == fmt::format("i{}", bytes))
      return b.getIntegerType(8 * bytes);
    if (code == fmt::format("u{}", bytes))
      return b.getIntegerType(8 * bytes, /*isSigned=*/false);
  }
  return llvm::StringSwitch<Type>(code)
      .Case("b1", b.getI1Type())
      .Case("f2", b.getF16Type())
      .Case("f4", b.getF32Type())
      .Case("f8", b.getF64Type())
      .Default({});
}

static uint64_t numberIn(StringRef bytes, bool isBigEndian) {
  uint64_t number = 0;
  for (size_t i = 0; i < bytes.size(); ++i)
    number = number << 8 |
             bytes.bytes_begin()[isBigEndian ? i : bytes.size() - 1 - i];
  return number;
}

llvm::Expected<Array> readNpy(StringRef bytes, MLIRContext *context) {
  if (!bytes.consume_front(npyMagic))
    return createStringError("it is not a NumPy file");
  if (!bytes.empty() && (bytes[0] < 1 || bytes[0] > 3))
    return createStringError("its version of the NumPy format is unknown");
  size_t prefix = bytes.starts_with("\x01") ? 4 : 6;
  size_t end = prefix + numberIn(bytes.slice(2, prefix), false);
  if (bytes.size() < end)
    return createStringError("it is cut off in its header");
  Header header;
  if (!header.parse(bytes.slice(prefix, end)))
    return createStringError("its header does not describe a plain array");
  Type element = typeOfCode(header.descr.drop_front(), context);
  if (!element || !StringRef("<>|=").contains(header.descr[0]))
    return createStringError("its type '" + validText(header.descr) +
                             "' is not a bool, an integer or a float");

  StringRef data = bytes.drop_front(end);
  ArrayRef<int64_t> shape = *header.shape;
  uint64_t stride = llvm::divideCeil(element.getIntOrFloatBitWidth(), 8),
           size = llvm::SaturatingMultiply(countOf(shape), stride);
  if (data.size() != size)
    return createStringError(fmt::format(
        "it is {}: its shape needs {} bytes of data, and it has {}",
        data.size() < size ? "cut off" : "too long", size, data.size()));
  SmallVector<int64_t> reversed(llvm::reverse(shape));
  return Array::generate(element, shape, [&](uint64_t position) -> uint64_t {
    if (*header.isFortran) {
      SmallVector<int64_t> index = indexAt(position, shape);
      std::reverse(index.begin(), index.end());
      position = positionOf(index, reversed);
    }
    uint64_t bits = numberIn(data.substr(position * stride, stride),
                             header.descr[0] == '>');
    return element.isInteger(1) ? bits != 0 : bits;
  });
}

Type npyTypeOf(Type element) {
  MLIRContext *context = element.getContext();
  Sort sort = *sortOf(element);
  if (sort.isFloat())
    return element.isF16() || element.isF64() ? element
                                              : Float32Type::get(context);
  if (sort.isBool())
    return IntegerType::get(context, 1);
  return IntegerType::get(
      context, std::max<unsigned>(llvm::PowerOf2Ceil(sort.width), 8),
      isUnsigned(element) ? IntegerType::Unsigned : IntegerType::Signless);
}

/// The nearest number in another type of the same kind.
static uint64_t convertBits(uint64_t bits, Sort from, Sort to,
                            bool isUnsigned) {
  if (from == to)
    return bits;
  if (from.isFloat())
    return fromDouble(to, toDouble(from, bits));
  return (isUnsigned ? bits : llvm::SignExtend64(bits, from.width)) & to.mask();
}

llvm::Expected<Array> convertNpy(Array array, Type element) {
  if (array.element != npyTypeOf(element))
    return createStringError("it holds " + spell(array.element) + ", not " +
                             spell(npyTypeOf(element)));
  Sort from = array.sort(), to = *sortOf(element);
  bool zeroExtends = isUnsigned(element);
  for (uint64_t &bits : array.bits) {
    uint64_t converted = convertBits(bits, from, to, zeroExtends);
    if (!isSame(from, bits, convertBits(converted, to, from, zeroExtends)))
      return createStringError("it holds " + formatValue(array.element, bits) +
                               ", which is not a value of " + spell(element));
    bits = converted;
  }
  array.element = element;
  return array;
}

std::string writeNpy(const Array &array) {
  Type kept = npyTypeOf(array.element);
  Sort from = array.sort(), to = *sortOf(kept);
  size_t stride = llvm::divideCeil(to.width, 8);
  bool zeroExtends = isUnsigned(kept);
  std::string header = fmt::format(
      "{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
      stride == 1 ? '|' : '<',
      to.isFloat()  ? 'f'
      : to.isBool() ? 'b'
      : zeroExtends ? 'u'
                    : 'i',
      stride, fmt::join(array.shape, ", "), array.shape.size() == 1 ? "," : "");
  // The data start at a multiple of 64 bytes.
  size_t used = npyMagic.size() + 4 + header.size() + 1;
  header += std::string(llvm::alignTo(used, 64) - used, ' ') + "\n";

  std::string bytes = npyMagic.str();
  auto append = [&](uint64_t number, size_t count) {
    for (size_t i = 0; i < count; ++i)
      bytes += static_cast<char>(number >> 8 * i);
  };
  append(/*number=*/1, 2); // Version 1.0.
  append(header.size(), 2);
  bytes += header;
  for (uint64_t bits : array.bits)
    append(convertBits(bits, from, to, zeroExtends), stride);
  return bytes;
}

} // namespace tosatv
