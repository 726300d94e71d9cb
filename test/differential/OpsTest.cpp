// Checks the cases under ops/: against execution, and through the validator.

#include "DifferentialPaths.inc"
#include "semantics/OpTable.h"
#include "test/differential/Cases.h"
#include "test/differential/Model.h"
#include "test/differential/Stock.h"
#include "tools/Workers.h"
#include "validator/Validate.h"
#include "validator/refute/Replay.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

#include <filesystem>
#include <gtest/gtest.h>

using namespace mlir;

namespace tosatv::differential {
namespace {

/// A case, parsed.
struct Subject : Case {
  func::FuncOp function;
  /// What stands in for the function where MLIR cannot run it, if anything.
  func::FuncOp reference;
  Reading reading;

  double tolerance() const {
    return has("tolerance") ? std::stod(get("tolerance")) : 0;
  }
};

class Ops : public testing::TestWithParam<std::string> {
protected:
  void SetUp() override;
  /// One module with each function that MLIR can run, lowered to Linalg.
  std::string lowerAll() const;

  Sources sources;
  std::vector<Subject> subjects;
};

/// What came of comparing our results with those of compiled code.
struct Comparison {
  /// Empty if there is none.
  std::string difference;
  size_t numExact = 0, numPoison = 0;
};

} // namespace

void Ops::SetUp() {
  for (const Case &test :
       readCases(paths::data() + "/ops/" + GetParam() + ".mlir")) {
    ModuleOp module;
    try {
      module = parseModule(sources, test.text);
    } catch (const std::runtime_error &error) {
      ADD_FAILURE() << test.label << ": " << error.what();
      continue;
    }
    Subject &subject = subjects.emplace_back(
        Subject{test, module.lookupSymbol<func::FuncOp>(test.nameOf("case")),
                module.lookupSymbol<func::FuncOp>(test.nameOf("reference")),
                Reading()});
    if (test.has("reading"))
      ASSERT_EQ(llvm::toString(subject.reading.pin(test.get("reading"))), "");
  }
}

std::string Ops::lowerAll() const {
  std::map<std::string, std::string> byPasses;
  for (const Subject &subject : subjects)
    if (!subject.has("undefined"))
      byPasses[subject.get("passes")] +=
          subject.reference ? textOf(subject.reference) : subject.text;
  std::string module;
  for (const auto &[passes, text] : byPasses) {
    if (passes.empty()) {
      module += text;
      continue;
    }
    // The functions without the module around them.
    std::string lowered = runPasses(text, passes);
    module += StringRef(lowered).rsplit('}').first.split('{').second;
  }
  return lowerToLinalg(module);
}

static std::string describe(const Model &model, const Arrays &arguments) {
  std::string text;
  for (auto [parameter, array] : llvm::zip_equal(model.parameters, arguments)) {
    text += "\n  argument:";
    for (uint64_t bits : ArrayRef(array.elements).take_front(24))
      text += " " + describe(parameter.element(), bits);
  }
  return text;
}

static Comparison compare(const Model &model, unsigned choice, const Job &job,
                          double tolerance) {
  Comparison found;
  for (auto [arguments, results] : llvm::zip(job.runs, job.results)) {
    Inputs inputs = model.inputsFor(arguments, choice);
    Evaluator evaluator(inputs, Model::budget);
    for (auto [output, theirs] : llvm::zip(model.program.outputs, results)) {
      if (evaluateShape(evaluator, output.value.shape) !=
          SmallVector<int64_t>(ArrayRef(theirs.shape)))
        return {output.name + " has another shape"};
      Sort sort = output.value.element();
      for (auto [i, bits] : llvm::enumerate(theirs.elements)) {
        Datum ours =
            evaluateElement(evaluator, output.value, indexAt(i, theirs.shape));
        found.numPoison += ours.has(Datum::Poison);
        found.numExact += !ours.has(Datum::Poison | Datum::Unspecified);
        if (!permits(sort, ours, bits, tolerance))
          return {output.name + ", element " + std::to_string(i) +
                  ": ours is " + describe(sort, ours.bits) + ", theirs " +
                  describe(sort, bits) + describe(model, arguments)};
      }
    }
  }
  return found;
}

static void checkResults(const Subject &subject, const Model &model,
                         const Job &job) {
  ASSERT_EQ(job.results.size(), job.runs.size())
      << "compiled code crashed on"
      << describe(model, job.runs[job.results.size()]);
  // One way to settle the choices must explain every run.
  Comparison found;
  for (unsigned choice = model.numChoices(); choice-- > 0;) {
    found = compare(model, choice, job, subject.tolerance());
    if (found.difference.empty())
      break;
  }
  if (subject.has("bug")) {
    EXPECT_NE(found.difference, "") << "no longer seen: " << subject.get("bug");
    return;
  }
  ASSERT_TRUE(found.difference.empty()) << found.difference;
  EXPECT_GT(found.numExact, 0U);
  EXPECT_TRUE(subject.has("partial") || found.numPoison == 0) << "poison";
}

TEST_P(Ops, AgreeWithExecution) {
  constexpr size_t numRuns = 200, minDefined = 10;
  std::deque<Model> models;
  std::vector<Job> jobs;
  std::vector<const Subject *> executed;
  for (Subject &subject : subjects) {
    SCOPED_TRACE(subject.label);
    Model &model = models.emplace_back(subject.function, subject.reading);
    bool isScalar = llvm::none_of(subject.function.getArgumentTypes(),
                                  llvm::IsaPred<ShapedType>);
    std::vector<Arrays> runs = model.sample(isScalar ? 4 * numRuns : numRuns,
                                            subject.has("tolerance"));
    size_t numTried = runs.size();
    llvm::erase_if(runs,
                   [&](const Arrays &run) { return !model.isDefined(run); });
    if (subject.has("undefined")) {
      EXPECT_EQ(runs.size(), 0U);
      models.pop_back();
      continue;
    }
    EXPECT_GE(runs.size(), subject.has("partial")
                               ? std::min(numTried, minDefined)
                               : numTried)
        << "too few runs are defined";
    executed.push_back(&subject);
    jobs.push_back({subject.nameOf(subject.reference ? "reference" : "case"),
                    subject.function.getFunctionType(),
                    std::move(runs),
                    {}});
  }
  execute(bufferize(lowerAll()), jobs);
  for (auto [subject, model, job] : llvm::zip_equal(executed, models, jobs)) {
    SCOPED_TRACE(subject->label);
    checkResults(*subject, model, job);
  }
}

/// Negates a float, or flips the lowest bit of an integer.
static Value flip(OpBuilder &builder, Value value) {
  Location at = value.getLoc();
  Type type = value.getType(), element = getElementTypeOrSelf(type);
  if (isa<FloatType>(element))
    return arith::NegFOp::create(builder, at, value);
  if (element.isUnsignedInteger()) {
    auto as = [&](Type to, Value from) {
      return UnrealizedConversionCastOp::create(builder, at, to, from)
          .getResult(0);
    };
    Type signless = builder.getIntegerType(element.getIntOrFloatBitWidth());
    return as(type,
              flip(builder, as(cast<ShapedType>(type).clone(signless), value)));
  }
  Value one = arith::ConstantOp::create(builder, at,
                                        builder.getIntegerAttr(element, 1));
  if (isa<TensorType>(type)) {
    SmallVector<Value> sizes;
    for (auto [d, size] : llvm::enumerate(cast<TensorType>(type).getShape()))
      if (ShapedType::isDynamic(size))
        sizes.push_back(tensor::DimOp::create(builder, at, value, d));
    one = tensor::SplatOp::create(builder, at, one, type, sizes);
  }
  return arith::XOrIOp::create(builder, at, value, one);
}

static FunctionResult validateAgainst(const Subject &subject, ModuleOp after) {
  FunctionPair pair{subject.label, subject.function,
                    after.lookupSymbol<func::FuncOp>(subject.nameOf("case"))};
  ValidationOptions options;
  options.reading = subject.reading;
  std::optional<FunctionResult> result = compareStructure(pair);
  if (!result)
    runOnDeepStack([&] { result = validate(pair, options); });
  return *result;
}

/// Against a copy whose first result is flipped so many times.
static FunctionResult validateFlipped(const Subject &subject, int times) {
  OwningOpRef copy(subject.function->getParentOfType<ModuleOp>().clone());
  Operation *exit = copy->lookupSymbol<func::FuncOp>(subject.nameOf("case"))
                        .back()
                        .getTerminator();
  OpBuilder builder(exit);
  for (int i = 0; i < times; ++i)
    exit->setOperand(0, flip(builder, exit->getOperand(0)));
  return validateAgainst(subject, *copy);
}

static void expectVerdict(const FunctionResult &result, Verdict verdict) {
  EXPECT_EQ(nameOf(result.verdict).str(), nameOf(verdict).str())
      << result.reason;
  EXPECT_FALSE(result.vacuous);
}

TEST_P(Ops, AreProved) {
  sources.context.loadDialect<arith::ArithDialect, tensor::TensorDialect>();
  std::string linalg = lowerAll();
  ModuleOp stages[] = {parseModule(sources, linalg),
                       parseModule(sources, lowerToLoops(bufferize(linalg)))};
  for (Subject &subject : subjects) {
    SCOPED_TRACE(subject.label);
    if (subject.has("undefined"))
      continue;
    // The first stage of the lowering that changes the function, if that is
    // meant to be exact.
    FunctionResult result;
    result.verdict = Verdict::Unchanged;
    if (!subject.reference && !subject.has("tolerance") && !subject.has("weak"))
      for (ModuleOp stage : stages)
        if (result.verdict == Verdict::Unchanged)
          result = validateAgainst(subject, stage);
    if (result.verdict == Verdict::Unchanged)
      expectVerdict(validateFlipped(subject, 2), Verdict::Proved);
    else
      expectVerdict(result,
                    subject.has("bug") ? Verdict::Refuted : Verdict::Proved);
  }
}

TEST_P(Ops, AreRefuted) {
  sources.context.loadDialect<arith::ArithDialect, tensor::TensorDialect>();
  for (Subject &subject : subjects) {
    SCOPED_TRACE(subject.label);
    if (!subject.has("undefined"))
      expectVerdict(validateFlipped(subject, 1), Verdict::Refuted);
  }
}

static std::vector<std::string> opFiles() {
  std::vector<std::string> names;
  for (const std::string &path : filesIn(paths::data() + "/ops"))
    names.push_back(std::filesystem::path(path).stem());
  return names;
}

INSTANTIATE_TEST_SUITE_P(Differential, Ops, testing::ValuesIn(opFiles()),
                         [](const auto &test) { return test.param; });

TEST(OpCoverage, EachRegisteredOpHasSemanticsAndACase) {
  Sources sources;
  std::set<StringRef> tested;
  for (const std::string &path : filesIn(paths::data() + "/ops"))
    for (const Case &test : readCases(path))
      if (!test.has("undefined") && !test.has("bug"))
        parseModule(sources, test.text).walk([&](Operation *op) {
          auto owner = op->getParentOfType<func::FuncOp>();
          if (!owner || owner.getName() == test.nameOf("case"))
            tested.insert(op->getName().getStringRef());
        });
  for (StringRef dialect :
       {"tosa", "linalg", "arith", "math", "tensor", "index"}) {
    sources.context.getOrLoadDialect(dialect);
    auto ops =
        llvm::make_filter_range(sources.context.getRegisteredOperations(),
                                [&](RegisteredOperationName op) {
                                  return op.getDialectNamespace() == dialect;
                                });
    EXPECT_FALSE(ops.empty());
    for (RegisteredOperationName op : ops) {
      StringRef name = op.getStringRef();
      EXPECT_TRUE(OpTable::get().find(name))
          << name.str() << " lacks semantics";
      // It has no values to compare; a test of its own follows.
      if (name != "tosa.custom")
        EXPECT_TRUE(tested.contains(name)) << name.str() << " lacks a case";
    }
  }
}

TEST(OpCoverage, CustomOpsAreOpaque) {
  Sources sources;
  sources.context.loadDialect<arith::ArithDialect>();
  auto calling = [&](const std::string &name, const std::string &result) {
    return parseModule(sources, R"(
      func.func @case(%x: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
        %r = tosa.custom %x {domain_name = "test", implementation_attrs = "",
          operator_name = ")" + name +
                                    R"("} : (tensor<2xf32>) -> tensor<2xf32>
        return %r, )" + result + " : tensor<2xf32>, tensor<2xf32> }");
  };
  Subject subject{
      {}, calling("f", "%x").lookupSymbol<func::FuncOp>("case"), {}, Reading()};
  expectVerdict(validateFlipped(subject, 2), Verdict::Proved);
  expectVerdict(validateAgainst(subject, calling("g", "%x")), Verdict::Unknown);
  expectVerdict(validateAgainst(subject, calling("f", "%r")), Verdict::Unknown);
}

} // namespace tosatv::differential
