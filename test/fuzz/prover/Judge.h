// Checks a verdict by running both functions in the oracle.
#pragma once

#include "test/fuzz/prover/Random.h"
#include "validator/result/Result.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace fuzz {

struct Judgement {
  /// Empty, or what is wrong with the verdict and the input that shows it.
  std::string fault;
  /// Whether some run could have shown a fault.
  bool isChecked = false;
  /// If none could, why not.
  std::string obstacle;
};

/// `bound` is the greatest size and trip count that `bounded` covers.
Judgement judge(mlir::func::FuncOp before, mlir::func::FuncOp after,
                const tosatv::FunctionResult &result, int64_t bound,
                Random &random);

} // namespace fuzz
