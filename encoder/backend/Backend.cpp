#include "encoder/backend/Backend.h"

#include "encoder/lowering/Structure.h"
#include "semantics/translate/Program.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace tosatv {

// Aligning a buffer would hide from LLVM that it overlaps no other.
constexpr StringLiteral bufferize =
    "func.func(lower-vector-mask),convert-elementwise-to-linalg,"
    "one-shot-bufferize{bufferize-function-boundaries "
    "function-boundary-type-conversion=identity-layout-map "
    "allow-return-allocs-from-loops buffer-alignment=0}";
constexpr StringLiteral toLoops =
    "convert-bufferization-to-memref,convert-linalg-to-loops";
constexpr StringLiteral toLLVM =
    "func.func(lower-vector-multi-reduction),"
    "convert-vector-to-scf,expand-strided-metadata,lower-affine,"
    "convert-scf-to-cf,convert-vector-to-llvm,convert-complex-to-standard,"
    "convert-math-to-llvm,"
    "convert-math-to-libm,arith-expand,convert-to-llvm,"
    "reconcile-unrealized-casts";

void succeedOrThrow(Operation *op, function_ref<LogicalResult()> step) {
  std::optional<Unsupported> first;
  ScopedDiagnosticHandler keep(op->getContext(), [&](Diagnostic &diagnostic) {
    if (!first && diagnostic.getSeverity() == DiagnosticSeverity::Error)
      first.emplace(diagnostic.str(), diagnostic.getLocation());
  });
  if (failed(step()))
    throw first.value_or(Unsupported("a pass of MLIR failed", op->getLoc()));
}

static LogicalResult runPasses(ModuleOp module, StringRef pipeline) {
  // Another command may have registered them already.
  if (!PassInfo::lookup("one-shot-bufferize"))
    registerAllPasses();
  PassManager manager(module.getContext());
  std::string problem;
  llvm::raw_string_ostream stream(problem);
  if (failed(parsePassPipeline(pipeline, manager, stream)))
    return emitError(module.getLoc(), problem);
  return manager.run(module);
}

LogicalResult lowerToLoops(ModuleOp module,
                           function_ref<void(StringRef)> afterStep) {
  auto runSteps = [&](StringRef pipeline) {
    return llvm::all_of(llvm::split(pipeline, ','), [&](StringRef pass) {
      if (failed(runPasses(module, pass)))
        return false;
      afterStep(pass.split('{').first);
      return true;
    });
  };
  // MLIR can only add the frees to code that has none.
  bool frees = !opsIn<memref::DeallocOp>(module).empty();
  if (!runSteps(bufferize) ||
      (!frees && !runSteps("buffer-deallocation-pipeline")))
    return failure();
  // A strided `memref.copy` would call a runtime library, element by element.
  module.getContext()->loadDialect<linalg::LinalgDialect>();
  for (auto copy : opsIn<memref::CopyOp>(module)) {
    auto from = dyn_cast<MemRefType>(copy.getSource().getType()),
         to = dyn_cast<MemRefType>(copy.getTarget().getType());
    if (!from || !to ||
        (from.getLayout().isIdentity() && to.getLayout().isIdentity()))
      continue;
    OpBuilder b(copy);
    linalg::CopyOp::create(b, copy.getLoc(), copy.getSource(),
                           copy.getTarget());
    copy.erase();
  }
  afterStep("strided copies");
  return success(runSteps(toLoops));
}

/// LLVM unrolls a short loop before it tries to vectorize, and then cannot. So
/// this forbids unrolling an innermost loop that writes a row.
static void keepRowLoops(ModuleOp module) {
  constexpr int64_t minLength = 8;
  Attribute annotation;
  for (auto loop : opsIn<scf::ForOp>(module)) {
    auto writesRow = [&](memref::StoreOp store) {
      return llvm::is_contained(store.getIndices(), loop.getInductionVar());
    };
    if (getConstantIntValue(loop.getUpperBound()).value_or(0) < minLength ||
        llvm::none_of(loop.getOps<memref::StoreOp>(), writesRow))
      continue;
    if (!annotation)
      annotation =
          parseAttribute("#llvm.loop_annotation<unroll = <disable = true>>",
                         loop.getContext());
    loop->setAttr("loop_annotation", annotation);
  }
}

/// The least integer leaves 0 when divided by -1, but LLVM's remainder traps
/// there. A divisor of 1 leaves the same.
static void guardRemainders(ModuleOp module) {
  module.getContext()->loadDialect<arith::ArithDialect>();
  for (Operation *op : opsIn<Operation *>(module)) {
    if (!isa<arith::RemSIOp, index::RemSOp>(op))
      continue;
    Value divisor = op->getOperand(1);
    Type type = divisor.getType();
    if (!type.isIntOrIndex() || getConstantIntValue(divisor).value_or(-1) != -1)
      continue;
    ImplicitLocOpBuilder b(op->getLoc(), op);
    Value minusOne = arith::ConstantOp::create(b, b.getIntegerAttr(type, -1));
    Value one = arith::ConstantOp::create(b, b.getOneAttr(type));
    Value traps =
        arith::CmpIOp::create(b, arith::CmpIPredicate::eq, divisor, minusOne);
    op->setOperand(1, arith::SelectOp::create(b, traps, one, divisor));
  }
}

LogicalResult lowerToLLVM(ModuleOp module) {
  keepRowLoops(module);
  guardRemainders(module);
  if (failed(expandNarrowFloats(module)) || failed(runPasses(module, toLLVM)))
    return failure();
  for (Operation *op : opsIn<Operation *>(module))
    if (!isa<ModuleOp>(op) && op->getName().getDialectNamespace() != "llvm" &&
        !isa<UnrealizedConversionCastOp>(op))
      return emitError(op->getLoc(), "MLIR cannot lower '")
             << op->getName() << "' to LLVM";
  return success();
}

LogicalResult lowerTosaWithStockPasses(ModuleOp module) {
  if (failed(runPasses(
          module, "func.func(tosa-to-scf,tosa-to-linalg-named,tosa-to-linalg,"
                  "tosa-to-arith{include-apply-rescale=true},tosa-to-tensor)")))
    return failure();
  std::vector<Operation *> ops = opsIn<Operation *>(module);
  for (Operation *op : llvm::reverse(ops)) {
    if (op->getName().getDialectNamespace() != "tosa")
      continue;
    if (!isOpTriviallyDead(op))
      return emitError(op->getLoc(), "MLIR cannot lower '")
             << op->getName() << "'";
    op->erase();
  }
  return success();
}

std::string stockBackendPipeline() {
  return ("builtin.module(" + bufferize + "," + toLoops + "," + toLLVM + ")")
      .str();
}

} // namespace tosatv
