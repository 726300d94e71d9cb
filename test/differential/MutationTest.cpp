// Edits the outputs of correct passes, and checks that no edit that execution
// can see is proved.

#include "DifferentialPaths.inc"
#include "test/differential/Cases.h"
#include "test/differential/Model.h"
#include "test/differential/Stock.h"
#include "validator/decide/Batch.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Verifier.h"

#include <gtest/gtest.h>
#include <random>

using namespace mlir;

namespace tosatv::differential {

using Random = std::mt19937_64;

static void addTo(OpOperand &operand, int64_t amount) {
  ImplicitLocOpBuilder b(operand.getOwner()->getLoc(), operand.getOwner());
  Value constant = arith::ConstantOp::create(
      b, b.getIntegerAttr(operand.get().getType(), amount));
  operand.set(arith::AddIOp::create(b, operand.get(), constant));
}

// Each edit says whether it applies to the op.

static bool editBound(Operation *op, Random &random) {
  if (auto loop = dyn_cast<scf::ForOp>(op)) {
    // The lower bound, the upper bound or the step.
    unsigned which = random() % 3;
    addTo(loop->getOpOperand(which), which == 1 && random() % 4 ? -1 : 1);
    return true;
  }
  if (auto loop = dyn_cast<scf::ForallOp>(op)) {
    SmallVector<int64_t> bounds(loop.getStaticUpperBound());
    int64_t &bound = bounds[random() % bounds.size()];
    if (ShapedType::isDynamic(bound))
      return false;
    --bound;
    loop.setStaticUpperBound(bounds);
    return true;
  }
  return false;
}

static AffineMap editedMap(AffineMap map, Random &random) {
  SmallVector<AffineExpr> results(map.getResults());
  if (results.empty())
    return map;
  AffineExpr &result = results[random() % results.size()];
  if (results.size() > 1 && random() % 2)
    std::swap(results.front(), results.back());
  else
    result = random() % 2 ? result - 1 : result.floorDiv(2);
  return AffineMap::get(map.getNumDims(), map.getNumSymbols(), results,
                        map.getContext());
}

static bool editIndex(Operation *op, Random &random) {
  if (auto generic = dyn_cast<linalg::GenericOp>(op)) {
    SmallVector<AffineMap> maps = generic.getIndexingMapsArray();
    AffineMap &map = maps[random() % maps.size()];
    map = editedMap(map, random);
    generic.setIndexingMapsAttr(mlir::Builder(op).getAffineMapArrayAttr(maps));
    return true;
  }
  if (isa<affine::AffineApplyOp, affine::AffineMinOp>(op)) {
    AffineMap map = op->getAttrOfType<AffineMapAttr>("map").getValue();
    op->setAttr("map", AffineMapAttr::get(editedMap(map, random)));
    return true;
  }
  if (!isa<memref::LoadOp, memref::StoreOp, OffsetSizeAndStrideOpInterface>(op))
    return false;
  SmallVector<OpOperand *> indices;
  for (OpOperand &operand : op->getOpOperands())
    if (operand.get().getType().isIndex())
      indices.push_back(&operand);
  if (indices.empty())
    return false;
  OpOperand *a = indices[random() % indices.size()],
            *b = indices[random() % indices.size()];
  if (a == b)
    addTo(*a, 1);
  else
    a->set(b->get());
  return true;
}

static bool editInitialValue(Operation *op, Random &random) {
  auto constant = dyn_cast<arith::ConstantOp>(op);
  if (!constant || !constant.getType().isIntOrFloat())
    return false;
  if (auto real = dyn_cast<FloatAttr>(constant.getValue()))
    constant.setValueAttr(FloatAttr::get(
        real.getType(), random() % 2 ? -real.getValueAsDouble() : 1));
  else
    constant.setValueAttr(IntegerAttr::get(
        constant.getType(),
        cast<IntegerAttr>(constant.getValue()).getValue() + 1));
  return true;
}

static bool dropCopy(Operation *op, Random &random) {
  if (!isa<memref::CopyOp, memref::StoreOp, linalg::CopyOp, linalg::FillOp,
           tensor::InsertSliceOp>(op))
    return false;
  // Without the copy, the new buffer is either left empty or not made at all.
  if (auto copy = dyn_cast<memref::CopyOp>(op);
      copy && copy.getSource().getType() == copy.getTarget().getType() &&
      random() % 2)
    copy.getTarget().replaceAllUsesWith(copy.getSource());
  if (op->getNumResults())
    op->getResult(0).replaceAllUsesWith(op->getOperand(1));
  op->erase();
  return true;
}

static bool swapWithNext(Operation *op, Random &) {
  Operation *next = op->getNextNode();
  if (!next || isMemoryEffectFree(op) || isMemoryEffectFree(next) ||
      isa<memref::AllocOp, memref::LoadOp>(op) || isa<memref::AllocOp>(next))
    return false;
  op->moveAfter(next);
  return true;
}

/// Up to `count` different valid mutants for each kind of edit.
static std::set<std::string> mutantsOf(func::FuncOp function, size_t count,
                                       Random &random) {
  ScopedDiagnosticHandler quiet(function.getContext(), [](Diagnostic &) {});
  std::set<std::string> mutants;
  std::string original = textOf(function);
  size_t numOps = 0;
  function.walk([&](Operation *) { ++numOps; });
  for (auto edit :
       {editBound, editIndex, editInitialValue, dropCopy, swapWithNext}) {
    size_t goal = mutants.size() + count;
    for (size_t i = 0; i < 2 * count * numOps && mutants.size() < goal; ++i) {
      OwningOpRef copy(function.clone());
      SmallVector<Operation *> ops;
      copy->getBody().walk([&](Operation *op) { ops.push_back(op); });
      if (edit(ops[random() % ops.size()], random) && succeeded(verify(*copy)))
        if (std::string text = textOf(*copy); text != original)
          mutants.insert(text);
    }
  }
  return mutants;
}

static bool tellsApart(const Job &original, const Job &mutant) {
  if (mutant.results.size() != original.results.size())
    return true;
  for (auto [first, second] : llvm::zip(original.results, mutant.results))
    for (auto [a, b, type] :
         llvm::zip(first, second, original.type.getResults())) {
      Sort sort = *sortOf(getElementTypeOrSelf(type));
      if (a.shape != b.shape ||
          !llvm::all_of_zip(a.elements, b.elements, [&](auto x, auto y) {
            return permits(sort, {x}, y);
          }))
        return true;
    }
  return false;
}

namespace {
class Mutation : public testing::TestWithParam<std::string> {};
} // namespace

TEST_P(Mutation, WhatExecutionTellsApartIsNotProved) {
  // A longer search sets these.
  auto setting = [](const char *name, size_t usual) {
    const char *text = std::getenv(name);
    return text ? std::stoul(text) : usual;
  };
  size_t perEdit = setting("TOSA_TV_MUTANTS", 1);
  Random random(setting("TOSA_TV_SEED", 1));
  Sources sources;
  sources.context.loadDialect<arith::ArithDialect>();

  std::vector<Case> cases = readCases(paths::data() + "/mutation.mlir");
  std::string programs;
  for (const Case &test : cases)
    programs += test.text;
  ModuleOp before = parseModule(sources, programs);
  std::string output = programs;
  for (StringRef stage : llvm::split(GetParam(), '_'))
    output =
        stage == "bufferized" ? bufferize(output)
        : stage == "loops"
            ? lowerToLoops(output)
            : runPasses(output, "transform-preload-library{transform-library-"
                                "paths=" +
                                    paths::data() +
                                    "/transforms.mlir},transform-interpreter{"
                                    "entry-point=" +
                                    stage.str() + "},canonicalize,cse");
  ModuleOp after = parseModule(sources, output);

  // Each original is followed by its mutants.
  std::vector<Job> jobs;
  std::vector<size_t> originals;
  std::string mutants;
  for (func::FuncOp function : before.getOps<func::FuncOp>()) {
    Model model(function, Reading());
    Job job{function.getName().str(),
            function.getFunctionType(),
            model.sample(24, /*isTame=*/false),
            {}};
    llvm::erase_if(job.runs,
                   [&](const Arrays &run) { return !model.isDefined(run); });
    ASSERT_FALSE(job.runs.empty()) << job.function;
    std::string name = job.function;
    size_t original = jobs.size();
    jobs.push_back(job);
    originals.push_back(original);
    for (const std::string &text :
         mutantsOf(after.lookupSymbol<func::FuncOp>(name), perEdit, random)) {
      job.function = "mutant" + std::to_string(jobs.size());
      mutants += replaceAll(text, "@" + name, "@" + job.function);
      jobs.push_back(job);
      originals.push_back(original);
    }
  }
  execute(bufferize(programs + mutants), jobs);

  ModuleOp edited = parseModule(sources, mutants);
  std::vector<FunctionPair> correct = pairFunctions(before, after), wrong;
  for (auto [job, number] : llvm::zip_equal(jobs, originals)) {
    const Job &original = jobs[number];
    ASSERT_EQ(original.results.size(), original.runs.size());
    if (tellsApart(original, job))
      wrong.push_back({job.function,
                       before.lookupSymbol<func::FuncOp>(original.function),
                       edited.lookupSymbol<func::FuncOp>(job.function)});
  }

  // The test says little unless the outputs were proved before their edits.
  for (const FunctionResult &result :
       validateAll(correct, ValidationOptions(), {}))
    EXPECT_TRUE(result.verdict == Verdict::Proved ||
                result.verdict == Verdict::Unchanged)
        << result.name << " is " << nameOf(result.verdict).str() << ": "
        << result.reason;
  size_t numRefuted = 0;
  for (auto [pair, result] :
       llvm::zip_equal(wrong, validateAll(wrong, ValidationOptions(), {}))) {
    numRefuted += result.verdict == Verdict::Refuted;
    EXPECT_TRUE(result.verdict != Verdict::Proved &&
                result.verdict != Verdict::Unchanged && !result.crashed)
        << nameOf(result.verdict).str() << ": " << result.reason << "\n"
        << textOf(pair.before) << textOf(pair.after);
  }
  EXPECT_GT(numRefuted, cases.size());
  std::cout << jobs.size() - cases.size() << " mutants, " << wrong.size()
            << " told apart by execution, " << numRefuted << " refuted\n";
}

INSTANTIATE_TEST_SUITE_P(Differential, Mutation,
                         testing::Values("tiled", "parallel", "bufferized",
                                         "tiled_bufferized", "bufferized_loops",
                                         "tiled_bufferized_loops"),
                         [](const auto &test) { return test.param; });

} // namespace tosatv::differential
