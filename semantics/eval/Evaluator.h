// Evaluates closed terms on concrete inputs, only as far as it is asked to.
#pragma once

#include "semantics/eval/Rows.h"

#include <memory>

namespace tosatv {

/// Each method throws `OverBudget` once the budget is spent.
class Evaluator {
public:
  /// `budget` counts operations on elements, at very roughly a nanosecond each.
  /// `inputs` must outlive the evaluator. So must `exact`, a run on the same
  /// inputs that supplies each tensor which no transcendental bears on.
  Evaluator(const Inputs &inputs, uint64_t budget, Latitude latitude = {},
            Evaluator *exact = nullptr);
  ~Evaluator();

  Datum scalar(Term term);
  Datum element(Term tensor, ArrayRef<int64_t> index);

  /// Visits a scalar, or each element of a tensor of `shape`.
  void forEachElement(Term term, ArrayRef<int64_t> shape,
                      function_ref<void(Datum)> visit);

  /// A hash of those elements, in whatever order. All NaNs count as one.
  uint64_t fingerprint(Term term, ArrayRef<int64_t> shape);

  /// Prepares for `checks` and `results` to be asked for. If they rest on many
  /// large tensors, this takes far less memory than computing those on demand.
  void sweep(ArrayRef<Term> checks, ArrayRef<Term> results);

  uint64_t spent() const;

  /// Calls `visit` with the symbol, first position and length of each stretch
  /// of the tensor inputs that was looked at.
  void
  forEachInputRead(function_ref<void(size_t, uint64_t, size_t)> visit) const;

private:
  class Machine;
  std::unique_ptr<Machine> machine;
};

} // namespace tosatv
