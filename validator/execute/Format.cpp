#include "validator/execute/Format.h"

#include "semantics/term/Arithmetic.h"
#include "semantics/translate/Program.h"

#include <cmath>
#include <fmt/format.h>

using namespace mlir;

namespace tosatv {

std::string formatValue(Type type, uint64_t bits) {
  Sort sort = sortOf(type).value_or(Sort::integer(64));
  if (sort.isBool())
    return bits ? "true" : "false";
  if (!sort.isFloat())
    return isUnsigned(type)
               ? std::to_string(bits)
               : std::to_string(llvm::SignExtend64(bits, sort.width));
  double value = toDouble(sort, bits);
  if (!std::isfinite(value))
    return std::isnan(value) ? "NaN" : value < 0 ? "-inf" : "inf";
  if (value == 0)
    return std::signbit(value) ? "-0.0" : "+0.0";
  std::string text = sort.width == 64
                         ? fmt::format("{}", value)
                         : fmt::format("{}", static_cast<float>(value));
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

} // namespace tosatv
