// Checks our evaluator against the expected values of IREE's end-to-end tests,
// where a copy of them lies beside the source tree.

#include "DifferentialPaths.inc"
#include "test/differential/Cases.h"
#include "test/differential/Model.h"
#include "validator/refute/Replay.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

#include <filesystem>
#include <gtest/gtest.h>

using namespace mlir;

namespace tosatv::differential {

/// Puts IREE's own ops in the generic syntax, or replaces them with MLIR's.
static std::string withoutIreeSyntax(StringRef source) {
  const std::string value = "(%[[:alnum:]_#]+)", type = "(tensor<[^>]*>)",
                    gap = "[[:space:]]*", colon = gap + ":" + gap,
                    dense = "(dense<[^>]*>" + colon + "tensor<[^>]*>)";
  const std::pair<std::string, std::string> rules[] = {
      {"//[^\n]*", ""},
      {"util.unfoldable_constant", "arith.constant"},
      {"(util.optimization_barrier|flow.tensor.tie_shape) " + value + colon +
           type + "([{][^}]*[}])?",
       R"(tensor.cast \2 : \3 to \3)"},
      {"flow.tensor.dynamic_constant" + gap + dense + gap + "->" + gap + type,
       R"("iree.constant"() {value = \1} : () -> \2)"},
      {"flow.tensor.bitcast " + value + colon + type + " -> " + type,
       R"("iree.bitcast"(\1) : (\2) -> \3)"},
      {"check.(expect_[a-z_]*eq)_const[(]" + gap + value + "," + gap + dense +
           gap + "[)]" + colon + type,
       R"("iree.\1"(\2) {value = \3} : (\4) -> ())"},
      {"check.(expect_[a-z_]*eq)([(][^)]*[)])" + colon + type,
       R"("iree.\1"\2 : (\3, \3) -> ())"},
      {"check.(expect_true|expect_false)([(][^)]*[)]) : i32",
       R"("iree.\1"\2 : (i32) -> ())"}};
  std::string text = source.str();
  for (const auto &[pattern, replacement] : rules)
    text = replaceAll(text, pattern, replacement);
  return text;
}

/// Makes `function` return each actual value and then its expected value.
/// Gives a tolerance for each pair, or nothing if an op has no counterpart.
static std::optional<std::vector<double>> returnChecks(func::FuncOp function) {
  std::vector<double> tolerances;
  SmallVector<Value> results;
  WalkResult walk = function.walk([&](Operation *op) {
    StringRef name = op->getName().getStringRef();
    if (!name.consume_front("iree."))
      return WalkResult::advance();
    if (name == "bitcast")
      return WalkResult::interrupt();
    ImplicitLocOpBuilder b(op->getLoc(), op);
    SmallVector<Value> values(op->getOperands());
    if (auto value = op->getAttrOfType<TypedAttr>("value"))
      values.push_back(arith::ConstantOp::create(b, value));
    if (name == "constant") {
      op->replaceAllUsesWith(
          tensor::CastOp::create(b, op->getResult(0).getType(), values[0]));
    } else if (name.ends_with("eq")) {
      results.append(values);
      // The default of IREE's check.
      tolerances.push_back(name.contains("almost") ? 1e-4 : 0);
    } else {
      auto predicate = name == "expect_true" ? arith::CmpIPredicate::ne
                                             : arith::CmpIPredicate::eq;
      Value zero = arith::ConstantIntOp::create(b, 0, 32);
      cf::AssertOp::create(
          b, arith::CmpIOp::create(b, predicate, values[0], zero), name);
    }
    op->erase();
    return WalkResult::advance();
  });
  if (walk.wasInterrupted())
    return std::nullopt;
  function.back().getTerminator()->setOperands(results);
  function.setType(FunctionType::get(function.getContext(), {},
                                     ValueRange(results).getTypes()));
  return tolerances;
}

static void checkFunction(func::FuncOp function, ArrayRef<double> tolerances) {
  Model model(function, Reading());
  Inputs inputs = model.inputsFor({}, 0);
  Evaluator evaluator(inputs, Model::budget);
  ASSERT_TRUE(model.isDefined(evaluator));
  for (auto [n, tolerance] : llvm::enumerate(tolerances)) {
    const Tensor &actual = model.program.outputs[2 * n].value,
                 &expected = model.program.outputs[2 * n + 1].value;
    auto shape = evaluateShape(evaluator, actual.shape);
    ASSERT_TRUE(shape && shape == evaluateShape(evaluator, expected.shape));
    // Large results are sampled, at an odd stride.
    uint64_t count = countOf(*shape), stride = count / 2048 | 1;
    for (uint64_t i = 0; i < count; i += stride) {
      Datum ours = evaluateElement(evaluator, actual, indexAt(i, *shape)),
            theirs = evaluateElement(evaluator, expected, indexAt(i, *shape));
      Sort sort = actual.element();
      ASSERT_FALSE(ours.has(Datum::Poison | Datum::Unspecified));
      ASSERT_TRUE(permits(sort, ours, theirs.bits, tolerance))
          << "check " << n << ", element " << i << ": ours is "
          << describe(sort, ours.bits) << ", theirs "
          << describe(sort, theirs.bits);
    }
  }
}

TEST(Iree, ExpectedValuesAreOurs) {
  if (!std::filesystem::exists(paths::iree()))
    GTEST_SKIP() << paths::iree() << " is absent";
  Sources sources;
  sources.context.loadDialect<arith::ArithDialect, cf::ControlFlowDialect,
                              tensor::TensorDialect>();
  size_t numChecked = 0, numPacked = 0;
  for (const std::string &path : filesIn(paths::iree())) {
    SCOPED_TRACE(path);
    ModuleOp module =
        parseModule(sources, withoutIreeSyntax(sources.read(path).text));
    for (func::FuncOp function : module.getOps<func::FuncOp>()) {
      if (function.isPrivate())
        continue;
      SCOPED_TRACE(function.getName().str());
      std::optional<std::vector<double>> tolerances = returnChecks(function);
      ++(tolerances ? numChecked : numPacked);
      if (tolerances)
        checkFunction(function, *tolerances);
    }
  }
  EXPECT_GT(numChecked, 0U);
  std::cout << numChecked << " functions checked; " << numPacked
            << " left out, which pack several elements into a byte\n";
}

} // namespace tosatv::differential
