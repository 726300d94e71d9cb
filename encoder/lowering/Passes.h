// Lowers TOSA to Linalg, tensor, arith and scf, by compiling each op's terms.
#pragma once

#include "semantics/spec/Readings.h"

#include "mlir/IR/BuiltinOps.h"

namespace tosatv {

/// `reading`, with the lowering's choice for each knob that it leaves open.
Reading pinOpenKnobs(Reading reading);

/// Leaves no TOSA op, and only signless integers. On failure it emits an error
/// at the op, and the module is of no further use.
mlir::LogicalResult lowerTosa(mlir::ModuleOp module, const Reading &reading);

/// Registers `lowerTosa` as the pass `tosa-tv-lower`.
void registerLoweringPass();

} // namespace tosatv
