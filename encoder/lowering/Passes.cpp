#include "encoder/lowering/Passes.h"

#include "encoder/lowering/Emitter.h"
#include "encoder/lowering/Structure.h"
#include "semantics/ops/AllOps.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace tosatv {

Reading pinOpenKnobs(Reading reading) {
  // The first values are the pseudocode's. Ordered zeros take one op.
  for (const KnobInfo &info : allKnobs())
    if (reading[info.knob] == Permitted::Either || addsFreedom(info.knob))
      reading.pin(info.knob, info.knob == Knob::OrderedZeros);
  return reading;
}

static bool isTosa(Operation *op) {
  return op && isa_and_nonnull<tosa::TosaDialect>(op->getDialect());
}

namespace {

/// Emits the replacement of each op beside it. The old ops stay until the end,
/// because their types tell the semantics what is unsigned.
class OpLowering {
public:
  explicit OpLowering(const Reading &reading)
      : workspace(allOps(), pinOpenKnobs(reading)),
        translator(workspace, program, Side::Before) {}

  void run(ModuleOp module);

private:
  void lower(Operation *op);
  Object operandOf(Operation *op, Value operand);
  Objects translate(Operation *op, Emitter &emitter);
  [[noreturn]] static void fail(Operation *op, const Twine &reason) {
    throw Unsupported(
        ("'" + op->getName().getStringRef() + "': " + reason).str(),
        op->getLoc());
  }

  Workspace workspace;
  Program program;
  Translator translator;
  Origins origins;
  /// Shapes and constants keep their terms, so that they fold into their users.
  DenseMap<Value, Object> objects;
  /// Its type may know more of the sizes than the old one did.
  DenseMap<Value, Value> replacements;
};

} // namespace

Object OpLowering::operandOf(Operation *op, Value operand) {
  if (auto found = objects.find(operand); found != objects.end())
    return found->second;
  Type element = getElementTypeOrSelf(operand);
  checkSupported(operand.getType(), op->getLoc());
  if (isa<tosa::shapeType>(element))
    fail(op, "a shape must come from a TOSA op");
  Value value = replacements.lookup_or(operand, operand);
  while (isa<UnrankedTensorType>(value.getType())) {
    auto cast = value.getDefiningOp<tensor::CastOp>();
    if (!cast)
      fail(op, "the rank of each operand must be known");
    value = replacements.lookup_or(cast.getSource(), cast.getSource());
  }
  replacements[operand] = value;

  std::optional<ArrayRef<int64_t>> shape;
  if (auto type = dyn_cast<RankedTensorType>(value.getType()))
    shape = type.getShape();
  Tensor input = workspace.addInput("", element, *sortOf(element), shape);
  origins[input.data] = {value, std::nullopt};
  for (auto [d, size] : llvm::enumerate(input.shape))
    if (!size.isConst())
      origins[size] = {value, d};
  return objects[operand] = input;
}

Objects OpLowering::translate(Operation *op, Emitter &emitter) {
  const OpInfo *info = allOps().find(op->getName().getStringRef());
  if (!info || !info->translate || isa<tosa::CustomOp>(op))
    fail(op, "the specification does not say what it computes");
  for (Type type : op->getResultTypes())
    checkSupported(type, op->getLoc());
  Objects results;
  translator.at(op);
  std::vector<Term> checks = translator.collectChecks([&] {
    for (Value operand : op->getOperands()) {
      Object object = operandOf(op, operand);
      translator.bind(operand, object);
      if (object.data)
        emitter.provide(object, replacements.at(operand));
    }
    try {
      results = info->translate(translator, op);
      for (auto [result, type] : llvm::zip_equal(results, op->getResultTypes()))
        result =
            translator.conform(result, type, "the result must fit its type");
    } catch (const Translator::NeverDefined &) {
      results.clear(); // Its last check always fails.
    }
  });
  for (Term check : checks) {
    if (check.isConst() || (check.is(Op::Require) && check[0].isFalse()))
      fail(op, "it is undefined on every input: " +
                   workspace.ruleOf(check.payload()).text);
    emitter.assume(check);
  }
  for (const Object &result : results)
    for (Term size : result.shape)
      if (result.data && size.isConst() && size.value() < 0)
        fail(op, "it is undefined on every input: a size is negative");
  return results;
}

