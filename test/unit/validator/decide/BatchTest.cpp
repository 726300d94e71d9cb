#include "validator/decide/Batch.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Parser/Parser.h"

#include <gtest/gtest.h>

using namespace tosatv;

TEST(Batch, TheTimeLimitBoundsTheComparisonOfUnchangedFunctions) {
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  context.loadDialect<mlir::func::FuncDialect>();
  auto module = mlir::parseSourceString<mlir::ModuleOp>(
      "func.func @f() { return }  func.func @g() { return }", &context);
  std::vector<FunctionPair> functions = selectFunctions(*module, *module, "");
  ASSERT_EQ(functions.size(), 2U);
  for (const FunctionResult &result :
       validateAll(functions, ValidationOptions(), {}))
    EXPECT_EQ(result.verdict, Verdict::Unchanged);

  WorkerLimits spent;
  spent.start = std::chrono::steady_clock::now() - std::chrono::hours(1);
  for (const FunctionResult &result :
       validateAll(functions, ValidationOptions(), spent))
    EXPECT_TRUE(result.timedOut);
}
