// The pass `simplify`, with the fault that the variable PLANT names.

#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

#include <csignal>

using namespace mlir;

namespace {

/// Sound: max(x, x) is x.
struct MaximumOfSelf : OpRewritePattern<tosa::MaximumOp> {
  using OpRewritePattern::OpRewritePattern;
  LogicalResult matchAndRewrite(tosa::MaximumOp op,
                                PatternRewriter &rewriter) const override {
    if (op.getInput1() != op.getInput2())
      return failure();
    rewriter.replaceOp(op, op.getInput1());
    return success();
  }
};

/// Unsound: x - y becomes x + y.
struct SubToAdd : OpRewritePattern<tosa::SubOp> {
  using OpRewritePattern::OpRewritePattern;
  LogicalResult matchAndRewrite(tosa::SubOp op,
                                PatternRewriter &rewriter) const override {
    rewriter.replaceOpWithNewOp<tosa::AddOp>(op, op.getType(), op.getInput1(),
                                             op.getInput2());
    return success();
  }
};

/// Unsound: x - y becomes x.
struct DropSub : OpRewritePattern<tosa::SubOp> {
  using OpRewritePattern::OpRewritePattern;
  LogicalResult matchAndRewrite(tosa::SubOp op,
                                PatternRewriter &rewriter) const override {
    if (op.getInput1().getType() != op.getType())
      return failure();
    rewriter.replaceOp(op, op.getInput1());
    return success();
  }
};

struct SimplifyPass : PassWrapper<SimplifyPass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(SimplifyPass)

  StringRef getArgument() const override { return "simplify"; }

  void runOnOperation() override {
    const char *variable = std::getenv("PLANT");
    StringRef plant = variable ? variable : "";
    RewritePatternSet patterns(&getContext());
    patterns.add<MaximumOfSelf>(&getContext());
    if (plant == "add")
      patterns.add<SubToAdd>(&getContext());
    if (plant == "drop")
      patterns.add<DropSub>(&getContext());
    if (failed(applyPatternsGreedily(getOperation(), std::move(patterns))))
      return signalPassFailure();

    getOperation()->walk([&](tosa::SubOp op) {
      if (plant == "crash")
        std::raise(SIGSEGV);
      if (plant == "invalid")
        op->eraseOperand(1);
      if (plant == "fail") {
        op.emitError("will not subtract");
        signalPassFailure();
      }
    });
  }
};

} // namespace

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "planted", "1",
          [] { PassRegistration<SimplifyPass>(); }};
}
