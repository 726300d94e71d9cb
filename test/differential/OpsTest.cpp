// Checks the cases under ops/: against execution, and through the validator.

#include "DifferentialPaths.inc"
#include "semantics/ops/AllOps.h"
#include "semantics/term/Arithmetic.h"
#include "test/differential/Cases.h"
#include "test/differential/Model.h"
#include "test/differential/Pinned.h"
#include "test/differential/Stock.h"
#include "validator/decide/Validate.h"
#include "validator/refute/Replay.h"
#include "validator/support/Workers.h"

#include <cmath>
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
  /// Where MLIR has a bug: what it computes, and under which reading.
  func::FuncOp instead;
  Reading excuse;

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
    Subject &subject = subjects.emplace_back(Subject{
        test, module.lookupSymbol<func::FuncOp>(test.nameOf("case")),
        module.lookupSymbol<func::FuncOp>(test.nameOf("reference")), Reading(),
        module.lookupSymbol<func::FuncOp>(test.nameOf("instead")), Reading()});
    Reading &pinned = test.has("bug") ? subject.excuse : subject.reading;
    if (test.has("reading"))
      ASSERT_EQ(llvm::toString(pinned.pin(test.get("reading"))), "");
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

/// One way to settle the choices must explain every run.
static Comparison compare(const Model &model, const Job &job,
                          double tolerance) {
  Comparison found;
  for (unsigned choice = model.numChoices(); choice-- > 0;) {
    found = compare(model, choice, job, tolerance);
    if (found.difference.empty())
      break;
  }
  return found;
}

static FunctionResult decide(func::FuncOp before, func::FuncOp after,
                             Reading reading) {
  ValidationOptions options;
  options.reading = reading;
  options.triages = false;
  FunctionResult result;
  runOnDeepStack([&] { result = validate({"", before, after}, options); });
  return result;
}

static void expectVerdict(const FunctionResult &result, Verdict verdict) {
  EXPECT_EQ(nameOf(result.verdict).str(), nameOf(verdict).str())
      << result.reason;
  EXPECT_FALSE(result.vacuous);
}

namespace {

/// How much of one run's results leaves no room for another value.
struct Firmness {
  /// Whether each element is exact, or else poison.
  bool isExact = true;
  /// An element that has a value, which is finite and not tiny if any is.
  std::optional<Spot> spot;
  bool isSpotExact = false, isSpotTelling = false;

  auto rank() const { return std::tuple(isSpotTelling, isExact, bool(spot)); }
};

} // namespace

static Firmness firmnessOf(const Model &model, const Arrays &arguments,
                           const Arrays &results) {
  std::deque<Inputs> inputs;
  std::deque<Evaluator> evaluators;
  for (unsigned choice = 0; choice < model.numChoices(); ++choice)
    evaluators.emplace_back(
        inputs.emplace_back(model.inputsFor(arguments, choice)), Model::budget);
  Firmness found;
  for (auto [number, array] : llvm::enumerate(results))
    for (auto [i, bits] : llvm::enumerate(array.elements)) {
      const Tensor &output = model.program.outputs[number].value;
      Sort sort = output.element();
      bool hasValue = true, isPoison = true, isExact = true;
      for (Evaluator &evaluator : evaluators) {
        Datum ours =
            evaluateElement(evaluator, output, indexAt(i, array.shape));
        hasValue &= !ours.has(Datum::Poison | Datum::Unspecified);
        isPoison &= ours.has(Datum::Poison);
        isExact &= !ours.flags && isSame(sort, ours.bits, bits);
      }
      found.isExact &= isExact || isPoison;
      // The error bound of a transcendental may hide the sign of a tiny value.
      constexpr double tiny = 1e-3;
      bool isTelling = sort.isFloat()
                           ? std::isfinite(toDouble(sort, bits)) &&
                                 std::abs(toDouble(sort, bits)) > tiny
                           : bits != 0;
      if (hasValue && !found.isSpotTelling && (isTelling || isExact)) {
        found.spot = {number, i};
        found.isSpotExact = isExact;
        found.isSpotTelling = isTelling;
      }
    }
  return found;
}

/// On the inputs of one run, the validator must prove that the case gives what
/// compiled code gave, and refute a result that is as near to that as can be.
static void checkVerdicts(const Subject &subject, const Model &model,
                          const Job &job) {
  Firmness best;
  size_t run = 0;
  // The last runs are the random ones.
  constexpr size_t maxTried = 24;
  for (size_t n = 0; n < std::min(job.runs.size(), maxTried) &&
                     !(best.isSpotTelling && best.isExact);
       ++n) {
    size_t i = job.runs.size() - 1 - n;
    Firmness next = firmnessOf(model, job.runs[i], job.results[i]);
    if (next.spot && (!best.spot || next.rank() > best.rank()))
      std::tie(best, run) = std::pair(next, i);
  }
  ASSERT_TRUE(best.spot) << "no result has a value";
  SCOPED_TRACE(describe(model, job.runs[run]));
  Arrays results = job.results[run];
  // Execution does not show what is left in variables.
  if (best.isExact && model.program.outputs.size() == results.size()) {
    Pinned right(subject.function, job.runs[run], results);
    expectVerdict(decide(right.computes, right.recalls, subject.reading),
                  Verdict::Proved);
  }

  // An inexact float changes its sign, and anything else its lowest bit.
  Sort sort = model.program.outputs[best.spot->result].value.element();
  uint64_t &bits = results[best.spot->result].elements[best.spot->position];
  if (sort.isFloat() && std::isnan(toDouble(sort, bits)))
    bits = fromDouble(sort, 1);
  else
    bits ^= best.isSpotExact ? 1 : uint64_t(1) << (sort.width - 1);
  Pinned wrong(subject.function, job.runs[run], results, best.spot);
  FunctionResult result =
      decide(wrong.computes, wrong.recalls, subject.reading);
  expectVerdict(result, Verdict::Refuted);
  EXPECT_TRUE(result.counterexample &&
              result.counterexample->kind == Mismatch::Value)
      << result.reason;
}

