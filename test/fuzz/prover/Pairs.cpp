#include "test/fuzz/prover/Pairs.h"

#include "test/fuzz/prover/Writer.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/SCF/Transforms/TileUsingInterface.h"
#include "mlir/Dialect/SCF/Utils/Utils.h"
#include "mlir/IR/Iterators.h"
#include "mlir/IR/Verifier.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "llvm/Support/CrashRecoveryContext.h"

using namespace mlir;

namespace fuzz {

/// "tile", "vectorize", "unroll" and "jam" have no pass, and are done below.
/// Nothing checks that they are legal.
constexpr std::array anyPasses{
    "canonicalize",
    "canonicalize",
    "canonicalize,cse",
    "sccp",
    "tile",
    "tile",
    "tile",
    "vectorize",
    "vectorize",
    "func.func(lower-vector-mask)",
    "func.func(lower-vector-multi-reduction)",
    "convert-vector-to-scf{full-unroll lower-tensors}",
    "unroll",
    "scf-for-loop-peeling",
    "scf-for-loop-peeling{peel-front=true}",
    "scf-for-loop-range-folding",
    "scf-for-to-while",
    "convert-scf-to-cf",
    "convert-scf-to-cf,canonicalize",
    "func.func(affine-loop-coalescing)",
    "jam",
    "scf-forall-to-for",
    "scf-parallel-loop-tiling{parallel-loop-tile-sizes=2}",
    "loop-invariant-code-motion",
    "loop-invariant-subset-hoisting",
    "control-flow-sink",
    "linalg-fuse-elementwise-ops",
    "linalg-fold-unit-extent-dims",
    "fold-tensor-subset-ops",
    "fold-memref-alias-ops",
    "expand-strided-metadata",
    "expand-strided-metadata,canonicalize",
    "lower-affine",
    "arith-expand",
    "int-range-optimizations",
    "arith-unsigned-when-equivalent"};
constexpr const char *bufferize =
    "one-shot-bufferize{bufferize-function-boundaries "
    "allow-return-allocs-from-loops "
    "function-boundary-type-conversion=identity-layout-map}";
/// These leave `to_tensor` and `to_buffer` between the parts.
constexpr std::array bufferizeInPart{
    "one-shot-bufferize{allow-return-allocs-from-loops}",
    "one-shot-bufferize{allow-unknown-ops dialect-filter=tensor,bufferization}",
    "one-shot-bufferize{allow-unknown-ops "
    "dialect-filter=linalg,bufferization}"};
constexpr std::array bufferPasses{
    "cse",
    "convert-linalg-to-loops",
    "convert-linalg-to-parallel-loops",
    "buffer-deallocation-pipeline",
    "ownership-based-buffer-deallocation",
    "func.func(buffer-hoisting,buffer-loop-hoisting)"};

std::unique_ptr<MLIRContext> makeContext() {
  registerAllPasses();
  DialectRegistry registry;
  registerAllDialects(registry);
  auto context =
      std::make_unique<MLIRContext>(registry, MLIRContext::Threading::DISABLED);
  // Once here, rather than in each worker.
  for (StringRef name : {"affine", "bufferization", "cf", "func", "linalg",
                         "scf", "ub", "vector"})
    context->getOrLoadDialect(name);
  return context;
}

template <typename OpType>
static OpType pickOp(ModuleOp module, Random &random) {
  SmallVector<OpType> ops;
  module.walk([&](OpType op) { ops.push_back(op); });
  return ops.empty() ? OpType() : random.pick(ops);
}

static bool tile(ModuleOp module, Random &random) {
  auto op = pickOp<linalg::LinalgOp>(module, random);
  if (!op || op.getNumLoops() == 0)
    return false;
  IRRewriter rewriter(op);
  SmallVector<OpFoldResult> sizes;
  for (unsigned d = 0; d < op.getNumLoops(); ++d)
    sizes.push_back(rewriter.getIndexAttr(random.between(d == 0, 3)));
  scf::SCFTilingOptions options;
  options.setTileSizes(sizes);
  if (op.getNumReductionLoops() == 0 && random.percent(40))
    options.setLoopType(scf::SCFTilingOptions::LoopType::ForallOp);
  FailureOr<scf::SCFTilingResult> tiled =
      scf::tileUsingSCF(rewriter, cast<TilingInterface>(*op), options);
  if (succeeded(tiled))
    rewriter.replaceOp(op, tiled->replacements);
  return succeeded(tiled);
}

/// With masks, and with sizes that may be too small for a dynamic one.
static bool vectorize(ModuleOp module, Random &random) {
  auto op = pickOp<linalg::LinalgOp>(module, random);
  if (!op || op.getNumLoops() == 0)
    return false;
  IRRewriter rewriter(op);
  SmallVector<int64_t> sizes = op.getStaticLoopRanges();
  for (int64_t &size : sizes)
    size = ShapedType::isDynamic(size) ? random.between(2, 4)
                                       : size + random.between(size == 0, 1);
  FailureOr<linalg::VectorizationResult> made =
      linalg::vectorize(rewriter, op, sizes, SmallVector<bool>(sizes.size()));
  if (succeeded(made))
    rewriter.replaceOp(op, made->replacements);
  return succeeded(made);
}

static bool runStep(ModuleOp module, StringRef step, Random &random) {
  if (step == "tile")
    return tile(module, random);
  if (step == "vectorize")
    return (random.percent(30) || tile(module, random)) &&
           vectorize(module, random);
  if (step == "unroll") {
    auto loop = pickOp<scf::ForOp>(module, random);
    return loop && succeeded(loopUnrollByFactor(loop, random.between(2, 3)));
  }
  if (step == "jam") {
    auto loop = pickOp<scf::ForOp>(module, random);
    return loop && succeeded(loopUnrollJamByFactor(loop, 2));
  }
  PassManager passes(module.getContext());
  if (failed(parsePassPipeline(step, passes)))
    llvm::report_fatal_error("no such pass: " + step);
  return succeeded(passes.run(module));
}

/// An edit of code that nothing uses would be wasted.
static void eraseDeadOps(ModuleOp module) {
  module.walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    if (isOpTriviallyDead(op))
      op->erase();
  });
}

