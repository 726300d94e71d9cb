// NumPy's file format for one array.
#pragma once

#include "validator/execute/Array.h"

namespace tosatv {

constexpr llvm::StringLiteral npyMagic = "\x93NUMPY";

/// Reads versions 1 to 3, in either byte order and either layout.
llvm::Expected<Array> readNpy(llvm::StringRef bytes,
                              mlir::MLIRContext *context);
std::string writeNpy(const Array &array);

/// The type that a file keeps `element` in. NumPy lacks some types: an integer
/// takes the next wider one, and a float takes f32.
mlir::Type npyTypeOf(mlir::Type element);
/// An array from a file, as `element`. Fails unless the file has the type that
/// keeps `element`, and each value is exactly one of `element`.
llvm::Expected<Array> convertNpy(Array array, mlir::Type element);

} // namespace tosatv