static void checkResults(const Subject &subject, const Model &model,
                         const Job &job) {
  ASSERT_EQ(job.results.size(), job.runs.size())
      << "compiled code crashed on"
      << describe(model, job.runs[job.results.size()]);
  if (subject.has("bug")) {
    SCOPED_TRACE(subject.get("bug"));
    EXPECT_NE(compare(model, job, 0).difference, "") << "no longer seen";
    Model described(subject.instead ? subject.instead : subject.function,
                    subject.excuse);
    EXPECT_EQ(compare(described, job, subject.tolerance()).difference, "")
        << "no @instead, reading or tolerance describes this difference";
    return;
  }
  Comparison found = compare(model, job, subject.tolerance());
  ASSERT_TRUE(found.difference.empty()) << found.difference;
  EXPECT_GT(found.numExact, 0U);
  EXPECT_TRUE(subject.has("partial") || found.numPoison == 0) << "poison";
  checkVerdicts(subject, model, job);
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

static FunctionResult validateAgainst(const Subject &subject, ModuleOp after) {
  return decide(subject.function,
                after.lookupSymbol<func::FuncOp>(subject.nameOf("case")),
                subject.reading);
}

TEST_P(Ops, AgreeWithTheirLowering) {
  std::string linalg = lowerAll();
  ModuleOp stages[] = {parseModule(sources, linalg),
                       parseModule(sources, lowerToLoops(bufferize(linalg)))};
  for (Subject &subject : subjects) {
    SCOPED_TRACE(subject.label);
    if (subject.has("undefined") || subject.reference || subject.has("weak") ||
        (subject.has("tolerance") && !subject.has("bug")))
      continue;
    // The first stage that changes the function, if any does.
    for (ModuleOp stage : stages)
      if (FunctionResult result = validateAgainst(subject, stage);
          result.verdict != Verdict::Unchanged) {
        expectVerdict(result,
                      subject.has("bug") ? Verdict::Refuted : Verdict::Proved);
        break;
      }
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
  for (StringRef dialect : {"tosa", "linalg", "arith", "math", "tensor",
                            "index", "vector", "quant"}) {
    sources.context.getOrLoadDialect(dialect);
    auto ops =
        llvm::make_filter_range(sources.context.getRegisteredOperations(),
                                [&](RegisteredOperationName op) {
                                  return op.getDialectNamespace() == dialect;
                                });
    EXPECT_FALSE(ops.empty());
    for (RegisteredOperationName op : ops) {
      StringRef name = op.getStringRef();
      EXPECT_TRUE(allOps().find(name)) << name.str() << " lacks semantics";
      // It has no values to compare; a test of its own follows.
      if (name != "tosa.custom")
        EXPECT_TRUE(tested.contains(name)) << name.str() << " lacks a case";
    }
  }
}

TEST(OpCoverage, EachAttributeIsReadOrWaived) {
  Sources sources;
  sources.context.loadAllAvailableDialects();
  std::set<std::string> refused;
  for (const auto &[name, info] : allOps().all()) {
    auto op = RegisteredOperationName::lookup(name, &sources.context);
    ASSERT_TRUE(op && !info.section.empty()) << name.str();
    for (StringAttr attribute : op->getAttributeNames())
      if (!info.attributes.contains(attribute) &&
          attribute != "operandSegmentSizes")
        refused.insert((name + " " + attribute.getValue()).str());
  }
  // These make claims about a call's operands and results.
  EXPECT_EQ(refused, (std::set<std::string>{"func.call arg_attrs",
                                            "func.call res_attrs"}));
}

TEST(OpCoverage, CustomOpsAreOpaque) {
  Sources sources;
  auto calling = [&](const std::string &name, const std::string &operand,
                     const std::string &result) {
    std::string text = R"(
      func.func @case(%x: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
        %copy = tosa.identity %x : (tensor<2xf32>) -> tensor<2xf32>
        %r = tosa.custom )" +
                       operand + R"( {domain_name = "test",
          implementation_attrs = "", operator_name = ")" +
                       name +
                       R"("} : (tensor<2xf32>) -> tensor<2xf32>
        return %r, )" + result +
                       " : tensor<2xf32>, tensor<2xf32> }";
    return parseModule(sources, text).lookupSymbol<func::FuncOp>("case");
  };
  func::FuncOp before = calling("f", "%x", "%x");
  expectVerdict(decide(before, calling("f", "%copy", "%x"), Reading()),
                Verdict::Proved);
  expectVerdict(decide(before, calling("g", "%x", "%x"), Reading()),
                Verdict::Unknown);
  expectVerdict(decide(before, calling("f", "%x", "%r"), Reading()),
                Verdict::Unknown);
}

} // namespace tosatv::differential
