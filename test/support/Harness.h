// Builds terms over symbols, and compares them with their normal forms.
#pragma once

#include "encoder/smt/Solver.h"
#include "semantics/eval/Evaluator.h"
#include "semantics/term/Builder.h"
#include "semantics/term/Numbers.h"
#include "semantics/term/Print.h"
#include "semantics/term/Table.h"
#include "validator/audit/Audit.h"
#include "validator/normal/Normalizer.h"

#include <gtest/gtest.h>
#include <random>

namespace tosatv {

constexpr Sort i1 = Sort::integer(1), i2 = Sort::integer(2),
               i4 = Sort::integer(4), i8 = Sort::integer(8),
               i16 = Sort::integer(16), i32 = Sort::integer(32),
               i64 = Sort::integer(64);
constexpr Sort f16{Sort::Float, 16, llvm::APFloat::S_IEEEhalf},
    f8{Sort::Float, 8, llvm::APFloat::S_Float8E4M3},
    f8E5M2{Sort::Float, 8, llvm::APFloat::S_Float8E5M2},
    f8FN{Sort::Float, 8, llvm::APFloat::S_Float8E4M3FN},
    f4{Sort::Float, 4, llvm::APFloat::S_Float4E2M1FN};

class Harness {
public:
  explicit Harness(uint64_t seed = 0) : random(seed) {}

  Term scalar(Sort sort);
  /// An index symbol from `low` to `high`.
  Term index(int64_t low, int64_t high);
  Tensor tensor(Sort element, ArrayRef<int64_t> shape);

  Normal normalize(Term term);
  Inputs randomInputs();
  /// Visits each value of the symbols, while `visit` gives true.
  bool forAllInputs(function_ref<bool(const Inputs &)> visit);
  /// Whether Z3 shows that `claim` holds for all values of the symbols.
  bool isValid(Term claim, Terms facts = {});
  /// A term in normal form, as a plain term.
  Term toPlain(Term term);

  /// Whether a term and its normal form agree at each element, on some inputs.
  testing::AssertionResult agreesWithNormalForm(const Tensor &term,
                                                int numInputs);
  /// The same, on every input.
  testing::AssertionResult alwaysAgreesWithNormalForm(const Tensor &term);
  /// Whether the audit finds no fault with the steps so far.
  testing::AssertionResult passesAudit(AuditMode mode = AuditMode::Sample);

  int64_t between(int64_t low, int64_t high) {
    return low + static_cast<int64_t>(random() % (high - low + 1));
  }
  template <typename List> auto pick(const List &list) {
    return *(std::begin(list) + between(0, std::size(list) - 1));
  }

  std::mt19937_64 random;
  Context plain;
  Builder b{plain};
  Simplifier normal;
  Terms symbols;
  TablePool tables;

private:
  Term add(Sort sort, Interval range, ArrayRef<int64_t> shape);
  testing::AssertionResult agreeOn(const Tensor &term, Normal form,
                                   const Inputs &inputs);

  std::vector<Interval> ranges;
  std::vector<SmallVector<int64_t>> shapes;
};

Solver &sharedSolver();

} // namespace tosatv
