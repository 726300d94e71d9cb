// How elided constants are told apart.
#pragma once

#include "mlir/IR/BuiltinAttributes.h"

namespace tosatv {

/// The name and type of an elided constant, which is all that two files can
/// agree on. Empty for any other attribute.
std::string elidedKeyOf(mlir::Attribute attribute);

} // namespace tosatv
