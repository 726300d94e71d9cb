// Compiled code and the evaluator must agree on every TOSA op.

#include "OpsFile.h"
#include "encoder/lowering/Passes.h"
#include "semantics/ops/AllOps.h"
#include "semantics/term/Arithmetic.h"
#include "validator/decide/Compare.h"
#include "validator/execute/Interpreter.h"
#include "validator/input/Sources.h"

#include "llvm/ADT/StringSet.h"

#include <gtest/gtest.h>

using namespace mlir;
using namespace tosatv;

static std::vector<func::FuncOp> functionsOfEachOp(Sources &sources) {
  std::vector<func::FuncOp> functions;
  for (Chunk chunk : Sources::split(sources.read(opsFile)))
    llvm::append_range(functions, sources.parse(chunk).getOps<func::FuncOp>());
  return functions;
}

/// How far the errors of transcendentals move an element, in a few runs.
static double errorOf(const Inputs &inputs, const Tensor &tensor,
                      ArrayRef<int64_t> index, double exact) {
  double error = 0;
  for (uint64_t seed = 1; seed <= 16; ++seed) {
    Evaluator perturbed(inputs, UINT32_MAX, {.errorSeed = seed});
    Datum datum = evaluateElement(perturbed, tensor, index);
    error = std::fmax(error,
                      std::abs(toDouble(tensor.element(), datum.bits) - exact));
  }
  return error;
}

static void expectAgreement(func::FuncOp function, Reading open) {
  SCOPED_TRACE(function.getName().str());
  Reading reading = pinOpenKnobs(open);
  Arrays sample = generateArguments(function, function, 0);
  Interpreter meaning(function, reading, sample);
  Jit jit(function, Lowering::Ours, reading, sample);
  unsigned defined = 0;
  for (unsigned number = 0; number < 16; ++number) {
    Arrays arguments = generateArguments(function, function, number);
    Inputs inputs = inputsFor(meaning.workspace, function, arguments);
    Evaluator evaluator(inputs, UINT32_MAX);
    if (meaning.findBrokenRule(evaluator, /*isQuick=*/false))
      continue;
    ++defined;
    Execution execution = jit.run(arguments, {});
    ASSERT_EQ(execution.failure, "");
    for (auto [output, array] :
         llvm::zip_equal(meaning.outputs(), execution.outputs)) {
      ASSERT_EQ(evaluateShape(evaluator, output.value.shape), array.shape);
      Sort sort = array.sort();
      for (auto [position, bits] : llvm::enumerate(array.bits)) {
        SmallVector<int64_t> index = indexAt(position, array.shape);
        Datum datum = evaluateElement(evaluator, output.value, index);
        if (datum.has(Datum::Poison) || isSame(sort, datum.bits, bits))
          continue;
        SCOPED_TRACE(fmt::format("input {}, {} at {}: {:#x}, not {:#x}", number,
                                 output.name, position, bits, datum.bits));
        ASSERT_TRUE(datum.has(Datum::Approximate));
        double exact = toDouble(sort, datum.bits);
        ASSERT_LE(std::abs(toDouble(sort, bits) - exact),
                  errorOf(inputs, output.value, index, exact));
      }
    }
  }
  EXPECT_GT(defined, 0U);
}

TEST(Engines, AgreeOnEachOp) {
  Sources sources;
  for (func::FuncOp function : functionsOfEachOp(sources))
    expectAgreement(function, Reading());
}

TEST(Engines, AgreeUnderTheOtherValueOfEachKnob) {
  Reading reading;
  for (const KnobInfo &info : allKnobs())
    if (!narrowsInputs(info.knob))
      reading.pin(info.knob, info.knob != Knob::OrderedZeros);
  Sources sources;
  for (func::FuncOp function : functionsOfEachOp(sources)) {
    Arrays sample = generateArguments(function, function, 0);
    if (Interpreter(function, reading, sample).workspace.consulted.any())
      expectAgreement(function, reading);
  }
}

TEST(Engines, AreTestedOnEveryTosaOp) {
  Sources sources;
  llvm::StringSet<> seen{"tosa.custom"};
  for (func::FuncOp function : functionsOfEachOp(sources))
    function->getParentOp()->walk(
        [&](Operation *op) { seen.insert(op->getName().getStringRef()); });
  for (StringRef name : allOps().all().keys())
    EXPECT_TRUE(!name.starts_with("tosa.") || seen.contains(name))
        << name.str();
}