void OpLowering::lower(Operation *op) {
  Emitter emitter(op, origins);
  Objects results = translate(op, emitter);
  for (auto [old, result] : llvm::zip_equal(op->getResults(), results)) {
    auto constant = dyn_cast<tosa::ConstOp>(op);
    // An elided constant has a symbol that other ops may share.
    if (!result.data || (constant && !result.data.is(Op::Symbol)))
      objects[old] = result;
    if (constant)
      replacements[old] = arith::ConstantOp::create(
          emitter.b, op->getLoc(), signless(constant.getValues()));
    else if (result.data)
      replacements[old] = result.data.sort().isTensor()
                              ? emitter.tensor(result)
                              : emitter.scalar(result.data);
    else if (!llvm::all_of(old.getUsers(), isTosa))
      fail(op, "a shape must be used only by TOSA ops");
  }
}

void OpLowering::run(ModuleOp module) {
  std::vector<Operation *> all = opsIn<Operation *>(module), old;
  for (Operation *op : llvm::make_filter_range(all, isTosa)) {
    // A cast keeps an operand's type while its source becomes signless.
    for (OpOperand &operand : op->getOpOperands()) {
      Value source = operand.get();
      Type type = source.getType();
      if (isTosa(source.getDefiningOp()) || signless(type) == type)
        continue;
      OpBuilder b(op);
      old.push_back(
          UnrealizedConversionCastOp::create(b, op->getLoc(), type, source));
      operand.set(old.back()->getResult(0));
      replacements[operand.get()] = source;
    }
    old.push_back(op);
  }
  for (Operation *op : all)
    if (!isTosa(op))
      makeSignless(op);
  for (Operation *op : llvm::make_filter_range(all, isTosa))
    lower(op);

  for (Operation *op : llvm::reverse(old)) {
    OpBuilder b(op);
    for (Value result : op->getResults())
      if (!result.use_empty())
        result.replaceAllUsesWith(castTensor(b, op->getLoc(),
                                             replacements.at(result),
                                             signless(result.getType())));
    op->erase();
  }
}

/// Removes the casts that now change nothing, and what was folded away.
static void tidy(ModuleOp module) {
  std::vector<Operation *> ops = opsIn<Operation *>(module);
  for (Operation *op : llvm::reverse(ops)) {
    if (isa<UnrealizedConversionCastOp, tensor::BitcastOp>(op) &&
        op->getOperandTypes() == op->getResultTypes()) {
      op->replaceAllUsesWith(op->getOperands());
      op->erase();
    } else if (isa<arith::ConstantOp>(op) && op->use_empty()) {
      op->erase();
    }
  }
}

static void addLoweredDialects(DialectRegistry &registry) {
  registry.insert<affine::AffineDialect, arith::ArithDialect,
                  bufferization::BufferizationDialect, linalg::LinalgDialect,
                  mlir::math::MathDialect, memref::MemRefDialect,
                  scf::SCFDialect, tensor::TensorDialect>();
}

static LogicalResult lowerWithDialectsLoaded(ModuleOp module,
                                             const Reading &reading) {
  try {
    lowerControlFlow(module);
    lowerVariables(module);
    OpLowering(reading).run(module);
  } catch (const Unsupported &unsupported) {
    return emitError(unsupported.location, "cannot lower ")
           << unsupported.reason;
  }
  tidy(module);
  return success();
}

LogicalResult lowerTosa(ModuleOp module, const Reading &reading) {
  DialectRegistry registry;
  addLoweredDialects(registry);
  module.getContext()->appendDialectRegistry(registry);
  for (StringRef name : registry.getDialectNames())
    module.getContext()->getOrLoadDialect(name);
  return success(succeeded(lowerWithDialectsLoaded(module, reading)) &&
                 succeeded(verify(module)));
}

namespace {

struct LoweringPass : PassWrapper<LoweringPass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(LoweringPass)

  LoweringPass() = default;
  LoweringPass(const LoweringPass &other) : PassWrapper(other) {}

  StringRef getArgument() const override { return "tosa-tv-lower"; }
  StringRef getDescription() const override {
    return "Lower TOSA to Linalg as the specification defines it";
  }
  void getDependentDialects(DialectRegistry &registry) const override {
    addLoweredDialects(registry);
  }

  void runOnOperation() override {
    llvm::Expected<Reading> reading = Reading::parse(spec, pins);
    if (!reading) {
      emitError(getOperation().getLoc(), llvm::toString(reading.takeError()));
      return signalPassFailure();
    }
    if (failed(lowerWithDialectsLoaded(getOperation(), *reading)))
      signalPassFailure();
  }

  Option<std::string> spec{
      *this, "spec", llvm::cl::desc("The specification: 1.0, 0.23 or mlir"),
      llvm::cl::init("1.0")};
  ListOption<std::string> pins{*this, "reading",
                               llvm::cl::desc("Knobs to pin, as knob=value")};
};

} // namespace

void registerLoweringPass() { PassRegistration<LoweringPass>(); }

} // namespace tosatv