static std::string print(ModuleOp module) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  module.print(stream, OpPrintingFlags().useLocalScope().assumeVerified());
  return text + "\n";
}

std::optional<PairText> makePair(MLIRContext &context, Random &random) {
  std::string diagnostic;
  ScopedDiagnosticHandler quiet(&context, [&](Diagnostic &said) {
    diagnostic = said.str();
    return success();
  });
  uint64_t seed = random.next(), style = random.next();
  auto write = [&](int restyled, bool isAfter) {
    std::string text = Writer(seed, style, restyled).function(isAfter);
    auto module = parseSourceString<ModuleOp>(text, &context);
    if (!module)
      throw std::logic_error(diagnostic + ", in:\n" + text);
    return module;
  };
  int restyled = random.pick({0, 0, 0, 40});
  OwningOpRef<ModuleOp> before = write(restyled, /*isAfter=*/false), after;
  PairText pair;
  if (random.percent(50)) {
    style = random.next();
    restyled = 50;
    pair.recipe = "restyle; ";
  }
  after = write(restyled, /*isAfter=*/true);

  // Keeps the change only if it works, and gives valid IR.
  auto attempt = [&](function_ref<std::optional<StringRef>(ModuleOp)> change) {
    OwningOpRef<ModuleOp> copy = after->clone();
    std::optional<StringRef> name = change(*copy);
    if (!name || failed(verify(*copy)))
      return false;
    pair.recipe += name->str() + "; ";
    after = std::move(copy);
    return true;
  };
  SmallVector<StringRef> steps;
  for (int n = random.pick({0, 0, 1, 1, 2, 3}); n > 0; --n)
    steps.push_back(random.pick(anyPasses));
  bool bufferizes = random.percent(25);
  if (bufferizes)
    steps.append({random.percent(70) ? bufferize : random.pick(bufferizeInPart),
                  random.pick(bufferPasses), random.pick(anyPasses)});
  llvm::CrashRecoveryContext::Enable();
  bool survived = llvm::CrashRecoveryContext().RunSafely([&] {
    for (StringRef step : steps)
      attempt([&](ModuleOp module) {
        return runStep(module, step, random) ? std::optional(step)
                                             : std::nullopt;
      });
  });
  llvm::CrashRecoveryContext::Disable();
  if (!survived)
    return std::nullopt;

  eraseDeadOps(*after);
  if (random.percent(75))
    for (int tries = 0; tries < 20; ++tries)
      if (attempt([&](ModuleOp module) { return tryNearMiss(module, random); }))
        break;
  pair.before = print(*before);
  pair.after = print(*after);
  // The edited side then gives the facts, and has the poison.
  if (!bufferizes && random.percent(20)) {
    std::swap(pair.before, pair.after);
    pair.recipe += "swap the sides; ";
  }
  return pair;
}

} // namespace fuzz
