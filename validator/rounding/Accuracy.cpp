#include "validator/rounding/Accuracy.h"

#include "semantics/term/Arithmetic.h"
#include "semantics/term/MathFunctions.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "llvm/ADT/TypeSwitch.h"

#include <cmath>

using namespace mlir;
using namespace mlir::tosa;

namespace tosatv {

static std::optional<MathFunction> functionOf(Operation *op) {
  using enum MathFunction;
  return llvm::TypeSwitch<Operation *, std::optional<MathFunction>>(op)
      .Case([](CosOp) { return Cos; })
      .Case([](ErfOp) { return Erf; })
      .Case([](ExpOp) { return Exp; })
      .Case([](LogOp) { return Log; })
      .Case([](RsqrtOp) { return Rsqrt; })
      .Case([](SinOp) { return Sin; })
      .Case([](TanhOp) { return Tanh; })
      .Default(std::nullopt);
}

static std::optional<InexactOp::Kind> kindOf(Operation *op) {
  if (functionOf(op) || isa<ReciprocalOp, SigmoidOp, CastOp>(op))
    return InexactOp::Elementwise;
  if (isa<Conv2DOp, Conv3DOp, DepthwiseConv2DOp, TransposeConv2DOp, MatMulOp,
          ReduceSumOp>(op))
    return InexactOp::DotProduct;
  if (isa<AvgPool2dOp>(op))
    return InexactOp::Average;
  if (auto resize = dyn_cast<ResizeOp>(op))
    return resize.getMode() == ResizeMode::BILINEAR ? InexactOp::Interpolation
                                                    : InexactOp::Other;
  if (isa<FFT2dOp, RFFT2dOp, ReduceProductOp>(op))
    return InexactOp::Other;
  return std::nullopt;
}

std::vector<InexactOp> findInexactOps(const Program &program) {
  llvm::DenseMap<Value, Tensor> tensors;
  std::vector<InexactOp> all;
  for (const auto &[value, tensor] : program.trace) {
    tensors[value] = tensor;
    Operation *op = value.getDefiningOp();
    std::optional<InexactOp::Kind> kind = op ? kindOf(op) : std::nullopt;
    if (!kind || !tensor.element().isFloat())
      continue;
    InexactOp inexact{op, *kind, tensor, {}, functionOf(op)};
    // Zero points come last, and are 0.
    size_t count = isa<MatMulOp>(op) ? 2 : *kind == InexactOp::Average ? 1 : 3;
    for (Value operand : op->getOperands().take_front(count))
      if (Tensor own = tensors.lookup(operand);
          own.data && own.element().isFloat())
        inexact.operands.push_back(own);
    if (!inexact.operands.empty())
      all.push_back(std::move(inexact));
  }
  return all;
}

static bool anyTosaFloatOp(const Program &program,
                           function_ref<bool(Operation *)> test) {
  llvm::SetVector<Operation *> reached;
  reached.insert(program.function);
  bool found = false;
  for (size_t next = 0; next < reached.size(); ++next)
    reached[next]->walk([&](Operation *op) {
      auto isFloat = [](Type type) {
        return isa<FloatType>(getElementTypeOrSelf(type));
      };
      if (auto call = dyn_cast<CallOpInterface>(op))
        if (Operation *callee = call.resolveCallable())
          reached.insert(callee);
      found |= op->getName().getStringRef().starts_with("tosa.") &&
               (llvm::any_of(op->getResultTypes(), isFloat) ||
                llvm::any_of(op->getOperandTypes(), isFloat)) &&
               test(op);
    });
  return found;
}

bool hasTosaFloats(const Program &program) {
  return anyTosaFloatOp(program, [](Operation *) { return true; });
}

bool hasOtherInexactOps(const Program &program, ArrayRef<InexactOp> ops) {
  return anyTosaFloatOp(program, [&](Operation *op) {
    StringRef name = op->getName().getStringRef();
    return name.contains("block_scaled") || name.contains("adaptive") ||
           name.contains("matmul_t") ||
           (kindOf(op).value_or(InexactOp::Elementwise) !=
                InexactOp::Elementwise &&
            llvm::none_of(ops,
                          [&](const InexactOp &own) { return own.op == op; }));
  });
}

Sort InexactOp::accumulator() const {
  if (auto type = op->getAttrOfType<TypeAttr>("acc_type"))
    return *sortOf(type.getValue());
  bool isWidened = isa<ReduceSumOp>(op) &&
                   result.element() == Sort::floating(APFloat::BFloat());
  return isWidened ? Sort::f32() : result.element();
}

/// The least and the greatest result that conforms, before either is moved to
/// infinity.
static Tolerated resultsOf(const InexactOp &inexact, Sort sort, double x) {
  auto within = [&](double reference, double toward, double away) {
    double ulp = reference == 0 || !std::isfinite(reference)
                     ? 0
                     : ulpOf(sort, reference);
    if (reference < 0)
      std::swap(toward, away);
    return Tolerated{reference - toward * ulp, reference,
                     reference + away * ulp};
  };
  if (isa<CastOp>(inexact.op))
    return within(x, 1, 0.5);
  if (isa<ReciprocalOp>(inexact.op))
    return within(1 / x, 1, 1);
  if (!inexact.function) {
    double sigmoid = 1 / (1 + std::exp(-x)),
           error = epsilonOf(sort) * std::max(sigmoid, smallestNormal(sort)) *
                   (2 + 2 * std::abs(x));
    return {sigmoid - error, sigmoid, sigmoid + error};
  }
  if (inexact.function == MathFunction::Erf ||
      inexact.function == MathFunction::Rsqrt) {
    double ulps = inexact.function == MathFunction::Erf ? 5 : 2;
    return within(referenceValue(*inexact.function, x, x), ulps, ulps);
  }
  return toleratedResults(*inexact.function, sort, x, x);
}

bool InexactOp::conforms(uint64_t bits, uint64_t resultBits) const {
  Sort sort = result.element();
  double x = toDouble(operands[0].element(), bits),
         y = toDouble(sort, resultBits), largest = largestFinite(sort);
  auto [low, reference, high] = resultsOf(*this, sort, x);
  // Each op has a table of what it must give for these.
  if (x == 0 || !std::isfinite(x) || std::isnan(reference) ||
      (isa<CastOp>(op) && !std::isfinite(toDouble(sort, fromDouble(sort, x)))))
    return isSame(sort, fromDouble(sort, reference), resultBits);
  if (std::isinf(y))
    return y > 0 ? high > largest : low < -largest;
  if (y == 0 && sort.width >= 16)
    return std::min(std::abs(low), std::abs(high)) < smallestNormal(sort) ||
           (low <= 0 && high >= 0);
  return y >= low && y <= high;
}

} // namespace tosatv
