// Evaluates terms with real numbers for floats, only as far as it is asked to.
// It takes terms as their semantics wrote them, and normal forms too.
#pragma once

#include "semantics/eval/Rows.h"
#include "validator/real/RealOperators.h"

namespace tosatv {

/// What a term means beyond its operators.
struct RealWorld {
  /// Symbols have these values, which must outlive it. Nothing else is known.
  static RealWorld of(const Inputs &inputs, Slack slack);

  Slack slack = Slack::None;
  /// Gives a symbol or an opaque term its value, at an index if it is a tensor.
  std::function<RealValue(Term leaf, ArrayRef<int64_t> index)> valueOf;
  /// What an opaque term stands for, or null. For a tensor that is a map, whose
  /// bounds do not count.
  std::function<Term(Term opaque)> formulaOf = nullptr;
  /// Applied to each float element of a map.
  std::function<Ball(Term map, Ball element)> adjust = nullptr;
  /// Then no value is poison, and a read behind a false condition may be out of
  /// bounds.
  bool isInNormalForm = false;
};

/// Each method throws `OverBudget` once `fuel` is spent.
class RealEvaluator {
public:
  RealEvaluator(RealWorld world, Work fuel);
  ~RealEvaluator();

  /// A scalar, or an element of a tensor. A read out of bounds is unknown.
  RealValue at(Term term, ArrayRef<int64_t> index = {});
  /// Whether a status, or a condition in normal form, passes, if that is sure.
  std::optional<bool> passes(Term check);
  /// The sizes that `shape` has, if they are certain.
  std::optional<SmallVector<int64_t>> sizesOf(ArrayRef<Term> shape);
  /// Gives a free variable its value.
  void set(Term variable, RealValue value);

  Work spent() const;

private:
  class Machine;
  std::unique_ptr<Machine> machine;
};

/// Calls `visit` on each index below `bounds`, in lexicographic order, while it
/// gives true. It also gets the first dimension that has changed.
bool forEachIndex(ArrayRef<int64_t> bounds,
                  function_ref<bool(ArrayRef<int64_t>, size_t)> visit);

} // namespace tosatv
