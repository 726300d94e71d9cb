// The arguments and results of a run, held in full.
#pragma once

#include "semantics/eval/Datum.h"
#include "semantics/translate/Program.h"

namespace tosatv {

/// A tensor, or a scalar as one of rank 0.
struct Array {
  mlir::Type element;
  SmallVector<int64_t> shape;
  /// Each element's bits, in row-major order.
  std::vector<uint64_t> bits;

  static constexpr uint64_t maxElements = uint64_t(1) << 28;

  /// Asks for the positions in order. Throws `UserError` if it would be too
  /// large to hold.
  static Array generate(mlir::Type element, ArrayRef<int64_t> shape,
                        function_ref<uint64_t(uint64_t position)> bitsAt);
  static Array of(mlir::Type element, const Input &input);
  /// Fails for constants that are elided or not numbers.
  static std::optional<Array> of(mlir::Attribute constant);

  Sort sort() const { return *sortOf(element); }
  mlir::RankedTensorType type() const {
    return mlir::RankedTensorType::get(shape, element);
  }
  /// With a signless type.
  mlir::DenseElementsAttr attribute() const;
  /// As in "tensor<2xi8> = [1, 2]".
  std::string text() const;
};
using Arrays = std::vector<Array>;

/// Throws `Unsupported` if `type` has a static shape of more elements than
/// `limit`.
void checkSize(mlir::Type type, mlir::Location location,
               uint64_t limit = Array::maxElements);

/// A type or an attribute as MLIR spells it.
template <typename Printable> std::string spell(Printable printable) {
  std::string text;
  llvm::raw_string_ostream(text) << printable;
  return text;
}

} // namespace tosatv
