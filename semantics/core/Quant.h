// Quantized types.
#pragma once

#include "mlir/Dialect/Quant/IR/QuantTypes.h"

#include <map>

namespace tosatv {

/// The parameters of a uniform quantization, however its type spells them.
struct Quantization {
  bool operator==(const Quantization &) const = default;

  struct Blocks {
    bool operator==(const Blocks &) const = default;
    int64_t size, count;
  };
  /// For each dimension along which they vary.
  std::map<int64_t, Blocks> blocks;
  /// For each block, in row-major order.
  std::vector<double> scales;
  std::vector<int64_t> zeroPoints;
};

/// Fails for a type that is not uniform.
std::optional<Quantization> quantizationOf(mlir::quant::QuantizedType type);

} // namespace tosatv
