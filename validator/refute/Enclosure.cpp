// `before` runs in balls, and each op widens its result by more than it may
// err. The evaluator does that for elementwise ops. An op over many elements
// gets its bound here, with each element of an operand taken for the largest.

#include "validator/refute/Enclosure.h"

#include "semantics/term/Arithmetic.h"
#include "validator/real/RealEvaluator.h"
#include "validator/refute/RealReplay.h"
#include "validator/rounding/Accuracy.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"

using namespace mlir;

namespace tosatv {

/// No fewer than the terms of one element of `inexact`.
static double lengthOf(const InexactOp &inexact,
                       ArrayRef<SmallVector<int64_t>> shapes) {
  ArrayRef<int64_t> input = shapes[0];
  if (auto pool = dyn_cast<tosa::AvgPool2dOp>(inexact.op))
    return static_cast<double>(countOf(pool.getKernel()));
  if (auto axis = inexact.op->getAttrOfType<IntegerAttr>("axis"))
    return input.empty() ? 1 : static_cast<double>(input[axis.getInt()]);
  if (isa<tosa::MatMulOp>(inexact.op))
    return static_cast<double>(input.back());
  if (inexact.kind == InexactOp::Other)
    return 2 * static_cast<double>(countOf(input.drop_front()));
  ArrayRef<int64_t> weight = shapes[1];
  return static_cast<double>(countOf(isa<tosa::DepthwiseConv2DOp>(inexact.op)
                                         ? weight.take_front(2)
                                         : weight.drop_front()));
}

static double errorOf(const InexactOp &inexact, RealEvaluator &evaluator) {
  SmallVector<SmallVector<int64_t>> shapes;
  SmallVector<double> largest;
  for (const Tensor &operand : inexact.operands) {
    auto shape = evaluator.sizesOf(operand.shape);
    if (!shape)
      return INFINITY;
    shapes.push_back(*shape);
    double &most = largest.emplace_back(smallestNormal(operand.element()));
    forEachIndex(*shape, [&](ArrayRef<int64_t> index, size_t) {
      most =
          std::max(most, evaluator.at(operand.data, index).number.magnitude());
      return true;
    });
  }
  Sort sort = inexact.result.element();
  double epsilon = epsilonOf(sort);
  if (auto resize = dyn_cast<tosa::ResizeOp>(inexact.op))
    return std::max(20 * epsilon, 0.006) * largest[0];
  double length = lengthOf(inexact, shapes), magnitude = largest[0];
  if (inexact.kind == InexactOp::Other)
    magnitude = *llvm::max_element(largest) * length;
  else if (inexact.kind == InexactOp::DotProduct)
    magnitude *= length * (largest.size() > 1 ? largest[1] : 1);
  if (largest.size() == 3)
    magnitude += largest[2];
  int spare =
      std::max(precisionOf(inexact.accumulator()) - precisionOf(sort), 0);
  double count = std::ceil(length / std::exp2(spare / 2.0)) + 1;
  // Version 1.1 triples the bound, and allows even more for narrow inputs.
  if (inexact.operands[0].element().width <= 8)
    count = std::max(count, 1024 * std::min(count, 64.0));
  double error =
      6 * count * std::max(epsilon / 2 * magnitude, smallestNormal(sort));
  return magnitude + error <= largestFinite(sort) ? error : INFINITY;
}

bool isBeyondSpec(const Pair &pair, const Inputs &inputs,
                  const Difference &difference, Work fuel) {
  if (!difference.isAtElement())
    return true;
  if (!areFinite(pair, inputs, fuel))
    return false;
  // An op in a loop or a branch has no bound here.
  std::vector<InexactOp> ops = findInexactOps(pair.before);
  if (hasOtherInexactOps(pair.before, ops))
    return false;

  std::optional<RealEvaluator> evaluator;
  llvm::DenseMap<Term, double> errors;
  RealWorld world = RealWorld::of(inputs, Slack::Operations);
  world.adjust = [&](Term map, Ball element) {
    for (const InexactOp &inexact : ops)
      if (inexact.result.data == map &&
          inexact.kind != InexactOp::Elementwise &&
          !isa<tosa::ReduceProductOp>(inexact.op)) {
        if (!errors.contains(map)) {
          double error = errorOf(inexact, *evaluator);
          errors[map] = error;
        }
        return element.widened(errors[map]);
      }
    return element;
  };
  evaluator.emplace(world, fuel);
  const Tensor &result = pair.before.outputs[difference.output].value;
  RealValue allowed = evaluator->at(result.data, difference.index);
  Sort sort = result.element();
  if (!allowed.isKnown() || !llvm::all_of(pair.before.checks, [&](Term check) {
        return evaluator->passes(check) == true;
      }))
    return false;
  if (difference.kind == Mismatch::Poison || !sort.isFloat())
    return difference.kind == Mismatch::Poison ||
           allowed.bits != difference.after.bits;
  double after = toDouble(sort, difference.after.bits);
  Ball ball = allowed.number;
  if (!ball.isInfinite())
    ball = ball.widened(
        pair.workspace.reading.tolerance.around(ulpOf(sort, ball.magnitude())));
  return std::isnan(after) || compare(ball, Ball::of(after)).value_or(0) != 0;
}

} // namespace tosatv
