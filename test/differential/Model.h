// One function under our semantics, run by our evaluator.
#pragma once

#include "semantics/eval/Evaluator.h"
#include "semantics/translate/Program.h"
#include "test/differential/Array.h"

namespace tosatv::differential {

class Model {
public:
  /// Throws if the function is not supported.
  Model(mlir::func::FuncOp function, Reading reading);

  /// Seeded corner and random arguments, defined or not. With `isTame`, floats
  /// are finite and of modest size.
  std::vector<Arrays> sample(size_t count, bool isTame) const;

  /// How many ways there are to settle the choices that the reading leaves.
  unsigned numChoices() const;
  Inputs inputsFor(const Arrays &arguments, unsigned choice) const;
  bool isDefined(Evaluator &evaluator) const;
  bool isDefined(const Arrays &arguments) const;

  static constexpr uint64_t budget = uint64_t(1) << 36;

  Workspace workspace;
  std::vector<Tensor> parameters;
  Program program;
};

/// Whether `theirs` is a value that `ours` permits. Floats may differ by
/// `tolerance`, as a share of their size or of 1, and transcendentals by a few
/// units in the last place.
bool permits(Sort sort, Datum ours, uint64_t theirs, double tolerance = 0);

std::string describe(Sort sort, uint64_t bits);

} // namespace tosatv::differential
