#include "semantics/spec/Tolerance.h"

#include <cmath>

namespace tosatv {

llvm::Error Tolerance::add(llvm::StringRef text) {
  if (text == "spec") {
    followsSpec = true;
    return llvm::Error::success();
  }
  llvm::StringRef number = text;
  std::optional<double> &bound =
      number.consume_back_insensitive("ulp") ? ulps : absolute;
  double value = 0;
  if (number.getAsDouble(value) || !std::isfinite(value) || value < 0)
    return llvm::createStringError(
        "a tolerance must be like 4ulp, 1e-5 or spec, and not '" + text + "'");
  bound = std::max(bound.value_or(0), value);
  return llvm::Error::success();
}

} // namespace tosatv
